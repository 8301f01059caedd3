"""Sweeps any one or two of the match's numbers."""

import json

from PySide6.QtCore import QPoint
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QPushButton, QSizePolicy

from debugger.analysis.lab.measures import Measure, with_interval
from debugger.analysis.lab.sweep import Sweep, sweep_csv, sweep_tree
from debugger.analysis.lab.variations import check_sweep_size, parse_values, titled_numbers, usual_values
from debugger.model.basics.errors import InputError
from debugger.model.basics.wording import counted
from debugger.model.document.tunables import find_tunable
from debugger.views.frame.asking import ask_to_save
from debugger.views.kit.painting import text_width
from debugger.views.kit.rows import Cell, Column
from debugger.views.kit.theme import current_theme
from debugger.views.kit.widgets import ChoiceBox, column, flat_button, flat_choice, label, row, tooltip
from debugger.views.lab.applying import Behind, apply_values, offer_behind, open_behind
from debugger.views.lab.study_panel import FigureRows, StudyPanel
from debugger.views.lab.sweep_plot import SweepPlot
from debugger.views.shell import Shell

_NOTHING = "nothing else"
_HOW = "A,B,C or FROM:TO:STEP"


class _Variation:
    """A number's name and the values to try."""

    def __init__(self, shell: Shell, which: str, extra: list[str]) -> None:
        self._workspace = shell.workspace
        self._extra = extra
        self._titles: dict[str, str] = {}
        self.name = ChoiceBox(f"The {which} number to vary")
        self.name.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.name.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.name.activated.connect(self._propose)
        self.values = QLineEdit()
        self.values.setAccessibleName(f"The {which} number's values")
        self.values.setToolTip(tooltip(_HOW))
        self.values.setMaximumWidth(110)

    def refresh(self) -> None:
        titles = {name: name for name in self._extra} | titled_numbers(self._workspace.match)
        if titles != self._titles:
            self._titles = titles
            chosen = self.name.currentData()
            self.name.clear()
            for name, title in titles.items():
                self.name.addItem(title, name)
            self.name.setCurrentIndex(max(0, self.name.findData(chosen)))
            if chosen not in titles:
                self._propose()

    def read(self) -> dict[str, list[float]]:
        if (name := self.name.currentData()) == _NOTHING:
            return {}
        try:
            values = parse_values(self.values.text())
        except InputError as error:
            raise InputError(error.cause, name) from None
        return {name: list(map(find_tunable(self._workspace.match, name).checked, values))}

    def _propose(self) -> None:
        name = self.name.currentData()
        match = self._workspace.match
        self.values.setEnabled(name != _NOTHING)
        self.values.setText("" if name == _NOTHING else usual_values(find_tunable(match, name), match))


class SweepPanel(StudyPanel):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._sweep: Sweep | None = None
        self._measures: list[Measure] = []
        # The measure of each column after the values.
        self._shown: list[Measure] = []
        self._drawn: object = None
        # A host's size changes the sweep's figures, but not the recording.
        self.refresh_on(shell.workspace.document_changed)
        self.first = _Variation(shell, "first", [])
        self.second = _Variation(shell, "second", [_NOTHING])
        self.run_button = QPushButton("Run")
        for signal in (
            self.run_button.clicked,
            self.first.values.returnPressed,
            self.second.values.returnPressed,
        ):
            signal.connect(self.try_again)
        parts = (
            self.first.name,
            self.first.values,
            label("and", "muted"),
            self.second.name,
            self.second.values,
        )
        self.parts.insertLayout(0, row(label("Vary", "muted"), *parts, self.run_button))
        self.plot = SweepPlot()
        self.measure = flat_choice("Figure to plot", (), lambda _: self.request_refresh())
        self.measure.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.table = FigureRows("Results of the sweep", [Column("value", 0.5)], self._cells)
        self.table.cell_clicked.connect(self._click)
        self.table.row_activated.connect(lambda place: self._click(place, 0))
        self.table.menu_requested.connect(self._offer)
        body = row(column(row(self.measure, None), self.plot.widget, spacing=0), self.table)
        body.setStretch(0, 2)
        body.setStretch(1, 3)
        self.set_body(body)
        self._exports = [
            flat_button("CSV", lambda: self._save("sweep.csv"), "Save as CSV"),
            flat_button("JSON", lambda: self._save("sweep.json"), "Save as JSON"),
        ]
        self.header_widgets += self._exports

    def try_again(self) -> None:
        self.shell.attempt(self.start)

    def start(self) -> None:
        self.first.refresh()
        self.second.refresh()
        first = self.first.read()
        second = self.second.read()
        if first.keys() == second.keys():
            raise InputError("choose two different numbers to vary")
        check_sweep_size(first | second)
        self.studies.run_sweep(first | second)

    def refresh(self) -> None:
        self.first.refresh()
        self.second.refresh()
        sweep = self.studies.sweep.result
        for button in self._exports:
            button.setEnabled(sweep is not None)
        if sweep is not self._sweep:
            self._sweep = sweep
            self._measures = sweep.telling_measures() if sweep else []
            chosen = self.measure.currentText()
            self.measure.clear()
            self.measure.addItems([measure.title for measure in self._measures])
            self.measure.setCurrentText(chosen)
        self.table.set_rows(len(sweep.rows) if sweep else 0, self.table.selected if sweep else None)
        if sweep is None:
            self.show_hint(self.studies.sweep, f"Choose a number, write its values as {_HOW}, and press Run.")
            return
        measure = self._measures[self.measure.currentIndex()]
        size = counted(len(sweep.rows), "combination")
        self._lay_out_table(sweep, measure)
        caveats = sweep.caveats(self._shown)
        self.show_body(sweep.members, sweep.vary, self.studies.is_sweep_stale(), size, caveats=caveats)
        if (drawn := (sweep, measure, current_theme())) != self._drawn:
            self._drawn = drawn
            self.plot.draw(*drawn)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.request_refresh()

    def _lay_out_table(self, sweep: Sweep, chosen: Measure) -> None:
        """The plotted figure comes first, then as many others as fit."""
        columns = [Column(name, min(104, text_width(name, "small") + 14), "right") for name in sweep.vary]
        room = 0.6 * self.width() - 50 - sum(c.width for c in columns)
        self._shown = []
        for measure in [chosen, *(other for other in self._measures if other is not chosen)]:
            has_interval = bool(sweep.members[1:]) and not measure.is_peak
            room -= (width := max(text_width(measure.title, "small") + 14, 140 if has_interval else 60))
            if room >= 0 or measure is chosen:
                columns.append(Column(measure.title, width / 1000, "right"))
                self._shown.append(measure)
        self.table.columns = columns
        self.table.horizontalHeader().viewport().update()

    def _cells(self, place: int) -> list[Cell]:
        assert self._sweep is not None
        theme = current_theme()
        result = self._sweep.rows[place]
        cells = [
            Cell(self._sweep.value_text(*varied), theme.muted, face="mono")
            for varied in result.values.items()
        ]
        for measure in self._shown:
            text = with_interval(result.figures[measure.key], measure.text)
            cells.append(Cell(text, theme.blue if result.scores[1:] else None, face="mono"))
        return cells

    def _behind(self, sweep: Sweep, place: int, measure: Measure) -> Behind:
        result = sweep.rows[place]
        return Behind(sweep.members, result.values, measure.examples(result.scores), measure.text)

    def _click(self, place: int, column: int) -> None:
        if (sweep := self._sweep) is not None and column < len(sweep.vary):
            apply_values(self.shell, sweep.rows[place].values)
        elif sweep is not None:
            measure = self._shown[column - len(sweep.vary)]
            which = "highest" if measure.is_peak else "typical"
            open_behind(self.shell, self._behind(sweep, place, measure), which)

    def _offer(self, place: int, at: QPoint) -> None:
        if self._sweep is not None:
            offer_behind(self.shell, self._behind(self._sweep, place, self._shown[0]), at)

    def _save(self, name: str) -> None:
        if (sweep := self._sweep) is not None and name.endswith(".csv"):
            ask_to_save(self.shell, "Save the sweep", name, lambda: sweep_csv(sweep))
        elif sweep is not None:
            ask_to_save(
                self.shell,
                "Save the sweep",
                name,
                lambda: json.dumps(sweep_tree(sweep), ensure_ascii=False).encode(),
            )


def run_sweep(shell: Shell) -> None:
    panel = shell.docks.show_panel("sweep")
    assert isinstance(panel, SweepPanel)
    panel.start()
