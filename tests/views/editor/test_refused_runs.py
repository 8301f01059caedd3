"""A match that cannot run stays open with its reason, and edits outlive a slow open."""

import pytest
from PySide6.QtWidgets import QMessageBox, QToolButton

from debugger.formats.saving import save_document
from debugger.model.document.match import with_value_at
from debugger.model.engine.flow import context
from debugger.views.files.opening import open_path
from debugger.views.files.saving import Saving
from debugger.views.files.starting import RecoveryOffers
from debugger.workspace import reading
from debugger.workspace import workspace as workspace_module
from tests.builders import document, kill, show, start
from tests.views.editor.hands import naming, pressing

Button = QMessageBox.StandardButton
DURATION = ("match", "phases", "tags", 0, "duration")
ROUNDS = document(
    start(0, "Round"),
    kill(1),
    duration=60,
    phases={"tags": [{"tag": "Round", "duration": 20, "next": "Round"}]},
)


@pytest.fixture
def refused(hands, monkeypatch):
    """Six edits, and then one that passes the limit on events."""
    monkeypatch.setattr(context, "MAX_FLOW_EVENTS", 500)
    show(hands.window, ROUNDS)
    for limit in range(1, 7):
        hands.shell.tuning.tune({"ChainTimeLimit": limit})
    set_duration(hands, 0.1)
    return hands


@pytest.fixture
def path(tmp_path, monkeypatch):
    """A match file that stays "being opened" until the window settles."""
    monkeypatch.setattr(workspace_module, "_OPEN_WAIT_SECONDS", 0)
    path = tmp_path / "mode.match.json"
    save_document(ROUNDS, path)
    return path


def set_duration(hands, seconds):
    hands.workspace.edit("Set the duration", with_value_at(hands.workspace.document, DURATION, seconds))
    hands.window.settle()


def status_of(hands):
    return [button.text() for button in hands.window.statusBar().findChildren(QToolButton)]


def is_dimmed(hands, name):
    effect = hands.panel(name).graphicsEffect()
    return effect is not None and effect.isEnabled()


def test_the_edits_stay_and_the_older_run_is_not_passed_off_as_theirs(refused):
    assert refused.workspace.undo.index() == 7
    assert refused.shell.notices.texts["refusal"].startswith("This match cannot run: 0:")
    assert "1 error" in status_of(refused) and "cannot run" in refused.panel("problems").rows.row_text(0)
    assert is_dimmed(refused, "phases") and not is_dimmed(refused, "rules")
    for topic in "abcd":
        refused.shell.notices.post("Something else", choices=[("OK", print)], topic=topic)
    assert "refusal" in refused.shell.notices.texts
    refused.on_dialog(pressing(Button.Cancel))
    assert not refused.window.close()


def test_undo_and_redo_pass_through_it(refused):
    set_duration(refused, 15)
    refused.press("Ctrl+Z")
    refused.notice_button("Undo")
    assert not refused.shell.notices.texts and not is_dimmed(refused, "phases")
    assert "1 error" not in status_of(refused)
    refused.press("Ctrl+Y", "Ctrl+Y")
    assert refused.workspace.recording.match.phases.tags[0].duration == 15
    assert not refused.shell.notices.texts


def test_it_is_saved_and_opens_again_to_be_mended(refused, tmp_path):
    workspace = refused.workspace
    edited = workspace.match
    refused.on_dialog(naming(tmp_path / "mode.match.json"))
    refused.press("Ctrl+S", "Ctrl+N", "Return")
    assert workspace.refusal is None
    open_path(refused.shell, tmp_path / "mode.match.json")
    refused.window.settle()
    assert workspace.match == edited and "refusal" in refused.shell.notices.texts
    for name in refused.shell.docks.docks:
        refused.panel(name)
    set_duration(refused, 15)
    assert workspace.baseline is workspace.recording and workspace.recording.match is workspace.match


def test_it_is_recovered_after_a_crash(refused):
    edited = refused.workspace.match
    offers = refused.shell.findChild(RecoveryOffers)
    assert offers.recovery.keep()
    (copy,) = (refused.shell.data_folder / "recovery").glob("*.recovery")
    copy.with_stem("dead").write_bytes(copy.read_bytes())
    show(refused.window, document())
    offers.look()
    refused.notice_button("Recover")
    assert refused.workspace.match == edited and refused.window.isWindowModified()


@pytest.mark.parametrize(("button", "limit"), [(Button.Cancel, 7), (Button.Discard, 4.5)])
def test_an_edit_made_while_a_file_opens_is_asked_about(hands, path, button, limit):
    open_path(hands.shell, path)
    hands.shell.tuning.tune({"ChainTimeLimit": 7})
    hands.on_dialog(pressing(button))
    hands.window.settle()
    assert hands.workspace.match.chains.chain_time_limit == limit


def test_an_edit_made_while_a_large_file_is_reloaded_is_asked_about(hands, path):
    open_path(hands.shell, path)
    hands.window.settle()
    path.write_text(path.read_text() + " " * reading.IN_PLACE_BYTES)
    hands.shell.findChild(Saving).reload()
    assert reading.READ_JOB in hands.workspace.jobs.running
    hands.shell.tuning.tune({"ChainTimeLimit": 7})
    hands.on_dialog(pressing(Button.Cancel))
    hands.window.settle()
    assert hands.workspace.match.chains.chain_time_limit == 7


def test_a_file_that_changes_while_it_opens_is_not_overwritten_unasked(hands, path):
    open_path(hands.shell, path)
    save_document(document(name="Theirs"), path)
    hands.window.settle()
    assert "changed on disk" in hands.shell.notices.texts["disk"]
    hands.on_dialog(pressing(Button.Cancel))
    hands.press("Ctrl+S")
    assert "Theirs" in path.read_text()
