"""A table on its way to becoming matches: its data, its columns, and what has been assumed about it."""

from collections.abc import Iterable
from itertools import chain

import numpy as np
from msgspec.structs import replace

from debugger.formats.importing import ImportOptions
from debugger.formats.tables.columns import ROWS_SEARCHED, columns_of, header_of
from debugger.formats.tables.grid import Column, Grid, Mask
from debugger.formats.tables.headers import candidates
from debugger.formats.tables.names import Names, names_in, respellings
from debugger.formats.tables.rows import COMMENT_INITIALS, Row, is_comment
from debugger.formats.tables.sheet import ROWS_MEASURED, Sheet, TableQuestion, UnclearTable, check_size
from debugger.model.basics.errors import InputError
from debugger.model.basics.wording import listed

# Roles whose cells name the same things share their spellings.
_NAMED = {"player": ("killer", "victim"), "kind": ("kind",), "match": ("match",)}


class Table:
    def __init__(self, sheet: Sheet, options: ImportOptions) -> None:
        if not sheet.rows:
            raise InputError("the file has no rows")
        self.sheet = sheet
        self.options = options
        width = int(sheet.rows.widths[:ROWS_MEASURED].max())
        check_size(0, width)
        self.header = header_of(sheet, options.columns)
        # Without a header, every title is empty.
        self.titles = self.header.cells if self.header else ("",) * width
        self.candidates = candidates(self.titles)
        self.columns = columns_of(self.titles, None, options.columns)
        is_data = self._find_data()
        # The lines of titles, comments and repeated headers.
        self.skipped: list[int] = sheet.rows.lines[~is_data].tolist()
        if self.header:
            self.skipped.remove(self.header.line)
        self.rows = sheet.rows[is_data]
        self._fetched: dict[tuple[int, ...], Column] = {}
        self.assumptions = list(sheet.remarks)
        # The assumptions that are worth a question, and the options that would confirm them.
        self.doubts: list[str] = []
        self.guess = options
        # For each role that names things, each row's name in its usual spelling.
        self.names: dict[str, Names] = {}

    @property
    def is_kill_feed(self) -> bool:
        return "agent" not in self.columns

    def title(self, column: int) -> str:
        """A column as a sentence names it."""
        return f"'{self.titles[column]}'" if self.titles[column] else f"column {column + 1}"

    def flag_name(self, column: int) -> str:
        """A column as `--column` and `--where` name it."""
        title = self.titles[column]
        return title if title and self.titles.count(title) == 1 else str(column + 1)

    def column(self, *columns: int) -> Column:
        """One column, or several with each below the last."""
        if columns not in self._fetched:
            self._fetched[columns] = Column.of(chain.from_iterable(map(self.rows.cells, columns)))
        return self._fetched[columns]

    def names_in(self, *columns: int) -> Names:
        """For each of the columns, each row's name as it is written."""
        cells = self.column(*columns)
        return names_in(cells, self.rows.lines)[cells.codes].reshape(len(columns), -1)

    def keep(self, kept: Mask) -> None:
        """Leave out every other row."""
        self.rows = self.rows[kept]
        self._fetched = {key: cells[np.tile(kept, len(key))] for key, cells in self._fetched.items()}

    def places(self, lines: Iterable[int]) -> str:
        return f"{self.sheet.noun}s {listed(lines)}"

    def doubt(self, assumption: str) -> None:
        """Assume something that the window asks about first."""
        self.assumptions.append(assumption)
        self.doubts.append(assumption)

    def unclear(self, cause: str, place: str = "") -> UnclearTable:
        """The error that makes the window ask, with the first rows and the first of those that were kept."""
        shown = {row.line: row for row in (*self.sheet.rows[:ROWS_SEARCHED], *self.rows[:ROWS_SEARCHED])}
        sheet = replace(self.sheet, rows=Grid.of(shown[line] for line in sorted(shown)))
        # A match column that is named is trusted more than one that is found.
        found = {role: str(column + 1) for role, column in self.columns.items() if role != "match"}
        guess = replace(self.guess, columns=self.options.columns | found, may_ask=False)
        return UnclearTable(cause, place, TableQuestion(sheet, self.header, guess, tuple(self.doubts)))

    def read_names(self) -> None:
        """Fill `names`, once the rows are settled."""
        respelt: dict[str, str] = {}
        for roles in _NAMED.values():
            self.names |= dict.fromkeys(roles, np.broadcast_to(np.array(None), len(self.rows)))
            if own := [role for role in roles if role in self.columns]:
                respelt |= self._read_alike(own)
        if respelt:
            pairs = (f"'{rare}' as '{usual}'" for rare, usual in respelt.items())
            self.assumptions.append(f"Other spellings of one name are joined: {listed(pairs)}.")

    def _read_alike(self, roles: list[str]) -> dict[str, str]:
        """Fill `names` for roles that share their spellings, and give those that were changed."""
        both = self.column(*(self.columns[role] for role in roles))
        names = names_in(both, self.rows.lines)
        is_name = names.astype(bool)
        usual = respellings(names[is_name].tolist(), np.bincount(both.codes)[is_name].tolist())
        if usual:
            names = np.array([usual.get(name, name) for name in names], object)
        self.names.update(zip(roles, names[both.codes].reshape(len(roles), -1), strict=True))
        return usual

    def _find_data(self) -> Mask:
        """The sheet's rows that are not titles, comments or headers."""
        rows = self.sheet.rows
        is_data = np.ones(len(rows), bool) if self.sheet.is_headed else ~self._find_comments()
        if self.header is None:
            starts = (row.line for row in rows[is_data & (rows.widths > 1)] if sum(map(bool, row.cells)) > 1)
            return is_data & (rows.lines >= next(starts, np.inf))
        is_data &= rows.lines > self.header.line
        is_data &= ~self._find_repeats(self.header)
        beyond = rows[is_data & (rows.widths > len(self.titles))].from_column(len(self.titles))
        for row in beyond[beyond.may_hold_text()]:
            if any(row.cells):
                cause = (
                    "the row has more cells than the header; put quotes round a cell that holds the separator"
                )
                raise InputError(cause, f"line {row.line:,}")
        return is_data

    def _find_comments(self) -> Mask:
        """A row that has its time is none, whatever it starts with."""
        rows = self.sheet.rows
        may_be = np.isin(rows.initials, list(COMMENT_INITIALS))
        if "time" in self.columns:
            may_be[may_be] = [not time[:1].isdigit() for time in rows[may_be].cells(self.columns["time"])]
        return rows.passing(may_be, is_comment)

    def _find_repeats(self, header: Row) -> Mask:
        rows = self.sheet.rows
        is_alike = (rows.initials == rows.initials[rows.lines == header.line]) & (
            rows.widths == len(header.cells)
        )
        places = np.flatnonzero(is_alike)
        for column, title in enumerate(header.cells):
            places = places[[cell == title for cell in rows[places].cells(column)]]
        return np.isin(np.arange(len(rows)), places)
