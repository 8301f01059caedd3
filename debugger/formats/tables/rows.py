"""The rows of a CSV or TSV file, however a spreadsheet saved it."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from io import BytesIO, TextIOWrapper

from msgspec import Struct

from debugger.model.basics.errors import InputError

_DELIMITERS = ",;\t|"
_LINES_SNIFFED = 60
# Padding, stray byte order marks, zero-width spaces and a terminal's colour codes.
_INVISIBLE = re.compile("[\0\ufeff\u200b]|\x1b\\[[0-9;]*m")
_INVISIBLE_SIGNS = "\0\ufeff\u200b\x1b"
# ASCII's spaces, and the quote, without which no cell holds a line end.
_PADDING_SIGNS = ' \t\v\f\x1c\x1d\x1e\x1f"'
# A spreadsheet's errors, such as #DIV/0!, and its row of # for a narrow column, are no comments.
_COMMENT = re.compile(r"//|;|```|#(?![A-Z/0]+[!?]$|N/A$|#+$)")
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*', re.I)


class Row(Struct, frozen=True, gc=False):
    line: int
    # A tuple of texts, unlike a list, costs the garbage collector nothing.
    cells: tuple[str, ...]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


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


def rows_of(text: str, delimiter: str) -> Iterator[Row]:
    """Cells are trimmed, and blank rows are left out."""
    # Looking for a sign is far quicker than looking for a pattern, or than trimming each cell.
    has_invisible = any(sign in text for sign in _INVISIBLE_SIGNS)
    is_bare = text.isascii() and not any(sign in text for sign in _PADDING_SIGNS if sign != delimiter)
    # A StringIO would take four bytes for each character.
    lines = TextIOWrapper(BytesIO(text.encode()), "utf-8", newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            visible = map(partial(_INVISIBLE.sub, ""), cells) if has_invisible else cells
            trimmed = tuple(visible if is_bare else map(str.strip, visible))
            if any(trimmed) and not (line == 1 and _EXCEL_HINT.fullmatch(delimiter.join(cells))):
                yield Row(line, trimmed)
            line = reader.line_num + 1
    except csv.Error:
        raise InputError("a cell never ends; look for a quote that is not closed", f"line {line:,}") from None


def is_comment(row: Row) -> bool:
    """Whether the row's first filled cell begins a comment."""
    first = next(filter(None, row.cells))
    return _COMMENT.match(first) is not None or row.cells == ("#" * len(first),)
