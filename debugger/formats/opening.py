"""The one way in for every file that can become a match."""

from pathlib import Path

from msgspec import Struct

from debugger.formats.match_file import parse_document
from debugger.formats.text import decode_text
from debugger.model.document import Document
from debugger.model.errors import InputError
from debugger.model.work import Work, finish


class Found(Struct, frozen=True):
    """One match in a file."""

    document: Document
    # False when it was imported, so that saving must not overwrite its file.
    is_match_file: bool = True
    # What a user should know about how it was read.
    remarks: tuple[str, ...] = ()


def reading(path: Path) -> Work[list[Found]]:
    """Every match in the file; at least one, or an InputError that names the file."""
    try:
        yield None
        return [Found(parse_document(decode_text(path.read_bytes())))]
    except OSError as error:
        raise InputError(f"it could not be read: {error.strerror}", file=str(path)) from None
    except InputError as error:
        raise error.in_file(str(path)) from None


def read_matches(path: Path) -> list[Found]:
    return finish(reading(path))


def pick(found: list[Found], number: int, path: Path) -> Found:
    """The match with this number, from 1."""
    if not 1 <= number <= len(found):
        raise InputError(f"there is no match {number}; the file holds {len(found)}", file=str(path))
    return found[number - 1]
