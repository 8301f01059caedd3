"""The pool under any PoolIdleLifeSpan, minimum and `reuse`, without running the loot again.

None of the three changes what drops, so one run's takes, returns and destroys serve for all.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from debugger.model.basics.ticks import length_in_ticks
from debugger.model.basics.work import Work
from debugger.model.document.inputs import SetValue
from debugger.model.document.loot_rules import PoolRules
from debugger.model.document.match import Match
from debugger.model.document.tunables import POOL_TUNABLES, find_tunable
from debugger.model.engine.commands import NEVER, Command
from debugger.model.engine.loot.pool import Pool
from debugger.model.engine.loot.stage import LootStage
from debugger.model.engine.summary import PoolTotals, pool_totals
from debugger.model.recording.recording import Recording
from debugger.model.recording.tracks import POOL_ROWS, Array

_TICKS_PER_SLICE = 500
# Ticks on which hosts were created, and how many.
Growth = list[tuple[int, int]]


class Demand(Struct, frozen=True, eq=False):
    """What a match asks of its pool."""

    # Four rows: each tick on which it asks anything, and that tick's destroys, takes and returns.
    table: Array
    # The `set` inputs that change the pool: the tick, the field of PoolRules and its value.
    changes: list[tuple[int, str, float]]
    last_tick: int
    tick_rate: int
    ticks_per_frame: float

    @property
    def peak_busy(self) -> int:
        _, destroys, takes, returns = self.table
        return int(((takes - destroys - returns).cumsum() + returns).max(initial=0))


class PoolResult(Struct, frozen=True):
    totals: PoolTotals
    # The most hosts created in one tick, or in one of the game's frames where ticks are finer.
    worst_tick: int
    ticks: int

    @property
    def mean_idle(self) -> float:
        return self.totals.idle_host_ticks / self.ticks


def demand_of_recording(recording: Recording) -> Demand:
    return _demand(recording.match, recording.loot.pool, recording.loot.given, recording.last_tick)


def demand_of_stage(stage: LootStage, given: list[Command]) -> Demand:
    return _demand(stage.context.rules, np.frombuffer(stage.pool_rows, POOL_ROWS), given, stage.state.tick)


def result_of_recording(recording: Recording) -> PoolResult:
    return _result(recording.match, recording.loot.final.pool, recording.loot.pool, recording.last_tick)


def result_of_stage(stage: LootStage) -> PoolResult:
    rows = np.frombuffer(stage.pool_rows, POOL_ROWS)
    return _result(stage.context.rules, stage.state.pool, rows, stage.state.tick)


class Replayer:
    def __init__(self, demand: Demand) -> None:
        self._demand = demand
        # Lists, which Python walks several times faster than an array.
        self._columns: list[list[int]] = demand.table.tolist()

    def replaying(self, rules: PoolRules) -> Work[PoolResult]:
        """`rules` holds the starting values, which the match's `set` inputs still change."""
        demand, pool, by_frame = self._demand, Pool(), defaultdict[float, int](int)
        pool.prewarm(rules.prewarm, length_in_ticks(rules.idle_life_span, demand.tick_rate))
        for start, end, in_force in self._stretches(rules):
            first, last = bisect_left(self._columns[0], start), bisect_left(self._columns[0], end)
            life = length_in_ticks(in_force.idle_life_span, demand.tick_rate)
            for place in range(first, last, _TICKS_PER_SLICE):
                part = slice(place, min(last, place + _TICKS_PER_SLICE))
                rows = zip(*(column[part] for column in self._columns), strict=True)
                # A minimum lowered on the stretch's first tick frees no host on an earlier one.
                due = NEVER if place == first and start else pool.next_trim(in_force.minimum)
                for tick, created in _replay(pool, rows, in_force, life, due):
                    by_frame[tick // demand.ticks_per_frame] += created
                yield None
            _trim_before(pool, end, in_force.minimum)
        worst = max(by_frame.values(), default=0)
        return PoolResult(pool_totals(pool, demand.last_tick), worst, demand.last_tick + 1)

    def _stretches(self, rules: PoolRules) -> Iterator[tuple[int, int, PoolRules]]:
        start = 0
        for tick, field, value in self._demand.changes:
            if tick > start:
                yield start, tick, rules
            start, rules = tick, replace(rules, **{field: value})
        yield start, self._demand.last_tick + 1, rules


def _replay(pool: Pool, rows: Iterator[tuple[int, ...]], rules: PoolRules, life: int, due: int) -> Growth:
    """The loot step's calls in its order: destroy, take, recycle, trim. `due` is the next trim's tick."""
    reuse, minimum, growth = rules.reuse, rules.minimum, []
    for tick, destroys, takes, returns in rows:
        if due < tick:
            _trim_before(pool, tick, minimum)
        while destroys:
            pool.destroy_busy()
            destroys -= 1
        if takes:
            created = pool.created
            while takes:
                pool.take(reuse)
                takes -= 1
            if pool.created > created:
                growth.append((tick, pool.created - created))
        while returns:
            # No total depends on which host it is.
            pool.give_back(0, tick + life)
            returns -= 1
        while (due := pool.next_trim(minimum)) <= tick:
            pool.trim_one(tick, minimum)
        pool.settle(tick)
    return growth


def _trim_before(pool: Pool, tick: int, minimum: int) -> None:
    while (due := pool.next_trim(minimum)) < tick:
        while pool.trim_one(due, minimum) is not None:
            pass
        pool.settle(due)


def _demand(match: Match, rows: Array, given: list[Command], last_tick: int) -> Demand:
    changes = list(_changes(match, given, last_tick))
    totals = np.array(
        [rows["destroyed"], rows["created"] + rows["reused"] - match.loot.pool.prewarm, rows["returned"]]
    )
    counts = np.diff(totals, prepend=0)
    kept = counts.any(axis=0) | np.isin(rows["tick"], [tick for tick, _, _ in changes])
    if not len(rows) or rows["tick"][0]:
        rows, counts, kept = np.insert(rows, 0, 0), np.insert(counts, 0, 0, axis=1), np.append(False, kept)
    kept[0] = True
    table = np.vstack([rows["tick"], counts])[:, kept].astype(np.int32)
    return Demand(table, changes, last_tick, match.tick_rate, match.ticks_per_frame)


def _changes(match: Match, given: list[Command], last_tick: int) -> Iterator[tuple[int, str, float]]:
    for command in given:
        if isinstance(command.action, SetValue) and command.tick <= last_tick:
            tunable = find_tunable(match, command.action.name)
            if tunable.name in POOL_TUNABLES:
                yield command.tick, str(tunable.path[-1]), tunable.checked(command.action.value)


def _result(match: Match, pool: Pool, rows: Array, last_tick: int) -> PoolResult:
    ends_frame = np.diff(rows["tick"] // match.ticks_per_frame, append=-1) != 0
    worst = int(np.diff(rows["created"][ends_frame], prepend=match.loot.pool.prewarm).max(initial=0))
    return PoolResult(pool_totals(pool, last_tick), worst, last_tick + 1)
