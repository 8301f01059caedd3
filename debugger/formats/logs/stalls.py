"""Finds stalls: neighbouring lines that are far fewer frames apart than their times suggest.

Timers and chains run on world time, which gains at most 0.4 s a frame. So across a stall the game's clock
may have fallen behind the log's.
"""

from collections.abc import Iterator

from msgspec import Struct

from debugger.formats.importing import DEFAULT_FRAME_RATE
from debugger.formats.logs.stamps import PREFIX_REACH, Stamp, stamp_of

LONGEST_FRAME_MILLISECONDS = 400
_FRAME_MODULUS = 1000
# A server keeps its tick rate, so a smaller shortfall counts there: this share of the gap, and this long.
_SERVER_SHARE = 0.1
_SERVER_MILLISECONDS = 1000
# Lines this few frames apart, modulo 1000, are taken to be just that, however long the wait between them.
_FROZEN_FRAMES = 3
_RATE_TOLERANCE = 0.02
_USUAL_TOP_RATE = 60


class Pace(Struct, frozen=True):
    """How fast a world runs."""

    # Its `max tick rate`, if it has one.
    frame_rate: int | None
    is_editor: bool


class Stamped(Struct, frozen=True, gc=False):
    # Where the line starts in its block.
    offset: int
    stamp: Stamp


class Silence(Struct, frozen=True, gc=False):
    before: Stamp
    after: Stamped
    frames: int
    # The most milliseconds by which the game's clock fell behind.
    lost: int


class StallFinder:
    """Halves a block until each part is too brief to hide a stall, so few lines are read.

    A part with many frames may still hide one, since an editor can run faster than its `max tick rate`.
    """

    def __init__(self, first: Stamp | None = None) -> None:
        # Of the last line so far that has one.
        self.last_stamp = first
        # Of the last line that was not written late, with a time well before its neighbour's.
        self._in_order = first

    def gaps(self, block: bytes, start: int, end: int, pace: Pace) -> Iterator[Silence]:
        """The stalls up to the last of the whole lines from `start` to `end`, in order."""
        last = stamped_before(block, start, end, pace)
        if last is None:
            return
        earlier = self.last_stamp
        self.last_stamp = last.stamp
        first = Stamped(start - 1, earlier) if earlier else _stamped_from(block, start, end, pace)
        stretches = [(first or last, last)]
        while stretches:
            low, high = stretches.pop()
            if self._in_order is None or not _is_later(self._in_order, low.stamp):
                self._in_order = low.stamp
            if _is_brief(low.stamp, high.stamp):
                continue
            if middle := _stamped_between(block, low.offset, high.offset, start, pace):
                stretches += [(middle, high), (low, middle)]
            elif gap := _gap(self._in_order, high, pace):
                yield gap


def _frames_between(before: Stamp, after: Stamp) -> int | None:
    if before.frame is None or after.frame is None or before.clock != after.clock:
        return None
    return (after.frame - before.frame) % _FRAME_MODULUS


def _is_brief(before: Stamp, after: Stamp) -> bool:
    return before.clock == after.clock and 0 <= after.since(before) <= LONGEST_FRAME_MILLISECONDS


def _is_later(stamp: Stamp, other: Stamp) -> bool:
    """By more than a frame can last."""
    return stamp.clock == other.clock and stamp.since(other) > LONGEST_FRAME_MILLISECONDS


def _gap(before: Stamp, after: Stamped, pace: Pace) -> Silence | None:
    counted = _frames_between(before, after.stamp)
    if counted is None:
        return None
    is_steady = pace.frame_rate is not None and not pace.is_editor
    rate = pace.frame_rate or DEFAULT_FRAME_RATE
    if not is_steady:
        rate = min(rate, DEFAULT_FRAME_RATE)
    passed = after.stamp.since(before)
    expected = passed * rate / 1000
    # The counter wraps, so take the most frames that it and the rate allow.
    tolerance = expected * _RATE_TOLERANCE + 1
    frames = counted + max(0, int((expected + tolerance - counted) // _FRAME_MODULUS)) * _FRAME_MODULUS
    if counted <= _FROZEN_FRAMES and abs(expected - frames) > _FROZEN_FRAMES:
        frames = counted
    elif not is_steady and passed * (pace.frame_rate or _USUAL_TOP_RATE) / 1000 >= counted + _FRAME_MODULUS:
        # At a higher rate, the counter has only gone round once more.
        return None
    lost = passed - frames * 1000 // (pace.frame_rate or rate)
    is_far_short = frames < min(expected / 2, _FRAME_MODULUS / 2) and lost > LONGEST_FRAME_MILLISECONDS
    is_short = is_steady and lost > max(_SERVER_MILLISECONDS, passed * _SERVER_SHARE)
    return Silence(before, after, frames, lost) if is_far_short or is_short else None


def _stamp_at(block: bytes, offset: int, pace: Pace) -> Stamp | None:
    prefix = block[offset : offset + PREFIX_REACH].partition(b"\n")[0]
    return stamp_of(prefix.decode("latin-1"), pace.frame_rate)


def _stamped_from(block: bytes, start: int, end: int, pace: Pace) -> Stamped | None:
    """The first line with a stamp. Lines with no bracket are passed over in one search."""
    while (bracket := block.find(b"]", start, end)) >= 0:
        start = max(start, block.rfind(b"\n", start, bracket) + 1)
        if stamp := _stamp_at(block, start, pace):
            return Stamped(start, stamp)
        start = block.index(b"\n", bracket) + 1
    return None


def stamped_before(block: bytes, start: int, end: int, pace: Pace) -> Stamped | None:
    """The last line with a stamp, among the whole lines from `start` to `end`."""
    while (bracket := block.rfind(b"]", start, end)) >= 0:
        end = max(start, block.rfind(b"\n", start, bracket) + 1)
        if stamp := _stamp_at(block, end, pace):
            return Stamped(end, stamp)
    return None


def _stamped_between(block: bytes, low: int, high: int, start: int, pace: Pace) -> Stamped | None:
    """A line near the middle, other than those at `low` and `high`. `low` may be just before `start`."""
    first = start if low < start else block.index(b"\n", low) + 1
    middle = max(first, block.rfind(b"\n", first, (first + high) // 2) + 1)
    return _stamped_from(block, middle, high, pace) or stamped_before(block, first, middle, pace)
