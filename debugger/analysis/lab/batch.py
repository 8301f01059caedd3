"""Runs many tasks: here while that is quick, then in worker processes on every core."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent import futures
from contextlib import closing
from time import perf_counter, sleep
from typing import Any, Generic, TypeVar

from debugger.analysis.lab.workers import WORKER_DIED, Workers, core_count, work_on
from debugger.model.basics.errors import InputError
from debugger.model.basics.work import WAITING, Work

T = TypeVar("T")
# An importable generator function with its arguments, so that it can be sent to another process.
Task = Callable[[], Work[T]]

# About what starting workers costs. A batch that is over by then starts none.
SECONDS_ALONE = 0.5
_POLL_SECONDS = 0.02


def running(tasks: Sequence[Task[T]], executor: futures.Executor | None = None) -> Work[list[T]]:
    """Each task's result, in order. Closing the generator cancels the batch.

    A given executor gets every task, and is left running.
    """
    with closing(_Batch(tasks, executor)) as batch:
        try:
            if executor is None:
                yield from batch.working_alone()
            while not batch.is_done:
                yield from batch.exchanging()
                yield batch.progress()
                yield WAITING
        except futures.BrokenExecutor:
            raise InputError(WORKER_DIED) from None
        return [batch.results[place] for place in range(len(tasks))]


def wait_for(work: Work[T], report: Callable[[float], object] | None = None) -> T:
    """Do all of the work now, sleeping while it only waits. Unlike `finish`, it frees runs as it goes."""
    with closing(work):
        while True:
            try:
                progress = next(work)
            except StopIteration as done:
                result: T = done.value
                return result
            if progress == WAITING:
                sleep(_POLL_SECONDS)
            elif progress is not None and report is not None:
                report(progress)


def shares(items: Sequence[T], among: int) -> list[Sequence[T]]:
    """Cut the items into parts. With `among` lists cut alike, there are about two parts for each core."""
    count = min(len(items), -(-2 * core_count() // among))
    return [items[len(items) * n // count : len(items) * (n + 1) // count] for n in range(count)]


class _Batch(Generic[T]):
    def __init__(self, tasks: Sequence[Task[T]], executor: futures.Executor | None) -> None:
        self.results: dict[int, T] = {}
        self._tasks = tasks
        self._executor: futures.Executor | None = executor
        self._started = 0
        self._sent: dict[futures.Future[Any], int] = {}

    @property
    def is_done(self) -> bool:
        return len(self.results) == len(self._tasks)

    def progress(self, here: float = 0.0) -> float:
        own = self._executor
        elsewhere = sum(map(own.progress, self._sent.values())) if isinstance(own, Workers) else 0.0
        return (len(self.results) + here + elsewhere) / len(self._tasks)

    def working_alone(self) -> Work[None]:
        """Run tasks in slices until that has taken too long. Workers then get the rest while one ends."""
        spent = 0.0
        while self._started < len(self._tasks) and self._executor is None:
            place = self._started
            self._started = self._started + 1
            share = 0.0
            with closing(self._tasks[place]()) as work:
                while place not in self.results:
                    if spent >= SECONDS_ALONE and self._started < len(self._tasks):
                        yield from self.exchanging()
                    began = perf_counter()
                    try:
                        share = next(work) or share
                    except StopIteration as done:
                        self.results[place] = done.value
                        share = 0.0
                    spent += perf_counter() - began
                    yield self.progress(share)

    def exchanging(self) -> Work[None]:
        """Take in what is finished, and send more."""
        for future in [future for future in self._sent if future.done()]:
            self.results[self._sent.pop(future)] = future.result()
        if self._executor is None:
            self._executor = Workers(len(self._tasks))
        # Our own queue is kept short, since all that is in it must be read before a cancel can end.
        room = 8 * core_count() if isinstance(self._executor, Workers) else len(self._tasks)
        while self._started < len(self._tasks) and len(self._sent) < room:
            self._sent[self._executor.submit(work_on, self._tasks[self._started], self._started)] = (
                self._started
            )
            self._started += 1
            yield None

    def close(self) -> None:
        if isinstance(self._executor, Workers):
            self._executor.dismiss()
        else:
            for future in self._sent:
                future.cancel()
