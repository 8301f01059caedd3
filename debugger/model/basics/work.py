"""Long work is a generator: each `yield` is a place to pause, and may report progress from 0 to 1."""

import gc
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any, TypeVar

T = TypeVar("T")
P = TypeVar("P")
Work = Generator[float | None, None, T]
# Yielded by work that is only waiting, as for other processes, so that the wait does not spin.
WAITING = -1.0
ITEMS_PER_SLICE = 500


@contextmanager
def collector_paused() -> Iterator[None]:
    """The garbage collector only slows one run. But a stage is a cycle, so never hold this over many runs."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def finish(work: Generator[Any, None, T]) -> T:
    """Do all of the work now."""
    with collector_paused():
        while True:
            try:
                next(work)
            except StopIteration as done:
                result: T = done.value
                return result


def scaled(work: Work[T], start: float, share: float) -> Work[T]:
    """`work` as one part of something longer."""
    return _reporting(work, lambda done: done if done is None or done == WAITING else start + share * done)


def quietly(work: Work[T]) -> Generator[None, None, T]:
    """`work` as a part of something longer, whose progress it must not report."""
    return _reporting(work, lambda _: None)


def _reporting(work: Work[T], report: Callable[[float | None], P]) -> Generator[P, None, T]:
    with closing(work):
        while True:
            try:
                progress = next(work)
            except StopIteration as done:
                result: T = done.value
                return result
            yield report(progress)


def in_slices(items: Sequence[T]) -> Iterator[Sequence[T]]:
    """Runs of items, each a few milliseconds' work at most."""
    return (items[start : start + ITEMS_PER_SLICE] for start in range(0, len(items), ITEMS_PER_SLICE))
