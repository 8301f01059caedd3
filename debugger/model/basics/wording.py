"""How times, numbers and tags are written wherever a person reads them."""

import math
import re
from collections.abc import Iterable

from debugger.model.basics.errors import InputError
from debugger.model.basics.tags import tag_path
from debugger.model.basics.ticks import nearest_tick

# From this many seconds up, a length of time reads as m:ss.
MINUTE = 60
_CLOCK = re.compile(r"(?:(\d{1,4}):)?(\d{1,6}):(\d{1,2}(?:[.,]\d{0,9})?)")


def clock(ticks: float, rate: int = 1) -> str:
    """A time as m:ss, with what milliseconds it has: 5:00, 5:00.2. With no rate, `ticks` are seconds."""
    minutes, milliseconds = divmod(int((ticks * 2000 + rate) // (2 * rate)), 60_000)
    return f"{minutes}:{milliseconds / 1000:06.3f}".rstrip("0").rstrip(".")


def listed_clock(ticks: float, rate: int = 1) -> str:
    """A time in a list of times. Any fraction has three digits, or 0:18.46 would look less than 0:18.459."""
    whole, point, fraction = clock(ticks, rate).partition(".")
    return f"{whole}.{fraction:0<3}" if point else whole


def rough_clock(length: float) -> str:
    """A measured length in seconds, as m:ss. It keeps tenths only under a minute."""
    return clock(round(length, 1 if length < MINUTE else 0))


def clock_and_tick(tick: int, rate: int) -> str:
    """5:00.2 (tick 9,006)"""
    return f"{clock(tick, rate)} (tick {tick:,})"


def number(value: float, decimals: int = 3) -> str:
    """No more decimals than it needs."""
    text = f"{value:,.{decimals}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def seconds(value: float) -> str:
    """A length of time: m:ss from a minute up; else two decimals, or more where that would read as zero."""
    if MINUTE <= value < math.inf:
        return clock(round(value, 2))
    return f"{number(value, 2 if value == 0 or abs(value) >= 0.01 else 6)} s"


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def joined(parts: Iterable[str]) -> str:
    """a, b and c"""
    *most, last = [*parts] or [""]
    return f"{', '.join(most)} and {last}" if most else last


def listed(items: Iterable[object], most: int = 5) -> str:
    """a, b, c and 12 more"""
    texts = [str(item) for item in items]
    return ", ".join(texts[:most]) + (f" and {len(texts) - most:,} more" if texts[most:] else "")


def parse_decimal(text: str) -> float:
    """A typed number, with a point or a comma as its decimal sign in any locale."""
    try:
        value = float(text.strip().replace(",", "."))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise InputError(f"'{text.strip()}' is not a number")
    return value


def parse_position(text: str, rate: int) -> int:
    """The tick meant by `9006`, `tick 9,006`, `300.2`, `300 s` or `5:00.2`."""
    text = text.strip().casefold()
    if found := re.fullmatch(r"(?:tick|t|#)?\s*(\d{1,12}|\d{1,3}(?:,\d{3}){1,3})", text):
        return int(found[1].replace(",", ""))
    if found := _CLOCK.fullmatch(text):
        return nearest_tick(int(found[1] or 0) * 3600 + int(found[2]) * 60 + parse_decimal(found[3]), rate)
    if found := re.fullmatch(r"(\d{1,9}(?:[.,]\d{0,9})?)\s*s?", text):
        return nearest_tick(parse_decimal(found[1]), rate)
    raise InputError("write a tick (9006), seconds (300.2 s) or a time (5:00.2)")


def shared_depth(tags: Iterable[str]) -> int:
    """How many leading segments all the tags share while each keeps at least one of its own."""
    paths = [tag_path(tag) for tag in tags]
    depth = 0
    while paths and all(len(path) > depth + 1 and path[depth] == paths[0][depth] for path in paths):
        depth += 1
    return depth


def without_root(tag: str, depth: int) -> str:
    return tag.split(".", depth)[-1]
