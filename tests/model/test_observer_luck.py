"""An observer's name, chance and random delay, and hearing agents die."""

import pytest
from msgspec.structs import replace

from debugger.analysis.describe import describe_observer
from debugger.analysis.explain import explain_event
from debugger.analysis.repro.minimise import flattening
from debugger.editing.inputs import with_traffic_written
from debugger.model.basics.errors import InputError
from debugger.model.basics.work import finish
from debugger.model.document.tunables import with_values
from debugger.model.engine.engine import run
from debugger.model.engine.flow.events import CounterChanged, ObserverHeard, TimerSet
from debugger.model.recording.recorder import simulate
from debugger.model.recording.recording import Cursor
from tests.builders import agent, kill, start
from tests.modes import count, mode, on_start, play, send

PLANT = on_start("Live", count("Plants"), name="Plant", chance=0.25, after=2, random_delay=5)
BOSS = {"when": "agent_death", "kind": "Boss", "do": count("Bosses")}
WAVES = {"waves": [{"kind": "Boss", "count": 2, "size": 2}, {"kind": "Grunt", "count": 1}]}


def looping(*observers, length=10, duration=4000, **fields):
    phases = {"tags": [{"tag": "Live", "duration": length, "next": "Live"}]}
    counters = {"Plants": 0, "Other": 0}
    return play(
        start(0, "Live"), phases=phases, counters=counters, observers=observers, duration=duration, **fields
    )


def luck_of(recording, place):
    """Each roll of one observer, and each of its delays in ticks."""
    rolls = [event.roll for event in recording.flow_events(ObserverHeard) if event.observer == place]
    return rolls, [
        event.due - event.tick for event in recording.flow_events(TimerSet) if event.observer == place
    ]


def test_a_chance_and_a_delay_keep_to_their_ranges():
    rolls, delays = luck_of(looping(PLANT), 0)
    assert len(delays) / len(rolls) == pytest.approx(0.25, abs=0.06)
    assert 20 <= min(delays) < 25
    assert 65 < max(delays) <= 70


@pytest.mark.parametrize(("chance", "plants"), [(0, 0), (1, 11)])
def test_the_ends_of_a_chance_are_certain(chance, plants):
    recording = looping(on_start("Live", count("Plants"), chance=chance), duration=100)
    assert recording.summary().counters["Plants"] == plants


@pytest.mark.parametrize("plant", [PLANT, PLANT | {"name": None}])
def test_rolls_survive_other_edits_and_follow_the_seed(plant):
    luck = luck_of(looping(plant, duration=200), 0)
    other = on_start("Live", count("Other"), chance=0.5)
    assert luck_of(looping(other, plant, duration=200), 1) == luck
    assert luck_of(looping(plant, length=20, duration=400), 0) == luck
    assert luck_of(looping(plant, duration=200, seed=1), 0) != luck


def test_two_observers_that_are_alike_roll_apart():
    recording = looping(PLANT, PLANT, duration=200)
    assert luck_of(recording, 0) != luck_of(recording, 1)


def test_a_higher_chance_only_adds_successes():
    low = looping(PLANT, duration=300)
    high = simulate(with_values(low.match, {"Observer.1.Chance": 0.6}), low)
    assert {e.tick for e in low.flow_events(CounterChanged)} < {
        e.tick for e in high.flow_events(CounterChanged)
    }


def test_a_seek_rolls_as_the_run_did():
    recording = looping(PLANT)
    for event in recording.flow_events(CounterChanged)[::-20]:
        assert recording.moment(Cursor(event.tick)).flow.counters["Plants"] == event.new


def test_why_names_the_observer_and_gives_its_roll():
    recording = looping(PLANT, duration=200)
    missed = next(event for event in recording.flow_events(ObserverHeard) if event.outcome == "unlucky")
    why = explain_event(recording, missed)
    assert why.headline.startswith("“Plant” misses its chance")
    assert why.sentences[0] == "When Live starts, 25% of the time wait 2 to 7 s, then add 1 to Plants."
    assert why.sentences[1].endswith("which is not under its chance of 25%.")


def test_written_made_and_generated_agents_are_all_heard_once():
    boss = {"type": "agent", "agent": 9, "kind": "Boss"}
    inputs = agent(1, kind="Boss"), agent(2, 2, "Hit", "Boss"), agent(3, 3), {"at": 4, **send("Go")}
    observers = [BOSS, {"when": "message", "tag": "Go", "do": boss}]
    loot = {"assets": {"Key": {}}, "drops": {"Boss": [{"asset": "Key"}]}}
    recording = play(*inputs, observers=observers, counters={"Bosses": 0}, traffic=WAVES, loot=loot)
    assert recording.summary().counters == {"Bosses": 6}
    assert recording.summary().loot.requested == 6
    assert run(recording.match) == run(with_traffic_written(recording.match)) == recording.summary()
    assert run(finish(flattening(recording, with_loot=False))).counters == {"Bosses": 6}
    assert explain_event(recording, recording.flow_events(CounterChanged)[0]).root.at == 1
    assert describe_observer(recording.match.observers[0]) == "When any Boss dies, add 1 to Bosses"


def test_an_edit_to_an_agent_that_is_heard_runs_the_flow_again():
    before = play(agent(1, kind="Boss"), observers=[BOSS], counters={"Bosses": 0}, traffic=WAVES, duration=99)
    assert simulate(replace(before.match, inputs=()), before).summary().counters == {"Bosses": 4}
    calm = replace(before.match, traffic=replace(before.match.traffic, waves=()))
    assert simulate(calm, before).summary().counters == {"Bosses": 1}


def test_an_eliminated_player_is_an_agent_that_dies():
    recording = play(
        kill(1), kill(2, target=None), observers=[BOSS | {"kind": "Player"}], counters={"Bosses": 0}
    )
    assert recording.summary().counters == {"Bosses": 1}


def test_it_needs_a_kind():
    with pytest.raises(InputError, match="an agent_death observer needs a 'kind'"):
        mode(observers=[{"when": "agent_death", "do": send("Go")}])
