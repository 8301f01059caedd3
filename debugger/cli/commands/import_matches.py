"""`matchscope import`."""

import os
import re
from pathlib import Path
from typing import Annotated

import typer
from msgspec.structs import replace

from debugger.cli.common import (
    ColumnOption,
    ExperienceOption,
    FileArgument,
    FrameRateOption,
    MatchOption,
    PlayersOption,
    RulesOption,
    TimeUnitOption,
    WhereOption,
    import_options,
)
from debugger.cli.output import remark
from debugger.cli.sources import all_in_file
from debugger.formats.matchfile.codec import SUFFIX, format_document
from debugger.formats.saving import check_writable, save_document
from debugger.model.basics.errors import InputError
from debugger.model.document.document import Document


def command(
    file: FileArgument,
    out: Annotated[Path, typer.Option("--out", metavar="DIR", help="The folder to write to.")],
    number: MatchOption = None,
    rules: RulesOption = None,
    experience: ExperienceOption = None,
    players: PlayersOption = None,
    frame_rate: FrameRateOption = None,
    columns: ColumnOption = None,
    time_unit: TimeUnitOption = None,
    where: WhereOption = None,
    roots: Annotated[
        list[str] | None, typer.Option("--phase-root", metavar="TAG", help="For tags: phases lie under this.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace match files that differ.")] = False,
) -> None:
    """Write a match file for each match in a log, a table or a project's tags, and print their paths."""
    options = import_options(rules, experience, players, frame_rate, columns, time_unit, where)
    options = replace(options, phase_roots=tuple(roots or ()))
    stem = re.sub(r"(?i)(\.match)?\.\w+$", "", Path(os.path.realpath(file)).name) or "match"
    targets = {
        out / f"{stem}{f'-{source.number}' * (source.total > 1)}{SUFFIX}": source.found
        for source in all_in_file(file, number, options)
    }
    try:
        out.mkdir(parents=True, exist_ok=True)
        for path, found in targets.items():
            check_writable(path)
            # It may hold a day's edits; one that is as this import would write it holds none.
            if not force and path.exists() and not _holds(path, found.document):
                raise InputError("it exists and differs; use --force to replace it", file=str(path))
    except OSError as error:
        raise InputError(f"it could not be written to: {error.strerror}", file=str(out)) from None
    for path, found in targets.items():
        save_document(found.document, path)
        print(path)
        observed = found.document.observed
        for text in observed.report if observed else found.remarks:
            remark(f"  {text}")


def _holds(path: Path, document: Document) -> bool:
    """Version control on Windows changes line ends."""
    return path.read_bytes().replace(b"\r\n", b"\n") == format_document(document).encode()
