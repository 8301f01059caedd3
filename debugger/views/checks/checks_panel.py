"""The file's breakpoints with their hits, and its expectations with their verdicts."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from debugger.analysis.checks.problems.stated import expectation_of
from debugger.analysis.checks.sentences import describe_breakpoint, describe_expectation
from debugger.model.basics.tags import leaf_of
from debugger.model.recording.recording import Cursor
from debugger.views.checks.desk import Desk
from debugger.views.kit.panel import Panel
from debugger.views.kit.rows import Cell, Column, RowView
from debugger.views.kit.theme import current_theme
from debugger.views.kit.widgets import column, flat_button, label, popup_menu, row

_GLYPH_WIDTH = 22


class _CheckList(RowView):
    """Enter or a double click edits a row, Delete removes it, and a click on its glyph may toggle it."""

    def __init__(
        self,
        desk: Desk,
        name: str,
        columns: Sequence[Column],
        cells: Callable[[int], Sequence[Cell]],
        entries: dict[str, Callable[[int], object]],
    ) -> None:
        super().__init__(name, columns, cells)
        self.own_keys = (Qt.Key.Key_Delete,)
        self._desk = desk
        self._entries = entries
        self.row_activated.connect(entries["Edit…"])
        self.menu_requested.connect(self._show_menu)

    def show_count(self, count: int) -> None:
        self.set_rows(count, None if self.selected is None or not count else min(self.selected, count - 1))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Delete and self.selected is not None:
            self._entries["Remove"](self.selected)
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = self.rowAt(round(event.position().y()))
        toggle = self._entries.get("Switch on or off")
        if (
            toggle
            and place >= 0
            and event.position().x() < _GLYPH_WIDTH
            and event.button() == Qt.MouseButton.LeftButton
        ):
            toggle(place)
        else:
            super().mousePressEvent(event)

    def _show_menu(self, place: int, at: QPoint) -> None:
        menu = popup_menu(self)
        for text, run in self._entries.items():
            self._desk.shell.offer(menu, text, partial(run, place))
        menu.popup(at)


class ChecksPanel(Panel):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._checks = desk.checks
        self.breakpoints = self._breakpoint_list()
        self.expectations = self._expectation_list()
        layout = column(spacing=2)
        for title, rows, action, hint in (
            ("Breakpoints", self.breakpoints, "break.add", "Add a breakpoint"),
            ("Expectations", self.expectations, "expect.add", "Add an expectation"),
        ):
            add = flat_button("Add…", partial(desk.shell.actions.trigger, action), hint)
            heading = row(label(title, "muted"), None, add)
            heading.setContentsMargins(7, 2, 0, 0)
            layout.addLayout(heading)
            layout.addWidget(rows, 1)
        layout.setContentsMargins(4, 0, 4, 4)
        self.setLayout(layout)
        self.refresh_on(desk.checking.changed, desk.workspace.document_changed)

    def refresh(self) -> None:
        checking = self._desk.checking
        self._checks = self._desk.checks
        self.breakpoints.show_count(len(self._checks.breakpoints))
        self.expectations.show_count(len(self._checks.expectations))
        verdicts = [
            verdict.outcome for verdict in map(checking.verdict, self._checks.expectations) if verdict
        ]
        self.set_caption(f"{verdicts.count('held')} of {len(verdicts)} hold" if verdicts else "")

    def _breakpoint_list(self) -> _CheckList:
        desk = self._desk

        def toggle(place: int) -> None:
            point = self._checks.breakpoints[place]
            desk.put_breakpoint(replace(point, enabled=not point.enabled), point)

        def next_hit(place: int) -> None:
            hits = desk.checking.hits(self._checks.breakpoints[place])
            if desk.checking.run_to_stop(1, hits=hits) is None and len(hits.ticks):
                desk.checking.show(Cursor(int(hits.ticks[0]), int(hits.keys[0]) or None))

        entries: dict[str, Callable[[int], object]] = {
            "Go to its next hit": next_hit,
            "Switch on or off": toggle,
            "Edit…": lambda place: desk.ask_breakpoint(self._checks.breakpoints[place]),
            "Remove": lambda place: desk.put_breakpoint(None, self._checks.breakpoints[place]),
        }
        columns = Column("", 0.5), Column("", 50, "right")
        rows = _CheckList(desk, "Breakpoints", columns, self._breakpoint_cells, entries)
        rows.empty_text = "Right-click a phase, player or host to break on it. F5 runs to the next hit."
        return rows

    def _expectation_list(self) -> _CheckList:
        desk = self._desk
        entries: dict[str, Callable[[int], object]] = {
            "Edit…": lambda place: desk.ask_expectation(self._checks.expectations[place]),
            "Remove": lambda place: desk.put_expectation(None, self._checks.expectations[place]),
        }
        rows = _CheckList(
            desk, "Expectations", (Column("", 0.5), Column("", 0.001)), self._expectation_cells, entries
        )
        rows.empty_text = "Right-click and choose Expect this here. The file then works as a test in CI."
        rows.row_chosen.connect(self._show_failure)
        return rows

    def _breakpoint_cells(self, place: int) -> Sequence[Cell]:
        point = self._checks.breakpoints[place]
        theme = current_theme()
        text = describe_breakpoint(point, leaf_of)
        hits = len(self._desk.checking.hits(point).ticks)
        if not point.enabled:
            return Cell(text, theme.muted, "ring"), Cell("off", theme.muted)
        return Cell(text, None, "dot", theme.red), Cell(f"×{hits:,}" if hits else "no hit", theme.muted)

    def _expectation_cells(self, place: int) -> Sequence[Cell]:
        stated = self._checks.expectations[place]
        theme = current_theme()
        verdict = self._desk.checking.verdict(stated)
        looks = {"held": ("check", theme.green), "failed": ("cross", theme.red)}
        glyph, colour = looks.get(verdict.outcome if verdict else "", ("dash", theme.muted))
        # The second cell has no room: it is for the tooltip and for screen readers.
        outcome = "" if verdict is None else f"{verdict.outcome.title()}. {verdict.actual}".strip()
        return Cell(describe_expectation(stated, leaf_of), None, glyph, colour), Cell(outcome)

    def _show_failure(self, place: int) -> None:
        stated = self._checks.expectations[place]
        for problem in self._desk.checking.problems:
            if expectation_of(problem) == stated:
                self._desk.go_to(problem)
                self._desk.shell.docks.show_panel("problems")
