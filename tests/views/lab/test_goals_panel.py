import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QFileDialog

from debugger.analysis.lab.scores import score_of
from debugger.model.document.lab import Goal
from tests.analysis.lab.test_goals import Page, gaps, waves
from tests.builders import document, kill
from tests.views.lab.test_lab_window import answer, click, click_cell, enter, panel_on
from tests.views.lab.test_which_data import study_folder

DOUBLES = {"goals": [{"figure": "rate_2", "aim": "at least", "value": 0.25}]}


def choose(window, box, text):
    box.activated.emit(box.findText(text))
    window.settle()


def test_a_goal_is_typed_solved_applied_and_undone(qtbot, window):
    panel = panel_on(window, gaps(), "goals")
    workspace = window.shell.workspace
    click(qtbot, window, panel.editor.add_goal)
    (row,) = panel.editor.goal_rows
    assert row.amount.text() == "14% ± 0.5%" and panel.verdict.text().startswith("Nothing need change")
    choose(window, row.aim, "at least")
    enter(qtbot, window, row.amount, "250")
    assert "from 0 to 100%" in row.amount.error
    enter(qtbot, window, row.amount, "25")
    assert workspace.document.lab.goals == (Goal("rate_2", "at least", 0.25),)
    assert row.reading.text() == "Met: 28.6%, was 14.3%"
    solved = panel.studies.goals.result
    click(qtbot, window, panel.apply)
    assert workspace.match.chains.chain_time_limit == 5 and panel.studies.goals.result is solved
    curve = window.shell.docks.show_panel("curve")
    window.settle()
    assert curve.plot.meeting.opts["x0"] == [2, 5]
    for _ in range(4):
        workspace.undo.undo()
    window.shell.docks.show_panel("goals")
    window.settle()
    assert not panel.editor.goal_rows and panel.hint.isVisible()


def test_a_conflict_is_named_and_a_strip_applies_any_value(qtbot, window):
    panel = panel_on(window, gaps(lab=DOUBLES), "goals")
    click(qtbot, window, panel.editor.add_goal)
    second = panel.editor.goal_rows[1]
    choose(window, second.figure, "Medals a match")
    enter(qtbot, window, second.amount, "1+-0")
    assert (
        panel.conflicts.text()
        == "These conflict: DoubleKill at least 25% of kills and Medals a match about 1 ± 0."
    )
    click(qtbot, window, panel.strips, QPoint(panel.strips.width() - 3, 22))
    assert window.shell.workspace.match.chains.chain_time_limit == pytest.approx(30, abs=0.2)
    enter(qtbot, window, panel.editor.vary_rows[0].values, "1,2")
    assert (
        window.shell.workspace.document.lab.vary == {"ChainTimeLimit": "1,2"}
        and "2 settings" in panel.caption
    )
    click(qtbot, window, second.remove)
    assert panel.verdict.text() == "These values meet the goal."


def test_a_budget_is_a_goal_and_the_frontier_shows_its_answer(qtbot, window):
    lab = {"goals": [{"figure": "worst_tick_created", "aim": "at most", "value": 3}]}
    panel = panel_on(window, waves(lab=lab), "frontier")
    assert "PoolIdleLifeSpan 20 s, was 15 s." in panel.advice.text()
    grid = panel.studies.pool.result
    within = grid.within(panel.studies.goals.result.trial.targets, 0)
    assert within.tolist() == [worst <= 3 for _, _, worst in grid.figures]
    click(qtbot, window, panel.apply)
    assert score_of(window.shell.workspace.recording).pool.worst_tick == 3


def test_a_goal_whose_figure_has_gone_says_so_and_can_be_removed(qtbot, window):
    panel = panel_on(window, gaps(lab={"goals": [{"figure": "rate_9", "aim": "over", "value": 0}]}), "goals")
    assert "no figure named 'rate_9'" in panel.hint.text()
    click(qtbot, window, panel.editor.goal_rows[0].remove)
    assert panel.hint.text().startswith("Press + Goal")


def test_from_a_folder_to_a_proposal_and_the_goals_go_along_to_a_playtest(qtbot, window, tmp_path):
    panel = panel_on(window, document(lab=DOUBLES), "goals")
    study_folder(window, tmp_path / "friday", document(kill(1), kill(7)), document(kill(1), kill(8)))
    window.shell.actions.trigger("lab.propose")
    answer(window, QFileDialog, tmp_path / "p.html")
    texts = Page(tmp_path / "p.html").texts
    assert "Playtests in friday, under their own rules: 2 matches." in texts
    assert "ChainTimeLimit 6 s, was 4.5 s" in texts and any("may miss in other" in text for text in texts)
    curve = window.shell.docks.show_panel("curve")
    window.settle()
    click_cell(qtbot, window, curve.table, 0, 2)
    assert window.shell.workspace.document.lab.goals and panel.studies.matches.playtests is not None


def test_values_tuned_by_hand_can_be_proposed_against_the_baseline(window, tmp_path):
    panel_on(window, gaps(lab=DOUBLES), "goals")
    window.shell.actions.trigger("lab.propose_tuned")
    assert "nothing to propose" in window.shell.notices.texts["error"]
    window.shell.tuning.tune({"ChainTimeLimit": 1})
    window.settle()
    window.shell.actions.trigger("lab.propose_tuned")
    answer(window, QFileDialog, tmp_path / "p.html")
    texts = Page(tmp_path / "p.html").texts
    assert "ChainTimeLimit 1 s, was 4.5 s" in texts and "It meets 0 of 1 goal." in texts


def test_a_new_goal_starts_from_the_studied_matches_and_is_met(qtbot, window, tmp_path):
    panel = panel_on(window, document(kill(1), kill(2)), "goals")
    study_folder(window, tmp_path / "friday", document(kill(1), kill(2), kill(50), kill(100)))
    click(qtbot, window, panel.editor.add_goal)
    assert window.shell.workspace.document.lab.goals == (Goal("rate_2", "about", 0.25),)
    assert panel.verdict.text().startswith("Nothing need change")
    window.shell.workspace.undo.undo()
    assert not window.shell.workspace.document.lab.goals
