"""Sends a script's takes, returns and destroys through a new pool, noting the host that each drop gets."""

from bisect import bisect_right
from operator import attrgetter

import numpy as np
from msgspec.structs import replace

from debugger.model.basics.ticks import length_in_ticks
from debugger.model.basics.work import Work
from debugger.model.document.inputs import SetValue
from debugger.model.document.match import Match
from debugger.model.document.tunables import POOL_TUNABLES
from debugger.model.engine.commands import LOOT_STEP_SLOT, NEVER, Command
from debugger.model.engine.events import Kind
from debugger.model.engine.loot.context import LootContext
from debugger.model.engine.loot.stage import pool_row
from debugger.model.engine.loot.state import LootState
from debugger.model.engine.loot.step import record_trim
from debugger.model.engine.planner import pool_changes_apart
from debugger.model.recording.retuning.pool_script import Script
from debugger.model.recording.tracks import Array, LootTrack

_CREATED, _REUSED, _SET = int(Kind.HOST_CREATED), int(Kind.HOST_REUSED), int(Kind.LOOT_VALUE_SET)
_POOLED, _DESTROYED = int(Kind.HOST_POOLED), int(Kind.HOST_DESTROYED)
_MOVES_PER_SLICE = 1_000
_tick = attrgetter("tick")


class Replay:
    def __init__(self, match: Match, origin: LootTrack, script: Script, given: list[Command]) -> None:
        self._origin, self._script, self._given = origin, script, given
        self._sets, self._old_sets = (
            pool_changes_apart(given, match)[0],
            pool_changes_apart(origin.given, match)[0],
        )
        # Records the trims and the `set` inputs, and holds the pool and the values that they leave.
        self.context = LootContext(match, LootState(), record=True)
        self._pool = self.context.state.pool
        # As the latest closed tick left it.
        self._next_trim = NEVER
        # Each live host's latest drop, by host number.
        self._serving: dict[int, int] = {}
        # The context's state and those drops, at the end of each tick for which the origin has a state.
        self._saved: dict[int, tuple[LootState, tuple[int, ...]]] = {}
        # The host of each drop, by serial, and the kind that each of the script's moves now has.
        self.numbers = [0] * (origin.final.requested + 1)
        self.kinds = bytearray()
        self.pool_rows = bytearray()

    def running(self) -> Work[None]:
        columns, last_tick, start = self._moves_and_sets(), self._origin.final.tick, 0
        for stop in (*self._origin.keyframes.ticks, last_tick):
            end = int(columns[0].searchsorted(np.int32(stop), "right"))
            for first in range(start, end, _MOVES_PER_SLICE):
                part = slice(first, min(end, first + _MOVES_PER_SLICE))
                for tick, kind, serial, is_last in zip(*(c[part].tolist() for c in columns), strict=True):
                    if self._next_trim < tick:
                        self._trim_before(tick)
                    self._move(tick, kind, serial)
                    if is_last:
                        self._close(tick)
                yield None
            start = end
            self._trim_before(stop + 1)
            self._saved[stop] = self.context.state.copy(), tuple(self._serving.values())
            yield max(0, stop) / max(1, last_tick)

    def adapted(self, state: LootState) -> LootState:
        """One of the origin's saved states, as this pool would have left it."""
        (ours, serving), numbers, pooled = self._saved[state.tick], self.numbers, self._origin.pooled
        deadlines = {number: deadline for cohort in ours.pool.cohorts for deadline, number in cohort}
        hosts = {
            numbers[serial]: state.hosts[state.busy[serial]]
            if serial in state.busy
            else replace(pooled[serial], deadline=deadlines[numbers[serial]])
            for serial in serving
        }
        old_sets = bisect_right(self._old_sets, state.tick, key=_tick)
        return replace(
            state,
            event_count=state.event_count - state.pool.trimmed - old_sets + ours.event_count,
            next_given=bisect_right(self._given, state.tick, key=_tick),
            values={name: value for name, value in state.values.items() if name not in POOL_TUNABLES}
            | ours.values,
            value_changes=state.value_changes - old_sets + ours.value_changes,
            pool=ours.pool,
            hosts=hosts,
            busy={serial: numbers[serial] for serial in state.busy},
            items={serial: replace(item, host=numbers[serial]) for serial, item in state.items.items()},
        )

    def _moves_and_sets(self) -> list[Array]:
        """Columns of tick, kind, serial and "ends its tick". A `set` comes first, its place as its serial."""
        script, set_ticks = self._script, np.array(list(map(_tick, self._sets)), np.int32)
        places = script.places[script.moves]
        moves: tuple[Array, ...] = (
            self._origin.ticks[places],
            self._origin.kinds[places],
            script.serials[script.moves],
        )
        sets: tuple[Array, ...] = set_ticks, np.full(len(set_ticks), _SET), np.arange(len(set_ticks))
        before = moves[0].searchsorted(set_ticks)
        columns = [np.insert(column, before, added) for column, added in zip(moves, sets, strict=True)]
        return [*columns, np.diff(columns[0], append=-1) != 0]

    def _move(self, tick: int, kind: int, serial: int) -> None:
        context = self.context
        if kind == _POOLED:
            life = length_in_ticks(context.pool_rules.idle_life_span, context.rate)
            self._pool.give_back(self.numbers[serial], tick + life)
        elif kind == _DESTROYED:
            self._pool.destroy_busy()
            del self._serving[self.numbers[serial]]
        elif kind == _SET:
            command = self._sets[serial]
            assert isinstance(command.action, SetValue)
            context.state.tick, context.slot = tick, command.slot
            context.set_value(command.action, command)
            return
        else:
            number, reused = self._pool.take(context.pool_rules.reuse)
            self.numbers[serial], self._serving[number] = number, serial
            kind = _REUSED if reused else _CREATED
        self.kinds.append(kind)

    def _trim_before(self, tick: int) -> None:
        while self._next_trim < tick:
            self._close(self._next_trim)

    def _close(self, tick: int) -> None:
        context, pool, minimum = self.context, self._pool, self.context.pool_rules.minimum
        while (due := pool.next_trim(minimum)) <= tick and (number := pool.trim_one(tick, minimum)):
            context.state.tick, context.slot = tick, LOOT_STEP_SLOT
            record_trim(context, number, self._origin.pooled[self._serving.pop(number)])
        self._next_trim = due
        pool.settle(tick)
        self.pool_rows += pool_row(tick, pool)
