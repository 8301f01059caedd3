"""The time and frame number in front of a log's line."""

import re
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from debugger.formats.importing import DEFAULT_FRAME_RATE

Clock = Literal["date", "seconds", "timecode"]

_DATED = re.compile(
    r"\[(\d{4}\.\d\d\.\d\d)-([01]\d|2[0-3])\.([0-5]\d)\.([0-5]\d):(\d{3})\](?:\[ *(\d{1,9})\])?"
)
_COUNTED = re.compile(r"\[ *(\d{1,9})[.,](\d{1,3})\]\[ *(\d{1,9})\]")
_TIMECODE = re.compile(r"\[(\d\d):(\d\d):(\d\d)[:;](\d{2,3})(?:\.\d+)?\]\[ *(\d{1,9})\]")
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


def describe_stamp(stamp: Stamp) -> str:
    """The time as the log's clock has it: `2026-03-09 20:00:01.000`, `20:00:01.000` or `130.290 s`."""
    if stamp.clock == "seconds":
        return f"{stamp.milliseconds / 1000:.3f} s"
    moment = datetime.min + timedelta(milliseconds=max(0, stamp.milliseconds))
    if stamp.clock == "date":
        return moment.isoformat(" ", "milliseconds")
    return moment.time().isoformat("milliseconds")


def _milliseconds(hours: str, minutes: str, seconds: str) -> int:
    return (int(hours) * 3600 + int(minutes) * 60 + int(seconds)) * 1000


@lru_cache(maxsize=16)
def _day_number(written: str) -> int | None:
    try:
        return date.fromisoformat(written.replace(".", "-")).toordinal() - 1
    except ValueError:
        return None
