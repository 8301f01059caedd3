"""The one way in for every file that can become a match."""

from pathlib import Path

from debugger.formats.importing import NO_OPTIONS, Found, ImportOptions, importing
from debugger.formats.kinds import kind_of
from debugger.formats.matchfile.codec import parse_document
from debugger.formats.progress import Progress, no_progress
from debugger.formats.text import decode_text, naming_file, read_bytes
from debugger.model.basics.errors import InputError
from debugger.model.basics.work import Work, finish
from debugger.model.document.document import Document

__all__ = ["Found", "pick", "read_matches", "read_rules", "reading"]


def reading(path: Path, options: ImportOptions = NO_OPTIONS) -> Work[list[Found]]:
    """Every match in the file; at least one, or an InputError that names the file."""
    with naming_file(path):
        yield None
        # Each importer is loaded only for its kind, which keeps the window's start quick.
        kind = kind_of(path)
        if kind == "log":
            from debugger.formats.logs.worlds import reading_log

            return (yield from reading_log(path, options))
        if kind == "table":
            from debugger.formats.tables.reading import reading_table

            return (yield from reading_table(path, options))
        if kind == "tags":
            from debugger.formats.tags.phases import reading_phases

            return (yield from reading_phases(path, options))
        document = _read_match_file(path)
        if options.rules is None:
            return [Found(document)]
        return [(yield from importing(document, (), options.rules))]


def read_matches(
    path: Path, options: ImportOptions = NO_OPTIONS, progress: Progress = no_progress
) -> list[Found]:
    found = finish(reading(path, options))
    progress(1.0)
    return found


def read_rules(path: Path) -> Document:
    with naming_file(path):
        if kind_of(path) != "match":
            raise InputError("rules must come from a match file (*.match.json)")
        return _read_match_file(path)


def pick(found: list[Found], number: int, path: Path) -> Found:
    """The match with this number, from 1."""
    if not 1 <= number <= len(found):
        raise InputError(f"there is no match {number}; the file holds {len(found)}", file=str(path))
    return found[number - 1]


def _read_match_file(path: Path) -> Document:
    return parse_document(decode_text(read_bytes(path)))
