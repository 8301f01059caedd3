"""Keeps the workspace on the last match of a log that a running game is writing."""

from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QObject, QTimer, Signal

from debugger.analysis.logs.as_logged import showing
from debugger.editing.log_merge import Readings, read_to
from debugger.formats.importing import ImportOptions
from debugger.formats.logs.scanner import World
from debugger.formats.logs.tail import LogTail
from debugger.formats.logs.worlds import assembling
from debugger.formats.text import name_of, naming_file
from debugger.model.basics.errors import InputError
from debugger.model.basics.work import Work
from debugger.model.document.document import Document
from debugger.model.document.what_if import is_as_logged
from debugger.model.recording.recording import Recording
from debugger.workspace.fetched_rules import FetchedRules
from debugger.workspace.workspace import Workspace

POLL_MILLISECONDS = 250
_JOB = "follow"
_BASELINE_JOB = "follow baseline"
_WIDEST_SECONDS = 60
# Lines that only move the clock are shown at most once in so many polls, which is once a second.
_POLLS_PER_QUIET_SHOWING = 4
# Showing lines costs more in a very long match, so that waits one poll for every so many of its entries.
_ENTRIES_PER_QUIET_POLL = 2_000


class Following(QObject):
    # It stopped, a match is waiting or was shown, or the cursor left or reached the end.
    changed = Signal()
    # A poll found nothing new, after one that did.
    went_quiet = Signal()

    def __init__(
        self, workspace: Workspace, path: Path, options: ImportOptions, replaces_edits: bool = False
    ) -> None:
        """`replaces_edits` says that the user has agreed to give up the edits made so far."""
        super().__init__(workspace)
        self.path = path
        self.is_active = True
        self.is_at_end = True
        # The view was stopped by an alert, and stays until `resume` or a move to a later end.
        self.is_held = False
        self._held_at = 0
        self.is_quiet = True
        self._has_gone_quiet = False
        # A newer match that is not shown yet, because the user has stepped back or has unsaved edits.
        self.waiting: tuple[World, Document] | None = None
        self._workspace = workspace
        self._given_up = workspace.revision if replaces_edits else None
        self._project = FetchedRules(options.rulebook) if options.rulebook else None
        self.options = options
        self._fetched_options = replace(options, rulebook=self._project)
        self._tail = LogTail(path, self._fetched_options)
        self._shown: tuple[World, Readings] | None = None
        self._opening: tuple[World, Document] | None = None
        # What the baseline is a run of, or None if the user has chosen another file's.
        self._baseline: Document | None = None
        self._is_setting_baseline = False
        # What the last reading found, apart from lines that only move the clock.
        self._news: object = None
        self._has_unshown_lines = False
        # How many more polls must pass before lines that only move the clock are shown.
        self._polls_to_wait = 0
        self._length = 0
        self._timer = QTimer(self, interval=POLL_MILLISECONDS)
        self._timer.timeout.connect(self.poll)
        workspace.opened.connect(self._on_opened)
        workspace.cursor_changed.connect(self._note_cursor)
        workspace.recording_changed.connect(self._keep_up)
        workspace.baseline_changed.connect(self._note_baseline)
        self._timer.start()

    @property
    def has_match(self) -> bool:
        return self._shown is not None

    def poll(self) -> None:
        workspace = self._workspace
        if self.is_active and not {_JOB, _BASELINE_JOB, "open", "run", "problems"} & set(
            workspace.jobs.running
        ):
            label = "" if self._tail.scanner.line_count else f"Reading {self.path.name}"
            work = self._reading()
            workspace.jobs.start(_JOB, work, self._take, label=label, failed=self._fail, cancelled=self.stop)
            workspace.jobs.hurry(_JOB, 0.002)

    def stop(self) -> None:
        if self.is_active:
            self.is_active = False
            self.waiting = None
            self._timer.stop()
            self._workspace.jobs.drop(_JOB)
            self.changed.emit()

    def hold(self) -> None:
        """Go on reading, and leave the cursor where it is put."""
        self.is_held = True
        self._held_at = self._workspace.cursor.tick
        self.is_at_end = False
        self.changed.emit()

    def resume(self) -> None:
        """Go to the end, and keep up with it."""
        self.is_held = False
        self._workspace.seek(self._workspace.recording.last_tick)
        self._note_cursor()

    def show_waiting(self) -> None:
        """Move on to the newest match, keeping the rules as they have been tuned."""
        if self.waiting is None:
            return
        self._opening = self.waiting
        document = self.waiting[1]
        self.waiting = None
        if self._shown is not None and self._has_same_rules(self._shown[1].latest, document):
            old = self._workspace.document
            match = self._shown[1].carried(old, document.match)
            document = replace(old, match=match, observed=document.observed, notes=document.notes)
        self._workspace.open(document, None, str(self.path))

    def _has_same_rules(self, old: Document, new: Document) -> bool:
        """Under a project, each experience has its own."""
        before, after = (each.observed and each.observed.experience for each in (old, new))
        return self._project is None or before == after

    def _reading(self) -> Work[list[tuple[World, Document]]]:
        """The shown match and the last one, if the log has grown in a way that is worth showing yet."""
        if self._project is not None:
            yield from self._project.fetching_tags()
        with naming_file(self.path):
            has_grown = yield from self._tail.catching_up()
            self._note_growth(has_grown)
            scanner = self._tail.scanner
            shown = [world for world in scanner.matches if self._shown and world is self._shown[0]]
            worlds = list(dict.fromkeys(shown + scanner.matches[-1:]))
            if not self._is_due(worlds):
                return []
            readings = []
            for world in worlds:
                if self._project is not None:
                    yield from self._project.fetching_rules(world.experience)
                found = yield from assembling(scanner, world, name_of(self.path), self._fetched_options)
                readings.append((world, found.document))
            return readings

    def _note_growth(self, has_grown: bool) -> None:
        self._has_gone_quiet = not has_grown and not self.is_quiet
        self.is_quiet = not has_grown
        self._has_unshown_lines |= has_grown
        self._polls_to_wait = max(0, self._polls_to_wait - 1)

    def _is_due(self, worlds: list[World]) -> bool:
        if not self._has_unshown_lines:
            return False
        news = [
            (world, len(world.entries), world.experience, world.teardown_line, world.marks.grave_lines)
            for world in worlds
        ]
        if news == self._news:
            if self._polls_to_wait:
                return False
            entries = sum(len(world.entries) for world in worlds)
            self._polls_to_wait = max(_POLLS_PER_QUIET_SHOWING, entries // _ENTRIES_PER_QUIET_POLL)
        self._news = news
        self._has_unshown_lines = False
        return True

    def _take(self, readings: list[tuple[World, Document]]) -> None:
        workspace = self._workspace
        for world, document in readings:
            if (
                self._shown is None
                or world is not self._shown[0]
                or not self._has_same_rules(self._shown[1].latest, document)
            ):
                self.waiting = world, document
            elif read_to(document) != read_to(self._shown[1].latest):
                self._shown[1].add(document)
        # Also after an undo, which brings back an older reading.
        if self._shown is not None and read_to(workspace.document) != read_to(self._shown[1].latest):
            workspace.refresh_from_source(self._shown[1].merged(workspace.document))
        else:
            if self._has_gone_quiet:
                self.went_quiet.emit()
            # Never in the poll that ended the shown match, so that its last lines are checked too.
            may_leave = workspace.undo.isClean() or workspace.revision == self._given_up
            if self.waiting is not None and self.is_at_end and may_leave:
                self.show_waiting()
                return
        if readings:
            self.changed.emit()

    def _fail(self, error: InputError) -> None:
        self.stop()
        self._workspace.jobs.failed.emit(error)

    def _on_opened(self) -> None:
        opening = self._opening
        self._opening = None
        self._workspace.jobs.drop(_BASELINE_JOB)
        if opening is None or self._workspace.document.observed is not opening[1].observed:
            self.stop()
        else:
            self._shown = (opening[0], Readings(opening[1]))
            self.is_at_end = True
            self.is_held = False
            self._baseline = None
            self._length = self._workspace.recording.last_tick
            self.changed.emit()

    def _note_cursor(self) -> None:
        tick = self._workspace.cursor.tick
        is_at_end = tick >= self._workspace.recording.last_tick
        self.is_held = self.is_held and not (is_at_end and tick > self._held_at)
        is_at_end = is_at_end and not self.is_held
        if self.has_match and is_at_end != self.is_at_end:
            self.is_at_end = is_at_end
            self.changed.emit()

    def _keep_up(self) -> None:
        if not self.is_active or self._shown is None:
            return
        workspace = self._workspace
        span = self._workspace.span
        last_tick = workspace.recording.last_tick
        rate = workspace.match.tick_rate
        # A view of the whole match grows with it, but past a minute only if the user has widened it.
        if self._length <= _WIDEST_SECONDS * rate < last_tick <= span.width:
            span.show(0, _WIDEST_SECONDS * rate)
        self._length = last_tick
        if self.is_at_end:
            workspace.seek(last_tick)
        if not workspace.recording.is_preview:
            self._extend_baseline(self._shown[1])

    def _note_baseline(self) -> None:
        workspace = self._workspace
        if not self._is_setting_baseline:
            match = workspace.baseline.match
            is_this_match = match.inputs == workspace.match.inputs
            self._baseline = replace(workspace.document, match=match) if is_this_match else None

    def _extend_baseline(self, readings: Readings) -> None:
        """The baseline keeps its rules and takes the new data, so that only tuning shows as a change."""
        workspace = self._workspace
        if self._baseline is None or read_to(self._baseline) == read_to(readings.latest):
            return
        if is_as_logged(self._baseline) and workspace.recording.ghost is not None:
            self._baseline = workspace.document
        else:
            self._baseline = readings.merged(self._baseline, named_as=workspace.document)
        if self._baseline.match == workspace.recording.match:
            workspace.jobs.drop(_BASELINE_JOB)
            self._set_baseline(workspace.recording)
        else:
            workspace.jobs.start(
                _BASELINE_JOB, showing(self._baseline, workspace.recording), self._set_baseline
            )

    def _set_baseline(self, recording: Recording) -> None:
        self._is_setting_baseline = True
        self._workspace.set_baseline(recording)
        self._is_setting_baseline = False
