"""A table's cells, packed so that millions of rows are gone over a column at a time and not one by one."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from io import BytesIO
from itertools import chain, count, islice
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from debugger.formats.tables.rows import Row
from debugger.model.basics.columns import column
from debugger.model.basics.errors import InputError

# Rows by their places in a grid, from 0; or a yes or no for each row.
Places = NDArray[np.intp]
Mask = NDArray[np.bool_]
# It follows every cell, so no cell may hold it.
CELL_END = "\0"
# More than a file, since JSON and workbooks can give one text to many rows. Places in it fit 32 bits.
MAX_TEXT_BYTES = 1024 * 1024 * 1024
_SPACE = ord(" ")
# Work that fits the processor's cache is several times quicker.
_ROWS_AT_ONCE = 5_000
ROWS_PACKED_AT_ONCE = 2_000
_LETTERS_AT_ONCE = 50_000
_PADDING = " \t\n\r\v\f\x1c\x1d\x1e\x1f"


class Cells(Struct, frozen=True):
    """A column as one text, so that a single search or replacement serves all of its cells."""

    # Each cell is followed by CELL_END.
    text: str

    def __len__(self) -> int:
        return self.text.count(CELL_END)

    def __getitem__(self, place: int) -> str:
        return next(islice(self, place, None))

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(self._runs())

    def _runs(self) -> Iterator[list[str]]:
        start = 0
        while start < len(self.text):
            end = self.text.index(CELL_END, min(start + _LETTERS_AT_ONCE, len(self.text) - 1))
            yield self.text[start:end].split(CELL_END)
            start = end + 1


class Column(Struct, frozen=True):
    """A column repeats itself, so whatever is asked of its cells is asked of each different one."""

    # In the order in which they first appear.
    values: list[str]
    # For each row, the place of its cell among the values.
    codes: Places

    @classmethod
    def of(cls, cells: Iterable[str]) -> "Column":
        numbering = defaultdict[str, int](count().__next__)
        codes = np.fromiter(map(numbering.__getitem__, cells), np.intp)
        return cls(list(numbering), codes)

    def __getitem__(self, kept: Mask) -> "Column":
        """The column of some of the rows."""
        codes = self.codes[kept]
        first_places = np.full(len(self.values), len(codes))
        np.minimum.at(first_places, codes, np.arange(len(codes)))
        is_first = first_places[codes] == np.arange(len(codes))
        values = [self.values[code] for code in codes[is_first].tolist()]
        return Column(values, (is_first.cumsum() - 1)[first_places[codes]])

    def where(self, test: Callable[[str], object]) -> Mask:
        """The rows whose cell passes."""
        return np.fromiter(map(bool, map(test, self.values)), bool, len(self.values))[self.codes]

    def counts(self, among: Mask | slice = slice(None)) -> Counter[str]:
        """How many rows hold each value."""
        counts = np.bincount(self.codes[among]).tolist()
        return Counter({value: count for value, count in zip(self.values, counts, strict=False) if count})


class Grid(Struct, frozen=True, eq=False):
    """Rows of text, none of them blank. Cells are trimmed as they are fetched."""

    # Every cell in UTF-8, each followed by CELL_END; and where each starts, and the last one ends.
    text: bytes
    bounds: NDArray[np.int32]
    # For each row: its first cell's place in `bounds`, its number of cells, and its line.
    firsts: Places
    widths: Places
    lines: Places
    # Each row's first visible ASCII character, or 0. It tells most rows from comments and headers.
    initials: NDArray[np.uint8]

    @classmethod
    def of(cls, rows: Iterable[Row]) -> "Grid":
        unread = iter(rows)
        parts = iter(lambda: list(islice(unread, ROWS_PACKED_AT_ONCE)), [])
        return cls.joined(
            cls.packed([row.cells for row in part], column(row.line for row in part))
            for part in chain([[]], parts)
        )

    @classmethod
    def packed(cls, rows: Sequence[Sequence[str]], lines: Places) -> "Grid":
        """A few rows of cells and the line of each, less the blank ones."""
        text = CELL_END.join([*chain.from_iterable(rows), ""]).encode()
        signs = np.frombuffer(text, np.uint8)
        bounds = np.append(0, np.flatnonzero(signs == 0) + 1)
        widths = column(map(len, rows))
        lines = lines[widths > 0]
        widths = widths[widths > 0]
        firsts = widths.cumsum() - widths
        initials = _initials(signs, bounds[firsts], bounds[firsts + widths])
        grid = cls(text, bounds.astype(np.int32), firsts, widths, lines, initials)
        if initials.all():
            return grid
        return grid[
            (initials > 0) | grid.passing((initials == 0) & grid.may_hold_text(), lambda row: any(row.cells))
        ]

    @classmethod
    def joined(cls, grids: Iterable["Grid"]) -> "Grid":
        """One after another. Each can be freed before the next is made. There must be at least one."""
        text = BytesIO()
        bounds = array("i")
        by_row = []
        for grid in grids:
            if text.tell() + len(grid.text) > MAX_TEXT_BYTES:
                raise InputError(
                    f"the table's cells are over the limit of {MAX_TEXT_BYTES >> 20:,} MB of text"
                )
            by_row.append((grid.firsts + len(bounds), grid.widths, grid.lines, grid.initials))
            bounds.frombytes((grid.bounds + text.tell()).tobytes())
            text.write(grid.text)
        return cls(text.getvalue(), np.asarray(bounds), *map(np.concatenate, zip(*by_row, strict=True)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Grid) and list(self) == list(other)

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, chosen: slice | NDArray[Any]) -> "Grid":
        """Some of the rows, by a slice, their places or a mask."""
        return Grid(
            self.text,
            self.bounds,
            self.firsts[chosen],
            self.widths[chosen],
            self.lines[chosen],
            self.initials[chosen],
        )

    def __iter__(self) -> Iterator[Row]:
        starts, ends = self._spans()
        for line, start, end in zip(self.lines.data, starts.data, ends.data, strict=True):
            yield Row(line, tuple(map(str.strip, self.text[start : end - 1].decode().split(CELL_END))))

    def row(self, place: int) -> Row:
        return next(iter(self[place : place + 1]))

    def cells(self, column: int) -> Cells:
        """Each row's cell, which is empty where the row is too short."""
        signs = np.frombuffer(self.text, np.uint8)
        texts = []
        for place in range(0, len(self), _ROWS_AT_ONCE):
            part = self[place : place + _ROWS_AT_ONCE]
            own = part.firsts + np.minimum(column, part.widths - 1)
            ends = self.bounds[own + 1]
            sizes = np.where(column < part.widths, ends - self.bounds[own], 1)
            picked = np.arange(sizes.sum()) + (ends - sizes.cumsum()).repeat(sizes)
            texts.append(_trimmed(signs[picked].tobytes().decode()))
        return Cells("".join(texts))

    def from_column(self, column: int) -> "Grid":
        """The rows without their first cells. Each must be long enough to keep one."""
        return replace(self, firsts=self.firsts + column, widths=self.widths - column)

    def may_hold_text(self) -> Mask:
        """False for the rows that hold nothing but ASCII's spaces."""
        starts, ends = self._spans()
        edges = np.column_stack([starts, ends - 1]).ravel()
        return np.maximum.reduceat(np.frombuffer(self.text, np.uint8), edges)[::2] > _SPACE

    def passing(self, among: Mask, test: Callable[[Row], bool]) -> Mask:
        """Those of these rows that pass. It goes row by row, so they should be few."""
        passed = among.copy()
        passed[among] = list(map(test, self[among]))
        return passed

    def _spans(self) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        return self.bounds[self.firsts], self.bounds[self.firsts + self.widths]


def _initials(signs: NDArray[np.uint8], starts: Places, ends: Places) -> NDArray[np.uint8]:
    # Taken as signed, the bytes outside ASCII are below zero.
    signed = signs.view(np.int8)
    if not (signed[starts] > _SPACE).all():
        visible = np.flatnonzero(signed > _SPACE)
        starts = np.append(visible, len(signs))[visible.searchsorted(starts)]
    return signs.take(starts, mode="clip") * (starts < ends)


def _trimmed(text: str) -> str:
    """Looking for a sign is far quicker than trimming each cell."""
    if text.isascii() and not any(sign in text for sign in _PADDING):
        return text
    return CELL_END.join(map(str.strip, text.split(CELL_END)))
