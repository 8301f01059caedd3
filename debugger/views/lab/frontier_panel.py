"""The pool's heat map and frontier, with the settings that meet the pool's goals."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from debugger.analysis.lab.frontier import CREATED, MEAN_IDLE, WORST_TICK, Grid, Setting
from debugger.analysis.lab.goals.solving import Answer
from debugger.analysis.lab.goals.telling import change_line
from debugger.analysis.lab.measures import POOL_COSTS, byte_size, with_interval
from debugger.analysis.lab.pool_settings import SHARED_LIFE_SPAN
from debugger.analysis.lab.scores import Values
from debugger.analysis.lab.statistics import examples
from debugger.model.basics.wording import number, seconds
from debugger.model.document.tunables import POOL_PREWARM, POOL_TUNABLES, with_values
from debugger.views.kit.theme import current_theme
from debugger.views.kit.widgets import column, flat_choice, row
from debugger.views.lab.applying import Behind, apply_values, offer_behind
from debugger.views.lab.frontier_plots import FrontierPlot, HeatMap
from debugger.views.lab.host_size import HostSize
from debugger.views.lab.study_panel import StudyPanel, holding, note, scrolling
from debugger.views.shell import Shell

_LEGEND = "Ring: now. Click a point to apply it."
_WITH_GOALS = "Star: the goals' answer. Ring: now. Grey: over budget. Click a point to apply it."
_NO_BUDGET = "No budget yet. Make one a goal: hosts created, the worst tick, idle hosts or peak bytes."


class FrontierPanel(StudyPanel):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        # The pool's values in the goals' answer.
        self.best: Values = {}
        self._grid: Grid | None = None
        self._drawn: object = None
        self.heat_map = HeatMap()
        self.frontier = FrontierPlot()
        for plot in (self.heat_map, self.frontier):
            plot.pointer.pressed.connect(partial(self._press, plot))
            plot.pointer.hovered.connect(partial(self._hover, plot))
            plot.pointer.menu_requested.connect(partial(self._offer, plot))
            plot.pointer.stepped.connect(self._step)
        shades = (f"Shade: {cost.title.lower()}" for cost in POOL_COSTS)
        self.shade = flat_choice("What the heat map shows", shades, lambda _: self.request_refresh())
        self.prewarm = flat_choice("Hosts made at the start", (), self._choose_prewarm)
        self.readout = note(wrap=False)
        self._shade_range = note(wrap=False)
        plots = row(self.heat_map.widget, self.frontier.widget)
        left = column(row(self.prewarm, self.shade, self._shade_range), plots, self.readout, spacing=0)
        left.setStretch(1, 1)
        body = row(left, self._make_side())
        body.setStretch(0, 1)
        self.set_body(body)
        self.refresh_on(shell.workspace.document_changed, shell.workspace.baseline_changed)

    def _make_side(self) -> QWidget:
        self.host_size = HostSize(self.shell)
        self.advice = note("")
        self.caveat = note("warning")
        self.apply = QPushButton("Apply")
        self.apply.setAccessibleName("Apply the pool's values from the goals")
        self.apply.clicked.connect(lambda: apply_values(self.shell, self.best))
        self.budgets = QPushButton("Budgets…")
        self.budgets.clicked.connect(lambda: self.shell.actions.trigger("lab.goals"))
        buttons = row(self.apply, self.budgets, None)
        side = scrolling(holding(column(self.host_size, self.advice, buttons, self.caveat, None, spacing=4)))
        side.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
        side.setFixedWidth(220)
        return side

    def refresh(self) -> None:
        self.studies.want_pool()
        study = self.studies.pool
        self._grid = grid = study.result
        if grid is None or not grid.peak_busy:
            self.show_hint(study, "Nothing drops loot here yet. Give agents or players a loot entry.")
            return
        goals = self.studies.want_goals()
        answer = None if goals.is_running else goals.result
        self._show_advice(answer, goals.trouble or "Solving the goals…" * goals.is_running)
        self._draw(grid, answer)
        self._hover(self.heat_map, None)
        self.show_body(
            grid.members, POOL_TUNABLES, study.is_running or self.shell.workspace.recording.is_preview
        )

    def _show_advice(self, answer: Answer | None, otherwise: str) -> None:
        self.best = {}
        lines = []
        caveats = [SHARED_LIFE_SPAN]
        if answer is not None:
            trial = answer.trial
            self.best = {name: value for name, value in trial.values.items() if name in POOL_TUNABLES}
            lines = [f"{change_line(trial, name)}." for name in self.best]
            for target in trial.targets:
                if target.measure.source == "pool":
                    figure = with_interval(target.measure.over(trial.after), target.measure.text)
                    lines.append(
                        f"{'Met' if trial.is_met(target) else 'Missed'}: {target.text}, at {figure}."
                    )
            caveats = list(dict.fromkeys([*trial.pool_caveats, *caveats])) if lines else caveats
        self.advice.setText("\n".join(lines) or otherwise or _NO_BUDGET)
        self.caveat.setText("\n".join(caveats))
        self.apply.setEnabled(bool(self.best))

    def _draw(self, grid: Grid, answer: Answer | None) -> None:
        theme = current_theme()
        workspace = self.shell.workspace
        shade = self.shade.currentIndex()
        upwards = WORST_TICK if shade == WORST_TICK else CREATED
        host_bytes = workspace.document.lab.host_bytes
        layer = round(grid.place_of(self._setting)[0])
        if (drawn := (grid, answer, layer, shade, host_bytes, theme)) != self._drawn:
            self._drawn = drawn
            within = grid.within(answer.trial.targets if answer else (), host_bytes)
            self.heat_map.draw(grid, layer, shade, within, theme)
            self.frontier.draw(grid, layer, upwards, host_bytes, within, theme)
            least, most = (number(f(grid.figures[grid.layer(layer), shade]), 1) for f in (min, max))
            self._shade_range.setText(f"{least} (faint) to {most}")
            self.prewarm.clear()
            self.prewarm.addItems([f"Prewarm: {hosts:,}" for hosts in grid.prewarms])
        self.prewarm.setCurrentIndex(layer)
        # The figures of the answer and of the present setting, where they are known.
        best = star = now = None
        if answer is not None and self.best:
            best = Setting.of(with_values(answer.trial.members[0].match, self.best).loot.pool)
            star = [cost.value(answer.trial.after) for cost in POOL_COSTS]
        if grid.setting(cell := grid.nearest_cell(self._setting)) == self._setting:
            now = grid.figures[cell].tolist()
        elif self.studies.matches.is_open_match and not workspace.is_stale:
            result = workspace.recording.loot.run.pool.result
            now = [result.totals.created, result.mean_idle, result.worst_tick]

        def point(costs: list[float] | None) -> list[float] | None:
            return None if costs is None else [costs[MEAN_IDLE] * self.frontier.scale, costs[upwards]]

        self.frontier.mark(point(star), point(now), theme)
        self.heat_map.mark(_on_layer(grid, best, layer), _on_layer(grid, self._setting, layer), theme)

    @property
    def _setting(self) -> Setting:
        return Setting.of(self.shell.workspace.match.loot.pool)

    def _choose_prewarm(self, layer: int) -> None:
        if self._grid is not None:
            apply_values(self.shell, {POOL_PREWARM: self._grid.prewarms[layer]})

    def _press(self, plot: HeatMap | FrontierPlot, at: QPointF) -> None:
        if self._grid is not None:
            apply_values(self.shell, self._grid.setting(plot.cell_near(at)).values)

    def _step(self, across: int, up: int) -> None:
        if (grid := self._grid) is not None:
            apply_values(self.shell, grid.setting(grid.nearest_cell(self._setting, across, up)).values)

    def _hover(self, plot: HeatMap | FrontierPlot, at: QPointF | None) -> None:
        if at is None or self._grid is None:
            self.readout.setText(_WITH_GOALS if self.best else _LEGEND)
            return
        cell = plot.cell_near(at)
        prewarm, life_span, minimum = self._grid.setting(cell)
        created, idle, worst = self._grid.figures[cell]
        size = self.shell.workspace.document.lab.host_bytes
        setting = f"{seconds(life_span)}, minimum {minimum:,}" + f", prewarm {prewarm:,}" * bool(prewarm)
        held = f"{number(idle, 1)} idle" + f", or {byte_size(idle * size)}" * bool(size)
        self.readout.setText(
            f"{setting}: {number(created, 1)} created, {worst:,.0f} in the worst tick, {held}"
        )

    def _offer(self, plot: HeatMap | FrontierPlot, at: QPointF | None, where: QPoint) -> None:
        if (grid := self._grid) is not None:
            cell = grid.nearest_cell(self._setting) if at is None else plot.cell_near(at)
            shade = self.shade.currentIndex()
            found = examples(grid.by_match[:, cell, shade], np.ones(len(grid.members)))
            title = POOL_COSTS[shade].title.lower()
            behind = Behind(
                grid.members, grid.setting(cell).values, found, lambda v: f"{title} {number(v, 1)}"
            )
            offer_behind(self.shell, behind, where)


def _on_layer(grid: Grid, setting: Setting | None, layer: int) -> list[float] | None:
    """A setting's place on the heat map of one prewarm. None if another prewarm is nearer to its own."""
    if setting is None:
        return None
    depth, across, up = grid.place_of(setting)
    return [across + 0.5, up + 0.5] if round(depth) == layer else None
