"""The sliders and the was/now table."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QWidget

from debugger.analysis.lab.was_now import Reading, doubts_of, readings
from debugger.model.document.match import Match
from debugger.model.document.tunables import (
    ALWAYS_PINNED,
    POOL_MINIMUM,
    Tunable,
    tunables,
)
from debugger.views.kit.painting import font
from debugger.views.kit.panel import Panel
from debugger.views.kit.readings import ReadingRows
from debugger.views.kit.rows import ROW_HEIGHT
from debugger.views.kit.widgets import column, flat_choice, label, set_dimmed
from debugger.views.shell import Shell
from debugger.views.tuning.slider import TunableRow

_FEWEST_ROWS = 4
_UNFINISHED = "+ The run stops before the mode ends."


class TuningPanel(Panel):
    shows_recording = False

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self._workspace = workspace = shell.workspace
        self.rows: dict[str, TunableRow] = {}
        self.readings: list[Reading] = []
        modes = ("whole match", "from this tick on")
        self.mode = flat_choice(
            "What tuning changes", modes, lambda place: shell.tuning.set_from_cursor(place == 1)
        )
        self.header_widgets = [self.mode]
        self.table = ReadingRows("Was and now", ("was", "now", ""), self._is_stale)
        self.table.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.table.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.unfinished = label(_UNFINISHED, "muted", wrap=True)
        self.unfinished.setFont(font("small"))
        self.unfinished.setContentsMargins(7, 0, 0, 0)
        self.doubts = label("", "warning", wrap=True)
        self.doubts.setFont(font("small"))
        self.doubts.setContentsMargins(7, 0, 0, 0)
        self._first_changed: int | None = None
        self._sliders = column(spacing=4)
        self._sliders.setContentsMargins(7, 2, 7, 0)
        parts = column(self._sliders, spacing=2)
        # Short of room, the table scrolls, so that the sliders and the curve stay in view.
        parts.addWidget(self.table, 200)
        parts.addWidget(self.doubts)
        parts.addWidget(self.unfinished)
        self._extras = [make() for make in shell.tuning_extras]
        for extra in self._extras:
            parts.addWidget(extra, 100)
        parts.addStretch(1)
        content = QWidget()
        content.setLayout(parts)
        scroller = QScrollArea(widgetResizable=True)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroller.setWidget(content)
        self.setLayout(column(scroller))
        self.setContentsMargins(3, 0, 3, 5)
        self.refresh_on(workspace.document_changed, workspace.recording_changed, workspace.baseline_changed)
        self.refresh_on(shell.tuning.changed, workspace.refusal_changed)
        workspace.cursor_changed.connect(self._on_cursor)

    def _on_cursor(self) -> None:
        if self._shell.tuning.from_cursor:
            self.request_refresh()

    def refresh(self) -> None:
        workspace = self._workspace
        for extra in self._extras:
            set_dimmed(extra, workspace.refusal is not None)
        self.mode.setCurrentIndex(int(self._shell.tuning.from_cursor))
        known = _by_name(workspace.match)
        before = _by_name(workspace.baseline.match)
        self._make_rows(
            [
                known[name]
                for name in dict.fromkeys((*ALWAYS_PINNED, *workspace.document.lab.pinned))
                if name in known
            ]
        )
        for name, row in self.rows.items():
            baseline = before[name].value(workspace.baseline.match) if name in before else None
            peak = workspace.baseline.loot.final.pool.peak_busy if name == POOL_MINIMUM else 0
            row.show_value(self._shell.tuning.value(name), baseline, peak)
        self.readings = readings(workspace.baseline, workspace.recording)
        self.doubts.setText(" ".join(doubts_of(workspace.recording)))
        self.doubts.setVisible(bool(self.doubts.text()))
        self.unfinished.setVisible(any(any(reading.unfinished) for reading in self.readings))
        self.table.setMinimumHeight((min(len(self.readings), _FEWEST_ROWS) + 1) * ROW_HEIGHT + 1)
        self.table.setMaximumHeight((len(self.readings) + 1) * ROW_HEIGHT + 1)
        self.table.show_readings(self.readings, workspace.match.name)
        self._scroll_to_changes()

    def _scroll_to_changes(self) -> None:
        first = next((row for row, reading in enumerate(self.readings) if reading.was != reading.now), None)
        if first is not None and first != self._first_changed:
            self.table.verticalScrollBar().setValue(first)
        self._first_changed = first

    def _make_rows(self, wanted: list[Tunable]) -> None:
        if [tunable.name for tunable in wanted] == list(self.rows):
            return
        for row in self.rows.values():
            row.hide()
            row.deleteLater()
        self.rows = {tunable.name: TunableRow(self._shell, tunable) for tunable in wanted}
        for row in self.rows.values():
            self._sliders.addWidget(row)

    def _is_stale(self, reading: Reading) -> bool:
        workspace = self._workspace
        return workspace.is_stale and (reading.is_loot or workspace.recording.match is not workspace.match)


def _by_name(match: Match) -> dict[str, Tunable]:
    return {tunable.name: tunable for tunable in tunables(match)}
