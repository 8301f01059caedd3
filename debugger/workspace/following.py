"""Keeps the workspace on the last match of a log that a running game is writing."""

from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QObject, QTimer, Signal

from debugger.editing.log_merge import Readings
from debugger.formats.importing import ImportOptions
from debugger.formats.logs.scanner import World
from debugger.formats.logs.tail import LogTail
from debugger.formats.logs.worlds import assembling
from debugger.formats.text import name_of, naming_file
from debugger.model.basics.errors import InputError
from debugger.model.basics.work import Work
from debugger.model.document.document import Document
from debugger.model.recording.recorder import simulating
from debugger.workspace.workspace import Workspace

POLL_MILLISECONDS = 250
_JOB, _BASELINE_JOB = "follow", "follow baseline"
_WIDEST_SECONDS = 60


class Following(QObject):
    # It stopped, a match is waiting or was shown, or the cursor left or reached the end.
    changed = Signal()

    def __init__(self, workspace: Workspace, path: Path, options: ImportOptions) -> None:
        super().__init__(workspace)
        self.path = path
        self.is_active = True
        self.is_at_end = True
        # A newer match that is not shown yet, because the user has stepped back or has unsaved edits.
        self.waiting: tuple[World, Document] | None = None
        self._workspace = workspace
        self._options = options
        self._tail = LogTail(path, options)
        self._shown: tuple[World, Readings] | None = None
        self._opening: tuple[World, Document] | None = None
        self._baseline_reading: Document | None = None
        self._length = 0
        self._timer = QTimer(self, interval=POLL_MILLISECONDS)
        self._timer.timeout.connect(self.poll)
        workspace.opened.connect(self._on_opened)
        workspace.cursor_changed.connect(self._note_cursor)
        workspace.recording_changed.connect(self._keep_up)
        self._timer.start()

    @property
    def has_match(self) -> bool:
        return self._shown is not None

    def poll(self) -> None:
        workspace = self._workspace
        if self.is_active and not {_JOB, _BASELINE_JOB, "open", "run"} & set(workspace.jobs.running):
            label = "" if self._tail.scanner.line_count else f"Reading {self.path.name}"
            work = self._reading()
            workspace.jobs.start(_JOB, work, self._take, label=label, failed=self._fail, cancelled=self.stop)
            workspace.jobs.hurry(_JOB, 0.002)

    def stop(self) -> None:
        if self.is_active:
            self.is_active, self.waiting = False, None
            self._timer.stop()
            self._workspace.jobs.drop(_JOB)
            self.changed.emit()

    def show_waiting(self) -> None:
        """Move on to the newest match, keeping the rules as they have been tuned."""
        if self.waiting is None:
            return
        self._opening, document, self.waiting = self.waiting, self.waiting[1], None
        if self._shown is not None:
            old = self._workspace.document
            match = self._shown[1].carried(old.match, document.match)
            document = replace(old, match=match, observed=document.observed, notes=document.notes)
        self._workspace.open(document, None, str(self.path))

    def _reading(self) -> Work[list[tuple[World, Document]]]:
        """The shown match and the last one, if the log has grown."""
        with naming_file(self.path):
            if not (yield from self._tail.catching_up()):
                return []
            scanner, readings = self._tail.scanner, []
            shown = [world for world in scanner.matches if self._shown and world is self._shown[0]]
            for world in dict.fromkeys(shown + scanner.matches[-1:]):
                found = yield from assembling(scanner, world, name_of(self.path), self._options)
                readings.append((world, found.document))
            return readings

    def _take(self, readings: list[tuple[World, Document]]) -> None:
        workspace = self._workspace
        for world, document in readings:
            if self._shown is None or world is not self._shown[0]:
                self.waiting = world, document
            elif document.match != self._shown[1].latest.match or _lines(document) != _lines(
                workspace.document
            ):
                self._shown[1].add(document)
        # Also after an undo, which brings back an older reading.
        if self._shown is not None and workspace.document.observed is not self._shown[1].latest.observed:
            workspace.refresh_from_source(self._shown[1].merged(workspace.document))
        if self.waiting is not None and self.is_at_end and workspace.undo.isClean():
            self.show_waiting()
        elif readings:
            self.changed.emit()

    def _fail(self, error: InputError) -> None:
        self.stop()
        self._workspace.jobs.failed.emit(error)

    def _on_opened(self) -> None:
        opening, self._opening = self._opening, None
        self._workspace.jobs.drop(_BASELINE_JOB)
        if opening is None or self._workspace.document.observed is not opening[1].observed:
            self.stop()
        else:
            self._shown, self.is_at_end = (opening[0], Readings(opening[1])), True
            self._baseline_reading, self._length = opening[1], self._workspace.recording.last_tick
            self.changed.emit()

    def _note_cursor(self) -> None:
        is_at_end = self._workspace.cursor.tick >= self._workspace.recording.last_tick
        if self.has_match and is_at_end != self.is_at_end:
            self.is_at_end = is_at_end
            self.changed.emit()

    def _keep_up(self) -> None:
        if not self.is_active or self._shown is None:
            return
        workspace, span = self._workspace, self._workspace.span
        last_tick, rate = workspace.recording.last_tick, workspace.match.tick_rate
        # A view of the whole match grows with it, but past a minute only if the user has widened it.
        if self._length <= _WIDEST_SECONDS * rate < last_tick <= span.width:
            span.show(0, _WIDEST_SECONDS * rate)
        self._length = last_tick
        if self.is_at_end:
            workspace.seek(last_tick)
        if not workspace.recording.is_preview:
            self._extend_baseline(self._shown[1])

    def _extend_baseline(self, readings: Readings) -> None:
        """The baseline keeps its rules and takes the new data, so that only tuning shows as a change."""
        workspace = self._workspace
        if self._baseline_reading is readings.latest:
            return
        self._baseline_reading = readings.latest
        match = readings.carried(workspace.baseline.match, readings.latest.match)
        if match == workspace.recording.match:
            workspace.jobs.drop(_BASELINE_JOB)
            workspace.set_baseline(workspace.recording)
        else:
            workspace.jobs.start(
                _BASELINE_JOB, simulating(match, workspace.recording), workspace.set_baseline
            )


def _lines(document: Document) -> int:
    return len(document.observed.lines) if document.observed else 0
