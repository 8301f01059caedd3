"""The values that a sweep tries, as people write them."""

import math
from collections.abc import Mapping, Sequence

from debugger.editing.typed import parse_seconds
from debugger.model.basics.errors import InputError
from debugger.model.basics.ticks import exact
from debugger.model.basics.wording import MINUTE, clock, number
from debugger.model.document.match import Match
from debugger.model.document.tunables import Tunable, tunables

MAX_COMBINATIONS = 10_000
MAX_RUNS = 500_000
_HOW = "write values as A,B,C or FROM:TO:STEP, with a point as the decimal sign"


def parse_values(text: str) -> list[float]:
    """`A,B,C` or `FROM:TO:STEP`. Steps are taken on the decimals as written, and TO is included.

    In a list of several, a time may be written as m:ss.
    """
    if "," in text or ":" not in text:
        return list(dict.fromkeys(map(_number, text.split(","))))
    if text.count(":") != 2:
        raise InputError(_HOW)
    first, last, step = (exact(_number(part)) for part in text.split(":"))
    if step <= 0:
        raise InputError("STEP must be above 0")
    if last < first:
        raise InputError("TO must not be below FROM")
    count = (last - first) // step + 1
    if count > MAX_COMBINATIONS:
        raise InputError(f"this range is over the limit of {MAX_COMBINATIONS:,} combinations")
    return [float(first + step * place) for place in range(count)]


def title_of(tunable: Tunable, match: Match) -> str:
    """Its name. An observer's number goes by the observer's place, so any name of that is added."""
    is_of_observer = tunable.path[0] == "observers"
    owner = match.observers[int(tunable.path[1])].name if is_of_observer else None
    return f"{tunable.name} ({owner})" if owner else tunable.name


def titled_numbers(match: Match) -> dict[str, str]:
    """The title of each of the match's tunable numbers, by its name."""
    return {tunable.name: title_of(tunable, match) for tunable in tunables(match)}


def amount_of(tunable: Tunable, value: float) -> str:
    """One of its values, exactly and with its unit."""
    if tunable.unit != "seconds":
        return number(value, 6)
    return clock(value) if value >= MINUTE and round(value, 3) == value else f"{number(value, 6)} s"


def usual_values(tunable: Tunable, match: Match) -> str:
    """A range of round numbers, from the lowest to about twice the present value."""
    if tunable.unit == "chance":
        return "0:1:0.1"
    reach = min(2 * tunable.value(match), tunable.highest / 2) or 10
    reach = max(reach, 0.02)
    power = 10.0 ** math.floor(math.log10(reach / 20))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor * 20 >= reach)
    step = max(1, step) if tunable.unit == "count" else step
    return ":".join(f"{value:.12g}" for value in (tunable.lowest, math.ceil(reach / step) * step, step))


def check_sweep_size(vary: Mapping[str, Sequence[float]], matches: int = 1) -> None:
    count = math.prod(map(len, vary.values()))
    if not count:
        raise InputError("every varied number needs at least one value")
    if count > MAX_COMBINATIONS:
        raise InputError(f"{count:,} combinations are over the limit of {MAX_COMBINATIONS:,}")
    if count * matches > MAX_RUNS:
        raise InputError(
            f"{count:,} combinations of {matches:,} matches are over the limit of {MAX_RUNS:,} runs"
        )


def _number(text: str) -> float:
    try:
        return parse_seconds(text.strip())
    except InputError as error:
        raise InputError(f"{error.cause}; {_HOW}") from None
