"""Two peers run one match: do they stay the same?

The second gets each tick's loot commands with the owners in reverse, and is restored from a serialised
snapshot midway, as a peer that joins late is.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping

import numpy as np
from msgspec import Struct

from debugger.model.basics.columns import Array
from debugger.model.basics.work import Work, in_slices, quietly
from debugger.model.engine.engine import Engine, Snapshot
from debugger.model.engine.events import Kind
from debugger.model.engine.loot.records import Agent, Host, agent_behind
from debugger.model.engine.loot.requests import asker_of
from debugger.model.engine.loot.stage import running_loot
from debugger.model.engine.loot.state import LootState
from debugger.model.engine.snapshots import deserialise, serialise
from debugger.model.engine.summary import LootTotals
from debugger.model.recording.loot_events import all_series
from debugger.model.recording.loot_track import LootTrack
from debugger.model.recording.recording import Recording

_Read = Callable[[Host, Mapping[int, Agent]], object]


def _uid(handle_of: str) -> _Read:
    # A handle's serial is the peer's own business; the agent that it leads to is not.
    return lambda host, agents: getattr(agent_behind(getattr(host, handle_of), agents), "uid", "invalid")


def _plain(name: str) -> _Read:
    return lambda host, _: getattr(host, name)


_HOST_FIELDS: dict[str, _Read] = {
    "OwnerEntity": _uid("owner"),
    "LootConfigDataAsset": lambda host, _: host.config.asset,
    "RandomStream": _plain("stream"),
    "AttachToEntity": _uid("attach_to"),
    "SpawnTransform": _plain("spawn_transform"),
    "InitialRelativeTransform": _plain("initial_relative"),
    "FromPoint": _plain("from_point"),
    "FlowField": _plain("flow_field"),
    "TemplateData": _plain("template"),
    "bInitialized": _plain("initialized"),
    "bSpawned": _plain("spawned"),
    "bIsPooled": _plain("is_pooled"),
    "bShouldDestroy": _plain("should_destroy"),
    "SpawnedLoot": _plain("spawned_loot"),
    "PoolCountdown": _plain("deadline"),
}
_FLOW_FIELDS = {
    "active": "the active phases",
    "timers": "the timers",
    "chains": "the chains",
    "scores": "the scores",
}
_LOOT_TOTALS = {name: f"loot {name}" for name in LootTotals.__struct_fields__}
_POOL_COUNTS = {"busy": "busy hosts", "idle": "idle hosts"}


class Desync(Struct, frozen=True):
    tick: int
    field: str
    first: str
    second: str
    host: int | None = None


class PeerResult(Struct, frozen=True):
    restored_at: int
    # Ticks on which the two peers' commands arrived in different orders.
    reordered: int
    desync: Desync | None


def comparing_peers(recording: Recording) -> Work[PeerResult]:
    """Find the first tick on which the second peer differs from the recorded one."""
    midway = recording.last_tick // 2
    first = Engine(recording.schedule)
    second = Engine(recording.schedule)
    found = yield from _comparing_flows(recording, first, second, midway)
    run = yield from quietly(running_loot(second.loot_sources(), arrival=_owners_reversed))
    data = serialise(second.snapshot(LootState.at_end(run)))
    yield None
    restored = deserialise(data)
    found += yield from _comparing_hosts(recording.loot.state_at(midway), restored)
    second = Engine(recording.schedule, restored)
    found += yield from _comparing_flows(recording, first, second, recording.last_tick)
    run = yield from quietly(running_loot(second.loot_sources(), arrival=_owners_reversed))
    found += yield from _comparing_loot(recording.loot, LootTrack(run, all_series(run)))
    desync = min(reversed(found), key=lambda each: each.tick, default=None)
    requests = run.drops.requests
    owner_changes = requests.ticks[1:][(np.diff(requests.ticks) == 0) & (np.diff(requests.uids) != 0)]
    reordered = np.unique(owner_changes[owner_changes <= (desync.tick if desync else recording.last_tick)])
    return PeerResult(midway, len(reordered), desync)


def _owners_reversed(ticks: Array, uids: Array) -> Array:
    """Within each tick, the owner who asked first comes last. One owner's requests keep their order."""
    _, firsts, owners = np.unique(asker_of(ticks, uids, 0), return_index=True, return_inverse=True)
    return np.lexsort((-firsts[owners], ticks))


def _comparing_flows(recording: Recording, first: Engine, second: Engine, until: int) -> Work[list[Desync]]:
    """Run both peers through `until`, and return their first difference, if any."""
    found: list[Desync] = []
    ticks = recording.flow.ticks
    for tick in np.union1d(ticks[(ticks > first.tick) & (ticks < until)], [until]).tolist():
        first.jump(tick)
        second.jump(tick)
        states = first.flow.state, second.flow.state
        found = found or _unequal(tick, _FLOW_FIELDS, *states)
        yield tick / max(1, recording.last_tick)
    return found


def _comparing_loot(ours: LootTrack, theirs: LootTrack) -> Work[list[Desync]]:
    """Hosts change only by events, so only ticks whose events differ need a look, and the last."""
    for tick in (*_ticks_unlike(ours, theirs).tolist(), ours.final.tick):
        one = ours.state_at(tick)
        other = theirs.state_at(tick)
        span = ours.span(tick)
        touched = None if tick == ours.final.tick else ours.hosts[span.start : span.stop].tolist()
        found = yield from _comparing_hosts(one, other, touched)
        found += _unequal(tick, _LOOT_TOTALS, one, other) + _unequal(tick, _POOL_COUNTS, one.pool, other.pool)
        if found:
            return found[:1]
    return []


def _ticks_unlike(ours: LootTrack, theirs: LootTrack) -> Array:
    """The ticks on which two tracks differ in an event, its drop's serial or its host."""
    shared = slice(min(len(ours), len(theirs)))
    pairs = zip(*((each.kinds, each.keys, each.rows, each.hosts) for each in (ours, theirs)), strict=True)
    is_unlike = np.any([one[shared] != other[shared] for one, other in pairs], axis=0)
    return np.unique(ours.ticks[shared][is_unlike])


def _comparing_hosts(
    ours: LootState, theirs: LootState | Snapshot, numbers: Iterable[int] | None = None
) -> Work[list[Desync]]:
    for part in in_slices(sorted({*ours.hosts, *theirs.hosts} if numbers is None else set(numbers))):
        if desync := next(_differences(ours, theirs, part), None):
            return [desync]
        yield None
    return []


def _differences(ours: LootState, theirs: LootState | Snapshot, numbers: Iterable[int]) -> Iterator[Desync]:
    for number in numbers:
        one = ours.hosts.get(number)
        other = theirs.hosts.get(number)
        if one == other:
            continue
        if one is None or other is None:
            yield Desync(
                ours.tick, f"whether host #{number} exists", str(bool(one)), str(bool(other)), number
            )
            continue
        for name, read in _HOST_FIELDS.items():
            if (value := read(one, ours.agents)) != (other_value := read(other, theirs.agents)):
                yield Desync(ours.tick, f"{name} of host #{number}", str(value), str(other_value), number)


def _unequal(tick: int, fields: dict[str, str], ours: object, theirs: object) -> list[Desync]:
    """The first of these fields that differs, if any does."""
    pairs = ((words, getattr(ours, name), getattr(theirs, name)) for name, words in fields.items())
    return [Desync(tick, words, str(a)[:200], str(b)[:200]) for words, a, b in pairs if a != b][:1]


def take_of(recording: Recording, desync: Desync) -> int | None:
    """The key of the event on which the first peer took the host that differs."""
    takes = (e for e in recording.events_at(desync.tick) if e.kind in (Kind.HOST_CREATED, Kind.HOST_REUSED))
    return next((event.key for event in takes if getattr(event, "host", None) == desync.host), None)
