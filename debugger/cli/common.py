"""Options and helpers that several commands share."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from debugger.formats.opening import Found, pick, read_matches
from debugger.model.errors import InputError
from debugger.model.limits import MAX_SECONDS

FileArgument = Annotated[Path, typer.Argument(metavar="FILE", help="A match file, a log or a table.")]
MatchOption = Annotated[
    int | None, typer.Option("--match", metavar="N", help="Which match of several, from 1.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON for scripts.")]
AtOption = Annotated[float | None, typer.Option("--at", metavar="SECONDS", help="Put the cursor here.")]


def one_match(path: Path, number: int | None) -> Found:
    """The chosen match, or the first, saying so when there are more."""
    found = read_matches(path)
    if number is None and len(found) > 1:
        remark(f"{path} holds {len(found)} matches; this is the first. Choose another with --match N.")
    return pick(found, 1 if number is None else number, path)


def remark(text: str) -> None:
    """Say something without spoiling the output that a script reads."""
    print(text, file=sys.stderr)


def print_json(result: object) -> None:
    print(json.dumps(msgspec.to_builtins(result, str_keys=True), ensure_ascii=False))


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """Name the file in errors that only running it can find."""
    try:
        yield
    except InputError as error:
        raise error.in_file(str(path)) from None


def parse_number(text: str, place: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise InputError(f"'{text}' is not a number", place) from None


def parse_settings(settings: list[str] | None) -> dict[str, float]:
    values = {}
    for setting in settings or ():
        name, equals, value = setting.rpartition("=")
        if not equals:
            raise InputError("write it as NAME=VALUE", f"--set {setting}")
        values[name.strip()] = parse_number(value, f"--set {setting}")
    return values


def check_time(at: float | None) -> None:
    if at is not None and not 0 <= at <= MAX_SECONDS:
        raise InputError(f"a time must be from 0 to {MAX_SECONDS:,} seconds", f"--at {at:g}")
