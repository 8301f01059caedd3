"""The one error that means "the user's input is wrong", as opposed to a bug."""

from __future__ import annotations

from collections.abc import Iterable
from difflib import get_close_matches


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


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that `word` is most likely a misspelling of."""
    spellings = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(word.casefold(), spellings, n=1)
    return spellings[close[0]] if close else None


def suggestion(word: str, choices: Iterable[str]) -> str:
    close = nearest(word, choices)
    return f" (did you mean '{close}'?)" if close else ""
