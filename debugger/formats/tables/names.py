"""The names in a table's cells: players, kinds and matches."""

import unicodedata
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from debugger.formats.tables.grid import CELL_END, Column, Places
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
# For each row a name, or None.
Names = NDArray[np.object_]


def names_in(column: Column, lines: Places) -> Names:
    """The name for each of its values: None for the ways in which exports write "nobody"."""
    text = CELL_END.join(column.values)
    if "\n" in text or "\r" in text or max(map(len, column.values), default=0) > MAX_NAME_LENGTH:
        is_broken = column.where(lambda name: len(name) > MAX_NAME_LENGTH or "\n" in name or "\r" in name)
        cause = f"a name runs over a line or {MAX_NAME_LENGTH:,} characters; look for an unclosed quote"
        raise InputError(cause, f"line {lines[is_broken.reshape(-1, len(lines)).any(axis=0)][0]:,}")
    names = np.array(column.values, object)
    names[np.fromiter(map(_NOBODY.__contains__, map(str.casefold, names)), bool, len(names))] = None
    return names


def respellings(names: Sequence[str], counts: Sequence[int]) -> dict[str, str]:
    """From each rarer spelling of a name to its commonest, where a person would read them as one."""
    identities = _identities(names)
    if len(set(identities)) >= len(names):
        return {}
    usual: dict[str, str] = {}
    for place in sorted(range(len(names)), key=counts.__getitem__, reverse=True):
        usual.setdefault(identities[place], names[place])
    return {name: usual[own] for name, own in zip(names, identities, strict=True) if usual[own] != name}


def _identities(names: Sequence[str]) -> list[str]:
    """Without case, Unicode form, doubled spaces or a final full stop. As one text, they take few calls."""
    text = " ".join(unicodedata.normalize("NFKC", CELL_END.join(["", *names, ""])).casefold().split())
    for needless in (f"{CELL_END} ", f" {CELL_END}", f".{CELL_END}"):
        text = text.replace(needless, CELL_END)
    return text.split(CELL_END)[1:-1]
