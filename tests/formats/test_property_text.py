import pytest
from hypothesis import given
from hypothesis import strategies as st

from debugger.formats.properties.loot_text import entries_of, entries_text, entry_of, entry_text
from debugger.formats.properties.property_text import (
    CHAIN_TAGS,
    CHAIN_TIME_LIMIT,
    has_property_text,
    property_text,
    with_property_text,
)
from debugger.model.basics.errors import InputError
from debugger.model.basics.tags import tag_fault
from debugger.model.document.geometry import Transform
from debugger.model.document.inputs import AGENT_STATES
from debugger.model.document.loot_rules import Inheritance, LootEntry, LootRules
from debugger.model.document.match import Match, with_value_at
from tests.builders import match, sample

ENTRY = ("loot", "drops", "Grunt", 0)
numbers = st.floats(-1e9, 1e9)
vectors = st.tuples(numbers, numbers, numbers)
fours = st.tuples(numbers, numbers, numbers, numbers)
tags = st.text(min_size=1, max_size=12).filter(lambda tag: not tag_fault(tag))
entries = st.builds(
    LootEntry,
    asset=st.text(max_size=12),
    enable=st.booleans(),
    multipliers=st.dictionaries(st.sampled_from(["LifeSpan", "Scale", "Magnet", "a=b, (c)", "값"]), numbers),
    transform=st.builds(Transform, vectors, fours, vectors),
    spawn_origin=st.sampled_from(["AtSelf", "AtTarget"]),
    attached=st.booleans(),
    despawn_when_no_parent=st.booleans(),
    delay=st.floats(0, 1e5),
    spawn_probability=fours,
    agent_behavior_state=st.sampled_from(AGENT_STATES),
    inherit_from_spawner=st.builds(Inheritance, st.booleans(), st.booleans()),
    unknown_fields=st.dictionaries(
        st.sampled_from(["Rarity", "Slots[1]", "Multipliers.Curve", "InheritFromSpawner.bTeam"]),
        st.sampled_from(["", "7", "Epic", '(A=1,B=("x,)",(2)))', 'NSLOCTEXT("a", "b", "c\\"")']),
    ),
)


def grunt():
    return match(loot={"assets": {"Coin": {"life_span": 3}}, "drops": {"Grunt": [{"asset": "Coin"}]}})


@given(st.lists(entries, max_size=3))
def test_loot_entries_round_trip(written):
    assert entries_of(entries_text(written)) == tuple(written)


@given(st.floats(0, 600_000), st.dictionaries(st.integers(1, 10**9), tags, max_size=5))
def test_the_limit_and_the_map_round_trip(limit, chain_tags):
    for path, value in ((CHAIN_TIME_LIMIT, limit), (CHAIN_TAGS, chain_tags)):
        source = with_value_at(Match(), path, value)
        assert with_property_text(Match(), path, property_text(source, path)) == source


def test_the_text_is_spelt_as_the_engine_spells_it():
    rules = match(chains={"tags": {"2": "A.2x", "3": "A.3x"}})
    assert property_text(rules, CHAIN_TIME_LIMIT) == "4.500000"
    assert property_text(rules, CHAIN_TAGS) == '((2, (TagName="A.2x")),(3, (TagName="A.3x")))'
    assert property_text(match(chains={"tags": {}}), CHAIN_TAGS) == "()"
    assert property_text(grunt(), (*ENTRY, "spawn_probability")) == (
        "(X=0.000000,Y=1.000000,Z=10000.000000,W=1.000000)"
    )


def test_unknown_fields_go_back_untouched_and_missing_ones_take_defaults():
    entry = entry_of('(delay=2.5,Multipliers=(Scale=2,Count=3,Tint=(R=1)),Note="a, b",Extra=)')
    assert (entry.delay, entry.enable, entry.multipliers) == (2.5, True, {"Scale": 2})
    text = entry_text(entry)
    assert "Multipliers=(Scale=2.000000,Count=3,Tint=(R=1))" in text
    assert text.endswith(',Note="a, b",Extra=)')


def test_pasting_multipliers_replaces_their_unknown_fields_only():
    start = with_property_text(grunt(), ENTRY, "(Delay=1,Multipliers=(Old=A),Rarity=Epic)")
    entry = with_property_text(start, (*ENTRY, "multipliers"), "(New=B)").loot.drops["Grunt"][0]
    assert entry.unknown_fields == {"Rarity": "Epic", "Multipliers.New": "B"}


def test_a_pasted_asset_path_takes_the_values_of_its_short_name():
    pasted = with_property_text(grunt(), ENTRY, '(LootConfigDataAsset="/Game/Loot/Coin.Coin")')
    assert pasted.loot.assets["/Game/Loot/Coin.Coin"].life_span == 3


def test_every_field_of_a_sample_entry_pastes_back_unchanged():
    rules = sample("extraction").match
    kind = next(iter(rules.loot.drops))
    paths = [("loot", "drops", kind, 0, field) for field in LootEntry.__struct_fields__]
    assert [path[-1] for path in paths if not has_property_text(path)] == ["trigger", "unknown_fields"]
    for path in filter(has_property_text, paths):
        assert with_property_text(rules, path, property_text(rules, path)) == rules


@pytest.mark.parametrize(
    ("path", "text", "words"),
    [
        (CHAIN_TIME_LIMIT, "nan", "expected a number"),
        (CHAIN_TIME_LIMIT, " ", "no text"),
        (CHAIN_TAGS, '((2, (TagName="A")),(2, (TagName="B")))', "given twice"),
        (CHAIN_TAGS, '((2, (TagName="A..B")))', "not a valid tag"),
        (CHAIN_TAGS, '((2, (TagName="A"))', "not closed"),
        (ENTRY, "(Transform=(Translation=(X=far)))", "Transform.Translation.X: expected a number"),
        (ENTRY, "(X=1,Y=2,Z=3)", "not a loot entry"),
        (ENTRY, "(Delay=1,5)", "Name=Value"),
        (ENTRY, "(AgentBehaviorState=Dead)", "one of None"),
    ],
)
def test_bad_text_is_refused_with_its_place_and_cause(path, text, words):
    with pytest.raises(InputError, match=words):
        with_property_text(grunt(), path, text)


def test_pasting_an_entry_keeps_its_trigger_which_the_engine_does_not_have():
    before = with_value_at(sample("horde").match, ("loot", "drops", "Grunt", 0, "trigger"), "Hit")
    for path in (
        ("loot", "drops", "Grunt"),
        ("loot", "drops", "Grunt", 0),
        ("loot", "drops", "Grunt", 0, "multipliers"),
    ):
        assert with_property_text(before, path, property_text(before, path)) == before


def test_a_rotation_row_is_degrees_both_ways_and_a_quaternion_inside_a_transform():
    match = Match(loot=LootRules(drops={"Grunt": (LootEntry(),)}))
    path = ("loot", "drops", "Grunt", 0, "transform", "rotation")
    text = "(Pitch=10.000000,Yaw=90.000000,Roll=-30.000000)"
    assert property_text(with_property_text(match, path, text), path) == text
    turned = with_property_text(match, path, "(Yaw=180)")
    assert "Rotation=(X=0.000000,Y=0.000000,Z=1.000000,W=0.000000)" in property_text(turned, path[:-1])
    assert with_property_text(match, path, "(X=0,Y=0,Z=1,W=0)") == turned
