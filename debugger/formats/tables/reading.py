"""The importer of CSV and TSV tables, and the way in for the rows of any other kind of table."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from msgspec.structs import replace

from debugger.formats.importing import Found, ImportOptions
from debugger.formats.progress import Progress, part_of
from debugger.formats.sample import Fit, Sample, sample_of
from debugger.formats.tables.columns import ROWS_SEARCHED, layout_of
from debugger.formats.tables.feeds import assemble
from debugger.formats.tables.rows import Row, delimiter_of, rows_of
from debugger.formats.tables.table import Table
from debugger.formats.text import name_of, naming_file, read_text
from debugger.model.basics.errors import InputError
from debugger.model.document.match import Match

FEED_TITLE = re.compile(r"time|killer|victim|agent", re.I)
_SEPARATOR = re.compile(r"[,;\t|]")
_ROWS_PER_REPORT = 2_000


def fit_of_table(sample: Sample) -> Fit:
    """Any text with separators may be a table; one whose first line has a feed's titles is."""
    if not _SEPARATOR.search(sample.head) or not sample.is_text:
        return Fit.NO
    first_line = sample.head.lstrip().partition("\n")[0]
    return Fit.SURE if FEED_TITLE.search(first_line) else Fit.POSSIBLE


def read_table(sample: Sample, options: ImportOptions, progress: Progress) -> list[Found]:
    """The matches of a CSV or TSV file."""
    text = read_text(sample.path)
    delimiter = delimiter_of(sample.head)
    rows = _reported(rows_of(text.lines, delimiter), len(text.lines), part_of(progress, 0, 0.5))
    return read_rows(rows, name_of(sample.path), delimiter, options, text.remarks)


def read_rows(
    rows: Iterator[Row], source: str, delimiter: str, options: ImportOptions, remarks: Sequence[str] = ()
) -> list[Found]:
    """The matches in rows of text, whatever held them. `delimiter` joins a row's cells when it is shown."""
    first = list(islice(rows, ROWS_SEARCHED))
    if not first:
        raise InputError("the file has no rows")
    table = Table(source, delimiter, layout_of(first, options.columns))
    for row in chain(first, rows):
        table.take(row)
    return assemble(table, options, remarks)


def preview(path: Path, rows: Sequence[Row], options: ImportOptions) -> list[Match]:
    """What a table's first rows become under these options."""
    with naming_file(path):
        delimiter = delimiter_of(sample_of(path).head)
        found = read_rows(iter(rows), name_of(path), delimiter, replace(options, rules=None))
    return [one.document.match for one in found]


def _reported(rows: Iterator[Row], line_count: int, progress: Progress) -> Iterator[Row]:
    for count, row in enumerate(rows):
        if count % _ROWS_PER_REPORT == 0:
            progress(row.line / line_count)
        yield row
