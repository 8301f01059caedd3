"""Asks how a table is to be read, showing its first rows as they will be."""

import re
from collections.abc import Callable, Iterable
from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit, QWidget

from debugger.analysis.describe import describe_action
from debugger.formats.importers import Sniffed
from debugger.formats.importing import DEFAULT_FRAME_RATE, TIME_UNITS, Found, ImportOptions
from debugger.formats.opening import read_matches
from debugger.formats.tables.columns import column_named
from debugger.formats.tables.headers import AGENT_ROLES, KILL_ROLES
from debugger.formats.tables.reading import preview
from debugger.formats.tables.sheet import UnclearTable
from debugger.formats.tables.sifting import ANY_VALUE
from debugger.model.basics.errors import InputError
from debugger.model.basics.wording import listed_clock
from debugger.views.kit.dialog import Dialog
from debugger.views.kit.number_field import NumberField
from debugger.views.kit.rows import Cell, Column, RowView
from debugger.views.kit.theme import current_theme
from debugger.views.kit.widgets import ChoiceBox, label
from debugger.views.shell import Shell
from debugger.workspace.reading import READ_JOB, start_reading

_UNITS = ("Find out", "Seconds", "Milliseconds", "Microseconds", "Minutes", "Frames or ticks")
_KILL_FIELDS = (*KILL_ROLES, "killer_team", "victim_team")
_FIND_OUT = "Find out"
_MOST_COLUMNS_SHOWN = 7
_FIELDS_ACROSS = 4
_LONGEST_DOUBT = 700


class ColumnDialog(Dialog):
    """Each choice of a column holds its number as text; "" for none; or None to let the reader find out."""

    def __init__(
        self, shell: Shell, file: Sniffed, unclear: UnclearTable, read: Callable[[list[Found]], object]
    ) -> None:
        super().__init__(shell.window, "Read the table", (980, 600))
        self._shell = shell
        self._file = file
        self._read = read
        self._sheet = unclear.question.sheet
        self._guess = guess = unclear.question.options
        header = unclear.question.header
        self._data = [row for row in self._sheet.rows if header is None or row.line > header.line]
        self._readings: dict[int, str] = {}
        self._frame_rate = guess.frame_rate
        width = max(len(row.cells) for row in self._sheet.rows)
        self._headers = [header.cell(place) if header else "" for place in range(width)]
        self._titles = [title[:40] or f"Column {place}" for place, title in enumerate(self._headers, 1)]
        self.kind = self._choice("Table of", [("Eliminations", ""), ("Agents", "agent")])
        self.kind.setCurrentIndex("agent" in guess.columns)
        self.roles = {role: self._role_choice(role) for role in dict.fromkeys(_KILL_FIELDS + AGENT_ROLES)}
        self.unit = self._choice("Times are", list(zip(_UNITS, (None, *TIME_UNITS), strict=True)))
        self.unit.setCurrentIndex((None, *TIME_UNITS).index(guess.time_unit))
        self.frame_rate = NumberField("Frames or ticks a second", self._set_frame_rate, "Hz")
        self.frame_rate.show_value(self._frame_rate or DEFAULT_FRAME_RATE)
        self.where = self._column_choice("Only rows where", [(_FIND_OUT, None)])
        self.values = QLineEdit(self, placeholderText="kill, death")
        self.values.setAccessibleName("is one of")
        self._shown_condition = next((name for name in guess.where if name != self._sheet.picked_by), None)
        if self._shown_condition is not None:
            self._pick(self.where, self._shown_condition)
            self.values.setText(", ".join(guess.where[self._shown_condition]))
        self._shown: list[int] = []
        self.rows = RowView("The table's first rows", [Column("Read as", 1.0)], self._cells)
        self.doubts = label(_without_flags(unclear.question.doubts), "warning", wrap=True)
        self._grid = QGridLayout()
        fields = [self.kind, *self.roles.values(), *self._other_fields()]
        self._fields = {field: label(field.accessibleName(), "muted") for field in fields}
        heading = f"How is {file.path.name} to be read?"
        self.fill(heading, [self.doubts, self._grid, self.rows], {"Open": self._open})
        self.doubts.setVisible(bool(self.doubts.text()))
        for box in (self.kind, *self.roles.values(), self.unit, self.where):
            box.currentIndexChanged.connect(self._update)
        self.values.textChanged.connect(self._update)
        self.rejected.connect(lambda: shell.workspace.jobs.drop(READ_JOB))
        self._update()

    def options(self) -> ImportOptions:
        chosen = {role: self.roles[role].currentData() for role in self._wanted_roles()}
        columns = {role: column for role, column in chosen.items() if column is not None}
        where = {name: held for name, held in self._guess.where.items() if name != self._shown_condition}
        if self.where.currentData() is not None:
            values = tuple(filter(None, map(str.strip, self.values.text().split(","))))
            where[self.where.currentData()] = values or (ANY_VALUE,)
        unit = self.unit.currentData()
        return replace(self._guess, columns=columns, time_unit=unit, frame_rate=self._frame_rate, where=where)

    def _choice(self, name: str, choices: list[tuple[str, str | None]]) -> QComboBox:
        box = ChoiceBox(name)
        box.setParent(self)
        for text, meaning in choices:
            box.addItem(text, meaning)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        return box

    def _column_choice(self, name: str, others: list[tuple[str, str | None]]) -> QComboBox:
        return self._choice(name, [*others, *((title, str(n)) for n, title in enumerate(self._titles, 1))])

    def _role_choice(self, role: str) -> QComboBox:
        others: list[tuple[str, str | None]] = [("None", "")]
        if role == "match":
            others = [(_FIND_OUT, None), ("All one match", "")]
        box = self._column_choice(role.replace("_", "'s ").capitalize(), others)
        if role in self._guess.columns:
            self._pick(box, self._guess.columns[role])
        return box

    def _pick(self, box: QComboBox, name: str) -> None:
        box.setCurrentIndex(box.findData(name and str(column_named(name, self._headers, "") + 1)))

    def _other_fields(self) -> list[QWidget]:
        return [self.unit, self.frame_rate, self.where, self.values]

    def _wanted_roles(self) -> tuple[str, ...]:
        return AGENT_ROLES if self.kind.currentIndex() else _KILL_FIELDS

    def _used_columns(self) -> list[int]:
        boxes = [*(self.roles[role] for role in self._wanted_roles()), self.where]
        return [int(box.currentData()) - 1 for box in boxes if box.currentData()]

    def _set_frame_rate(self, rate: float) -> None:
        if not (rate.is_integer() and 1 <= rate <= 1000):
            raise InputError("a frame rate is a whole number from 1 to 1000")
        self._frame_rate = int(rate)
        self.frame_rate.show_value(rate)
        self._update()

    def _arrange(self) -> None:
        roles = [self.kind, *(self.roles[role] for role in self._wanted_roles())]
        places: dict[QWidget, int] = {field: place for place, field in enumerate(roles)}
        places |= {field: place for place, field in enumerate(self._other_fields(), 2 * _FIELDS_ACROSS)}
        for field, title in self._fields.items():
            if field in places:
                down, across = divmod(places[field], _FIELDS_ACROSS)
                self._grid.addWidget(title, 2 * down, across)
                self._grid.addWidget(field, 2 * down + 1, across)
                self._grid.setColumnStretch(across, 1)
            title.setVisible(field in places)
            field.setVisible(field in places)
        wanted = list(places)
        for first, second in zip(wanted, [*wanted[1:], self.rows], strict=True):
            self.setTabOrder(first, second)
        self.values.setEnabled(self.where.currentData() is not None)

    def _show_columns(self) -> None:
        """A wide table shows those in use, and then its first."""
        wanted = dict.fromkeys([*self._used_columns(), *range(len(self._titles))])
        self._shown = sorted(list(wanted)[:_MOST_COLUMNS_SHOWN])
        # The table's own columns share their room by the length of their headers.
        needs = [(title, min(max(len(title), 7), 20)) for title in map(self._titles.__getitem__, self._shown)]
        letters = sum(need for _, need in needs)
        self.rows.columns = [
            Column(self._sheet.noun.title(), 52, "right"),
            *(Column(title, 0.73 * need / letters) for title, need in needs),
            Column("Read as", 0.27),
        ]
        self.rows.horizontalHeader().viewport().update()

    def _update(self) -> None:
        self._arrange()
        self._show_columns()
        self._readings = {}
        is_chosen = False
        try:
            if unset := [role for role in self._wanted_roles()[:2] if not self.roles[role].currentData()]:
                raise InputError(f"choose the column that holds the {' and the '.join(unset)}")
            found = preview(self._sheet, self.options())
        except InputError as error:
            self.show_error(error)
            # The rows that are asked for may lie further down.
            is_chosen = error.place == "--where"
        else:
            self.show_error(None)
            self._note_readings(found)
        self.buttons["Open"].setEnabled(is_chosen or bool(self._readings))
        self.rows.set_rows(len(self._data))

    def _note_readings(self, found: list[Found]) -> None:
        for number, one in enumerate(found, 1):
            match = one.document.match
            which = f"#{number}  " if found[1:] else ""
            for written in match.inputs:
                time = listed_clock(match.tick_of(written), match.tick_rate)
                self._readings[written.line or 0] = f"{which}{time}  {describe_action(written)}"

    def _cells(self, place: int) -> list[Cell]:
        row = self._data[place]
        theme = current_theme()
        reading = self._readings.get(row.line)
        is_left_out = reading is None and bool(self._readings)
        used = [] if is_left_out else self._used_columns()
        cells = [
            Cell(row.cell(column)[:80], None if column in used else theme.muted) for column in self._shown
        ]
        outcome = Cell("left out", theme.muted) if is_left_out else Cell(reading or "", theme.green)
        return [Cell(str(row.line), theme.muted), *cells, outcome]

    def _open(self) -> None:
        """The dialog stays until the whole table is read, so that a fault further down can be mended here."""

        def done(found: list[Found]) -> None:
            read = self._read
            self.accept()
            self.answer(lambda: read(found))

        read = partial(read_matches, self._file, self.options())
        start_reading(self._shell.workspace.jobs, self._file.path, read, done, self.show_error)


def _without_flags(doubts: Iterable[str]) -> str:
    """Here the fields take the place of the flags that a command would need."""
    sentences = (sentence for doubt in doubts for sentence in re.split(r"(?<=\.) ", doubt))
    return " ".join(sentence for sentence in sentences if "--" not in sentence)[:_LONGEST_DOUBT]
