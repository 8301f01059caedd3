"""Bookmarks and the loop range."""

from msgspec.structs import replace

from debugger.model.basics.errors import InputError
from debugger.model.basics.ticks import nearest_tick, seconds_at
from debugger.model.document.document import Document
from debugger.model.document.match import with_value_at
from debugger.model.document.notes import Bookmark


def bookmarks_of(document: Document) -> list[tuple[int, str]]:
    """Each bookmark's tick and note, in time order."""
    return sorted((_tick(document, mark.at), mark.note) for mark in document.notes.bookmarks)


def note_at(document: Document, tick: int) -> str | None:
    """None when the tick has no bookmark."""
    return dict(bookmarks_of(document)).get(tick)


def with_bookmark(document: Document, tick: int, note: str | None) -> Document:
    """Add or rewrite the tick's bookmark, or with None remove it."""
    marks = [mark for mark in document.notes.bookmarks if _tick(document, mark.at) != tick]
    if note is not None:
        marks.append(Bookmark(seconds_at(tick, document.match.tick_rate), note))
    return with_value_at(document, ("notes", "bookmarks"), tuple(sorted(marks, key=lambda mark: mark.at)))


def with_loop_edge(document: Document, tick: int, last_tick: int, is_start: bool) -> Document:
    """Move one end of the loop. The other stays if it can, or else goes to that end of the match."""
    first, last = sorted(_tick(document, at) for at in document.notes.loop or (0.0, 0.0))
    if is_start:
        first = tick
        last = last if last > tick else last_tick
    else:
        first = first if first < tick else 0
        last = tick
    if first >= last:
        raise InputError("a loop needs at least one tick between its start and its end")
    rate = document.match.tick_rate
    return with_value_at(document, ("notes", "loop"), (seconds_at(first, rate), seconds_at(last, rate)))


def with_cursor(document: Document, tick: int) -> Document:
    """The document that opens at this tick."""
    notes = replace(document.notes, cursor=seconds_at(tick, document.match.tick_rate))
    return replace(document, notes=notes)


def _tick(document: Document, at: float) -> int:
    return nearest_tick(at, document.match.tick_rate)
