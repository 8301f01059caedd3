"""The problems that come from the engine's order, and whether searches find and keep them."""

import pytest
from msgspec.structs import replace

from debugger.analysis.repro.explore import Search, exploring
from debugger.analysis.repro.minimise import minimising
from debugger.formats.importing import ImportOptions
from debugger.formats.opening import read_matches
from debugger.model.basics.work import finish
from debugger.model.document.inputs import Elimination, SendMessage, StartPhase
from tests.builders import document, start, starting
from tests.qa_builders import (
    cancelling,
    case_of,
    codes,
    known,
    phase_line,
    problems,
    read_log,
    with_inputs,
    write_log,
)

CODES = ["start-undone", "ended-twice", "callback-too-early"]


def explored(opened, **search):
    return finish(exploring(case_of(opened), Search(**search)))


@pytest.mark.parametrize("code", CODES)
def test_each_is_found_and_kept_by_minimising(code):
    opened = known(f"format-2/{code}")
    noisy = with_inputs(opened, [*opened.match.inputs, Elimination("A", "B", at=2.0)])
    [problem] = problems(noisy, code)
    assert finish(minimising(case_of(noisy), problem)).document.match.inputs == opened.match.inputs


def test_a_phase_that_its_own_start_observer_replaces_is_not_undone():
    assert "start-undone" not in codes(known("format-2/depth-first"))


def test_a_callback_can_undo_a_start():
    warmup = {**start(0, "G.Warmup"), "on_ended": starting("G.Playing")}
    [undone] = problems(document(warmup, start(1, "G.Post"), format=2), "start-undone")
    assert "Move Warmup's PhaseEnded actions" in undone.fix


def test_explore_finds_an_undone_start_by_force_and_says_so():
    result = explored(known("format-2/start-undone", slice(1)))
    assert result.repro.problem.code == "start-undone" and "by force" in result.coverage
    assert explored(known("format-2/start-undone", slice(1)), starts=()).repro is None


def test_explore_finds_a_second_end_by_play_alone():
    playing = {**start(0, "G.Playing"), "on_ended": starting("G.Post")}
    forfeit = {"when": "message", "tag": "Forfeit", "do": {"type": "end_phase", "tag": "G.Playing"}}
    result = explored(document(playing, observers=[forfeit], duration=20, format=2), code="ended-twice")
    assert result.repro.problem.code == "ended-twice" and result.coverage.startswith("By play")
    assert [type(written) for written in result.repro.document.match.inputs] == [StartPhase, SendMessage]


def test_explore_tries_the_matchs_own_inputs_at_other_times():
    opened = known("format-2/start-undone")
    warmup, post = opened.match.inputs
    result = explored(with_inputs(opened, [warmup, replace(post, at=15.0)]), starts=())
    assert result.repro.problem.code == "start-undone"


def test_explore_wipes_out_a_team():
    wiped = {"when": "condition", "if": [{"type": "compare", "left": "Alive.B", "op": "==", "right": 0}]}
    opened = document(
        {**start(0, "G.Round"), "on_ended": starting("G.Over")},
        observers=[{**wiped, "do": {"type": "end_phase", "tag": "G.Round"}}],
        players=["Ada", "Bo", "Cy"],
        scoring={"teams": {"A": ["Ada"], "B": ["Bo", "Cy"]}},
        lives={"respawn_after": None},
        format=2,
    )
    repro = explored(opened, starts=(), depth=1).repro
    assert [written.target for written in repro.document.match.inputs[1:]] == ["Bo", "Cy"]


def test_explore_adds_nothing_before_the_first_phase():
    opened = document(
        start(5, "G.Warmup"), phases={"tags": [{"tag": "G.Warmup"}, {"tag": "G.Play"}]}, format=2
    )
    assert "from 0:05" in explored(opened, depth=1).coverage


UNDONE_LOG = {
    1: [phase_line("Beginning", "Warmup")],
    5: [*cancelling("Post", "Warmup"), *cancelling("Play", "Post")],
}


def test_a_log_shows_an_undone_start_unless_it_took_a_frame_or_cancelled_nothing(tmp_path):
    assert codes(read_log(tmp_path / "a.log", UNDONE_LOG)) == {"start-undone"}
    slower = {1: UNDONE_LOG[1], 5: cancelling("Post", "Warmup"), 6: cancelling("Play", "Post")}
    skipped_warmup = {1: [*UNDONE_LOG[1], *cancelling("Play", "Warmup")]}
    for lines in (slower, skipped_warmup):
        assert "start-undone" not in codes(read_log(tmp_path / "b.log", lines))


def test_a_logged_start_is_not_undone_when_the_rules_go_straight_on(tmp_path):
    log = write_log(tmp_path / "a.log", UNDONE_LOG)
    for duration, is_reported in ((0, False), (5, True)):
        passing = {"tag": "Game.Post", "duration": duration, "next": "Game.Play"}
        tags = [{"tag": "Game.Warmup"}, passing, {"tag": "Game.Play"}]
        options = ImportOptions(rules=document(phases={"tags": tags}, format=2))
        assert ("start-undone" in codes(read_matches(log, options)[0].document)) == is_reported


def test_a_log_shows_a_second_end(tmp_path):
    ends = [phase_line("Ended", "Play"), *cancelling("Post", "Play"), phase_line("Beginning", "Post")]
    log = read_log(tmp_path / "a.log", {1: [phase_line("Beginning", "Play")], 5: ends})
    [twice] = problems(log, "ended-twice")
    repro = finish(minimising(case_of(log), twice)).document
    assert [written.tag for written in repro.match.inputs if isinstance(written, StartPhase)] == [
        "Game.Play",
        "Game.Post",
    ]


def test_a_child_that_starts_straight_after_its_parents_cancellations_is_an_ordinary_start(tmp_path):
    lines = {1: UNDONE_LOG[1], 5: [*cancelling("Play", "Warmup"), phase_line("Beginning", "Play.Round")]}
    match = read_log(tmp_path / "a.log", lines).match
    assert match.phases.sequencing == "lyra"
    assert [written.tag for written in match.inputs] == ["Game.Warmup", "Game.Play", "Game.Play.Round"]
