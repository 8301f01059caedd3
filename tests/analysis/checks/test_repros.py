import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from debugger.analysis.repro.explore import Search, exploring
from debugger.analysis.repro.minimise import minimising, removing
from debugger.formats.matchfile.codec import format_document, parse_document
from debugger.model.basics.work import finish
from debugger.model.document.checks import (
    AccoladeCount,
    Checks,
    ExpectAlways,
    ExpectAt,
    ExpectNever,
    PoolCount,
)
from debugger.model.document.conditions import PhaseIs
from debugger.model.document.document import Document
from debugger.model.document.inputs import StartPhase
from debugger.model.document.traffic import Traffic
from tests.builders import agent, document, end, kill, sample, set_value, start, starting
from tests.qa_builders import (
    RACE_LOG,
    SURVIVOR_LOG,
    case_of,
    codes,
    known,
    problems,
    read_log,
    with_inputs,
)
from tests.strategies import matches


def minimised(opened, code):
    """The repro as saved and loaded, once it is shown that it fails alike and that no input can go."""
    problem = problems(opened, code)[0]
    repro = parse_document(format_document(finish(minimising(case_of(opened), problem)).document))
    inputs = repro.match.inputs
    assert problem.identity in {found.identity for found in problems(repro)}
    for place in range(len(inputs)):
        fewer = with_inputs(repro, inputs[:place] + inputs[place + 1 :])
        assert problem.identity not in {found.identity for found in problems(fewer)}
    return repro


def explored(opened, **search):
    return finish(exploring(case_of(opened), Search(**search)))


def steps(repro):
    return [(written.at, written.tag) for written in repro.match.inputs]


def test_the_race_buried_in_2000_other_inputs_minimises_to_two():
    race, luck = known("bug-warmup-race"), random.Random(5)
    makers = (
        lambda at: kill(at, f"P{luck.randrange(8)}", f"P{luck.randrange(8)}"),
        lambda at: agent(at, luck.randrange(500)),
        lambda at: set_value(at, "ChainTimeLimit", luck.randrange(9)),
        lambda at: end(at, "GamePhase.Lobby"),
    )
    noise = document(*(luck.choice(makers)(luck.randrange(2000) / 100) for _ in range(2000))).match.inputs
    inputs = [*noise, *race.match.inputs]
    luck.shuffle(inputs)
    repro = minimised(with_inputs(race, inputs), "conflicting-phases")
    assert steps(repro) == [(0, "GamePhase.Warmup"), (4, "GamePhase.PostGame")]
    assert (repro.match.players, repro.match.duration, repro.notes.cursor) == ((), 20, 4)


@given(st.integers(0, 40), st.sets(st.integers(0, 39)))
def test_removing_leaves_exactly_what_is_needed(count, needed):
    needed &= set(range(count))

    def fails(items):
        yield None
        return needed <= set(items)

    assert finish(removing(tuple(range(count)), fails)) == tuple(sorted(needed))


@settings(max_examples=25)
@given(matches())
def test_any_problem_of_any_match_minimises(match):
    for code in sorted(codes(Document(match))):
        assert code in codes(minimised(Document(match), code))


def test_generated_traffic_is_cut_too():
    repro = minimised(sample("bug-stale-timer"), "stale-timer")
    assert repro.match.traffic.is_empty and len(repro.match.inputs) == 1 + 6


def test_the_length_is_held():
    opened = document(end(1, "G.A"), kill(100))
    assert minimised(opened, "end-inactive").match.duration == 130


def test_a_desync_needs_two_owners():
    assert len(minimised(sample("desync"), "peers-desync").match.inputs) == 2


def test_a_logs_outcomes_are_cut_with_their_inputs(tmp_path):
    repro = minimised(read_log(tmp_path / "a.log", SURVIVOR_LOG), "log-disagrees")
    assert [phase.tag for phase in repro.observed.phases] == ["Game.Playing", "Game.PostGame"]
    assert (repro.observed.kills, repro.observed.accolades, len(repro.observed.lines)) == ((), (), 2)


def test_a_logged_race_keeps_the_phase_that_ran_it_so_the_replay_shows_it_too(tmp_path):
    repro = minimised(read_log(tmp_path / "a.log", RACE_LOG), "conflicting-phases")
    assert steps(repro) == [(1, "Game.Warmup"), (5, "Game.PostGame")]
    assert "conflicting-phases" in codes(replace(repro, observed=None))


@pytest.mark.parametrize(
    ("expectation", "left"),
    [
        (ExpectAt(PhaseIs("G.A"), 5), 1),
        (ExpectNever(AccoladeCount(at_least=2)), 3),
        (ExpectAlways(PoolCount("busy", at_most=3)), 4),
    ],
)
def test_a_failed_expectation_fails_alike_in_its_repro(expectation, left):
    loot = {"assets": {"Coin": {}}, "drops": {"Grunt": [{"asset": "Coin"}]}}
    inputs = start(0, "G.A"), start(2, "G.B"), *map(kill, (1, 2, 3, 4)), *(agent(n, n) for n in range(8))
    spoilt_by_the_cut = ExpectAt(PoolCount("created", at_least=8))
    opened = replace(
        document(*inputs, loot=loot), checks=Checks(expectations=(expectation, spoilt_by_the_cut))
    )
    repro = minimised(opened, "expectation-failed")
    assert (len(repro.match.inputs), repro.checks.expectations) == (left, (expectation,))


@pytest.mark.parametrize(
    ("name", "code"), [("bug-warmup-race", "conflicting-phases"), ("bug-stale-timer", "stale-timer")]
)
def test_explore_finds_each_bug_from_the_first_input(name, code):
    first = known(name, slice(1))
    assert codes(first) <= {"unreachable-phase"}
    repro = explored(first).repro.document
    assert code in codes(repro)
    assert [tag for _, tag in steps(repro)] == [first.match.inputs[0].tag, "GamePhase.PostGame"]


def test_explore_finds_nothing_in_the_fix_and_says_what_it_covered():
    result = explored(known("fix-warmup-race", slice(1)))
    assert result.repro is None and "up to 3 added inputs was covered" in result.coverage
    assert "cut short" in explored(known("fix-warmup-race"), runs=5).coverage


def test_explore_needs_no_input_at_all():
    assert len(explored(known("bug-warmup-race", slice(0))).repro.document.match.inputs) == 2


def test_explore_keeps_to_what_is_allowed():
    first = known("bug-warmup-race", slice(1))
    assert explored(first, starts=("GamePhase.Playing",), depth=2).repro is None
    assert explored(first, earliest=11, depth=1).repro is None
    assert explored(first, starts=(), ends=("GamePhase.Playing",), code="end-inactive").repro is not None


def test_explore_finds_a_window_of_one_tick_between_two_timers():
    phases = [{"tag": "G.A", "duration": 7, "next": "G.Blink"}, {"tag": "G.Blink", "duration": 0.01}]
    late = {
        "when": "phase_start",
        "tag": "G.A.Fuse",
        "after": 2,
        "during": "G.Blink",
        "do": starting("G.Boom"),
    }
    opened = document(start(0, "G.A"), phases={"tags": phases}, observers=[late], duration=20)
    opened = replace(opened, checks=Checks(expectations=(ExpectNever(PhaseIs("G.Boom")),)))
    repro = explored(opened, starts=("G.A.Fuse",), depth=1, code="expectation-failed").repro
    assert steps(repro.document) == [(0, "G.A"), (5, "G.A.Fuse")]


def test_explore_can_reach_a_score():
    opened = sample("bug-stale-timer")
    quiet = replace(opened, match=replace(opened.match, traffic=Traffic()))
    repro = explored(quiet, starts=(), eliminations=True).repro
    assert repro.problem.code == "stale-timer" and len(repro.document.match.inputs) == 7


def test_explore_looks_past_known_errors_and_tests_invariants():
    result = explored(known("bug-warmup-race"), starts=("GamePhase.PostGame",), depth=1)
    assert result.repro is None and [problem.code for problem in result.known] == ["conflicting-phases"]
    never = Checks(expectations=(ExpectNever(PhaseIs("GamePhase.PostGame")),))
    repro = explored(replace(known("fix-warmup-race", slice(1)), checks=never)).repro
    assert repro.problem.code == "expectation-failed"
    assert [type(written) for written in repro.document.match.inputs] == [StartPhase]
