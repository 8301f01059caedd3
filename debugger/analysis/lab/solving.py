"""Every range of limits that meets a target. A rate rises and then falls, so bisecting would miss some."""

import math
from fractions import Fraction
from typing import Literal, get_args

import numpy as np
from msgspec import Struct

from debugger.analysis.lab.chain_curve import Steps
from debugger.analysis.lab.measures import percent
from debugger.model.basics.ticks import exact
from debugger.model.basics.wording import counted, number
from debugger.model.recording.tracks import Array

Aim = Literal["at least", "about", "at most"]
AIMS: tuple[Aim, ...] = get_args(Aim)
# "About" is within this many percentage points.
TOLERANCE = Fraction(1, 2)


class Goal(Struct, frozen=True):
    aim: Aim = "at least"
    percent: float = 12.0

    @property
    def bounds(self) -> tuple[float, float]:
        """Rounded once, as a rate is, so that a rate exactly on a bound meets it."""
        wanted = exact(self.percent)
        if self.aim == "about":
            return float((wanted - TOLERANCE) / 100), float((wanted + TOLERANCE) / 100)
        return (float(wanted / 100), math.inf) if self.aim == "at least" else (0.0, float(wanted / 100))


class LimitRange(Struct, frozen=True):
    """Limits from `low` up to but not including `high`."""

    low: float
    high: float

    @property
    def choice(self) -> float:
        """The limit to type: the lowest in the range that has one decimal, or as few more as it takes."""
        for decimals in range(1, 12):
            if (rounded := _rounded_up(self.low, decimals)) < self.high:
                return rounded
        return self.low


class Solution(Struct, frozen=True):
    ranges: list[LimitRange]
    highest: float
    # The first range in which the rate is highest.
    peak: LimitRange


def solve(rates: Steps, target: Goal) -> Solution:
    low, high = target.bounds
    highest = float(rates.values.max())
    meeting = _ranges(rates, (rates.values >= low) & (rates.values <= high))
    return Solution(meeting, highest, _ranges(rates, rates.values == highest)[0])


def describe_solution(solution: Solution, target: Goal) -> str:
    most = f"The most is {percent(solution.highest)}, at {number(solution.peak.choice)} s."
    if solution.ranges:
        return f"Met in {counted(len(solution.ranges), 'range')} of limits.\n{most}"
    return f"No limit gives {target.aim} {number(target.percent)}%.\n{most}"


def describe_range(found: LimitRange) -> str:
    """Both ends are rounded up, which keeps it true of any limit typed to the millisecond."""
    low = number(_rounded_up(found.low, 3))
    return (
        f"{low} s and up"
        if found.high == math.inf
        else f"{low} to under {number(_rounded_up(found.high, 3))} s"
    )


def _rounded_up(limit: float, decimals: int) -> float:
    rounded: float = math.ceil(exact(limit) * 10**decimals) / 10**decimals
    return rounded


def _ranges(rates: Steps, wanted: Array) -> list[LimitRange]:
    changes = np.flatnonzero(np.diff(wanted, prepend=False, append=False))
    edges = np.append(rates.limits, rates.end)[changes].tolist()
    return [LimitRange(low, high) for low, high in zip(edges[::2], edges[1::2], strict=True)]
