from collections import Counter

import numpy as np
import pytest

import debugger
from debugger.analysis.lab.economy import QUANTITIES, Economy
from debugger.model.engine.events import Kind
from debugger.model.recording.recorder import simulate
from tests.builders import agent, document, start
from tests.qa_builders import problems

SPAWN = {
    "on_birth": {"enable": True, "actors": ["A"], "fx": ["F", "G"]},
    "on_collect_begin": {"enable": False, "fx": ["Off"]},
    "on_collect_end": {"enable": True, "sounds": ["S"]},
    "on_destroy": {"enable": True, "fx": ["Puff"], "sounds": ["T", "U"]},
}
ENTRIES = [
    {"asset": "Coin", "spawn_probability": [0, 0.6, 1, 0.6]},
    {"asset": "Coin", "delay": 2, "multipliers": {"Value": 4}},
]
MIXED = document(
    start(0, "Game.Fight"),
    *(agent(step / 2, step) for step in range(260)),
    phases={
        "tags": [
            {"tag": "Game.Fight", "duration": 20, "next": "Game.Rest"},
            {"tag": "Game.Rest", "duration": 9, "next": "Game.Fight"},
        ]
    },
    loot={
        "assets": {"Coin": {"life_span": 4, "claim_after": [1, 7], "value": 2.5, "spawn": SPAWN}},
        "drops": {"Grunt": ENTRIES},
    },
    duration=131,
)


def ledger(recording):
    """Each quantity's entries, from the recorded events one by one."""
    for event in map(recording.loot.event, range(len(recording.loot))):
        if event.kind == Kind.BORN:
            yield event.tick, "drops", 1
            yield event.tick, "value_dropped", event.drop.entry.template.value
        elif event.kind == Kind.COLLECTED:
            yield event.tick, "value_collected", event.drop.entry.template.value
        elif event.kind == Kind.CONTENT:
            yield (
                event.tick,
                {"actor": "actors", "FX": "effects", "sound": "sounds"}[event.content.category],
                1,
            )


def test_each_minute_holds_what_its_events_add_up_to():
    recording = simulate(MIXED.match)
    expected = {key: [0, 0, 0] for key in QUANTITIES}
    for tick, key, amount in ledger(recording):
        expected[key][tick // 1800] += amount
    found = Economy(recording.loot.run.drops).between(np.array([0, 1800, 3600, 5400]))
    assert {key: column.tolist() for key, column in found.items()} == expected
    assert all(map(all, expected.values()))


def test_a_sweeps_figures_a_minute_and_a_phase_equal_the_events_of_a_recording():
    recording = simulate(MIXED.match)
    runs = debugger.simulate(MIXED)["phases"]
    expected = Counter()
    for tick, key, amount in ledger(recording):
        expected[f"{key}_per_minute"] += amount / ((131 * 30 + 1) / 1800)
        expected["born" if key == "drops" else key] += amount
        for tag in {run["tag"] for run in runs if run["start"] <= tick < (run["end"] or 10**6)}:
            expected[f"{key}_in.{tag}"] += amount
    figures = debugger.sweep([MIXED], {"PoolMinimum": [0]})["rows"][0]["figures"]
    assert {key: figures[key]["value"] for key in expected} == pytest.approx(dict(expected))
    assert len(expected) == 4 * len(QUANTITIES)


def test_a_drop_chance_is_solved_for_a_value_a_minute():
    answer = debugger.solve([MIXED], ["value_dropped_per_minute about 1250+-20"], {"Grunt.1.ChanceAtMax": []})
    born = debugger.simulate(MIXED, answer["values"])["loot"]["born"]
    # The second entry always drops, though the last of its Delays outlast the match.
    sure = debugger.simulate(MIXED, {"Grunt.1.ChanceAtMax": 0})["loot"]["born"]
    assert answer["met"] and (10 * sure + 2.5 * (born - sure)) / (131 / 60) == pytest.approx(1250, abs=21)


@pytest.mark.parametrize(("dying", "is_warned"), [(3, False), (4, True)])
def test_an_entry_is_warned_of_only_when_most_of_its_drops_are_orphaned(dying, is_warned):
    entry = {"asset": "Aura", "attached": True, "trigger": "Attacking", "agent_behavior_state": "Attacking"}
    inputs = [agent(1, uid, "Attacking") for uid in range(6)] + [agent(2, uid) for uid in range(dying)]
    opened = document(*inputs, loot={"assets": {"Aura": {}}, "drops": {"Grunt": [entry]}}, format=2)
    assert debugger.simulate(opened)["loot"]["destroyed"] == dying
    found = problems(opened, "loot-orphaned")
    assert [problem.cause.startswith("4 of the 6 drops") for problem in found] == [True] * is_warned
