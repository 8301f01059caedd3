"""Which row of a table is its header, and which column holds what."""

import re
from collections.abc import Sequence

from debugger.formats.tables.grid import Grid
from debugger.formats.tables.headers import (
    AGENT_ROLES,
    KILL_DETAILS,
    KILL_ROLES,
    POSITION_ROLES,
    ROLES,
    candidates,
    role_of,
)
from debugger.formats.tables.rows import Row
from debugger.formats.tables.sheet import Sheet
from debugger.formats.tables.times import is_time
from debugger.model.basics.errors import InputError, suggestion

ROWS_SEARCHED = 30
_ROWS_SAMPLED = 500
_MAIN_ROLES = frozenset(KILL_ROLES + AGENT_ROLES)
_NUMBER_OR_TIME = re.compile(r"[-+]?\d[\d.,:/ TZ+-]*|\[[\d:.]+\]")


def header_of(sheet: Sheet, chosen: dict[str, str]) -> Row | None:
    """The header among the first rows, below any title; None if the table starts with its data."""
    rows = list(sheet.rows[:ROWS_SEARCHED])
    if sheet.is_headed:
        return rows[0]
    names = {name.casefold() for name in chosen.values() if name and not name.isdecimal()}

    def likeness(row: Row) -> int:
        roles = _MAIN_ROLES & candidates(row.cells).keys()
        return len(roles) + 2 * len(names & {cell.casefold() for cell in row.cells})

    best = max(rows, key=likeness)
    if likeness(best) >= 2:
        return best
    wordy = None
    for row in rows:
        if sum(map(bool, row.cells)) > 1:
            if any(map(_NUMBER_OR_TIME.fullmatch, row.cells)):
                break
            wordy = row
    return wordy


def columns_of(titles: Sequence[str], rows: Grid | None, chosen: dict[str, str]) -> dict[str, int]:
    """The column of each role that has one. `chosen` overrides the titles; an empty choice is no column."""
    for role in chosen:
        if role not in ROLES:
            raise InputError(f"'{role}' is not a role; use one of {', '.join(ROLES)}", "--column")
    picked = {role: column_named(name, titles, "--column") for role, name in chosen.items() if name}
    if len(set(picked.values())) < len(picked):
        raise InputError("one column cannot have two roles", "--column")
    sample = list(rows[:: len(rows) // _ROWS_SAMPLED + 1]) if rows else []
    offered = {
        role: free
        for role, columns in candidates(titles).items()
        if role not in chosen and (free := [column for column in columns if column not in picked.values()])
    }
    columns = {role: _best(role, free, sample) for role, free in offered.items()} | picked
    if "agent" in columns and ("agent" in chosen or "killer" not in columns) and "killer" not in chosen:
        return {role: columns[role] for role in AGENT_ROLES + POSITION_ROLES if role in columns}
    lacking = [role for role in ("killer", "victim") if role not in columns and role not in chosen]
    parties = offered.get("party", [])
    if len(lacking) == 1 and parties:
        columns[lacking[0]] = columns["party"]
    elif len(lacking) == 2 and (keys := [column for column in parties[1:] if titles[column] == "key"]):
        # Dota's feeds list the victims, as keys, under each player.
        columns |= {"killer": parties[0], "victim": keys[0]}
    teams = offered.get("killer_team", [])
    if "victim_team" not in columns | chosen and teams[1:] and titles[teams[0]] == titles[teams[1]]:
        # Two columns called Team come in the order of the two players.
        is_killer_first = columns.get("killer", 0) < columns.get("victim", 0)
        columns["killer_team"], columns["victim_team"] = teams[:2] if is_killer_first else teams[1::-1]
    return {role: columns[role] for role in KILL_ROLES + KILL_DETAILS if role in columns}


def missing_roles(columns: dict[str, int], chosen: dict[str, str]) -> list[str]:
    """The roles that a table cannot do without and lacks. Only a victim may be said to be absent."""
    needed = ("time", "agent") if "agent" in columns else ("time", "killer", "victim")
    return [role for role in needed if role not in columns and not (role == "victim" and role in chosen)]


def is_feed(titles: Sequence[str], chosen: dict[str, str]) -> bool:
    """Whether a table with these titles has every column that it needs."""
    try:
        return not missing_roles(columns_of(titles, None, chosen), chosen)
    except InputError:
        return False


def holds_feed(sheet: Sheet, chosen: dict[str, str]) -> bool:
    """Whether the sheet has every column that it needs."""
    header = header_of(sheet, chosen)
    return is_feed(header.cells if header else [""] * len(sheet.rows.row(0).cells), chosen)


def is_guessed(title: str) -> bool:
    """Whether the title names a player without saying which of the two."""
    return (found := role_of(title)) is not None and found[0] == "party"


def column_named(name: str, titles: Sequence[str], flag: str) -> int:
    """A column by its title, or by its number from 1."""
    if name.isdecimal():
        if len(name) < 6 and 1 <= int(name) <= len(titles):
            return int(name) - 1
    elif name.casefold() in (folded := [title.casefold() for title in titles]):
        return titles.index(name) if name in titles else folded.index(name.casefold())
    hint = f"{suggestion(name, titles)}; give a header, or a number to {len(titles)}"
    raise InputError(f"the table has no column '{name}'{hint}", flag)


def _best(role: str, columns: list[int], sample: Sequence[Row]) -> int:
    """The best-named column whose cells bear the name out."""

    def faults(column: int) -> tuple[bool, bool]:
        cells = {row.cell(column) for row in sample} - {""}
        if role == "time":
            return not any(map(is_time, cells)), len(cells) == 1 and len(sample) > 2
        return not cells, False

    return min(columns, key=faults)
