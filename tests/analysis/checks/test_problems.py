import pytest
from msgspec.structs import replace

from debugger.analysis.checks.peers import comparing_peers
from debugger.model.basics.work import finish
from debugger.model.document.inputs import StartPhase
from debugger.model.document.match import with_value_at
from debugger.model.recording.recorder import simulate
from tests.builders import agent, document, end, kill, sample, start, starting
from tests.qa_builders import (
    HEALTHY_LOG,
    RACE_LOG,
    SURVIVOR_LOG,
    codes,
    kill_lines,
    known,
    problems,
    read_log,
    with_inputs,
)


def declared(*tags, **more):
    return {"tags": [{"tag": tag} for tag in tags], **more}


def coins(asset=None, entry=None, **pool):
    entries = [{"asset": "Coin", **(entry or {})}]
    return {"pool": pool, "assets": {"Coin": asset or {"life_span": 1}}, "drops": {"Grunt": entries}}


def delayed(**more):
    return [{"when": "phase_start", "tag": "G.Play", "after": 10, "do": starting("G.Play.Late"), **more}]


@pytest.mark.parametrize("name", ["deathmatch", "extraction", "horde", "cancellation-walkthrough"])
def test_healthy_samples_have_no_error_and_few_remarks(name):
    found = problems(sample(name))
    assert [problem for problem in found if problem.severity == "error"] == []
    assert len(found) <= 2


def test_the_race_names_its_observer_and_says_that_the_fix_needs_game_code():
    [race] = problems(known("bug-warmup-race"))
    assert (race.code, race.severity, race.cursor.tick) == ("conflicting-phases", "error", 120)
    assert "observer 1" in race.fix and "game code" in race.fix
    assert problems(known("fix-warmup-race")) == []


def test_a_conflict_counts_only_if_it_lasts_to_the_end_of_the_tick():
    stubborn = {"tags": [{"tag": "G.A", "cancellable": False}, {"tag": "G.B"}]}
    assert "survived" in problems(document(start(0, "G.A"), start(1, "G.B"), phases=stubborn))[0].cause
    assert codes(document(start(0, "G.A"), start(1, "G.B"), end(1, "G.A"), phases=stubborn)) == set()


def test_repeats_are_grouped():
    [found] = problems(document(end(1, "G.A"), end(2, "g.a"), end(3, "G.A")))
    assert (found.code, [place.tick for place in found.places]) == ("end-inactive", [30, 60, 90])


@pytest.mark.parametrize(
    ("inputs", "observers", "is_stale"),
    [
        ([start(5, "G.Post")], delayed(), True),
        ([start(11, "G.Post")], delayed(), False),
        ([end(5, "G.Play")], delayed(), False),
        ([start(5, "G.Post")], delayed(during="G.Play"), False),
        ([start(5, "G.Play")], delayed(do=starting("G.Post")), True),
        ([start(1, "G.Play.Early")], delayed(), False),
        ([end(1, "G.Play"), start(5, "G.Post")], delayed(when="phase_end"), False),
    ],
)
def test_a_timer_is_stale_when_it_outlives_its_run_and_cancels_a_phase(inputs, observers, is_stale):
    assert ("stale-timer" in codes(document(start(0, "G.Play"), *inputs, observers=observers))) == is_stale


def test_a_loop_names_its_phases():
    [loop] = problems(known("bug-phase-loop"), "phase-loop")
    assert "GamePhase.A → GamePhase.B → GamePhase.A" in loop.cause


def test_multiplying_timers_are_an_error():
    twice = [{"when": "phase_start", "tag": "G.A", "after": 1, "do": starting("G.A")}] * 2
    assert "too-many-timers" in codes(document(start(0, "G.A"), observers=twice, duration=13))


def test_a_child_needs_its_declared_parent_only():
    child = start(1, "G.Play.Late")
    [note] = problems(document(child, phases=declared("G.Play", "G.Play.Late")))
    assert (note.code, note.severity) == ("parent-not-running", "note")
    assert codes(document(start(0, "G.Play"), child, phases=declared("G.Play", "G.Play.Late"))) == set()
    assert codes(document(child, phases=declared("G.Play.Late"))) == set()


def test_a_restart_depends_on_the_rule_and_runs_twice_under_lyra():
    twice = start(0, "G.A"), start(1, "G.A")
    assert codes(document(*twice)) == {"rule-dependent"}
    assert codes(document(*twice, phases={"rule": "lyra-5.1"})) == {"rule-dependent", "running-twice"}


def test_an_undeclared_tag_comes_with_the_nearest():
    tags = declared(*(f"Other.Tag{n}" for n in range(120)), "G.Playing", "G.Post")
    [started] = problems(document(start(1, "G.Plaing"), phases=tags))
    assert (started.code, started.cursor.tick) == ("undeclared-tag", 30)
    assert "nearest is G.Playing" in started.cause
    never = {"expectations": [{"type": "never", "that": {"type": "phase", "tag": "G.Pots"}}]}
    assert "nearest is G.Post" in problems(document(phases=tags, checks=never))[0].cause
    assert codes(document(phases=tags, chains={"during": "G"})) == set()


def test_chains_across_a_phase_change():
    assert codes(document(kill(1), start(2, "G.A"), kill(3))) == {"chain-crosses-phase"}
    assert codes(document(start(1, "G.A"), kill(1), kill(3), start(3, "G.B"))) == set()


def test_moving_a_start_past_a_kill_of_its_tick_changes_which_chain_crosses_it():
    rest = [kill(10 * second) for second in range(1, 50)]
    crossing = document(kill(1), start(2, "G.A"), kill(2), *rest)
    first, begun, second, *later = crossing.match.inputs
    assert codes(crossing) == {"chain-crosses-phase"}
    assert codes(with_value_at(crossing, ("match", "inputs"), (first, second, begun, *later))) == set()


@pytest.mark.parametrize(("gap", "is_near"), [(133, False), (134, True), (136, True), (137, False)])
def test_chains_within_a_tick_of_the_limit(gap, is_near):
    assert codes(document(kill(1), kill(1 + gap / 30))) == ({"chain-near-limit"} if is_near else set())


def test_near_the_limit_means_a_frame_when_ticks_are_finer():
    assert codes(document(kill(1), kill(5.52), tick_rate=1000, frame_rate=30)) == {"chain-near-limit"}


def test_a_missing_asset_is_found_with_or_without_a_request():
    loot = coins(entry={"asset": "Gone"})
    assert [(p.code, p.cursor.tick) for p in problems(document(agent(2), loot=loot))] == [
        ("missing-asset", 60)
    ]
    assert codes(document(loot=loot)) == {"missing-asset"}
    assert codes(document(loot=coins(entry={"asset": "Gone", "enable": False}))) == set()


def test_a_host_that_can_never_return():
    endless = {"life_span": None}
    assert codes(document(agent(1), loot=coins(endless))) == {"host-never-returns"}
    assert codes(document(agent(1), loot=coins(endless, release="spawned"))) == set()
    assert codes(document(agent(1), loot=coins({**endless, "claim_after": [500, 600]}))) == set()


def test_churn_goes_when_its_fix_is_followed():
    waves = [agent(10 * wave, 100 * wave + n) for wave in range(4) for n in range(10)]
    [churn] = problems(document(*waves, loot=coins(idle_life_span=5)))
    assert churn.code == "pool-churn" and "30 hosts of 40" in churn.cause and "by 4 s" in churn.fix
    assert codes(document(*waves, loot=coins(idle_life_span=9))) == set()


def test_ownerless_commands_tie_only_within_a_tick():
    assert codes(document(agent(1, -1), agent(1, 5), agent(1, -1), loot=coins())) == {"ownerless-order"}
    assert codes(document(agent(1, -1), agent(1, 5), agent(2, -1), loot=coins())) == set()


def test_the_sort_prevents_the_samples_desync():
    unsorted = sample("desync")
    [desync] = problems(unsorted)
    assert (desync.code, desync.cursor.tick) == ("peers-desync", 240)
    assert "OwnerEntity of host #2: 12 on one and 21" in desync.cause
    result = finish(
        comparing_peers(simulate(with_value_at(unsorted.match, ("loot", "pool", "sort_commands"), True)))
    )
    assert (result.reordered, result.desync) == (1, None)


def test_peers_agree_across_a_restore_with_attached_loot_and_flow_fields():
    result = finish(comparing_peers(simulate(sample("extraction").match)))
    assert result.desync is None and result.reordered > 0


def test_a_snapshot_that_loses_a_field_is_caught_on_its_tick(monkeypatch):
    from debugger.model.engine.snapshots import deserialise

    def lossy(data):
        snapshot = deserialise(data)
        snapshot.hosts.update({n: replace(h, flow_field=None) for n, h in snapshot.hosts.items()})
        return snapshot

    monkeypatch.setattr("debugger.analysis.checks.peers.deserialise", lossy)
    match = document(agent(1, flow_field="FF"), loot=coins({"life_span": 9}), duration=10).match
    desync = finish(comparing_peers(simulate(match))).desync
    assert (desync.tick, desync.field) == (150, "FlowField of host #1")


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (HEALTHY_LOG, set()),
        (RACE_LOG, {"conflicting-phases"}),
        # The model cancels Playing here, so only the log shows the conflict.
        (SURVIVOR_LOG, {"conflicting-phases", "log-disagrees"}),
        ({**HEALTHY_LOG, 21: kill_lines("Kim")}, {"log-disagrees", "accolade-missing"}),
    ],
)
def test_problems_run_on_what_a_log_observed(tmp_path, lines, expected):
    assert codes(read_log(tmp_path / "a.log", lines)) == expected


def test_an_edited_log_is_a_what_if_for_the_model(tmp_path):
    race = read_log(tmp_path / "a.log", RACE_LOG)
    warmup, post, *kills = race.match.inputs
    assert codes(with_inputs(race, [replace(warmup, muted=True), post, *kills])) == set()
    assert (
        codes(with_inputs(race, [warmup, with_value_at(post, ("nested", 0, "do", "muted"), True)])) == set()
    )
    healthy = read_log(tmp_path / "b.log", HEALTHY_LOG)
    again = StartPhase("Game.PostGame", at=40.0)
    assert "running-twice" in codes(with_inputs(healthy, [*healthy.match.inputs, again]))
