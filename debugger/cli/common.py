"""Options and helpers that several commands share."""

import glob
import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from debugger.formats.folders import files_in
from debugger.formats.importing import NO_OPTIONS, Found, ImportOptions
from debugger.formats.opening import pick, read_matches, read_rules
from debugger.formats.tables.times import TIME_UNITS
from debugger.model.errors import InputError
from debugger.model.limits import MAX_SECONDS

FileArgument = Annotated[Path, typer.Argument(metavar="FILE", help="A match file, a log or a table.")]
MatchOption = Annotated[
    int | None, typer.Option("--match", metavar="N", help="Which match of several, from 1.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON for scripts.")]
AtOption = Annotated[float | None, typer.Option("--at", metavar="SECONDS", help="Put the cursor here.")]
FilesArgument = Annotated[
    list[Path], typer.Argument(metavar="FILE...", help="Match files, logs, tables, folders or patterns.")
]
RulesOption = Annotated[
    Path | None,
    typer.Option("--rules", metavar="FILE", help="Replay the data under this match file's rules."),
]
FrameRateOption = Annotated[
    int | None, typer.Option("--frame-rate", metavar="HZ", help="The game's frames a second, for an import.")
]
ColumnOption = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="ROLE=HEADER",
        help="A table's time, killer, victim, match, agent, kind or state column, by header or number.",
    ),
]
TimeUnitOption = Annotated[
    str | None, typer.Option("--time-unit", metavar="|".join(TIME_UNITS), help="Of a table's plain times.")
]


def import_options(
    rules: Path | None = None,
    frame_rate: int | None = None,
    columns: list[str] | None = None,
    time_unit: str | None = None,
) -> ImportOptions:
    """What `--rules`, `--frame-rate`, `--column` and `--time-unit` ask for."""
    if frame_rate is not None and not 1 <= frame_rate <= 1000:
        raise InputError("a frame rate must be from 1 to 1000", f"--frame-rate {frame_rate}")
    if time_unit is not None and time_unit.lower() not in TIME_UNITS:
        raise InputError(f"use one of {', '.join(TIME_UNITS)}", f"--time-unit {time_unit}")
    chosen = {}
    for column in columns or ():
        role, equals, header = column.partition("=")
        if not equals:
            raise InputError("write it as ROLE=HEADER, such as killer=Attacker", f"--column {column}")
        chosen[role.strip().lower()] = header.strip()
    document = None if rules is None else read_rules(rules)
    return ImportOptions(document, frame_rate, chosen, time_unit and time_unit.lower())


def one_match(path: Path, number: int | None, options: ImportOptions = NO_OPTIONS) -> Found:
    """The chosen match, or the first, saying so when there are more."""
    found = read_matches(path, options)
    chosen = pick(found, 1 if number is None else number, path)
    if number is None and len(found) > 1:
        remark(f"{path} holds {len(found)} matches; this is the first. Choose another with --match N.")
    for text in chosen.remarks:
        remark(f"{path}: {text}")
    return chosen


class Source(msgspec.Struct, frozen=True):
    """One of the matches that a command was given."""

    path: Path
    # From 1, among the `total` in its file.
    number: int
    total: int
    found: Found

    @property
    def label(self) -> str:
        return f"{self.path}#{self.number}" if self.total > 1 else str(self.path)


def all_matches(
    paths: list[Path], number: int | None, options: ImportOptions = NO_OPTIONS
) -> Iterator[Source]:
    """Every match of every file, folder and pattern; or with a `number`, that match of each file."""
    for path in expand_paths(paths):
        yield from all_in_file(path, number, options)


def all_in_file(path: Path, number: int | None, options: ImportOptions) -> list[Source]:
    found = read_matches(path, options)
    numbers = range(1, len(found) + 1) if number is None else [number]
    return [Source(path, chosen, len(found), pick(found, chosen, path)) for chosen in numbers]


def expand_paths(paths: list[Path]) -> list[Path]:
    """Files, each once. Windows shells leave patterns to the program."""
    files: list[Path] = []
    for path in paths:
        named = [path]
        if not path.exists() and re.search(r"[*?[]", str(path)):
            named = sorted(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207
            if not named:
                raise InputError("no file matches this pattern", file=str(path))
        for one in named:
            files += files_in(one) if one.is_dir() else [one]
    return list(dict.fromkeys(files))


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
