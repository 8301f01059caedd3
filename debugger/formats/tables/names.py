"""The names in a table's cells: players, kinds and matches."""

import unicodedata
from collections import Counter

from debugger.formats.tables.rows import Row
from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_NAME_LENGTH

_NOBODY = frozenset(
    {
        "",
        "-",
        "null",
        "none",
        "n/a",
        "#n/a",
        "nan",
        "<na>",
        "\\n",
        "<world>",
        "world",
        "worldspawn",
        "#unknown",
    }
)


def name_in(row: Row, column: int | None) -> str | None:
    """None for the ways in which exports write "nobody"."""
    name = row.cell(column)
    if len(name) > MAX_NAME_LENGTH or "\n" in name or "\r" in name:
        cause = f"a name runs over a line or {MAX_NAME_LENGTH:,} characters; look for an unclosed quote"
        raise InputError(cause, f"line {row.line:,}")
    return None if name.casefold() in _NOBODY else name


def respellings(counts: Counter[str]) -> dict[str, str]:
    """From each rarer spelling of a name to its commonest, where a person would read them as one."""
    usual: dict[str, str] = {}
    for name, _ in counts.most_common():
        usual.setdefault(_identity(name), name)
    return {name: usual[_identity(name)] for name in counts if usual[_identity(name)] != name}


def _identity(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).removesuffix(".")
