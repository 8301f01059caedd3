"""Sorts a table's rows into its header, its data, and what is neither."""

from collections import Counter

from debugger.formats.importing import MAX_MATCHES
from debugger.formats.tables.columns import Layout
from debugger.formats.tables.names import name_in, respellings
from debugger.formats.tables.rows import Row, is_comment
from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_INPUTS

# Roles whose cells name the same things share their spellings.
_NAMED = {"killer": "player", "victim": "player", "kind": "kind", "match": "match"}


class Table:
    def __init__(self, source: str, delimiter: str, layout: Layout) -> None:
        self.source = source
        self.delimiter = delimiter
        self.layout = layout
        self.rows: list[Row] = []
        # The lines of titles, comments and repeated headers; and of rows that name no one, such as totals.
        self.skipped: list[int] = []
        self.nameless: list[int] = []
        self.respelt: dict[str, dict[str, str]] = {}
        self._counts = {group: Counter[str]() for group in _NAMED.values()}
        self._named = [
            (self._counts[_NAMED[r]], column) for r, column in layout.columns.items() if r in _NAMED
        ]

    def take(self, row: Row) -> None:
        columns = self.layout.columns
        if not self._is_data(row):
            self.skipped += [row.line] * (row is not self.layout.header)
        elif "victim" in columns and not any(name_in(row, columns[role]) for role in ("killer", "victim")):
            self.nameless.append(row.line)
        elif len(self.rows) >= MAX_INPUTS:
            raise InputError(f"the table is over the limit of {MAX_INPUTS:,} rows", f"line {row.line:,}")
        else:
            self.rows.append(row)
            for counts, column in self._named:
                if name := name_in(row, column):
                    counts[name] += 1

    def close(self) -> None:
        """All rows are in."""
        if not self.rows:
            raise InputError("the table has no row of data below its header")
        if len(self._counts["match"]) > MAX_MATCHES:
            raise InputError(f"the table is over the limit of {MAX_MATCHES:,} matches")
        self.respelt = {group: respellings(counts) for group, counts in self._counts.items()}

    def name(self, row: Row, role: str) -> str | None:
        name = name_in(row, self.layout.columns.get(role))
        if name is None and role == "match" and self._counts["match"]:
            raise InputError("the row names no match, though others do", f"line {row.line:,}")
        return name and self.respelt[_NAMED[role]].get(name, name)

    def _is_data(self, row: Row) -> bool:
        header, time = self.layout.header, row.cell(self.layout.columns["time"])
        if header is not None and (row.line <= header.line or row.cells == header.cells):
            return False
        if is_comment(row) and not time[:1].isdigit():
            return False
        if header is None:
            return bool(self.rows) or sum(map(bool, row.cells)) > 1
        if any(row.cells[len(header.cells) :]):
            cause = "the row has more cells than the header; put quotes round a cell that holds the separator"
            raise InputError(cause, f"line {row.line:,}")
        return True
