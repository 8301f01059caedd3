"""A CSV or TSV file as a sheet, however a spreadsheet saved it."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from io import StringIO
from itertools import chain, islice

import numpy as np

from debugger.formats.progress import Progress, no_progress, part_of
from debugger.formats.sample import Sample
from debugger.formats.tables.grid import ROWS_PACKED_AT_ONCE, Grid
from debugger.formats.tables.sheet import ROWS_MEASURED, Sheet, check_size
from debugger.formats.text import name_of, read_text
from debugger.model.basics.columns import column
from debugger.model.basics.errors import InputError

_DELIMITERS = ",;\t|"
_LINES_SNIFFED = 60
# Padding, stray byte order marks and zero-width spaces.
_INVISIBLE_SIGNS = "\0\ufeff\u200b"
_COLOUR_CODE = re.compile("\x1b\\[[0-9;]*m")
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*', re.I)
_LINE_END = re.compile(r"\r\n?|\n|\Z")
_PIECE_LENGTH = 128 * 1024


def sheet_of_text(sample: Sample, progress: Progress) -> Sheet:
    """Reading the rows is reported as the first half of the work."""
    text = read_text(sample.path)
    delimiter = delimiter_of(sample.head)
    rows = Grid.joined(_within_limits(grids_of(text.whole, delimiter, part_of(progress, 0, 0.5))))
    return Sheet(name_of(sample.path), rows, delimiter, remarks=tuple(text.remarks))


def _within_limits(grids: Iterator[Grid]) -> Iterator[Grid]:
    row_count = 0
    for grid in grids:
        check_size(0, int(grid.widths[: max(0, ROWS_MEASURED - row_count)].max(initial=0)))
        row_count += len(grid)
        # One of them is the header.
        check_size(row_count - 1)
        yield grid


def delimiter_of(head: str) -> str:
    """The sign that splits the most lines into the same number of cells."""
    lines = [line for line in head.splitlines() if line.strip()][:_LINES_SNIFFED]
    if lines and (hint := _EXCEL_HINT.fullmatch(lines[0])) and hint[1] in _DELIMITERS:
        return hint[1]
    unquoted = [re.sub(r'"[^"]*"', "", line) for line in lines if not line.lstrip().startswith(("#", "//"))]

    def score(delimiter: str) -> tuple[int, int]:
        counts = Counter(line.count(delimiter) for line in unquoted if delimiter in line)
        return max(((rows, cells) for cells, rows in counts.items()), default=(0, 0))

    return max(_DELIMITERS, key=score)


def grids_of(text: str, delimiter: str, progress: Progress = no_progress) -> Iterator[Grid]:
    """The text's rows, a few at a time. There is at least one grid."""
    lines = chain.from_iterable(map(StringIO, _pieces(text, progress)))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = 1
    while True:
        rows: list[list[str]] = []
        try:
            # Unlike `list`, this keeps the rows before a fault.
            rows += islice(reader, ROWS_PACKED_AT_ONCE)
        except csv.Error:
            cause = "a cell never ends; look for a quote that is not closed"
            raise InputError(cause, f"line {line + sum(map(_lines_in, rows)):,}") from None
        has_long_rows = line + len(rows) <= reader.line_num
        lengths = column(map(_lines_in, rows)) if has_long_rows else np.ones(len(rows), np.intp)
        yield Grid.packed(rows, line + lengths.cumsum() - lengths)
        line = reader.line_num + 1
        if len(rows) < ROWS_PACKED_AT_ONCE:
            return


def _lines_in(cells: list[str]) -> int:
    return 1 + "".join(cells).count("\n")


def _pieces(text: str, progress: Progress) -> Iterator[str]:
    """Runs of whole lines, each line ending in a line feed, and with nothing invisible in it."""
    start = 0
    while True:
        end = next(_LINE_END.finditer(text, start + _PIECE_LENGTH)).end()
        piece = text[start:end]
        if "\r" in piece:
            piece = piece.replace("\r\n", "\n").replace("\r", "\n")
        for sign in _INVISIBLE_SIGNS:
            piece = piece.replace(sign, "")
        if "\x1b" in piece:
            piece = _COLOUR_CODE.sub("", piece)
        if not start and _EXCEL_HINT.fullmatch(hint := piece.partition("\n")[0].lstrip(" ")):
            piece = piece.replace(hint, "", 1)
        yield piece if piece.endswith("\n") else f"{piece}\n"
        if end == len(text):
            return
        progress(end / len(text))
        start = end
