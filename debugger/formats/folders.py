"""The files of a folder that can hold matches."""

import re
from collections.abc import Iterator
from pathlib import Path

from debugger.formats.importers import sniff, suffixes_of
from debugger.formats.importing import NO_OPTIONS, ImportOptions
from debugger.formats.matchfile.codec import SUFFIX
from debugger.formats.tables.fitting import JSON_SUFFIXES, TEXT_SUFFIXES
from debugger.model.basics.errors import InputError

# The window waits while it looks through a folder, which may be a whole drive.
MAX_BROWSED_FILES = 100_000
_ALWAYS_READ = (SUFFIX, *suffixes_of("log"), *TEXT_SUFFIXES)
_SUFFIXES = (SUFFIX, *suffixes_of("log", "table"))
_FEED_KEY = re.compile(r'"[^"\n]{0,60}(?:killer|victim|attacker|instigator)[^"\n]{0,60}"\s*:', re.I)


def files_in(folder: Path, options: ImportOptions = NO_OPTIONS, most: int | None = None) -> list[Path]:
    """At any depth, and at least one. JSON files and workbooks that hold no feed are passed over.

    A folder with more than `most` files and folders of any kind is refused.
    """
    named = [path for path in _named_like_matches(folder, most) if path.is_file()]
    files = [path for path in named if path.name.lower().endswith(_ALWAYS_READ) or _holds_feed(path, options)]
    if not files:
        raise InputError("the folder has no match file, log or table of kills or agents", file=str(folder))
    return sorted(files)


def is_folder_of_matches(path: Path) -> bool:
    """As opposed to a file, or to the folder of a project or plugin, which is read for its tags."""
    if not path.is_dir() or path.name.lower() in ("config", "source"):
        return False
    is_project = any(path.glob("*.uproject")) or any(path.glob("*.uplugin")) or (path / "Config").is_dir()
    return not is_project and any(_named_like_matches(path, MAX_BROWSED_FILES))


def _named_like_matches(folder: Path, most: int | None) -> Iterator[Path]:
    for count, path in enumerate(folder.rglob("*"), 1):
        if most is not None and count > most:
            cause = f"the folder holds more than the limit of {most:,} files; choose one inside it"
            raise InputError(cause, file=str(folder))
        if path.name.lower().endswith(_SUFFIXES):
            yield path


def _holds_feed(path: Path, options: ImportOptions) -> bool:
    """A damaged feed counts, so that reading it says what is wrong."""
    # Like the readers, these wait until there is a table to read.
    from debugger.formats.tables.columns import holds_feed
    from debugger.formats.tables.sources.records import sheet_of_json

    is_json = path.name.lower().endswith(JSON_SUFFIXES)
    try:
        file = sniff(path)
    except InputError:
        return False
    try:
        if file.kind != "table":
            return False
        if is_json:
            sheets = [sheet_of_json(path, options)]
        else:
            from debugger.formats.tables.sources.workbooks import sheets_of_workbook

            sheets = sheets_of_workbook(path, options)
    except (InputError, OSError):
        return _FEED_KEY.search(file.sample.head) is not None if is_json else not path.name.startswith("~$")
    return any(holds_feed(sheet, options.columns) for sheet in sheets)
