"""The one way in for every file that can become a match."""

from pathlib import Path

from msgspec.structs import replace

from debugger.formats.importers import Sniffed, sniff
from debugger.formats.importing import NO_OPTIONS, Found, ImportOptions, check_match_number
from debugger.formats.progress import Progress, no_progress
from debugger.formats.text import naming_file
from debugger.model.basics.errors import InputError
from debugger.model.basics.work import collector_paused
from debugger.model.document.document import Document

__all__ = ["Found", "pick", "read_matches", "read_rules", "with_rules"]


def read_matches(
    file: Path | Sniffed, options: ImportOptions = NO_OPTIONS, progress: Progress = no_progress
) -> list[Found]:
    """Every match in the file; at least one, or an InputError that names the file."""
    sniffed = _sniffed(file)
    if options.rulebook is not None and sniffed.kind != "log":
        options = replace(options, rules=options.rulebook.only_rules(), rulebook=None)
    with naming_file(sniffed.path), collector_paused():
        found = sniffed.importer.read(sniffed.sample, options, progress)
    progress(1.0)
    return found


def read_rules(file: Path | Sniffed) -> Document:
    """The document of a match file, to put other data under."""
    sniffed = _sniffed(file)
    if sniffed.kind != "match":
        raise InputError(
            "rules must come from a match file (*.match.json) or a .uproject", file=str(sniffed.path)
        )
    return read_matches(sniffed)[0].document


def with_rules(options: ImportOptions, file: Path | Sniffed) -> ImportOptions:
    """The options with the rules of a match file, or of a project, which is read when it is first needed."""
    sniffed = _sniffed(file)
    if sniffed.kind != "project":
        return replace(options, rules=read_rules(sniffed))
    # Not at the top, since most launches read no project.
    from debugger.formats.unreal.rulebook import Rulebook

    return replace(options, rulebook=Rulebook(sniffed.path, options.project))


def pick(found: list[Found], number: int, path: Path) -> Found:
    """The match with this number, from 1."""
    with naming_file(path):
        check_match_number(number, len(found))
    return found[number - 1]


def _sniffed(file: Path | Sniffed) -> Sniffed:
    return file if isinstance(file, Sniffed) else sniff(file)
