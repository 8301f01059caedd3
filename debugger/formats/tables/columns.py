"""Which column of a table holds what."""

import re
from collections.abc import Sequence

from msgspec import Struct

from debugger.formats.importing import listed
from debugger.formats.tables.rows import Row
from debugger.model.basics.errors import InputError, suggestion

KILL_ROLES = ("time", "killer", "victim", "match")
AGENT_ROLES = ("time", "agent", "kind", "state", "match")
ROLES = tuple(dict.fromkeys(KILL_ROLES + AGENT_ROLES))
ROWS_SEARCHED = 30
MAX_COLUMNS = 1_000

# Best first. A header may add an ending, and a time may add its unit.
_HEADERS = {
    "time": (
        *("time", "gametime", "matchtime", "killtime", "deathtime", "eventtime", "elapsed", "elapsedtime"),
        *("timestamp", "datetime", "t", "ts", "at", "clock", "when", "", "date"),
    ),
    "killer": ("killer", "instigator", "attacker", "killedby", "eliminator", "shooter"),
    "victim": ("victim", "target", "killed", "eliminated"),
    "match": ("match", "game", "session"),
    "agent": ("agent", "uid", "agentuid", "uniqueid", "owneruniqueid", "entity"),
    "kind": ("kind", "agentkind", "agenttype", "type", "class", "archetype"),
    "state": ("state", "agentstate", "behaviorstate", "behaviourstate", "agentbehaviorstate"),
}
_UNIT_WORDS = {
    "s": ("s", "sec", "secs", "second", "seconds"),
    "ms": ("ms", "msec", "millis", "millisecond", "milliseconds"),
    "us": ("us", "µs", "μs", "micros", "microseconds"),
    "min": ("min", "mins", "minute", "minutes"),
    "frames": ("frame", "frames", "tick", "ticks"),
}
# An id tells apart players who share a name, but people read names.
_ENDINGS = ("", "name", "playername", "player", "id", "playerid", "number", "no")
_NAMED_ROLES = {name: (role, rank) for role in ROLES[1:] for rank, name in enumerate(_HEADERS[role])}
# In one letter case, `TimeMs` has lost the mark between its words.
_RUN_TOGETHER = {
    stem + word: (stem, unit)
    for stem in _HEADERS["time"]
    if len(stem) > 2
    for unit, words in _UNIT_WORDS.items()
    for word in words
}
_LONGEST_HEADER = 60
_FILLER = ("in", "utc", "unix", "epoch")


class Layout(Struct, frozen=True):
    # None when the table starts straight with its data.
    header: Row | None
    columns: dict[str, int]

    @property
    def is_kill_feed(self) -> bool:
        return "killer" in self.columns

    @property
    def unit(self) -> str | None:
        """The unit that the time column's header names."""
        return _split_unit(self.header.cell(self.columns["time"]))[1] if self.header else None


class UnknownColumns(InputError):
    """The headers do not say which column is which. It carries what a preview needs to ask."""

    def __init__(self, cause: str, place: str, rows: Sequence[Row], guess: Layout, file: str = "") -> None:
        super().__init__(cause, place, file)
        self.rows = rows
        self.guess = guess

    def __reduce__(self) -> tuple[type[InputError], tuple[object, ...]]:
        """It is raised in a worker process, and must reach the window whole."""
        return UnknownColumns, (self.cause, self.place, self.rows, self.guess, self.file)

    def in_file(self, file: str) -> InputError:
        return UnknownColumns(self.cause, self.place, self.rows, self.guess, self.file or file)


def layout_of(rows: Sequence[Row], chosen: dict[str, str]) -> Layout:
    """Find the header among the first rows, below any title. `chosen` overrides what it says."""
    for role in chosen:
        if role not in ROLES:
            raise InputError(f"'{role}' is not a role; use one of {', '.join(ROLES)}", "--column")
    if wide := next((row for row in rows if len(row.cells) > MAX_COLUMNS), None):
        raise InputError(f"the row is over the limit of {MAX_COLUMNS:,} columns", f"line {wide.line:,}")
    header = _header_among(rows, chosen)
    columns = _recognised(header) if header else {}
    picked = {role: _column_named(name, header, rows) for role, name in chosen.items() if name}
    columns = {r: c for r, c in columns.items() if r not in chosen and c not in picked.values()} | picked
    is_agents = (
        "killer" not in chosen and "agent" in columns and ("agent" in chosen or "killer" not in columns)
    )
    roles = AGENT_ROLES if is_agents else KILL_ROLES
    layout = Layout(header, {role: columns[role] for role in roles if role in columns})
    needed = ("time", "agent") if is_agents else ("time", "killer", "victim")
    # An empty choice says that the table has no such column, which only a victim may lack.
    if missing := [r for r in needed if r not in columns and not (r == "victim" and r in chosen)]:
        seen = f"among {listed(map(repr, header.cells), 8)}" if header else "since there is no header row"
        flags = " ".join(f"--column {role}=HEADER" for role in missing)
        cause = (
            f"no column for {listed(missing)} was recognised {seen}; name it with {flags}, or by its number"
        )
        raise UnknownColumns(cause, f"line {(header or rows[0]).line:,}", rows, layout)
    if len(set(layout.columns.values())) < len(layout.columns):
        raise InputError("one column cannot have two roles", "--column")
    return layout


def _header_among(rows: Sequence[Row], chosen: dict[str, str]) -> Row | None:
    names = {name.casefold() for name in chosen.values() if name and not name.isdecimal()}

    def likeness(row: Row) -> int:
        return len(_recognised(row)) + 2 * len(names & {cell.casefold() for cell in row.cells})

    best = max(rows, key=likeness)
    if likeness(best) >= 2:
        return best
    wordy = None
    for row in rows:
        if sum(map(bool, row.cells)) > 1:
            if any(re.fullmatch(r"[-+]?\d[\d.,:/ TZ+-]*", cell) for cell in row.cells):
                break
            wordy = row
    return wordy


def _recognised(header: Row) -> dict[str, int]:
    ranked = sorted((*role, column) for column, cell in enumerate(header.cells) if (role := _role_of(cell)))
    return {role: column for role, _, _, column in reversed(ranked)}


def _role_of(cell: str) -> tuple[str, int, int] | None:
    """The role that a header names, and how good its name and its ending are for that role."""
    if not cell or len(cell) > _LONGEST_HEADER or cell[0].isdigit():
        return None
    word = "".join(_words(cell))
    for place, ending in enumerate(_ENDINGS):
        if word.endswith(ending) and (known := _NAMED_ROLES.get(word.removesuffix(ending))):
            return (*known, place)
    stem, unit = _split_unit(cell)
    return ("time", _HEADERS["time"].index(stem), 0) if stem in _HEADERS["time"] and (stem or unit) else None


def _split_unit(cell: str) -> tuple[str, str | None]:
    words = [word for word in _words(cell) if word not in _FILLER]
    for unit, spellings in _UNIT_WORDS.items():
        if words and words[-1] in spellings:
            return "".join(words[:-1]), unit
    joined = "".join(words)
    return _RUN_TOGETHER.get(joined, (joined, None))


def _words(cell: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell).lower())


def _column_named(name: str, header: Row | None, rows: Sequence[Row]) -> int:
    cells, width = header.cells if header else (), max(len(row.cells) for row in rows)
    for column, cell in enumerate(cells):
        if cell.casefold() == name.casefold() and not name.isdecimal():
            return column
    if name.isdecimal() and len(name) < 6 and 1 <= int(name) <= width:
        return int(name) - 1
    cause = (
        f"the table has no column '{name}'{suggestion(name, cells)}; give a header, or a number to {width}"
    )
    raise InputError(cause, "--column")
