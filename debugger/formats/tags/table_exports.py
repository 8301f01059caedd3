"""A DataTable as the editor exports it, in CSV or JSON: rows by name, with their values by column."""

import re
from io import StringIO
from typing import Any

from msgspec import Struct

from debugger.formats.matchfile.json_reading import parse_json
from debugger.formats.properties.struct_text import unquoted
from debugger.formats.sample import HEAD_BYTES
from debugger.formats.tables.rows import delimiter_of, rows_of
from debugger.model.basics.errors import InputError

# A column that only an accolade table has.
ACCOLADE_COLUMN = "CancelAccoladesWithTag"
_QUOTED = r'"(?:[^"\\]|\\.)*+"'
_LOCALISED = re.compile(rf"(?:NSLOCTEXT|LOCTEXT|INVTEXT|LOCTABLE)\((?:\s*{_QUOTED}\s*,)*+\s*({_QUOTED})\s*\)")
_TAG_NAME = re.compile(r'TagName\s*=\s*"([^"]*)"')


class ExportedRow(Struct, frozen=True):
    name: str
    # In a CSV file its line; in JSON its place, from 1.
    line: int
    # By the column's name in lower case, without spaces.
    values: dict[str, Any]


def is_json_table(text: str) -> bool:
    return re.match(r"\s*\[\s*\{", text) is not None


def exported_rows(text: str) -> list[ExportedRow]:
    """A row's name is its `Name` in JSON, and in CSV its `---` or `Name` cell, or else its first."""
    if not is_json_table(text):
        rows = list(rows_of(StringIO(text, newline=None), delimiter_of(text[:HEAD_BYTES])))
        titles = [_column(title) for header in rows[:1] for title in header.cells]
        names = next((titles.index(title) for title in ("---", "name") if title in titles), 0)
        return [
            ExportedRow(row.cell(names), row.line, dict(zip(titles, row.cells, strict=False)))
            for row in rows[1:]
        ]
    found = []
    for place, row in enumerate(parse_json(text), 1):
        if not isinstance(row, dict):
            raise InputError("a row of a table must be an object", f"row {place:,}")
        values = {_column(title): value for title, value in row.items()}
        found.append(ExportedRow(str(values.get("name", "")), place, values))
    return found


def text_in(value: Any) -> str:
    """A localised text's source string, or a plain one."""
    text = value if isinstance(value, str) else ""
    return unquoted(found[1]) if (found := _LOCALISED.fullmatch(text)) else text


def tags_in(value: Any) -> list[str]:
    """The tags in a GameplayTag or a container, in any form that an asset or an export gives them."""
    if isinstance(value, dict):
        return tags_in(value.get("TagName", value.get("GameplayTags")))
    if isinstance(value, list):
        return [tag for item in value for tag in tags_in(item)]
    if not isinstance(value, str):
        return []
    tags = _TAG_NAME.findall(value) if value.startswith("(") else [value]
    return [tag for tag in tags if tag not in ("", "None")]


def _column(title: str) -> str:
    return title.lower().replace(" ", "")
