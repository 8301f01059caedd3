"""Version 2 of the generated fights."""

import pytest
from msgspec.structs import replace

from debugger.analysis.repro.minimise import flattening
from debugger.editing.inputs import with_traffic_written
from debugger.model.basics.errors import InputError
from debugger.model.basics.work import finish
from debugger.model.document.tunables import with_values
from debugger.model.engine.engine import run
from debugger.model.engine.planner import flow_rerun
from debugger.model.recording.recorder import simulate
from debugger.model.recording.recording import Cursor
from tests.modes import kills_of, mode, play, rounds, unfair_kills


@pytest.mark.parametrize("seed", range(5))
def test_only_living_enemies_fight_and_only_in_their_phase(seed):
    recording = simulate(rounds(seed=seed))
    assert len(kills_of(recording)) >= 9
    assert unfair_kills(recording, "G.Live") == []


def test_with_nothing_to_rule_out_the_kills_are_version_ones():
    first, second = (play(players=["A", "B", "C"], traffic={"version": v, "fights": {}}) for v in (1, 2))
    assert kills_of(first) == kills_of(second) != []


def test_the_state_only_drops_or_aims_the_draws():
    recording = simulate(rounds())
    drawn = [command.tick for command in recording.schedule.kills]
    assert {tick for tick, _, _ in kills_of(recording)} < set(drawn)
    assert simulate(with_values(rounds(), {"G.Buy.Duration": 3})).schedule.kills == recording.schedule.kills


def test_the_output_is_a_promise():
    assert kills_of(simulate(rounds(seed=7)))[:6] == [
        (152, "Bo", "Flo"),
        (174, "Bo", "Ed"),
        (175, "Di", "Bo"),
        (409, "Di", "Ada"),
        (423, "Cy", "Di"),
        (524, "Cy", "Ed"),
    ]


def test_a_match_ends_after_its_play_and_not_after_its_draws():
    recording = simulate(rounds())
    assert recording.last_tick == recording.summary().phases[-1].start + 300 < 9000
    assert run(rounds()) == recording.summary()


@pytest.mark.parametrize("changes", [{}, {"duration": 50}, {"observers": []}])
def test_baking_keeps_the_result(changes):
    match = rounds(**changes)
    recording = simulate(match)
    for written in (with_traffic_written(match), finish(flattening(recording, with_loot=True))):
        assert written.traffic.is_empty
        assert run(written) == recording.summary()


def test_the_limits_shortcut_equals_a_full_run_and_changes_no_kill():
    before = simulate(rounds())
    match = with_values(before.match, {"ChainTimeLimit": 20})
    quick = simulate(match, before)
    full = simulate(match)
    assert flow_rerun(before.schedule, quick.schedule) == "processors"
    assert quick.flow.events == full.flow.events != before.flow.events
    assert kills_of(quick) == kills_of(before)
    assert quick.moment(Cursor(400)).flow == full.moment(Cursor(400)).flow


def test_new_teams_aim_the_fights_again():
    before = simulate(rounds())
    teams = {"Red": ("Ada", "Di"), "Blue": ("Bo", "Cy", "Ed", "Flo")}
    match = replace(before.match, scoring=replace(before.match.scoring, teams=teams))
    assert kills_of(simulate(match, before)) == kills_of(simulate(match)) != kills_of(before)


def test_version_one_refuses_a_phase():
    with pytest.raises(InputError, match="only under version 2"):
        mode(traffic={"fights": {"during": "G.Live"}})
