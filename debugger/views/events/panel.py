"""The event log, with causes nested, following the cursor."""

from PySide6.QtCore import QPoint
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLineEdit

from debugger.analysis.systems.registry import SYSTEMS, describe, kinds_of, names_in
from debugger.analysis.timeline.event_list import EventFilter, EventList, listing
from debugger.analysis.timeline.subjects import EventSubject
from debugger.model.basics.wording import counted
from debugger.model.engine.events import Kind
from debugger.views.kit.event_looks import event_look
from debugger.views.kit.panel import Panel
from debugger.views.kit.rows import Cell, Column, RowView, time_cell, time_column
from debugger.views.kit.theme import current_theme
from debugger.views.kit.widgets import column, flat_choice
from debugger.views.shell import Shell
from debugger.workspace.jobs import SLICE_SECONDS

_HIDDEN_JOB = "hidden events"
_AGENTS = frozenset({Kind.AGENT, Kind.AGENT_REMOVED})
_KINDS = {
    "main": frozenset(kind for system in SYSTEMS for kind in system.main_kinds),
    "all": frozenset(Kind),
    **{system.name: kinds_of(system) - _AGENTS for system in SYSTEMS},
    "agents": _AGENTS,
}


class EventsPanel(Panel):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self._workspace = workspace = shell.workspace
        self._events: EventList | None = None
        self._asked: object = None
        self._drawn: object = None
        self._followed: tuple[object, object] = None, None
        self._first_future_row = 0
        self.filter = QLineEdit(placeholderText="Filter", clearButtonEnabled=True)
        self.filter.setAccessibleName("Filter events by words")
        self.filter.setFixedSize(104, 20)
        self.kinds = flat_choice("Kinds of event", _KINDS, lambda _: self.request_refresh())
        self.header_widgets = [self.filter, self.kinds]
        self.rows = RowView("Events", [Column("", 50, "right"), Column("", 0.5)], self._cells)
        self.rows.row_chosen.connect(self._choose)
        self.rows.row_activated.connect(lambda row: self._choose(row, inside_tick=True))
        self.rows.menu_requested.connect(self._pop_up)
        self.setLayout(column(self.rows))
        self.setContentsMargins(3, 0, 3, 5)
        self.refresh_on(workspace.recording_changed, workspace.cursor_changed, workspace.selection_changed)
        self.refresh_on(self.filter.textChanged)
        workspace.opened.connect(self.filter.clear)

    def refresh(self) -> None:
        workspace = self._workspace
        wanted = EventFilter(_KINDS[self.kinds.currentText()], tuple(self.filter.text().casefold().split()))
        if self._asked != (workspace.recording, wanted):
            self._asked = workspace.recording, wanted
            work = listing(workspace.recording, wanted, self._events)
            workspace.jobs.start("events", work, self._take, label="Filtering events")
            workspace.jobs.hurry("events", SLICE_SECONDS)
        else:
            self._show()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._followed = None, self._followed[1]
        self.request_refresh()

    def _take(self, events: EventList) -> None:
        self._events = events
        self._followed = (None, self._followed[1])
        self.rows.columns[0] = time_column(events.recording.last_tick, events.recording.match.tick_rate)
        has_any = len(events.recording.flow.events) or len(events.recording.loot)
        self.rows.empty_text = (
            "No event matches the filter." if has_any else "Nothing happens yet. Start a phase."
        )
        self._show()
        self._workspace.jobs.drop(_HIDDEN_JOB)
        if has_any and not len(events) and events.wanted.kinds != _KINDS["all"]:
            work = listing(events.recording, events.wanted._replace(kinds=_KINDS["all"]))
            self._workspace.jobs.start(_HIDDEN_JOB, work, self._tell_of_hidden, label="Filtering events")
            self._workspace.jobs.hurry(_HIDDEN_JOB, SLICE_SECONDS)

    def _tell_of_hidden(self, hidden: EventList) -> None:
        if len(hidden):
            self.rows.empty_text = (
                f"“{self.kinds.currentText()}” hides the {counted(len(hidden), 'event')} found. "
                "Choose “all” above."
            )
            self.rows.viewport().update()

    def _show(self) -> None:
        events = self._events
        cursor = self._workspace.cursor
        event = self._workspace.focus.event
        if events is None:
            return
        events.open_tick(None if cursor.event is None else cursor.tick)
        if (
            event is not None
            and cursor.event is None
            and not events.wanted.words
            and event.kind not in events.wanted.kinds
        ):
            events.open_tick(event.tick)
        inside = None if cursor.event is None else events.place_of(cursor.tick, cursor.event)
        self._first_future_row = events.first_row_at(cursor.tick + 1) if inside is None else inside + 1
        selected = None if event is None else events.place_of(event.tick, event.key)
        drawn = events, len(events), selected, self._first_future_row, events.opened
        if drawn != self._drawn:
            self._drawn = drawn
            self.rows.set_rows(len(events), selected)
        followed = cursor, self._workspace.selection
        if selected is not None and followed[1] != self._followed[1]:
            self.rows.reveal(selected, 1)
        elif followed[0] != self._followed[0]:
            self.rows.reveal(self._first_future_row + 1)
            self.rows.reveal(self._first_future_row - 1, 3)
        self._followed = followed

    def _cells(self, row: int) -> list[Cell]:
        assert self._events is not None
        theme = current_theme()
        recording = self._events.recording
        event, depth = self._events.row(row)
        colour = theme.muted if row >= self._first_future_row else None
        line = Cell(
            describe(recording, event),
            colour,
            *event_look(event, theme),
            indent=min(depth, 6) * 9,
            names=names_in(recording, event),
        )
        return [Cell("") if depth else time_cell(event.tick, recording.match.tick_rate), line]

    def _choose(self, row: int, inside_tick: bool = False) -> None:
        if self._events is not None:
            event = self._events.row(row).event
            cursor = self._workspace.cursor
            self._shell.playback.pause()
            self._workspace.go_to(
                event, inside_tick or (cursor.event is not None and cursor.tick == event.tick)
            )

    def _pop_up(self, row: int, at: QPoint) -> None:
        if self._events is not None:
            event = self._events.row(row).event
            self._shell.pop_up("events", EventSubject(event.key), at, event.tick)
