"""A match's raw lines around a time, read from its log when they are wanted. The log is never held whole."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from copy import deepcopy
from operator import attrgetter
from pathlib import Path
from typing import Literal, NamedTuple

from debugger.formats.decoding import decode_lines
from debugger.formats.importing import MAX_KEPT_LINE_LENGTH
from debugger.formats.logs.feed import MAX_LINE_BYTES, PIECE_BYTES, LineFeed
from debugger.formats.logs.lines import Message, Notice, PhaseLine, meaning_of
from debugger.formats.logs.stamps import PREFIX_REACH, Stamp, stamp_of, zero_of
from debugger.formats.text import refuse_device
from debugger.model.basics.tags import leaf_of
from debugger.model.basics.work import Work
from debugger.model.document.observed import MarkKind, Observed

LINES_EACH_WAY = 400
LineKind = MarkKind | Literal["phase", "message", "plain"]
_FRAME = re.compile(r"\[Callstack\] [^!]{1,200}!([^\s(]{1,200})")
_PREFIX = re.compile(r"\s*(?:\[[\d.:;,\- ]{1,30}\]){1,2}")


class RawLine(NamedTuple):
    line: int
    # Seconds into the match. A line with no prefix has the time of the one before it.
    at: float
    stamp: Stamp | None
    written: str

    @property
    def text(self) -> str:
        """Without the prefix."""
        prefix = _PREFIX.match(self.written) if self.stamp else None
        return self.written[prefix.end() if prefix else 0 :].expandtabs(4)

    @property
    def gist(self) -> str:
        """Words to put in front of a line whose point comes too far in for a narrow panel."""
        match meaning_of(self.written):
            case PhaseLine(verb=verb, tag=tag):
                return f"{verb.title()} {leaf_of(tag)} · "
            case Message(is_elimination=True) as kill:
                return f"{kill.instigator or 'The world'} eliminates {kill.target or 'no one'} · "
            case Message() as award:
                return f"{award.instigator or 'No one'} gets {'.'.join(award.channel.split('.')[-2:])} · "
        frame = _FRAME.search(self.written)
        return f"{frame[1]} · " if frame else ""

    @property
    def kind(self) -> LineKind:
        match meaning_of(self.written):
            case Notice(kind=kind):
                return kind
            case PhaseLine():
                return "phase"
            case Message():
                return "message"
        return "plain"


class Excerpt(NamedTuple):
    lines: list[RawLine]
    # Whether the match has more lines that way.
    has_earlier: bool = False
    has_later: bool = False


class LineFilter:
    """Words between commas, in any case: a line needs one of them, and none that has a minus in front."""

    def __init__(self, typed: str = "") -> None:
        words = [word.strip() for word in typed.lower().split(",")]
        self._wanted = [word for word in words if word and not word.startswith("-")]
        self._unwanted = [word[1:] for word in words if word.startswith("-") and word[1:]]

    def passes(self, text: str) -> bool:
        text = text.lower()
        is_wanted = not self._wanted or any(word in text for word in self._wanted)
        return is_wanted and not any(word in text for word in self._unwanted)

    def may_pass_in(self, block: bytes) -> bool:
        """False only if no line of the block can pass. It is far quicker than asking of each."""
        if not (self._wanted and all(word.isascii() for word in self._wanted)):
            return True
        lowered = block.lower()
        return any(word.encode() in lowered for word in self._wanted)


class _Known(NamedTuple):
    line: int
    at: float


class LineTimes:
    """The match's time of any line: by its prefix, or else by the nearest line whose time is known."""

    def __init__(self, observed: Observed, frame_rate: int | None) -> None:
        self._zero = zero_of(observed)
        self._frame_rate = frame_rate
        self._end = observed.end_at or float("inf")
        ends = [_Known(phase.end_line, phase.end_at or 0.0) for phase in observed.phases if phase.end_line]
        # Each is in the order of its lines.
        self._known = (observed.phases, observed.kills, observed.accolades, sorted(ends), observed.marks)

    def timed(self, lines: Iterable[tuple[int, str]]) -> Iterator[RawLine]:
        """The lines are in order, and their times never go back."""
        at = 0.0
        for line, text in lines:
            stamp = stamp_of(text, self._frame_rate)
            at = max(at, self.of(line, stamp))
            yield RawLine(line, at, stamp, text)

    def of(self, line: int, stamp: Stamp | None) -> float:
        if stamp is not None and self._zero is not None and stamp.clock == self._zero.clock:
            return min(self._end, stamp.since(self._zero) / 1000)
        nearest = _Known(0, 0.0)
        for known in self._known:
            place = bisect_right(known, line, key=attrgetter("line"))
            if place and known[place - 1].line >= nearest.line:
                nearest = _Known(known[place - 1].line, known[place - 1].at)
        return nearest.at


def kept_lines(observed: Observed, times: LineTimes, wanted: LineFilter) -> Work[Excerpt]:
    """The lines that a match keeps of its log, with the report of each ensure and crash."""
    details = {mark.line: mark.detail for mark in observed.marks}
    lines = []
    for raw in times.timed(sorted(observed.lines.items())):
        report = (RawLine(raw.line, raw.at, None, f"    {text}") for text in details.get(raw.line, ()))
        lines += [each for each in (raw, *report) if wanted.passes(each.written)]
        yield None
    return Excerpt(lines)


class _Place(NamedTuple):
    """Where a piece of the file begins, and how to go on reading from there."""

    offset: int
    first_line: int
    feed: LineFeed
    # The first in the piece, or else the one before.
    stamp: Stamp | None


class LogFile:
    """Its methods raise OSError if the file has gone. No handle is held, so the game may rename it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._places = [_Place(0, 1, LineFeed(), None)]

    def holds(self, observed: Observed) -> Work[bool]:
        """Find the match's lines, and say whether they are still those that were imported."""
        refuse_device(self.path)
        while self._places[-1].first_line <= observed.last_line and self._index_piece():
            yield None
        for line in (next(iter(observed.lines), 1), next(reversed(observed.lines), 1)):
            place = self._place_of(line)
            found = dict(self._lines_in(place, line, line, LineFilter())).get(line, "")
            if found.strip() != observed.lines.get(line, found).strip():
                return False
        return True

    def excerpt(self, observed: Observed, times: LineTimes, around: int, wanted: LineFilter) -> Work[Excerpt]:
        """The match's lines that pass the filter, on both sides of line `around`. Ask `holds` first."""
        first = self._place_of(observed.first_line)
        last = self._place_of(observed.last_line)
        middle = self._place_of(around)
        earlier: list[tuple[int, str]] = []
        later: list[tuple[int, str]] = []
        for place in range(middle, first - 1, -1):
            earlier[:0] = self._lines_in(place, observed.first_line, around, wanted)
            if len(earlier) > LINES_EACH_WAY:
                break
            yield None
        for place in range(middle, last + 1):
            later += self._lines_in(place, around + 1, observed.last_line, wanted)
            if len(later) > LINES_EACH_WAY:
                break
            yield None
        lines = list(times.timed(earlier[-LINES_EACH_WAY:] + later[:LINES_EACH_WAY]))
        return Excerpt(lines, len(earlier) > LINES_EACH_WAY, len(later) > LINES_EACH_WAY)

    def line_at(self, observed: Observed, times: LineTimes, at: float) -> int:
        """The match's last line at or before a time."""
        if 0 < observed.end_at <= at:
            return observed.last_line
        first = self._place_of(observed.first_line)
        beyond = self._place_of(observed.last_line) + 1
        place = bisect_right(
            self._places, at, first + 1, beyond, key=lambda p: times.of(p.first_line, p.stamp)
        )
        lines = self._lines_in(place - 1, observed.first_line, observed.last_line, LineFilter())
        past = [raw.line for raw in times.timed(lines) if raw.at <= at]
        return past[-1] if past else max(observed.first_line, self._places[place - 1].first_line)

    def _place_of(self, line: int) -> int:
        return max(0, bisect_right(self._places, line, key=attrgetter("first_line")) - 1)

    def _index_piece(self) -> bool:
        """Note where the next piece begins, unless the last one is not full yet."""
        last = self._places[-1]
        data = self._piece(last)
        feed = deepcopy(last.feed)
        block = feed.whole_lines(data)
        start = block.rfind(b"\n", 0, max(0, block.find(b"]["))) + 1
        stamp = stamp_of(block[start : start + PREFIX_REACH].decode("latin-1")) or last.stamp
        self._places[-1] = last._replace(stamp=stamp)
        if len(data) == PIECE_BYTES:
            self._places.append(
                _Place(last.offset + len(data), last.first_line + block.count(b"\n"), feed, stamp)
            )
        return len(data) == PIECE_BYTES

    def _piece(self, place: _Place) -> bytes:
        with self.path.open("rb") as file:
            file.seek(place.offset)
            return file.read(PIECE_BYTES)

    def _lines_in(self, number: int, first: int, last: int, wanted: LineFilter) -> list[tuple[int, str]]:
        place = self._places[number]
        data = self._piece(place)
        block = deepcopy(place.feed).whole_lines(data, is_last=len(data) < PIECE_BYTES)
        if not wanted.may_pass_in(block):
            return []
        written = enumerate(block.split(b"\n")[:-1], place.first_line)
        lines = ((n, decode_lines(each[:MAX_LINE_BYTES]).whole) for n, each in written if first <= n <= last)
        return [(n, _shortened(text)) for n, text in lines if wanted.passes(text)]


def _shortened(text: str) -> str:
    indent = len(text) - len(text.lstrip())
    return text[: indent + MAX_KEPT_LINE_LENGTH]
