"""A CSV or TSV file as a sheet, however a spreadsheet saved it."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from io import StringIO
from itertools import chain

import numpy as np

from debugger.formats.progress import Progress, no_progress, part_of
from debugger.formats.sample import Sample
from debugger.formats.tables.grid import CELL_END, Grid
from debugger.formats.tables.rows import Row
from debugger.formats.tables.sheet import ROWS_MEASURED, Sheet, check_size
from debugger.formats.text import name_of, read_text
from debugger.model.basics.errors import InputError

_DELIMITERS = ",;\t|"
_LINES_SNIFFED = 60
# Padding, stray byte order marks and zero-width spaces.
_INVISIBLE_SIGNS = "\0\ufeff\u200b"
_COLOUR_CODE = re.compile("\x1b\\[[0-9;]*m")
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*', re.I)
_LINE_END = re.compile(r"\r\n?|\n|\Z")
# UTF-8 never has this byte, so it can mark the quotes that are to go.
_UNWANTED = b"\xff"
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
    """The text's rows, some thousands at a time. There is at least one grid."""
    pieces = _pieces(text, progress)
    line = 1
    for piece in pieces:
        grid, line = _split(piece, delimiter, line) or _parsed(chain([piece], pieces), delimiter, line)
        yield grid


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


def _split(piece: str, delimiter: str, line: int) -> tuple[Grid, int] | None:
    """The rows of a piece that starts on `line`, and the line after them. None if it is not plain."""
    if len(piece) > 2 * _PIECE_LENGTH:
        return None
    signs = np.frombuffer(piece.encode(), np.uint8)
    is_delimiter = signs == ord(delimiter)
    if has_quotes := '"' in piece:
        is_quote = signs == ord('"')
        is_quoted = np.logical_xor.accumulate(is_quote)
        is_line_end = signs == ord("\n")
        # Plain quotes open at the start of a cell, and close on the same line. Two together stand for one.
        is_doubled = is_quote & is_quoted & np.roll(is_quote, 1)
        is_stray = is_quote & ~is_doubled & ~np.roll(is_delimiter | is_line_end, 1)
        if (is_quoted & (is_line_end | is_stray)).any():
            return None
        is_delimiter &= ~is_quoted
        signs = signs | (is_quote & ~is_doubled) * np.uint8(_UNWANTED[0])
    # CELL_END is a zero byte.
    text = (signs * ~is_delimiter).tobytes()
    text = text.translate(None, _UNWANTED) if has_quotes else text
    row_ends = np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n")) + 1
    packed = text.replace(b"\n", CELL_END.encode())
    return Grid.packed(packed, row_ends, line + np.arange(len(row_ends))), line + len(row_ends)


def _parsed(pieces: Iterator[str], delimiter: str, line: int) -> tuple[Grid, int]:
    """As `_split`, for any piece but far slower. It takes more pieces while a quoted cell runs on."""
    lines_taken = 0

    def lines_of(piece: str) -> StringIO:
        nonlocal lines_taken
        lines_taken += piece.count("\n")
        return StringIO(piece)

    lines = chain.from_iterable(map(lines_of, pieces))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows = []
    lines_read = 0
    try:
        for cells in reader:
            rows.append(Row(line + lines_read, tuple(cells)))
            lines_read = reader.line_num
            if lines_read == lines_taken:
                break
    except csv.Error:
        cause = "a cell never ends; look for a quote that is not closed"
        raise InputError(cause, f"line {line + lines_read:,}") from None
    return Grid.of(rows), line + lines_read
