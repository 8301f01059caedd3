"""Turns each version of the open match into a recording, or into the reason why it has none."""

from collections.abc import Callable
from time import perf_counter

from PySide6.QtCore import QObject, Signal

from debugger.analysis.logs.as_logged import showing
from debugger.model.basics.errors import InputError
from debugger.model.document.document import Document
from debugger.model.document.match import Match
from debugger.model.document.observed import Observed
from debugger.model.engine.planner import flow_reads
from debugger.model.recording.recording import Recording
from debugger.workspace.jobs import Jobs

RUN_JOB = "run"
# An edit waits this long for the flow stage, or a steady drag would restart it for ever and show nothing.
_FLOW_WAIT_SECONDS = 0.08
_LOOT_WAIT_SECONDS = 0.016
_SHORT_RUN_EVENTS = 2_000_000


class Runner(QObject):
    """Runs the matches that it is given. It knows nothing of undo, so no run can change an edit."""

    # `recording` is a new one. It may be a preview, which has the new flow and the old loot.
    recorded = Signal()
    refusal_changed = Signal()

    def __init__(self, jobs: Jobs, recording: Recording) -> None:
        super().__init__(jobs)
        self.recording = recording
        # Why the newest match cannot run. While there is a reason, `recording` is an earlier match's.
        self.refusal: InputError | None = None
        self._jobs = jobs
        self._last_whole = recording
        self._wanted = recording.match
        self._observed: Observed | None = None
        self._running = recording.match

    @property
    def is_running(self) -> bool:
        """Whether a run is under way."""
        return RUN_JOB in self._jobs.running

    def start_from(self, document: Document, recording: Recording, refusal: InputError | None) -> None:
        """Forget all earlier matches, and take this outcome for the document's. No signal is emitted."""
        self._jobs.drop(RUN_JOB)
        self._wanted = document.match
        self._observed = document.observed
        self._last_whole = recording
        self.recording = recording
        self.refusal = refusal

    def run(self, document: Document) -> None:
        """Make its match the one to record. A quick run is over by the time this returns."""
        match = document.match
        has_same_log = document.observed is self._observed
        if match is self._wanted and has_same_log:
            return
        self._wanted = match
        self._observed = document.observed
        if not (
            has_same_log and self.is_running and _can_wait_its_turn(match, self._running, self.recording)
        ):
            self._run_at_once()

    def _run_at_once(self) -> None:
        previews: list[Recording] = []
        is_hurrying = True
        started = perf_counter()

        def preview(recording: Recording) -> None:
            # Held back, since a run that ends before this call returns needs no preview.
            if is_hurrying:
                previews.append(recording)
            else:
                self._show_preview(recording)

        def has_enough() -> bool:
            return bool(previews) and perf_counter() - started > _LOOT_WAIT_SECONDS

        self._start(self.recording, preview)
        self._jobs.hurry(RUN_JOB, _FLOW_WAIT_SECONDS, has_enough)
        is_hurrying = False
        if previews and self.is_running:
            self._show_preview(previews[0])

    def _start(self, previous: Recording, preview: Callable[[Recording], None] | None = None) -> None:
        self._running = self._wanted
        work = showing(Document(self._wanted, self._observed), previous, preview)
        self._jobs.start(RUN_JOB, work, self._finish, label="Running the match", failed=self._refuse)

    def _show_preview(self, recording: Recording) -> None:
        # After a refusal, only a whole run shows that the match is mended.
        if self.refusal is None:
            self._publish(recording, None)

    def _finish(self, recording: Recording) -> None:
        self._last_whole = recording
        if self._running is not self._wanted:
            self._start(recording)
        self._publish(recording, None)

    def _refuse(self, error: InputError) -> None:
        if self._running is not self._wanted:
            self._start(self.recording)
        else:
            # Without its traceback, which would keep the whole failed run in memory.
            self._publish(self._last_whole, InputError(error.cause, error.place))

    def _publish(self, recording: Recording, refusal: InputError | None) -> None:
        is_new = recording is not self.recording
        is_refusal_new = refusal is not self.refusal
        self.recording = recording
        self.refusal = refusal
        if is_new:
            self.recorded.emit()
        if is_refusal_new:
            self.refusal_changed.emit()


def _can_wait_its_turn(match: Match, running: Match, shown: Recording) -> bool:
    """A short loot run is left to finish, so that dragging a loot slider shows result after result."""
    return flow_reads(running) == flow_reads(match) and len(shown.loot) < _SHORT_RUN_EVENTS
