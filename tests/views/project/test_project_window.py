import ast
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QAbstractButton, QDialog

from debugger.model.document.origin import Origin
from debugger.model.engine.flow.events import Eliminated, PhaseBegan
from debugger.views.files.opening import open_path
from debugger.views.project.draft_dialog import DraftDialog
from debugger.workspace.reading import READ_JOB
from tests.builders import document, start
from tests.driving import panel, press, rows_of, why
from tests.unreal.logs import log_of
from tests.unreal.sample_project import skirmish


def dialog_of(window):
    window.settle()
    return next(dialog for dialog in window.findChildren(QDialog) if dialog.isVisible())


def answer(window, text):
    dialog_of(window).buttons[text].click()
    window.settle()


def opened(window, folder):
    window.shell.files_dropped.emit([skirmish(folder).save()])
    answer(window, "Open")
    return window.shell.workspace


def test_a_draft_is_shown_with_its_sources_and_opens_as_a_living_match(window):
    workspace = window.shell.workspace
    window.shell.actions.trigger("project.sample")
    assert READ_JOB in workspace.jobs.running
    dialog = dialog_of(window)
    assert "Warmup lasts 15 s, then starts Playing" in dialog.rules.toPlainText()
    assert "Delay (WarmupTime)" in dialog.rules.toPlainText()
    assert "GamePhase.PostGame" in dialog.flow.diagram.nodes
    dialog.players.setValue(2)
    assert not dialog.buttons["Open"].isEnabled()
    window.settle()
    assert "reaches 10" in dialog.rules.toPlainText()
    assert workspace.document.origin is None
    answer(window, "Open")
    assert workspace.recording.flow_events(Eliminated)
    workspace.go_to(workspace.recording.flow_events(PhaseBegan)[-1])
    assert "From B_DeathmatchScoring (" in why(window)


def test_the_keys_choose_another_experience(window, qtbot):
    window.shell.actions.trigger("project.sample")
    dialog = dialog_of(window)
    dialog.activateWindow()
    qtbot.waitUntil(dialog.rows.hasFocus)
    dialog.bots.setChecked(False)
    press(window, "Down")
    assert "SpawnDirector" in dialog.caveats.toPlainText()
    press(window, "Return")
    match = window.shell.workspace.match
    assert (match.name, match.traffic.is_empty) == ("B_Rounds", True)


def test_importing_again_shows_the_changes_and_is_one_undo_step(window, tmp_path):
    workspace = opened(window, tmp_path / "game")
    window.shell.tuning.tune({"ChainTimeLimit": 6})
    skirmish(tmp_path / "game", chain_time_limit=5.0, time_limit=100.0).save()
    window.shell.actions.trigger("project.reimport")
    text = dialog_of(window).page.toPlainText()
    assert "wait 1:40" in text and "Your edit stays: ChainTimeLimit is 6 s" in text
    answer(window, "Apply")
    assert (workspace.match.observers[0].after, workspace.match.chains.chain_time_limit) == (100, 6)
    workspace.undo.undo()
    assert workspace.match.observers[0].after == 300


def test_a_changed_value_names_its_asset_and_has_lines_for_the_engine(window, tmp_path):
    opened(window, tmp_path / "game")
    window.shell.tuning.tune({"ChainTimeLimit": 6})
    unreal = panel(window, "unreal")
    unreal.view.setCurrentIndex(2)
    unreal.refresh()
    [row] = rows_of(unreal.rows)
    assert all(word in row for word in ("ChainTimeLimit", "4.000000", "6.000000", "B_Chains"))
    console, python = unreal.lines.menu().actions()
    console.trigger()
    assert QGuiApplication.clipboard().text() == "set ElimChainProcessor ChainTimeLimit 6.0"
    python.trigger()
    script = QGuiApplication.clipboard().text()
    assert ast.parse(script).body[1].value.value == "/Game/Accolades/B_Chains"
    assert "untried" in script and "untried" in console.text()


def test_a_log_under_a_saved_folder_offers_its_project(window, tmp_path):
    game = skirmish(tmp_path / "game")
    game.save()
    open_path(window.shell, game.write("Saved/Logs/Game.log", log_of(("B_Deathmatch", None))))
    window.settle()
    buttons = window.shell.notices.findChildren(QAbstractButton)
    next(button for button in buttons if button.text() == "Check it against the project").click()
    window.settle()
    document = window.shell.workspace.document
    assert (document.origin.experience, document.observed.source) == ("B_Deathmatch", "Game.log")


def test_a_dropped_project_folder_opens_the_project(window, tmp_path):
    window.shell.files_dropped.emit([skirmish(tmp_path / "game").save().parent])
    assert dialog_of(window).windowTitle() == "Open an Unreal project"


def drafted(name, **ending):
    made = document(
        start(0, "G.Play"),
        observers=[{"do": [{"type": "start_phase", "tag": "G.Over"}], **ending}],
    )
    return replace(made, origin=Origin("Game.uproject", name, 8, made.match))


def test_a_mode_that_waits_for_a_message_comes_later_and_says_how_to_go_on(window):
    drafts = [
        drafted("Points", when="message", tag="Event.Won"),
        drafted("Timed", when="phase_start", tag="G.Play", after=60),
    ]
    DraftDialog(window.shell, Path("Game.uproject"), drafts, None, window.shell.workspace.open).open()
    dialog = dialog_of(window)
    assert dialog.chosen is drafts[1] and not dialog.waits.isVisible()
    dialog.reject()
    DraftDialog(window.shell, Path("Game.uproject"), drafts, "Points", window.shell.workspace.open).open()
    dialog = dialog_of(window)
    assert "stops short of Over, since only the game can decide Event.Won" in dialog.waits.text()
    dialog.bots.setChecked(False)
    answer(window, "Open")
    window.shell.actions.trigger("match.send")
    answer(window, "OK")
    assert window.shell.workspace.recording.flow.final.is_phase_active("G.Over")


def test_a_narrow_dialog_stacks_its_reports_so_that_words_stay_whole(window):
    window.shell.actions.trigger("project.sample")
    dialog = dialog_of(window)
    dialog.resize(780, 700)
    window.settle()
    assert dialog.rules.width() == dialog.caveats.width() > 450
