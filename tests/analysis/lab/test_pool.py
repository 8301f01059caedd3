import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from debugger.analysis.lab.advice import Budget, best_cell, dependence, describe_advice, mapping_alternatives
from debugger.analysis.lab.batch import wait_for
from debugger.analysis.lab.frontier import CREATED, MEAN_IDLE, WORST_TICK, mapping_pool, measuring_demands
from debugger.analysis.lab.pool_replay import demand_of_recording, replaying, result_of_recording
from debugger.analysis.lab.population import Member
from debugger.model.document.match import with_value_at
from debugger.model.engine.engine import tuned
from debugger.model.recording.recorder import simulate
from tests.analysis.lab.cases import lengths, loot_matches
from tests.builders import agent, match, set_value

LOOT = {"assets": {"Coin": {"life_span": 2}}, "drops": {"Grunt": [{"asset": "Coin"}]}}


def growing_waves(**more):
    """Waves of 3, 6 and 9 drops, 20 s apart."""
    waves = (agent(20 * wave, uid) for wave in (1, 2, 3) for uid in range(3 * wave))
    return match(*waves, loot=LOOT, duration=120, **more)


@settings(max_examples=150)
@given(loot_matches(), lengths, st.integers(0, 6), st.sampled_from(["newest", "oldest"]))
def test_a_replay_equals_a_full_run(played, life_span, minimum, reuse):
    other = tuned(played, {"PoolIdleLifeSpan": life_span, "PoolMinimum": minimum})
    other = with_value_at(other, ("loot", "pool", "reuse"), reuse)
    demand, full = demand_of_recording(simulate(played)), result_of_recording(simulate(other))
    assert wait_for(replaying(demand, other.loot.pool)) == full
    assert demand.peak_busy == full.totals.peak_busy


def test_a_lowered_minimum_frees_hosts_on_its_own_tick_and_no_earlier():
    loot = LOOT | {"pool": {"idle_life_span": 1, "minimum": 5}}
    played = match(agent(1, 1), agent(1, 2), set_value(10, "PoolMinimum", 0), loot=loot, tick_rate=1)
    result = wait_for(replaying(demand_of_recording(simulate(played)), played.loot.pool))
    assert (result.totals.trimmed, result.totals.idle_host_ticks) == (2, 2 * 7)


def test_every_cell_of_the_grid_equals_a_full_run():
    played = growing_waves()
    grid = wait_for(mapping_pool([Member("", played)]))
    assert grid.figures.shape == (200, 3)
    for cell, figures in enumerate(grid.figures.tolist()):
        full = result_of_recording(simulate(tuned(played, grid.values(cell))))
        assert figures == [full.totals.created, full.mean_idle, full.worst_tick]
        assert grid.cell_of(*grid.setting(cell)) == cell


def test_the_frontier_is_exactly_what_nothing_beats():
    grid = wait_for(mapping_pool([Member("", growing_waves())]))
    points = {(created, idle) for created, idle, _ in grid.figures.tolist()}
    unbeaten = {p for p in points if not any(q != p and q[0] <= p[0] and q[1] <= p[1] for q in points)}
    assert {tuple(grid.figures[cell, :2]) for cell in grid.frontier()} == unbeaten
    assert len(unbeaten) > 1


def test_a_budget_gives_the_cheapest_setting_within_it():
    grid = wait_for(mapping_pool([Member("", growing_waves())]))
    assert grid.setting(best_cell(grid, Budget(WORST_TICK, 3))) == (20, 0)
    assert grid.setting(best_cell(grid, Budget(CREATED, 18))) == (0, 0)
    assert grid.figures[best_cell(grid, Budget(MEAN_IDLE, 100)), CREATED] == 9
    assert describe_advice(grid, Budget(WORST_TICK, 2)).endswith("The least possible is 3.")
    assert describe_advice(grid, Budget(WORST_TICK, 3), 1024).endswith("2.8 idle, or 2.8 KiB.")


def test_many_matches_give_means_but_the_worst_tick_of_any():
    grid = wait_for(mapping_pool([Member("", growing_waves()), Member("", match(agent(1), loot=LOOT))]))
    assert grid.figures[0].tolist() == [(18 + 1) / 2, 0, 9]


@pytest.mark.parametrize(("chance", "depends_on"), [(1, {"release"}), (0.5, {"release", "roll"})])
def test_advice_names_the_assumptions_that_it_rests_on(chance, depends_on):
    entry = {"asset": "Coin", "spawn_probability": [0, chance, 1, chance]}
    loot = {"assets": {"Coin": {"life_span": 10}}, "drops": {"Grunt": [entry]}}
    members = [Member("", match(*(agent(at, uid) for at in (1, 30) for uid in range(12)), loot=loot))]
    demands = wait_for(measuring_demands(members))
    grid, budget = wait_for(mapping_pool(members, demands)), Budget(CREATED, 12)
    others = wait_for(mapping_alternatives(grid, demands))
    assert {other.name for other in others if dependence(grid, other, budget)} == depends_on
    for other in others:
        changed = with_value_at(members[0].match, ("loot", "pool", other.name), other.value)
        full = wait_for(mapping_pool([Member("", changed)], minimums=grid.minimums))
        assert np.array_equal(other.grid.figures, full.figures)


def test_where_ticks_are_finer_than_frames_the_worst_tick_is_the_worst_frame():
    drops = [agent(1 + place / 100, place) for place in range(5)]
    assert result_of_recording(simulate(match(*drops, loot=LOOT, tick_rate=1000))).worst_tick == 1
    assert (
        result_of_recording(simulate(match(*drops, loot=LOOT, tick_rate=1000, frame_rate=40))).worst_tick == 3
    )
