"""The open document with its recording, baseline, cursor, selection and undo history."""

from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoStack

from debugger.analysis.logs.as_logged import showing
from debugger.analysis.timeline.subjects import EventSubject, Focus, Subject, focus_of
from debugger.formats.matchfile.codec import check_document
from debugger.model.basics.errors import InputError
from debugger.model.basics.ticks import nearest_tick
from debugger.model.document.document import Document
from debugger.model.document.match import Match, normalised, same_cast
from debugger.model.document.tunables import differs_only_in_tuning
from debugger.model.engine.events import Event
from debugger.model.recording.recorder import simulate
from debugger.model.recording.recording import Cursor, Moment, Recording
from debugger.workspace.jobs import Jobs
from debugger.workspace.phase_colours import PhaseColours
from debugger.workspace.runner import Runner
from debugger.workspace.timespan import TimeSpan
from debugger.workspace.undo_steps import Edit

OPEN_JOB = "open"
_OPEN_WAIT_SECONDS = 0.03


class Workspace(QObject):
    # Another document is about to take the open one's place: the last moment to finish an edit.
    leaving = Signal()
    # Another document took the place of the open one. The signals below are emitted too.
    opened = Signal()
    document_changed = Signal()
    recording_changed = Signal()
    refusal_changed = Signal()
    baseline_changed = Signal()
    cursor_changed = Signal()
    selection_changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs = Jobs(self)
        self.undo = QUndoStack(self)
        self.span = TimeSpan(self)
        self.document = Document()
        # Rises with every edit, undo and redo, so that long work can tell whether any was made meanwhile.
        self.revision = 0
        # Says whether edits may be given up. A window asks its user.
        self.may_leave: Callable[[], bool] = self.undo.isClean
        # Where saving writes: None for a sample, an import or a new match.
        self.path: Path | None = None
        # The file that the document was read from, whatever its kind. Empty if none.
        self.source = ""
        # Of the bytes that the document was read from.
        self.opened_digest: str | None = None
        self.recording = simulate(self.document.match)
        self.baseline = self.recording
        self.span.reset(self.recording.last_tick, self.document.match.tick_rate, 0)
        # A match begun from nothing has no earlier state worth comparing with. Until a baseline is chosen,
        # it moves with every edit but tuning.
        self.baseline_follows = False
        self.phase_colours = PhaseColours()
        self.runner = Runner(self.jobs, self.recording)
        self.cursor = Cursor()
        self.selection: Subject | None = None
        # False while a document that was opened has never run, and the recording is an empty one.
        self.has_run = True
        self._moment: Moment | None = None
        self._focus: Focus | None = None
        self._announced = self.document
        self._is_pushing = False
        self.undo.indexChanged.connect(self._on_undo_or_redo)
        self.runner.recorded.connect(self._take_recording)
        self.runner.refusal_changed.connect(self.refusal_changed)

    @property
    def match(self) -> Match:
        """The open document's match, which the recording may not have caught up with."""
        return self.document.match

    @property
    def refusal(self) -> InputError | None:
        """Why the document cannot run. It stays open, and can be edited, undone and saved."""
        return self.runner.refusal

    @property
    def is_stale(self) -> bool:
        """The recording is not the document's: its run is unfinished, or was refused."""
        return self.runner.is_running or self.refusal is not None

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
        *,
        digest: str | None = None,
        must_run: bool = True,
    ) -> None:
        """Run `document`, and only then show it. `digest` is of the file at `path`, as it was read.

        The caller has already asked about unsaved edits. `may_leave` is asked about any made during the run.
        If the document cannot run, the open one stays, unless `must_run` is False.
        """
        revision = self.revision

        def adopt(match: Match, recording: Recording, refusal: InputError | None = None) -> None:
            if not self.may_leave_since(revision):
                return
            self.path = path
            self.source = source
            self.opened_digest = digest
            self.runner.start_from(replace(document, match=match), recording, refusal)
            self._adopt(replace(document, match=match))
            if then is not None:
                then()

        def done(recording: Recording) -> None:
            adopt(recording.match, recording)

        def failed(error: InputError) -> None:
            if must_run:
                self.jobs.failed.emit(error.in_file(source or str(path or "")))
            else:
                empty = simulate(Match(tick_rate=document.match.tick_rate))
                adopt(normalised(document.match), empty, InputError(error.cause, error.place))

        work = showing(document)
        self.jobs.start(OPEN_JOB, work, done, label="Opening", failed=failed, cancelled=lambda: None)
        self.jobs.hurry(OPEN_JOB, _OPEN_WAIT_SECONDS)

    def may_leave_since(self, revision: int) -> bool:
        """Whether the document may be replaced, given that its edits up to `revision` were given up."""
        self.leaving.emit()
        return revision == self.revision or self.may_leave()

    def edit(self, label: str, document: Document, gesture: object = None) -> None:
        """Make an undo step, or raise InputError and change nothing. Edits of one `gesture` merge."""
        check_document(document, self.document)
        if not same_cast(self.match, document.match):
            document = replace(document, match=normalised(document.match))
        if document == self.document:
            return
        self._is_pushing = True
        self.undo.push(Edit(label, self.document, document, gesture, self._step_to))
        self._is_pushing = False
        self._announce()

    def edit_match(self, label: str, match: Match, gesture: object = None) -> None:
        self.edit(label, replace(self.document, match=match), gesture)

    def refresh_from_source(self, document: Document) -> None:
        """Show a newer reading of the same source, such as a growing log. This is not an undo step."""
        self.document = replace(document, match=normalised(document.match))
        self._announce()

    def set_baseline(self, recording: Recording) -> None:
        """Compare with this run from now on."""
        self.baseline = recording
        self.baseline_follows = False
        self.baseline_changed.emit()

    def seek(self, tick: int, event: int | None = None) -> None:
        cursor = Cursor(min(max(0, tick), self.recording.last_tick), event)
        if cursor != self.cursor:
            self.cursor = cursor
            self._moment = None
            if self.span.follow:
                self.span.reveal(cursor.tick)
            self.cursor_changed.emit()

    def select(self, subject: Subject | None) -> None:
        if subject != self.selection:
            self.selection = subject
            self._focus = None
            self.selection_changed.emit()

    def go_to(self, event: Event, inside_tick: bool = True) -> None:
        """Select an event and put the cursor straight after it, or at the end of its tick."""
        self.seek(event.tick, event.key if inside_tick else None)
        self.select(EventSubject(event.key))

    def _adopt(self, document: Document) -> None:
        recording = self.runner.recording
        self.document = document
        self._announced = document
        self.recording = recording
        self.baseline = recording
        self.baseline_follows = False
        self.phase_colours = PhaseColours()
        self.has_run = self.refusal is None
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
            self.refusal_changed,
            self.baseline_changed,
            self.cursor_changed,
            self.selection_changed,
        ):
            signal.emit()

    def _step_to(self, document: Document) -> None:
        """All that happens inside the undo stack. The run and the panels follow once it has moved."""
        self.document = document
        self.revision += 1

    def _on_undo_or_redo(self) -> None:
        if not self._is_pushing:
            self._announce()

    def _announce(self) -> None:
        if self.document is not self._announced:
            self._announced = self.document
            self.runner.run(self.document)
            self.document_changed.emit()

    def _take_recording(self) -> None:
        recording = self.runner.recording
        scale = recording.match.tick_rate / self.recording.match.tick_rate
        tick = min(round(self.cursor.tick * scale), recording.last_tick)
        key = self.cursor.event
        if key is not None and all(event.key != key for event in recording.events_at(tick)):
            key = None
        has_moved = self.cursor != Cursor(tick, key)
        self.cursor = Cursor(tick, key)
        self.recording = recording
        self._moment = None
        self._focus = None
        if self.has_run:
            self.span.set_length(recording.last_tick, scale)
        else:
            self.has_run = True
            self.span.reset(recording.last_tick, recording.match.tick_rate, tick)
            self.set_baseline(recording)
        if self.baseline_follows and not recording.is_preview:
            self._move_baseline(recording)
        self.recording_changed.emit()
        if has_moved:
            self.cursor_changed.emit()

    def _move_baseline(self, recording: Recording) -> None:
        if not differs_only_in_tuning(self.baseline.match, recording.match):
            self.baseline = recording
            self.baseline_changed.emit()
