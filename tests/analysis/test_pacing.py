"""Match length, time in phases, endings and counters as figures."""

import pytest

from debugger.analysis.lab.batch import wait_for
from debugger.analysis.lab.population import Member, reseeded
from debugger.analysis.lab.scores import score_of
from debugger.analysis.lab.sweep import sweeping
from debugger.analysis.lab.was_now import readings
from debugger.model.engine.engine import tuned
from debugger.model.recording.recorder import simulate
from tests.builders import end, kill, start, starting
from tests.modes import play, rounds, template

TIMED = {
    "tags": [
        {"tag": "G.Warm", "duration": 5, "next": "G.Play"},
        {"tag": "G.Play", "duration": 20, "next": "G.Post"},
    ]
}
TO_TWO = [{"when": "score", "count": 2, "do": starting("G.Post")}]


def figures(recording):
    return score_of(recording).figures


def test_a_match_is_as_long_as_its_mode_and_not_as_its_file():
    found = figures(play(start(0, "G.Warm"), phases=TIMED, duration=500))
    assert {key: value for key, value in found.items() if not key.startswith("rate")} == {
        "match_length": 25,
        "cut_short_percent": 0,
        "ends_in_percent.G.Post": 100,
        "seconds_in.G.Warm": 5,
        "runs_of.G.Warm": 1,
        "seconds_in.G.Play": 20,
        "runs_of.G.Play": 1,
        "seconds_in.G.Post": 0,
        "runs_of.G.Post": 1,
    }


@pytest.mark.parametrize(
    ("inputs", "fields", "length", "cut_short"),
    [
        ([start(0, "G.Warm")], {"phases": TIMED}, 20, 100),
        ([start(1, "G.Play")], {"scoring": {"during": "G.Play"}}, 20, 100),
        ([start(1, "G.Play"), kill(2)], {"observers": TO_TWO}, 20, 100),
        ([start(1, "G.Play"), kill(2), kill(3), kill(4)], {"observers": TO_TWO}, 3, 0),
        ([start(1, "G.Play"), end(7, "G.Play"), kill(9)], {}, 7, 0),
        ([], {"phases": TIMED}, 20, 100),
    ],
)
def test_a_run_that_stops_before_its_mode_ends_says_so(inputs, fields, length, cut_short):
    recording = play(*inputs, duration=20, **fields)
    assert figures(recording)["match_length"] == length
    assert figures(recording)["cut_short_percent"] == cut_short
    assert readings(recording, recording)[0].texts[1] == f"0:{length:02}" + "+" * bool(cut_short)


def test_runs_that_overlap_count_their_time_once():
    found = figures(play(start(1, "A"), start(2, "A"), end(5, "A"), phases={"rule": "lyra-5.1"}))
    assert (found["runs_of.A"], found["seconds_in.A"]) == (2, 4)


def test_was_and_now_show_the_length_the_counters_and_whatever_else_moved():
    before = simulate(rounds())
    assert [r.name for r in readings(before, before)][:1] == ["Match length"]
    after = simulate(tuned(before.match, {"G.Buy.Duration": 100}), before)
    shown = {reading.name: reading for reading in readings(before, after)}
    assert shown["Match length"].now > before.last_tick / 10
    assert shown["RedWins"].now == after.summary().counters["RedWins"]
    assert shown["Buy time"].now > shown["Buy time"].was
    assert "Over runs" not in shown


def test_a_sweep_over_seeds_lets_each_match_play_to_its_own_end():
    members = reseeded([Member("", rounds())], 4)
    result = wait_for(sweeping(members, {"G.Buy.Duration": [5, 80]}))
    for row in result.rows:
        assert row.scores == [score_of(simulate(tuned(member.match, row.values))) for member in members]
        assert row.figures["ends_in_percent.G.Over"].mean == 100
    assert result.telling_measures()[0].key == "match_length"


def test_the_ways_that_a_round_ends_are_shares_and_its_stages_are_not():
    found = figures(simulate(template("bomb").match))
    attack, defend = (f"GamePhase.RoundOver.{side}Won" for side in ("Attack", "Defend"))
    assert {key: value for key, value in found.items() if key.startswith("outcome")} == {
        f"outcome_percent.{tag}": 100 * found[f"runs_of.{tag}"] / found["counter.Rounds"]
        for tag in (attack, defend)
    }
