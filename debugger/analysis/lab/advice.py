"""The best pool setting within a budget, and whether that rests on an assumed rule."""

from collections.abc import Sequence
from concurrent.futures import Executor
from functools import partial
from typing import get_args

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from debugger.analysis.lab.frontier import CREATED, MEAN_IDLE, WORST_TICK, Grid, mapping_pool
from debugger.analysis.lab.measures import byte_size, with_interval
from debugger.analysis.lab.population import Member
from debugger.analysis.lab.statistics import Estimate, estimate
from debugger.model.basics.wording import number
from debugger.model.basics.work import Work, scaled
from debugger.model.document.loot_rules import PoolRules
from debugger.model.document.match import with_value_at
from debugger.model.engine.loot.pool import Demand

ASSUMPTIONS = ("reuse", "release", "roll")
# A setting whose cost moves by less than this share under another assumption is as good as unchanged.
_NOTABLE = 0.1


class Budget(Struct, frozen=True):
    """Keep `figure` at or below `most`, at the lowest `cost`."""

    figure: int = WORST_TICK
    most: float = 5

    @property
    def cost(self) -> int:
        return CREATED if self.figure == MEAN_IDLE else MEAN_IDLE


class Alternative(Struct, frozen=True):
    """The same grid with one assumption the other way."""

    name: str
    value: str
    grid: Grid


def best_cell(grid: Grid, budget: Budget) -> int | None:
    """Ties go to the lowest budgeted figure, then to the shortest life span and smallest minimum."""
    spent, cost = grid.figures[:, budget.figure], grid.figures[:, budget.cost]
    return next((int(cell) for cell in np.lexsort((spent, cost)) if spent[cell] <= budget.most), None)


def mapping_alternatives(
    grid: Grid, demands: Sequence[Demand], executor: Executor | None = None
) -> Work[list[Alternative]]:
    alternatives = []
    for place, name in enumerate(ASSUMPTIONS):
        value = _other_value(grid.members[0], name)
        members = [
            replace(member, match=with_value_at(member.match, ("loot", "pool", name), value))
            for member in grid.members
        ]
        # Which idle host is taken changes nothing that the match asks of its pool; the other two do.
        work = mapping_pool(members, demands if name == "reuse" else None, grid.minimums, executor)
        other = yield from scaled(work, place / len(ASSUMPTIONS), 1 / len(ASSUMPTIONS))
        alternatives.append(Alternative(name, value, other))
    return alternatives


def describe_advice(grid: Grid, budget: Budget, host_bytes: int = 0) -> str:
    cell = best_cell(grid, budget)
    if cell is None:
        least = grid.figures[:, budget.figure].min()
        return f"No setting is within this budget. The least possible is {number(least, 1)}."
    return f"Best: {describe_setting(grid, cell)}.\n{describe_figures(grid, cell, host_bytes, True)}."


def describe_setting(grid: Grid, cell: int) -> str:
    life_span, minimum = grid.setting(cell)
    return f"{number(life_span)} s, minimum {minimum:,}"


def describe_figures(grid: Grid, cell: int, host_bytes: int = 0, intervals: bool = False) -> str:
    def mean(figure: int) -> str:
        found = estimate(grid.by_match[:, cell, figure], np.ones(len(grid.members)))
        return with_interval(found if intervals else Estimate(found.mean), partial(number, decimals=1))

    _, idle, worst = grid.figures[cell]
    held = f", or {byte_size(idle * host_bytes)}" if host_bytes else ""
    return f"{mean(CREATED)} created, {worst:,.0f} in the worst tick, {mean(MEAN_IDLE)} idle{held}"


def dependence(grid: Grid, other: Alternative, budget: Budget) -> str | None:
    """How the advice changes under the other assumption, if it does."""
    cell, other_cell = best_cell(grid, budget), best_cell(other.grid, budget)
    if other_cell is None:
        return None if cell is None else "no setting is within the budget"
    if other_cell != cell:
        return f"the best is {describe_setting(other.grid, other_cell)}"
    cost, other_cost = grid.figures[cell, budget.cost], other.grid.figures[cell, budget.cost]
    if abs(other_cost - cost) <= _NOTABLE * cost:
        return None
    return f"the same setting gives {number(other_cost, 1)} {'created' if budget.cost == CREATED else 'idle'}"


def _other_value(member: Member, name: str) -> str:
    choices: tuple[str, ...] = get_args(get_args(PoolRules.__annotations__[name])[0])
    return next(choice for choice in choices if choice != getattr(member.match.loot.pool, name))
