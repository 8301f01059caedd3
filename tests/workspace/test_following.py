import subprocess
import sys

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QTimer

from debugger.editing.names import renamed
from debugger.formats.bundled import sample_path
from debugger.formats.opening import read_matches
from debugger.model.document.checks import Checks, PhaseBreak
from debugger.model.document.inputs import Elimination
from debugger.model.document.match import with_value_at
from debugger.model.document.what_if import is_as_logged
from debugger.views.files.opening import open_path
from debugger.views.logs.following import ALERT_TOPIC, FOLLOW_TOPIC, follow_path
from debugger.views.logs.state import state_of
from tests.logs import begin, ended, ending, kill, line, read, teardown, world
from tests.views.test_files import answer_with

# Appends what it is sent, holding the file open as a game does; "restart" renames it and begins another.
GAME = """
import os, sys
path = sys.argv[1]
log = open(path, "ab", buffering=0)
for order in sys.stdin:
    if order.strip() == "restart":
        log.close()
        os.replace(path, path + ".backup")
        log = open(path, "ab", buffering=0)
    else:
        log.write(bytes.fromhex(order))
    print(flush=True)
log.close()
"""


@pytest.fixture
def followed(window, tmp_path):
    """A followed log, and a way to add to it and let the window catch up."""
    path = tmp_path / "live.log"
    path.write_text(world() + begin(1, "Warmup"))
    following = follow_path(window.shell, path)
    # Only `write` polls, so that a slow machine sees the same polls as a quick one.
    following.findChild(QTimer).stop()

    def write(*parts, mode="a"):
        with path.open(mode) as file:
            file.write("".join(parts))
        window.settle()
        following.poll()
        window.settle()

    write()
    return following, write


def kill_times(workspace):
    return [written.at for written in workspace.recording.match.inputs if isinstance(written, Elimination)]


def test_a_log_that_another_process_writes_is_followed(window, qtbot, tmp_path):
    path, workspace = tmp_path / "live.log", window.shell.workspace
    command = [sys.executable, "-c", GAME, str(path)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as game:

        def send(text):
            print(text if text == "restart" else text.encode().hex(), file=game.stdin, flush=True)
            game.stdout.readline()

        def shows(kills):
            qtbot.waitUntil(lambda: kill_times(workspace) == kills, timeout=20_000)
            assert workspace.cursor.tick == workspace.recording.last_tick

        follow_path(window.shell, path)
        assert "waiting" in window.shell.notices.texts[FOLLOW_TOPIC]
        second = kill(4, 2)
        send(world() + begin(1, "Playing") + kill(2) + second[:150])
        shows([2])
        send(second[150:])
        shows([2, 4])
        assert [award.tick for award in workspace.recording.summary().accolades] == [4000]
        send(teardown(9) + world(10) + kill(13))
        shows([3])
        send("restart")
        send(world(50) + line(50, "LogInit: " + "longer than the old file " * 200) + kill(57))
        shows([7])


def test_the_view_and_the_baseline_grow_with_the_log(window, followed):
    (_, write), workspace = followed, window.shell.workspace
    write(kill(2), kill(3, 2), kill(20))
    assert (workspace.baseline, workspace.span.width) == (workspace.recording, 20_000)
    window.shell.tuning.tune({"ChainTimeLimit": 0.5})
    write(kill(90), kill(91, 2))
    assert (len(workspace.baseline.summary().accolades), workspace.recording.summary().accolades) == (2, [])
    assert (workspace.span.width, workspace.span.end) == (60_000, 91_000)


def test_truncation_starts_again(window, followed):
    _, write = followed
    write(kill(2), kill(3, 2))
    write(world(), kill(8), mode="w")
    assert kill_times(window.shell.workspace) == [8]


def test_the_views_follow_the_end_until_the_user_steps_back(window, followed):
    (following, write), workspace = followed, window.shell.workspace
    write(kill(2))
    workspace.seek(1500)
    write(kill(9))
    assert (workspace.cursor.tick, kill_times(workspace)) == (1500, [2, 9])
    workspace.seek(9000)
    write(line(12, "LogNet: quiet"))
    assert workspace.cursor.tick == 12_000
    workspace.seek(0)
    write(kill(13), world(20), kill(21))
    assert kill_times(workspace) == [2, 9, 13]
    assert "A new match" in window.shell.notices.texts[FOLLOW_TOPIC]
    following.show_waiting()
    window.settle()
    assert (kill_times(workspace), workspace.cursor.tick) == ([1], 1000)


def test_edits_and_undo_survive_the_log_s_growth(window, followed):
    (following, write), workspace = followed, window.shell.workspace
    write(kill(2), kill(3, 2), kill(10))
    window.shell.tuning.tune({"ChainTimeLimit": 9})
    match = with_value_at(workspace.match, ("inputs", 1, "muted"), True)
    workspace.edit_match("Edit", replace(match, inputs=(*match.inputs[:-1], Elimination("Cy", "Bo", at=5))))
    write(kill(20), begin(21, "Playing", "Warmup"))
    inputs = workspace.match.inputs
    assert (kill_times(workspace), inputs[1].muted, workspace.match.chains.chain_time_limit) == (
        [2, 3, 5, 20],
        True,
        9,
    )
    assert (len({written.id for written in inputs}), len(workspace.match.phases.tags)) == (6, 2)
    workspace.undo.undo()
    write()
    assert (kill_times(workspace), workspace.match.chains.chain_time_limit) == ([2, 3, 10, 20], 9)
    write(world(30), kill(31))
    assert kill_times(workspace) == [2, 3, 10, 20], "unsaved edits are not left without asking"
    following.show_waiting()
    window.settle()
    assert (kill_times(workspace), workspace.match.chains.chain_time_limit) == ([1], 9)


def test_following_line_by_line_ends_where_reading_the_whole_does(window, followed, tmp_path):
    _, write = followed
    rest = begin(2, "Playing", "Warmup") + begin(2, "PostGame", "Playing") + kill(3) + kill(9, 2)
    for text in rest.splitlines(keepends=True):
        write(text)
    [whole] = read(tmp_path, world(), begin(1, "Warmup"), rest, name="live.log")
    assert window.shell.workspace.match == whole.document.match


def test_opening_another_file_or_closing_stops_following(window, followed, tmp_path):
    following, write = followed
    open_path(window.shell, sample_path("cancellation-walkthrough"))
    write(kill(2))
    assert (following.is_active, window.shell.workspace.document.observed) == (False, None)
    assert FOLLOW_TOPIC not in window.shell.notices.texts
    again = follow_path(window.shell, tmp_path / "live.log")
    window.close()
    assert not again.is_active


def test_a_limit_set_back_an_edited_length_and_a_new_name_all_stay(window, followed):
    _, write = followed
    workspace = window.shell.workspace
    write(kill(2), kill(9, 2))
    assert workspace.match.chains.chain_time_limit == 7
    workspace.edit("Rename", renamed(workspace.document, "player", "Ada", "Zoe"))
    write(kill(10, 3, target="Cy"))
    assert workspace.match.players == ("Zoe", "Bo", "Cy")
    assert [award.player for award in workspace.recording.summary().accolades] == ["Zoe", "Zoe"]
    assert is_as_logged(workspace.document)
    window.shell.tuning.tune({"ChainTimeLimit": 4.5})
    workspace.edit_match("Lengthen", replace(workspace.match, duration=99))
    write(kill(30))
    write(kill(40))
    assert (workspace.match.chains.chain_time_limit, workspace.match.duration) == (4.5, 99)
    assert kill_times(workspace) == [2, 9, 10, 30, 40]
    assert [award.player for award in workspace.baseline.summary().accolades] == ["Zoe", "Zoe"]


def test_a_breakpoint_stops_the_view_until_the_user_goes_on(window, followed):
    following, write = followed
    workspace = window.shell.workspace
    checks = Checks(breakpoints=(PhaseBreak("P.Playing"), PhaseBreak("P.Warmup")))
    workspace.edit("Break", replace(workspace.document, checks=checks))
    write(kill(2))
    assert ALERT_TOPIC not in window.shell.notices.texts, "a hit from before the breakpoint is no news"
    write(begin(5, "Playing", "Warmup"), kill(8))
    assert "Playing starts" in window.shell.notices.texts[ALERT_TOPIC]
    write(kill(20))
    assert (workspace.cursor.tick, workspace.recording.last_tick) == (5000, 20_000)
    assert following.is_held
    workspace.seek(20_000)
    write(kill(30))
    assert workspace.cursor.tick == 30_000
    assert ALERT_TOPIC not in window.shell.notices.texts


def test_a_new_error_alerts_but_a_start_that_is_half_written_does_not(window, followed):
    following, write = followed
    write(begin(5, "Playing"))
    write(ending(5, "Warmup"), ended(5, "Warmup"))
    write()
    assert ALERT_TOPIC not in window.shell.notices.texts
    write(begin(9, "PostGame"))
    write()
    assert "0:09" in window.shell.notices.texts[ALERT_TOPIC]
    assert following.is_held


def test_lines_that_only_move_the_clock_are_shown_once_in_four_polls(window, followed):
    _, write = followed
    ends = []
    for second in range(2, 8):
        write(line(second, "LogNet: chatter"))
        ends.append(window.shell.workspace.recording.last_tick // 1000)
    assert ends == [2, 2, 2, 2, 6, 6]
    for _ in range(3):
        write()
    assert window.shell.workspace.recording.last_tick == 7000
    write(kill(8))
    assert window.shell.workspace.recording.last_tick == 8000


def apply_deathmatch(window):
    window.shell.actions.trigger("file.apply_rules")
    answer_with(window, sample_path("deathmatch"))
    following = state_of(window.shell).following
    following.findChild(QTimer).stop()
    return following


def test_rules_that_are_applied_while_following_hold_the_lines_to_come(window, followed):
    before, write = followed
    workspace = window.shell.workspace
    write(kill(2))
    workspace.edit("Rename", renamed(workspace.document, "player", "Ada", "Zoe"))
    window.shell.guards[:] = [lambda: True]
    following = apply_deathmatch(window)
    for text in ("", kill(9, 2)):
        write(text)
        following.poll()
        window.settle()
    assert kill_times(workspace) == [2, 9]
    assert is_as_logged(workspace.document)
    assert workspace.document == read_matches(before.path, following.options)[0].document
    assert workspace.match.chains.chain_time_limit == 4.5, "a limit from the rules is never refitted"


def test_rules_are_not_applied_while_following_if_the_user_keeps_their_edits(window, followed):
    following, _ = followed
    window.shell.guards[:] = [lambda: False]
    assert apply_deathmatch(window) is following
    assert following.is_active
