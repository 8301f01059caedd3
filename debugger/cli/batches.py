"""What `sweep` and `goals` share: the matches, the values to try, and Ctrl+C."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from debugger.analysis.lab.population import MAX_MATCHES, Member, check_file_count, check_size, reseeded
from debugger.analysis.lab.variations import parse_values
from debugger.cli.output import remark
from debugger.cli.sources import all_matches, expand_paths
from debugger.formats.importing import ImportOptions
from debugger.model.basics.errors import InputError

SeedsOption = Annotated[int | None, typer.Option(metavar="N", help="Run each match under seeds 1 to N.")]
# What a shell reports for a program that Ctrl+C ended.
_INTERRUPTED = 130


@contextmanager
def cancellable() -> Iterator[None]:
    """Ends the command quietly on Ctrl+C."""
    try:
        yield
    except KeyboardInterrupt:
        remark("Cancelled.")
        raise typer.Exit(_INTERRUPTED) from None


def members_in(
    files: list[Path], number: int | None, options: ImportOptions, seeds: int | None
) -> list[Member]:
    """Every match of the files, or with `seeds` each of them under that many."""
    paths = expand_paths(files, options)
    check_file_count(len(paths))
    if seeds is not None:
        check_size(len(paths) * seeds)
    sources = islice(all_matches(paths, number, options), MAX_MATCHES + 1)
    members = [Member(s.label, s.found.document.match, s.path, s.found) for s in sources]
    if len(members) > MAX_MATCHES:
        raise InputError(f"the files hold more than the limit of {MAX_MATCHES:,} matches")
    return members if seeds is None else reseeded(members, seeds)


def parse_vary(options: list[str], needs_values: bool = True) -> dict[str, list[float]]:
    """What `--vary` asks for. Unless it `needs_values`, a name may stand alone."""
    vary: dict[str, list[float]] = {}
    for option in options:
        name, equals, text = option.rpartition("=")
        name = (name if equals else text).strip()
        try:
            if needs_values and not equals:
                raise InputError("write it as NAME=A,B,C or NAME=FROM:TO:STEP")
            if name in vary:
                raise InputError(f"{name} is varied twice")
            vary[name] = parse_values(text) if equals else []
        except InputError as error:
            raise InputError(error.cause, f"--vary {option}") from None
    return vary
