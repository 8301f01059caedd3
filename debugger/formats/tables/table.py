"""A table on its way to becoming matches: its data, its columns, and what has been assumed about it."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain

from msgspec.structs import replace

from debugger.formats.importing import ImportOptions
from debugger.formats.tables.columns import ROWS_SEARCHED, columns_of, header_of
from debugger.formats.tables.headers import candidates
from debugger.formats.tables.names import name_in, respellings
from debugger.formats.tables.rows import Row, is_comment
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
        width = max(len(row.cells) for row in sheet.rows[:ROWS_MEASURED])
        check_size(0, width)
        self.header = header_of(sheet, options.columns)
        # Without a header, every title is empty.
        self.titles = self.header.cells if self.header else ("",) * width
        self.candidates = candidates(self.titles)
        self.columns = columns_of(self.titles, [], options.columns)
        # The lines of titles, comments and repeated headers.
        self.skipped: list[int] = []
        self.rows: list[Row] = []
        self._find_data()
        self.assumptions = list(sheet.remarks)
        # The assumptions that are worth a question, and the options that would confirm them.
        self.doubts: list[str] = []
        self.guess = options
        # For each role that names things, each row's name in its usual spelling.
        self.names: dict[str, list[str | None]] = {}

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

    def cells(self, column: int) -> list[str]:
        try:
            return [row.cells[column] for row in self.rows]
        except IndexError:
            return [row.cell(column) for row in self.rows]

    def first_rows(self, column: int) -> list[Row]:
        """The first row with each different cell. A column repeats itself, so only these need checking."""
        cells = self.cells(column)
        firsts = []
        place = 0
        for cell in dict.fromkeys(cells):
            place = cells.index(cell, place)
            firsts.append(self.rows[place])
        return firsts

    def places(self, lines: Iterable[int]) -> str:
        return f"{self.sheet.noun}s {listed(lines)}"

    def doubt(self, assumption: str) -> None:
        """Assume something that the window asks about first."""
        self.assumptions.append(assumption)
        self.doubts.append(assumption)

    def unclear(self, cause: str, place: str = "") -> UnclearTable:
        """The error that makes the window ask, with the first rows and the first of those that were kept."""
        shown = {row.line: row for row in self.sheet.rows[:ROWS_SEARCHED] + self.rows[:ROWS_SEARCHED]}
        sheet = replace(self.sheet, rows=[shown[line] for line in sorted(shown)])
        # A match column that is named is trusted more than one that is found.
        found = {role: str(column + 1) for role, column in self.columns.items() if role != "match"}
        guess = replace(self.guess, columns=self.options.columns | found, may_ask=False)
        return UnclearTable(cause, place, TableQuestion(sheet, self.header, guess, tuple(self.doubts)))

    def read_names(self) -> None:
        """Fill `names`, once the rows are settled."""
        respelt: dict[str, str] = {}
        for roles in _NAMED.values():
            written = {role: self._names_in(self.columns.get(role)) for role in roles}
            usual = respellings(Counter(filter(None, chain(*written.values()))))
            for role, names in written.items():
                self.names[role] = [name and usual.get(name, name) for name in names] if usual else names
            respelt |= usual
        if respelt:
            pairs = (f"'{rare}' as '{usual}'" for rare, usual in respelt.items())
            self.assumptions.append(f"Other spellings of one name are joined: {listed(pairs)}.")

    def _names_in(self, column: int | None) -> list[str | None]:
        if column is None:
            return [None] * len(self.rows)
        names = {row.cell(column): name_in(row, column) for row in self.first_rows(column)}
        return list(map(names.__getitem__, self.cells(column)))

    def _find_data(self) -> None:
        """Part the sheet's rows into `rows` and `skipped`."""
        titles = self.titles
        width = len(titles)
        rows = self.rows
        for row in self.sheet.rows:
            cells = row.cells
            # Nearly every row is like this, and so is plainly no title, comment or repeated header.
            is_ordinary = rows and cells[0][:1].isalnum() and len(cells) <= width and cells != titles
            if is_ordinary or self._is_data(row):
                rows.append(row)
            elif row is not self.header:
                self.skipped.append(row.line)

    def _is_data(self, row: Row) -> bool:
        header = self.header
        if header is not None and (row.line <= header.line or row.cells == header.cells):
            return False
        if is_comment(row) and not self.sheet.is_headed:
            time = row.cell(self.columns.get("time"))
            if not time[:1].isdigit():
                return False
        if header is None:
            return bool(self.rows) or sum(map(bool, row.cells)) > 1
        if any(row.cells[len(header.cells) :]):
            cause = "the row has more cells than the header; put quotes round a cell that holds the separator"
            raise InputError(cause, f"line {row.line:,}")
        return True
