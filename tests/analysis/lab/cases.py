"""Random small matches for checking the lab's shortcuts against full runs."""

from hypothesis import strategies as st

from tests.builders import agent, kill, match, set_value, start, starting

times = st.integers(0, 200).map(lambda tenths: tenths / 10)
lengths = st.integers(0, 60).map(lambda tenths: tenths / 10)
players = st.sampled_from(["Ada", "Ada", "Bo", "Cy", None])
kills = st.builds(kill, times, players, players)
starts = st.builds(start, times, st.sampled_from(["Game.Play", "Game.Play.Late", "Game.Rest"]))
limit_changes = st.builds(set_value, times, st.just("ChainTimeLimit"), lengths)
pool_changes = st.builds(set_value, times, st.just("PoolIdleLifeSpan"), lengths) | st.builds(
    set_value, times, st.just("poolminimum"), st.integers(0, 4)
)
agents = st.builds(agent, times, st.integers(-1, 5), st.sampled_from(["Dying", "Dying", "Hit"]))
feedback = st.fixed_dictionaries(
    {
        "when": st.just("message"),
        "tag": st.sampled_from(["Accolade.DoubleKill", "Accolade.TripleKill"]),
        "after": st.sampled_from([0, 1.5]),
        "do": st.sampled_from(
            [
                starting("Game.Rest"),
                {"type": "elimination", "instigator": "Bo", "target": "Cy"},
                {"type": "set", "name": "ChainTimeLimit", "value": 1},
            ]
        ),
    }
)


@st.composite
def chain_matches(draw, feeding_back=False):
    inputs = [start(0, "Game.Play"), *draw(st.lists(kills, min_size=6, max_size=30))]
    inputs += draw(st.lists(starts, max_size=3)) + draw(st.lists(limit_changes, max_size=1))
    tags = {"1": "Accolade.One", "2": "Accolade.DoubleKill", "3": "Accolade.TripleKill", "6": "Accolade.Six"}
    return match(
        *inputs,
        tick_rate=draw(st.sampled_from([1, 3, 30, 1000])),
        duration=draw(st.sampled_from([None, 15])),
        chains={"during": draw(st.sampled_from([None, "Game.Play"])), "tags": tags},
        observers=[draw(feedback)] if feeding_back else [],
    )


@st.composite
def loot_matches(draw):
    inputs = draw(st.lists(agents | kills, min_size=8, max_size=40)) + draw(
        st.lists(pool_changes, max_size=4)
    )
    entry = st.fixed_dictionaries(
        {
            "asset": st.just("Coin"),
            "delay": st.sampled_from([0, 0.7]),
            "attached": st.booleans(),
            "spawn_probability": st.sampled_from([[0, 1, 1, 1], [0, 0.5, 1, 0.5]]),
        }
    )
    pool = {
        "reuse": draw(st.sampled_from(["newest", "oldest"])),
        "release": draw(st.sampled_from(["loot_gone", "spawned"])),
        "roll": draw(st.sampled_from(["on_host", "before_host"])),
    }
    loot = {
        "pool": pool,
        "assets": {
            "Coin": {"life_span": draw(lengths), "claim_after": draw(st.sampled_from([None, [0, 3]]))}
        },
        "drops": {kind: draw(st.lists(entry, min_size=1, max_size=3)) for kind in ("Grunt", "Player")},
    }
    rate, duration = draw(st.sampled_from([1, 10, 30])), draw(st.sampled_from([None, 15]))
    return match(
        *inputs,
        tick_rate=rate,
        frame_rate=draw(st.sampled_from([None, 4])),
        duration=duration,
        loot=loot,
        observers=draw(st.lists(feedback, max_size=1)),
    )
