"""The pool over a grid of PoolIdleLifeSpan and minimum, and the settings that nothing else beats."""

from collections.abc import Sequence
from concurrent.futures import Executor
from functools import partial
from itertools import product

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from debugger.analysis.lab.batch import running, shares
from debugger.analysis.lab.pool_replay import replaying
from debugger.analysis.lab.population import Member, naming
from debugger.analysis.lab.stages import holding_length, running_flow
from debugger.model.basics.work import Work, scaled
from debugger.model.document.loot_rules import PoolRules
from debugger.model.document.tunables import POOL_IDLE_LIFE_SPAN, POOL_MINIMUM
from debugger.model.engine.engine import last_tick_of
from debugger.model.engine.loot.pool import Demand
from debugger.model.engine.loot.stage import dropping
from debugger.model.engine.planner import LootSources
from debugger.model.recording.tracks import Array

LIFE_SPANS = (0, 1, 2, 3, 5, 7.5, 10, 12.5, 15, 20, 25, 30, 35, 40, 50, 60, 90, 120, 180, 300)
MINIMUM_COUNT = 10
# The figures of a setting, in the order of `Grid.figures`.
CREATED, MEAN_IDLE, WORST_TICK = range(3)

Setting = tuple[float, int]


class Grid(Struct, frozen=True, eq=False):
    members: Sequence[Member]
    life_spans: Sequence[float]
    minimums: Sequence[int]
    # By match, cell and figure. Cells run through the minimums of each life span in turn.
    by_match: Array
    # By cell and figure: means a match, but the worst tick of any match.
    figures: Array

    def setting(self, cell: int) -> Setting:
        across, up = divmod(cell, len(self.minimums))
        return float(self.life_spans[across]), self.minimums[up]

    def values(self, cell: int) -> dict[str, float]:
        return dict(zip((POOL_IDLE_LIFE_SPAN, POOL_MINIMUM), self.setting(cell), strict=True))

    def cell_of(self, life_span: float, minimum: int) -> int | None:
        if life_span not in self.life_spans or minimum not in self.minimums:
            return None
        return self.life_spans.index(life_span) * len(self.minimums) + self.minimums.index(minimum)

    def frontier(self) -> list[int]:
        """The cells that no other beats on both hosts created and idle hosts held, fewest idle first."""
        cells: list[int] = []
        for cell in np.lexsort((self.figures[:, CREATED], self.figures[:, MEAN_IDLE])).tolist():
            if not cells or self.figures[cell, CREATED] < self.figures[cells[-1], CREATED]:
                cells.append(cell)
        return cells


def measuring_demands(members: Sequence[Member], executor: Executor | None = None) -> Work[list[Demand]]:
    return running([partial(_measuring_demand, member) for member in members], executor)


def mapping_pool(
    members: Sequence[Member],
    demands: Sequence[Demand] | None = None,
    minimums: Sequence[int] | None = None,
    executor: Executor | None = None,
) -> Work[Grid]:
    """With no `minimums`, they run from 0 to the most hosts ever busy, past which nothing changes."""
    if demands is None:
        demands = yield from scaled(measuring_demands(members, executor), 0, 0.15)
    if minimums is None:
        minimums = _minimums(max(demand.peak_busy for demand in demands))
    parts = shares(list(product(LIFE_SPANS, minimums)), len(members))
    tasks = [
        partial(_replaying, demand, member.match.loot.pool, part)
        for member, demand in zip(members, demands, strict=True)
        for part in parts
    ]
    results = yield from scaled(running(tasks, executor), 0.15, 0.85)
    by_match = np.concatenate(results).reshape(len(members), -1, 3)
    figures = by_match.mean(axis=0)
    figures[:, WORST_TICK] = by_match[:, :, WORST_TICK].max(axis=0)
    return Grid(members, LIFE_SPANS, minimums, by_match, figures)


def _minimums(peak: int) -> list[int]:
    step = max(1, -(-peak // (MINIMUM_COUNT - 1)))
    # Rounded up to two significant digits.
    step += -step % 10 ** max(0, len(str(step)) - 2)
    return [step * place for place in range(MINIMUM_COUNT)]


def _measuring_demand(member: Member) -> Work[Demand]:
    def measuring() -> Work[Demand]:
        schedule = yield from holding_length(member.match)
        flow = yield from running_flow(schedule)
        sources = LootSources.of(schedule, flow.passed_on, last_tick_of(schedule, flow.state))
        return (yield from dropping(sources)).demand

    return naming(member.label, measuring())


def _replaying(demand: Demand, rules: PoolRules, settings: Sequence[Setting]) -> Work[Array]:
    figures = []
    for life_span, minimum in settings:
        result = yield from replaying(demand, replace(rules, idle_life_span=life_span, minimum=minimum))
        figures.append((result.totals.created, result.mean_idle, result.worst_tick))
        yield len(figures) / len(settings)
    return np.array(figures, float)
