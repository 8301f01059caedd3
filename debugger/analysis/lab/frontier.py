"""The pool over a grid of prewarm, PoolIdleLifeSpan and minimum, and the settings that nothing else beats."""

from collections.abc import Sequence
from concurrent.futures import Executor
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from debugger.analysis.lab.batch import running, shares
from debugger.analysis.lab.goals.stating import MeasuredGoal
from debugger.analysis.lab.measures import POOL_COSTS
from debugger.analysis.lab.pool_settings import LIFE_SPANS, minimums_up_to, prewarms_up_to
from debugger.analysis.lab.population import Member, naming
from debugger.analysis.lab.stages import holding_length, running_flow
from debugger.model.basics.work import Work, scaled
from debugger.model.document.loot_rules import PoolRules
from debugger.model.document.tunables import POOL_IDLE_LIFE_SPAN, POOL_MINIMUM, POOL_PREWARM
from debugger.model.engine.engine import last_tick_of
from debugger.model.engine.loot.pool import Demand, pooling
from debugger.model.engine.loot.stage import dropping
from debugger.model.engine.planner import LootSources
from debugger.model.recording.tracks import Array

# The figures of a setting, in the order of `Grid.figures` and of `measures.POOL_COSTS`.
CREATED, MEAN_IDLE, WORST_TICK = range(3)


class Setting(NamedTuple):
    prewarm: int
    life_span: float
    minimum: int

    @classmethod
    def of(cls, rules: PoolRules) -> "Setting":
        return cls(rules.prewarm, rules.idle_life_span, rules.minimum)

    @property
    def values(self) -> dict[str, float]:
        return {POOL_IDLE_LIFE_SPAN: self.life_span, POOL_MINIMUM: self.minimum, POOL_PREWARM: self.prewarm}


class Grid(Struct, frozen=True, eq=False):
    members: Sequence[Member]
    prewarms: Sequence[int]
    life_spans: Sequence[float]
    minimums: Sequence[int]
    # The most hosts that any match has busy at once.
    peak_busy: int
    # By match, cell and figure. Cells run through the three axes above, the last fastest.
    by_match: Array
    # By cell and figure: means a match, but the worst tick of any match.
    figures: Array

    @property
    def shape(self) -> tuple[int, int, int]:
        return len(self.prewarms), len(self.life_spans), len(self.minimums)

    def setting(self, cell: int) -> Setting:
        layer, across, up = map(int, np.unravel_index(cell, self.shape))
        return Setting(self.prewarms[layer], float(self.life_spans[across]), self.minimums[up])

    def place_of(self, setting: Setting) -> list[float]:
        """How many cells along each axis it lies, which need not be whole."""
        axes: list[Sequence[float]] = [self.prewarms, self.life_spans, self.minimums]
        return [float(np.interp(at, axis, range(len(axis)))) for at, axis in zip(setting, axes, strict=True)]

    def nearest_cell(self, setting: Setting, across: int = 0, up: int = 0) -> int:
        """After so many steps of the life span and the minimum."""
        place = np.rint(self.place_of(setting)).astype(int) + np.array([0, across, up])
        return int(np.ravel_multi_index(tuple(place), self.shape, mode="clip"))

    def layer(self, place: int) -> Array:
        """The cells of one of the prewarms."""
        cells: Array = np.arange(len(self.figures)).reshape(len(self.prewarms), -1)[place]
        return cells

    def frontier(self, layer: int, figure: int = CREATED) -> list[int]:
        """The cells of a layer that no other beats on both the figure and idle hosts, fewest idle first."""
        among = self.layer(layer)
        cells: list[int] = []
        for cell in among[np.lexsort((self.figures[among, figure], self.figures[among, MEAN_IDLE]))].tolist():
            if not cells or self.figures[cell, figure] < self.figures[cells[-1], figure]:
                cells.append(cell)
        return cells

    def within(self, targets: Sequence[MeasuredGoal], host_bytes: int) -> Array:
        """For each cell, whether it meets those of the goals that are about the pool."""
        known = dict(zip((cost.key for cost in POOL_COSTS), self.figures.T, strict=True))
        known["peak_hosts"] = np.maximum(self.prewarms, self.peak_busy).repeat(len(self.layer(0)))
        known["peak_bytes"] = known["peak_hosts"] * host_bytes
        known["mean_idle_bytes"] = known["mean_idle"] * host_bytes
        met = np.ones(len(self.figures), bool)
        for target in targets:
            if target.measure.source == "pool":
                met &= target.is_met(known[target.measure.key])
        return met


def measuring_demands(members: Sequence[Member], executor: Executor | None = None) -> Work[list[Demand]]:
    """When each match takes and returns hosts, which no pool setting changes."""
    return running([partial(_measuring_demand, member) for member in members], executor)


def mapping_pool(
    members: Sequence[Member],
    demands: Sequence[Demand] | None = None,
    prewarms: Sequence[int] | None = None,
    executor: Executor | None = None,
) -> Work[Grid]:
    """Every usual setting's figures. One run of each match's drops serves for all."""
    if demands is None:
        demands = yield from scaled(measuring_demands(members, executor), 0, 0.15)
    peak = max(demand.peak_busy for demand in demands)
    minimums = minimums_up_to(peak)
    prewarms = prewarms or prewarms_up_to(peak)
    parts = shares([Setting(*each) for each in product(prewarms, LIFE_SPANS, minimums)], len(members))
    tasks = [
        partial(_replaying, demand, member.match.loot.pool, part)
        for member, demand in zip(members, demands, strict=True)
        for part in parts
    ]
    results = yield from scaled(running(tasks, executor), 0.15, 0.85)
    by_match = np.concatenate(results).reshape(len(members), -1, 3)
    figures = by_match.mean(axis=0)
    figures[:, WORST_TICK] = by_match[:, :, WORST_TICK].max(axis=0)
    return Grid(members, prewarms, LIFE_SPANS, minimums, peak, by_match, figures)


def _measuring_demand(member: Member) -> Work[Demand]:
    def measuring() -> Work[Demand]:
        schedule = yield from holding_length(member.match)
        flow = yield from running_flow(schedule)
        sources = LootSources.of(schedule, flow.passed_on, last_tick_of(schedule, flow.state))
        return (yield from dropping(sources)).demand

    return naming(member.label, measuring())


def _replaying(demand: Demand, rules: PoolRules, settings: Sequence[Setting]) -> Work[Array]:
    figures = []
    for prewarm, life_span, minimum in settings:
        tried = replace(rules, prewarm=prewarm, idle_life_span=life_span, minimum=minimum)
        result = (yield from pooling(demand, tried)).result
        figures.append((result.totals.created, result.mean_idle, result.worst_tick))
        yield len(figures) / len(settings)
    return np.array(figures, float)
