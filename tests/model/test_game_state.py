"""Counters, messages, lives, conditions and team kills."""

import pytest

from debugger.analysis.describe import describe_observer
from debugger.analysis.explain import explain_event
from debugger.model.basics.errors import InputError
from debugger.model.engine.engine import run
from debugger.model.engine.flow.events import (
    CounterChanged,
    ObserverHeard,
    PlayerDied,
    PlayerRespawned,
)
from debugger.model.recording.recording import Cursor
from tests.builders import agent, end, kill, set_value, start, starting
from tests.modes import TEAMS, compare, count, mode, on_condition, on_start, play, rounds, send

COUNTERS = {"A": 0, "B": 0}


def at(seconds, action):
    return {"at": seconds, **action}


def counting(*inputs, observers=(), **fields):
    """Each change of a counter, as its tick, name and new value."""
    recording = play(*inputs, observers=observers, counters=COUNTERS, **fields)
    assert run(recording.match) == recording.summary()
    return [(change.tick, change.counter, change.new) for change in recording.flow_events(CounterChanged)]


def lives(recording):
    events = recording.flow_events(PlayerDied, PlayerRespawned)
    return [(event.tick, event.player, isinstance(event, PlayerDied)) for event in events]


def test_a_counter_starts_at_its_value_and_is_added_to_or_set():
    inputs = at(1, count("A")), at(2, count("A", add=-4)), at(3, count("B", to=9))
    assert play(*inputs, counters={"A": 5, "B": 1, "C": 2}).summary().counters == {"A": 2, "B": 9, "C": 2}


def test_observers_hear_messages_and_both_kinds_of_accolade():
    hearing = {"when": "message", "tag": "Accolade", "match": "partial", "do": count("A")}
    inputs = at(1, send("Accolade.Own")), at(2, send("Other")), kill(3), kill(4), kill(20)
    found = counting(*inputs, observers=[hearing], streaks={"tags": {"3": "Accolade.Streak"}})
    assert [tick for tick, _, _ in found] == [10, 40, 200]


def test_with_no_respawn_time_no_one_is_ever_dead():
    assert lives(play(kill(1))) == []


def test_a_new_death_replaces_the_timer_and_written_kills_always_apply():
    recording = play(kill(1), kill(3), kill(4, "Bo", None), lives={"respawn_after": 5})
    assert lives(recording) == [(10, "Bo", True), (30, "Bo", True), (80, "Bo", False)]
    assert recording.summary().scores == {"Ada": 2, "Bo": 1}


def test_respawn_on_is_exact_and_comes_before_the_start_observers():
    inputs = kill(1), start(2, "Buy.Child"), start(3, "Buy")
    everyone = on_start("Buy", count("A"), **{"if": [compare("Alive", "==", 2)]})
    recording = play(
        *inputs, observers=[everyone], counters=COUNTERS, lives={"respawn_after": 50, "respawn_on": "Buy"}
    )
    assert lives(recording) == [(10, "Bo", True), (30, "Bo", False)]
    assert recording.summary().counters["A"] == 1
    # The overtaken timer is no root, so it does not make the match longer.
    assert recording.last_tick == 330


@pytest.mark.parametrize(("team_kills", "scores"), [(False, {}), (True, {"Red": 2})])
def test_a_team_kill_chains_but_scores_only_if_the_rules_say_so(team_kills, scores):
    summary = play(kill(1), kill(2), scoring={"teams": TEAMS, "team_kills": team_kills}).summary()
    assert (summary.scores, len(summary.accolades)) == (scores, 1)


@pytest.mark.parametrize(
    ("name", "value"),
    [("Alive", 2), ("Alive.Blue", 2), ("Score.Red", 1), ("Score.Bo", 1), ("Score.Zed", 0), ("B", 0)],
)
def test_what_each_name_stands_for(name, value):
    check = on_start("Now", count("A"), **{"if": [compare(name, "==", value)]})
    fields = {"players": ["Zed"], "scoring": {"teams": TEAMS}, "lives": {"respawn_after": None}}
    assert counting(kill(1, "Ada", "Di"), start(2, "Now"), observers=[check], **fields) == [(20, "A", 1)]


@pytest.mark.parametrize(
    ("op", "holds"), [("<", [0]), ("<=", [0, 1]), ("==", [1]), ("!=", [0, 2]), (">=", [1, 2]), (">", [2])]
)
def test_each_comparison(op, holds):
    inputs = [step for value in range(3) for step in (at(value, count("B", to=value)), start(value, "Now"))]
    check = on_start("Now", count("A"), **{"if": [compare("B", op, 1)]})
    assert [tick // 10 for tick, name, _ in counting(*inputs, observers=[check]) if name == "A"] == holds


def test_conditions_are_tested_once_for_all_actions_and_when_the_delay_is_over():
    untouched = {"if": [compare("A", "==", 0)]}
    both = on_start("Now", [count("A"), count("B")], **untouched)
    assert counting(start(1, "Now"), observers=[both]) == [(10, "A", 1), (10, "B", 1)]
    late = on_start("Now", count("B"), after=2, **untouched)
    assert counting(start(1, "Now"), at(2, count("A")), observers=[late]) == [(20, "A", 1)]
    late["if"] = [compare("A", "==", 1)]
    assert counting(start(1, "Now"), at(2, count("A")), observers=[late])[-1] == (30, "B", 1)


def test_a_condition_observer_fires_each_time_it_turns_true():
    inputs = [at(seconds, count("A", to=value)) for seconds, value in enumerate([1, 2, 0, 1], 1)]
    found = counting(*inputs, observers=[on_condition(compare("A", ">=", 1), do=count("B"))])
    assert [tick for tick, name, _ in found if name == "B"] == [10, 40]


def test_its_phase_is_part_of_its_condition():
    watcher = on_condition(compare("A", "==", 0), during="Live", do=count("B"))
    found = counting(start(1, "Live"), end(2, "Live"), start(3, "Live"), observers=[watcher])
    assert found == [(10, "B", 1), (30, "B", 2)]


def test_the_examination_starts_over_after_each_firing():
    first = on_condition(compare("B", "==", 1), do=count("A", to=5))
    second = on_condition(compare("A", "==", 1), do=count("B"))
    third = on_condition(compare("A", "==", 1), do=count("B", to=99))
    found = counting(at(1, count("A")), observers=[first, second, third])
    assert found == [(10, "A", 1), (10, "B", 1), (10, "A", 5)]


@pytest.mark.parametrize(
    ("inputs", "traffic"),
    [
        ([agent(2)], {}),
        ([set_value(2, "PoolMinimum", 1)], {}),
        ([], {"waves": [{"start": 2, "count": 1, "size": 50}]}),
    ],
)
def test_an_input_for_the_loot_is_a_root_too(inputs, traffic):
    always = on_condition(compare("A", "==", 0), do=count("B"))
    assert counting(*inputs, start(9, "Late"), observers=[always], traffic=traffic) == [(20, "B", 1)]


def test_an_observer_is_armed_again_only_if_the_examination_reaches_it_while_false():
    flips = [on_condition(compare("A", "==", value), do=count("A", to=1 - value)) for value in (0, 1)]
    assert [new for _, _, new in counting(start(1, "Go"), observers=flips)] == [1, 0, 1]


@pytest.mark.parametrize(("with_phase", "ticks"), [(True, [80]), (False, [60, 80])])
def test_a_delay_can_die_with_the_run_that_set_it(with_phase, ticks):
    waiting = on_start("Live", count("A"), after=5, with_phase=with_phase)
    assert [tick for tick, _, _ in counting(start(1, "Live"), start(3, "Live"), observers=[waiting])] == ticks


def test_a_rule_reads_as_a_sentence_and_why_gives_its_values():
    recording = play(
        start(0, "Round"),
        kill(1, "Ada", "Di"),
        observers=[
            on_condition(
                compare("Alive.Defend", "==", 0), during="Round", do=[count("A"), starting("RoundOver")]
            )
        ],
        counters=COUNTERS,
        scoring={"teams": {"Defend": ["Di"]}},
        lives={"respawn_after": None},
    )
    sentence = "When Alive.Defend is 0 during Round, add 1 to A and start RoundOver"
    assert describe_observer(recording.match.observers[0]) == sentence
    [heard] = recording.flow_events(ObserverHeard)
    assert explain_event(recording, heard).sentences == [f"{sentence}.", "At that moment, Alive.Defend is 0."]
    assert recording.moment(Cursor(9)).flow.dead == {}


@pytest.mark.parametrize(
    ("observer", "words"),
    [
        (
            on_condition(compare("Alive.Bleu", "==", 0), do=send("X")),
            "observers[0].if[0].left: .*'Alive.Blue'",
        ),
        (on_condition(compare(1, "<", "RedWin"), do=send("X")), "observers[0].if[0].right: .*'RedWins'"),
        (on_start("G.Buy", count("BlueWns")), "observers[0].do[0].counter: .*'BlueWins'"),
    ],
)
def test_a_misspelt_name_is_refused_with_the_nearest_one(observer, words):
    with pytest.raises(InputError, match=words.replace("[", r"\[")):
        rounds(observers=[observer])


def test_a_counter_cannot_take_the_name_of_a_quantity():
    with pytest.raises(InputError, match="rename it"):
        mode(counters={"Alive": 0})
