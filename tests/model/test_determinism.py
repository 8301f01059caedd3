import hashlib
import os
import subprocess
import sys
from itertools import pairwise

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from debugger.formats.bundled import sample_path
from debugger.model.document.inputs import Elimination, SetValue
from debugger.model.document.match import with_value_at
from debugger.model.document.tunables import POOL_TUNABLES
from debugger.model.engine.baking import as_played
from debugger.model.engine.engine import Engine, run, schedule_of, tuned
from debugger.model.engine.flow.events import AccoladeAwarded, ObserverRegistered
from debugger.model.engine.loot import pool
from debugger.model.engine.loot.events import LootEvent
from debugger.model.engine.schedule import baked
from debugger.model.engine.snapshots import deserialise, serialise
from debugger.model.engine.summary import loot_totals
from debugger.model.recording import keyframes
from debugger.model.recording.recorder import simulate
from debugger.model.recording.recording import Cursor
from tests.builders import match, sample
from tests.strategies import lengths, matches

ticks = st.integers(0, 80)


@pytest.fixture(scope="module", autouse=True)
def many_keyframes():
    """Matches this small would otherwise have one keyframe, and no seek would restore another."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(keyframes, "_EVENTS_PER_SLICE", 5)
        patch.setattr(keyframes, "_LEAST_SPACING", 5)
        patch.setattr(pool, "_TICKS_PER_SLICE", 7)
        yield


def read(loot):
    """All that a loot state holds."""
    records = [list(each.items()) for each in (loot.agents, loot.hosts, loot.items, loot.busy)]
    return loot.tick, loot_totals(loot), loot.pool, loot.values, loot.crowd("Dying"), records


def all_events(recording):
    return [event for tick in range(recording.last_tick + 1) for event in recording.events_at(tick)]


@given(matches(), st.lists(ticks, min_size=1, max_size=5))
def test_any_seek_equals_a_fresh_run(match, seeks):
    recording = simulate(match)
    for tick in seeks:
        moment = recording.moment(Cursor(tick))
        fresh = Engine(recording.schedule)
        fresh.jump(tick)
        assert (moment.flow, read(moment.loot)) == (fresh.flow.state, read(fresh.loot()))


@settings(max_examples=15)
@given(matches())
def test_stepping_equals_jumping_and_conserves_hosts(match):
    stepped, jumped, idle_ticks = Engine(schedule_of(match)), Engine(schedule_of(match)), 0
    while stepped.tick < 80:
        stepped.step()
        state = stepped.loot()
        counts = state.pool
        idle = sum(host.is_pooled for host in state.hosts.values())
        assert (counts.busy, counts.idle) == (len(state.hosts) - idle, idle)
        assert counts.created == len(state.hosts) + counts.trimmed + counts.destroyed
        assert state.born == len(state.items) + state.collected + state.expired + state.destroyed
        idle_ticks += idle
    jumped.jump(80)
    assert stepped.snapshot() == jumped.snapshot()
    assert run(match).pool.idle_host_ticks == idle_ticks


@given(matches(), ticks)
def test_a_serialised_snapshot_resumes_identically(match, tick):
    original = Engine(schedule_of(match))
    original.jump(tick)
    restored = Engine(schedule_of(match), deserialise(serialise(original.snapshot())))
    for engine in (original, restored):
        engine.jump(80)
    assert serialise(restored.snapshot()) == serialise(original.snapshot())


@given(matches())
def test_every_event_has_its_own_key_and_follows_its_cause(match):
    recording, seen = simulate(match), set()
    roots = {
        command.key for part in ("flow", "loot", "agents") for command in getattr(recording.schedule, part)
    }
    roots |= {event.key for event in recording.flow_events(ObserverRegistered)}
    for event in all_events(recording):
        assert event.key not in seen
        assert event.key in roots if event.cause is None else event.cause in seen
        seen.add(event.key)
    assert len(seen) == len(recording.flow.events) + len(recording.loot)
    assert recording.summary() == run(match)


@given(matches(), st.data())
def test_a_cursor_inside_a_tick_has_seen_just_the_events_up_to_it(match, data):
    recording = simulate(match)
    events = all_events(recording)
    place = data.draw(st.integers(0, len(events) - 1))
    moment = recording.moment(Cursor(events[place].tick, events[place].key))
    loot_events = sum(isinstance(event, LootEvent) for event in events[: place + 1])
    assert (moment.flow.event_count, moment.loot.event_count) == (place + 1 - loot_events, loot_events)


@given(matches(), st.sampled_from(["ChainTimeLimit", "PoolIdleLifeSpan", "Coin.FlyTime"]), st.integers(0, 3))
def test_a_rerun_that_shares_stages_equals_a_fresh_one(match, name, value):
    changed = tuned(match, {name: value})
    assert all_events(simulate(changed, simulate(match))) == all_events(simulate(changed))


def pool_changes(recording):
    rows = [(0,) * 7, *recording.loot.pool.tolist()]
    return [row for before, row in pairwise(rows) if row[1:] != before[1:]]


def assert_alike(recording, fresh):
    def parts(run):
        columns = [column.tolist() for track in (run.flow, run.loot) for column in (track.ticks, track.kinds)]
        return (
            all_events(run),
            columns,
            run.summary(),
            pool_changes(run),
            run.flow.final,
            read(run.loot.final),
        )

    assert parts(recording) == parts(fresh)
    events = all_events(fresh)
    inside = [Cursor(event.tick, event.key) for event in events[:: 1 + len(events) // 4]]
    for cursor in (*map(Cursor, range(80, 0, -17)), *inside):
        ours, theirs = recording.moment(cursor), fresh.moment(cursor)
        assert replace(ours, loot=read(ours.loot)) == replace(theirs, loot=read(theirs.loot))


@given(matches(), st.lists(st.tuples(lengths, st.integers(0, 3)), min_size=1, max_size=2))
def test_a_run_given_another_pool_equals_a_fresh_one(match, pools):
    recording = simulate(match)
    for life_span, minimum in pools:
        changed = tuned(match, {"PoolIdleLifeSpan": life_span, "PoolMinimum": minimum})
        recording, fresh = simulate(changed, recording), simulate(changed)
        assert_alike(recording, fresh)


pool_sets = st.builds(SetValue, st.sampled_from(POOL_TUNABLES), st.integers(0, 2), at=st.integers(0, 9))


@given(matches(), st.lists(st.lists(pool_sets, max_size=3), min_size=1, max_size=2))
def test_a_run_given_other_set_inputs_for_the_pool_equals_a_fresh_one(match, edits):
    recording = simulate(match)
    for sets in edits:
        changed = replace(match, inputs=(*match.inputs, *sets))
        recording = simulate(changed, recording)
        assert_alike(recording, simulate(changed))


@given(matches())
def test_baked_traffic_gives_the_same_result(match):
    assert run(baked(as_played(schedule_of(match)))) == run(match)


def test_each_stage_reruns_only_when_what_it_reads_has_changed():
    first = simulate(sample("deathmatch").match)
    chain = simulate(tuned(first.match, {"ChainTimeLimit": 9}), first)
    pooled = simulate(tuned(first.match, {"PoolIdleLifeSpan": 2}), first)
    assert chain.loot is first.loot and chain.flow.origin is first.flow
    assert pooled.flow is first.flow and pooled.loot.run.drops is first.loot.run.drops
    assert pooled.summary().loot == first.summary().loot


def test_the_hash_seed_changes_nothing():
    command = [sys.executable, "-m", "debugger", "run", str(sample_path("extraction")), "--json"]
    outputs = {subprocess.check_output(command, env={**os.environ, "PYTHONHASHSEED": seed}) for seed in "12"}
    assert len(outputs) == 1


def test_version_1_of_the_generator_never_changes():
    traffic = {"fights": {"end": 60}, "waves": [{"count": 3, "growth": 2}]}
    inputs = baked(schedule_of(match(seed=5, players=["A", "B", "C"], traffic=traffic))).inputs
    assert len(inputs) == 30 + 3 * 66
    assert hashlib.sha256(msgspec.json.encode(inputs)).hexdigest()[:16] == "46528ebe3b7dfa1f"


def fighting(match, during):
    """The match with gaps on both sides of every limit tried, and no observer that hears accolades."""
    kills = tuple(Elimination("Zed", "Bo", at=at) for at in (1, 1.2, 2, 3.5, 4, 5.8, 6))
    deaf = tuple(observer for observer in match.observers if observer.tag != "Accolade")
    return with_value_at(
        replace(match, inputs=match.inputs + kills, observers=deaf), ("chains", "during"), during
    )


def awards(recording):
    return [(award.tick, award.message) for award in recording.flow_events(AccoladeAwarded)]


@pytest.mark.parametrize("is_set_input", [False, True])
def test_the_limits_shortcut_equals_a_fresh_run(is_set_input):
    changed_an_accolade = []

    def with_limit(match, limit, at):
        if is_set_input:
            return replace(match, inputs=(SetValue("chaintimelimit", limit, at=at), *match.inputs))
        return tuned(match, {"ChainTimeLimit": limit})

    @given(
        matches(), st.permutations([0.1, 0.5, 1, 2]), st.integers(0, 3), st.sampled_from([None, None, "G"])
    )
    def compare(match, limits, at, during):
        match = fighting(match, during)
        first = recording = simulate(with_limit(match, limits[0], at))
        for limit in limits[1:3]:
            recording = simulate(with_limit(match, limit, at), recording)
            assert recording.flow.origin is first.flow
        assert_alike(recording, simulate(recording.match))
        changed_an_accolade.append(awards(recording) != awards(first))

    compare()
    assert sum(changed_an_accolade) > len(changed_an_accolade) / 2
