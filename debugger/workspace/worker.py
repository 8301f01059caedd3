"""Calls a plain function in a worker process, as a job with progress and a way to cancel it."""

import pickle
from concurrent import futures
from typing import TypeVar

from debugger.analysis.lab.workers import WORKER_DIED, Reporting, Workers, call_reporting
from debugger.model.basics.errors import InputError
from debugger.model.basics.work import WAITING, Work

T = TypeVar("T")
# Long enough that a caller who polls in a loop does not spin, and too short to cost a frame.
_POLL_SECONDS = 0.001


def in_worker(function: Reporting[T]) -> Work[T]:
    """Work for `Jobs.start` whose result is `function(progress=...)`, called in a process of its own.

    `function` is a module's own function, or a `partial` of one. Its arguments, result and errors must
    pickle. It calls `progress` now and then with the share that is done, and that call is where it stops
    once the job is cancelled or replaced. Starting the process takes some tenths of a second.
    """
    workers = Workers(tasks=1)
    try:
        future = workers.submit(call_reporting, function)
        while not futures.wait([future], _POLL_SECONDS).done:
            yield workers.progress(0)
            yield WAITING
        result: T = pickle.loads(future.result())
        return result
    except futures.BrokenExecutor:
        raise InputError(WORKER_DIED) from None
    finally:
        workers.dismiss()
