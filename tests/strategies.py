"""Small random matches that use every rule, for the property tests."""

from hypothesis import strategies as st

from tests.builders import match

TAGS = ["G.A", "G.B", "G.A.X", "G.A.Y", "g.b.Z"]
tags = st.sampled_from(TAGS)
times = st.integers(0, 60).map(lambda tenths: tenths / 10)
lengths = st.sampled_from([0, 0.1, 0.25, 1, 2])
names = st.sampled_from(["Ada", "Bo", "Cy", None])
uids = st.integers(-1, 3)
points = st.tuples(*[st.integers(-5, 5)] * 3)


def record_of(**fields):
    return st.fixed_dictionaries(
        {k: v if isinstance(v, st.SearchStrategy) else st.just(v) for k, v in fields.items()}
    )


def one_of(*values):
    return st.sampled_from(values)


agents = record_of(
    type="agent",
    agent=uids,
    kind="Grunt",
    state=one_of("Dying", "Dying", "Hit"),
    position=points,
    velocity=points,
    target=st.none() | uids,
    flow_field=one_of(None, "Field"),
)
actions = st.one_of(
    record_of(type=one_of("start_phase", "start_phase", "end_phase"), tag=tags),
    record_of(type="elimination", instigator=names, target=names),
    record_of(type="elimination", instigator="Ada", target="Bo"),
    record_of(
        type="start_phase", tag=tags, on_ended=record_of(type=one_of("start_phase", "end_phase"), tag=tags)
    ),
    record_of(type="message", tag="Signal"),
    record_of(type="count", counter="Wins", add=one_of(1, -1)),
    agents,
    agents.map(dict),
    record_of(
        type="set",
        name=one_of("ChainTimeLimit", "PoolIdleLifeSpan", "PoolMinimum", "Coin.FlyTime"),
        value=st.integers(0, 3),
    ),
    record_of(type=one_of("claim_loot", "flag_host"), drop=record_of(tick=one_of(0, 1), owner=uids)),
)
comparisons = record_of(
    type="compare", left=one_of("Wins", "Alive"), op=one_of("<", "==", ">="), right=st.integers(0, 2)
)
observers = st.one_of(
    record_of(
        when=one_of("phase_start", "phase_end"),
        tag=tags,
        match=one_of("exact", "partial"),
        after=one_of(0, 0, 2),
        registered=one_of(None, None, 0, 3),
        do=actions | st.lists(actions, min_size=2, max_size=2),
    ),
    record_of(when="phase_start", tag=tags, after=1, with_phase=True, do=actions),
    record_of(when="phase_start", tag=tags, chance=0.5, random_delay=one_of(None, 2), do=actions),
    record_of(when="agent_death", kind=one_of("Grunt", "Player"), after=1, do=actions),
    record_of(when="message", tag="Signal", do=actions),
    record_of(when="condition", do=actions, **{"if": st.lists(comparisons, min_size=1, max_size=1)}),
    record_of(when="message", tag="Accolade", match="partial", after=one_of(1, 2), do=actions),
    record_of(when="score", count=st.integers(1, 3), during=st.none() | tags, do=actions),
)
entries = record_of(
    asset=one_of("Coin", "Coin", "Coin", "Missing"),
    delay=lengths,
    attached=st.booleans(),
    despawn_when_no_parent=st.booleans(),
    spawn_origin=one_of("AtSelf", "AtTarget"),
    spawn_probability=one_of([0, 1, 10, 1], [1, 1, 3, 0.3]),
    trigger=one_of("Dying", "Dying", "Hit"),
    agent_behavior_state=one_of("Dying", "Dying", "Hit"),
)
loot = record_of(
    dying_time=lengths,
    pool=record_of(
        idle_life_span=lengths,
        minimum=st.integers(0, 2),
        reuse=one_of("newest", "oldest"),
        release=one_of("loot_gone", "spawned"),
        roll=one_of("on_host", "before_host"),
    ),
    assets=record_of(
        Coin=record_of(
            life_span=st.none() | lengths,
            claim_after=st.none() | st.tuples(lengths, lengths),
            fly_time=lengths,
            spawn={
                "on_birth": {"enable": True, "fx": ["Glint"]},
                "on_destroy": {"enable": True, "sounds": ["Pop"]},
            },
        )
    ),
    drops=record_of(Grunt=st.lists(entries, min_size=1, max_size=3), Player=st.lists(entries, max_size=1)),
)
phases = record_of(
    sequencing=one_of("lyra", "lyra", "simple"),
    rule=one_of("strict", "lyra-5.1", "lyra-5.0"),
    tags=st.lists(
        record_of(tag=tags, duration=one_of(None, 0, 1, 2), next=st.none() | tags),
        max_size=3,
        unique_by=lambda phase: phase["tag"],
    ),
)
traffic = one_of(
    {},
    {"version": 2, "fights": {"end": 6, "kills_per_minute": 120}},
    {"version": 2, "fights": {"end": 6, "kills_per_minute": 120, "during": "G.A"}},
    {
        "fights": {"end": 6, "kills_per_minute": 60},
        "waves": [{"count": 2, "every": 2, "size": 3, "life": [0, 2]}],
    },
)
game_state = record_of(
    format=2,
    counters={"Wins": 0},
    scoring=one_of({}, {"teams": {"Red": ["Ada", "Cy"]}}),
    streaks=one_of({}, {"tags": {"2": "Accolade.Streak.2"}}),
    lives=record_of(respawn_after=one_of(0, 0, 1, None), respawn_on=st.none() | tags),
)


@st.composite
def matches(draw):
    inputs = [{"at": draw(times), **action} for action in draw(st.lists(actions, min_size=4, max_size=20))]
    rules = {"phases": draw(phases), "observers": draw(st.lists(observers, max_size=3)), "loot": draw(loot)}
    rules |= draw(game_state)
    return match(
        *inputs, tick_rate=10, duration=8, seed=draw(st.integers(0, 9)), traffic=draw(traffic), **rules
    )
