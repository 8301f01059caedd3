"""The table of importers, and the choice of one for a file. A new format is one more row."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

from msgspec import Struct

from debugger.formats.importing import Found, ImportOptions
from debugger.formats.logs.reading import fit_of_log, read_log
from debugger.formats.matchfile.codec import SUFFIX
from debugger.formats.matchfile.reading import fit_of_match_file, read_match_file
from debugger.formats.progress import Progress
from debugger.formats.sample import Fit, Sample, sample_of
from debugger.formats.tables import fitting as tables
from debugger.formats.tags.phases import fit_of_json_tags, fit_of_tags, read_phases
from debugger.formats.text import naming_file
from debugger.formats.unreal import reading as unreal
from debugger.model.basics.errors import InputError

# What a file is to the user. Several formats may be of one kind.
FileKind = Literal["match", "log", "table", "tags", "project", "accolades"]


class Importer(Struct, frozen=True):
    kind: FileKind
    # In lower case. File dialogs offer these, and they decide when no format is sure of the content.
    suffixes: tuple[str, ...]
    fit: Callable[[Sample], Fit]
    # Gives at least one match, or raises InputError. It is a module's own function, so that it pickles.
    read: Callable[[Sample, ImportOptions, Progress], list[Found]]
    # Its files are archives, as workbooks are. No other importer is asked about an archive.
    is_packed: bool = False


# Of two that fit equally well, the earlier reads the file.
IMPORTERS = (
    Importer("project", (unreal.SUFFIX,), unreal.fit_of_project, unreal.read_project),
    Importer("accolades", (), unreal.fit_of_accolades, unreal.read_accolades),
    Importer("tags", (), fit_of_json_tags, read_phases),
    Importer("table", tables.WORKBOOK_SUFFIXES, tables.fit_of_workbook, tables.read_workbook, is_packed=True),
    Importer("table", (".xls",), tables.fit_of_old_workbook, tables.read_workbook),
    Importer("table", tables.JSON_SUFFIXES, tables.fit_of_json_table, tables.read_json_table),
    Importer("match", (SUFFIX, ".json"), fit_of_match_file, read_match_file),
    Importer("log", (".log",), fit_of_log, read_log),
    Importer("tags", (".ini", ".cpp", ".h"), fit_of_tags, read_phases),
    Importer("table", tables.TEXT_SUFFIXES, tables.fit_of_text_table, tables.read_text_table),
)

_ARCHIVES = {
    b"PK\x03\x04": "a zip archive; unpack it first",
    b"\x1f\x8b": "a gzip archive; unpack it first",
}


class Sniffed(Struct, frozen=True):
    """A file whose format is known. Pass it to `read_matches`, and it is not looked at twice."""

    sample: Sample
    importer: Importer

    @property
    def path(self) -> Path:
        return self.sample.path

    @property
    def kind(self) -> FileKind:
        return self.importer.kind


def sniff(path: Path) -> Sniffed:
    """Tell a file's format by its content first, since names are often wrong."""
    with naming_file(path):
        sample = sample_of(path)
        return Sniffed(sample, importer_for(sample))


def importer_for(sample: Sample) -> Importer:
    """The first that is sure of the content; else the one that the name suggests; else a possible one."""
    archive = next((what for mark, what in _ARCHIVES.items() if sample.start.startswith(mark)), None)
    asked = [importer for importer in IMPORTERS if importer.is_packed == (archive is not None)]
    possible = []
    for importer in asked:
        fit = importer.fit(sample)
        if fit is Fit.SURE:
            return importer
        if fit is Fit.POSSIBLE:
            possible.append(importer)
    if archive is not None:
        raise InputError(f"this is {archive}")
    if not sample.is_text:
        raise InputError("this is not a text file; Matchscope reads match files, logs, tables and tags")
    named = [importer for importer in asked if sample.path.name.lower().endswith(importer.suffixes)]
    if not named and not possible:
        raise InputError("this is not a match file, an Unreal log, a table, or a list of tags")
    return (named + possible)[0]


def suffixes_of(*kinds: FileKind) -> tuple[str, ...]:
    """The suffixes of every format of these kinds, each once."""
    suffixes = (suffix for importer in IMPORTERS if importer.kind in kinds for suffix in importer.suffixes)
    return tuple(dict.fromkeys(suffixes))


def patterns_of(*kinds: FileKind) -> str:
    """The same suffixes as a file dialog takes them, such as `*.csv *.tsv`."""
    return " ".join(f"*{suffix}" for suffix in suffixes_of(*kinds))
