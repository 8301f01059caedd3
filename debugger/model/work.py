"""Long work is a generator: each `yield` is a place to pause, and may report progress from 0 to 1."""

import gc
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

T = TypeVar("T")
Work = Generator[float | None, None, T]
# Yielded by work that is only waiting, as for other processes, so that the wait does not spin.
WAITING = -1.0


@contextmanager
def collector_paused() -> Iterator[None]:
    """A run makes many records and no cycles, so the garbage collector would only slow it."""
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
