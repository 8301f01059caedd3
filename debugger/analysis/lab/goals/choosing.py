"""The best cell of a table for some goals, and which of the goals cannot be met together."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from debugger.analysis.lab.goals.candidates import CandidateTable
from debugger.analysis.lab.goals.stating import MeasuredGoal
from debugger.analysis.lab.scores import Values
from debugger.model.document.tunables import POOL_IDLE_LIFE_SPAN, POOL_MINIMUM
from debugger.model.recording.tracks import Array

Cell = tuple[int, ...]
# These are chosen by what they cost. Any other number is moved as little as the goals allow.
_CHOSEN_BY_COST = (POOL_IDLE_LIFE_SPAN, POOL_MINIMUM)
# Figures this near to each other, as a share of what "about" allows, are equally central.
_CENTRAL_STEP = 0.25
# For a rounder or more central answer, a number may move this share of its range further than it must.
_LEEWAY = 0.05


def best_cell(
    table: CandidateTable, targets: Sequence[MeasuredGoal], start: Values, costs: Mapping[str, float]
) -> Cell:
    """One that meets every goal, or else the one with the least sum of misses.

    `costs` holds what the starting values spend of each figure that is better lower and has no goal.
    """
    shape = tuple(len(values) for values in table.axes.values())
    nothing = np.zeros(shape)
    grids = dict(zip(table.axes, np.meshgrid(*table.axes.values(), indexing="ij"), strict=True))
    moves = {name: np.abs(grid - start[name]) / (np.ptp(grid) or 1) for name, grid in grids.items()}
    sparing = [name for name in grids if name not in _CHOSEN_BY_COST]
    moved = sum((moves[name] for name in sparing), nothing)
    # As shares of what the start spends, or of one host where that is less.
    extras = [(table.figures[key] - spent) / max(spent, 1) for key, spent in costs.items()]
    fails = ~meeting(table, targets)
    missed = sum((target.miss(table.figures[target.measure.key]) for target in targets), nothing)
    shortest_move = np.min(moved[missed == np.min(missed)])
    preferences = [
        fails,
        missed,
        moved > 0,
        moved > shortest_move + _LEEWAY,
        sum((_off_centre(table, target) for target in targets if target.goal.aim == "about"), nothing),
        sum((grids[name].round(1) != grids[name] for name in sparing), nothing),
        moved,
        sum((np.maximum(extra, 0) for extra in extras), nothing),
        sum(extras, nothing),
        sum(moves.values(), nothing),
    ]
    order = np.lexsort([np.ravel(preference).astype(float).round(9) for preference in reversed(preferences)])
    return tuple(map(int, np.unravel_index(order[0], shape)))


def meeting(table: CandidateTable, targets: Sequence[MeasuredGoal]) -> Array:
    """For each cell, whether it meets all of these goals."""
    met: Array = np.all([target.is_met(table.figures[target.measure.key]) for target in targets], axis=0)
    return met


def conflicts(table: CandidateTable, targets: Sequence[MeasuredGoal]) -> list[list[MeasuredGoal]]:
    """Every set of goals that no cell meets, though one meets any fewer of them. The smallest come first."""
    bits = sum(meeting(table, [target]).astype(int) << place for place, target in enumerate(targets))
    reached = np.unique(bits)
    found: list[set[int]] = []
    for size in range(1, len(targets) + 1):
        for places in map(set, combinations(range(len(targets)), size)):
            wanted = sum(1 << place for place in places)
            if not any(smaller <= places for smaller in found) and not np.any(reached & wanted == wanted):
                found.append(places)
    return [[targets[place] for place in sorted(places)] for places in found]


def _off_centre(table: CandidateTable, target: MeasuredGoal) -> Array:
    distance = np.abs(np.nan_to_num(table.figures[target.measure.key]) - target.goal.value)
    steps: Array = distance // (_CENTRAL_STEP * float(target.within) or 1)
    return steps
