import pytest
from msgspec.structs import replace

from debugger.analysis.lab.compare import differences
from debugger.analysis.timeline.phase_history import tag_tree
from debugger.analysis.timeline.subjects import EventSubject, PlayerSubject
from debugger.formats.logs.excerpts import LINES_EACH_WAY
from debugger.model.engine.flow.chains import ChainAwarded
from debugger.model.engine.flow.events import Eliminated, PhaseEnded, PhaseEndedAgain, StartRequested
from debugger.views.files.opening import open_path
from debugger.views.kit.prompt import Prompt
from debugger.views.phases.looks import Looks
from debugger.views.transport.source import AS_LOGGED, WHAT_IF, SourceBadge
from tests.builders import sample, show
from tests.driving import panel, rows_of, why
from tests.logs import begin, crash, ended, ending, ensure, kill, line, teardown, world


def test_the_qa_layout_puts_an_open_log_in_front(window):
    shell = window.shell
    shell.actions.trigger("sample.playtest")
    window.settle()
    shell.docks.use_layout("QA")
    window.settle()
    assert not shell.docks.docks["log"].visibleRegion().isEmpty()


def test_the_qa_layout_keeps_the_pool_in_front_for_a_match_file(window):
    show(window, sample("deathmatch"))
    window.shell.docks.use_layout("QA")
    window.settle()
    assert window.shell.docks.docks["log"].visibleRegion().isEmpty()


def test_the_next_log_opens_on_its_rows_and_not_its_summary(window):
    for action in ("sample.playtest", "log.summary", "sample.playtest"):
        window.shell.actions.trigger(action)
        window.settle()
    assert window.shell.docks.docks["log"].panel().lines.isVisible()


def opened(window, folder, *parts, encoding="utf-8"):
    path = folder / "game.log"
    path.write_text("".join(parts), encoding)
    open_path(window.shell, path)
    window.settle()
    return window.shell.docks.docks["log"].panel()


def current_text(log):
    return log.lines.row_text(log.lines.selected)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_the_lines_follow_the_cursor_through_a_long_file(window, tmp_path, encoding):
    chatter = (line(2 + n / 10, f"LogTemp: Display: chätter number {n}.") for n in range(2100))
    parts = (line(0, "LogInit: before"), world(), begin(1, "A"), *chatter, teardown(300))
    log = opened(window, tmp_path, *parts, encoding=encoding)
    assert "Beginning Phase" in current_text(log)
    for number in (2000, 3, 1234):
        window.shell.workspace.seek(2050 + number * 100)
        window.settle()
        assert f"chätter number {number}." in current_text(log)
        assert log.lines.count <= 2 * LINES_EACH_WAY
    log.filter.setText("NUMBER 7., number 20, -number 200, before")
    window.settle()
    assert log.lines.count == 1 + 111 - 11
    log.lines.row_chosen.emit(0)
    assert window.shell.workspace.cursor.tick == 2700


def test_once_the_file_is_another_only_the_kept_lines_are_shown(window, tmp_path):
    log = opened(window, tmp_path, world(), begin(1, "A"), line(2, "LogTemp: chatter"), ensure(3))
    (tmp_path / "game.log").write_text(world() + line(1, "LogTemp: the next run") * 20)
    log.filter.setText("log, callstack")
    window.settle()
    texts = [raw.text for raw in log.lines.excerpt.lines]
    assert (len(texts), "UHero::Init" in texts[-1]) == (3, True)
    assert "not at hand" in log.caption


def test_a_log_opens_at_its_first_problem_and_marks_its_reports(window, tmp_path):
    join = line(4, "LogNet: Join succeeded: Ada")
    opened(window, tmp_path, world(), begin(1, "Playing"), join, begin(20, "PostGame"), teardown(30))
    workspace = window.shell.workspace
    assert workspace.cursor.tick == 20_000
    assert [(mark.tick, mark.style) for mark in workspace.span.marks["logged join"]] == [(4000, "join")]


def test_tuning_makes_a_what_if_until_it_is_undone(window, tmp_path):
    opened(window, tmp_path, world(), kill(2), kill(3), teardown(9))
    shell = window.shell
    badge = window.findChild(SourceBadge)
    assert (badge.title, shell.workspace.recording.summary().accolades) == (AS_LOGGED, [])
    shell.tuning.tune({"ChainTimeLimit": 5})
    window.settle()
    assert (badge.title, len(shell.workspace.recording.summary().accolades)) == (WHAT_IF, 1)
    shell.actions.trigger("log.restore")
    window.settle()
    assert (badge.title, shell.workspace.recording.summary().accolades) == (AS_LOGGED, [])


def test_a_player_is_renamed_from_their_lane(window, tmp_path):
    opened(window, tmp_path, world(), kill(2), kill(3, 2))
    workspace = window.shell.workspace
    menu = window.shell.context_menu("chains", PlayerSubject("Ada"))
    next(action for action in menu.actions() if action.text() == "Rename Ada…").trigger()
    prompt = window.findChild(Prompt)
    for name in ("Bo", "Zoe"):
        prompt.fields[0].setText(name)
        prompt.accept()
    window.settle()
    assert workspace.match.players == ("Zoe", "Bo")
    assert differences(workspace.baseline, workspace.recording) == []


def test_empty_lanes_give_their_room_to_the_log_and_take_it_back(window, tmp_path):
    docks = window.shell.docks.docks
    opened(window, tmp_path, world(), begin(1, "A"))
    assert docks["log"].height() > 2 * docks["chains"].height()
    opened(window, tmp_path, world(), kill(2))
    assert docks["log"].height() < 2 * docks["chains"].height()


def ended_twice(window, folder):
    second = begin(9, "Post", "Playing") + begin(9, "Post")
    return opened(window, folder, world(), begin(1, "Playing"), ended(9, "Playing"), second, teardown(20))


def test_a_logged_second_end_shows_in_the_tree_and_on_its_own_line(window, tmp_path):
    log = ended_twice(window, tmp_path)
    workspace = window.shell.workspace
    recording = workspace.recording
    node = next(node for node in tag_tree(recording) if node.tag == "P.Playing")
    assert Looks(recording, workspace.moment).of(node).status == "ended twice 0:09"
    assert recording.summary().phases[0] == recording.ruled.summary().phases[0]
    assert current_text(log).startswith("6 ")
    workspace.select(EventSubject(recording.flow_events(PhaseEndedAgain)[0].key))
    assert "logged a second end" in why(window) and "logged it on line 6" in why(window)


@pytest.mark.parametrize(("rest", "last_end"), [((ended(9, "A"),), 9), ((), None)])
def test_two_runs_of_one_phase_end_where_the_log_ends_each(window, tmp_path, rest, last_end):
    opened(window, tmp_path, world(), begin(1, "A"), begin(2, "A"), ended(5, "A"), *rest, teardown(20))
    summary = window.shell.workspace.recording.summary()
    assert [run.end and run.end / summary.tick_rate for run in summary.phases] == [5, last_end]


def test_the_selected_events_line_is_marked_among_those_of_its_tick(window, tmp_path):
    parts = (begin(1, "A"), kill(8), kill(9, 2), kill(9, by="Cy"), begin(9, "B", "A"), ended(9, "B"))
    log = opened(window, tmp_path, world(), *parts, teardown(20))
    workspace = window.shell.workspace
    marked = []
    for event in workspace.recording.flow_events(Eliminated, ChainAwarded, StartRequested, PhaseEnded)[2:]:
        workspace.go_to(event)
        window.settle()
        marked.append(log.lines.excerpt.lines[log.lines.selected].line)
    assert marked == [4, 5, 6, 7, 9, 10]
    log.lines.row_chosen.emit(7)
    window.settle()
    assert "Ending A · LogLyraGamePhase" in current_text(log)


def test_a_start_says_that_it_was_logged_until_it_is_moved(window, tmp_path):
    opened(window, tmp_path, world(), begin(1, "A"), teardown(20))
    workspace = window.shell.workspace
    assert rows_of(panel(window, "phases").checks)[1] == "0:01 · logged on line 2"
    moved = replace(workspace.match, inputs=(replace(workspace.match.inputs[0], at=0.5),))
    workspace.edit("Move", replace(workspace.document, match=moved))
    assert rows_of(panel(window, "phases").checks)[1] == "0:00.5 · edited from what was logged on line 2"


@pytest.mark.parametrize(
    ("rest", "words"),
    [
        (teardown(5) + ended(5, "A"), "It ended with the world"),
        (begin(5, "B") + ending(5, "A") + crash(5), "this end is assumed"),
    ],
    ids=["teardown", "crash"],
)
def test_why_tells_of_an_end_that_the_game_did_not_choose(window, tmp_path, rest, words):
    opened(window, tmp_path, world(), begin(1, "A"), rest)
    workspace = window.shell.workspace
    workspace.go_to(workspace.recording.flow_events(PhaseEnded)[0])
    assert words in why(window)
