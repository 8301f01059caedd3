"""Small tools for tables that are kept as one numpy array for each column."""

from collections.abc import Iterable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
# For arithmetic that serves one whole number and a column of them alike.
Ints = TypeVar("Ints", int, NDArray[np.int64])


def column(values: Iterable[int]) -> Array:
    """Whole numbers as a column, which is of that type even when it is empty."""
    return np.fromiter(values, np.int64)


def spread(counts: Array) -> tuple[Array, Array]:
    """One new row for each thing counted: the row that counts it, and its place among that row's, from 0."""
    rows = np.repeat(np.arange(len(counts)), counts)
    firsts = counts.cumsum() - counts
    return rows, np.arange(len(rows)) - firsts[rows]


def run_starts(is_first: Array) -> Array:
    """For each row, the nearest row at or before it that is marked as the first of a run."""
    return np.maximum.accumulate(np.where(is_first, np.arange(len(is_first)), 0))
