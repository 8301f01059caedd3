"""Matches a pattern against a whole column, and reads its groups as numbers.

A cell's *shape* is its text with a 0 for each digit. Millions of times have a few shapes between them, and
in the cells of one shape each group lies in the same place. So the pattern is tried once for each shape.
"""

import re
from itertools import takewhile

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from debugger.formats.tables.grid import Cells, Column, Mask, Places

_DIGITS_AS_ZERO = str.maketrans("123456789", "0" * 9)
_FOREIGN_DIGIT = re.compile(r"[^\D0-9]")


class Groups(Struct, frozen=True):
    """What each cell holds in the pattern's named groups."""

    shapes: list[re.Match[str]]
    # For each cell, its shape's place in `shapes` and its own in `signs`.
    codes: Places
    starts: Places
    signs: NDArray[np.uint8]

    def has(self, name: str, text: str = "") -> Mask:
        """Whether the group is there, and holds this text in lower case."""
        held = [bool(shape[name]) and text in shape[name].lower() for shape in self.shapes]
        return np.array(held, bool)[self.codes]

    def length(self, name: str) -> NDArray[np.int8]:
        return np.array([len(shape[name] or "") for shape in self.shapes], np.int8)[self.codes]

    def number(self, name: str) -> Places:
        """The group's digits, or 0 where it is absent."""
        numbers = np.zeros(len(self.codes), np.intp)
        lengths = self.length(name)
        if lengths.any():
            places = self.starts + np.array([shape.start(name) for shape in self.shapes])[self.codes]
            for done in range(lengths.max()):
                has_more = lengths > done
                np.multiply(numbers, 10, out=numbers, where=has_more)
                numbers += (self.signs[done:].take(places, mode="clip") - ord("0")) * has_more
        return numbers

    def fraction(self, name: str) -> NDArray[np.float64]:
        """The group's digits, as they count after a decimal point."""
        divisors = np.array([10.0 ** len(shape[name] or "") for shape in self.shapes])
        return np.asarray(self.number(name) / divisors[self.codes])


def matched(pattern: re.Pattern[str], cells: Cells) -> Groups:
    """The cells up to the first that does not match. The pattern must treat all digits alike."""
    text = cells.text
    if not text.isascii():
        text = _FOREIGN_DIGIT.sub(lambda digit: str(int(digit[0])), text).encode("ascii", "replace").decode()
    column = Column.of(Cells(text.translate(_DIGITS_AS_ZERO)))
    shapes = [shape for shape in takewhile(bool, map(pattern.fullmatch, column.values)) if shape]
    codes = column.codes[: np.append(column.codes < len(shapes), False).argmin()]
    sizes = np.array([shape.end() + 1 for shape in shapes])[codes]
    return Groups(shapes, codes, sizes.cumsum() - sizes, np.frombuffer(text.encode(), np.uint8))
