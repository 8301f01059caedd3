"""The chain curve, with its figures by accolade, player and phase."""

from functools import partial

from PySide6.QtCore import QPoint

from debugger.analysis.lab.chain_curve import ChainCurve, Grouping, Part
from debugger.analysis.lab.chain_steps import KILLS
from debugger.analysis.lab.measures import at_most_all, interval_text, percent
from debugger.analysis.lab.statistics import estimate, examples
from debugger.model.basics.wording import counted, number, shared_depth, without_root
from debugger.model.document.tunables import CHAIN_TIME_LIMIT
from debugger.model.recording.tracks import Array as Counts
from debugger.views.kit.rows import Cell, Column
from debugger.views.kit.theme import current_theme
from debugger.views.kit.widgets import column, flat_button, row
from debugger.views.lab.applying import Behind, offer_behind, open_behind
from debugger.views.lab.curve_plot import CurvePlot
from debugger.views.lab.plotting import series_colours
from debugger.views.lab.study_panel import FigureRows, StudyPanel, note
from debugger.views.shell import Shell

VIEWS = ("Accolades", "Players", "Names", "Phases")
_GROUPINGS: dict[str, Grouping] = {"Players": "player", "Names": "name", "Phases": "phase"}
_FIGURES = [Column("", 0.5), Column("count", 50, "right"), Column("of kills", 52, "right")]
_NO_KILLS = "Add eliminations, or open a kill feed."
_INTERVAL = Column("95%", 78, "right")


class CurvePanel(StudyPanel):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.view = VIEWS[0]
        self.length = 2
        self.part: Part | None = None
        self._curve: ChainCurve | None = None
        # What each row of figures is about.
        self._rows: list[tuple[str, int, Part | None]] = []
        self.plot = CurvePlot(shell)
        self.buttons = {v: flat_button(v, partial(self.show_view, v), checkable=True) for v in VIEWS}
        self.verdict = note("")
        self.table = FigureRows("Figures at this limit", _FIGURES, self._cells)
        self.table.row_chosen.connect(self._choose)
        self.table.cell_clicked.connect(self._click)
        self.table.row_activated.connect(partial(self._click, column=2))
        self.table.menu_requested.connect(self._offer)
        self.verdict.setContentsMargins(6, 0, 0, 0)
        side = column(
            row(*self.buttons.values(), None, spacing=0),
            self.verdict,
            self.table,
            spacing=3,
        )
        self._body = body = row(self.plot.widget, side)
        body.setStretch(0, 6)
        self.set_body(body)
        self.refresh_on(shell.workspace.document_changed, shell.workspace.baseline_changed)

    @property
    def _limit(self) -> float:
        return self.shell.workspace.match.chains.chain_time_limit

    def show_view(self, view: str) -> None:
        self.view = view
        self.part = None
        self.request_refresh()

    def refresh(self) -> None:
        study = self.studies.want_curve()
        self._curve = curve = study.result
        if curve is None or not curve.names or not len(curve.gaps):
            self.table.set_rows(0)
            reasons = curve.left_out.sentences() if curve and curve.left_out.chains.count else [_NO_KILLS]
            self.show_hint(study, " ".join(["No one can earn an accolade here yet.", *reasons]))
            return
        self.length = self.length if self.length in curve.names else next(iter(curve.names))
        # Many matches add a column of intervals.
        self._body.setStretch(1, 5 if curve.members[1:] else 4)
        self.buttons["Names"].setVisible(curve.has_many_casts)
        if self.view == "Names" and not curve.has_many_casts:
            self.view = "Players"
        for view, button in self.buttons.items():
            button.setChecked(view == self.view)
        self.verdict.setVisible(self.view != "Accolades")
        self._show_figures(curve)
        self.table.horizontalHeader().viewport().update()
        goals = self.studies.want_goals()
        answer = None if goals.is_running or goals.result is None or self.part else goals.result
        self.plot.show_curve(curve, self.length, self.part, answer)
        kills = counted(int(curve.counts(KILLS).at(self._limit)), "kill")
        how = "sampled" if not curve.is_exact else "coarse clock" if curve.bounds else "exact"
        runs = [f"full runs to {number(curve.end)} s, as accolades feed back"] if curve.by_runs else []
        caveats = curve.left_out.sentences()
        self.show_body(
            curve.members, [CHAIN_TIME_LIMIT], study.is_running, kills, how, *runs, caveats=caveats
        )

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
        limit = self._limit
        _, length, part = self._rows[place]
        return limit, curve.by_match(length, limit, part), curve.by_match(KILLS, limit, part)

    def _cells(self, place: int) -> list[Cell]:
        theme = current_theme()
        curve = self._curve
        assert curve is not None
        _, counts, kills = self._by_match(curve, place)
        found = at_most_all(estimate(counts, kills, are_cases=True))
        rate = Cell(percent(found.mean), theme.blue if curve.members[1:] else None, face="mono")
        colours = series_colours(theme)
        by_length = self.view == "Accolades"
        name, length, _ = self._rows[place]
        return [
            Cell(f"×{length} {name}", None, "dash", colours[place % len(colours)])
            if by_length
            else Cell(name, names=[name]),
            Cell(f"{counts.sum():,}", face="mono"),
            rate,
            Cell(interval_text(found, percent), theme.muted, face="small"),
        ]

    def _choose(self, place: int) -> None:
        _, self.length, self.part = self._rows[place]
        self.request_refresh()

    def _behind(self, place: int) -> Behind:
        assert self._curve is not None
        limit, counts, kills = self._by_match(self._curve, place)
        return Behind(self._curve.members, {CHAIN_TIME_LIMIT: limit}, examples(counts, kills), percent)

    def _click(self, place: int, column: int) -> None:
        if column and place < self.table.count and not self.studies.matches.is_open_match:
            open_behind(self.shell, self._behind(place))

    def _offer(self, place: int, at: QPoint) -> None:
        offer_behind(self.shell, self._behind(place), at)
