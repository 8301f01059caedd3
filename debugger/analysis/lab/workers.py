"""Worker processes that report progress from inside a task, and leave when asked or orphaned."""

import multiprocessing
import os
import pickle
import signal
import threading
from collections.abc import Callable, Iterator, MutableSequence
from concurrent.futures import CancelledError, Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar

from debugger.model.basics.errors import refusing_without_memory
from debugger.model.basics.work import Work, collector_paused

T = TypeVar("T")
Result_co = TypeVar("Result_co", covariant=True)
WORKER_DIED = "a worker process died, so its work was stopped. It may have run out of memory"
# Windows cannot wait on more.
MAX_WORKERS = 61
_STOP = -1

# In a worker: shared memory with each task's progress, then a flag that asks all of them to stop.
_board: MutableSequence[float] | None = None


class Reporting(Protocol[Result_co]):
    """A plain function that calls `progress` now and then with the share of its work that is done."""

    def __call__(self, *, progress: Callable[[float], None]) -> Result_co: ...


def core_count() -> int:
    """How many worker processes to use."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MAX_WORKERS)


class Workers(ProcessPoolExecutor):
    def __init__(self, tasks: int) -> None:
        # Spawned everywhere, since a forked copy of a Qt process is not safe.
        context = multiprocessing.get_context("spawn")
        self._board: Any = context.RawArray("d", tasks + 1)
        super().__init__(core_count(), context, _prepare, (self._board,))

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        with _holding_back_ctrl_c():
            return super().submit(fn, *args, **kwargs)

    def progress(self, place: int) -> float:
        return float(self._board[place])

    def dismiss(self) -> None:
        """Returns at once. They are asked, not killed: one killed while it sends a result hangs the pool."""
        self._board[_STOP] = 1
        # The thread only waits, and so keeps the board from the next batch until all have read it.
        threading.Thread(target=self.shutdown).start()


@refusing_without_memory()
def work_on(task: Callable[[], Work[T]], place: int) -> T | None:
    """What an executor runs for each task. None means that it was asked to stop."""
    work = task()
    while _board is None or not _board[_STOP]:
        try:
            progress = next(work)
        except StopIteration as done:
            result: T = done.value
            return result
        if _board is not None and progress is not None:
            _board[place] = progress
    return None


@refusing_without_memory()
def call_reporting(function: Reporting[object]) -> bytes:
    """What a worker runs for a single call. It pickles the result, so the caller picks when to unpack."""

    def progress(share: float) -> None:
        assert _board is not None
        if _board[_STOP]:
            raise CancelledError
        _board[0] = share

    result = function(progress=progress)
    with collector_paused():
        return pickle.dumps(result, pickle.HIGHEST_PROTOCOL)


@contextmanager
def _holding_back_ctrl_c() -> Iterator[None]:
    """A worker started meanwhile inherits the mask, and so cannot be interrupted in its imports."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _prepare(board: MutableSequence[float]) -> None:
    global _board
    _board = board
    # Ctrl+C reaches every process of a terminal, and the parent answers for all.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_leave_with_parent, daemon=True).start()


def _leave_with_parent() -> None:
    if (parent := multiprocessing.parent_process()) is not None:
        parent.join()
        os._exit(1)
