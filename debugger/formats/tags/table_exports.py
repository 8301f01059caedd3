"""A DataTable as the editor exports it, in CSV or JSON: rows by name, with their values by column."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import chain, islice
from typing import Any

from msgspec import Struct

from debugger.formats.matchfile.json_reading import count_values, parse_json
from debugger.formats.properties.struct_text import QUOTED, unquoted
from debugger.formats.sample import HEAD_BYTES
from debugger.formats.tables.columns import ROWS_SEARCHED
from debugger.formats.tables.rows import Row, is_comment
from debugger.formats.tables.sources.delimited import delimiter_of, grids_of
from debugger.model.basics.errors import InputError

# A column that only an accolade table has.
ACCOLADE_COLUMN = "CancelAccoladesWithTag"
# JSON is read a value at a time, and so is held to less than CSV is. A tag takes four.
MAX_EXPORTED_VALUES = 1_000_000
_LOCALISED = re.compile(rf"(?:NSLOCTEXT|LOCTEXT|INVTEXT|LOCTABLE)\((?:\s*{QUOTED}\s*,)*+\s*({QUOTED})\s*\)")
_TOTAL = re.compile(r"(grand |sub-? ?)?totals?:?|sum|average", re.I)
_TAG_NAME = re.compile(r'TagName\s*=\s*"([^"]*)"')


class ExportedRow(Struct, frozen=True):
    name: str
    # In a CSV file its line; in JSON its place, from 1.
    line: int
    # By the column's name in lower case, without spaces.
    values: dict[str, Any]


def is_json_table(text: str) -> bool:
    """Whether the text begins as a JSON list of objects does."""
    return re.match(r"\s*\[\s*\{", text) is not None


def rows_in(text: str) -> Iterator[Row]:
    """The rows of a CSV or TSV text, header and all."""
    return chain.from_iterable(grids_of(text, delimiter_of(text[:HEAD_BYTES])))


def is_total(row: Row, name: str) -> bool:
    """Whether a spreadsheet added the row with this name. It has numbers beside the name, and no text."""
    if not _TOTAL.fullmatch(name):
        return False
    return not any(map(str.isalpha, "".join(row.cells).replace(name, "", 1)))


def csv_rows(text: str, column: str) -> list[ExportedRow]:
    """Those below the header that has this column. A row's name is its `---`, `Name` or else first cell."""
    rows = rows_in(text)
    headers = (row for row in islice(rows, ROWS_SEARCHED) if column_key(column) in map(column_key, row.cells))
    if (header := next(headers, None)) is None:
        return []
    titles = list(map(column_key, header.cells))
    names = next((titles.index(title) for title in ("---", "name") if title in titles), 0)
    return [
        ExportedRow(row.cell(names), row.line, dict(zip(titles, row.cells, strict=False)))
        for row in rows
        if not (row.cells == header.cells or is_comment(row) or is_total(row, row.cell(names)))
    ]


def json_rows(text: str) -> list[ExportedRow]:
    """A row's name is its `Name`."""
    if count_values(text) > MAX_EXPORTED_VALUES:
        raise InputError(
            f"the table is over the limit of {MAX_EXPORTED_VALUES:,} JSON values; export it as CSV"
        )
    found = []
    key_of = cache(column_key)
    for place, row in enumerate(parse_json(text), 1):
        if not isinstance(row, dict):
            raise InputError("a row of a table must be an object", f"row {place:,}")
        values = {key_of(title): value for title, value in row.items()}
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


def column_key(title: str) -> str:
    """A column's title without case or spaces."""
    return title.lower().replace(" ", "")
