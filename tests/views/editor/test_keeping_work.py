import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace
from PySide6.QtWidgets import QMessageBox

from debugger.formats.bundled import resources_folder
from debugger.formats.matchfile.codec import format_document
from debugger.formats.opening import read_matches
from debugger.formats.saving import save_document
from debugger.model.document.match import with_value_at
from debugger.views.files.opening import open_path
from debugger.views.files.saving import Saving
from debugger.views.files.starting import RecoveryOffers
from tests.builders import document, kill
from tests.views.editor.hands import naming, pressing

RELEASED = Path(__file__).parents[2] / "cases" / "released" / "1"
Button = QMessageBox.StandardButton
EDITS_THEN_WAITS = """
import sys
from pathlib import Path
from debugger.views.application import application, window_in
from debugger.views.files.opening import open_path

window = window_in(Path(sys.argv[1]))
open_path(window.shell, Path(sys.argv[2]))
window.settle()
window.shell.workspace.seek(45)
window.shell.tuning.tune({"ChainTimeLimit": 7.25})
application().exec()
"""


@pytest.fixture
def path(hands, tmp_path):
    """A match file, open in the window."""
    path = tmp_path / "mode.match.json"
    save_document(document(kill(1), kill(2), duration=60), path)
    open_path(hands.shell, path)
    hands.window.settle()
    return path


def limit_in(path):
    return read_matches(path)[0].document.match.chains.chain_time_limit


def edit(hands, limit=3):
    hands.shell.tuning.tune({"ChainTimeLimit": limit})


def change_on_disk(hands, path):
    save_document(document(chains={"chain_time_limit": 9}), path)
    hands.shell.findChild(Saving).disk.look()


def launch(hands):
    for hook in hands.shell.on_launch:
        hook()
    hands.window.settle()


def test_a_saved_file_reopens_at_its_cursor_and_saving_is_no_undo_step(hands, path):
    hands.workspace.seek(77)
    hands.press("Ctrl+S")
    assert hands.workspace.undo.count() == 0 and not hands.shell.notices.texts
    hands.press("Ctrl+N", "Return")
    recent = hands.shell.actions.menu("File/Open recent")
    recent.popup(hands.window.pos())
    hands.pick("mode.match.json")
    assert (hands.workspace.path, hands.workspace.cursor.tick) == (path, 77)


def test_saving_takes_in_what_is_still_being_typed(hands, path):
    hands.click(hands.section("Chains"), "match.chains.chain_time_limit")
    hands.press("8", "Ctrl+S")
    assert limit_in(path) == 8


@pytest.mark.parametrize(
    ("button", "closes", "limit"),
    [(Button.Cancel, False, 4.5), (Button.Discard, True, 4.5), (Button.Save, True, 3)],
)
def test_closing_with_edits_asks(hands, path, button, closes, limit):
    edit(hands)
    hands.on_dialog(pressing(button))
    assert (hands.window.close(), limit_in(path)) == (closes, limit)


def test_a_read_only_file_keeps_itself_the_edits_and_the_window(hands, path, tmp_path):
    edit(hands)
    path.chmod(0o444)
    hands.on_dialog(pressing(Button.Save))
    assert not hands.window.close()
    assert "read-only" in hands.shell.notices.texts["save"] and limit_in(path) == 4.5
    hands.on_dialog(naming(tmp_path / "copy.json"))
    hands.notice_button("Save as…")
    assert limit_in(tmp_path / "copy.match.json") == 3 and not hands.shell.notices.texts


def test_a_full_disk_keeps_the_old_file_and_the_edits(hands, path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    edit(hands)
    monkeypatch.setattr(os, "fsync", full)
    hands.press("Ctrl+S")
    assert "No space left" in hands.shell.notices.texts["save"] and hands.window.isWindowModified()
    assert limit_in(path) == 4.5 and not list(path.parent.glob("*.tmp"))
    monkeypatch.undo()
    hands.notice_button("Try again")
    assert limit_in(path) == 3


def test_a_file_that_changes_on_disk_can_be_reloaded(hands, path):
    os.utime(path, (1, 1))
    hands.shell.findChild(Saving).disk.look()
    assert not hands.shell.notices.texts
    change_on_disk(hands, path)
    hands.notice_button("Reload")
    assert hands.workspace.match.chains.chain_time_limit == 9 and not hands.shell.notices.texts


def test_reload_does_not_drop_edits_made_after_it_was_offered(hands, path):
    change_on_disk(hands, path)
    edit(hands)
    hands.notice_button("Reload")
    assert hands.workspace.match.chains.chain_time_limit == 3
    hands.notice_button("Keep mine")
    hands.press("Ctrl+S")
    assert limit_in(path) == 3


def test_saving_over_someone_elses_change_asks(hands, path):
    edit(hands)
    save_document(document(chains={"chain_time_limit": 9}), path)
    hands.on_dialog(pressing(Button.Cancel))
    hands.press("Ctrl+S")
    assert limit_in(path) == 9 and hands.window.isWindowModified()


def test_a_deleted_file_leaves_the_match_unsaved(hands, path):
    path.unlink()
    hands.shell.findChild(Saving).disk.look()
    assert hands.window.isWindowModified()
    hands.notice_button("Save")
    assert path.exists()


def test_a_file_that_another_program_is_writing_is_not_taken_for_deleted(hands, path, monkeypatch, qtbot):
    def held(_):
        raise PermissionError(errno.EACCES, "Permission denied")

    save_document(document(chains={"chain_time_limit": 9}), path)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "read_bytes", held)
        hands.shell.findChild(Saving).disk.look()
    assert not hands.shell.notices.texts and not hands.window.isWindowModified()
    qtbot.waitUntil(lambda: "changed on disk" in hands.shell.notices.texts.get("disk", ""), timeout=20_000)


def test_work_is_recovered_after_the_process_is_killed_and_not_before(hands, tmp_path, qtbot):
    path, folder = tmp_path / "mode.match.json", hands.shell.data_folder / "recovery"
    save_document(document(kill(1), duration=60), path)
    with subprocess.Popen([sys.executable, "-c", EDITS_THEN_WAITS, folder.parent, path]) as other:
        try:
            qtbot.waitUntil(lambda: any(folder.glob("*.recovery")), timeout=60_000)
            launch(hands)
            assert "recovery" not in hands.shell.notices.texts
        finally:
            other.kill()
    launch(hands)
    assert "mode.match.json" in hands.shell.notices.texts["recovery"]
    hands.notice_button("Recover")
    workspace = hands.workspace
    assert (workspace.match.chains.chain_time_limit, workspace.cursor.tick, workspace.path) == (
        7.25,
        45,
        path,
    )
    assert hands.window.isWindowModified() and len(list(folder.glob("*.recovery"))) == 1
    hands.window.activateWindow()
    hands.shell.actions.trigger("file.save")
    assert limit_in(path) == 7.25 and not list(folder.iterdir())


def test_a_damaged_recovery_file_is_reported_and_kept_until_discarded(hands):
    damaged = hands.shell.data_folder / "recovery" / "old.recovery"
    damaged.parent.mkdir(parents=True)
    damaged.write_text('{"document": {"mat')
    launch(hands)
    assert "could not be read" in hands.shell.notices.texts["damaged recovery"] and damaged.exists()
    hands.notice_button("Discard")
    assert not damaged.exists()


@pytest.mark.parametrize(
    "damage",
    [b"\0" * 99, b"[" * 99_999, b'{"path": "\xff"}', b'{"document": {"match": {"tick_rate": 0}}}'],
    ids=["zeros", "deep", "not UTF-8", "invalid"],
)
def test_the_first_releases_copy_is_recovered_from_behind_a_damaged_one(hands, damage):
    folder = hands.shell.data_folder / "recovery"
    folder.mkdir(parents=True)
    os.utime(shutil.copy(RELEASED / "every-key.recovery", folder), (1e9, 1e9))
    (folder / "newer.recovery").write_bytes(damage)
    launch(hands)
    assert "newer.recovery" in hands.shell.notices.texts["damaged recovery"]
    hands.notice_button("Recover")
    saved = read_matches(RELEASED / "every-key.match.json")[0].document
    recovered = hands.workspace.document
    assert format_document(replace(recovered, notes=saved.notes)) == format_document(
        with_value_at(saved, ("match", "chains", "chain_time_limit"), 7.25)
    )
    assert hands.workspace.cursor.tick == 45 and recovered.notes.bookmarks == saved.notes.bookmarks


@pytest.mark.skipif(sys.platform != "linux", reason="other systems' file names are Unicode")
def test_work_on_a_file_whose_name_is_not_utf_8_is_recovered_to_that_file(hands, tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9.match.json")
    save_document(document(kill(1), duration=60), path)
    open_path(hands.shell, path)
    hands.window.settle()
    edit(hands)
    assert hands.shell.findChild(RecoveryOffers).recovery.keep()
    (copy,) = (hands.shell.data_folder / "recovery").glob("*.recovery")
    shutil.copy(copy, copy.with_stem("left"))
    hands.workspace.undo.undo()
    launch(hands)
    hands.notice_button("Recover")
    hands.shell.actions.trigger("file.save")
    assert limit_in(path) == 3 and list(tmp_path.glob("*.json")) == [path]


@pytest.mark.parametrize(
    "template", sorted((resources_folder() / "templates").iterdir()), ids=lambda p: p.name
)
def test_each_template_starts_a_sound_match_that_has_no_file(hands, template):
    hands.command(template.name.split(".")[0].replace("-", " "))
    assert hands.workspace.path is None
    assert ".PostGame." in hands.workspace.recording.summary().phases[-1].tag
