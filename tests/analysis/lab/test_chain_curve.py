import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings

from debugger.analysis.lab import chain_curve
from debugger.analysis.lab.batch import wait_for
from debugger.analysis.lab.chain_curve import charting, charting_recording
from debugger.analysis.lab.chain_steps import KILLS
from debugger.analysis.lab.measures import interval_text, percent
from debugger.analysis.lab.population import Member, describe_sample, reseeded
from debugger.analysis.lab.scores import score_of
from debugger.analysis.lab.statistics import estimate, examples
from debugger.model.engine.engine import run, tuned
from debugger.model.recording.recorder import simulate
from tests.analysis.lab.cases import chain_matches, lengths
from tests.builders import kill, match, sample, start, starting


def curve_of(*matches):
    return wait_for(charting([Member("", one) for one in matches]))


def assert_equals_full_runs(curve, played, extra):
    edges = [edge for length in (KILLS, 2, 3) for edge in curve.counts(length).limits.tolist()[:6]]
    for limit in {extra, *edges, *(math.nextafter(edge, 0) for edge in edges)}:
        full = simulate(tuned(played, {"ChainTimeLimit": limit}))
        assert curve.counts(KILLS).at(limit) == score_of(full).kills
        for length in curve.names:
            by_player = Counter(a.player for a in full.summary().accolades if a.magnitude == length)
            assert curve.counts(length).at(limit) == by_player.total()
            assert Counter(curve.by_group(length, limit, "player")) == by_player


@given(chain_matches(), lengths)
def test_the_curve_equals_a_full_run_on_both_sides_of_its_steps(played, limit):
    curve = wait_for(charting_recording(simulate(played)))
    assert not curve.by_runs
    assert_equals_full_runs(curve, played, limit)


@settings(max_examples=40)
@given(chain_matches(feeding_back=True), lengths)
def test_with_feedback_it_falls_back_to_runs_and_is_still_exact(played, limit):
    curve = curve_of(played)
    assert curve.by_runs and curve.is_exact
    assert_equals_full_runs(curve, played, limit)


def test_a_feedback_curve_with_too_many_gaps_says_that_it_is_sampled(monkeypatch):
    monkeypatch.setattr(chain_curve, "MAX_RUNS_PER_MATCH", 3)
    observer = {"when": "message", "tag": "Accolade", "match": "partial", "do": starting("Rest")}
    curve = curve_of(match(*map(kill, (1, 2, 4, 7, 11)), observers=[observer]))
    assert not curve.is_exact


def test_matches_at_different_tick_rates_add_up():
    matches = [match(kill(1), kill(2.35), kill(6), tick_rate=rate) for rate in (10, 30, 1000)]
    curve = curve_of(*matches)
    for limit in (1.3, 1.35, 1.37, 1.4, 3.6, 3.64, 3.65):
        full = [run(tuned(one, {"ChainTimeLimit": limit})).accolades for one in matches]
        assert curve.by_match(3, limit).tolist() == [sum(a.magnitude == 3 for a in each) for each in full]
        assert curve.counts(2).at(limit) == sum(a.magnitude == 2 for each in full for a in each)


def test_a_kill_belongs_to_the_newest_active_phase():
    curve = curve_of(match(kill(1), start(2, "Play"), kill(3), start(9, "Play.Late"), kill(10), kill(11)))
    assert curve.by_group(KILLS, 3, "phase") == {"(no phase)": 1, "Play": 1, "Play.Late": 2}
    assert curve.by_group(2, 3, "phase") == {"(no phase)": 0, "Play": 1, "Play.Late": 1}
    assert curve.rates(2, ("phase", "Play.Late")).at(np.array([0.5, 3, 7])).tolist() == [0, 0.5, 0]


def test_a_match_with_no_kills_has_a_flat_curve():
    assert curve_of(match()).rates(2).values.tolist() == [0]


def test_the_band_is_the_interval_of_the_matches_behind_it():
    members = reseeded([Member("", sample("deathmatch").match)], 8)
    curve = wait_for(charting(members))
    limits, low, high = curve.band(2, 30)
    found = estimate(curve.by_match(2, limits[40]), curve.by_match(KILLS, limits[40]))
    assert (found.low, found.high) == pytest.approx((low[40], high[40]))
    assert found.low < curve.rates(2).at(limits[40]) == found.mean < found.high
    assert describe_sample(members) == "8 generated matches"
    assert describe_sample([members[0], Member("real", match())]) == "2 matches (1 generated)"


def test_intervals_resample_whole_matches():
    # Resampling the 2,000 kills would give about 18% to 22%.
    found = estimate([100, 300], [1000, 1000])
    assert (found.low, found.mean, found.high) == (0.1, 0.2, 0.3)
    assert estimate([5], [10]).low is None


def test_intervals_cover_the_true_mean_about_as_often_as_they_claim():
    samples = np.random.default_rng(1).normal(10, 3, (300, 40))
    covered = [(found := estimate(one, np.ones(40))).low <= 10 <= found.high for one in samples]
    assert 0.9 <= np.mean(covered) <= 0.98


def test_examples_are_the_typical_and_the_extremes():
    assert examples([9, 1, 4], [10, 10, 10]) == {"typical": (2, 0.4), "lowest": (1, 0.1), "highest": (0, 0.9)}


@pytest.mark.parametrize("seed", range(5))
def test_the_band_of_a_whole_second_clock_holds_the_true_curve(seed):
    random = np.random.default_rng(seed)
    times = np.round(1 + random.exponential(3, 60).cumsum(), 3).tolist()
    players = random.choice(["Ada", "Bo"], 60).tolist()

    def played(moments, **more):
        return match(tick_rate=1000, inputs=list(map(kill, moments, players)), **more)

    true = curve_of(played(times))
    coarse = curve_of(played([math.floor(time) for time in times], clock_step=1))
    limits = np.linspace(0, 30, 601)
    assert not true.bounds
    for length in true.names:
        fewest, most = (bound.counts(length).at(limits) for bound in coarse.bounds)
        for curve in (true, coarse):
            counts = curve.counts(length).at(limits)
            assert (fewest <= counts).all()
            assert (counts <= most).all()


def test_the_band_is_open_only_within_a_second_of_a_gap():
    curve = curve_of(match(inputs=[kill(12, "Ada"), kill(16, "Ada")], clock_step=1))
    fewest, most = (bound.counts(2).at(np.array([3, 3.01, 4.99, 5])).tolist() for bound in curve.bounds)
    assert (fewest, most) == ([0, 0, 0, 1], [0, 1, 1, 1])


def test_no_cases_at_all_still_leave_room_in_the_interval():
    found = estimate([0, 0, 0], [100, 200, 100], are_cases=True)
    # At that rate, 400 kills give no case in 2.5% of samples.
    assert math.exp(-400 * found.high) == pytest.approx(0.025)
    assert interval_text(found, percent) == "0.0–0.9%"
    assert interval_text(estimate([0, 0], [10**5, 10**5], are_cases=True), percent) == "0.0–0.00184%"
    assert interval_text(estimate([3, 3], [10, 10]), percent) == ""
