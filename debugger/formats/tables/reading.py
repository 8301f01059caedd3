"""Reads a table's file."""

from collections.abc import Sequence
from itertools import chain, islice
from pathlib import Path

from msgspec.structs import replace

from debugger.formats.importing import Found, ImportOptions
from debugger.formats.tables.columns import ROWS_SEARCHED, layout_of
from debugger.formats.tables.feeds import assembling
from debugger.formats.tables.rows import Row, delimiter_of, rows_of
from debugger.formats.tables.table import Table
from debugger.formats.text import head_of, name_of, naming_file, opened_text
from debugger.model.basics.errors import InputError
from debugger.model.basics.work import Work, finish
from debugger.model.document.match import Match

_ROWS_PER_SLICE = 500


def reading_table(path: Path, options: ImportOptions) -> Work[list[Found]]:
    delimiter, size, done = delimiter_of(head_of(path)), path.stat().st_size, 0
    with opened_text(path) as file:
        rows = rows_of(file, delimiter)
        first = list(islice(rows, ROWS_SEARCHED))
        if not first:
            raise InputError("the file has no rows")
        table = Table(name_of(path), delimiter, layout_of(first, options.columns))
        for count, row in enumerate(chain(first, rows), 1):
            table.take(row)
            done += sum(map(len, row.cells)) + len(row.cells)
            if count % _ROWS_PER_SLICE == 0:
                yield min(1.0, done / size)
    return (yield from assembling(table, options))


def preview(path: Path, rows: Sequence[Row], options: ImportOptions) -> list[Match]:
    """What a table's first rows become under these options."""
    with naming_file(path):
        table = Table(name_of(path), delimiter_of(head_of(path)), layout_of(rows, options.columns))
        for row in rows:
            table.take(row)
        return [found.document.match for found in finish(assembling(table, replace(options, rules=None)))]
