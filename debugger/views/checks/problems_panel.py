"""The list of problems, with the cause and likely fix of the chosen one."""

from collections.abc import Iterator, Sequence
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from debugger.analysis.checks.problems.finding import CODES
from debugger.analysis.checks.problems.problem import SEVERITIES, Problem, verdict_line
from debugger.analysis.logs.audit import Unchecked
from debugger.model.basics.wording import clock, clock_and_tick
from debugger.model.document.checks import ProblemBreak
from debugger.views.checks.desk import Desk
from debugger.views.checks.indicators import GLYPHS, colour_of
from debugger.views.kit.panel import Panel
from debugger.views.kit.prose import Prose, paragraph
from debugger.views.kit.rows import ROW_HEIGHT, Cell, Column, RowView
from debugger.views.kit.theme import current_theme
from debugger.views.kit.widgets import column, flat_button, label, popup_menu, row, set_tone

_NOTHING_WRONG = "No problems in this match.\nExplore tries other timings for errors that no one has hit yet."
_A_SEVERITY = {"error": "an error", "warning": "a warning", "note": "a note"}
_LIST_SHARE = 0.4


class ProblemsPanel(Panel):
    shows_recording = False

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._problems: list[Problem] = []
        trigger = desk.shell.actions.trigger
        self._needing_problem = [
            flat_button(
                "Minimise", partial(trigger, "problem.minimise"), "Cut the match down to this problem"
            ),
            flat_button("Report", partial(trigger, "problem.report"), "Write a ticket for this problem"),
        ]
        explore = flat_button("Explore", partial(trigger, "problem.explore"), "Search for new errors")
        # Not in the header, where three buttons would widen the whole column in every layout.
        self.buttons = [*self._needing_problem, explore]
        self.rows = RowView("Problems", (Column("", 0.5), Column("", 40, "right")), self._cells)
        self.rows.row_chosen.connect(lambda place: desk.go_to(self._problems[place]))
        self.rows.row_activated.connect(lambda _: self._next_repeat())
        self.rows.menu_requested.connect(self._show_menu)
        self.rows.setMinimumHeight(ROW_HEIGHT)
        self.code = label(wrap=True)
        self.text = Prose("The problem's cause and likely fix, and what was not checked")
        self.repeat = flat_button("", self._next_repeat, "Go to the next time that it happens")
        self._detail = self._make_detail()
        layout = column(row(*self.buttons, None, spacing=2), self.rows, self._detail, spacing=2)
        layout.setContentsMargins(4, 0, 4, 4)
        self.setLayout(layout)
        self.refresh_on(desk.checking.changed, desk.workspace.recording_changed)

    def refresh(self) -> None:
        checking = self._desk.checking
        self._problems = checking.problems
        chosen = checking.chosen
        self.rows.empty_text = "Checking…" if checking.is_stale else _NOTHING_WRONG
        place = None if chosen is None else self._problems.index(chosen)
        self.rows.set_rows(len(self._problems), place)
        unchecked = checking.unchecked
        self.rows.setVisible(chosen is not None or unchecked is None)
        self._detail.setVisible(chosen is not None or unchecked is not None)
        self.text.show_paragraphs(_paragraphs(chosen, unchecked or []))
        self.repeat.setVisible(chosen is not None and bool(chosen.repeats))
        if chosen is None:
            self.code.setText("No problems in what was checked" if unchecked else verdict_line([], unchecked))
            self.code.setAccessibleName(self.code.text())
            set_tone(self.code, "")
        self._detail.setEnabled(not checking.is_stale)
        self._fit_list()
        for button in self._needing_problem:
            button.setVisible(chosen is not None)
        if chosen is not None and place is not None:
            self.rows.reveal(place)
            when = clock_and_tick(chosen.cursor.tick, self._desk.workspace.recording.match.tick_rate)
            self.code.setText(f"{chosen.code} · {when}")
            set_tone(self.code, "muted" if chosen.severity == "note" else chosen.severity)
            self.code.setAccessibleName(f"{chosen.severity} {self.code.text()}")
            self.repeat.setText(f"Next of {len(chosen.places):,}")

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_list()

    def _fit_list(self) -> None:
        room = max(2, int(self.height() * _LIST_SHARE) // ROW_HEIGHT)
        rows = min(room, len(self._problems))
        self.rows.setMaximumHeight(rows * ROW_HEIGHT + 2 if rows else self.maximumHeight())

    def _make_detail(self) -> QWidget:
        self.code.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        # A long code has no space to wrap at, and must not widen the panel.
        self.code.setMinimumWidth(1)
        self.text.setMinimumHeight(ROW_HEIGHT)
        heading = row(self.code, self.repeat)
        heading.setStretch(0, 1)
        heading.setContentsMargins(7, 4, 4, 0)
        page = QWidget()
        page.setLayout(column(heading, self.text, spacing=0))
        return page

    def _cells(self, place: int) -> Sequence[Cell]:
        problem = self._problems[place]
        theme = current_theme()
        colour = theme.muted if self._desk.checking.is_stale else None
        title = problem.title + (f"  ×{len(problem.places):,}" if problem.repeats else "")
        when = clock(problem.cursor.tick // self._desk.workspace.recording.match.tick_rate)
        return Cell(title, colour, GLYPHS[problem.severity], colour_of(problem.severity)), Cell(
            when, theme.muted
        )

    def _next_repeat(self) -> None:
        chosen = self._desk.checking.chosen
        workspace = self._desk.workspace
        if chosen is not None:
            places = chosen.places
            cursor = workspace.cursor
            later = (number for number, place in enumerate(places) if place.tick > cursor.tick)
            number = next(later, 0)
            self._desk.go_to(chosen, number)
            when = clock(places[number].tick, workspace.match.tick_rate)
            self._desk.shell.say(f"{chosen.code}: {number + 1:,} of {len(places):,}, at {when}")

    def _show_menu(self, place: int, at: QPoint) -> None:
        desk = self._desk
        problem = self._problems[place]
        desk.go_to(problem)
        menu = popup_menu(self)
        for name in ("problem.minimise", "problem.copy", "problem.report"):
            desk.shell.offer(
                menu, desk.shell.actions.entries[name].label, desk.shell.actions.entries[name].run
            )
        menu.addSeparator()
        if problem.code in CODES:
            desk.shell.offer(
                menu, f"Break on {problem.code}", partial(desk.put_breakpoint, ProblemBreak(problem.code))
            )
        desk.shell.offer(menu, "Break on any problem", partial(desk.put_breakpoint, ProblemBreak()))
        menu.addSeparator()
        for severity in SEVERITIES if problem.code in CODES else ():
            if severity != problem.severity:
                change = partial(desk.set_severity, problem.code, severity)
                desk.shell.offer(menu, f"Treat {problem.code} as {_A_SEVERITY[severity]}", change)
        menu.popup(at)


def _paragraphs(chosen: Problem | None, unchecked: list[Unchecked]) -> Iterator[str]:
    if chosen is not None:
        yield paragraph(chosen.cause)
        yield paragraph(f"Likely fix: {chosen.fix}", "muted")
    if unchecked:
        yield paragraph("Not checked:", "muted")
        yield from (paragraph(f"• {each}. {each.remedy}".rstrip(), "muted") for each in unchecked)
