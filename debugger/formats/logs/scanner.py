"""Takes a log's bytes a piece at a time and keeps, for each world, only the lines that matter."""

import re
from dataclasses import dataclass, field

from msgspec import Struct

from debugger.formats.decoding import Line, Narrower, decode_line
from debugger.formats.importing import MAX_KEPT_LINE_LENGTH, MAX_MATCHES
from debugger.formats.logs import lines
from debugger.formats.logs.lines import EngineVersion, Message, PhaseLine, Stamp
from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_INPUTS

MAX_LINE_BYTES = 64 * 1024
_MOST_GARBLED_NAMED = 5
_LINES_SEARCHED_FOR_A_TIME = 50
_PLAY_IN_EDITOR = re.compile(r"UEDPIE_(\d{1,4})_", re.I)


class Entry(Struct, frozen=True, gc=False):
    line: int
    text: str
    # Milliseconds into the world, never going back. None in a log without times.
    time: int | None
    frame: int | None
    says: PhaseLine | Message


@dataclass(eq=False)
class World:
    """From one `Bringing World` to the next. What comes before the first is a world with no path."""

    path: str = ""
    first_line: int = 1
    last_line: int = 0
    frame_rate: int | None = None
    engine: EngineVersion | None = None
    entries: list[Entry] = field(default_factory=list)
    other_messages: int = 0
    garbled: list[str] = field(default_factory=list)
    garbled_count: int = 0
    is_torn_down: bool = False
    # Milliseconds: its teardown or last entry, or its last line while it is still up.
    end: int = 0
    times_set_back: int = 0
    # The first entry whose code page is assumed, or 0.
    doubtful_line: int = 0
    _zero: Stamp | None = None

    def time_of(self, stamp: Stamp | None, counts: bool = True) -> int | None:
        """Lines keep their order, so a line with no time or an earlier one takes the latest so far."""
        if stamp is None:
            return None if self._zero is None else self.end
        if self._zero is None or self._zero.is_date != stamp.is_date:
            self._zero = Stamp(stamp.milliseconds - self.end, None, stamp.is_date)
        time = stamp.milliseconds - self._zero.milliseconds
        self.times_set_back += counts and time < self.end
        return max(self.end, time)


class LogScanner:
    def __init__(self, accolade_tags: frozenset[str] = frozenset()) -> None:
        # Worlds with no entry are dropped as soon as they are over; the last one may still get some.
        self.worlds = [World()]
        self.worlds_seen = 0
        self.line_count = 0
        self.last_stamp: Stamp | None = None
        # Why lines of dropped worlds were not understood.
        self.garbled: list[str] = []
        self._accolade_tags = accolade_tags
        self._engine: EngineVersion | None = None
        self._entry_count = 0
        self._narrower = Narrower()
        self._pending = b""
        self._after_return = False

    @property
    def matches(self) -> list[World]:
        return [world for world in self.worlds if world.entries]

    def feed(self, data: bytes, is_last: bool = False) -> None:
        """A half-written last line waits for the rest of it."""
        fresh = self._with_newlines(self._narrower.feed(data, is_last))
        block, newline, rest = (self._pending + fresh).rpartition(b"\n")
        self._pending = rest[:MAX_LINE_BYTES]
        if newline:
            self._scan(block + newline)

    def close(self) -> None:
        """The file is over, so its last line is whole."""
        self.feed(b"", is_last=True)
        if self._pending:
            self._scan(self._pending + b"\n")
        self._pending = b""

    def end_of(self, world: World) -> int:
        """Milliseconds to its teardown or its last line."""
        if world is self.worlds[-1] and not world.is_torn_down:
            return world.time_of(self.last_stamp, counts=False) or 0
        return world.end

    def _with_newlines(self, data: bytes) -> bytes:
        if not data:
            return data
        fresh = data.removeprefix(b"\n") if self._after_return else data
        self._after_return = data.endswith(b"\r")
        return fresh.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in fresh else fresh

    def _scan(self, block: bytes) -> None:
        counted_to = 0
        for start in _keyword_lines(block):
            self.line_count += block.count(b"\n", counted_to, start)
            counted_to = start
            decoded = decode_line(block[start : block.index(b"\n", start)][:MAX_LINE_BYTES])
            meaning = lines.meaning_of(decoded.text, self._accolade_tags)
            if isinstance(meaning, lines.WorldUp):
                self._note_last_time(block, start)
            if meaning is not None:
                self._take(meaning, decoded)
        self.line_count += block.count(b"\n", counted_to)
        self.worlds[-1].last_line = self.line_count
        self._note_last_time(block, len(block))

    def _note_last_time(self, block: bytes, end: int) -> None:
        for _ in range(_LINES_SEARCHED_FOR_A_TIME):
            if end == 0:
                return
            start = block.rfind(b"\n", 0, end - 1) + 1
            if stamp := lines.stamp_of(decode_line(block[start : min(end, start + 200)]).text):
                self.last_stamp = stamp
                return
            end = start

    def _take(self, meaning: lines.Meaning, decoded: Line) -> None:
        text = decoded.text
        world, line = self.worlds[-1], self.line_count + 1
        if isinstance(meaning, lines.OtherMessage):
            world.other_messages += 1
        elif isinstance(meaning, PhaseLine | Message):
            self._keep(meaning, text, line)
            if decoded.is_assumed and not world.doubtful_line:
                world.doubtful_line = line
        elif isinstance(meaning, lines.Garbled):
            world.garbled_count += 1
            world.garbled += [f"line {line:,} ({meaning.cause})"][: _MOST_GARBLED_NAMED - len(world.garbled)]
        elif isinstance(meaning, EngineVersion):
            self._engine = meaning
            world.engine = world.engine or meaning
        elif isinstance(meaning, lines.WorldUp):
            if not _is_client_of(world, meaning.path):
                self._begin_world(meaning, lines.stamp_of(text), line)
        elif not world.is_torn_down and not _is_client_of(world, meaning.path):
            world.end = world.time_of(lines.stamp_of(text), counts=False) or 0
            world.is_torn_down = bool(world.path or world.entries)

    def _keep(self, says: PhaseLine | Message, text: str, line: int) -> None:
        self._entry_count += 1
        if self._entry_count > MAX_INPUTS:
            raise InputError(f"the log has more than the limit of {MAX_INPUTS:,} events", f"line {line:,}")
        world, stamp = self.worlds[-1], lines.stamp_of(text)
        time = world.time_of(stamp)
        world.end = time or 0
        kept = text.strip()[:MAX_KEPT_LINE_LENGTH]
        world.entries.append(Entry(line, kept, time, stamp.frame if stamp else None, says))

    def _begin_world(self, up: lines.WorldUp, stamp: Stamp | None, line: int) -> None:
        old = self.worlds[-1]
        old.end, old.last_line = self.end_of(old), line - 1
        if not old.entries:
            self.garbled = (self.garbled + self.worlds.pop().garbled)[:_MOST_GARBLED_NAMED]
        if len(self.worlds) >= MAX_MATCHES:
            raise InputError(f"the log has more than the limit of {MAX_MATCHES:,} matches", f"line {line:,}")
        self.worlds.append(World(up.path, line, line, up.frame_rate, self._engine, _zero=stamp))
        self.worlds_seen += 1
        self.last_stamp = stamp


def _is_client_of(world: World, path: str) -> bool:
    """Playing in the editor brings up a world for each client, beside the server's and numbered after it."""
    server, other = _PLAY_IN_EDITOR.search(world.path), _PLAY_IN_EDITOR.search(path)
    if server is None or world.is_torn_down:
        return False
    return int(other[1]) > int(server[1]) if other else path.lower().startswith("/temp/")


def _keyword_lines(block: bytes) -> list[int]:
    """Where each line with a keyword starts. Searching the whole block is far quicker than line by line."""
    lowered, starts = block.lower(), set()
    for keyword in lines.KEYWORDS:
        place = lowered.find(keyword)
        while place >= 0:
            starts.add(lowered.rfind(b"\n", 0, place) + 1)
            place = lowered.find(keyword, lowered.index(b"\n", place))
    return sorted(starts)
