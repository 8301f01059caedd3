"""A file that must be refused."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple


class Case(NamedTuple):
    name: str
    file: str
    content: Callable[[], str | bytes]
    # What the refusal must say, so that a file is not timed for the wrong fault.
    words: str
    flags: tuple[str, ...] = ()

    def write(self, path: Path) -> None:
        content = self.content()
        path.write_bytes(content.encode() if isinstance(content, str) else content)


def lines(first: str, rest: Iterable[str]) -> Callable[[], str]:
    return lambda: "\n".join([first, *rest, ""])
