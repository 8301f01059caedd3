"""From goals to values. Every combination is tried: a rate rises and falls, so bisecting would miss some."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from debugger.analysis.lab.goals.candidates import (
    Axes,
    CandidateTable,
    is_on_curve,
    round_values,
    tabulating,
    usual_axis,
    usual_names,
)
from debugger.analysis.lab.goals.choosing import Cell, best_cell, conflicts, meeting
from debugger.analysis.lab.goals.stating import MeasuredGoal, targets_of
from debugger.analysis.lab.goals.trial import Trial, scoring_each, trying
from debugger.analysis.lab.measures import POOL_COSTS, measures_for
from debugger.analysis.lab.population import Member, check_size, naming
from debugger.analysis.lab.scores import Score, Values
from debugger.analysis.lab.sweep import Vary, checking
from debugger.analysis.lab.variations import check_sweep_size, parse_values
from debugger.model.basics.errors import InputError
from debugger.model.basics.work import Work, scaled
from debugger.model.document.lab import MAX_VARIED, Goal
from debugger.model.document.tunables import CHAIN_TIME_LIMIT, POOL_TUNABLES, find_tunable
from debugger.model.engine.planner import limit_feeds_back
from debugger.model.recording.tracks import Array


class GoalQuestion(NamedTuple):
    goals: Sequence[Goal]
    # What may change. A name with no values takes the usual ones, and no names at all the usual names.
    vary: Vary
    host_bytes: int = 0


class Part(NamedTuple):
    """Some of the goals, and all the varied numbers that can move them."""

    targets: list[MeasuredGoal]
    table: CandidateTable
    best: Cell
    conflicts: list[list[MeasuredGoal]]

    @property
    def values(self) -> Values:
        axes = self.table.axes.items()
        return {name: values[place] for (name, values), place in zip(axes, self.best, strict=True)}

    def along(self, name: str, cells: Array) -> Array:
        """The cells that differ from the best in that number alone."""
        places = zip(self.table.axes, self.best, strict=True)
        line: Array = cells[tuple(slice(None) if other == name else place for other, place in places)]
        return line

    def ranges(self, name: str, targets: Sequence[MeasuredGoal] = ()) -> list[tuple[float, float]]:
        """The first and last value of each stretch of `along` that meets these goals, or else all."""
        met = self.along(name, meeting(self.table, targets or self.targets))
        edges = np.flatnonzero(np.diff(met, prepend=False, append=False)).tolist()
        values = self.table.axes[name]
        return [(values[first], values[end - 1]) for first, end in zip(edges[::2], edges[1::2], strict=True)]


class Answer(Struct, frozen=True, eq=False):
    parts: list[Part]
    trial: Trial

    @property
    def is_met(self) -> bool:
        return all(map(self.trial.is_met, self.trial.targets))

    def part_with(self, name: str) -> Part | None:
        """The part that varies this number."""
        return next((part for part in self.parts if name in part.table.axes), None)


def vary_of(written: Mapping[str, str]) -> dict[str, list[float]]:
    """From each name's values as text, where no text means the usual values."""
    vary = {}
    for name, text in written.items():
        try:
            vary[name] = parse_values(text) if text.strip() else []
        except InputError as error:
            raise InputError(error.cause, name) from None
    return vary


def solving(
    members: Sequence[Member], question: GoalQuestion, executor: Executor | None = None
) -> Work[Answer]:
    """The values that meet all the goals over these matches, or else the nearest compromise."""
    check_size(len(members))
    if not question.goals:
        raise InputError("state at least one goal")
    targets = targets_of(question.goals, measures_for(members, question.host_bytes))
    wanted = question.vary or {name: [] for name in usual_names([target.measure for target in targets])}
    vary = yield from naming(members[0].label, checking(members[0], wanted))
    if len(vary) > MAX_VARIED:
        raise InputError(f"{len(vary):,} varied numbers are over the limit of {MAX_VARIED}")
    groups = _independent(members, targets, list(vary))
    # One run tells if there is too much to try, before the other matches are run.
    before = yield from scaled(scoring_each(members[:1], {}, executor), 0, 0.01)
    for group, names in groups:
        _check_part_size(members, group, {name: vary[name] for name in names}, before[0])
    before += yield from scaled(scoring_each(members[1:], {}, executor), 0.01, 0.04)
    parts = []
    for place, (group, names) in enumerate(groups):
        work = _solving_part(members, group, {name: vary[name] for name in names}, before, executor)
        parts.append((yield from scaled(work, 0.05 + 0.75 * place / len(groups), 0.75 / len(groups))))
    values = {name: value for part in parts for name, value in part.values.items()}
    return Answer(parts, (yield from scaled(trying(members, targets, before, values, executor), 0.8, 0.2)))


def _independent(
    members: Sequence[Member], targets: list[MeasuredGoal], names: list[str]
) -> list[tuple[list[MeasuredGoal], list[str]]]:
    """The flow's goals and the loot's are solved apart where no number moves both, which is far less work."""
    of_flow = [target for target in targets if target.measure.source == "flow"]
    of_loot = [target for target in targets if target.measure.source != "flow"]
    flow_names = [name for name in names if not find_tunable(members[0].match, name).is_loot]
    feeds_back = any(limit_feeds_back(member.match) for member in members)
    if of_loot and any(feeds_back or name != CHAIN_TIME_LIMIT for name in flow_names):
        return [(targets, names)]
    groups = [(of_flow, flow_names), (of_loot, [name for name in names if name not in flow_names])]
    return [group for group in groups if group[0]]


def _check_part_size(
    members: Sequence[Member], targets: list[MeasuredGoal], vary: Axes, first: Score
) -> None:
    on_curve = is_on_curve(members, [target.measure for target in targets], vary)
    peak = first.pool.totals.peak_busy
    axes = {
        name: values or round_values(members[0].match, name, peak, on_curve) for name, values in vary.items()
    }
    check_sweep_size(axes, 1 if on_curve else len(members))


def _solving_part(
    members: Sequence[Member],
    targets: list[MeasuredGoal],
    vary: Axes,
    before: list[Score],
    executor: Executor | None,
) -> Work[Part]:
    match = members[0].match
    measures = [target.measure for target in targets]
    tunes_pool = any(name in POOL_TUNABLES for name in vary)
    costs = [cost for cost in POOL_COSTS if tunes_pool and cost not in measures]
    peak = max(score.pool.totals.peak_busy for score in before)
    on_curve = is_on_curve(members, measures, vary)
    axes = {name: sorted(values) or usual_axis(match, name, peak, on_curve) for name, values in vary.items()}
    table = yield from tabulating(members, [*measures, *costs], axes, executor)
    start = {name: find_tunable(match, name).value(match) for name in axes}
    best = best_cell(table, targets, start, {cost.key: cost.value(before) for cost in costs})
    return Part(targets, table, best, conflicts(table, targets))
