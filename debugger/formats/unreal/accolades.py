"""The accolade table, from its asset or from the editor's CSV or JSON export of it."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from debugger.formats.properties.struct_text import shown
from debugger.formats.tags.table_exports import (
    ACCOLADE_COLUMN,
    ExportedRow,
    csv_rows,
    is_json_table,
    json_rows,
    tags_in,
    text_in,
)
from debugger.formats.text import naming_file, read_text
from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_ACCOLADE_TAGS, MAX_ACCOLADES, MAX_NAME_LENGTH, MAX_SECONDS
from debugger.model.basics.tags import TagPath, tag_fault, tag_path
from debugger.model.basics.wording import parse_decimal
from debugger.model.document.flow_rules import Accolade

MAX_EXPORT_LENGTH = 10_000_000
_STEP = re.compile(r".*(Chain|Streak)\.(\d{1,6})x?", re.I)


def read_accolade_export(path: Path) -> list[Accolade]:
    """At least one, or an InputError that names the file."""
    with naming_file(path):
        text = read_text(path).whole
        if len(text) > MAX_EXPORT_LENGTH:
            raise InputError(f"an accolade table is over the limit of {MAX_EXPORT_LENGTH:,} characters")
        rows = json_rows(text) if is_json_table(text) else csv_rows(text, ACCOLADE_COLUMN)
        if not any(ACCOLADE_COLUMN.lower() in row.values for row in rows):
            raise InputError(f"this is not an export of an accolade table: no row has {ACCOLADE_COLUMN}")
        return list(accolades_of(rows))


def accolades_of(rows: Iterable[ExportedRow]) -> Iterator[Accolade]:
    """A row's name is its accolade's tag. A row that cannot be used is an InputError."""
    seen: set[TagPath] = set()
    for row in rows:
        place = f"row {row.name[:80]!r}"
        if fault := tag_fault(row.name):
            raise InputError(f"its name is not a valid tag: {fault}", place)
        if tag_path(row.name) in seen:
            raise InputError("it is listed twice", place)
        if len(seen) >= MAX_ACCOLADES:
            raise InputError(f"it is past the limit of {MAX_ACCOLADES:,} rows", place)
        seen.add(tag_path(row.name))
        accolade = Accolade(
            row.name,
            name=text_in(row.values.get("displayname"))[:MAX_NAME_LENGTH] or None,
            display_time=_seconds(row.values.get("displayduration", 1.0), place),
            tags=_tags(row.values.get("accoladetags"), place),
            cancel_tags=_tags(row.values.get(ACCOLADE_COLUMN.lower()), place),
            location=next(iter(_tags(row.values.get("locationtag"), place)), None),
        )
        # With no tags at all, a match file would take it to cancel its siblings.
        yield accolade if accolade.tags or accolade.cancel_tags else replace(accolade, tags=(row.name,))


def steps_named(accolades: Iterable[Accolade], kind: str) -> dict[int, str]:
    """The chain or streak map that tags such as `EliminationChain.2x` suggest."""
    named = (_STEP.fullmatch(accolade.tag) for accolade in accolades)
    return {
        int(found[2]): found[0] for found in named if found and found[1].lower() == kind and int(found[2])
    }


def _seconds(value: Any, place: str) -> float:
    try:
        seconds = parse_decimal(str(value))
    except InputError:
        seconds = -1.0
    if not 0 <= seconds <= MAX_SECONDS:
        cause = f"DisplayDuration must be from 0 to {MAX_SECONDS:,} seconds, not {shown(str(value))}"
        raise InputError(cause, place)
    return seconds


def _tags(value: Any, place: str) -> tuple[str, ...]:
    tags = tags_in(value)
    if len(tags) > MAX_ACCOLADE_TAGS or any(map(tag_fault, tags)):
        raise InputError(f"it has a tag that is not valid, or more than {MAX_ACCOLADE_TAGS}", place)
    return tuple(tags)
