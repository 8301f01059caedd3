"""The files of a folder that can hold matches."""

from pathlib import Path

from debugger.formats.importers import suffixes_of
from debugger.formats.matchfile.codec import SUFFIX
from debugger.model.basics.errors import InputError

# Not every .json file: most of those in a folder of playtests are other things.
_SUFFIXES = (SUFFIX, *suffixes_of("log", "table"))


def files_in(folder: Path) -> list[Path]:
    """At any depth, and at least one."""
    files = [path for path in folder.rglob("*") if path.name.lower().endswith(_SUFFIXES) and path.is_file()]
    if not files:
        raise InputError(f"the folder has no {', '.join(_SUFFIXES)} file", file=str(folder))
    return sorted(files)
