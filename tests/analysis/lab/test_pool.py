import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from debugger.analysis.lab.batch import wait_for
from debugger.analysis.lab.frontier import CREATED, MEAN_IDLE, WORST_TICK, mapping_pool
from debugger.analysis.lab.population import Member
from debugger.model.document.match import with_value_at
from debugger.model.engine.engine import tuned
from debugger.model.engine.loot.pool import pooling
from debugger.model.recording.recorder import simulate
from tests.analysis.lab.cases import lengths, loot_matches
from tests.builders import agent, match, set_value

LOOT = {"assets": {"Coin": {"life_span": 2}}, "drops": {"Grunt": [{"asset": "Coin"}]}}


def result_of(played):
    return simulate(played).loot.run.pool.result


def growing_waves(**more):
    """Waves of 3, 6 and 9 drops, 20 s apart."""
    waves = (agent(20 * wave, uid) for wave in (1, 2, 3) for uid in range(3 * wave))
    return match(*waves, loot=LOOT, duration=120, **more)


@settings(max_examples=150)
@given(loot_matches(), lengths, st.integers(0, 6), st.sampled_from(["newest", "oldest"]))
def test_a_replay_equals_a_full_run(played, life_span, minimum, reuse):
    other = tuned(played, {"PoolIdleLifeSpan": life_span, "PoolMinimum": minimum})
    other = with_value_at(other, ("loot", "pool", "reuse"), reuse)
    demand, full = simulate(played).loot.run.drops.demand, result_of(other)
    assert wait_for(pooling(demand, other.loot.pool)).result == full
    assert demand.peak_busy == full.totals.peak_busy


def test_a_lowered_minimum_frees_hosts_on_its_own_tick_and_no_earlier():
    loot = LOOT | {"pool": {"idle_life_span": 1, "minimum": 5}}
    played = match(agent(1, 1), agent(1, 2), set_value(10, "PoolMinimum", 0), loot=loot, tick_rate=1)
    result = wait_for(pooling(simulate(played).loot.run.drops.demand, played.loot.pool)).result
    assert (result.totals.trimmed, result.totals.idle_host_ticks) == (2, 2 * 7)


def test_every_cell_of_the_grid_equals_a_full_run():
    played = growing_waves()
    grid = wait_for(mapping_pool([Member("", played)]))
    assert grid.prewarms == [0, 5, 9] and grid.figures.shape == (600, 3)
    for cell in range(0, 600, 3):
        full = result_of(tuned(played, grid.setting(cell).values))
        assert grid.figures[cell].tolist() == [full.totals.created, full.mean_idle, full.worst_tick]
        assert grid.nearest_cell(grid.setting(cell)) == cell


@pytest.mark.parametrize(("layer", "figure"), [(0, CREATED), (1, CREATED), (2, WORST_TICK)])
def test_the_frontier_is_exactly_what_nothing_beats(layer, figure):
    grid = wait_for(mapping_pool([Member("", growing_waves())]))
    pairs = grid.figures[:, (figure, MEAN_IDLE)]
    points = set(map(tuple, pairs[200 * layer : 200 * layer + 200]))
    unbeaten = {p for p in points if not any(q != p and q[0] <= p[0] and q[1] <= p[1] for q in points)}
    assert {tuple(pairs[cell]) for cell in grid.frontier(layer, figure)} == unbeaten
    assert len(unbeaten) > 1


def test_many_matches_give_means_but_the_worst_tick_of_any():
    grid = wait_for(mapping_pool([Member("", growing_waves()), Member("", match(agent(1), loot=LOOT))]))
    assert grid.figures[0].tolist() == [(18 + 1) / 2, 0, 9]


def test_where_ticks_are_finer_than_frames_the_worst_tick_is_the_worst_frame():
    drops = [agent(1 + place / 100, place) for place in range(5)]
    assert result_of(match(*drops, loot=LOOT, tick_rate=1000)).worst_tick == 1
    assert result_of(match(*drops, loot=LOOT, tick_rate=1000, frame_rate=40)).worst_tick == 3
