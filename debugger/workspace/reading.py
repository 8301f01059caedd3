"""Reads a file for the window: at once if it is small, and otherwise in a worker process."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from debugger.formats.progress import no_progress
from debugger.model.basics.errors import InputError
from debugger.model.basics.work import Work
from debugger.workspace.jobs import Jobs

if TYPE_CHECKING:
    from debugger.analysis.lab.workers import Reporting

T = TypeVar("T")
READ_JOB = "read"
# A file of this size is read in a few frames, much sooner than a process could start.
IN_PLACE_BYTES = 300_000


def raise_again(error: InputError) -> None:
    """What to do with an error for which the caller has no answer of its own."""
    raise error


def reading(path: Path, read: Reporting[T], in_place_bytes: int = IN_PLACE_BYTES) -> Work[T]:
    """The result of `read`, which reads `path`, as a part of a job."""
    if not _is_large(path, in_place_bytes):
        return read(progress=no_progress)
    # Not at the top, since the process pool would slow every launch.
    from debugger.workspace.worker import in_worker

    return (yield from in_worker(read))


def start_reading(
    jobs: Jobs,
    path: Path,
    read: Reporting[T],
    done: Callable[[T], None],
    failed: Callable[[InputError], None] = raise_again,
    in_place_bytes: int = IN_PLACE_BYTES,
) -> None:
    """Pass the result of `read`, which reads `path`, to `done`. An earlier read's result is never delivered.

    An InputError from `done` or `failed` reaches the caller if the file is read at once, and `jobs.failed`
    otherwise.
    """
    jobs.drop(READ_JOB)
    if _is_large(path, in_place_bytes):
        jobs.start(
            READ_JOB,
            reading(path, read, in_place_bytes),
            partial(_telling_of_errors, jobs, done),
            label=f"Reading {path.name}",
            failed=lambda error: _telling_of_errors(jobs, failed, error.in_file(str(path))),
            cancelled=lambda: None,
        )
        return
    try:
        result = read(progress=no_progress)
    except InputError as error:
        failed(error)
    else:
        done(result)


def _is_large(path: Path, most_bytes: int) -> bool:
    try:
        return path.is_dir() or path.stat().st_size > most_bytes
    except OSError:
        # The reader says what is wrong with it.
        return False


def _telling_of_errors(jobs: Jobs, callback: Callable[[T], None], value: T) -> None:
    try:
        callback(value)
    except InputError as error:
        jobs.failed.emit(error)
