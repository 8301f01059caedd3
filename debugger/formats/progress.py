"""How a reader says how far it has got."""

from collections.abc import Callable

# Called now and then with the share that is done, from 0 to 1. It may raise, to stop the work.
Progress = Callable[[float], None]


def no_progress(_done: float) -> None:
    """For a caller that shows none."""


def part_of(progress: Progress, start: float, share: float) -> Progress:
    """For one part of longer work: the part's 0 to 1 is reported as `start` to `start + share`."""
    return lambda done: progress(start + share * done)
