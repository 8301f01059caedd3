"""Finds that a log has too many events without reading each of them, which is far slower."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import compress, count
from pathlib import Path

from debugger.formats.decoding import decode_lines
from debugger.formats.logs.feed import MAX_LINE_BYTES, LineFeed
from debugger.formats.logs.lines import Message, PhaseLine, meaning_of
from debugger.formats.logs.scanner import LogScanner, keyword_lines, too_many_events
from debugger.model.basics.limits import MAX_INPUTS

_EVENTS_PER_FORECAST = 5_000
_PIECE_BYTES = 1024 * 1024
_DIGITS_AS_ZERO = bytes.maketrans(b"123456789", b"0" * 9)


class Census:
    """Watches a scanner, and counts the whole file's events once if their rate would pass the limit."""

    def __init__(self, path: Path, scanner: LogScanner) -> None:
        self._path = path
        self._size = path.stat().st_size
        self._scanner = scanner
        # A shape cannot tell `Spree.0` from `Spree.2`, so tags with digits are left to the scanner.
        self._accolade_tags = frozenset(tag for tag in scanner.accolade_tags if "0" not in tag)
        self._forecast_offset = 0
        self._forecast_events = 0
        self._is_taken = False

    def check(self, offset: int, pause: Callable[[], object]) -> None:
        """The scanner has had `offset` bytes. A count calls `pause` often, so that it can be cancelled."""
        events = self._scanner.entry_count
        recent = events - self._forecast_events
        if self._is_taken or recent < _EVENTS_PER_FORECAST:
            return
        to_come = recent * (self._size - offset) / (offset - self._forecast_offset)
        self._forecast_offset = offset
        self._forecast_events = events
        # Half of the limit, so that a rate which rises slowly is not noticed too late.
        if events + to_come > MAX_INPUTS / 2:
            self._is_taken = True
            self._take(pause)

    def _take(self, pause: Callable[[], object]) -> None:
        room = MAX_INPUTS
        first_line = 1
        for shapes in self._shapes():
            counts = Counter(shapes)
            events = set(self._events_among(b"\n".join([*counts, b""])))
            found = sum(counts[shape] for shape in events)
            if found > room:
                numbers = compress(count(first_line), map(events.__contains__, shapes))
                raise too_many_events(list(numbers)[room])
            room -= found
            first_line += len(shapes)
            pause()

    def _shapes(self) -> Iterator[list[bytes]]:
        """A line's shape has a 0 for each digit. Many lines share one, and all or none are events."""
        feed = LineFeed()
        with self._path.open("rb") as file:
            while piece := file.read(_PIECE_BYTES):
                yield feed.whole_lines(piece).translate(_DIGITS_AS_ZERO).split(b"\n")[:-1]
        yield feed.whole_lines(b"", is_last=True).translate(_DIGITS_AS_ZERO).split(b"\n")[:-1]

    def _events_among(self, block: bytes) -> Iterator[bytes]:
        for start in keyword_lines(block):
            shape = block[start : block.index(b"\n", start)]
            meaning = meaning_of(decode_lines(shape[:MAX_LINE_BYTES]).whole, self._accolade_tags)
            if isinstance(meaning, PhaseLine | Message):
                yield shape
