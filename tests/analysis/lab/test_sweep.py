import multiprocessing
import os
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from hypothesis import given, settings

import debugger
from debugger.analysis.lab import batch
from debugger.analysis.lab.batch import running, wait_for
from debugger.analysis.lab.population import Member
from debugger.analysis.lab.scores import score_of
from debugger.analysis.lab.sweep import sweep, sweeping
from debugger.analysis.lab.variations import parse_values, usual_values
from debugger.model.basics.errors import InputError
from debugger.model.document.tunables import tunables
from debugger.model.engine.engine import tuned
from debugger.model.recording.recorder import simulate
from tests.analysis.lab import tasks
from tests.analysis.lab.cases import loot_matches
from tests.builders import document, kill, sample, start


@pytest.fixture
def eager(monkeypatch):
    """Workers start at once, as they would for a long batch."""
    monkeypatch.setattr(batch, "SECONDS_ALONE", 0)
    yield
    for _ in range(3000):
        if multiprocessing.active_children():
            time.sleep(0.01)
    assert not multiprocessing.active_children()


@settings(max_examples=20)
@given(loot_matches())
def test_every_row_equals_a_full_run(played):
    vary = {
        "PoolMinimum": [0, 2],
        "Coin.LifeSpan": [0.5, 3],
        "ChainTimeLimit": [0.2, 4],
        "PoolIdleLifeSpan": [0, 2],
    }
    for row in wait_for(sweeping([Member("", played)], vary)).rows:
        assert row.scores == [score_of(simulate(tuned(played, row.values)))]


def test_a_phase_duration_can_be_swept_and_the_length_is_held():
    phases = {"tags": [{"tag": "Play", "duration": 5}]}
    played = document(start(0, "Play"), kill(6), kill(7), phases=phases, chains={"during": "Play"})
    rows = wait_for(sweeping([Member("", played.match)], {"play.duration": [5, 500]})).rows
    assert [(row.values, row.scores[0].accolades) for row in rows] == [
        ({"Play.Duration": 5}, {}),
        ({"Play.Duration": 500}, {2: 1}),
    ]
    assert rows[0].scores[0].minutes == rows[1].scores[0].minutes


def test_ranges_step_on_decimals_and_include_their_end():
    assert parse_values("0.1:0.3:0.1") == [0.1, 0.2, 0.3]
    assert parse_values("1:2:0.4") == [1, 1.4, 1.8]
    assert parse_values(" 3, 1,3") == [3, 1]


@pytest.mark.parametrize("text", ["", "1,,2", "nan", "1:inf:1", "1:2", "2:1:1", "1:2:0", "0:1e300:1e-300"])
def test_bad_values_are_refused(text):
    with pytest.raises(InputError):
        parse_values(text)


@pytest.mark.parametrize("limit", [0, 5e-324, 4.5, 604_800])
def test_the_values_proposed_for_any_number_are_ones_it_can_take(limit):
    played = tuned(sample("deathmatch").match, {"ChainTimeLimit": limit})
    for tunable in tunables(played):
        assert (
            2 <= len({tunable.checked(value) for value in parse_values(usual_values(tunable, played))}) <= 21
        )


def test_a_script_can_supply_the_executor_and_keeps_it():
    documents, vary = [sample("deathmatch")], {"ChainTimeLimit": [2, 5]}
    with ThreadPoolExecutor(2) as executor:
        assert sweep(documents, vary, executor) == sweep(documents, vary)
        assert wait_for(running([tasks.thread_name], executor))[0].startswith("ThreadPoolExecutor")


def test_a_small_batch_starts_no_process():
    assert wait_for(running([tasks.process_id] * 5)) == [os.getpid()] * 5


def test_workers_give_the_same_results_in_order(eager):
    documents, vary = [sample("deathmatch"), sample("extraction")], {"PoolMinimum": [0, 5, 9]}
    with ThreadPoolExecutor(1) as executor:
        assert sweep(documents, vary) == sweep(documents, vary, executor)
    progress = []
    assert os.getpid() not in wait_for(running([tasks.process_id] * 40), progress.append)[1:]
    assert progress == sorted(progress) and progress[-1] == 1


def test_a_dead_worker_is_reported(eager):
    with pytest.raises(InputError, match="a worker process died"):
        wait_for(running([tasks.process_id, partial(tasks.dying, os.getpid())]))


def test_a_match_that_cannot_run_in_a_worker_is_named(eager):
    with pytest.raises(InputError, match=r"match 2: this match has no number named 'Ammo\.LifeSpan'"):
        sweep([sample("deathmatch"), sample("horde")], {"Ammo.LifeSpan": [1]})


def test_cancelling_stops_workers_in_the_middle_of_their_tasks(eager):
    work = running([tasks.process_id, *[tasks.endless] * 3])
    # Past a quarter, a worker has reported from inside its task.
    while (next(work) or 0) <= 0.25:
        time.sleep(0.005)
    assert multiprocessing.active_children()
    work.close()


def test_a_feed_under_rules_that_count_kills_in_one_phase_says_so():
    rows = {"time": [1, 2, 900], "killer": ["Ada"] * 3, "victim": ["Bo", "Cy", "Bo"]}

    def assumed(**options):
        result = debugger.sweep(debugger.load_all(rows, **options), {"ChainTimeLimit": [3]})
        return " ".join(result["assumptions"])

    assert assumed(rules=sample("deathmatch")).count("Only kills during GamePhase.Playing count") == 1
    assert "Only kills" not in assumed()
