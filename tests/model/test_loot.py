from itertools import pairwise

import pytest
from msgspec.structs import asdict

from debugger.model.basics.errors import InputError
from debugger.model.basics.randomness import RandomStream
from debugger.model.document.geometry import IDENTITY, Transform
from debugger.model.document.loot_rules import LootEntry
from debugger.model.engine.engine import Engine, schedule_of, tuned
from debugger.model.engine.events import Kind
from debugger.model.engine.loot.records import FlowField, Host
from debugger.model.engine.loot.templates import spawn_chance
from debugger.model.engine.snapshots import deserialise, serialise
from debugger.model.engine.summary import reuse_rate
from debugger.model.recording.recorder import simulate
from debugger.model.recording.recording import Cursor
from tests.builders import agent, kill, loot_events, match, record, set_value

QUARTER_TURN = [0, 0, 0.5**0.5, 0.5**0.5]


def loot(asset=None, pool=None, kind="Grunt", **entry):
    return {
        "pool": pool or {},
        "assets": {"Coin": asset or {}},
        "drops": {kind: [{"asset": "Coin", **entry}]},
    }


def state(recording, tick):
    return recording.moment(Cursor(tick)).loot


def ticks_of(recording, kind):
    return [event.tick for event in loot_events(recording, [kind])]


def order(at, kind, tick=0, owner=1):
    return {"at": at, "type": kind, "drop": {"tick": tick, "owner": owner}}


def position(recording, tick):
    now = state(recording, tick)
    return now.item_transform(now.items[1], 30).translation


@pytest.mark.parametrize(
    ("seed", "fractions"),
    [(0, [0.2113248, 0.6149771, 0.9572332]), (12345, [0.4760095, 0.6617688, 0.5773462])],
)
def test_the_stream_is_unreals(seed, fractions):
    stream = RandomStream(seed)
    assert [stream.fraction() for _ in fractions] == pytest.approx(fractions, abs=1e-7)


@pytest.mark.parametrize(
    ("curve", "chances"),
    [
        ((10, 1, 20, 0), [1, 1, 0.5, 0, 0]),
        ((15, 0.2, 15, 0.7), [0.2, 0.2, 0.7, 0.7, 0.7]),
        ((10, -1, 20, 3), [0, 0, 1, 1, 1]),
    ],
)
def test_the_chance_is_a_clamped_line(curve, chances):
    assert [spawn_chance(curve, agents) for agents in (0, 10, 15, 20, 99)] == chances


@pytest.mark.parametrize(("crowd", "chance"), [(1000, 0.8), (2000, 0.6), (4000, 0.2)])
def test_drop_rates_follow_the_chance_without_stripes(crowd, chance):
    recording = record(
        *(agent(1, uid) for uid in range(crowd)), loot=loot(spawn_probability=[0, 1, 5000, 0]), duration=1
    )
    drops = [event.drop for event in loot_events(recording, [Kind.HOST_CREATED])]
    dropped = [not drop.skipped for drop in drops]
    assert sum(dropped) / crowd == pytest.approx(chance, abs=3 * (chance * (1 - chance) / crowd) ** 0.5)
    for lag in (1, 2, 3, 8, 22):
        together = sum(a and b for a, b in zip(dropped, dropped[lag:], strict=False)) / (crowd - lag)
        assert together == pytest.approx((sum(dropped) / crowd) ** 2, abs=0.025)
    assert len({round((b.roll - a.roll) % 1, 2) for a, b in pairwise(drops)}) > 90


def test_editing_one_input_changes_no_other_roll_or_key():
    def rolls(*inputs):
        events = loot_events(record(*inputs, loot=loot()), [Kind.BORN])
        return {event.drop.ref: (event.drop.roll, event.key) for event in events}

    before, after = (
        rolls(agent(1, 5), agent(1, 5), agent(2, 6)),
        rolls(agent(1, 5), agent(1, 5), agent(2, 6), agent(1, 2)),
    )
    assert len(set(before.values())) == 3 and before.items() < after.items()


@pytest.mark.parametrize(
    ("sort", "owners"),
    [(True, [(-1, 0), (2, 0), (9, 0), (9, 1)]), (False, [(9, 0), (2, 0), (9, 1), (-1, 0)])],
)
def test_requests_are_sorted_by_owner_with_ties_in_arrival_order(sort, owners):
    recording = record(*(agent(0, uid) for uid in (9, 2, 9, -1)), loot=loot(pool={"sort_commands": sort}))
    drops = [host.drop for host in state(recording, 0).hosts.values()]
    assert [(drop.ref.owner, drop.ref.repeat) for drop in drops] == owners


def test_only_enabled_entries_of_the_state_make_requests():
    inputs = agent(0, state="Hit"), agent(1, state="Hit"), agent(2)
    assert ticks_of(record(*inputs, loot=loot(agent_behavior_state="Hit")), Kind.REQUEST) == [0, 30]
    assert ticks_of(record(*inputs, loot=loot(enable=False)), Kind.REQUEST) == []


def test_an_undefined_asset_is_skipped():
    rules = loot()
    rules["assets"] = {}
    assert record(agent(0), loot=rules).summary().loot.skipped == 1


def test_the_converting_constructor_leaves_runtime_fields_at_their_defaults():
    host = Host(LootEntry("Coin", delay=2))
    assert (host.config.delay, host.pool_countdown(0, 30), host.spawn_transform) == (2, 15, IDENTITY)
    assert not any(
        (host.initialized, host.spawned, host.is_pooled, host.should_destroy, host.owner, host.template)
    )


def test_reset_changes_exactly_what_the_engines_does():
    recording = record(
        agent(0, position=[1, 2, 3], flow_field="F"), order(0.1, "flag_host"), loot=loot(attached=True)
    )
    busy = state(recording, 3).hosts[1]
    pooled = busy.reset(3, 30)
    changed = {name for name, value in asdict(pooled).items() if value != getattr(busy, name)}
    flags, handles = (
        {"initialized", "spawned", "should_destroy", "is_pooled"},
        {"owner", "attach_to", "spawned_loot"},
    )
    assert changed == flags | handles | {"template", "pooled_at", "deadline"}
    assert [pooled.pool_countdown(tick, 30) for tick in (3, 33, 9999)] == [15, 14, 0]


def test_multipliers_scale_the_template_exactly_and_others_are_kept():
    multipliers = {"LifeSpan": 0.83, "fly_time": 2, "Scale": 3, "Value": 5, "Rarity": -1}
    recording = record(agent(0), loot=loot({"claim_after": [1, 1], "scale": 2}, multipliers=multipliers))
    now = state(recording, 0)
    assert (now.items[1].expires_at, now.items[1].transform.scale) == (249, (6, 6, 6))
    assert now.hosts[1].config.multipliers["Rarity"] == -1 and now.hosts[1].asset.scale == 2
    assert (ticks_of(recording, Kind.COLLECTED), recording.loot.final.value_collected) == ([60], 5)


def test_a_multiplier_is_tuned_like_any_number():
    match = record(agent(0), loot=loot(multipliers={"LifeSpan": 1, "Rarity": -1})).match
    assert state(simulate(tuned(match, {"grunt.1.multipliers.lifespan": 0.5})), 0).items[1].expires_at == 150
    with pytest.raises(InputError, match="Rarity"):
        tuned(match, {"Grunt.1.Multipliers.Rarity": 2})


def test_the_transform_composes_as_local_times_parent():
    offset = {"translation": [10, 0, 0], "scale": [2, 2, 2]}
    host = state(
        record(agent(0, position=[1, 1, 0], rotation=QUARTER_TURN), loot=loot(transform=offset)), 0
    ).hosts[1]
    assert host.spawn_transform.translation == pytest.approx((1, 11, 0))
    assert (host.from_point, host.spawn_transform.scale) == ((1, 1, 0), (2, 2, 2))


@pytest.mark.parametrize(("target", "origin"), [(2, (60, 0, 0)), (None, (1, 0, 0)), (7, (1, 0, 0))])
def test_at_target_uses_the_target_or_else_the_agent(target, origin):
    inputs = (
        agent(0, 2, "Patrolling", position=[50, 0, 0], velocity=[10, 0, 0]),
        agent(1, position=[1, 0, 0], target=target),
    )
    host = state(record(*inputs, loot=loot(spawn_origin="AtTarget")), 30).hosts[1]
    assert (host.spawn_transform, host.from_point) == (Transform(origin), (1, 0, 0))


def test_an_eliminated_player_drops_as_an_agent_whose_target_is_the_instigator():
    recording = record(
        kill(0, instigator_position=[5, 0, 0]), loot=loot(kind="Player", spawn_origin="AtTarget")
    )
    host = state(recording, 0).hosts[1]
    assert (host.owner.uid, host.spawn_transform.translation) == (1_000_001, (5, 0, 0))


def test_attached_loot_follows_its_parent_until_claimed():
    rules = loot(
        {"claim_after": [2, 2], "fly_time": 5},
        attached=True,
        agent_behavior_state="Hit",
        transform={"translation": [0, 0, 9]},
    )
    recording = record(agent(0, state="Hit", position=[100, 0, 0], velocity=[10, 0, 0]), agent(3), loot=rules)
    assert state(recording, 0).hosts[1].initial_relative == Transform((0, 0, 9))
    assert [position(recording, tick) for tick in (0, 30, 60, 150)] == [
        (100, 0, 9),
        (110, 0, 9),
        (120, 0, 9),
        (120, 0, 9),
    ]
    assert ticks_of(recording, Kind.COLLECTED) == [210]


def test_without_despawn_attached_loot_stays_where_its_parent_went():
    recording = record(agent(0, velocity=[10, 0, 0]), loot=loot(attached=True, despawn_when_no_parent=False))
    assert (position(recording, 100), ticks_of(recording, Kind.EXPIRED)) == ((10, 0, 0), [300])


def test_a_handle_stays_invalid_when_its_uid_returns():
    now = state(record(agent(0), agent(2, state="Appearing"), loot=loot()), 60)
    assert 1 in now.agents and now.agent(now.hosts[1].owner) is None


def test_another_input_saves_a_dying_agent():
    assert ticks_of(
        record(agent(0), agent(0.5, state="Hit"), agent(3), loot={"dying_time": 1}), Kind.AGENT_REMOVED
    ) == [120]
    assert ticks_of(record(agent(0), loot={"dying_time": 0}), Kind.AGENT_REMOVED) == [1]


@pytest.mark.parametrize("receiver", [True, False])
@pytest.mark.parametrize("field", [True, False])
def test_inheritance(receiver, field):
    asset = {"spawn": {"on_birth": {"enable": True, "fx": ["Glint"]}}}
    rules = loot(asset, inherit_from_spawner={"event_receiver": receiver, "flow_field": field})
    recording = record(
        agent(0, state="Appearing", event_receiver="Director", flow_field="Arena"), agent(1), loot=rules
    )
    assert next(loot_events(recording, [Kind.CONTENT])).content.drop.event_receiver == (
        "Director" if receiver else None
    )
    now = state(recording, 30)
    assert now.hosts[1].flow_field == (FlowField("Arena") if field else None)
    assert now.items[1].drop.flow_field == ("Arena" if field else None)


@pytest.mark.parametrize(
    ("claim_after", "moments"),
    [
        ([1, 1], [(0, "OnBirth"), (30, "OnCollectBegin"), (45, "OnCollectEnd")]),
        ([10, 10], [(0, "OnBirth"), (300, "OnDestroy")]),
    ],
)
def test_each_moment_spawns_its_content_when_enabled(claim_after, moments):
    def spawned(enable):
        content = {"enable": enable, "actors": ["A"], "fx": ["F1", "F2"], "sounds": ["S"]}
        spawn = dict.fromkeys(("on_birth", "on_collect_begin", "on_collect_end", "on_destroy"), content)
        events = loot_events(
            record(agent(0), loot=loot({"claim_after": claim_after, "spawn": spawn})), [Kind.CONTENT]
        )
        return [(event.tick, event.content.occasion, event.content.name) for event in events]

    assert spawned(True) == [(*moment, name) for moment in moments for name in ("A", "F1", "F2", "S")]
    assert spawned(False) == []


def test_zero_times_take_effect_in_the_same_step():
    recording = record(agent(0), loot=loot({"claim_after": [0, 0], "fly_time": 0}, {"idle_life_span": 0}))
    kinds = [event.kind for event in recording.events_at(0)][-5:]
    assert kinds == [Kind.BORN, Kind.CLAIMED, Kind.COLLECTED, Kind.HOST_POOLED, Kind.HOST_TRIMMED]


def test_claim_times_cover_their_range():
    claims = ticks_of(
        record(*(agent(0, uid) for uid in range(300)), loot=loot({"claim_after": [1, 2]})), Kind.CLAIMED
    )
    assert set(claims) == set(range(31, 61))


def test_inputs_claim_an_item_and_flag_a_host():
    claimed = record(agent(0), order(1, "claim_loot"), order(1.2, "claim_loot"), loot=loot())
    assert (ticks_of(claimed, Kind.COLLECTED), ticks_of(claimed, Kind.ORDER_MISSED)) == ([45], [36])
    flagged = record(agent(0), order(1, "flag_host"), loot=loot())
    assert ticks_of(flagged, Kind.HOST_DESTROYED) == ticks_of(flagged, Kind.LOOT_DESTROYED) == [31]
    assert record(agent(0), order(0, "flag_host"), loot=loot()).summary().loot.born == 0


def test_a_shorter_life_span_lets_a_newer_host_be_trimmed_first():
    inputs = agent(0, 1), agent(0.5, 2), set_value(1.2, "PoolIdleLifeSpan", 2)
    trims = loot_events(record(*inputs, loot=loot({"life_span": 1})), [Kind.HOST_TRIMMED])
    assert [(event.tick, event.host) for event in trims] == [(105, 2), (480, 1)]


def test_a_restore_resolves_handles_by_uid_and_the_flow_field_by_its_soft_reference():
    engine = Engine(schedule_of(match(agent(0, 7, flow_field="Arena"), loot=loot(attached=True))))
    engine.jump(0)
    data = serialise(engine.snapshot())
    assert (
        b'"attach_to":{"uid":7,"serial":0}' in data and b'"flow_field":null,"flow_field_soft":"Arena"' in data
    )
    restored = deserialise(data)
    assert restored.hosts[1].attach_to == restored.agents[7].handle
    assert restored.hosts[1].flow_field == FlowField("Arena")


def test_a_multiplier_may_end_in_mult():
    item = state(record(agent(0), loot=loot(multipliers={"ScaleMult": 3, "LifeSpanMult": 0.5})), 0).items[1]
    assert (item.transform.scale, item.expires_at) == ((3, 3, 3), 150)


def test_names_match_without_case_unless_one_matches_exactly():
    rules = {
        "assets": {"Coin": {"value": 1}, "COIN": {"value": 2}},
        "drops": {"grunt": [{"asset": "coin"}], "GRUNT": [{"asset": "COIN"}]},
    }
    recording = record(agent(0, 1, kind="Grunt"), agent(0, 2, kind="GRUNT"), loot=rules)
    assert [item.drop.entry.template.value for item in state(recording, 0).items.values()] == [1, 2]


def test_an_observer_hears_a_kind_in_another_case():
    observer = {"when": "agent_death", "kind": "GRUNT", "do": {"type": "count", "counter": "Deaths"}}
    traffic = {"waves": [{"count": 1, "size": 2}]}
    recording = record(
        agent(0, kind="grunt"), format=2, observers=[observer], counters={"Deaths": 0}, traffic=traffic
    )
    assert recording.summary().counters == {"Deaths": 3}


def test_prewarmed_hosts_count_as_created_and_keep_the_starting_life_span():
    inputs = set_value(0, "PoolIdleLifeSpan", 1), set_value(0, "PoolPrewarm", 9), agent(1)
    recording = record(*inputs, loot=loot(pool={"prewarm": 3}), duration=60)
    assert [event.host for event in recording.events_at(0) if event.kind == Kind.HOST_PREWARMED] == [1, 2, 3]
    trims = loot_events(recording, [Kind.HOST_TRIMMED])
    assert [(event.tick, event.host) for event in trims] == [(360, 3), (450, 1), (450, 2)]
    pool = recording.loot.run.pool
    assert (pool.totals().created, pool.totals().reused, pool.result.worst_tick) == (3, 1, 0)
    assert reuse_rate(pool.totals(), pool.prewarm) == 1
    with pytest.raises(InputError, match="PoolPrewarm must be from 0 to 100,000"):
        tuned(recording.match, {"PoolPrewarm": 100_001})


def test_lengths_past_any_match_never_end():
    rules = loot({"life_span": 604_800}, multipliers={"LifeSpan": 1e9}, delay=0.001)
    final = record(agent(0), loot=rules, tick_rate=1000).loot.final
    assert (final.expired, final.items[1].expires_at) == (0, 1 + 604_800 * 10**12)


def test_an_agent_with_very_many_inputs_keeps_its_exact_position():
    inputs = [agent(step, state="Hit", velocity=[0.1, 0, 0]) for step in range(3000)]
    recording = record(*inputs, tick_rate=1)
    x = 0.0
    for _ in range(2999):
        x += 0.1
    assert recording.loot.final.agents[1].position == (x, 0, 0)
