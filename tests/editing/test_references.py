import pytest
from hypothesis import given
from hypothesis import strategies as st

from debugger.editing.changes import changed
from debugger.editing.inputs import dying_wave
from debugger.editing.items import duplicated, shifted, without_item
from debugger.editing.phases import delete_phase, rename_tag, reparent
from debugger.editing.properties import key_of, property_at
from debugger.formats.matchfile.codec import check_document, format_document
from debugger.model.basics.errors import InputError
from debugger.model.document.rotation import angles_of, quaternion_of
from debugger.model.recording.recorder import simulate
from tests.builders import agent, document, kill, set_value, start, starting

TWO_ENTRIES = [{"asset": "Coin"}, {"asset": "Gem"}]
ASSETS = {"Coin": {"value": 1}, "Gem": {"value": 50}}


def at(opened, *path):
    return property_at(opened, ("match", *path))


def claim(at, tick, owner, entry=0):
    return {"at": at, "type": "claim_loot", "drop": {"tick": tick, "owner": owner, "entry": entry}}


def mode(name):
    """A document that mentions one phase in every way there is."""
    nested = [{"cancelling": name, "do": starting(f"{name}.Sub")}]
    return document(
        {**start(0, name), "nested": nested},
        start(1, "G.Playground"),
        set_value(2, f"{name}.Sub.Duration", 3),
        phases={
            "tags": [{"tag": "G.Lobby", "duration": 1, "next": name}, {"tag": f"{name}.Sub", "duration": 2}]
        },
        observers=[{"when": "phase_end", "tag": name, "during": name, "do": starting(f"{name}.Sub")}],
        chains={"during": name},
        scoring={"during": name, "reset_on": name},
        checks={
            "breakpoints": [{"type": "phase", "tag": name}],
            "expectations": [
                {"type": "always", "during": name, "that": {"type": "phase", "tag": f"{name}.Sub"}}
            ],
        },
        lab={
            "pinned": [f"{name}.Sub.Duration"],
            "presets": [{"name": "P", "values": {f"{name}.Sub.Duration": 1}}],
        },
    )


def test_renaming_a_tag_carries_every_mention_and_no_namesake():
    assert rename_tag(mode("G.Play"), "g.PLAY", "G.Fight") == mode("G.Fight")


def test_reparenting_moves_the_whole_branch():
    assert reparent(mode("G.Play"), "G.Play", "G.Raid") == mode("G.Raid.Play")
    with pytest.raises(InputError, match="under itself"):
        reparent(mode("G.Play"), "G.Play", "G.Play.Sub")


def test_deleting_a_phase_takes_what_depends_on_it_but_refuses_to_strand_a_set_input():
    opened = mode("G.Play")
    with pytest.raises(InputError, match=r"the input at 0:02 sets G\.Play\.Sub\.Duration"):
        delete_phase(opened, "G.Play")
    left = delete_phase(without_item(opened, at(opened, "inputs", 2)), "G.Play")
    check_document(left)
    assert "G.Play." not in format_document(type(left)(left.match)) and not left.match.observers
    assert (left.match.phases.tags[0].next, left.match.chains.during, left.lab.pinned) == (None, None, ())
    assert [written.tag for written in left.match.inputs] == ["G.Playground"]


def test_a_set_input_follows_its_observer_through_moves_copies_and_deletions():
    observers = [{"when": "phase_start", "tag": tag, "do": starting("G.Z")} for tag in ("G.A", "G.B", "G.C")]
    opened = document(
        set_value(1, "observer.2.after", 3), observers=observers, lab={"pinned": ["Observer.1.After"]}
    )
    first, second = at(opened, "observers", 0), at(opened, "observers", 1)
    results = shifted(opened, second, 1)[0], duplicated(opened, first)[0], without_item(opened, first)
    assert [(result.match.inputs[0].name, result.lab.pinned) for result in results] == [
        ("Observer.3.After", ("Observer.1.After",)),
        ("Observer.3.After", ("Observer.1.After",)),
        ("Observer.1.After", ()),
    ]
    with pytest.raises(InputError, match="delete that first"):
        without_item(opened, second)


def test_renaming_an_asset_a_kind_or_a_player_carries_every_mention():
    def named(asset, kind, player):
        return document(
            agent(1, kind=kind),
            kill(2, player, "Bo"),
            set_value(3, f"{asset}.Value", 2),
            set_value(3, f"{kind}.1.Delay", 2),
            scoring={"teams": {"Red": [player]}},
            loot={"assets": {asset: {}}, "drops": {kind: [{"asset": asset}]}},
            traffic={"waves": [{"kind": kind}]},
            checks={"breakpoints": [{"type": "accolade", "player": player}]},
        )

    opened = named("Coin", "Grunt", "Ada")
    opened = changed(opened, key_of(at(opened, "loot", "assets", "Coin")), "Gold")
    opened = changed(opened, key_of(at(opened, "loot", "drops", "Grunt")), "Imp")
    assert changed(opened, at(opened, "players", 0), "Zed") == named("Gold", "Imp", "Zed")


def test_a_name_that_is_taken_is_refused():
    opened = document(loot={"assets": ASSETS})
    with pytest.raises(InputError, match="already"):
        changed(opened, key_of(at(opened, "loot", "assets", "Coin")), "Gem")


@pytest.mark.parametrize(
    "edit",
    [
        lambda opened: shifted(opened, at(opened, "loot", "drops", "Grunt", 0), 1)[0],
        lambda opened: without_item(opened, at(opened, "loot", "drops", "Player", 0)),
        lambda opened: shifted(opened, at(opened, "players", 1), 1)[0],
        lambda opened: without_item(opened, at(opened, "players", 0)),
        lambda opened: changed(opened, at(opened, "tick_rate"), 60),
    ],
)
def test_a_claim_keeps_its_item_when_entries_players_or_ticks_move(edit):
    opened = document(
        agent(1, 5),
        kill(1, "Ada", "Bo"),
        claim(2, 30, 5, 1),
        claim(2, 30, 1_000_002, 1),
        players=["Idle", "Ada", "Bo"],
        loot={"assets": ASSETS, "drops": {"Grunt": TWO_ENTRIES, "Player": TWO_ENTRIES}},
    )
    assert simulate(edit(opened).match).loot.final.value_collected == 100


def test_a_player_in_eliminations_is_not_deleted():
    opened = document(kill(1))
    with pytest.raises(InputError, match="Ada is named in eliminations"):
        without_item(opened, at(opened, "players", 0))


def test_a_killed_wave_takes_no_uid_that_another_agent_has():
    match = document(agent(9, 2), traffic={"waves": [{"count": 2, "size": 5, "growth": 1}]}).match
    others = {2, *(command.action.agent for command in simulate(match).schedule.agents)}
    wave = {action.agent for action in dying_wave(match, "Grunt", 2000)}
    assert len(wave) == 2000 and not wave & others and max(wave) > max(others)


@given(st.integers(-179, 179), st.integers(-89, 89), st.integers(-179, 179))
def test_angles_survive_the_quaternion(roll, pitch, yaw):
    assert angles_of(quaternion_of((roll, pitch, yaw))) == (roll, pitch, yaw)


@pytest.mark.parametrize("pitch", [90, -90])
def test_yaw_survives_looking_straight_up_or_down(pitch):
    assert angles_of(quaternion_of((0, pitch, 30))) == (0, pitch, 30)
