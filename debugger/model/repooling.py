"""A recorded loot run under another PoolIdleLifeSpan or minimum, without running the loot again.

Neither changes what drops. So the run's takes, returns and destroys go through a new `Pool`, and
its events and keyframes are given the hosts that come out.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import groupby
from operator import itemgetter

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from debugger.model.commands import LOOT_STEP_SLOT
from debugger.model.events import Kind
from debugger.model.inputs import SetValue
from debugger.model.limits import MAX_LOOT_EVENTS
from debugger.model.loot.context import LootContext
from debugger.model.loot.events import Content
from debugger.model.loot.pool import Pool
from debugger.model.loot.stage import LootStage, pool_row
from debugger.model.loot.state import LootState
from debugger.model.loot.step import record_trim
from debugger.model.match import Match
from debugger.model.ticks import length_in_ticks
from debugger.model.tracks import EVENT_ROWS, POOL_ROWS, Column, LootTrack
from debugger.model.tunables import POOL_TUNABLES, find_tunable
from debugger.model.work import Work, in_slices

_CREATED, _REUSED = int(Kind.HOST_CREATED), int(Kind.HOST_REUSED)
_POOLED, _DESTROYED = int(Kind.HOST_POOLED), int(Kind.HOST_DESTROYED)
_TICKS_PER_SLICE = 500
# numpy moves whole rows several times faster when it does not know their fields.
_OPAQUE_ROWS = np.dtype((np.void, EVENT_ROWS.itemsize))


class _Script(Struct, frozen=True):
    """What stays of a run whatever its pool: every event but the trims."""

    rows: Column
    facts: Column
    # The drop of each event that has a host, or 0.
    serials: Column
    # The places of the takes, returns and destroys.
    moves: Column


def can_repool(track: LootTrack, match: Match) -> bool:
    """A `set` of a pool value records the old value, and too many trims must be refused by a real run."""
    sets = (command.action for command in track.given if isinstance(command.action, SetValue))
    sets_pool = any(find_tunable(match, action.name).name in POOL_TUNABLES for action in sets)
    return not sets_pool and len(track) + track.final.requested <= MAX_LOOT_EVENTS


def repooling(track: LootTrack, match: Match, restore: Callable[[LootState], LootStage]) -> Work[LootTrack]:
    origin = track if track.origin is None else track.origin
    if _Script not in origin.derived:
        origin.derived[_Script] = yield from _reading(origin)
    script: _Script = origin.derived[_Script]
    replay = _Replay(match, origin)
    yield from replay.running(script)
    rows = script.rows.view(_OPAQUE_ROWS).copy().view(EVENT_ROWS)
    rows["host"] = np.array(replay.numbers)[script.serials]
    rows["kind"][script.moves] = replay.kinds
    yield None
    trims = np.frombuffer(replay.trims.rows, EVENT_ROWS)
    places = np.searchsorted(rows["tick"], trims["tick"], "right")
    rows = np.insert(rows.view(_OPAQUE_ROWS), places, trims.view(_OPAQUE_ROWS)).view(EVENT_ROWS)
    yield None
    facts = np.insert(script.facts, places, np.fromiter(replay.trims.facts, object))
    yield None
    final, keyframes = replay.adapted(origin.final), origin.keyframes.adapted(restore, replay.adapted)
    pool = np.frombuffer(replay.pool_rows, POOL_ROWS)
    return LootTrack(rows, facts, pool, final, keyframes, track.given, track.generated, {}, origin)


def _reading(track: LootTrack) -> Work[_Script]:
    kept = track.kinds != Kind.HOST_TRIMMED
    rows = track.rows.view(_OPAQUE_ROWS)[kept].view(EVENT_ROWS)
    yield None
    facts = np.fromiter(track.facts, object, len(track))[kept]
    serials = np.zeros(len(rows), np.int32)
    hosted = np.flatnonzero(rows["host"])
    for part in in_slices(range(len(hosted))):
        places = hosted[part[0] : part[-1] + 1]
        serials[places] = [(f.drop if type(f) is Content else f).serial for f in facts[places]]
        yield None
    moves = np.flatnonzero(np.isin(rows["kind"], (_CREATED, _REUSED, _POOLED, _DESTROYED)))
    return _Script(rows, facts, serials, moves)


class _Replay:
    def __init__(self, match: Match, origin: LootTrack) -> None:
        self._match, self._origin, self._pool = match, origin, Pool()
        # Each live host's latest drop, by host number.
        self._serving: dict[int, int] = {}
        # The pool and those drops at the end of each tick for which the origin has a state.
        self._saved: dict[int, tuple[Pool, tuple[int, ...]]] = {}
        self.numbers = [0] * (origin.final.requested + 1)
        self.kinds: list[int] = []
        self.pool_rows = bytearray()
        self.trims = LootContext(match, LootState(), record=True)
        self.trims.slot = LOOT_STEP_SLOT

    def running(self, script: _Script) -> Work[None]:
        life = length_in_ticks(self._match.loot.pool.idle_life_span, self._match.tick_rate)
        ticks, start = script.rows["tick"][script.moves], 0
        for stop in (*self._origin.keyframes.ticks, self._origin.final.tick):
            end = int(ticks.searchsorted(np.int32(stop), "right"))
            places, start = script.moves[start:end], end
            columns = script.rows["tick"][places], script.rows["kind"][places], script.serials[places]
            moves = zip(*(column.tolist() for column in columns), strict=True)
            for count, (tick, same_tick) in enumerate(groupby(moves, itemgetter(0)), 1):
                self._trim_before(tick)
                for _, kind, serial in same_tick:
                    self.kinds.append(self._move(kind, serial, tick + life))
                self._close(tick)
                if count % _TICKS_PER_SLICE == 0:
                    yield None
            self._trim_before(stop + 1)
            self._saved[stop] = self._pool.copy(), tuple(self._serving.values())
            yield max(0, stop) / max(1, self._origin.final.tick)

    def adapted(self, state: LootState) -> LootState:
        """One of the origin's saved states, as this pool would have left it."""
        (pool, serving), numbers = self._saved[state.tick], self.numbers
        rate, life_span = self._match.tick_rate, self._match.loot.pool.idle_life_span
        hosts = {}
        for serial in serving:
            if serial in state.busy:
                hosts[numbers[serial]] = state.hosts[state.busy[serial]]
            else:
                idle = self._origin.pooled[serial]
                hosts[numbers[serial]] = idle.reset(idle.pooled_at, rate, life_span)
        return replace(
            state,
            event_count=state.event_count - state.pool.trimmed + pool.trimmed,
            pool=pool,
            hosts=hosts,
            busy={serial: numbers[serial] for serial in state.busy},
            items={serial: replace(item, host=numbers[serial]) for serial, item in state.items.items()},
        )

    def _move(self, kind: int, serial: int, deadline: int) -> int:
        """Returns the event's kind under this pool."""
        if kind == _POOLED:
            self._pool.give_back(self.numbers[serial], deadline)
        elif kind == _DESTROYED:
            self._pool.destroy_busy()
            del self._serving[self.numbers[serial]]
        else:
            number, reused = self._pool.take(self._match.loot.pool.reuse)
            self.numbers[serial], self._serving[number] = number, serial
            return _REUSED if reused else _CREATED
        return kind

    def _trim_before(self, tick: int) -> None:
        while (due := self._pool.next_trim(self._match.loot.pool.minimum)) < tick:
            self._close(due)

    def _close(self, tick: int) -> None:
        while (number := self._pool.trim_one(tick, self._match.loot.pool.minimum)) is not None:
            self.trims.state.tick = tick
            record_trim(self.trims, number, self._origin.pooled[self._serving.pop(number)])
        self._pool.settle(tick)
        self.pool_rows += pool_row(tick, self._pool)
