"""Running out of memory is a refusal with its cause, wherever it happens."""

import numpy as np
import pytest

from debugger.analysis.lab.batch import wait_for
from debugger.formats.bundled import sample_path
from debugger.model.basics.errors import OUT_OF_MEMORY, InputError
from debugger.views.frame.error_sink import ErrorSink
from debugger.workspace.worker import in_worker
from tests.builders import document, kill, show

RACE = sample_path("bug-warmup-race")
RUNNING = "debugger.model.engine.flow.stage.FlowStage.run"


def take_too_much(*_, **__):
    return np.empty(1 << 62, np.uint8)


@pytest.mark.parametrize("command", [["run"], ["check"], ["sweep", "--vary=ChainTimeLimit=1"]])
def test_a_command_says_so_with_status_2(matchscope, monkeypatch, command):
    monkeypatch.setattr(RUNNING, take_too_much)
    status, _, errors = matchscope(*command, RACE)
    assert status == 2 and OUT_OF_MEMORY in errors


def test_a_file_too_large_to_read_is_named(matchscope, monkeypatch):
    monkeypatch.setattr("pathlib.Path.read_bytes", take_too_much)
    status, _, errors = matchscope("run", RACE)
    assert status == 2 and f"{RACE.name}: {OUT_OF_MEMORY}" in errors


def test_a_worker_says_so():
    with pytest.raises(InputError, match=OUT_OF_MEMORY):
        wait_for(in_worker(take_too_much))


def test_the_window_says_so_and_keeps_the_edit(window, monkeypatch):
    show(window, document(kill(1)))
    workspace = window.shell.workspace
    with monkeypatch.context() as patch:
        patch.setattr(RUNNING, take_too_much)
        workspace.edit("Edit", document(kill(2)))
        workspace.jobs.settle()
    assert workspace.match.inputs[0].at == 2
    assert any(OUT_OF_MEMORY in text for text in window.shell.notices.texts.values())


def test_outside_a_job_it_is_not_called_a_bug(window):
    ErrorSink(window.shell)(MemoryError, MemoryError(), None)
    assert window.shell.notices.texts == {"error": OUT_OF_MEMORY}
