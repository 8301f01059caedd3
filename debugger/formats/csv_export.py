"""CSV that a spreadsheet opens as it is, and in which no text becomes a formula."""

import codecs
import csv
import re
from collections.abc import Iterable, Sequence
from io import StringIO

from debugger.model.basics.work import Work

Value = str | int | float | None
_ROWS_PER_SLICE = 100
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")


def as_text(value: Value) -> Value:
    """A spreadsheet takes a leading apostrophe to mean that the cell is text."""
    is_formula = isinstance(value, str) and _FORMULA.match(value) and not _NEGATIVE_NUMBER.fullmatch(value)
    return f"'{value}" if is_formula else value


def writing_csv(rows: Iterable[Sequence[Value]], expected: int = 0) -> Work[bytes]:
    """With a BOM, without which Excel reads UTF-8 as its own code page."""
    pieces = [codecs.BOM_UTF8]
    text = StringIO()
    # Quoting all text keeps it in one cell even where the spreadsheet splits at semicolons.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    for count, row in enumerate(rows, 1):
        writer.writerow(map(as_text, row))
        if count % _ROWS_PER_SLICE == 0:
            pieces.append(text.getvalue().encode())
            text.seek(0)
            text.truncate()
            yield min(1.0, count / expected) if expected else None
    return b"".join([*pieces, text.getvalue().encode()])
