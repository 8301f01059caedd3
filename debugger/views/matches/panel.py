"""Every listed match with its verdict, grouped by what went wrong. A click opens one."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from debugger.analysis.checks.batch import Checked, groups_of, summary_of, unchecked_summary
from debugger.formats.importing import ImportOptions
from debugger.model.basics.wording import clock, counted
from debugger.model.document.checks import Severity
from debugger.views.checks.indicators import GLYPHS, colour_of
from debugger.views.files.opening import ask_for_list_rules, open_listed
from debugger.views.files.state import state_of
from debugger.views.kit.panel import Panel
from debugger.views.kit.rows import Cell, Column, RowView
from debugger.views.kit.theme import current_theme
from debugger.views.kit.widgets import column, flat_button, label, tooltip
from debugger.views.shell import Shell

_COLUMNS = (
    Column("Match", 0.45),
    Column("Began", 142),
    Column("Map", 0.15),
    Column("Length", 56, "right"),
    Column("Verdict", 0.4),
)
_HINT = "Drop a folder of logs on the window, with the match file of their rules if you have one."
_INDENT = 14
_SUMMARY_LINES = 2
_TO_THE_SECOND = len("2026-03-09 20:00:00")


class Heading(NamedTuple):
    title: str
    # None for the matches that are clean.
    severity: Severity | None
    code: str


class MatchRow(NamedTuple):
    heading: Heading
    size: int
    # None for the heading's own row.
    result: Checked | None = None


class _GroupedRows(RowView):
    """A heading is one cell, as wide as the table."""

    def paint_cells(
        self, painter: QPainter, y: float, cells: Sequence[Cell], spans: list[tuple[float, float]]
    ) -> None:
        whole = [(spans[0][0], sum(width for _, width in spans))]
        super().paint_cells(painter, y, cells, whole if len(cells) == 1 else spans)


class MatchesPanel(Panel):
    shows_recording = False

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self._list = state_of(shell).match_list
        self._rows: list[MatchRow] = []
        self._folded: set[Heading] = set()
        self._chosen: MatchRow | None = None
        choose_rules = partial(shell.attempt, partial(ask_for_list_rules, shell))
        self._rules = flat_button("Rules…", choose_rules, "Check these matches against other rules")
        folder = flat_button("Folder…", partial(shell.actions.trigger, "file.open_folder"), "Check a folder")
        self.header_widgets = [self._rules, folder]
        self.summary = label(tone="muted", wrap=True)
        self.summary.setMaximumHeight(_SUMMARY_LINES * self.summary.fontMetrics().lineSpacing())
        self.summary.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.summary.setMinimumWidth(1)
        self.summary.setContentsMargins(7, 0, 4, 0)
        self.rows = _GroupedRows("Matches", _COLUMNS, self._cells)
        self.rows.row_chosen.connect(self._choose)
        self.rows.row_activated.connect(self._fold)
        layout = column(self.rows, self.summary, spacing=2)
        layout.setContentsMargins(4, 0, 4, 4)
        self.setLayout(layout)
        self.refresh_on(self._list.changed)

    def refresh(self) -> None:
        listed = self._list
        results = listed.results
        self._rows = self._grouped(results)
        self.rows.empty_text = "Checking…" if listed.is_checking else _HINT
        self.rows.set_rows(len(self._rows), self._selected())
        self._rules.setVisible(bool(listed.places))
        unchecked = unchecked_summary(results)
        self.summary.setText(unchecked)
        self.summary.setToolTip(tooltip(unchecked_summary(results, "\n")))
        self.summary.setVisible(bool(unchecked))
        self.rows.setAccessibleDescription(summary_of(results))
        self.set_caption(self._caption())

    def _caption(self) -> str:
        listed = self._list
        if not listed.places:
            return ""
        progress = "" if listed.is_complete else " so far" if listed.is_checking else ", stopped early"
        clean = sum(result.is_clean for result in listed.results)
        tally = f"{clean:,} of {counted(len(listed.results), 'match', 'matches')} clean{progress}"
        place = listed.places[0].name if len(listed.places) == 1 else "dropped files"
        return " · ".join((tally, _rules_of(listed.options), place))

    def _grouped(self, results: list[Checked]) -> list[MatchRow]:
        groups = {Heading(each.title, each.severity, each.code): each.matches for each in groups_of(results)}
        groups[Heading("Clean", None, "")] = [result for result in results if result.is_clean]
        rows = []
        for heading, members in groups.items():
            rows += [MatchRow(heading, len(members))] if members else []
            rows += [] if heading in self._folded else [MatchRow(heading, 1, result) for result in members]
        return rows

    def _selected(self) -> int | None:
        """The row that was chosen while it is listed, or else the open match's."""
        chosen = self._chosen
        shown = [place for place, row in enumerate(self._rows) if self._is_shown(row)]
        return next(
            (place for place, row in enumerate(self._rows) if chosen and _is_same(row, chosen)),
            shown[0] if shown else None,
        )

    def _is_shown(self, row: MatchRow) -> bool:
        return row.result is not None and (row.result.file, row.result.number) == self._list.shown

    def _cells(self, place: int) -> Sequence[Cell]:
        theme = current_theme()
        heading, size, result = self._rows[place]
        if result is None:
            severity = heading.severity
            glyph = "dash" if severity is None else GLYPHS[severity]
            colour = theme.muted if severity is None else colour_of(severity)
            title = f"{heading.title}, {size:,}{' …' * (heading in self._folded)}"
            return (Cell(title, None, glyph, colour, face="bold"),)
        name = Cell(
            self._name(result), theme.blue if self._is_shown(self._rows[place]) else None, indent=_INDENT
        )
        if result.refusal:
            return name, *[Cell("")] * 3, Cell(result.refusal.removeprefix(f"{result.file}: "))
        return (
            name,
            Cell(result.started_at[:_TO_THE_SECOND], theme.muted),
            Cell(result.title),
            Cell(clock(int(result.seconds))),
            Cell(result.verdict, theme.muted if result.is_clean else None),
        )

    def _name(self, result: Checked) -> str:
        path = Path(result.file)
        folder = next((place for place in self._list.places if place in path.parents), path.parent)
        return path.relative_to(folder).as_posix() + f", match {result.number}" * (result.total > 1)

    def _choose(self, place: int) -> None:
        self._chosen = row = self._rows[place]
        if row.result is not None and not self._is_shown(row):
            self._shell.attempt(partial(open_listed, self._shell, Path(row.result.file), row.result.number))

    def _fold(self, place: int) -> None:
        row = self._rows[place]
        if row.result is None:
            self._folded ^= {row.heading}
            self.request_refresh()
        else:
            self._choose(place)


def _rules_of(options: ImportOptions) -> str:
    if options.rules is not None:
        return f"rules: {options.rules.match.name or 'unnamed'}"
    return "no rules" if options.rulebook is None else "the project's rules"


def _is_same(first: MatchRow, second: MatchRow) -> bool:
    return first.heading == second.heading and first.result is second.result
