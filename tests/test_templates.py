"""Every template plays fairly to one winner, whatever its seed."""

from collections import Counter

import pytest
from msgspec.structs import replace

from debugger.analysis.lab.scores import score_of
from debugger.model.engine.engine import tuned
from debugger.model.recording.recorder import simulate
from tests.modes import kills_of, template, unfair_kills


def plays(name, seeds):
    match = template(name).match
    return [simulate(replace(match, seed=seed)) for seed in range(seeds)]


def winner_of(recording):
    """Exactly one PostGame phase ran, and it alone is still active."""
    runs = recording.summary().phases
    [ending] = (run for run in runs if ".PostGame." in run.tag)
    assert [run for run in runs if run.end is None] == [ending]
    assert score_of(recording).figures[f"ends_in_percent.{ending.tag}"] == 100
    return ending.tag.rpartition(".")[2].removesuffix("Won")


def test_over_100_seeds_the_bomb_mode_has_one_winner_and_only_fair_kills():
    winners = Counter()
    seen = Counter()
    for recording in plays("bomb", 100):
        winner = winner_of(recording)
        counters = recording.summary().counters
        runs = Counter(run.tag.rpartition(".")[2] for run in recording.summary().phases)
        lower, higher = sorted((counters["RedWins"], counters["BlueWins"]))
        assert counters[f"{winner}Wins"] == higher == 7 > lower
        assert counters["Rounds"] == lower + higher == runs["Live"] == runs["AttackWon"] + runs["DefendWon"]
        assert (runs["HalfTime"], runs["Overtime"]) == (1, lower == 6)
        assert kills_of(recording)
        assert unfair_kills(recording, "GamePhase.Round.") == []
        winners[winner] += 1
        seen += runs
    assert min(winners["Red"], winners["Blue"]) > 30
    assert seen["Overtime"] > 0
    assert 0 < seen["Planted"] < seen["Live"]


@pytest.mark.parametrize(
    ("name", "during"),
    [("team-deathmatch", "ShooterGame.GamePhase.Playing"), ("extraction", "GamePhase.Raid.")],
)
def test_the_other_modes_play_to_a_winner(name, during):
    recordings = plays(name, 15)
    assert set(map(winner_of, recordings)) == {"Red", "Blue"}
    assert [kill for recording in recordings for kill in unfair_kills(recording, during)] == []


def test_the_deathmatch_ends_at_thirty_or_with_the_leader_when_time_is_up():
    match = template("team-deathmatch").match
    assert max(simulate(match).summary().scores.values()) == 30
    for seed in range(10):
        short = simulate(tuned(replace(match, seed=seed), {"ShooterGame.GamePhase.Playing.Duration": 30}))
        scores = short.summary().scores
        assert scores.pop(winner_of(short)) > sum(scores.values())
