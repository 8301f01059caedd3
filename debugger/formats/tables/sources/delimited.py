"""A CSV or TSV file as a sheet."""

from itertools import islice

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
    # Too few where line ends are mixed, which only the progress shows.
    line_count = max(text.whole.count("\n"), text.whole.count("\r"), 1)
    unread = rows_of(text.whole, delimiter)
    rows: list[Row] = []
    for row in islice(unread, ROWS_MEASURED):
        check_size(0, len(row.cells))
        rows.append(row)
    while more := list(islice(unread, _ROWS_PER_REPORT)):
        progress(min(1, more[0].line / line_count) / 2)
        rows += more
    return Sheet(name_of(sample.path), rows, delimiter, remarks=tuple(text.remarks))


def _count_rows(data: bytes, delimiter: bytes) -> int:
    """The lines that hold something, less one for the header. It takes far less time than parsing them."""
    narrow = Narrower().feed(data, is_last=True)
    return sum(map(bool, narrow.translate(None, delimiter + b" ").splitlines())) - 1
