"""Takes a log's bytes a piece at a time and keeps, for each world, only the lines that matter."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import assert_never

from msgspec import Struct

from debugger.formats.decoding import Text, decode_lines
from debugger.formats.importing import MAX_KEPT_LINE_LENGTH, MAX_MATCHES
from debugger.formats.logs import lines
from debugger.formats.logs.feed import MAX_LINE_BYTES, LineFeed
from debugger.formats.logs.lines import EngineVersion, Message, PhaseLine
from debugger.formats.logs.marks import Marks
from debugger.formats.logs.stalls import Pace, StallFinder
from debugger.formats.logs.stamps import Stamp, stamp_of
from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_INPUTS

_MOST_GARBLED_NAMED = 5
MAX_STALLS = 2_000
# Tearing down takes a while. What goes wrong later than this is not the match's.
_TEARDOWN_MILLISECONDS = 10_000
_PLAY_IN_EDITOR = re.compile(r"UEDPIE_(\d{1,4})_", re.I)


class Entry(Struct, frozen=True, gc=False):
    line: int
    text: str
    # Milliseconds into the world, never going back. None in a log without times.
    time: int | None
    frame: int | None
    says: PhaseLine | Message


class Stalled(Struct, frozen=True, gc=False):
    """A stall, in milliseconds into the world."""

    line: int
    start: int
    end: int
    frames: int
    lost: int


@dataclass(eq=False)
class World:
    """From one `Bringing World` to the next. What comes before the first is a world with no path."""

    path: str = ""
    first_line: int = 1
    last_line: int = 0
    frame_rate: int | None = None
    engine: EngineVersion | None = None
    build: str = ""
    experience: str = ""
    entries: list[Entry] = field(default_factory=list)
    marks: Marks = field(default_factory=Marks)
    stalls: list[Stalled] = field(default_factory=list)
    other_messages: int = 0
    garbled: list[str] = field(default_factory=list)
    garbled_count: int = 0
    teardown_line: int | None = None
    teardown_time: int = 0
    # The next world came up, or the game exited.
    is_left: bool = False
    # Milliseconds: its teardown or last entry, or its last line while it is still up.
    end: int = 0
    times_set_back: int = 0
    # The first entry whose code page is assumed, or 0.
    doubtful_line: int = 0
    zero: Stamp | None = None

    @property
    def is_torn_down(self) -> bool:
        return self.teardown_line is not None

    @property
    def is_match(self) -> bool:
        """Something was played in it, or the game crashed while it was up."""
        return bool(self.entries or (self.path and self.marks.crash and not self.is_torn_down))

    @property
    def pace(self) -> Pace:
        return Pace(self.frame_rate, _PLAY_IN_EDITOR.search(self.path) is not None)

    def time_of(self, stamp: Stamp | None, counts: bool = True) -> int | None:
        """Lines keep their order, so a line with no time or an earlier one takes the latest so far."""
        if stamp is None:
            return None if self.zero is None else self.end
        if self.zero is None or self.zero.clock != stamp.clock:
            self.zero = Stamp(stamp.milliseconds - self.end, None, stamp.clock)
        time = stamp.since(self.zero)
        self.times_set_back += counts and time < self.end
        return max(self.end, time)

    def add_stall(self, stall: Stalled) -> None:
        """Stalls that touch are one. Past the limit, the last one grows to take in the rest."""
        if self.stalls and (stall.start <= self.stalls[-1].end or len(self.stalls) >= MAX_STALLS):
            last = self.stalls.pop()
            end = max(last.end, stall.end)
            stall = Stalled(stall.line, last.start, end, last.frames + stall.frames, last.lost + stall.lost)
        self.stalls.append(stall)


class LogScanner:
    def __init__(self, accolade_tags: frozenset[str] = frozenset()) -> None:
        # Worlds with no entry are dropped as soon as they are over; the last one may still get some.
        self.worlds = [World()]
        self.worlds_seen = 0
        self.line_count = 0
        self.is_unreal = False
        # Where the game crashed, if no match was being played.
        self.other_crash = ""
        # Why lines of dropped worlds were not understood.
        self.garbled: list[str] = []
        self.accolade_tags = accolade_tags
        self._engine: EngineVersion | None = None
        self._build = ""
        self._stall_finder = StallFinder()
        self.entry_count = 0
        self._feed = LineFeed()

    @property
    def matches(self) -> list[World]:
        return [world for world in self.worlds if world.is_match]

    def feed(self, data: bytes, is_last: bool = False) -> None:
        """A half-written last line waits for the rest of it."""
        if block := self._feed.whole_lines(data, is_last):
            self._scan(block)

    def close(self) -> None:
        """The file is over, so its last line is whole."""
        self.feed(b"", is_last=True)

    def end_of(self, world: World) -> int:
        """Milliseconds to its teardown or its last line."""
        if world is self.worlds[-1] and not world.is_torn_down:
            return world.time_of(self._stall_finder.last_stamp, counts=False) or 0
        return world.end

    def _scan(self, block: bytes) -> None:
        self.is_unreal = self.is_unreal or lines.PREFIXED_LINE.search(b"\n" + block) is not None
        counted_to = 0
        # The lines from here on have not been searched for stalls.
        paced_to = 0
        paced_lines = self.line_count
        for start in self._lines_to_read(block):
            self.line_count += block.count(b"\n", counted_to, start)
            counted_to = start
            end = block.index(b"\n", start)
            decoded = decode_lines(block[start:end][:MAX_LINE_BYTES])
            self.is_unreal = self.is_unreal or lines.UNREAL_LINE.search(decoded.whole) is not None
            meaning = lines.meaning_of(decoded.whole, self.accolade_tags)
            if isinstance(meaning, lines.WorldUp | lines.WorldDown):
                # A teardown's own line is the last of its world.
                is_last = isinstance(meaning, lines.WorldDown)
                self._find_stalls(block, paced_to, end + 1 if is_last else start, paced_lines)
                paced_to = end + 1 if is_last else start
                paced_lines = self.line_count + is_last
            if meaning is not None:
                self._take(meaning, decoded)
        self.line_count += block.count(b"\n", counted_to)
        self.worlds[-1].last_line = self.line_count
        self._find_stalls(block, paced_to, len(block), paced_lines)

    def _lines_to_read(self, block: bytes) -> Iterable[int]:
        return keyword_lines(block)

    def _find_stalls(self, block: bytes, start: int, end: int, lines_before: int) -> None:
        world = self.worlds[-1]
        if world.is_torn_down:
            return
        for gap in self._stall_finder.gaps(block, start, end, world.pace):
            if world.zero is None or world.zero.clock != gap.before.clock:
                continue
            line = lines_before + block.count(b"\n", start, gap.after.offset) + 1
            began = max(0, gap.before.since(world.zero))
            ended = gap.after.stamp.since(world.zero)
            if ended > began:
                world.add_stall(Stalled(line, began, ended, gap.frames, min(gap.lost, ended - began)))

    def _take(self, meaning: lines.Meaning, decoded: Text) -> None:
        text = decoded.whole
        world = self.worlds[-1]
        line = self.line_count + 1
        match meaning:
            case lines.OtherMessage():
                world.other_messages += 1
            case PhaseLine() | Message():
                self._keep(meaning, text, line)
                if decoded.doubtful_line and not world.doubtful_line:
                    world.doubtful_line = line
            case lines.Notice():
                self._mark(meaning, text, line)
            case lines.Garbled():
                world.garbled_count += 1
                if len(world.garbled) < _MOST_GARBLED_NAMED:
                    world.garbled.append(f"line {line:,} ({meaning.cause})")
            case EngineVersion():
                self._engine = meaning
                world.engine = world.engine or meaning
            case lines.Build():
                self._build = meaning.name
                world.build = world.build or meaning.name
            case lines.Experience():
                world.experience = world.experience or meaning.name
            case lines.Exit():
                world.is_left = True
            case lines.WorldUp():
                if not _is_client_of(world, meaning.path):
                    self._begin_world(meaning, stamp_of(text, meaning.frame_rate), line)
            case lines.WorldDown():
                if not world.is_torn_down and not _is_client_of(world, meaning.path):
                    self._tear_down(stamp_of(text, world.frame_rate), line)
            case _:
                assert_never(meaning)

    def _keep(self, says: PhaseLine | Message, text: str, line: int) -> None:
        self.entry_count += 1
        if self.entry_count > MAX_INPUTS:
            raise too_many_events(line)
        world = self.worlds[-1]
        stamp = stamp_of(text, world.frame_rate)
        time = world.time_of(stamp)
        world.end = time or 0
        world.entries.append(Entry(line, _kept(text), time, stamp.frame if stamp else None, says))

    def _mark(self, notice: lines.Notice, text: str, line: int) -> None:
        world = self.worlds[-1]
        stamp = stamp_of(text, world.frame_rate)
        # With no world, the clock starts at the first phase or elimination, and not at the engine's start.
        has_begun = bool(world.path or world.entries)
        time = world.time_of(stamp, counts=False) if has_begun else None
        is_late = world.is_torn_down and (time or 0) > world.teardown_time + _TEARDOWN_MILLISECONDS
        is_outside = is_late or not has_begun
        if notice.kind == "crash" and (is_outside or (world.is_torn_down and not world.entries)):
            self.other_crash = self.other_crash or f"line {line:,}"
        if is_outside and not world.marks.crash:
            return
        if not (world.is_torn_down and notice.kind in ("warning", "print", "join")):
            world.marks.take(notice, line, time, stamp.frame if stamp else None, _kept(text))

    def _tear_down(self, stamp: Stamp | None, line: int) -> None:
        world = self.worlds[-1]
        if world.path or world.entries:
            world.end = world.teardown_time = world.time_of(stamp, counts=False) or 0
            world.teardown_line = line

    def _begin_world(self, up: lines.WorldUp, stamp: Stamp | None, line: int) -> None:
        old = self.worlds[-1]
        old.end = self.end_of(old)
        old.last_line = line - 1
        old.is_left = True
        if not old.is_match:
            self.garbled = (self.garbled + self.worlds.pop().garbled)[:_MOST_GARBLED_NAMED]
        if len(self.worlds) >= MAX_MATCHES:
            raise InputError(f"the log has more than the limit of {MAX_MATCHES:,} matches", f"line {line:,}")
        self.worlds.append(World(up.path, line, line, up.frame_rate, self._engine, self._build, zero=stamp))
        self.worlds_seen += 1
        self._stall_finder = StallFinder(stamp)


def too_many_events(line: int) -> InputError:
    """The refusal of a log whose event on this line is past the limit."""
    return InputError(f"the log has more than the limit of {MAX_INPUTS:,} events", f"line {line:,}")


def _kept(text: str) -> str:
    return text.strip()[:MAX_KEPT_LINE_LENGTH]


def _is_client_of(world: World, path: str) -> bool:
    """Playing in the editor brings up a world for each client, beside the server's and numbered after it."""
    server = _PLAY_IN_EDITOR.search(world.path)
    other = _PLAY_IN_EDITOR.search(path)
    if server is None or world.is_torn_down:
        return False
    return int(other[1]) > int(server[1]) if other else path.lower().startswith("/temp/")


def keyword_lines(block: bytes, keywords: Iterable[bytes] = lines.KEYWORDS) -> list[int]:
    """Where each line with a keyword starts. Searching the whole block is far quicker than line by line."""
    lowered = block.lower()
    starts = set()
    for keyword in keywords:
        place = lowered.find(keyword)
        while place >= 0:
            starts.add(lowered.rfind(b"\n", 0, place) + 1)
            place = lowered.find(keyword, lowered.index(b"\n", place))
    return sorted(starts)
