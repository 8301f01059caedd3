"""The columns against the literal model, in every event and at every cursor."""

import random

import pytest
from msgspec.structs import astuple, replace

from debugger.analysis.systems.loot import drop_of, drop_outcomes
from debugger.model.engine.events import LOOT_KINDS, Kind
from debugger.model.engine.loot import events
from debugger.model.recording.recorder import simulate
from debugger.model.recording.recording import Cursor
from tests.builders import agent, kill, loot_events, record, set_value
from tests.model.literal_loot import LiteralLoot

SEEDS = range(80)
LENGTHS = [0, 0, 0.1, 0.25, 1, 2]
NUMBERS = ["PoolIdleLifeSpan", "PoolMinimum", "PoolPrewarm", "DyingTime", "Coin.FlyTime", "Grunt.1.Delay"]
OCCASIONS = ["on_birth", "on_collect_begin", "on_collect_end", "on_destroy"]


def random_rules(pick):
    def entry():
        return {
            "asset": pick(["Coin", "Coin", "gem", "Missing"]),
            "enable": pick([True] * 9 + [False]),
            "delay": pick(LENGTHS),
            "attached": pick([True, False]),
            "despawn_when_no_parent": pick([True, True, False]),
            "spawn_probability": pick([[0, 1, 10, 1], [1, 1, 3, 0.3]]),
            "agent_behavior_state": pick(["Dying", "Hit"]),
            "trigger": pick(["Dying", "Dying", "Hit"]),
        }

    def asset():
        return {
            "life_span": pick([None, *LENGTHS]),
            "claim_after": pick([None, [pick(LENGTHS), pick(LENGTHS)], [0.1234567890123456, 1.7]]),
            "fly_time": pick(LENGTHS),
            "spawn": {each: {"enable": pick([True, False, False]), "fx": ["A", "B"]} for each in OCCASIONS},
        }

    pool = {
        "idle_life_span": pick([*LENGTHS, 3, 3]),
        "minimum": pick([0, 0, 1, 2]),
        "prewarm": pick([0, 0, 1, 4]),
        "reuse": pick(["newest", "oldest"]),
        "release": pick(["loot_gone", "spawned"]),
        "roll": pick(["on_host", "before_host"]),
        "sort_commands": pick([True, True, False]),
    }
    drops = {"Grunt": [entry() for _ in range(pick([1, 2, 3]))], "Player": [entry()]}
    return {
        "dying_time": pick(LENGTHS),
        "pool": pool,
        "assets": {"Coin": asset(), "Gem": asset()},
        "drops": drops,
    }


def random_recording(seed):
    """Few UIDs and ticks, so that inputs collide, and claims and flags that name real drops."""
    pick = random.Random(seed).choice
    inputs = []
    for _ in range(pick(range(1, 20))):
        tick = pick(range(pick([5, 40])))
        uid = pick(range(-1, 4))
        drop = {"tick": tick, "owner": uid, "entry": pick([0, 0, 1]), "repeat": pick([0, 0, 0, 1])}
        order = {
            "at": (tick + pick([0, 0, 1, 2, 3, 10])) / 10,
            "type": pick(["claim_loot", "flag_host"]),
            "drop": drop,
        }
        change = set_value(pick(range(50)) / 10, pick([*NUMBERS, "PoolIdleLifeSpan"]), pick(range(4)))
        inputs += [
            agent(tick / 10, uid, pick(["Dying", "Dying", "Hit"])),
            pick([order, change, kill(tick / 10)]),
        ]
    waves = pick([[], [{"count": 2, "every": 2, "size": 3, "life": [0, 2]}]])
    timing = {"tick_rate": 10, "duration": pick([3, 7]), "seed": seed}
    return record(*inputs, format=2, loot=random_rules(pick), traffic={"waves": waves}, **timing)


def subject_of(event):
    if isinstance(event, events.AgentEvent):
        return event.agent.uid
    if isinstance(event, events.LootRequested):
        return astuple(event.drop.ref)
    return drop_of(event) and drop_of(event).serial


def state_of(loot):
    hosts = {
        number: host.deadline if host.is_pooled else (host.drop.serial, host.should_destroy, host.spawned)
        for number, host in loot.hosts.items()
    }
    items = {serial: (i.expires_at, i.arrives_at, i.parent is not None) for serial, i in loot.items.items()}
    idle = sum(host.is_pooled for host in loot.hosts.values())
    assert (loot.pool.busy, loot.pool.idle) == (len(hosts) - idle, idle)
    return {uid: each.state for uid, each in loot.agents.items()}, hosts, items


@pytest.mark.parametrize("seed", SEEDS)
def test_the_columns_equal_the_literal_model(seed):
    recording = random_recording(seed)
    literal = LiteralLoot(recording.loot.run.sources)
    ours = list(loot_events(recording, LOOT_KINDS))
    places = {event.key: place for place, event in enumerate(ours)}
    told = [(e.tick, e.kind.name, e.host, subject_of(e), places.get(e.cause)) for e in ours]
    assert told == [event for event, _ in literal.events]
    for event, (_, state) in zip(ours, literal.events, strict=True):
        assert state_of(recording.moment(Cursor(event.tick, event.key)).loot) == state
    assert state_of(recording.loot.final) == literal.events[-1][1] if ours else not literal.events
    assert recording.summary().pool.idle_host_ticks == literal.idle_host_ticks


@pytest.mark.parametrize("seed", SEEDS[:30])
def test_a_drop_s_outcome_is_what_its_events_tell(seed):
    recording = random_recording(seed)
    told = {}
    words = {
        Kind.SKIPPED: "skipped",
        Kind.BORN: "alive",
        Kind.COLLECTED: "collected",
        Kind.EXPIRED: "expired",
        Kind.LOOT_DESTROYED: "destroyed",
    }
    for event in loot_events(recording, [Kind.HOST_ORPHANED, Kind.HOST_FLAGGED]):
        told[event.drop.serial] = "cancelled"
    for event in loot_events(recording, words):
        told[event.drop.serial] = words[event.kind]
    outcomes = drop_outcomes(recording.loot.run.drops.lives).tolist()
    assert outcomes == [
        told.get(serial, "waiting") for serial in range(1, recording.loot.final.requested + 1)
    ]


def all_of(track):
    told = [
        (e.tick, e.kind, e.key, e.cause, e.host, subject_of(e)) for e in map(track.event, range(len(track)))
    ]
    return told, track.keys.tolist(), track.hosts.tolist(), track.pool.tolist(), state_of(track.final)


@pytest.mark.parametrize("seed", SEEDS)
def test_loot_that_goes_on_from_an_earlier_run_equals_a_whole_run(seed):
    whole = random_recording(seed)
    pick = random.Random(seed).choice
    recording = whole
    for _ in range(4):
        cut = pick(range(1, 50)) / 10
        inputs = tuple(each for each in whole.match.inputs if each.at < cut)
        match = replace(whole.match, inputs=inputs, duration=cut + pick([0, 0.5, 4]))
        recording = simulate(match, recording)
        assert all_of(recording.loot) == all_of(simulate(match).loot)


def test_the_loot_goes_on_from_the_first_changed_input():
    rules = {"assets": {"Coin": {"life_span": 1}}, "drops": {"Grunt": [{"asset": "Coin"}]}}
    first = record(agent(1, 1, "Dying"), agent(5, 2, "Dying"), loot=rules, duration=9, tick_rate=10)
    shorter = replace(first.match, inputs=first.match.inputs[:1])
    assert simulate(shorter, first).loot.run.shared_ticks == 50
    assert simulate(replace(shorter, seed=7), first).loot.run.shared_ticks == 0


def test_the_random_matches_reach_every_kind_of_event():
    assert {kind for seed in SEEDS for kind in random_recording(seed).loot.kinds.tolist()} == LOOT_KINDS
