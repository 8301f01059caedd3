import subprocess
import sys

import pytest
from msgspec.structs import replace

from debugger.formats.bundled import sample_path
from debugger.model.document.inputs import Elimination
from debugger.model.document.match import with_value_at
from debugger.views.files.opening import open_path
from debugger.views.logs.following import FOLLOW_TOPIC, follow_path
from tests.logs import begin, kill, line, read, teardown, world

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
