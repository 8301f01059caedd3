"""A goal as people write it, and which values of its figure meet it."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple, assert_never

import numpy as np
from numpy.typing import ArrayLike

from debugger.analysis.lab.measures import BYTE_UNITS, Measure, byte_size, measure_named
from debugger.analysis.lab.scores import Score
from debugger.editing.typed import parse_seconds
from debugger.model.basics.errors import InputError
from debugger.model.basics.ticks import exact
from debugger.model.basics.wording import clock, number
from debugger.model.document.lab import MAX_GOAL_VALUE, MAX_GOALS, Aim, Goal
from debugger.model.recording.tracks import Array

_SIGNS: dict[str, Aim] = {">=": "at least", "<=": "at most", "<": "under", ">": "over", "=": "about"}
_UNITS = {"": Fraction(1), "%": Fraction(1, 100)} | {
    name.lower(): Fraction(size) for size, name in BYTE_UNITS
}
_AMOUNT = re.compile(r"(-?(?:\d{1,15}(?:\.\d{0,9})?|\.\d{1,9})) *([a-z%]*)")
_GOAL = re.compile(r"(.{1,2000}?)(>=|<=|<|>|=| (?:at least|at most|under|over|about) )([^<>=]{1,80})")
_HOW = "write a goal as FIGURE AIM NUMBER, such as 'rate_2 at least 15%' or 'count_3 about 1+-0.2'"
# Unless a goal says otherwise, "about" is within half a point of a share, and a tenth of any other number.
_ABOUT_A_SHARE = Fraction(1, 200)
_ABOUT_A_NUMBER = Fraction(1, 10)
# A share of nothing is no compromise, so it misses by more than any real share does.
_MISS_OF_NOTHING = 1e6


class MeasuredGoal(NamedTuple):
    """A goal, with the figure that it is about."""

    goal: Goal
    measure: Measure

    @property
    def within(self) -> Fraction:
        """How near "about" is."""
        if self.goal.within is not None:
            return exact(self.goal.within)
        if self.measure.style == "share":
            return _ABOUT_A_SHARE
        return abs(exact(self.goal.value)) * _ABOUT_A_NUMBER

    @property
    def bounds(self) -> tuple[float, float]:
        """The lowest and the highest figure that meet it."""
        value = self.goal.value
        match self.goal.aim:
            case "at least":
                return value, math.inf
            case "over":
                return math.nextafter(value, math.inf), math.inf
            case "at most":
                return -math.inf, value
            case "under":
                return -math.inf, math.nextafter(value, -math.inf)
            case "about":
                # Rounded once, as a figure is, so that a figure exactly on a bound meets it.
                return float(exact(value) - self.within), float(exact(value) + self.within)
        assert_never(self.goal.aim)

    def is_met(self, figures: ArrayLike) -> Array:
        """For each figure, whether it meets the goal."""
        low, high = self.bounds
        met: Array = np.greater_equal(figures, low) & np.less_equal(figures, high)
        return met

    def miss(self, figures: ArrayLike) -> Array:
        """How far outside the goal each figure is, as a share of the number aimed at."""
        missed: Array = np.abs(figures - np.clip(figures, *self.bounds)) / (abs(self.goal.value) or 1)
        return np.where(np.isnan(missed), _MISS_OF_NOTHING, missed)

    @property
    def wish(self) -> str:
        """Such as "about 15% ± 0.5%"."""
        within = f" ± {amount_text(float(self.within), self.measure)}" if self.goal.aim == "about" else ""
        return f"{self.goal.aim} {amount_text(self.goal.value, self.measure)}{within}"

    @property
    def text(self) -> str:
        return f"{self.measure.title} {self.wish}{self.measure.of_what}"


def targets_of(goals: Sequence[Goal], measures: Sequence[Measure]) -> list[MeasuredGoal]:
    """Each goal with its figure, or an InputError for one that these matches cannot answer."""
    if len(goals) > MAX_GOALS:
        raise InputError(f"{len(goals):,} goals are over the limit of {MAX_GOALS}")
    targets = [MeasuredGoal(goal, measure_named(measures, goal.figure)) for goal in goals]
    for goal, measure in targets:
        if measure.style == "share" and not 0 <= goal.value <= 1:
            raise InputError(f"{measure.key} is a share from 0 to 100%, so write it as 15% or 0.15")
    return targets


def goal_near(measure: Measure, scores: Sequence[Score]) -> Goal:
    """A round number that these scores meet: about their figure, or for one of the pool, no more than it."""
    now = measure.over(scores).mean
    if measure.source == "pool":
        return Goal(measure.key, "at most", float(math.ceil(now)))
    if measure.style == "share":
        return Goal(measure.key, "about", round(now, 2))
    return Goal(measure.key, "about", float(round(now) if abs(now) >= 10 else f"{now:.2g}"))


def parse_goal(text: str, measures: Sequence[Measure]) -> Goal:
    """Such as `rate_2 >= 15%`, `count_3 about 1+-0.2` or `peak_bytes under 2 MiB`."""
    try:
        found = _GOAL.fullmatch(text.strip())
        if found is None:
            raise InputError(_HOW)
        aims = _SIGNS | {f" {aim} ": aim for aim in _SIGNS.values()}
        return goal_from(measure_named(measures, found[1].strip()), aims[found[2]], found[3])
    except InputError as error:
        raise InputError(error.cause, f"the goal '{text[:80]}'") from None


def goal_from(measure: Measure, aim: Aim, amount: str) -> Goal:
    """`amount` is a number with any unit, and for "about" may end in `+-` and another."""
    value, has_within, within = amount.replace("±", "+-").partition("+-")
    if has_within and aim != "about":
        raise InputError("only 'about' takes +-")
    goal = Goal(
        measure.key, aim, _amount(value, measure), abs(_amount(within, measure)) if has_within else None
    )
    targets_of([goal], [measure])
    return goal


def amount_text(value: float, measure: Measure) -> str:
    """A goal's number, as `goal_from` reads it."""
    if (
        measure.style == "bytes"
        and value % 1024 == 0
        and _amount(byte_size(value).replace(",", ""), measure) == value
    ):
        return byte_size(value).replace(",", "")
    if measure.style == "time" and value >= 0 and round(value, 3) == value:
        return clock(value)
    digits = number(100 * value if measure.style == "share" else value, 6).replace(",", "")
    return digits + {"share": "%", "bytes": " B", "time": " s", "number": ""}[measure.style]


def _amount(text: str, measure: Measure) -> float:
    value = _time(text) if measure.style == "time" else _number(text, measure)
    if abs(value) > MAX_GOAL_VALUE:
        raise InputError(f"a goal's number is at most {MAX_GOAL_VALUE:,.0f}")
    return value


def _time(text: str) -> float:
    try:
        return parse_seconds(text.strip().removesuffix("s").strip())
    except InputError:
        raise InputError(f"'{text.strip()}' is not a time such as 20:00 or 90 s") from None


def _number(text: str, measure: Measure) -> float:
    found = _AMOUNT.fullmatch(text.strip().lower())
    if found is None or found[2] not in _UNITS:
        raise InputError(f"'{text.strip()}' is not a number such as 1200, 0.5, 15% or 2 MiB")
    unit = found[2]
    if unit and measure.style != ("share" if unit == "%" else "bytes"):
        raise InputError(f"{measure.key} is not measured in {'percent' if unit == '%' else 'bytes'}")
    return float(Fraction(found[1]) * _UNITS[unit])
