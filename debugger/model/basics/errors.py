"""The one error that means "the user's input is wrong", as opposed to a bug."""

from __future__ import annotations

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from heapq import nsmallest
from itertools import pairwise
from traceback import clear_frames

OUT_OF_MEMORY = "the computer ran out of memory; close other programs, or use a smaller match or batch"
_MOST_COMPARED = 100


class InputError(Exception):
    """Bad input, with the file and the place in it when they are known."""

    def __init__(self, cause: str, place: str = "", file: str = "") -> None:
        super().__init__(cause, place, file)
        self.cause = cause
        self.place = place
        self.file = file

    def __str__(self) -> str:
        return ": ".join(part for part in (self.file, self.place, self.cause) if part)

    def in_file(self, file: str) -> InputError:
        return InputError(self.cause, self.place, self.file or file)


@contextmanager
def refusing_without_memory() -> Iterator[None]:
    """Running out of memory is no bug and no verdict, so it becomes a refusal like any other."""
    try:
        yield
    except MemoryError as error:
        # The failed work still holds its memory, and even a message needs some.
        clear_frames(error.__traceback__)
        gc.collect()
        raise InputError(OUT_OF_MEMORY) from None


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that `word` is most likely a misspelling of."""
    spellings = {choice.casefold(): choice for choice in choices}
    word = word.casefold()
    close = get_close_matches(word, _likeliest(word, spellings), n=1)
    return spellings[close[0]] if close else None


def _likeliest(word: str, choices: Iterable[str]) -> list[str]:
    """A close comparison is slow, so only those that share the most pairs of letters get one."""
    pairs = set(pairwise(word))
    return nsmallest(_MOST_COMPARED, choices, key=lambda choice: len(pairs ^ set(pairwise(choice))))


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A hint to end a refusal with, or nothing."""
    close = nearest(word, choices)
    return f" (did you mean '{close}'?)" if close else ""
