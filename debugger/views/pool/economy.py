"""The open match's loot as an economy: totals, and any one of them minute by minute and phase by phase."""

from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt

from debugger.analysis.lab.economy import QUANTITIES, Economy, PhaseShare
from debugger.analysis.systems.system import flow_run_of
from debugger.model.basics.columns import Array
from debugger.model.basics.wording import number, shared_depth, without_root
from debugger.model.recording.recording import Recording
from debugger.views.kit.panel import Panel
from debugger.views.kit.rows import ROW_HEIGHT, Cell, Column, RowView
from debugger.views.kit.theme import Theme, current_theme, faded
from debugger.views.kit.widgets import column, row
from debugger.views.lab.plotting import Pointer, lab_plot, title_axes
from debugger.views.lab.study_panel import note
from debugger.views.shell import Shell

_AMOUNTS = [Column("total", 64, "right"), Column("a minute", 64, "right"), Column("was", 60, "right")]
_KEY = "Bars: now. Dashed: the baseline. Click to go there."
_EMPTY = "No loot drops in this match. Add an entry under Rules > Loot drops."


class _Accounts(NamedTuple):
    totals: dict[str, float]
    # In minutes: where each bar begins, and then the match's end.
    edges: Array
    by_minute: dict[str, Array]
    by_phase: dict[str, PhaseShare]
    ticks_a_minute: int

    def a_minute(self, key: str, phase: str | None = None) -> float | None:
        """Over the match, or over the time in a phase. None for a phase that had none."""
        if phase is None:
            return float(self.totals[key] / self.edges[-1])
        share = self.by_phase.get(phase)
        return share.amounts[key] * self.ticks_a_minute / share.ticks if share and share.ticks else None


def _accounts_of(recording: Recording) -> _Accounts:
    economy = Economy(recording.loot.run.drops)
    minute = 60 * recording.match.tick_rate
    # The last tick alone makes no minute of its own.
    edges = np.append(np.arange(0, max(1, recording.last_tick), minute), recording.last_tick + 1)
    phases = {share.tag: share for share in economy.by_phase(flow_run_of(recording)).values() if share.ticks}
    return _Accounts(economy.totals(), edges / minute, economy.between(edges), phases, minute)


class EconomyPanel(Panel):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._workspace = workspace = shell.workspace
        self.key = next(iter(QUANTITIES))
        self._now = self._was = workspace.baseline.derived(_accounts_of)
        self.table = RowView("The loot's totals", [Column("", 0.5), *_AMOUNTS], self._total_cells)
        self.table.empty_text = _EMPTY
        self.table.setFixedHeight((len(QUANTITIES) + 1) * ROW_HEIGHT + 2)
        self.table.row_chosen.connect(self._choose)
        self.phases = RowView("The same by phase", [Column("", 0.5), *_AMOUNTS], self._phase_cells)
        self.phases.empty_text = "No phase is ever active."
        self.plot = lab_plot("The chosen total, minute by minute")
        self.bars = pg.BarGraphItem(x0=[], x1=[], height=[], pen=None)
        self._ghost = pg.PlotCurveItem()
        self._cursor = pg.InfiniteLine(angle=90)
        for item in (self.bars, self._ghost, self._cursor):
            self.plot.addItem(item)
        self.pointer = Pointer(self.plot)
        self.pointer.pressed.connect(self._seek)
        self.pointer.stepped.connect(lambda across, _: self._seek(QPointF(self._cursor.value() + across, 0)))
        key = note(wrap=False)
        key.setText(_KEY)
        chart = column(self.plot, key, spacing=0)
        chart.setStretch(0, 1)
        parts = row(column(self.table, self.phases, spacing=2), chart, spacing=10)
        parts.setStretch(0, 1)
        parts.setStretch(1, 1)
        self.setLayout(parts)
        self.setContentsMargins(3, 0, 8, 5)
        self.refresh_on(workspace.recording_changed, workspace.baseline_changed)
        workspace.cursor_changed.connect(self._show_cursor)

    def refresh(self) -> None:
        recording = self._workspace.recording
        self._now = recording.derived(_accounts_of)
        self._was = self._workspace.baseline.derived(_accounts_of)
        has_loot = bool(self._now.totals["drops"] or self._was.totals["drops"])
        self.table.columns[0] = Column(f"in {recording.match.name or 'the open match'}", 0.5)
        self.phases.columns[0] = Column(f"{QUANTITIES[self.key]} in", 0.5)
        self.table.set_rows(len(QUANTITIES) * has_loot, list(QUANTITIES).index(self.key))
        self.phases.set_rows(len(self._now.by_phase))
        for table in (self.table, self.phases):
            table.horizontalHeader().viewport().update()
        self._draw(current_theme())
        self._show_cursor()
        self.set_caption("stale, updating…" if recording.is_preview else "“was” is the baseline, a minute")

    def _draw(self, theme: Theme) -> None:
        edges = self._now.edges
        heights = self._now.by_minute[self.key]
        old = self._was.by_minute[self.key]
        margins = 0.04 * np.diff(edges)
        self.bars.setOpts(
            x0=edges[:-1] + margins, x1=edges[1:] - margins, height=heights, brush=faded(theme.blue, 0.7)
        )
        self._ghost.setData(
            self._was.edges, old, stepMode="center", pen=pg.mkPen(theme.text, style=Qt.PenStyle.DashLine)
        )
        self._ghost.setVisible(not np.array_equal(old, heights))
        self._cursor.setPen(pg.mkPen(theme.cursor))
        title_axes(self.plot, theme, "Minute", QUANTITIES[self.key])
        low = min(0, heights.min(), old.min())
        self.plot.setRange(
            xRange=(0, edges[-1]), yRange=(low, 1.08 * max(1, heights.max(), old.max())), padding=0
        )

    def _show_cursor(self) -> None:
        if self.is_seen():
            self._cursor.setValue(self._workspace.cursor.tick / self._now.ticks_a_minute)
        else:
            self.request_refresh()

    def _seek(self, at: QPointF) -> None:
        self._workspace.seek(round(at.x() * self._now.ticks_a_minute))

    def _choose(self, place: int) -> None:
        self.key = list(QUANTITIES)[place]
        self.request_refresh()

    def _total_cells(self, place: int) -> list[Cell]:
        key = list(QUANTITIES)[place]
        return self._cells(QUANTITIES[key], self._now.totals[key], key, None)

    def _phase_cells(self, place: int) -> list[Cell]:
        phases = self._now.by_phase
        tag = list(phases)[place]
        return self._cells(
            without_root(tag, shared_depth(phases)), phases[tag].amounts[self.key], self.key, tag
        )

    def _cells(self, name: str, total: float, key: str, phase: str | None) -> list[Cell]:
        theme = current_theme()
        now, was = (accounts.a_minute(key, phase) for accounts in (self._now, self._was))
        return [
            Cell(name),
            Cell(number(total, 1), face="mono"),
            Cell(number(now or 0, 1), None if now == was else theme.orange, face="mono"),
            Cell("–" if was is None else number(was, 1), theme.muted, face="mono"),
        ]
