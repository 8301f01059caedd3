"""A night's logs in the window, and what it says of one log's verdict."""

import shutil

import pytest
from PySide6.QtWidgets import QToolButton

from debugger.analysis.checks.problems.finding import CODES
from debugger.analysis.timeline.subjects import PhaseSubject
from debugger.editing.fresh import fresh_item, fresh_key
from debugger.editing.properties import property_at
from debugger.views.application import window_in
from debugger.views.checks.desk import Desk
from debugger.views.files.opening import open_path
from debugger.views.files.state import state_of
from debugger.views.files.tag_dialog import TagDialog
from debugger.views.kit.painting import keeping_ends, text_width
from debugger.workspace.workspace import OPEN_JOB
from tests.driving import click, panel, press, rows_of, why
from tests.qa_builders import CASES

TICKETS = CASES / "tickets"
RULES = TICKETS / "rules.match.json"


def drop(window, *paths):
    window.shell.files_dropped.emit(list(paths))
    window.settle()


@pytest.fixture
def night(tmp_path):
    (folder := tmp_path / "night").mkdir()
    for name in ("crash", "healthy-won-early", "stuck-in-warmup"):
        shutil.copy(TICKETS / f"{name}.log", folder)
    (folder / "notes.log").write_text("LogInit: nothing here\n")
    return folder


def row_with(rows, words):
    return next(place for place, text in enumerate(rows_of(rows)) if words in text)


def test_a_dropped_folder_is_grouped_by_cause_and_a_click_opens_a_match_at_its_problem(window, night):
    drop(window, night, RULES)
    matches = panel(window, "matches")
    assert [text for text in rows_of(matches.rows) if text.endswith(", 1")] == [
        "The game crashed, 1",
        "Could not be checked, 1",
        "Playing is overdue, 1",
        "No problems in what was checked, 1",
    ]
    stuck = row_with(matches.rows, "stuck-in-warmup.log")
    assert "20:00:00   L_Yard   15:00   1 error" in matches.rows.row_text(stuck)
    assert not matches.overlap.isVisible()
    assert matches.caption == "problems found in 3 of 4 matches · rules: The intended flow · night"
    click(window, matches.rows.viewport(), matches.rows.row_centre(stuck))
    workspace = window.shell.workspace
    assert (workspace.match.name, workspace.cursor.tick) == ("L_Yard (stuck-in-warmup.log)", 31_000)
    press(window, "Up", "Return")
    assert "stuck-in-warmup.log" not in " ".join(rows_of(matches.rows))


def test_why_a_file_could_not_be_checked_is_shown_whole(window, night):
    drop(window, night)
    rows = panel(window, "matches").rows
    [refused] = (result for result in state_of(window.shell).match_list.results if result.refusal)
    lines = rows_of(rows)[row_with(rows, "notes.log") + 1 : row_with(rows, "No problems")]
    assert " ".join(lines) == refused.refusal.removeprefix(f"{refused.file}: ")
    assert all(text_width(line, "small") < rows.viewport().width() - 48 for line in lines)


def test_a_match_in_two_groups_is_pointed_out(window):
    drop(window, TICKETS / "crash.log", TICKETS / "ended-twice.log", RULES)
    overlap = panel(window, "matches").overlap
    assert overlap.isVisible() and overlap.text().startswith("1 match has several faults")


def test_only_a_match_of_which_nothing_was_left_out_is_clean(window):
    drop(window, TICKETS / "healthy-won-early.log", TICKETS / "healthy-with-medals.log", RULES)
    assert [text.partition("   ")[0] for text in rows_of(panel(window, "matches").rows)] == [
        "No problems in what was checked, 1",
        "Not checked: rules that hang on the score (not in the log)",
        "Not checked: accolades (no eliminations logged)",
        "healthy-won-early.log",
        "Clean, 1",
        "healthy-with-medals.log",
    ]


def test_no_verdict_is_clipped_and_a_long_name_keeps_its_number(window, tmp_path):
    path = tmp_path / "LyraServer-backup-of-the-nightly-soak-test-2026.03.09-20.00.00.log"
    path.write_text((TICKETS / "crash.log").read_text() * 2)
    drop(window, path)
    rows = panel(window, "matches").rows
    name, *_, verdict = (width for _, width in rows.spans())
    assert verdict > text_width("1 error")
    assert keeping_ends(f"{path.name}, match 2", name - 30).endswith(", match 2")
    assert "Not checked: when phases start (no rules)" in rows.row_text(1)


def test_an_empty_window_opens_the_gravest_match_and_the_qa_layout_keeps_the_list(window):
    drop(window, TICKETS, RULES)
    assert window.shell.workspace.match.name == "L_Yard (crash-inside-a-start.log)"
    window.shell.docks.use_layout("QA")
    window.settle()
    assert window.shell.docks.docks["matches"].is_in_front()
    assert window.shell.docks.docks["matches"].height() > window.height() / 3


def test_a_match_opens_at_the_fault_under_which_it_is_chosen(window):
    drop(window, TICKETS / "crash.log", TICKETS / "ended-twice.log", RULES)
    rows = panel(window, "matches").rows
    for title in ("PostGame starts again", "Playing ends twice"):
        rows.row_chosen.emit(row_with(rows, title) + 1)
        window.settle()
        assert window.shell.findChild(Desk).checking.chosen.title == title


@pytest.mark.parametrize(("path", "name"), [(TICKETS, "matches"), (TICKETS / "crash.log", "log")])
def test_what_is_opened_before_the_window_shows_has_its_panel_in_front(tmp_path, qtbot, path, name):
    window = window_in(tmp_path, (1366, 768))
    qtbot.addWidget(window)
    open_path(window.shell, path)
    window.shell.workspace.jobs.finish(OPEN_JOB)
    window.show()
    window.settle()
    assert window.shell.docks.docks[name].is_in_front()


def test_a_large_folder_is_read_in_workers(window, night):
    with (night / "crash.log").open("a") as log:
        log.write("LogExit: padding\n" * 20_000)
    drop(window, night)
    listed = state_of(window.shell).match_list
    assert listed.is_complete and [each.has_fault for each in listed.results] == [True, False, True, False]


def test_a_cancelled_list_does_not_pass_for_whole(window, night):
    window.shell.files_dropped.emit([night])
    window.shell.workspace.jobs.cancel("matches")
    assert "stopped early" in panel(window, "matches").caption


def test_an_empty_folder_is_refused_and_the_list_stays(window, night, tmp_path):
    drop(window, night)
    (tmp_path / "empty").mkdir()
    drop(window, tmp_path / "empty", tmp_path / "empty")
    assert "the folder has no" in window.shell.notices.texts["error"]
    assert len(state_of(window.shell).match_list.results) == 4


def test_a_projects_folder_is_not_taken_for_a_folder_of_logs(window, night):
    (night / "Config").mkdir()
    (night / "Config" / "DefaultGameplayTags.ini").write_text('+GameplayTagList=(Tag="GamePhase.A")\n')
    drop(window, night)
    assert window.findChild(TagDialog) is not None and state_of(window.shell).match_list.places == []


def test_a_log_never_gets_a_bare_no_problems(window):
    drop(window, TICKETS / "stuck-in-warmup.log")
    problems = panel(window, "problems")
    assert problems.code.text() == "No problems in what was checked"
    assert problems.text.isVisible() and "(no rules)" in problems.text.toPlainText()
    # The console command is one long word, and none of it may be cut off.
    assert problems.text.document().idealWidth() <= problems.text.viewport().width()
    buttons = window.statusBar().findChildren(QToolButton)
    assert any(each.text().startswith("No problems found; not checked: when phases") for each in buttons)


def test_a_severity_is_changed_in_one_undo_step(window):
    drop(window, TICKETS / "stuck-in-warmup.log", RULES)
    desk = window.shell.findChild(Desk)
    desk.set_severity("phase-overdue", "warning")
    window.settle()
    assert desk.checking.chosen.severity == "warning"
    press(window, "Ctrl+Z")
    assert desk.checking.chosen.severity == "error"


def test_a_new_severity_starts_from_a_real_code(window):
    drop(window, TICKETS / "stuck-in-warmup.log", RULES)
    document = window.shell.workspace.document
    holder = property_at(document, ("checks", "severities"))
    assert fresh_key(document, holder) in CODES and fresh_item(document, holder) == "error"


def test_why_not_is_told_for_a_phase_that_is_not_running(window):
    drop(window, TICKETS / "stuck-in-warmup.log", RULES)
    menu = window.shell.context_menu("phases", PhaseSubject("ShooterGame.GamePhase.Playing"), 91_000)
    next(action for action in menu.actions() if action.text() == "Why has Playing not started?").trigger()
    assert "Warmup's timer of 30 s ran out at 0:31, 1:00 ago." in why(window)


def test_an_overdue_phase_is_marked_in_the_tree_and_asked_why_not(window):
    drop(window, TICKETS / "stuck-in-warmup.log", RULES)
    assert "logged a warning then, on line 5" in panel(window, "problems").text.toPlainText()
    assert "Warmup's timer of 30 s runs out now, at 0:31." in why(window)
    tree = panel(window, "phases").tree
    playing = tree.place_of("ShooterGame.GamePhase.Playing")
    assert tree.looks[playing].status == "overdue 0:31"
    press(window, "Left")
    assert tree.looks[playing].status == ""
