"""Loops over a list that grows at its end, which go on from where an earlier one had got to.

A followed log is read, run and checked again after each append. Each long loop on that way is a `Pass`,
written once for the whole list. It skips the start of the list if it has been over equal items before.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from itertools import chain, takewhile, zip_longest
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
            # One item rules out most lists, with no copy of either.
            if place > len(self.items) or self.items[place - 1] != earlier.items[place - 1]:
                continue
            if stop.reads != self._reads(self.items[place - 1]):
                continue
            if self.items is earlier.items or self.items[:place] == earlier.items[:place]:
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
        Only the last item's `reads_to` is compared, so it must take in that of every item before it.
        """
        new = Pass[T, S, R](items, first, lambda item: (reads, reads_to and reads_to(item)))
        if len(items) > STOP_SPACING:
            # The very same items compare far more quickly than equal ones, as those of a ghost are.
            own = [each for each in self._latest if each.items[0] is items[0]]
            foreign = [each for each in self._latest if each not in own]
            resumed = next(filter(new.go_on_from, own + foreign), None)
            others = (each for each in self._latest if each is not resumed or each in foreign)
            self._latest = [new, *others][:_REMEMBERED_PASSES]
        return new


class Gathering(Generic[T, R]):
    """A loop with no state, whose results are those of each item in turn."""

    def __init__(self) -> None:
        self._passes = Passes[T, None, R]()

    def of(
        self, items: Sequence[T], results_of: Callable[[T], Sequence[R]], reads: object = None
    ) -> Sequence[R]:
        """`results_of` may depend only on its item and on `reads`."""
        gathering = self._passes.over(items, None, reads)
        for part in gathering.slices():
            gathering.results += chain.from_iterable(map(results_of, part))
        return gathering.results


class Sifting(Generic[T]):
    """A loop that keeps some of its items."""

    def __init__(self) -> None:
        self._passes = Passes[T, None, T]()

    def of(self, items: Sequence[T], is_kept: Callable[[T], bool], reads: object = None) -> Sequence[T]:
        """`is_kept` may depend only on its item and on `reads`."""
        sifting = self._passes.over(items, None, reads)
        for part in sifting.slices():
            sifting.results += filter(is_kept, part)
        return sifting.results


class Indexing(Generic[T, S, R]):
    """A loop that makes a table of values R by keys S."""

    def __init__(self) -> None:
        self._passes = Passes[T, dict[S, R], None]()

    def of(self, items: Sequence[T], table_of: Callable[[Sequence[T]], dict[S, R]]) -> dict[S, R]:
        """`table_of` is given the items a run at a time, and may depend on nothing else."""
        indexing = self._passes.over(items, {})
        for part in indexing.slices():
            indexing.state.update(table_of(part))
        return indexing.state


class Sorting(Generic[T]):
    """Sorts lists into one. If only their ends have changed since last time, it sorts only those."""

    def __init__(self, key: Callable[[T], Any]) -> None:
        self._key = key
        self._lists: list[tuple[T, ...]] = []
        self._sorted: tuple[T, ...] = ()

    def of(self, *lists: Sequence[T]) -> tuple[T, ...]:
        """The same as a stable sort of all the lists, one after another."""
        fresh = list(map(tuple, lists))
        resumed = self._resumed(fresh)
        self._sorted = tuple(sorted(chain(*fresh), key=self._key)) if resumed is None else resumed
        self._lists = fresh
        return self._sorted

    def _resumed(self, lists: list[tuple[T, ...]]) -> tuple[T, ...] | None:
        changed: list[T] = []
        for old, new in zip_longest(self._lists, lists, fillvalue=()):
            shared = shared_length(old, new)
            changed += old[shared:] + new[shared:]
        if not changed:
            return self._sorted
        if len(changed) > len(self._sorted):
            return None
        least = min(map(self._key, changed))
        kept = bisect_left(self._sorted, least, key=self._key)
        rest: list[T] = []
        for each in lists:
            rest += reversed(list(takewhile(lambda item: self._key(item) >= least, reversed(each))))
        # A list that is out of order may hold more such items before its end.
        if kept + len(rest) != sum(map(len, lists)):
            return None
        return self._sorted[:kept] + tuple(sorted(rest, key=self._key))


def shared_length(old: Sequence[T], new: Sequence[T]) -> int:
    """How many items two lists or two tuples start with alike. Quickest when they part near the end."""
    most = min(len(old), len(new))
    if old is new:
        return most
    step = STOP_SPACING
    while old[: max(0, most - step)] != new[: max(0, most - step)]:
        step *= 4
    return next((place for place in range(max(0, most - step), most) if old[place] != new[place]), most)
