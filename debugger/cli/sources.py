"""The matches that a command's files, folders and patterns hold."""

import glob
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec.structs import replace

from debugger.cli.output import remark
from debugger.formats.folders import files_in
from debugger.formats.importing import NO_OPTIONS, Found, ImportOptions
from debugger.formats.opening import pick, read_matches
from debugger.formats.text import naming_file
from debugger.formats.unreal.reading import project_in
from debugger.model.basics.errors import InputError


def one_match(path: Path, number: int | None, options: ImportOptions = NO_OPTIONS) -> Found:
    """The chosen match, or the first, saying so when there are more."""
    found = _matches_in(path, replace(options, match_number=number))
    chosen = pick(found, 1 if number is None else number, path)
    if number is None and len(found) > 1:
        remark(f"{path} holds {len(found)} matches; this is the first. Choose another with --match N.")
    for text in chosen.remarks:
        remark(f"{path}: {text}")
    return chosen


class GivenMatch(msgspec.Struct, frozen=True):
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
) -> Iterator[GivenMatch]:
    """Every match of every file, folder and pattern; or with a `number`, that match of each file."""
    said: set[str] = set()
    for path in expand_paths(paths, options):
        for source in all_in_file(path, number, options):
            # Each once, since the files of a folder mostly share them.
            for text in source.found.remarks:
                if text not in said:
                    said.add(text)
                    remark(f"{source.label}: {text}")
            yield source


def all_in_file(path: Path, number: int | None, options: ImportOptions) -> list[GivenMatch]:
    """Every match of one file, or only the one with this number."""
    found = _matches_in(path, replace(options, match_number=number))
    numbers = range(1, len(found) + 1) if number is None else [number]
    return [GivenMatch(path, chosen, len(found), pick(found, chosen, path)) for chosen in numbers]


def _matches_in(path: Path, options: ImportOptions) -> list[Found]:
    """The window opens a project by its folder. Scripts that name no experience rely on its tags."""
    with naming_file(path):
        project = project_in(path)
    if project is None:
        return read_matches(path, options)
    if options.project.experience is not None:
        return read_matches(project, options)
    remark(f"{path}: only its tags are read. For its rules, give {project.name} or an --experience.")
    return read_matches(path, options)


def expand_paths(paths: list[Path], options: ImportOptions = NO_OPTIONS) -> list[Path]:
    """Files, each once. Windows shells leave patterns to the program."""
    files: list[Path] = []
    for path in paths:
        with naming_file(path):
            named = [path]
            if re.search(r"[*?[]", str(path)) and not path.exists():
                named = sorted(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207
                if not named:
                    raise InputError("no file matches this pattern")
            for one in named:
                files += files_in(one, options) if one.is_dir() else [one]
    return list(dict.fromkeys(files))


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """Name the file in errors that only running it can find."""
    try:
        yield
    except InputError as error:
        raise error.in_file(str(path)) from None
