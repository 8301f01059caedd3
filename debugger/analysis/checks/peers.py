"""Two peers run one match: do they stay the same?

The second gets each tick's loot commands with the owners in reverse, and is restored from a serialised
snapshot midway, as a peer that joins late is.
"""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
from msgspec import Struct

from debugger.model.basics.work import Work
from debugger.model.engine.engine import Engine
from debugger.model.engine.events import Kind
from debugger.model.engine.loot.records import Host, Request
from debugger.model.engine.loot.state import LootState
from debugger.model.engine.snapshots import deserialise, serialise
from debugger.model.recording.recording import Recording

_Read = Callable[[Host, LootState], object]
_HOSTS_PER_SLICE = 200


def _uid(handle_of: str) -> _Read:
    # A handle's serial is the peer's own business; the agent that it leads to is not.
    return lambda host, state: getattr(state.agent(getattr(host, handle_of)), "uid", "invalid")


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
_LOOT_TOTALS = ("requested", "skipped", "born", "collected", "expired", "destroyed")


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
    schedule, midway, reordered = recording.schedule, recording.last_tick // 2, 0

    def owners_reversed(requests: list[Request]) -> list[Request]:
        nonlocal reordered
        owners = {uid: place for place, uid in enumerate(dict.fromkeys(r.owner_uid for r in requests))}
        reordered += len(owners) > 1
        return sorted(requests, key=lambda request: -owners[request.owner_uid])

    first, second = Engine(schedule), Engine(schedule, arrival=owners_reversed)
    ticks = np.union1d(recording.loot.ticks, recording.flow.ticks)
    for tick in np.union1d(ticks, [midway, recording.last_tick]).tolist():
        first.jump(tick)
        second.jump(tick)
        if tick == midway:
            data = serialise(second.snapshot())
            yield None
            second = Engine(schedule, deserialise(data), owners_reversed)
        if tick in (midway, recording.last_tick):
            hosts = sorted(first.loot.state.hosts.keys() | second.loot.state.hosts.keys())
        else:
            hosts = _touched(recording, tick)
        for start in range(0, len(hosts) + 1, _HOSTS_PER_SLICE):
            if desync := next(_differences(first, second, hosts[start : start + _HOSTS_PER_SLICE]), None):
                return PeerResult(midway, reordered, desync)
            yield tick / max(1, recording.last_tick)
    return PeerResult(midway, reordered, None)


def _touched(recording: Recording, tick: int) -> list[int]:
    span = recording.loot.span(tick)
    return sorted(set(recording.loot.rows["host"][span.start : span.stop].tolist()))


def _differences(first: Engine, second: Engine, hosts: Iterable[int]) -> Iterator[Desync]:
    ours, theirs, tick = first.loot.state, second.loot.state, first.tick
    for number in hosts:
        one, other = ours.hosts.get(number), theirs.hosts.get(number)
        if one == other:
            continue
        if one is None or other is None:
            yield Desync(tick, f"whether host #{number} exists", str(bool(one)), str(bool(other)), number)
            continue
        for name, read in _HOST_FIELDS.items():
            if (value := read(one, ours)) != (other_value := read(other, theirs)):
                yield Desync(tick, f"{name} of host #{number}", str(value), str(other_value), number)
    pairs = [(f"loot {name}", getattr(ours, name), getattr(theirs, name)) for name in _LOOT_TOTALS]
    pairs += [
        ("busy hosts", ours.pool.busy, theirs.pool.busy),
        ("idle hosts", ours.pool.idle, theirs.pool.idle),
    ]
    pairs += [
        (words, getattr(first.flow.state, name), getattr(second.flow.state, name))
        for name, words in _FLOW_FIELDS.items()
    ]
    yield from (Desync(tick, name, str(a)[:200], str(b)[:200]) for name, a, b in pairs if a != b)


def take_of(recording: Recording, desync: Desync) -> int | None:
    """The key of the event on which the first peer took the host that differs."""
    takes = (e for e in recording.events_at(desync.tick) if e.kind in (Kind.HOST_CREATED, Kind.HOST_REUSED))
    return next((event.key for event in takes if getattr(event, "host", None) == desync.host), None)
