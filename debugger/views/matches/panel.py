"""Every listed match with its verdict, grouped by what went wrong. A click opens one."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtGui import QPainter, QResizeEvent

from debugger.analysis.checks.batch import Checked, faultless_groups, groups_of, overlap_of, summary_of
from debugger.analysis.checks.problems.problem import tally
from debugger.formats.importing import ImportOptions
from debugger.model.basics.wording import clock, counted
from debugger.model.document.checks import Severity
from debugger.views.checks.indicators import GLYPHS, colour_of
from debugger.views.files.opening import ask_for_list_rules, open_listed
from debugger.views.files.state import state_of
from debugger.views.kit.painting import font, keeping_ends, lines_of, text_width
from debugger.views.kit.panel import Panel
from debugger.views.kit.rows import Cell, Column, RowView
from debugger.views.kit.theme import current_theme
from debugger.views.kit.widgets import column, flat_button, label
from debugger.views.logs.state import checking_of
from debugger.views.shell import Shell

_HINT = "Drop a folder of logs on the window, with the match file of their rules if you have one."
_CLEAN = "Clean"
_PARTLY_CHECKED = "No problems in what was checked"
_INDENT = 17
_GAP = 12
_WIDEST_MAP = 130
_LONGEST_REASON = 1_000
# The indent, the paddings and a scroll bar.
_REASON_MARGINS = 72
_TO_THE_DAY = len("2026-03-09 ")


class Heading(NamedTuple):
    title: str
    # None for the matches with no fault.
    severity: Severity | None = None
    code: str = ""
    unchecked: tuple[str, ...] = ()


class MatchRow(NamedTuple):
    """A match, a line of the reason why it could not be checked, or a line of its group's heading."""

    heading: Heading
    size: int = 1
    result: Checked | None = None
    # Under a heading's title, one thing that was not checked. Under a match, a line of its refusal.
    note: str = ""


class _GroupedRows(RowView):
    """A row with too few cells gives the rest of the width to its last, as a heading does."""

    def __init__(self, cells: Callable[[int], Sequence[Cell]], texts: Callable[[int], str]) -> None:
        super().__init__("Matches", _columns([]), cells)
        self._texts = texts

    def row_text(self, row: int) -> str:
        return (super().row_text(row) + self._texts(row)) if 0 <= row < self.count else ""

    def paint_cells(
        self, painter: QPainter, y: float, cells: Sequence[Cell], spans: list[tuple[float, float]]
    ) -> None:
        last = len(cells) - 1
        spans = [*spans[:last], (spans[last][0], sum(width for _, width in spans[last:]))]
        if last:
            # A file's name ends in its time and its match's number, which tell it from the others.
            room = spans[0][1] - _INDENT - _GAP
            cells = [cells[0]._replace(text=keeping_ends(cells[0].text, room)), *cells[1:]]
        super().paint_cells(painter, y, cells, spans)


class MatchesPanel(Panel):
    shows_recording = False

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self._list = state_of(shell).match_list
        self._rows: list[MatchRow] = []
        self._folded: set[Heading] = set()
        self._chosen: MatchRow | None = None
        self._shows_days = True
        # The chosen match has yet to be shown at its problem.
        self._is_arriving = False
        choose_rules = partial(shell.attempt, partial(ask_for_list_rules, shell))
        self._rules = flat_button("Rules…", choose_rules, "Check these matches against other rules")
        folder = flat_button("Folder…", partial(shell.actions.trigger, "file.open_folder"), "Check a folder")
        self.header_widgets = [self._rules, folder]
        self.rows = _GroupedRows(self._cells, self._unchecked_in)
        self.rows.row_chosen.connect(self._choose)
        self.rows.row_activated.connect(self._fold)
        self.overlap = label(tone="muted", wrap=True)
        self.overlap.setFont(font("small"))
        self.overlap.setContentsMargins(7, 0, 0, 0)
        layout = column(self.overlap, self.rows, spacing=0)
        layout.setContentsMargins(4, 0, 4, 4)
        self.setLayout(layout)
        self.refresh_on(self._list.changed)
        checking_of(shell).changed.connect(self._go_to_cause)

    def refresh(self) -> None:
        listed = self._list
        results = listed.results
        self._rows = self._grouped(results)
        self._shows_days = len({each.started_at[:_TO_THE_DAY] for each in results if each.started_at}) > 1
        self.rows.columns = _columns([self._facts(result) for result in results if not result.refusal])
        self.rows.horizontalHeader().viewport().update()
        self.rows.empty_text = "Checking…" if listed.is_checking else _HINT
        self.rows.set_rows(len(self._rows), self._selected())
        self._rules.setVisible(bool(listed.places))
        overlap = overlap_of(results)
        self.overlap.setText(f"{overlap}.")
        self.overlap.setVisible(bool(overlap))
        self.rows.setAccessibleDescription(summary_of(results))
        self.set_caption(self._caption())

    def resizeEvent(self, event: QResizeEvent) -> None:
        if any(result.refusal for result in self._list.results):
            self.request_refresh()

    def _caption(self) -> str:
        listed = self._list
        if not listed.places:
            return ""
        progress = "" if listed.is_complete else " so far" if listed.is_checking else ", stopped early"
        faulty = sum(result.has_fault for result in listed.results)
        total = counted(len(listed.results), "match", "matches")
        count = f"problems found in {faulty:,} of {total}{progress}"
        place = listed.places[0].name if len(listed.places) == 1 else "dropped files"
        return " · ".join((count, _rules_of(listed.options), place))

    def _grouped(self, results: list[Checked]) -> list[MatchRow]:
        groups = {Heading(each.title, each.severity, each.code): each.matches for each in groups_of(results)}
        for unchecked, members in faultless_groups(results).items():
            groups[Heading(_PARTLY_CHECKED if unchecked else _CLEAN, unchecked=unchecked)] = members
        rows = []
        for heading, members in groups.items():
            rows.append(MatchRow(heading, len(members)))
            rows += [MatchRow(heading, note=text) for text in heading.unchecked]
            for result in () if heading in self._folded else members:
                rows.append(MatchRow(heading, 1, result))
                rows += [MatchRow(heading, 1, result, line) for line in self._reason_lines(result)]
        return rows

    def _reason_lines(self, result: Checked) -> list[str]:
        reason = result.refusal.removeprefix(result.file).lstrip(":, ")
        return lines_of(reason[:_LONGEST_REASON], self.width() - _REASON_MARGINS, "small")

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
        row = self._rows[place]
        result = row.result
        if result is None:
            return (self._heading_cell(row),)
        if row.note:
            return (Cell(row.note, theme.muted, indent=2 * _INDENT, face="small"),)
        name = Cell(self._name(result), theme.blue if self._is_shown(row) else None, indent=_INDENT)
        if result.refusal:
            return (name,)
        began, level, length, verdict = self._facts(result)
        ink = None if result.has_fault else theme.muted
        return name, Cell(began, theme.muted), Cell(level), Cell(length), Cell(verdict, ink)

    def _heading_cell(self, row: MatchRow) -> Cell:
        theme = current_theme()
        heading = row.heading
        if row.note:
            return Cell(f"Not checked: {row.note}", theme.muted, indent=_INDENT, face="small")
        title = f"{heading.title}, {row.size:,}{' …' * (heading in self._folded)}"
        if heading.severity is not None:
            return Cell(title, None, GLYPHS[heading.severity], colour_of(heading.severity), face="bold")
        if heading.unchecked:
            return Cell(title, None, "dash", theme.muted, face="bold")
        return Cell(title, None, "check", theme.green, face="bold")

    def _facts(self, result: Checked) -> tuple[str, str, str, str]:
        """When it began, its map, its length and its verdict. The day is left out if all share it."""
        began = result.started_at.partition(".")[0] if ":" in result.started_at else result.started_at
        if not self._shows_days and "-" in began[1:]:
            began = began[_TO_THE_DAY:]
        verdict = tally(result.problems, ", ") or ("partly checked" if result.unchecked else "no problems")
        return began, result.title, clock(int(result.seconds)), verdict

    def _unchecked_in(self, place: int) -> str:
        """For a match's tooltip and for screen readers."""
        result = self._rows[place].result
        unchecked = () if result is None else result.unchecked or ()
        return "".join(f"\nNot checked: {each}" for each in unchecked)

    def _name(self, result: Checked) -> str:
        path = Path(result.file)
        folder = next((place for place in self._list.places if place in path.parents), path.parent)
        return path.relative_to(folder).as_posix() + f", match {result.number}" * (result.total > 1)

    def _choose(self, place: int) -> None:
        self._chosen = row = self._rows[place]
        self._is_arriving = row.result is not None
        if self._is_shown(row):
            self._go_to_cause()
        elif row.result is not None:
            self._shell.attempt(partial(open_listed, self._shell, Path(row.result.file), row.result.number))

    def _go_to_cause(self) -> None:
        """A match with several faults opens at the one under which it was chosen."""
        checking = checking_of(self._shell)
        row = self._chosen
        if row is None or not (self._is_arriving and self._is_shown(row) and checking.has_looked):
            return
        self._is_arriving = False
        cause = (row.heading.code, row.heading.title)
        if problem := next((each for each in checking.problems if (each.code, each.title) == cause), None):
            checking.choose(problem)

    def _fold(self, place: int) -> None:
        row = self._rows[place]
        if row.result is None:
            self._folded ^= {row.heading}
            self.request_refresh()
        else:
            self._choose(place)


def _columns(facts: list[tuple[str, str, str, str]]) -> list[Column]:
    """Each is as wide as its texts, and the names have the rest."""
    titles = ("Began", "Map", "Length", "Verdict")
    texts = zip(titles, *facts, strict=True)
    began, level, length, verdict = (max(map(text_width, set(each))) + _GAP for each in texts)
    return [
        Column("Match", 0.5),
        Column("Began", began),
        Column("Map", min(level, _WIDEST_MAP)),
        Column("Length", length, "right"),
        Column("Verdict", verdict),
    ]


def _rules_of(options: ImportOptions) -> str:
    if options.rules is not None:
        return f"rules: {options.rules.match.name or 'unnamed'}"
    return "no rules" if options.rulebook is None else "the project's rules"


def _is_same(first: MatchRow, second: MatchRow) -> bool:
    return (first.heading, first.note) == (second.heading, second.note) and first.result is second.result
