"""A CSV or TSV file as a sheet."""

from debugger.formats.decoding import Narrower, decode_text
from debugger.formats.progress import Progress
from debugger.formats.sample import Sample
from debugger.formats.tables.rows import Row, delimiter_of, rows_of
from debugger.formats.tables.sheet import ROWS_MEASURED, Sheet, check_size
from debugger.formats.text import name_of, read_bytes

_ROWS_PER_REPORT = 2_000


def sheet_of_text(sample: Sample, progress: Progress) -> Sheet:
    """Reading the rows is reported as the first half of the work."""
    data = read_bytes(sample.path)
    delimiter = delimiter_of(sample.head)
    check_size(_count_rows(data, delimiter.encode()))
    text = decode_text(data)
    lines = text.lines
    rows: list[Row] = []
    for row in rows_of(lines, delimiter):
        if len(rows) < ROWS_MEASURED:
            check_size(0, len(row.cells))
        if len(rows) % _ROWS_PER_REPORT == 0:
            progress(row.line / len(lines) / 2)
        rows.append(row)
    return Sheet(name_of(sample.path), rows, delimiter, remarks=tuple(text.remarks))


def _count_rows(data: bytes, delimiter: bytes) -> int:
    """The lines that hold something, less one for the header. It takes far less time than parsing them."""
    blank = delimiter + b" "
    return sum(1 for line in Narrower().feed(data, is_last=True).splitlines() if line.strip(blank)) - 1
