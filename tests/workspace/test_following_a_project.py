"""A followed log under the rules of its Unreal project."""

from PySide6.QtWidgets import QAbstractButton

from debugger.formats.importing import NO_OPTIONS
from debugger.formats.opening import with_rules
from debugger.views.logs.following import follow_path
from debugger.views.logs.state import checking_of, state_of
from tests.unreal.logs import log_of
from tests.unreal.sample_project import skirmish


def catch_up(window):
    for _ in range(2):
        window.settle()
        state_of(window.shell).following.poll()
    window.settle()
    return [problem.code for problem in checking_of(window.shell).problems]


def saved_log(tmp_path, *matches):
    game = skirmish(tmp_path / "game")
    game.save()
    return game.write("Saved/Logs/Game.log", log_of(*matches))


def test_a_log_in_a_projects_saved_folder_offers_the_project(window, tmp_path):
    follow_path(window.shell, saved_log(tmp_path, ("B_Deathmatch", None)))
    assert "phase-overdue" not in catch_up(window)
    buttons = window.shell.notices.findChildren(QAbstractButton)
    next(button for button in buttons if button.text() == "Check it against the project").click()
    assert "phase-overdue" in catch_up(window)
    assert state_of(window.shell).following.is_active


def test_each_match_is_held_to_the_experience_that_it_names(window, tmp_path, monkeypatch):
    # Only a worker process may scan the project, and it does not see this.
    monkeypatch.setattr("debugger.formats.unreal.rulebook.Drafter", None)
    path = saved_log(tmp_path, (None, None))
    follow_path(window.shell, path, with_rules(NO_OPTIONS, next(tmp_path.glob("game/*.uproject"))))
    assert "phase-overdue" not in catch_up(window)
    path.write_text(log_of((None, None), ("B_Deathmatch", None)))
    assert "phase-overdue" in catch_up(window)
    assert window.shell.workspace.document.origin.experience == "B_Deathmatch"
