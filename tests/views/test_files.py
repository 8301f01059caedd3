import csv

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit

from debugger.analysis.timeline.subjects import PhaseSubject
from debugger.formats.bundled import resources_folder, sample_path
from debugger.formats.importers import sniff
from debugger.formats.tags.ini import format_ini
from debugger.model.basics.errors import InputError
from debugger.views.files.opening import OpenRequest, open_at_launch, open_path
from debugger.workspace.reading import READ_JOB
from tests import logs
from tests.builders import document, kill, sample, show, start

SAMPLES = resources_folder() / "samples"
Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def dialog_of(window):
    window.settle()
    [dialog] = [dialog for dialog in window.findChildren(QDialog) if dialog.isVisible()]
    return dialog


def answer_with(window, path):
    dialog = dialog_of(window)
    assert isinstance(dialog, QFileDialog)
    dialog.setDirectory(str(path.parent))
    dialog.findChild(QLineEdit, "fileNameEdit").setText(path.name)
    dialog.accept()
    window.settle()


def drop(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, data, *buttons))
    window.settle()


def exported(window, name, path):
    window.shell.actions.trigger(f"export.{name}")
    answer_with(window, path)
    return list(csv.reader(path.read_text("utf-8-sig").splitlines()))


def why(window):
    window.settle()
    return window.shell.docks.show_panel("why").text.toPlainText()


def test_open_keeps_a_match_file_s_path_and_remembers_it(window, qtbot, tmp_path):
    (path := tmp_path / "mine.match.json").write_text('{"format": 1, "name": "Mine"}')
    qtbot.keyClick(window, Key.Key_O, CTRL)
    answer_with(window, path)
    assert (window.shell.workspace.match.name, window.shell.workspace.path) == ("Mine", path)
    (log := tmp_path / "game.log").write_text(logs.world() + logs.kill(1))
    drop(window, log)
    assert window.shell.workspace.path is None
    assert window.shell.settings.value("recent_files") == [str(log), str(path)]


def test_a_sample_has_no_path_to_save_to(window):
    window.shell.actions.trigger("sample.cancellation-walkthrough")
    window.settle()
    workspace = window.shell.workspace
    assert (workspace.document, workspace.path) == (sample("cancellation-walkthrough"), None)


def test_a_bad_file_gets_a_message_and_the_open_match_stays(window, tmp_path):
    workspace = show(window, document(kill(1), name="Open"))
    (path := tmp_path / "bad.csv").write_text("time,killer,victim\n1,A,B\nsoon,A,B\n")
    for dropped, words in (
        (path, "bad.csv: line 3: the time 'soon'"),
        (tmp_path / "gone", "could not be read"),
    ):
        drop(window, dropped)
        assert (words in window.shell.notices.texts["error"], workspace.match.name) == (True, "Open")
    with pytest.raises(InputError, match="line 3"):
        open_at_launch(window.shell, OpenRequest(sniff(path)))


def test_a_match_file_in_a_code_page_opens_with_a_warning(window, tmp_path):
    (path := tmp_path / "a.match.json").write_bytes('{"format": 1, "name": "Zoë"}'.encode("cp1252"))
    drop(window, path)
    assert window.shell.workspace.match.name == "Zoë"
    assert "Windows-1252" in " ".join(window.shell.notices.texts.values())


def test_a_guard_or_a_cancel_keeps_the_open_match(window, tmp_path):
    workspace = show(window, document(name="Open"))
    (path := tmp_path / "long.log").write_text(logs.world() + logs.kill(1) * 20_000)
    open_path(window.shell, path)
    workspace.jobs.cancel(READ_JOB)
    window.shell.guards.append(lambda: False)
    drop(window, sample_path("cancellation-walkthrough"))
    assert workspace.match.name == "Open"


def test_a_large_file_is_read_in_a_worker_and_can_still_ask_for_its_columns(window, tmp_path):
    (path := tmp_path / "feed.csv").write_text("Opfer;Zeit;Wer;Notiz\n" + f"Bo;12;Cy;{'x' * 200}\n" * 2000)
    open_path(window.shell, path)
    assert READ_JOB in window.shell.workspace.jobs.running
    window.settle()
    dialog = dialog_of(window)
    for role, header in (("time", "Zeit"), ("killer", "Wer"), ("victim", "Opfer")):
        dialog.roles[role].setCurrentText(header)
    dialog.buttons["Open"].click()
    window.settle()
    assert len(window.shell.workspace.match.inputs) == 2000


def test_a_file_of_several_matches_is_listed_under_dropped_rules(window, qtbot):
    drop(window, SAMPLES / "kill-feed.csv", sample_path("deathmatch"))
    assert window.shell.workspace.match.name == "Yard (kill-feed.csv)"
    rows = window.shell.docks.docks["matches"].panel().rows
    assert rows.isVisible() and "Docks" in rows.row_text(rows.selected + 1)
    qtbot.keyClick(rows, Key.Key_Down)
    window.settle()
    match = window.shell.workspace.match
    assert (match.name, match.loot) == ("Docks (kill-feed.csv)", sample("deathmatch").match.loot)


def test_rules_are_applied_to_an_open_log_as_one_undo_step(window):
    drop(window, SAMPLES / "playtest.log")
    workspace = window.shell.workspace
    window.shell.actions.trigger("file.apply_rules")
    answer_with(window, sample_path("deathmatch"))
    assert (workspace.recording.summary().loot.born > 0, workspace.undo.count()) == (True, 1)


def test_unknown_columns_are_mapped_with_a_preview(window, qtbot, tmp_path):
    (path := tmp_path / "feed.csv").write_text("Opfer;Zeit;Täter\nBo;12,5;<b>\nCy;14;<b>\n", "utf-8")
    drop(window, path)
    dialog = dialog_of(window)
    assert not dialog.buttons["Open"].isEnabled()
    for role, header in (("time", "Opfer"), ("killer", "Täter")):
        dialog.roles[role].setCurrentText(header)
    assert "'Bo' cannot be read" in dialog.error.text()
    for role, header in (("time", "Zeit"), ("victim", "Opfer")):
        dialog.roles[role].setCurrentText(header)
    assert dialog.rows.row_text(0).endswith("0:12.500  <b> eliminates Bo")
    qtbot.mouseClick(dialog.buttons["Open"], Qt.MouseButton.LeftButton)
    window.settle()
    assert [(a.tick, a.player) for a in window.shell.workspace.recording.summary().accolades] == [
        (14_000, "<b>")
    ]


def test_the_log_panel_goes_to_the_first_difference_and_why_shows_the_line(window, qtbot, tmp_path):
    text = (
        logs.world() + logs.begin(1, "Playing") + logs.kill(2) + logs.kill(3, 2) + logs.begin(9, "PostGame")
    )
    (path := tmp_path / "game.log").write_text(text)
    drop(window, path)
    panel, workspace = window.shell.docks.show_panel("log"), window.shell.workspace
    window.shell.tuning.tune({"ChainTimeLimit": 0.5})
    window.settle()
    panel.show_view("side by side")
    window.settle()
    assert panel.caption == "1 disagreement, 1 change · game.log"
    qtbot.mouseClick(panel.first, Qt.MouseButton.LeftButton)
    assert (workspace.cursor.tick, panel.rows.selected) == (9000, 3)
    assert "PostGame starts   PostGame starts, cancelling Playing" in panel.rows.row_text(3)
    assert text.splitlines()[-1] in why(window)
    workspace.undo.undo()
    window.settle()
    qtbot.keyClick(panel.rows, Key.Key_Up)
    assert "logged it on line 5" in why(window)
    window.shell.actions.trigger("log.summary")
    assert "2 phase lines, 2 eliminations and 1 accolade" in panel.summary.toPlainText()


def test_the_user_picks_phases_among_many_tags(window, qtbot, tmp_path):
    tags = [(f"Item.Set{n % 50}.Thing{n}", "") for n in range(14_000)]
    tags += [
        ("Game.Phase.Lobby", "Waiting"),
        ("Game.Phase.Message", "a channel"),
        ("Round.Buy", ""),
        ("Round.Fight", ""),
    ]
    redirect = '+GameplayTagRedirects=(OldTagName="Old.Lobby",NewTagName="Game.Phase.Lobby")'
    (path := tmp_path / "tags.ini").write_text(format_ini(tags) + redirect)
    workspace = show(window, document(start(0, "Old.Lobby")))
    drop(window, path)
    dialog = dialog_of(window)
    assert dialog.count.text() == "2 tags ticked as phases."
    qtbot.keyClicks(dialog.search, "CHANNEL")
    assert dialog.rows.count == 1
    qtbot.keyClick(dialog.search, Key.Key_Down)
    qtbot.keyClick(dialog.rows, Key.Key_Space)
    dialog.search.setText("round")
    qtbot.mouseClick(dialog.rows.viewport(), Qt.MouseButton.LeftButton, pos=dialog.rows.row_centre(0))
    dialog.buttons["Add to the open match"].click()
    assert [phase.tag for phase in workspace.match.phases.tags] == [
        "Game.Phase.Lobby",
        "Round.Buy",
        "Round.Fight",
    ]
    assert workspace.match.inputs[0].tag == "Game.Phase.Lobby"
    workspace.select(PhaseSubject("Game.Phase.Lobby"))
    assert "Declared in tags.ini:14002. Waiting" in why(window)
    exported(window, "tags", tmp_path / "out.ini")
    assert (
        'GameplayTagList=(Tag="Game.Phase.Lobby",DevComment="Waiting")' in (tmp_path / "out.ini").read_text()
    )


def test_values_go_to_and_from_the_engine_by_the_clipboard(window, qtbot):
    workspace, clipboard = show(window, sample("deathmatch")), QGuiApplication.clipboard()
    rows = window.shell.docks.show_panel("unreal").rows
    rows.setFocus()
    window.settle()
    qtbot.keyClick(rows, Key.Key_C, CTRL)
    assert clipboard.text() == "4.500000"
    qtbot.keyClick(rows, Key.Key_Down)
    qtbot.keyClick(rows, Key.Key_V, CTRL)
    assert "Not pasted into EliminationChainTags" in window.shell.notices.texts["error"]
    clipboard.setText('((2, (TagName="My.2x")))')
    qtbot.keyClick(rows, Key.Key_V, CTRL)
    assert (workspace.match.chains.tags, workspace.undo.count()) == ({2: "My.2x"}, 1)


def test_the_change_list_has_property_old_and_new(window, tmp_path):
    show(window, sample("deathmatch"))
    window.shell.tuning.tune(
        {"ChainTimeLimit": 5, "PoolIdleLifeSpan": 20, "PoolMinimum": 8, "Player.2.Delay": 1}
    )
    window.shell.tuning.set_from_cursor(True)
    window.shell.tuning.tune({"ChainTimeLimit": 3})
    assert exported(window, "changes", tmp_path / "changes.csv") == [
        ["property", "old", "new"],
        ["ChainTimeLimit", "4.500000", "5.000000"],
        ["PoolIdleLifeSpan", "15.000000", "20.000000"],
        ["Pool minimum", "4", "8"],
        ["Player.2.Delay", "0.500000", "1.000000"],
        ["ChainTimeLimit from 5:00.2 on (needs game code)", "5.000000", "3.000000"],
    ]


def test_events_and_statistics_keep_names_as_text(window, tmp_path):
    workspace = show(window, document(kill(1, "=cmd", "아다"), kill(2, "=cmd", "@b")))
    events = exported(window, "events", tmp_path / "events.csv")
    assert len(events) - 1 == len(workspace.recording.flow.events) + len(workspace.recording.loot)
    [award] = [row for row in events if row[4] == "accolade"]
    assert (award[2:7], events[int(award[1])][4]) == (
        ["60", "2.0", "accolade", "'=cmd", "Accolade.DoubleKill"],
        "chain",
    )
    statistics = exported(window, "statistics", tmp_path / "statistics.csv")
    assert ["player", "'=cmd", "eliminations", "2"] in statistics
    assert ["player", "아다", "deaths", "1"] in statistics
    assert not any(cell.startswith(("=", "@")) for row in events + statistics for cell in row)
