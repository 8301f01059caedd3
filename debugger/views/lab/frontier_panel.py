"""The pool's heat map and frontier, a budget, and the best setting within it."""

import math
from functools import partial

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtWidgets import QPushButton, QScrollArea

from debugger.analysis.lab import advice
from debugger.analysis.lab.advice import Budget, best_cell
from debugger.analysis.lab.frontier import CREATED, WORST_TICK, Grid
from debugger.analysis.lab.pool_replay import result_of_recording
from debugger.analysis.lab.statistics import examples
from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_NUMBER
from debugger.model.basics.wording import number
from debugger.model.document.match import Match
from debugger.model.document.tunables import POOL_TUNABLES
from debugger.views.kit.number_field import NumberField
from debugger.views.kit.theme import current_theme
from debugger.views.kit.widgets import column, flat_choice, label, row, set_tone
from debugger.views.lab.applying import Behind, apply_values, offer_behind, open_behind
from debugger.views.lab.frontier_plots import FrontierPlot, HeatMap
from debugger.views.lab.study_panel import StudyPanel, holding, note
from debugger.views.shell import Shell

# In the order of the grid's figures.
_FIGURES = ("hosts created", "mean idle", "worst tick")
_LEGEND = "Star: best. Ring: now. Grey: over budget. Click a point to apply it."


class FrontierPanel(StudyPanel):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.budget = Budget(CREATED)
        self._is_budget_typed = False
        self.best: int | None = None
        self._grid: Grid | None = None
        self._drawn: object = None
        self.heat_map, self.frontier = HeatMap(), FrontierPlot()
        for plot in (self.heat_map, self.frontier):
            plot.pointer.pressed.connect(partial(self._press, plot))
            plot.pointer.hovered.connect(partial(self._hover, plot))
            plot.pointer.menu_requested.connect(partial(self._offer, plot))
            plot.pointer.stepped.connect(self._step)
        self.shade = flat_choice(
            "What the heat map shows",
            (f"Shade: {name}" for name in _FIGURES),
            lambda _: self.request_refresh(),
        )
        self.readout, self._shade_range = note(wrap=False), note(wrap=False)
        plots = row(self.heat_map.widget, self.frontier.widget)
        left = column(row(self.shade, self._shade_range), plots, self.readout, spacing=0)
        left.setStretch(1, 1)
        body = row(left, self._make_side())
        body.setStretch(0, 1)
        self.set_body(body)
        self.refresh_on(shell.workspace.document_changed, shell.workspace.baseline_changed)

    def _make_side(self) -> QScrollArea:
        self.figure = flat_choice(
            "What the budget limits",
            (f"Budget: {name}" for name in _FIGURES),
            self.choose_figure,
        )
        self.most = NumberField("Budget", self.set_budget)
        self.host_size = NumberField("A host's size in bytes, or 0 if unknown", self._set_host_size, "B")
        for field in (self.most, self.host_size):
            field.setFixedSize(64, 22)
        self.advice, self.caveat = note(""), note()
        self.apply, self.open = QPushButton("Apply"), QPushButton("Open a match")
        self.apply.setAccessibleName("Apply the best setting")
        self.apply.clicked.connect(lambda: self._apply(self.best))
        self.open.clicked.connect(self._open_best)
        budget = row(self.figure, None, label("≤", "muted"), self.most, spacing=4)
        size = row(label("Size of a host", "muted"), None, self.host_size)
        size.setContentsMargins(7, 0, 0, 0)
        words = column(self.advice, row(self.apply, self.open, None), self.caveat, None, spacing=4)
        words.setContentsMargins(7, 0, 0, 0)
        side = QScrollArea(widgetResizable=True)
        side.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        side.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        side.setWidget(holding(column(budget, size, words, spacing=3)))
        side.setFixedWidth(250)
        return side

    def refresh(self) -> None:
        self.studies.want_pool()
        study, workspace = self.studies.pool, self.shell.workspace
        self._grid = grid = study.result[0] if study.result else None
        if grid is None or not grid.figures[:, CREATED].any():
            self.show_hint(study, "Nothing drops loot here yet. Give agents or players a loot entry.")
            return
        host_bytes = workspace.document.lab.host_bytes
        if not self._is_budget_typed:
            self.budget = self._baseline_budget(grid)
        self.best = best_cell(grid, self.budget)
        self._draw(grid, host_bytes)
        self.figure.setCurrentIndex(self.budget.figure)
        self.most.show_value(self.budget.most)
        self.host_size.show_value(host_bytes)
        self.advice.setText(advice.describe_advice(grid, self.budget, host_bytes))
        self.apply.setEnabled(self.best is not None)
        self.open.setVisible(self.best is not None and not self.studies.matches.is_open_match)
        self._show_caveat(grid)
        self.readout.setText(_LEGEND)
        self.show_body(grid.members, POOL_TUNABLES, study.is_running or workspace.recording.is_preview)

    def _draw(self, grid: Grid, host_bytes: int) -> None:
        theme, shade, workspace = current_theme(), self.shade.currentIndex(), self.shell.workspace
        if (drawn := (grid, self.budget, shade, host_bytes, theme)) != self._drawn:
            self._drawn, within = drawn, grid.figures[:, self.budget.figure] <= self.budget.most
            self.heat_map.draw(grid, shade, within, theme)
            self.frontier.draw(grid, host_bytes, within, theme)
            least, most = (number(f(grid.figures[:, shade]), 1) for f in (min, max))
            self._shade_range.setText(f"from {least} (faint) to {most} (strong)")
        setting = workspace.match.loot.pool.idle_life_span, workspace.match.loot.pool.minimum
        self.heat_map.mark(self.best, HeatMap.place_of(grid, *setting), theme)
        now = None if (cell := grid.cell_of(*setting)) is None else self.frontier.places[cell]
        if now is None and self.studies.matches.is_open_match and not workspace.is_stale:
            result = workspace.recording.derived(result_of_recording)
            now = [result.mean_idle * self.frontier.scale, result.totals.created]
        self.frontier.mark(self.best, now, theme)

    def _show_caveat(self, grid: Grid) -> None:
        study = self.studies.alternatives
        changes = [
            f"With {other.name}: {other.value}, {change}."
            for other in study.result or ()
            if (change := advice.dependence(grid, other, self.budget))
        ]
        if changes:
            text = "\n".join(["This rests on assumed rules.", *changes])
        elif study.result is not None:
            text = "This holds with any one of the assumed reuse, release and roll changed."
        else:
            text = f"The assumed reuse, release and roll are {'not' if study.trouble else 'being'} checked."
        self.caveat.setText(text)
        set_tone(self.caveat, "warning" if changes else "muted")

    def choose_figure(self, figure: int) -> None:
        """A number typed for one figure means nothing for another."""
        if figure != self.budget.figure:
            self.budget, self._is_budget_typed = Budget(figure), False
            self.request_refresh()

    def set_budget(self, most: float) -> None:
        if most < 0:
            raise InputError("a budget cannot be negative")
        self.budget, self._is_budget_typed = Budget(self.budget.figure, most), True
        self.request_refresh()

    def _baseline_budget(self, grid: Grid) -> Budget:
        """What the baseline's cell spends: always within reach, and not moved by Apply."""
        cell = _nearest_cell(grid, self.shell.workspace.baseline.match)
        return Budget(self.budget.figure, math.ceil(grid.figures[cell, self.budget.figure]))

    def _set_host_size(self, size: float) -> None:
        if size != int(size) or not 0 <= size <= MAX_NUMBER:
            raise InputError(f"a host's size is a whole number of bytes, up to {MAX_NUMBER:,.0f}")
        document = self.shell.workspace.document
        sized = replace(document, lab=replace(document.lab, host_bytes=int(size)))
        self.shell.workspace.edit("Set a host's size", sized)

    def _apply(self, cell: int | None) -> None:
        if self._grid is not None and cell is not None:
            apply_values(self.shell, self._grid.values(cell))

    def _press(self, plot: HeatMap | FrontierPlot, at: QPointF) -> None:
        self._apply(plot.cell_near(at))

    def _step(self, across: int, up: int) -> None:
        if self._grid is not None:
            self._apply(_nearest_cell(self._grid, self.shell.workspace.match, across, up))

    def _hover(self, plot: HeatMap | FrontierPlot, at: QPointF | None) -> None:
        text, grid = _LEGEND, self._grid
        if at is not None and grid is not None:
            cell, size = plot.cell_near(at), self.shell.workspace.document.lab.host_bytes
            text = f"{advice.describe_setting(grid, cell)}: {advice.describe_figures(grid, cell, size)}"
        self.readout.setText(text)

    def _behind(self, grid: Grid, cell: int) -> Behind:
        figure = self.budget.figure
        found = examples(grid.by_match[:, cell, figure], np.ones(len(grid.members)))
        return Behind(grid.members, grid.values(cell), found, lambda v: f"{_FIGURES[figure]} {number(v, 1)}")

    def _offer(self, plot: HeatMap | FrontierPlot, at: QPointF | None, where: QPoint) -> None:
        if (grid := self._grid) is not None:
            cell = _nearest_cell(grid, self.shell.workspace.match) if at is None else plot.cell_near(at)
            offer_behind(self.shell, self._behind(grid, cell), where)

    def _open_best(self) -> None:
        if self._grid is not None and self.best is not None:
            which = "highest" if self.budget.figure == WORST_TICK else "typical"
            open_behind(self.shell, self._behind(self._grid, self.best), which)


def _nearest_cell(grid: Grid, match: Match, across: int = 0, up: int = 0) -> int:
    """To the match's setting, after so many steps."""
    x, y = HeatMap.place_of(grid, match.loot.pool.idle_life_span, match.loot.pool.minimum)
    shape = len(grid.life_spans), len(grid.minimums)
    place = math.ceil(x + across) - 1, math.ceil(y + up) - 1
    return int(np.ravel_multi_index(place, shape, mode="clip"))
