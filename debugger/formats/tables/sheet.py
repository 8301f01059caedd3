"""Rows of text, whatever held them; and the question that is asked when they are unclear."""

from msgspec import Struct

from debugger.formats.importing import ImportOptions
from debugger.formats.tables.grid import Grid
from debugger.formats.tables.rows import Row
from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_INPUTS

MAX_COLUMNS = 1_000
MAX_CELLS = 50_000_000
# A table is as wide as the widest of its first rows.
ROWS_MEASURED = 1_000


class Sheet(Struct, frozen=True):
    # The name of the file, and of the sheet if it has several.
    source: str
    rows: Grid
    # Joins a row's cells when it is shown.
    delimiter: str = ","
    # What a row's number counts: a line, a row or a record.
    noun: str = "line"
    # The first row is sure to be the header.
    is_headed: bool = False
    # What was assumed in getting the rows.
    remarks: tuple[str, ...] = ()
    # A name in `--where` that has already served to pick this sheet out of its file.
    picked_by: str = ""


class TableQuestion(Struct, frozen=True):
    """What a preview needs in order to ask how a table is to be read."""

    # Cut down to its first rows.
    sheet: Sheet
    header: Row | None
    # The best guess, with columns by number.
    options: ImportOptions
    # What that guess assumes.
    doubts: tuple[str, ...]


class UnclearTable(InputError):
    """The table does not say how it is to be read."""

    def __init__(self, cause: str, place: str, question: TableQuestion, file: str = "") -> None:
        super().__init__(cause, place, file)
        self.question = question

    def __reduce__(self) -> tuple[type[InputError], tuple[object, ...]]:
        """It is raised in a worker process, and must reach the window whole."""
        return UnclearTable, (self.cause, self.place, self.question, self.file)

    def in_file(self, file: str) -> InputError:
        return UnclearTable(self.cause, self.place, self.question, self.file or file)


def check_size(rows: int, columns: int = 1) -> None:
    """Readers ask as soon as they know, so that a table that is too large is not read to its end."""
    for count, limit, what in (
        (rows, MAX_INPUTS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise InputError(f"the table is over the limit of {limit:,} {what}")


def check_bulk(count: int, limit: int, what: str) -> None:
    """Refuse a file that is too much for its format, though its table may not be."""
    if count > limit:
        advice = f"leave out all but the kills, or save them as CSV, which may have {MAX_INPUTS:,} rows"
        raise InputError(f"the file is over the limit of {limit:,} {what}; {advice}")
