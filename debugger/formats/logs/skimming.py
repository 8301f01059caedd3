"""Looks ahead in a long log for a reason to refuse it, several times quicker than it can be read."""

from collections.abc import Callable, Iterator
from pathlib import Path

from debugger.formats.importing import MAX_MATCHES, ImportOptions
from debugger.formats.logs.feed import PIECE_BYTES, LineFeed
from debugger.formats.logs.lines import WORLD_KEYWORDS, event_keywords
from debugger.formats.logs.scanner import LogScanner, keyword_lines
from debugger.formats.logs.stalls import stamped_before
from debugger.formats.logs.worlds import check_worlds
from debugger.model.basics.limits import MAX_SECONDS


class _Skimmer(LogScanner):
    """Finds the worlds, which of them are matches, and when each one's last line was written."""

    def __init__(self, accolade_tags: frozenset[str]) -> None:
        super().__init__(accolade_tags)
        self._event_keywords = event_keywords(accolade_tags)

    def _lines_to_read(self, block: bytes) -> Iterator[int]:
        of_worlds = set(keyword_lines(block, WORLD_KEYWORDS))
        if of_worlds or not self.worlds[-1].entries:
            for start in sorted(of_worlds.union(keyword_lines(block, self._event_keywords))):
                # One event is enough to make a world a match.
                if start in of_worlds or not self.worlds[-1].entries:
                    yield start

    def _find_stalls(self, block: bytes, start: int, end: int, lines_before: int) -> None:
        if last := stamped_before(block, start, end, self.worlds[-1].pace):
            self._stall_finder.last_stamp = last.stamp


def skim(
    path: Path, offset: int, scanner: LogScanner, options: ImportOptions, pause: Callable[[], object]
) -> None:
    """The scanner has had `offset` bytes. Unless they give cause for doubt, nothing more is read."""
    has_many_worlds = len(scanner.worlds) * path.stat().st_size / offset > MAX_MATCHES / 2
    must_finish = has_many_worlds or _may_last_too_long(path, scanner)
    wanted = options.match_number or 1
    if len(scanner.matches) >= wanted and not must_finish:
        return
    skimmer = _Skimmer(scanner.accolade_tags)
    with path.open("rb") as file:
        while piece := file.read(PIECE_BYTES):
            skimmer.feed(piece)
            pause()
            if not must_finish and len(skimmer.matches) >= wanted:
                return
    skimmer.close()
    check_worlds(skimmer, options)


def _may_last_too_long(path: Path, scanner: LogScanner) -> bool:
    """Whether the file's last line is further from the start of the present world than a match may last."""
    feed = LineFeed()
    with path.open("rb") as file:
        # The start tells the encoding, and a multiple of four bytes splits no code of it.
        feed.whole_lines(file.read(PIECE_BYTES))
        file.seek(max(0, path.stat().st_size - PIECE_BYTES) // 4 * 4)
        block = feed.whole_lines(file.read(2 * PIECE_BYTES), is_last=True)
    world = scanner.worlds[-1]
    last = stamped_before(block, 0, len(block), world.pace)
    return last is not None and world.zero is not None and last.stamp.since(world.zero) > MAX_SECONDS * 1000
