"""The packed table holds what the csv module reads, wherever its pieces end."""

import csv
import io
from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from debugger.formats.tables import grid
from debugger.formats.tables.grid import Column, Grid
from debugger.formats.tables.rows import Row
from debugger.formats.tables.sources import delimited

TEXTS = st.lists(st.sampled_from([*',,\n\n" aé\xa0', '"a"', '"a,b",', '""', "\r\n"]), max_size=40).map(
    "".join
)


def rows_by_csv(text):
    reader = csv.reader(io.StringIO(text, newline=None), skipinitialspace=True)
    line = 1
    for cells in reader:
        if any(trimmed := tuple(map(str.strip, cells))):
            yield Row(line, trimmed)
        line = reader.line_num + 1


@given(TEXTS, st.sampled_from([1, 8, 100]))
def test_rows_and_columns_are_those_of_the_csv_module(text, piece_length):
    wanted = list(rows_by_csv(text))
    with patch.multiple(delimited, _PIECE_LENGTH=piece_length, ROWS_PACKED_AT_ONCE=2):
        rows = Grid.joined(delimited.grids_of(text, ","))
    assert list(rows) == wanted
    with patch.multiple(grid, _ROWS_AT_ONCE=2, _LETTERS_AT_ONCE=3):
        for column in range(3):
            assert list(rows.cells(column)) == [row.cell(column) for row in wanted]


def test_a_column_of_some_rows_holds_only_their_values_in_their_order():
    column = Column.of("abcba")
    kept = column[column.where("a".__ne__)]
    assert (kept.values, kept.codes.tolist()) == (["b", "c"], [0, 1, 0])
