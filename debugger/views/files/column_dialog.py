"""Asks which column of a table is which, showing the rows as they will be read."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QComboBox, QGridLayout

from debugger.analysis.describe import describe_action
from debugger.formats.importers import Sniffed
from debugger.formats.importing import DEFAULT_FRAME_RATE, TIME_UNITS, Found, ImportOptions
from debugger.formats.opening import read_matches
from debugger.formats.tables.columns import AGENT_ROLES, KILL_ROLES, ROLES, UnknownColumns
from debugger.formats.tables.reading import preview
from debugger.model.basics.errors import InputError
from debugger.model.basics.wording import clock
from debugger.views.kit.dialog import Dialog
from debugger.views.kit.number_field import NumberField
from debugger.views.kit.rows import Cell, Column, RowView
from debugger.views.kit.theme import current_theme
from debugger.views.kit.widgets import label
from debugger.views.shell import Shell
from debugger.workspace.reading import READ_JOB, start_reading

_UNITS = ("Find out", "Seconds", "Milliseconds", "Microseconds", "Minutes", "Frames")
_MOST_COLUMNS_SHOWN = 7
_FIELDS_ACROSS = 4


class ColumnDialog(Dialog):
    def __init__(
        self,
        shell: Shell,
        file: Sniffed,
        unknown: UnknownColumns,
        options: ImportOptions,
        read: Callable[[list[Found]], object],
    ) -> None:
        super().__init__(shell.window, "Choose the table's columns", (860, 480))
        self._shell = shell
        self._file = file
        self._options = options
        self._read = read
        self._first_rows, header = unknown.rows, unknown.guess.header
        self._data = [row for row in unknown.rows if header is None or row.line > header.line]
        self._readings: dict[int, str] = {}
        self._frame_rate = options.frame_rate or DEFAULT_FRAME_RATE
        width = max(len(row.cells) for row in unknown.rows)
        titles = [(header and header.cell(place)[:40]) or f"Column {place + 1}" for place in range(width)]
        self.kind = self._choice("Table of", ["Eliminations", "Agents"], "agent" in unknown.guess.columns)
        self.roles = {
            role: self._choice(role.title(), ["None", *titles], unknown.guess.columns.get(role, -1) + 1)
            for role in ROLES
        }
        self.unit = self._choice("Times are", list(_UNITS), (None, *TIME_UNITS).index(options.time_unit))
        self.frame_rate = NumberField("Frame rate", self._set_frame_rate, "Hz")
        self.frame_rate.show_value(self._frame_rate)
        self._shown = range(min(width, _MOST_COLUMNS_SHOWN))
        columns = [
            Column("Line", 40, "right"),
            *(Column(titles[place], 0.5 / len(self._shown)) for place in self._shown),
        ]
        self.rows = RowView("The table's first rows", [*columns, Column("Read as", 0.36)], self._cells)
        self._grid = QGridLayout()
        fields = [self.kind, *self.roles.values(), self.unit, self.frame_rate]
        self._fields = {field: label(field.accessibleName(), "muted") for field in fields}
        self.fill(
            f"Which column of {file.path.name} is which?", [self._grid, self.rows], {"Open": self._open}
        )
        self.rejected.connect(lambda: shell.workspace.jobs.drop(READ_JOB))
        self._update()

    def options(self) -> ImportOptions:
        places = {role: self.roles[role].currentIndex() for role in self._wanted_roles()}
        columns = {role: str(place or "") for role, place in places.items()}
        unit = (None, *TIME_UNITS)[self.unit.currentIndex()]
        return replace(self._options, columns=columns, time_unit=unit, frame_rate=self._frame_rate)

    def _choice(self, name: str, choices: list[str], current: int) -> QComboBox:
        box = QComboBox(self)
        box.addItems(choices)
        box.setCurrentIndex(current)
        box.setAccessibleName(name)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.currentIndexChanged.connect(self._update)
        return box

    def _wanted_roles(self) -> tuple[str, ...]:
        return AGENT_ROLES if self.kind.currentIndex() else KILL_ROLES

    def _set_frame_rate(self, rate: float) -> None:
        if not (rate.is_integer() and 1 <= rate <= 1000):
            raise InputError("a frame rate is a whole number from 1 to 1000")
        self._frame_rate = int(rate)
        self.frame_rate.show_value(rate)
        self._update()

    def _arrange(self) -> None:
        wanted = [self.kind, *(self.roles[role] for role in self._wanted_roles()), self.unit, self.frame_rate]
        for field, title in self._fields.items():
            if field in wanted:
                down, across = divmod(wanted.index(field), _FIELDS_ACROSS)
                self._grid.addWidget(title, 2 * down, across)
                self._grid.addWidget(field, 2 * down + 1, across)
                self._grid.setColumnStretch(across, 1)
            title.setVisible(field in wanted)
            field.setVisible(field in wanted)
        for first, second in zip(wanted, [*wanted[1:], self.rows], strict=True):
            self.setTabOrder(first, second)

    def _update(self) -> None:
        self._arrange()
        self._readings = {}
        try:
            if unset := [role for role in self._wanted_roles()[:2] if not self.roles[role].currentIndex()]:
                raise InputError(f"choose the column that holds the {' and the '.join(unset)}")
            matches = preview(self._file.path, self._first_rows, self.options())
        except InputError as error:
            self.show_error(error)
        else:
            self.show_error(None)
            for match in matches:
                for written in match.inputs:
                    time = clock(match.tick_of(written), match.tick_rate)
                    self._readings[written.line or 0] = f"{time}  {describe_action(written)}"
        self.buttons["Open"].setEnabled(bool(self._readings))
        self.rows.set_rows(len(self._data))

    def _cells(self, place: int) -> list[Cell]:
        row, theme = self._data[place], current_theme()
        used = {self.roles[role].currentIndex() - 1 for role in self._wanted_roles()}
        cells = [
            Cell(row.cell(column)[:80], None if column in used else theme.muted) for column in self._shown
        ]
        return [Cell(str(row.line), theme.muted), *cells, Cell(self._readings.get(row.line, ""), theme.green)]

    def _open(self) -> None:
        """The dialog stays until the whole table is read, so that a fault further down can be mended here."""

        def done(found: list[Found]) -> None:
            read = self._read
            self.accept()
            self.answer(lambda: read(found))

        read = partial(read_matches, self._file, self.options())
        start_reading(self._shell.workspace.jobs, self._file.path, read, done, self.show_error)
