"""The files of a folder that can hold matches."""

from pathlib import Path

from debugger.model.basics.errors import InputError

_SUFFIXES = (".match.json", ".log", ".csv", ".tsv")


def files_in(folder: Path) -> list[Path]:
    """At any depth, and at least one."""
    files = [path for path in folder.rglob("*") if path.name.lower().endswith(_SUFFIXES) and path.is_file()]
    if not files:
        raise InputError(f"the folder has no {', '.join(_SUFFIXES)} file", file=str(folder))
    return sorted(files)
