import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from debugger.analysis.explain import explain, explain_event
from debugger.analysis.systems.registry import describe
from debugger.analysis.timeline.event_list import EventFilter, listing
from debugger.analysis.timeline.pool_series import pool_bins
from debugger.analysis.timeline.subjects import Focus
from debugger.model.basics.work import finish
from debugger.model.engine.events import Kind
from debugger.model.engine.flow.events import StartRequested
from debugger.model.recording.recorder import simulate
from debugger.model.recording.recording import Cursor
from tests.builders import agent, kill, loot_events, record, sample, start
from tests.qa_builders import known
from tests.strategies import TAGS, matches


def said(recording, kind):
    events = [
        e for tick in range(recording.last_tick + 1) for e in recording.events_at(tick) if e.kind == kind
    ]
    return " ".join(explain_event(recording, events[-1]).sentences)


@given(matches(), st.integers(0, 80))
def test_everything_has_an_explanation(match, tick):
    recording = simulate(match)
    for event in (event for each in range(81) for event in recording.events_at(each)[:30]):
        assert explain_event(recording, event).sentences
    moment = recording.moment(Cursor(tick))
    for focus in (
        *(Focus(tag=tag) for tag in TAGS),
        Focus(player="Ada"),
        *(Focus(host=n) for n in range(1, 6)),
    ):
        assert explain(recording, moment, focus).headline


def test_a_failed_roll_gives_its_numbers():
    loot = {
        "assets": {"Coin": {}},
        "drops": {"Grunt": [{"asset": "Coin", "spawn_probability": [0, 0.04, 1, 0.04]}]},
    }
    recording = record(agent(1), loot=loot)
    roll = next(loot_events(recording, [Kind.SKIPPED])).drop.roll
    assert f"Rolled {roll:.2f} against 0.04, the chance with 1 agent Dying" in said(recording, Kind.SKIPPED)


@pytest.mark.parametrize(
    ("inputs", "words"),
    [
        ((kill(0), kill(1)), "time 0.0"),
        ((kill(1, "Bo"),), "self-elimination"),
        ((kill(1, None),), "no instigator"),
    ],
)
def test_a_kill_that_made_no_chain_says_why(inputs, words):
    assert words in said(record(*inputs), Kind.ELIMINATION)


def test_a_race_and_a_stale_timer_are_explained():
    race = simulate(known("bug-warmup-race").match)
    assert "Neither was tested against the other" in " ".join(
        explain_event(race, race.flow_events(StartRequested)[1]).sentences
    )
    assert "a world timer outlives phases" in said(
        simulate(sample("bug-stale-timer").match), Kind.TIMER_FIRED
    )


def test_a_parent_is_active_through_its_child():
    recording = record(start(0, "G.A.X"), start(9, "G.B"))
    assert (
        "true, through A.X" in explain(recording, recording.moment(Cursor(0)), Focus(tag="G.A")).sentences[-1]
    )


@given(
    matches(),
    st.frozensets(st.sampled_from(Kind), min_size=12),
    st.sampled_from([(), ("a",)]),
    st.none() | st.integers(0, 60),
)
def test_the_event_list_equals_filtering_every_event(match, kinds, words, opened):
    recording = simulate(match)
    events = finish(listing(recording, EventFilter(kinds, words)))
    events.open_tick(opened)
    wanted = [
        event
        for tick in range(81)
        for event in recording.events_at(tick)
        if tick == opened
        or (event.kind in kinds and all(w in describe(recording, event).lower() for w in words))
    ]
    assert [events.row(place).event for place in range(len(events))] == wanted


@given(matches(), st.integers(0, 40), st.integers(1, 40))
def test_each_pool_bin_holds_the_peak_of_its_ticks(match, first, count):
    recording = simulate(match)
    pools = [recording.moment(Cursor(tick)).loot.pool for tick in range(81)]
    bins = pool_bins(recording.loot, first, first + 39.5, count)
    for place, (start_tick, end_tick) in enumerate(zip(bins.edges, bins.edges[1:], strict=False)):
        inside = pools[start_tick:end_tick]
        assert bins.total[place] == max(pool.busy + pool.idle for pool in inside)
        assert bins.created[place] == inside[-1].created - (
            pools[start_tick - 1].created if start_tick else 0
        )
    assert np.all(bins.busy <= bins.total)
