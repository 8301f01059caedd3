"""The chain rule read backwards: which values of ChainTimeLimit give the accolades that a game logged.

A kill is number n of its chain exactly when the limit covers the last n - 1 gaps and not the one before
them. So each logged accolade demands a range of limits, and each silent kill rules some ranges out.
A gap with a stall in it may have been shorter in game time, and so demands and rules out less.
"""

import math
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from debugger.model.basics.passes import Passes
from debugger.model.document.observed import LoggedKill

# Log time is wall-clock time, so a hitch can put two gaps this far out of their true order.
HITCH_MILLISECONDS = 300
LONGEST_COMPARED_CHAIN = 100


class Range(Struct, frozen=True, gc=False):
    """Limits in milliseconds, from `low` up to but not including `high`."""

    low: float = 0
    high: float = math.inf


class Gap(Struct, frozen=True, gc=False):
    """Milliseconds of game time between two kills: no fewer than `least`, and no more than `most`."""

    least: float
    most: float


class LimitFit(Struct, frozen=True):
    # In rising order. Empty when no limit fits.
    allowed: list[Range]
    # With none allowed: the kill that ruled out the last ones, and those that were left before it.
    misfit: LoggedKill | None = None
    before: list[Range] = []

    def allows(self, limit: float) -> bool:
        return any(span.low <= round(limit * 1000, 6) < span.high for span in self.allowed)


class _Hitches(Struct):
    """What `beyond_hitches` has learnt from the kills so far."""

    # The counters that each kill may have left, going by the accolades alone. The last stands for any higher.
    counters: dict[int | None, set[int]]
    by_line: dict[int, LoggedKill] = {}
    longest_kept: float = 0.0
    shortest_broken: float = math.inf

    def __copy__(self) -> "_Hitches":
        return _Hitches(self.counters.copy(), self.by_line.copy(), self.longest_kept, self.shortest_broken)


# Its results are the fit after each kill that narrowed it.
_FITTING = Passes[LoggedKill, dict[int, LoggedKill], LimitFit]()
_HITCHING = Passes[LoggedKill, _Hitches, LoggedKill]()


def fit_limit(kills: Sequence[LoggedKill], lengths: Iterable[int]) -> LimitFit:
    """`lengths` are those that the game awards."""
    awarded = _compared(lengths)
    fitting = _FITTING.over(kills if awarded else (), {}, awarded)
    by_line = fitting.state
    fit = fitting.results[-1] if fitting.results else LimitFit([Range()])
    for kill in fitting:
        by_line[kill.line] = kill
        if not fit.allowed or (kill.length is None and _came_too_late(kill, by_line, fit.allowed[-1].high)):
            continue
        left = _narrowed(fit.allowed, kill, _gaps(kill, by_line, max(awarded)), awarded)
        if left != fit.allowed:
            fit = LimitFit(left) if left else LimitFit([], kill, fit.allowed)
            fitting.results.append(fit)
    return fit


def beyond_hitches(kills: Sequence[LoggedKill], lengths: Iterable[int]) -> LoggedKill | None:
    """The first kill whose accolade, or silence, no limit would give even with its times a little off."""
    awarded = _compared(lengths)
    hitching = _HITCHING.over(kills, _Hitches({0: {0}}), awarded)
    for kill in hitching:
        if not hitching.results and not _may_be_hitch(kill, hitching.state, awarded):
            hitching.results.append(kill)
    return next(iter(hitching.results), None)


def _may_be_hitch(kill: LoggedKill, known: _Hitches, awarded: set[int]) -> bool:
    known.by_line[kill.line] = kill
    highest = max(awarded, default=1) + 1
    before = known.counters.get(kill.previous, range(highest + 1))
    grown = {min(counter + 1, highest) for counter in before if counter}
    length = kill.length if kill.length in awarded else None
    known.counters[kill.line] = after = {n for n in (1, *grown) if (n if n in awarded else None) == length}
    gaps = _gaps(kill, known.by_line, length or 1)
    if length is not None:
        known.longest_kept = max([known.longest_kept, *(gap.least for gap in gaps[: length - 1])])
    if length is not None or after == {1}:
        broken = (gap.most for gap in gaps[(length or 1) - 1 :])
        known.shortest_broken = min([known.shortest_broken, *broken])
    return bool(after) and not known.longest_kept - known.shortest_broken > HITCH_MILLISECONDS


def roundest_limit(fit: LimitFit, wanted: float) -> float:
    """`wanted` if it fits or nothing does; else the nearest of the fitting values with the fewest digits."""
    if not fit.allowed or fit.allows(wanted):
        return wanted
    for step in (500, 100, 10, 1):
        edges = [math.ceil(span.low / step) for span in fit.allowed]
        edges += [math.ceil(span.high / step) - 1 for span in fit.allowed if span.high < math.inf]
        if fitting := [value for edge in edges if edge > 0 and fit.allows(value := edge * step / 1000)]:
            return min(fitting, key=lambda value: abs(value - wanted))
    return 0.0


def describe_ranges(ranges: Sequence[Range]) -> str:
    """Such as "from 3 s to under 4.5 s, or of 9 s or more"."""
    shown = [_describe(span) for span in ranges[:3]]
    return ", or ".join(shown) + (", or others" if ranges[3:] else "")


def _compared(lengths: Iterable[int]) -> set[int]:
    return {length for length in lengths if 2 <= length <= LONGEST_COMPARED_CHAIN}


def _describe(span: Range) -> str:
    low, high = (f"{edge / 1000:.3f}".rstrip("0").rstrip(".") for edge in (span.low, span.high))
    if span.high == math.inf:
        return f"of {low} s or more"
    return f"from {low} s to under {high} s" if span.low else f"under {high} s"


def _came_too_late(kill: LoggedKill, by_line: dict[int, LoggedKill], limit: float) -> bool:
    """No limit under this one makes it part of a chain, so its silence rules out nothing."""
    earlier = by_line.get(kill.previous or 0)
    return earlier is None or round((kill.at - earlier.at) * 1000) >= limit


def _gaps(kill: LoggedKill, by_line: dict[int, LoggedKill], most: int) -> list[Gap]:
    """Back from the kill, as far as they are known. The gap before a player's first kill is endless."""
    gaps: list[Gap] = []
    while len(gaps) < most and kill.previous is not None:
        if kill.previous == 0:
            return [*gaps, Gap(math.inf, math.inf)]
        if (earlier := by_line.get(kill.previous)) is None:
            break
        logged = round((kill.at - earlier.at) * 1000)
        gaps.append(Gap(max(0, logged - round(kill.stalled * 1000)), logged))
        kill = earlier
    return gaps


def _narrowed(allowed: list[Range], kill: LoggedKill, gaps: list[Gap], awarded: set[int]) -> list[Range]:
    if kill.length is None:
        for length in awarded:
            if length <= len(gaps):
                low = max(gap.most for gap in gaps[: length - 1])
                high = gaps[length - 1].least
                allowed = list(_without(allowed, low, high)) if low < high else allowed
        return allowed
    if kill.length not in awarded:
        return allowed
    low = max((gap.least for gap in gaps[: kill.length - 1]), default=0)
    high = gaps[kill.length - 1].most if kill.length <= len(gaps) else math.inf
    shared = (Range(max(span.low, low), min(span.high, high)) for span in allowed)
    return [span for span in shared if span.low < span.high]


def _without(allowed: list[Range], low: float, high: float) -> Iterator[Range]:
    for span in allowed:
        if span.low < low:
            yield Range(span.low, min(span.high, low))
        if high < span.high:
            yield Range(max(span.low, high), span.high)
