"""Where a chart's axis has its labels, and what they say."""

import math
from collections.abc import Callable
from typing import NamedTuple

from debugger.analysis.lab.measures import Measure, byte_size
from debugger.model.basics.wording import MINUTE, clock, number
from debugger.model.document.tunables import Tunable

_MOST_STEPS = 6
_TIME_STEPS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800)


class Scale(NamedTuple):
    """One axis."""

    title: str
    text: Callable[[float], str]
    is_time: bool = False

    def ticks(self, low: float, high: float, most_steps: int = _MOST_STEPS) -> list[float]:
        """Round values from `low` or below to `high` or above."""
        least = ((high - low) or 1) / most_steps
        step = _round_step(least)
        if self.is_time and least > 1:
            step = next(
                (step for step in _TIME_STEPS if step >= least), 3600 * _round_step(max(1, least / 3600))
            )
        first = math.floor(round(low / step, 9))
        last = max(first + 1, math.ceil(round(high / step, 9)))
        return [step * place for place in range(first, last + 1)]


def figure_scale(measure: Measure) -> Scale:
    """The axis of a figure."""
    if measure.style == "time":
        return Scale(measure.title, clock, is_time=True)
    if measure.style == "share":
        return Scale(measure.title, lambda share: f"{number(100 * share)}%")
    return Scale(measure.title, byte_size if measure.style == "bytes" else number)


def number_scale(tunable: Tunable, highest: float) -> Scale:
    """The axis of a varied number. Times read as m:ss if they pass a minute."""
    if tunable.unit == "seconds" and highest > MINUTE:
        return Scale(tunable.name, clock, is_time=True)
    unit = " (s)" if tunable.unit == "seconds" else ""
    return Scale(tunable.name + unit, lambda value: number(value, 6))


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
