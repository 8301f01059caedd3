import pytest

from debugger.analysis.lab.compare import changed_figures, changed_rules, differences
from debugger.editing.properties import child_of, property_at, steps_in
from debugger.model.document.conditions import Compare
from debugger.model.document.match import with_value_at
from debugger.model.engine.engine import tuned
from debugger.model.recording.recorder import simulate
from tests.builders import agent, kill, match, record, sample, start
from tests.modes import mode, on_start, send, template


def listed(baseline, now):
    return [(found.tick, found.change, found.text) for found in differences(baseline, now)]


def test_equal_matches_have_no_differences():
    first, second = (simulate(sample("deathmatch").match) for _ in "ab")
    assert differences(first, second) == changed_figures(first, second) == []


def test_accolades_are_new_lost_or_changed():
    played = match(kill(1), kill(6), kill(7), tick_rate=1)
    short, long = simulate(played), simulate(tuned(played, {"ChainTimeLimit": 5}))
    assert listed(short, long) == [
        (6, "new", "Ada: DoubleKill"),
        (7, "changed", "Ada: TripleKill, was DoubleKill"),
    ]
    assert listed(long, short)[0] == (6, "lost", "Ada: DoubleKill")
    assert [(f.name, f.was, f.now) for f in changed_figures(short, long)] == [
        ("TripleKill (×3)", 0, 1),
    ]


def test_another_file_is_compared_by_time_whatever_its_tick_rate_and_spelling():
    baseline = record(start(0, "a"), start(5, "b"), kill(6), kill(7), tick_rate=1000)
    now = record(kill(6), kill(7), start(0, "A"), start(8, "B"), tick_rate=10)
    assert listed(baseline, now) == [
        (80, "moved", "B: starts, was at 0:05"),
        (80, "moved", "A: cancelled, was at 0:05"),
    ]


def test_the_pool_differs_from_the_tick_where_it_parts():
    loot = {"assets": {"Coin": {"life_span": 1}}, "drops": {"Grunt": [{"asset": "Coin"}]}}
    played = match(agent(1), agent(10, 2), loot=loot, tick_rate=1)
    baseline, now = simulate(played), simulate(tuned(played, {"PoolIdleLifeSpan": 3}))
    assert listed(baseline, now) == [
        (5, "changed", "Idle hosts first differ: 0, was 1"),
        (10, "changed", "Created hosts first differ: 2, was 1"),
    ]
    assert ("Hosts created", 1, 2) in [(f.name, f.was, f.now) for f in changed_figures(baseline, now)]


def rules_between(old, new):
    return [(rule.name, rule.was, rule.now) for rule in changed_rules(old, new)]


@pytest.mark.parametrize(
    ("path", "value", "listed"),
    [
        (("phases", "tags", 0, "next"), None, ("GamePhase.Insertion.Next", "GamePhase.Raid.Hunt", "(none)")),
        (("loot", "drops", "Boss", 0, "attached"), True, ("Boss.1.bAttached", "False", "True")),
        (
            ("loot", "drops", "Boss", 0, "transform", "translation"),
            (0.0, 0.0, 90.0),
            ("Boss.1.Transform", "()", "(Translation=(0, 0, 90))"),
        ),
        (("counters", "New"), 3, ("Counters.New", "(none)", "3")),
        (
            ("observers", 2, "conditions", 0),
            Compare("Alive.Red", ">=", 2.0),
            ("“Red holds the exit”.If.1", "Alive.Red is over Alive.Blue", "Alive.Red is at least 2"),
        ),
        (("inputs", 0, "at"), 1.0, ("Inputs", "1 input", "1 input, not all the same")),
    ],
)
def test_a_changed_rule_is_listed_by_name(path, value, listed):
    old = template("extraction").match
    assert rules_between(old, with_value_at(old, path, value)) == [listed]


def test_no_plain_value_of_the_rules_can_change_unlisted():
    document = template("extraction")
    others = {
        bool: lambda old: not old,
        str: lambda old: f"{old}X",
        int: lambda old: old + 1,
        float: lambda old: old + 1,
    }
    waiting = [property_at(document, ("match",))]
    tried = 0
    while waiting:
        prop = waiting.pop()
        waiting += [child_of(prop, step) for step in steps_in(prop)]
        if type(prop.value) in others and not prop.shape.choices and prop.path != ("match", "name"):
            changed = with_value_at(document, prop.path, others[type(prop.value)](prop.value))
            assert changed_rules(document.match, changed.match), prop.path
            tried += 1
    assert tried > 100


def test_an_observer_added_at_the_top_is_one_change():
    observers = [on_start(tag, send("Go")) for tag in "ABC"]
    assert rules_between(mode(observers=observers[1:]), mode(observers=observers)) == [
        ("Observer 1", "(none)", "When A starts, send Go")
    ]
