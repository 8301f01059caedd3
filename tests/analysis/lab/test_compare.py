import pytest

from debugger.analysis.lab.compare import changed_figures, differences
from debugger.editing.presets import changes_of, with_pin, with_preset, without_preset
from debugger.formats.matchfile.codec import format_document, parse_document
from debugger.model.basics.errors import InputError
from debugger.model.engine.engine import tuned
from debugger.model.recording.recorder import simulate
from tests.builders import agent, kill, match, record, sample, start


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
        ("ChainTimeLimit", 4.5, 5),
        ("TripleKill (×3)", 0, 1),
    ]


def test_another_file_is_compared_by_time_whatever_its_tick_rate_and_spelling():
    baseline = record(start(0, "a"), start(5, "b"), kill(6), kill(7), tick_rate=1000)
    now = record(kill(6), kill(7), start(0, "A"), start(8, "B"), tick_rate=10)
    assert listed(baseline, now) == [
        (80, "moved", "B: starts, was at 00:05.000"),
        (80, "moved", "A: cancelled, was at 00:05.000"),
    ]


def test_the_pool_differs_from_the_tick_where_it_parts():
    loot = {"assets": {"Coin": {"life_span": 1}}, "drops": {"Grunt": [{"asset": "Coin"}]}}
    played = match(agent(1), agent(10, 2), loot=loot, tick_rate=1)
    baseline, now = simulate(played), simulate(tuned(played, {"PoolIdleLifeSpan": 3}))
    assert listed(baseline, now) == [
        (5, "changed", "Pool, first at 0 idle, was 1"),
        (10, "changed", "Pool, first at 2 created, was 1"),
    ]
    assert ("Hosts created", 1, 2) in [(f.name, f.was, f.now) for f in changed_figures(baseline, now)]


def test_presets_and_pins_survive_the_file():
    kept = with_pin(
        with_preset(with_preset(sample("deathmatch"), "<b> 가"), " <b> 가 "), "Ammo.LifeSpan", True
    )
    loaded = parse_document(format_document(kept))
    assert loaded.lab == kept.lab and loaded.lab.pinned == ("Ammo.LifeSpan",)
    (preset,) = loaded.lab.presets
    assert changes_of(preset, tuned(loaded.match, {"Ammo.LifeSpan": 3})) == {"Ammo.LifeSpan": 14}
    assert "Ammo.LifeSpan" not in changes_of(preset, sample("horde").match)
    assert with_pin(without_preset(loaded, "<b> 가"), "Ammo.LifeSpan", False).lab == sample("deathmatch").lab
    with pytest.raises(InputError, match="needs a name"):
        with_preset(loaded, " ")
