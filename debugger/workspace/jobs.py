"""Long work in short slices on the window's own thread, where a Python thread would stall frames."""

from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from debugger.model.basics.errors import InputError, refusing_without_memory
from debugger.model.basics.work import WAITING, collector_paused

T = TypeVar("T")
SLICE_SECONDS = 0.008
_POLL_MILLISECONDS = 20


@dataclass
class Job:
    work: Generator[Any, None, Any]
    done: Callable[[Any], None]
    failed: Callable[[InputError], None]
    # A job with a label shows in the status bar, and can be cancelled there if `cancelled` is set.
    label: str
    cancelled: Callable[[], None] | None
    progress: float | None = None
    waiting: bool = False
    started: float = field(default_factory=perf_counter)


class Jobs(QObject):
    changed = Signal()
    failed = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.running: dict[str, Job] = {}
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._run_slice)

    def start(
        self,
        name: str,
        work: Generator[Any, None, T],
        done: Callable[[T], None],
        *,
        label: str = "",
        failed: Callable[[InputError], None] | None = None,
        cancelled: Callable[[], None] | None = None,
    ) -> None:
        """Start `work` in place of any job of this name. The replaced job's result is never delivered."""
        self.drop(name)
        self.running[name] = Job(work, done, failed or self.failed.emit, label, cancelled)
        self._timer.start(0)
        self.changed.emit()

    def drop(self, name: str) -> None:
        """Stop a job, if it is running, without calling any of its callbacks."""
        if (job := self.running.pop(name, None)) is not None:
            job.work.close()
            self.changed.emit()

    def cancel(self, name: str) -> None:
        """Drop a job at the user's wish."""
        job = self.running.get(name)
        self.drop(name)
        if job is not None and job.cancelled is not None:
            job.cancelled()

    def drop_all(self) -> None:
        for name in list(self.running):
            self.drop(name)

    def hurry(self, name: str, seconds: float, enough: Callable[[], bool] = lambda: False) -> None:
        """Work on one job now, for at most this long."""
        job = self.running.get(name)
        deadline = perf_counter() + seconds
        if job is None:
            return
        try:
            with refusing_without_memory(), collector_paused():
                while True:
                    progress = next(job.work)
                    job.waiting = progress == WAITING
                    if isinstance(progress, float) and not job.waiting:
                        job.progress = progress
                    if job.waiting or perf_counter() >= deadline or enough():
                        return
        except StopIteration as finished:
            self._end(name, job)
            job.done(finished.value)
        except InputError as error:
            self._end(name, job)
            job.failed(error)
        except BaseException:
            self._end(name, job)
            raise

    def finish(self, name: str) -> None:
        """Do all that is left of one job now, and of any that takes its name."""
        while name in self.running:
            self.hurry(name, 1.0)

    def settle(self) -> None:
        """Finish everything now, for scripts, screenshots and tests."""
        while self.running:
            self.hurry(next(iter(self.running)), 1.0)

    def _end(self, name: str, job: Job) -> None:
        if self.running.get(name) is job:
            del self.running[name]
        self.changed.emit()

    def _run_slice(self) -> None:
        names = list(self.running)
        for name in names:
            self.hurry(name, SLICE_SECONDS / len(names))
        if self.running:
            self._timer.start(_POLL_MILLISECONDS if all(job.waiting for job in self.running.values()) else 0)
            self.changed.emit()
        else:
            self._timer.stop()
