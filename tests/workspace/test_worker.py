import os
from functools import partial
from time import sleep

import pytest

from debugger.analysis.lab.batch import wait_for
from debugger.model.basics.errors import InputError
from debugger.workspace.jobs import Jobs
from debugger.workspace.worker import in_worker


def process_id(progress):
    return os.getpid()


def refuse(progress):
    raise InputError("no such column", "line 3", "feed.csv")


def die(progress):
    os._exit(1)


def until_stopped(farewell, progress):
    try:
        for _ in range(6000):
            progress(0.25)
            sleep(0.01)
    finally:
        farewell.touch()


def test_an_error_reaches_the_caller_whole():
    with pytest.raises(InputError, match=r"feed\.csv: line 3: no such column"):
        wait_for(in_worker(refuse))


def test_a_worker_that_dies_is_reported():
    with pytest.raises(InputError, match="worker process died"):
        wait_for(in_worker(die))


def test_a_call_reports_progress_and_stops_when_another_takes_its_place(qtbot, tmp_path):
    jobs = Jobs()
    results = []
    farewell = tmp_path / "stopped"
    jobs.start("call", in_worker(partial(until_stopped, farewell)), results.append)
    qtbot.waitUntil(lambda: jobs.running["call"].progress == 0.25, timeout=30_000)
    jobs.start("call", in_worker(process_id), results.append)
    qtbot.waitUntil(lambda: farewell.exists() and not jobs.running, timeout=30_000)
    (worker,) = results
    assert worker not in (None, os.getpid())
