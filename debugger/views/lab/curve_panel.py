"""The chain curve, with its figures by accolade, player and phase, and the limits that meet a target."""

from functools import partial

from PySide6.QtCore import QPoint

from debugger.analysis.lab.chain_curve import ChainCurve, Grouping, Part
from debugger.analysis.lab.chain_steps import KILLS
from debugger.analysis.lab.measures import at_most_all, interval_text, percent
from debugger.analysis.lab.solving import AIMS, Goal, LimitRange, describe_range, describe_solution, solve
from debugger.analysis.lab.statistics import estimate, examples
from debugger.model.basics.errors import InputError
from debugger.model.basics.wording import counted, number, shared_depth, without_root
from debugger.model.document.tunables import CHAIN_TIME_LIMIT
from debugger.model.recording.tracks import Array as Counts
from debugger.views.kit.number_field import NumberField
from debugger.views.kit.rows import Cell, Column
from debugger.views.kit.theme import current_theme
from debugger.views.kit.widgets import column, flat_button, flat_choice, row
from debugger.views.lab.applying import Behind, apply_values, offer_behind, open_behind
from debugger.views.lab.curve_plot import CurvePlot
from debugger.views.lab.plotting import series_colours
from debugger.views.lab.study_panel import FigureRows, StudyPanel, holding, note
from debugger.views.shell import Shell

VIEWS = ("Accolades", "Players", "Names", "Phases", "Target")
_GROUPINGS: dict[str, Grouping] = {"Players": "player", "Names": "name", "Phases": "phase"}
_FIGURES = [Column("", 0.5), Column("count", 50, "right"), Column("of kills", 52, "right")]
_INTERVAL = Column("95%", 78, "right")
_RANGES = [Column("ChainTimeLimit", 0.5), Column("try", 62, "right"), Column("gives", 46, "right")]


class CurvePanel(StudyPanel):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.view, self.length, self.target = VIEWS[0], 2, Goal()
        self.part: Part | None = None
        self.ranges: list[LimitRange] = []
        self._curve: ChainCurve | None = None
        # What each row of figures is about.
        self._rows: list[tuple[str, int, Part | None]] = []
        self.plot = CurvePlot(shell)
        self.buttons = {v: flat_button(v, partial(self.show_view, v), checkable=True) for v in VIEWS}
        self.aim = flat_choice(
            "Kind of target", AIMS, lambda place: self._aim(Goal(AIMS[place], self.target.percent))
        )
        self.percent = NumberField("Target, in percent of kills", self._aim_at, "%")
        self.percent.setFixedSize(60, 22)
        self._subject = note("", wrap=False)
        self._target_row = holding(row(self._subject, self.aim, self.percent, spacing=2))
        self.verdict = note("")
        self.table = FigureRows("Figures at this limit", _FIGURES, self._cells)
        self.table.row_chosen.connect(self._choose)
        self.table.cell_clicked.connect(self._click)
        self.table.row_activated.connect(partial(self._click, column=2))
        self.table.menu_requested.connect(self._offer)
        for widget in (self._target_row, self.verdict):
            widget.setContentsMargins(6, 0, 0, 0)
        side = column(
            row(*self.buttons.values(), None, spacing=0),
            self._target_row,
            self.verdict,
            self.table,
            spacing=3,
        )
        self._body = body = row(self.plot.widget, side)
        body.setStretch(0, 6)
        self.set_body(body)

    @property
    def _limit(self) -> float:
        return self.shell.workspace.match.chains.chain_time_limit

    def show_view(self, view: str) -> None:
        """A chosen player or phase carries over to the target, which is then solved for them."""
        self.view, self.part = view, self.part if view == "Target" else None
        self.request_refresh()

    def refresh(self) -> None:
        study = self.studies.want_curve()
        self._curve = curve = study.result
        if curve is None or not curve.names or not len(curve.gaps):
            self.table.set_rows(0)
            self.show_hint(
                study, "No one can earn an accolade here yet. Add eliminations, or open a kill feed."
            )
            return
        self.length = self.length if self.length in curve.names else next(iter(curve.names))
        # Many matches add a column of intervals.
        self._body.setStretch(1, 5 if curve.members[1:] else 4)
        self.buttons["Names"].setVisible(curve.has_many_casts)
        if self.view == "Names" and not curve.has_many_casts:
            self.view = "Players"
        solving = self.view == "Target"
        for view, button in self.buttons.items():
            button.setChecked(view == self.view)
        self._target_row.setVisible(solving)
        self.verdict.setVisible(self.view != "Accolades")
        (self._show_ranges if solving else self._show_figures)(curve)
        self.table.horizontalHeader().viewport().update()
        self.plot.show_curve(curve, self.length, self.part, self.target if solving else None)
        kills = counted(int(curve.counts(KILLS).at(self._limit)), "kill")
        how = "sampled" if not curve.is_exact else "coarse clock" if curve.bounds else "exact"
        runs = [f"full runs to {number(curve.end)} s, as accolades feed back"] if curve.by_runs else []
        self.show_body(curve.members, [CHAIN_TIME_LIMIT], study.is_running, kills, how, *runs)

    def _show_ranges(self, curve: ChainCurve) -> None:
        rates = curve.rates(self.length, self.part)
        solution = solve(rates, self.target)
        self.ranges = solution.ranges
        self._subject.setText(curve.names[self.length] + (f", {self.part[1]}" if self.part else ""))
        self.aim.setCurrentText(self.target.aim)
        self.percent.show_value(self.target.percent)
        self.verdict.setText(describe_solution(solution, self.target))
        self.table.columns, self.table.empty_text = _RANGES, "Try another target."
        inside = (place for place, r in enumerate(self.ranges) if r.low <= self._limit < r.high)
        self.table.set_rows(len(self.ranges), next(inside, None))

    def _show_figures(self, curve: ChainCurve) -> None:
        self._rows = [(name, length, None) for length, name in curve.names.items()]
        if self.view != "Accolades":
            grouping = _GROUPINGS[self.view]
            kills = curve.by_group(KILLS, self._limit, grouping)
            depth = shared_depth(kills) if grouping == "phase" else 0
            names = sorted(kills, key=kills.__getitem__, reverse=True)
            self._rows = [("All", self.length, None)]
            self._rows += [(without_root(name, depth), self.length, (grouping, name)) for name in names]
            joined = ". All who share a name count as one" if grouping == "name" else ""
            self.verdict.setText(
                f"{curve.names[self.length]} at {number(self._limit)} s, by {grouping}{joined}"
            )
        about = [(length, part) for _, length, part in self._rows]
        self.part = self.part if (self.length, self.part) in about else None
        self.table.columns = [*_FIGURES, _INTERVAL] if curve.members[1:] else _FIGURES
        self.table.empty_text = f"This curve ends at {number(curve.end)} s. Lower the limit."
        self.table.set_rows(len(about) * (self._limit < curve.end), about.index((self.length, self.part)))

    def _by_match(self, curve: ChainCurve, place: int) -> tuple[float, Counts, Counts]:
        """The limit that a row is about, and each match's accolades and kills there."""
        if self.table.columns is _RANGES:
            limit, length, part = self.ranges[place].choice, self.length, self.part
        else:
            limit, (_, length, part) = self._limit, self._rows[place]
        return limit, curve.by_match(length, limit, part), curve.by_match(KILLS, limit, part)

    def _cells(self, place: int) -> list[Cell]:
        theme, curve = current_theme(), self._curve
        assert curve is not None
        limit, counts, kills = self._by_match(curve, place)
        found = at_most_all(estimate(counts, kills, are_cases=True))
        rate = Cell(percent(found.mean), theme.blue if curve.members[1:] else None, face="mono")
        if self.table.columns is _RANGES:
            return [
                Cell(describe_range(self.ranges[place])),
                Cell(f"{number(limit, 6)} s", face="mono"),
                rate,
            ]
        colours, by_length = series_colours(theme), self.view == "Accolades"
        name, length, _ = self._rows[place]
        return [
            Cell(f"×{length} {name}", None, "dash", colours[place % len(colours)])
            if by_length
            else Cell(name),
            Cell(f"{counts.sum():,}", face="mono"),
            rate,
            Cell(interval_text(found, percent), theme.muted, face="small"),
        ]

    def _choose(self, place: int) -> None:
        if self.table.columns is _RANGES:
            apply_values(self.shell, {CHAIN_TIME_LIMIT: self.ranges[place].choice})
        else:
            _, self.length, self.part = self._rows[place]
            self.request_refresh()

    def _behind(self, place: int) -> Behind:
        assert self._curve is not None
        limit, counts, kills = self._by_match(self._curve, place)
        return Behind(self._curve.members, {CHAIN_TIME_LIMIT: limit}, examples(counts, kills), percent)

    def _click(self, place: int, column: int) -> None:
        is_figure = column >= (2 if self.table.columns is _RANGES else 1)
        if is_figure and place < self.table.count and not self.studies.matches.is_open_match:
            open_behind(self.shell, self._behind(place))

    def _offer(self, place: int, at: QPoint) -> None:
        offer_behind(self.shell, self._behind(place), at)

    def _aim_at(self, value: float) -> None:
        if not 0 <= value <= 100:
            raise InputError("a share of kills is from 0 to 100%")
        self._aim(Goal(self.target.aim, value))

    def _aim(self, target: Goal) -> None:
        self.target = target
        self.request_refresh()
