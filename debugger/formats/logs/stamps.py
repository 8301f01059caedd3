"""The time and frame number in front of a log's line."""

import re
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from debugger.formats.importing import DEFAULT_FRAME_RATE
from debugger.model.document.observed import Observed

Clock = Literal["date", "seconds", "timecode"]

_DATED = re.compile(
    r"\[(\d{4}\.\d\d\.\d\d)-([01]\d|2[0-3])\.([0-5]\d)\.([0-5]\d):(\d{3})\](?:\[ *(\d{1,9})\])?"
)
_COUNTED = re.compile(r"\[ *(\d{1,9})[.,](\d{1,3})\]\[ *(\d{1,9})\]")
_TIMECODE = re.compile(r"\[(\d\d):(\d\d):(\d\d)[:;](\d{2,3})(?:\.\d+)?\]\[ *(\d{1,9})\]")
_DESCRIBED = re.compile(
    r"(?P<count>-?\d{1,12}\.\d{3}) s"
    r"|(?:(?P<day>[\d-]{10}) )?(?P<h>\d\d):(?P<m>\d\d):(?P<s>\d\d)\.(?P<ms>\d{3})"
)
PREFIX_REACH = 120
_DAY_MILLISECONDS = 24 * 3600 * 1000


class Stamp(Struct, frozen=True, gc=False):
    milliseconds: int
    # The frame modulo 1000: it tells one frame from the next, and is no clock.
    frame: int | None
    clock: Clock

    def since(self, earlier: "Stamp") -> int:
        """Milliseconds from another stamp of the same clock. A timecode starts again at midnight."""
        passed = self.milliseconds - earlier.milliseconds
        has_wrapped = self.clock == "timecode" and passed < -_DAY_MILLISECONDS // 2
        return passed + _DAY_MILLISECONDS * has_wrapped


def stamp_of(text: str, frame_rate: int | None = None) -> Stamp | None:
    """The line's prefix, if it has one. A timecode's last field counts frames at `frame_rate`."""
    if found := _DATED.search(text, 0, PREFIX_REACH):
        day = _day_number(found[1])
        if day is None:
            return None
        milliseconds = day * _DAY_MILLISECONDS + _milliseconds(found[2], found[3], found[4]) + int(found[5])
        return Stamp(milliseconds, None if found[6] is None else int(found[6]), "date")
    if found := _COUNTED.search(text, 0, PREFIX_REACH):
        return Stamp(int(found[1]) * 1000 + int(found[2].ljust(3, "0")), int(found[3]), "seconds")
    if found := _TIMECODE.search(text, 0, PREFIX_REACH):
        part = min(999, int(found[4]) * 1000 // (frame_rate or DEFAULT_FRAME_RATE))
        return Stamp(_milliseconds(found[1], found[2], found[3]) + part, int(found[5]), "timecode")
    return None


def describe_stamp(stamp: Stamp, with_date: bool = True) -> str:
    """The time as the log's clock has it: `2026-03-09 20:00:01.000`, `20:00:01.000` or `130.290 s`."""
    if stamp.clock == "seconds":
        return f"{stamp.milliseconds / 1000:.3f} s"
    moment = datetime.min + timedelta(milliseconds=max(0, stamp.milliseconds))
    if stamp.clock == "date" and with_date:
        return moment.isoformat(" ", "milliseconds")
    return moment.time().isoformat("milliseconds")


def zero_of(observed: Observed) -> Stamp | None:
    """The log's clock at the match's time zero, read back from what `describe_stamp` wrote."""
    found = _DESCRIBED.fullmatch(observed.started_at)
    if found is None:
        return None
    if found["count"]:
        return Stamp(round(float(found["count"]) * 1000), None, "seconds")
    milliseconds = _milliseconds(found["h"], found["m"], found["s"]) + int(found["ms"])
    day = _day_number(found["day"]) if found["day"] else None
    return Stamp((day or 0) * _DAY_MILLISECONDS + milliseconds, None, "timecode" if day is None else "date")


def clock_at(observed: Observed, seconds: float) -> str:
    """The time of day that the log shows so far into the match. Empty if it has no times."""
    zero = zero_of(observed)
    if zero is None:
        return ""
    start = zero.milliseconds if zero.clock == "seconds" else zero.milliseconds % _DAY_MILLISECONDS
    return describe_stamp(Stamp(start + round(seconds * 1000), None, zero.clock), with_date=False)


def _milliseconds(hours: str, minutes: str, seconds: str) -> int:
    return (int(hours) * 3600 + int(minutes) * 60 + int(seconds)) * 1000


@lru_cache(maxsize=16)
def _day_number(written: str) -> int | None:
    try:
        return date.fromisoformat(written.replace(".", "-")).toordinal() - 1
    except ValueError:
        return None
