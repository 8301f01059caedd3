"""Each accolade's rate against ChainTimeLimit, over one match or many, by player and by phase."""

import math
from collections.abc import Sequence
from concurrent.futures import Executor
from functools import partial
from itertools import pairwise
from typing import Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from debugger.analysis.lab.batch import Task, running, shares
from debugger.analysis.lab.chain_steps import (
    KILLS,
    ChainSteps,
    steps_by_runs,
    steps_of_match,
    steps_of_run,
)
from debugger.analysis.lab.measures import accolade_names
from debugger.analysis.lab.medals import top_fifth
from debugger.analysis.lab.population import Member, naming
from debugger.analysis.lab.statistics import interval, ratio
from debugger.analysis.left_out import LeftOut, added_up
from debugger.model.basics.work import Work, scaled
from debugger.model.document.match import Match
from debugger.model.document.traffic import kill_count
from debugger.model.engine.planner import limit_feeds_back
from debugger.model.recording.recording import Recording
from debugger.model.recording.tracks import Array

# A "player" is of one match. A "name" joins all who bear it, who may be strangers.
Grouping = Literal["player", "name", "phase"]
# One player or one phase, by name.
Part = tuple[Grouping, str]

# With feedback every step costs a run, so the curve ends here and takes about this many a match at most.
FEEDBACK_REACH = 30.0
MAX_RUNS_PER_MATCH = 1_000
_BAND_POINTS = 150


class Steps(Struct, frozen=True):
    """`values[i]` holds from `limits[i]` up to but not including the next limit, or `end`."""

    limits: Array
    values: Array
    end: float = math.inf

    def at(self, limits: float | Array) -> Array:
        values: Array = self.values[self.limits.searchsorted(limits, "right") - 1]
        return values


class ChainCurve:
    def __init__(self, members: Sequence[Member]) -> None:
        self.members = members
        self.names = accolade_names(members)
        self.by_runs = any(limit_feeds_back(member.match) for member in members)
        self.is_exact = not any(_stride(member.match) for member in members)
        # The first limit about which it says nothing.
        self.end = math.nextafter(FEEDBACK_REACH, math.inf) if self.by_runs else math.inf
        self.gaps: Array = np.empty(0)
        self.left_out = LeftOut()
        # The curves of the fewest and the most accolades possible, if a clock is too coarse to be sure.
        self.bounds: list[ChainCurve] = []
        self._groups: dict[Grouping, dict[str, int]] = {"player": {}, "name": {}, "phase": {}}
        self.has_many_casts = len({member.origin for member in members}) > 1
        # For each length, and each part asked about, its steps' columns in the order of their limits.
        self._columns: dict[tuple[int, Part | None], dict[str, Array]] = {}

    def filling(self, found: Sequence[tuple[int, ChainSteps]]) -> Work[None]:
        """Take in the steps that were found, each with its member's place."""
        parts: dict[int, list[tuple[int, Array]]] = {length: [] for length in (KILLS, *self.names)}
        name_of: dict[int, int] = {}
        for place, steps in found:
            rows = steps.rows[steps.rows["limit"] < self.end]
            origin = f" ({self.members[place].origin})" if self.has_many_casts else ""
            players = self._numbers("player", [player + origin for player in steps.players])
            name_of.update(zip(players.tolist(), self._numbers("name", steps.players).tolist(), strict=True))
            rows["player"] = players[rows["player"]]
            rows["phase"] = self._numbers("phase", steps.phases)[rows["phase"]]
            for length, part in parts.items():
                part.append((place, rows[rows["length"] == length]))
            yield None
        for length, part in parts.items():
            names = "limit", "change", "player", "phase"
            columns = {name: np.concatenate([rows[name] for _, rows in part]) for name in names}
            columns["match"] = np.repeat([place for place, _ in part], [len(rows) for _, rows in part])
            columns["name"] = np.array(list(name_of.values()), int)[columns["player"]]
            order = columns["limit"].argsort()
            for name, column in columns.items():
                columns[name] = column[order]
                yield None
            self._columns[length, None] = columns
        self.gaps = np.concatenate([steps.gaps for _, steps in found])
        self.left_out = added_up([steps.left_out for _, steps in found])
        for side in (0, 1) if any(steps.bounds for _, steps in found) else ():
            self.bounds.append(ChainCurve(self.members))
            yield from self.bounds[side].filling([(place, _bound(steps, side)) for place, steps in found])

    def counts(self, length: int, part: Part | None = None) -> Steps:
        """How many chains reach `length`, or with KILLS how many eliminations count."""
        columns = self._select(length, part)
        limits = np.append(0.0, columns["limit"])
        totals = np.append(0, columns["change"].cumsum())
        last = np.append(limits[1:] != limits[:-1], True)
        return Steps(limits[last], totals[last], self.end)

    def rates(self, length: int, part: Part | None = None) -> Steps:
        counts = self.counts(length, part)
        kills = self.counts(KILLS, part)
        limits = np.union1d(counts.limits, kills.limits)
        return Steps(limits, ratio(counts.at(limits), kills.at(limits)), self.end)

    def by_match(self, length: int, limit: float, part: Part | None = None) -> Array:
        return _totals(self._select(length, part), limit, "match", len(self.members))

    def by_group(self, length: int, limit: float, grouping: Grouping) -> dict[str, int]:
        names = self._groups[grouping]
        totals = _totals(self._select(length, None), limit, grouping, len(names))
        return dict(zip(names, totals.tolist(), strict=True))

    def band(self, length: int, reach: float, part: Part | None = None) -> tuple[Array, Array, Array]:
        """Evenly spaced limits, and the low and high ends of the rate's interval at each."""
        limits = np.linspace(0, reach, _BAND_POINTS)
        low, high = interval(self._table(length, limits, part), self._table(KILLS, limits, part), True)
        return limits, low, np.minimum(high, 1)

    def counting_top_fifth(self, limits: Array) -> Work[Array]:
        """At each of these rising limits, the sum over the matches of `medals.top_fifth`."""
        total = np.zeros(len(limits), int)
        if not self.names:
            return total
        match, player, limit, change = (
            np.concatenate([self._columns[length, None][name] for length in self.names])
            for name in ("match", "player", "limit", "change")
        )
        for place, member in enumerate(self.members):
            own = np.flatnonzero((match == place) & (limit <= limits[-1]))
            players, across = np.unique(player[own], return_inverse=True)
            steps, down = np.unique(limits.searchsorted(limit[own]), return_inverse=True)
            changes = np.zeros((len(steps), len(players)), np.int32)
            np.add.at(changes, (down, across), change[own])
            best = top_fifth(changes.cumsum(axis=0), len(member.match.players))
            total += np.append(0, best)[steps.searchsorted(np.arange(len(limits)), "right")]
            yield None
        return total

    def _table(self, length: int, limits: Array, part: Part | None) -> Array:
        columns = self._select(length, part)
        width = len(limits) + 1
        cells = columns["match"] * width + limits.searchsorted(columns["limit"])
        changes = np.bincount(cells, columns["change"], len(self.members) * width)
        return changes.reshape(-1, width).cumsum(axis=1)[:, :-1]

    def _select(self, length: int, part: Part | None) -> dict[str, Array]:
        if part is not None and (length, part) not in self._columns:
            whole = self._columns[length, None]
            kept = whole[part[0]] == self._groups[part[0]].get(part[1], -1)
            self._columns[length, part] = {name: column[kept] for name, column in whole.items()}
        return self._columns[length, part]

    def _numbers(self, grouping: Grouping, names: list[str]) -> Array:
        known = self._groups[grouping]
        return np.array([known.setdefault(name, len(known)) for name in names], int)


def charting(members: Sequence[Member], executor: Executor | None = None) -> Work[ChainCurve]:
    """The curve of these matches, from one run of each, or a run for each step if accolades feed back."""
    curve = ChainCurve(members)
    tasks = [(place, task) for place, member in enumerate(members) for task in _tasks(member, len(members))]
    found = yield from scaled(running([task for _, task in tasks], executor), 0, 0.98)
    yield from curve.filling([(place, steps) for (place, _), steps in zip(tasks, found, strict=True)])
    return curve


def charting_recording(recording: Recording) -> Work[ChainCurve]:
    """Needs no run at all, unless accolades feed back."""
    members = [Member("", recording.match)]
    if limit_feeds_back(recording.match):
        return (yield from charting(members))
    curve = ChainCurve(members)
    steps = yield from steps_of_run(recording.match, recording.ruled.flow.events)
    yield from curve.filling([(0, steps)])
    return curve


def _tasks(member: Member, among: int) -> list[Task[ChainSteps]]:
    if not limit_feeds_back(member.match):
        return [partial(_finding_steps, member, None)]
    starts = [float(share[0]) for share in shares(range(int(FEEDBACK_REACH)), among)]
    stretches = pairwise([*starts, math.nextafter(FEEDBACK_REACH, math.inf)])
    return [partial(_finding_steps, member, stretch) for stretch in stretches]


def _finding_steps(member: Member, stretch: tuple[float, float] | None) -> Work[ChainSteps]:
    match = member.match
    work = steps_of_match(match) if stretch is None else steps_by_runs(match, *stretch, _stride(match))
    return naming(member.label, work)


def _bound(steps: ChainSteps, side: int) -> ChainSteps:
    return replace(steps, rows=steps.bounds[side], bounds=None) if steps.bounds else steps


def _stride(match: Match) -> float:
    """0, for an exact curve, unless there could be too many different gaps to run them all."""
    kills = len(match.inputs) + (kill_count(match.traffic.fights) if match.traffic.fights else 0)
    too_many = min(kills, FEEDBACK_REACH * match.tick_rate) > MAX_RUNS_PER_MATCH
    return FEEDBACK_REACH / MAX_RUNS_PER_MATCH if too_many and limit_feeds_back(match) else 0.0


def _totals(columns: dict[str, Array], limit: float, by: str, size: int) -> Array:
    reached = columns["limit"].searchsorted(limit, "right")
    return np.bincount(columns[by][:reached], columns["change"][:reached], size).astype(int)
