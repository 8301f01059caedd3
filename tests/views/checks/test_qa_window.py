import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit, QMenu

from debugger import load
from debugger.analysis.timeline.subjects import EventSubject, HostSubject, PhaseSubject, PlayerSubject
from debugger.model.document.checks import (
    AccoladeBreak,
    AccoladeCount,
    Checks,
    ExpectAlways,
    ExpectAt,
    ExpectNever,
    ExpectOrder,
    HostBreak,
    PhaseBreak,
    PoolBreak,
    PoolCount,
    ProblemBreak,
)
from debugger.model.document.conditions import PhaseIs
from debugger.model.engine.flow.events import AccoladeAwarded
from debugger.views.checks.desk import Desk
from tests.builders import document, end, kill, sample, show
from tests.qa_builders import HEALTHY_LOG, RACE_LOG, known, read_log, write_log
from tests.views.editor.hands import Hands

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def desk(window):
    window.shell.docks.use_layout("QA")
    return window.findChild(Desk)


def dialog(window):
    window.settle()
    [shown] = [each for each in window.findChildren(QDialog) if each.isVisible() and each.parent() is window]
    return shown


def right_click(window, place, subject, *path):
    menu = root = window.shell.context_menu(place, subject)
    for text in path:
        [action] = [each for each in menu.actions() if each.text().startswith(text)]
        menu = next((sub for sub in root.findChildren(QMenu) if sub.menuAction() is action), menu)
    action.trigger()
    root.deleteLater()
    window.settle()


def click_row(qtbot, rows, place):
    qtbot.mouseClick(rows.viewport(), LEFT, pos=rows.row_centre(place))


def choose_file(parent, path):
    [chooser] = [each for each in parent.findChildren(QFileDialog) if each.isVisible()]
    chooser.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    chooser.accept()


def test_a_whole_day(qtbot, window, desk, tmp_path, matchscope):
    """The scoreboard came up but the match kept scoring."""
    shell = window.shell
    workspace = show(window, read_log(tmp_path / "server.log", RACE_LOG))
    workspace.seek(0)
    assert shell.docks.docks["problems"].windowTitle() == "Problems 1"

    right_click(window, "phases", PhaseSubject("Game.PostGame"), "Break when", "PostGame starts")
    assert [mark.tick for mark in workspace.span.marks["breakpoints"]] == [5000]
    qtbot.keyClick(window, Qt.Key.Key_F5)
    assert [phase.tag for phase in workspace.moment.flow.active.values()] == ["Game.Playing", "Game.PostGame"]

    right_click(window, "phases", PhaseSubject("Game.Playing"), "Expect that", "Never during PostGame")
    problems = shell.docks.show_panel("problems")
    workspace.seek(0)
    click_row(qtbot, problems.rows, 1)
    window.settle()
    assert workspace.cursor.tick == 5000
    assert (
        "Expected: Never during Game.PostGame" in problems.text.toPlainText()
        and "Actual: " in problems.text.toPlainText()
    )

    click_row(qtbot, problems.rows, 0)
    qtbot.mouseClick(problems.buttons[0], LEFT)
    report = dialog(window)
    report.replace_names.click()
    window.settle()
    report.buttons["Copy ticket"].click()
    ticket = QGuiApplication.clipboard().text()
    assert "2. At 0:05, start Game.PostGame; as it cancels Game.Warmup, start Game.Playing." in ticket
    assert "\n3. " not in ticket and "server.log" not in ticket
    report.buttons["Save report…"].click()
    choose_file(report, tmp_path)
    window.settle()
    folder = tmp_path / "conflicting-phases"
    picture = QImage(str(folder / "picture.png"))
    assert len({picture.pixel(x, y) for x in range(0, 1600, 8) for y in range(0, 940, 8)}) > 50
    dock_tabs = {picture.pixel(x, y) for x in range(160) for y in range(900, 914)}
    assert len(dock_tabs) > 5
    assert "(repro.match.json)" in (folder / "ticket.md").read_text("utf-8")
    shell.guards.clear()
    report.buttons["Open repro"].click()
    window.settle()
    assert len(workspace.match.inputs) == 2 and workspace.path is None and window.isWindowModified()

    repro = folder / "repro.match.json"
    assert load(repro).checks == workspace.document.checks != Checks()
    assert matchscope("check", repro)[0] == 1
    assert "expectation-failed" in matchscope("check", tmp_path / "server.log", "--rules", repro)[1]
    status, out, _ = matchscope("check", write_log(tmp_path / "mended.log", HEALTHY_LOG), "--rules", repro)
    assert status == 0 and "1 of 1 expectations hold" in out


def test_f9_toggles_and_f5_goes_both_ways(qtbot, window, desk):
    workspace = show(window, sample("cancellation-walkthrough"))
    workspace.select(PhaseSubject("GamePhase.Playing"))
    qtbot.keyClick(window, Qt.Key.Key_F9)
    qtbot.keyClick(window, Qt.Key.Key_F9, Qt.KeyboardModifier.ShiftModifier)
    qtbot.keyClick(window, Qt.Key.Key_F5)
    assert workspace.cursor.tick == 600
    qtbot.keyClick(window, Qt.Key.Key_F5, Qt.KeyboardModifier.ShiftModifier)
    assert workspace.cursor.tick == 150
    qtbot.keyClick(window, Qt.Key.Key_F9)
    assert desk.checks.breakpoints == (PhaseBreak("GamePhase.Playing", "ends"),)
    workspace.undo.undo()
    assert len(desk.checks.breakpoints) == 2


@pytest.mark.parametrize(("direction", "tick"), [(1, 600), (-1, 150)])
def test_play_stops_at_a_hit_and_can_go_on(window, desk, direction, tick):
    workspace, playback = show(window, sample("cancellation-walkthrough")), window.shell.playback
    desk.put_breakpoint(PhaseBreak("GamePhase.Playing"))
    desk.put_breakpoint(PhaseBreak("GamePhase.PostGame"))
    playback.play(direction)
    playback.advance(12)
    assert (workspace.cursor.tick, playback.direction) == (tick, 0)
    playback.play(direction)
    playback.advance(1)
    assert workspace.cursor.tick == tick + 30 * direction


def test_expect_this_here_holds_on_every_kind_of_thing(window, desk):
    workspace = show(window, sample("deathmatch"))
    award = EventSubject(workspace.recording.flow_events(AccoladeAwarded)[0].key)
    things = PhaseSubject("GamePhase.Warmup"), PlayerSubject("Fay"), award, HostSubject(1), None
    for thing in things:
        right_click(window, "events", thing, "Expect this here")
    assert [desk.checking.verdict(stated).outcome for stated in desk.checks.expectations] == ["held"] * 7
    right_click(window, "chains", PlayerSubject("Fay"), "Break when", "Fay gets")
    right_click(window, "pool", None, "Break when", "A host is trimmed")
    assert desk.checks.breakpoints == (AccoladeBreak(player="Fay"), HostBreak("trimmed"))
    window.shell.tuning.tune({"ChainTimeLimit": 0.1})
    window.settle()
    assert desk.checking.chosen.code == "expectation-failed"


def test_the_checks_panel_toggles_and_removes(qtbot, window, desk):
    show(window, sample("bug-warmup-race"))
    desk.put_breakpoint(ProblemBreak())
    window.settle()
    rows = window.shell.docks.show_panel("checks").breakpoints
    assert rows.row_text(0) == "Any problem   ×1"
    qtbot.mouseClick(rows.viewport(), LEFT, pos=QPoint(10, rows.row_centre(0).y()))
    window.settle()
    assert rows.row_text(0).endswith("off") and not desk.workspace.span.marks["breakpoints"]
    click_row(qtbot, rows, 0)
    qtbot.keyClick(rows, Qt.Key.Key_Delete)
    assert desk.checks.breakpoints == ()


def test_dialogs_give_back_what_they_were_given(window, desk):
    some = AccoladeCount("A.B", "<b>", at_most=3)
    checks = Checks(
        (
            PhaseBreak("G.A", "cancelled", "partial"),
            AccoladeBreak("A.B", "a&b"),
            PoolBreak("idle", 7),
            ProblemBreak("phase-loop"),
        ),
        (
            *(ExpectAt(PhaseIs("G.A", False, "exact"), 1.2345), ExpectAt(some), ExpectNever(some, "G")),
            *(ExpectAlways(PoolCount("idle", at_least=0, at_most=2)), ExpectOrder((PhaseIs("G.A"), some))),
        ),
    )
    show(window, replace(document(kill(1)), checks=checks))
    for ask, items in (
        (desk.ask_breakpoint, checks.breakpoints),
        (desk.ask_expectation, checks.expectations),
    ):
        for item in items:
            ask(item)
            dialog(window).accept()
    assert desk.checks == checks and desk.workspace.undo.count() == 0


def test_explore_ends_in_a_repro_or_in_what_was_covered(window, desk):
    show(window, known("bug-stale-timer", slice(1)))
    window.shell.actions.trigger("problem.explore")
    dialog(window).accept()
    report = dialog(window)
    assert "`stale-timer`" in report.text.toPlainText()
    report.reject()
    show(window, known("fix-warmup-race"))
    window.shell.actions.trigger("problem.explore")
    form = dialog(window)
    Hands(window).fill(form.details, "draft.depth", "1")
    form.accept()
    window.settle()
    assert "up to 1 added input was covered" in window.shell.notices.texts["explore"]


def test_minimising_can_be_cancelled(window, desk):
    workspace = show(window, sample("bug-stale-timer"))
    before = workspace.document
    window.shell.actions.trigger("problem.minimise")
    window.progress.refresh()
    window.progress.cancel_button.click()
    window.settle()
    assert workspace.document is before and not window.findChildren(QDialog)


def test_the_peers_result_lands_in_problems_until_the_match_changes(window, desk):
    show(window, sample("bug-warmup-race"))
    window.shell.actions.trigger("problem.peers")
    window.settle()
    assert window.shell.docks.show_panel("problems").code.text().startswith("peers-agree")
    window.shell.tuning.tune({"PoolMinimum": 3})
    window.settle()
    assert [problem.code for problem in desk.checking.problems] == ["start-undone"]


def test_keys_walk_problems_and_their_repeats(qtbot, window, desk):
    workspace = show(window, document(end(1, "G.A"), end(2, "G.B"), end(3, "G.B")))
    ticks = []
    for key, widget in [(Qt.Key.Key_F8, window)] * 2 + [(Qt.Key.Key_Return, None)] * 2:
        qtbot.keyClick(widget or window.shell.docks.show_panel("problems").rows, key)
        window.settle()
        ticks.append(workspace.cursor.tick)
    assert ticks == [30, 60, 90, 60]


@pytest.mark.parametrize("entry", ["Break when", "Expect that"])
def test_something_else_starts_from_the_thing_that_was_clicked(window, desk, entry):
    show(window, sample("deathmatch"))
    for place, subject, field, name in (
        ("phases", PhaseSubject("GamePhase.PostGame"), "tag", "GamePhase.PostGame"),
        ("chains", PlayerSubject("Dee"), "player", "Dee"),
    ):
        desk.workspace.select(subject)
        right_click(window, place, subject, entry, "Something else")
        form = dialog(window)
        record = form.draft.record
        assert getattr(getattr(record, "that", record), field) == name
        form.reject()
