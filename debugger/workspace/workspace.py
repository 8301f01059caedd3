"""The open document with its recording, baseline, cursor, selection and undo history."""

from collections.abc import Callable
from pathlib import Path
from time import perf_counter

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoStack

from debugger.analysis.timeline.subjects import EventSubject, Focus, Subject, focus_of
from debugger.formats.matchfile.codec import check_document
from debugger.model.basics.errors import InputError
from debugger.model.basics.ticks import nearest_tick
from debugger.model.basics.work import Work
from debugger.model.document.document import Document
from debugger.model.document.match import Match, demand_part, normalised, same_cast
from debugger.model.engine.events import Event
from debugger.model.recording.recorder import simulate, simulating
from debugger.model.recording.recording import Cursor, Moment, Recording
from debugger.model.recording.retuning.pool import can_repool
from debugger.workspace.jobs import Jobs
from debugger.workspace.timespan import TimeSpan
from debugger.workspace.undo_steps import Edit

# An edit waits this long for the flow stage, or a steady drag would restart it for ever and show nothing.
_FLOW_WAIT_SECONDS = 0.08
_OPEN_WAIT_SECONDS = 0.03
_LOOT_WAIT_SECONDS = 0.016
_SHORT_RUN_EVENTS = 60_000
_RUNNING = "Running the match"


class Workspace(QObject):
    # Another document took the place of the open one. The signals below are emitted too.
    opened = Signal()
    document_changed = Signal()
    recording_changed = Signal()
    baseline_changed = Signal()
    cursor_changed = Signal()
    selection_changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs = Jobs(self)
        self.undo = QUndoStack(self)
        self.span = TimeSpan(self)
        self.document = Document()
        # Where saving writes: None for a sample, an import or a new match.
        self.path: Path | None = None
        self.recording = self.baseline = simulate(self.document.match)
        self.cursor = Cursor()
        self.selection: Subject | None = None
        self._moment: Moment | None = None
        self._focus: Focus | None = None
        self._last_run = self._running = self.document

    @property
    def match(self) -> Match:
        return self.document.match

    @property
    def is_stale(self) -> bool:
        """The recording is behind the document, or has only its flow so far."""
        return "run" in self.jobs.running

    @property
    def moment(self) -> Moment:
        """The engine's state at the cursor."""
        if self._moment is None:
            self._moment = self.recording.moment(self.cursor)
        return self._moment

    @property
    def focus(self) -> Focus:
        if self._focus is None:
            self._focus = focus_of(self.recording, self.selection)
        return self._focus

    def open(
        self,
        document: Document,
        path: Path | None = None,
        source: str = "",
        then: Callable[[], None] | None = None,
    ) -> None:
        """Run `document` and only then show it, so that one that cannot run leaves the open match open."""

        def adopt(recording: Recording) -> None:
            self._adopt(replace(document, match=recording.match), recording, path)
            if then is not None:
                then()

        def refuse(error: InputError) -> None:
            self.jobs.failed.emit(error.in_file(source or str(path or "")))

        work = simulating(document.match)
        self.jobs.start("open", work, adopt, label="Opening", failed=refuse, cancelled=lambda: None)
        self.jobs.hurry("open", _OPEN_WAIT_SECONDS)

    def edit(self, label: str, document: Document, gesture: object = None) -> None:
        """Make an undo step, or raise InputError and change nothing. Edits of one `gesture` merge."""
        check_document(document, self.document)
        if not same_cast(self.match, document.match):
            document = replace(document, match=normalised(document.match))
        if document != self.document:
            self.undo.push(Edit(label, self.document, document, gesture, self._show))

    def edit_match(self, label: str, match: Match, gesture: object = None) -> None:
        self.edit(label, replace(self.document, match=match), gesture)

    def refresh_from_source(self, document: Document) -> None:
        """Show a newer reading of the same source, such as a growing log. This is not an undo step."""
        self._show(replace(document, match=normalised(document.match)))

    def set_baseline(self, recording: Recording) -> None:
        self.baseline = recording
        self.baseline_changed.emit()

    def seek(self, tick: int, event: int | None = None) -> None:
        cursor = Cursor(min(max(0, tick), self.recording.last_tick), event)
        if cursor != self.cursor:
            self.cursor, self._moment = cursor, None
            if self.span.follow:
                self.span.reveal(cursor.tick)
            self.cursor_changed.emit()

    def select(self, subject: Subject | None) -> None:
        if subject != self.selection:
            self.selection, self._focus = subject, None
            self.selection_changed.emit()

    def go_to(self, event: Event, inside_tick: bool = True) -> None:
        """Select an event and put the cursor straight after it, or at the end of its tick."""
        self.seek(event.tick, event.key if inside_tick else None)
        self.select(EventSubject(event.key))

    def _adopt(self, document: Document, recording: Recording, path: Path | None) -> None:
        self.jobs.drop("run")
        self.document = self._last_run = document
        self.path, self.recording, self.baseline = path, recording, recording
        self.selection = self._moment = self._focus = None
        self.cursor = Cursor(
            min(nearest_tick(document.notes.cursor, self.match.tick_rate), recording.last_tick)
        )
        self.undo.clear()
        self.span.reset(recording.last_tick, self.match.tick_rate, self.cursor.tick)
        for signal in (
            self.opened,
            self.document_changed,
            self.recording_changed,
            self.baseline_changed,
            self.cursor_changed,
            self.selection_changed,
        ):
            signal.emit()

    def _show(self, document: Document) -> None:
        needs_run = document.match is not self.match
        self.document = document
        if needs_run and not self._can_wait_its_turn():
            self._run()
        elif not self.is_stale:
            self._last_run = document
        self.document_changed.emit()

    def _can_wait_its_turn(self) -> bool:
        """A short loot run is left to finish, so that dragging a pool slider shows result after result."""
        match, running, track = self.match, self._running.match, self.recording.loot
        if not self.is_stale or match == running or replace(match, loot=running.loot) != running:
            return False
        only_repools = demand_part(match) == demand_part(running) and can_repool(track, match, track.given)
        return only_repools or len(track) < _SHORT_RUN_EVENTS

    def _run(self) -> None:
        self._running = self.document
        previews: list[Recording] = []
        hurrying, started = True, perf_counter()

        def preview(recording: Recording) -> None:
            # A run that ends within the hurry needs no preview.
            if hurrying:
                previews.append(recording)
            else:
                self._publish(recording)

        work = simulating(self.match, self.recording, preview)
        self.jobs.start("run", work, self._finish_run, label=_RUNNING, failed=self._refuse_run)
        self.jobs.hurry(
            "run",
            _FLOW_WAIT_SECONDS,
            lambda: bool(previews) and perf_counter() - started > _LOOT_WAIT_SECONDS,
        )
        hurrying = False
        if previews and self.is_stale:
            self._publish(previews[0])

    def _finish_run(self, recording: Recording) -> None:
        is_behind = self._running.match is not self.match
        self._last_run = self._running if is_behind else self.document
        if is_behind:
            self._running = self.document
            work = simulating(self.match, recording)
            self.jobs.start("run", work, self._finish_run, label=_RUNNING, failed=self._refuse_run)
        self._publish(recording)

    def _refuse_run(self, error: InputError) -> None:
        # Taken back from a job, since the undo stack may be in the middle of pushing this very edit.
        def later() -> Work[None]:
            yield None

        def take_back(_: None) -> None:
            while self.undo.canUndo() and self.match is not self._last_run.match:
                self.undo.undo()
            self.jobs.failed.emit(InputError(f"{error.cause}. The edit was undone", error.place))

        self.jobs.start("run", later(), take_back)

    def _publish(self, recording: Recording) -> None:
        old_rate, tick, key = self.recording.match.tick_rate, self.cursor.tick, self.cursor.event
        self.recording, self._moment, self._focus = recording, None, None
        scale = recording.match.tick_rate / old_rate
        tick = min(round(tick * scale), recording.last_tick)
        if key is not None and all(event.key != key for event in recording.events_at(tick)):
            key = None
        moved, self.cursor = self.cursor != Cursor(tick, key), Cursor(tick, key)
        self.span.set_length(recording.last_tick, scale)
        self.recording_changed.emit()
        if moved:
            self.cursor_changed.emit()
