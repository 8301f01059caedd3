"""Loops over a list that grows at its end, which go on from where an earlier one had got to.

A followed log is read, run and checked again after each append. Each long loop on that way is a `Pass`,
written once for the whole list. It skips the start of the list if it has been over equal items before.
"""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from typing import Any, Generic, NamedTuple, TypeVar

from debugger.model.basics.work import ITEMS_PER_SLICE

T = TypeVar("T")
S = TypeVar("S")
R = TypeVar("R")

# A pass keeps its state at so many places near the list's end, this far apart, since late items may change.
STOPS = 3
STOP_SPACING = 32
# One loop may serve several lists in turn: the log as read, as edited, and the baseline.
_REMEMBERED_PASSES = 4


class _Stop(NamedTuple):
    place: int
    state: Any
    result_count: int
    # What the pass had read apart from its items.
    reads: object


class Pass(Generic[T, S, R]):
    """Iterate it once for the items that are left. Keep all that the loop carries in `state` or `results`."""

    def __init__(self, items: Sequence[T], state: S, reads: Callable[[T], object]) -> None:
        self.items = tuple(items)
        self.state = state
        # Only ever append to these.
        self.results: list[R] = []
        # Of the item in hand.
        self.place = 0
        self._reads = reads
        self._stops: list[_Stop] = []

    def __iter__(self) -> Iterator[T]:
        for part in self.slices():
            for item in part:
                yield item
                self.place += 1

    def slices(self) -> Iterator[Sequence[T]]:
        """The items that are left, in runs after which long work should pause."""
        count = len(self.items)
        first_stop = ((count - 1) // STOP_SPACING - STOPS + 1) * STOP_SPACING
        while self.place < count:
            start = self.place
            next_stop = max(first_stop, start - start % STOP_SPACING + STOP_SPACING)
            end = min(count, next_stop, start + ITEMS_PER_SLICE)
            yield self.items[start:end]
            self.place = end
            if end == next_stop < count:
                stop = _Stop(end, copy(self.state), len(self.results), self._reads(self.items[end - 1]))
                self._stops = [*self._stops, stop][-STOPS:]

    def go_on_from(self, earlier: "Pass[T, S, R]") -> bool:
        """Take over its last stop up to which both read the same, and say whether there is one."""
        for number, stop in reversed(list(enumerate(earlier._stops, 1))):
            place = stop.place
            if place > len(self.items) or stop.reads != self._reads(self.items[place - 1]):
                continue
            if self.items[:place] == earlier.items[:place]:
                self.place = place
                self.state = copy(stop.state)
                self.results = earlier.results[: stop.result_count]
                self._stops = earlier._stops[:number]
                return True
        return False


class Passes(Generic[T, S, R]):
    """The latest passes of one loop, over items T, with a state S that `copy` can copy, and results R."""

    def __init__(self) -> None:
        self._latest: list[Pass[T, S, R]] = []

    def over(
        self,
        items: Sequence[T],
        first: S,
        reads: object = None,
        reads_to: Callable[[T], object] | None = None,
    ) -> Pass[T, S, R]:
        """A pass that starts in the state `first`, or as late as an earlier pass allows.

        Besides the items so far, the loop may depend only on `reads`, and on `reads_to` of the item in hand.
        """
        new = Pass[T, S, R](items, first, lambda item: (reads, reads_to and reads_to(item)))
        if len(items) > STOP_SPACING:
            resumed = next(filter(new.go_on_from, self._latest), None)
            others = (each for each in self._latest if each is not resumed)
            self._latest = [new, *others][:_REMEMBERED_PASSES]
        return new


class Gathering(Generic[T, R]):
    """A loop with no state, whose results are those of each item in turn."""

    def __init__(self) -> None:
        self._passes = Passes[T, None, R]()

    def of(self, items: Sequence[T], results_of: Callable[[T], Sequence[R]], reads: object = None) -> list[R]:
        """`results_of` may depend only on its item and on `reads`."""
        gathering = self._passes.over(items, None, reads)
        for item in gathering:
            gathering.results += results_of(item)
        return gathering.results.copy()


def shared_length(old: Sequence[T], new: Sequence[T]) -> int:
    """How many items two lists or two tuples start with alike. Quickest when they part near the end."""
    most = min(len(old), len(new))
    step = STOP_SPACING
    while old[: max(0, most - step)] != new[: max(0, most - step)]:
        step *= 4
    return next((place for place in range(max(0, most - step), most) if old[place] != new[place]), most)
