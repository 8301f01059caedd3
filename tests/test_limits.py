"""Small files and flags that ask for too much, or for the impossible."""

import gc
import json
import os
import re
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import debugger
from debugger.analysis.lab.batch import wait_for
from debugger.analysis.lab.workers import work_on
from debugger.formats.bundled import sample_path
from debugger.model.basics.limits import MAX_SECONDS
from debugger.model.document import tunables
from debugger.model.engine import headroom
from debugger.model.engine.engine import run
from debugger.model.recording.recorder import simulate
from tests.builders import agent, kill, match, set_value, start, starting
from tests.logs import begin, world
from tests.strategies import matches

RACE = sample_path("bug-warmup-race")
WRITERS = [
    ("check", "--junit"),
    ("minimize", "--out"),
    ("explore", "--out"),
    ("screenshot", "--out"),
    ("sweep", "--vary=PoolMinimum=1", "--csv"),
]
LISTS = {"enable": True, "actors": ["A"] * 100}


@pytest.fixture
def file_of(tmp_path):
    def write(**fields):
        path = tmp_path / "a.match.json"
        path.write_text(json.dumps({"format": 1, **fields}))
        return path

    return write


def waves(size, entries=1, **asset):
    loot = {"assets": {"Coin": asset}, "drops": {"Grunt": [{"asset": "Coin"}] * entries}}
    return {"traffic": {"waves": [{"count": 1, "size": size}]}, "loot": loot}


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        (waves(10**9), "traffic.waves: 1,000,000,000 agents are over the limit"),
        (waves(900_000, 100), "traffic: 90,000,000 drops are over the limit"),
        (waves(100_000, spawn={"on_birth": LISTS}), "traffic: 10,000,000 actors, FX and sounds are over"),
        (
            waves(200_001) | {"observers": [{"when": "agent_death", "kind": "grunt", "do": starting("A")}]},
            "traffic.waves: 200,001 deaths that observers hear are over the limit",
        ),
        ({"traffic": {"fights": {"kills_per_minute": 1e9}}}, "eliminations are over the limit"),
        ({"traffic": {"waves": [{"count": 10**6, "size": 0}]}}, "traffic.waves[0]: the waves go on past"),
        (
            {"chains": {"tags": dict.fromkeys(range(2, 2000), "A")}},
            "chains.tags: expected an object with a length of at most 1000, not a longer one",
        ),
        ({"duration": 1e8}, "duration: expected a number of at most"),
        ({"inputs": [kill(1, f"P{n}") for n in range(1000)]}, "players: the match names more than the limit"),
    ],
)
def test_too_much_is_refused_before_any_run(matchscope, file_of, fields, words):
    status, _, errors = matchscope("run", file_of(**fields))
    assert status == 2 and "a.match.json" in errors and words in errors


@pytest.mark.parametrize(
    ("limit", "action", "words"),
    [
        ("engine.flow.context.MAX_FLOW_EVENTS", starting("A"), "500 phase and chain events"),
        ("engine.flow.context.MAX_FLOW_EVENTS", kill(None), "500 phase and chain events"),
        ("engine.loot.requests.MAX_DROPS", {"type": "agent", "agent": 1, "kind": "Grunt"}, "500 drops"),
        ("engine.loot.inputs.MAX_TUNING_CHANGES", set_value(None, "PoolMinimum", 1), "500 values set"),
        ("engine.flow.context.MAX_TUNING_CHANGES", set_value(None, "ChainTimeLimit", 1), "500 values set"),
    ],
)
def test_observers_that_multiply_meet_a_limit(matchscope, file_of, monkeypatch, limit, action, words):
    monkeypatch.setattr(f"debugger.model.{limit}", 500)
    actions = (starting("A"), starting("A"), action)
    observers = [{"when": "phase_start", "tag": "A", "after": 1, "do": do} for do in actions]
    path = file_of(duration=10, observers=observers, inputs=[start(0, "A")], loot=waves(0)["loot"])
    status, _, errors = matchscope("check", path)
    assert status == 2 and words in errors
    assert re.search(r"a.match.json: 0:0\d \(tick \d+\): the match passes", errors)


def equals(left, right):
    return {"type": "compare", "left": left, "op": "==", "right": right}


COUNT = {"type": "count", "counter": "N"}
KILLS = [kill(second, "Ada", "Bo") for second in range(1, 100)]
CROWD = [f"P{number}" for number in range(990)]


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"observers": [{"when": "condition", "if": [equals("N", 1)], "do": COUNT}] * 100}, "conditions"),
        (
            {"players": CROWD, "observers": [{"when": "condition", "if": [equals("Alive", 0)], "do": COUNT}]},
            "conditions",
        ),
        (
            {"observers": [{"when": "agent_death", "kind": "Player", "registered": 999, "do": COUNT}] * 200},
            "many observers",
        ),
        (
            {
                "chains": {
                    "tags": dict.fromkeys(range(2, 100), "Kill"),
                    "accolades": [{"tag": "Kill", "tags": ["Other"], "display_time": 999}],
                }
            },
            "accolades that queue",
        ),
        (
            {
                "players": CROWD,
                "lives": {"respawn_after": None},
                "traffic": {"version": 2, "fights": {"end": 600}},
            },
            "very many players",
        ),
        (
            {"observers": [{"when": "agent_death", "kind": "Player", "do": [agent(None)] * 50}]},
            "many actions",
        ),
    ],
    ids=["observers", "alive", "late", "queue", "fights", "actions"],
)
def test_work_that_leaves_no_event_meets_the_limit_too(matchscope, file_of, monkeypatch, fields, words):
    monkeypatch.setattr("debugger.model.engine.flow.context.MAX_FLOW_EVENTS", 3_000)
    status, _, errors = matchscope("run", file_of(format=2, counters={"N": 0}, inputs=KILLS, **fields))
    assert status == 2 and "counting its tests" in errors and words in errors


def test_a_log_of_phases_that_never_end_is_refused_for_that(matchscope, tmp_path, monkeypatch):
    monkeypatch.setattr("debugger.model.engine.flow.context.MAX_FLOW_EVENTS", 3_000)
    (tmp_path / "game.log").write_text(world() + "".join(begin(at, "Round") for at in range(100)))
    status, _, errors = matchscope("check", tmp_path / "game.log")
    assert status == 2 and "phases that never end: 7" in errors and "observers" not in errors


def test_a_set_does_not_go_through_every_name(monkeypatch):
    listings, real = [], tunables._tunables
    monkeypatch.setattr(tunables, "_tunables", lambda rules: listings.append(1) or real(rules))
    sets = [set_value(n, name, n) for n in range(100) for name in ("a.duration", "PoolMinimum")]
    phases = {"tags": [{"tag": "A", "duration": 1}]}
    assert run(match(*sets, start(100, "A"), phases=phases)).phases[0].end == 199 * 30
    # At most once to load it and once for each stage.
    assert len(listings) <= 3


@pytest.mark.parametrize("do", [wait_for, lambda work: work_on(lambda: work, 0)])
def test_a_batch_frees_its_runs_as_it_goes(do):
    def work():
        yield None
        return gc.isenabled()

    assert do(work())


def test_exploring_thousands_of_phases_keeps_to_its_budget(matchscope, file_of, tmp_path):
    path = file_of(phases={"tags": [{"tag": f"P.N{n}"} for n in range(2000)]})
    status, output, _ = matchscope("explore", path, "--runs", 110, "--out", tmp_path / "out")
    assert status == 0 and "10 runs tried" in output and "110 runs" not in output


def test_a_repro_of_the_longest_match_can_be_opened(matchscope, file_of, tmp_path):
    never = {"expectations": [{"type": "at", "that": {"type": "phase", "tag": "A", "active": False}}]}
    path, out = file_of(inputs=[start(MAX_SECONDS, "A")], checks=never), tmp_path / "repro.match.json"
    assert matchscope("minimize", path, "--out", out)[0] == 0
    assert debugger.load(out).notes.cursor == MAX_SECONDS + 30


@pytest.mark.parametrize("command", WRITERS, ids=lambda command: command[0])
def test_a_bad_place_to_write_is_refused_before_the_work(matchscope, tmp_path, command):
    source, locked = tmp_path / "source.match.json", tmp_path / "locked"
    source.write_bytes(RACE.read_bytes())
    locked.touch(0o444)
    for out, words in [
        (tmp_path / "no" / "file", "its folder does not exist"),
        (tmp_path, "this is a folder"),
        (locked, "read-only"),
        (tmp_path / ("x" * 300), "could not be written"),
        (source, "would replace the file that it comes from"),
    ]:
        status, output, errors = matchscope(command[0], source, *command[1:], out)
        assert (status, output) == (2, "") and words in errors
    assert source.read_bytes() == RACE.read_bytes()


@pytest.mark.parametrize(
    "command", ["run", "check", "tags", "import --out", "minimize --out", "sweep --vary=PoolMinimum=1 --csv"]
)
def test_what_is_no_file_is_refused(matchscope, tmp_path, command):
    name, *flags = command.split()
    # On Windows, all four are merely missing.
    has_pipes = sys.platform != "win32"
    if has_pipes:
        os.mkfifo(tmp_path / "pipe")
        (tmp_path / "loop").symlink_to(tmp_path / "loop")
    for file in ("pipe", "loop", "missing", "x" * 300):
        status, _, errors = matchscope(name, tmp_path / file, *flags, *[tmp_path / "out"] * bool(flags))
        assert status == 2 and file in errors
    if flags and has_pipes:
        assert matchscope(name, RACE, *flags, tmp_path / "pipe")[0] == 2 and (tmp_path / "pipe").is_fifo()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems' file names are Unicode")
def test_a_file_name_in_another_encoding_can_be_saved(tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9.csv")
    path.write_text("time,killer,victim\n1,Ada,Bo\n")
    debugger.save(debugger.load(path), tmp_path / "out.match.json")
    assert debugger.load(tmp_path / "out.match.json").match.name == "caf?.csv"


@pytest.mark.parametrize("command", [["check"], ["sweep", "--vary=PoolMinimum=1"]])
def test_a_doubtful_import_is_remarked_on(matchscope, tmp_path, command):
    (tmp_path / "feed.csv").write_text("time,killer,victim\n1000,Ada,Bo\n90000,Ada,Bo\n")
    assert matchscope(*command, tmp_path)[2].count("--time-unit ms") == 1


@settings(max_examples=40)
@given(matches())
def test_an_input_leaves_at_least_the_events_that_it_is_sure_to(played):
    recording = simulate(played)
    match = recording.match
    ran = (each for each in match.inputs if not each.muted and match.tick_of(each) <= recording.last_tick)
    assert sum(map(headroom.sure_events, ran)) <= len(recording.flow.events)


@pytest.mark.parametrize(
    ("written", "events"),
    [(kill(1, "Ada", "Bo"), 3), (kill(1, "Ada", "Ada"), 2), (kill(1, None, "Bo"), 2), (start(1, "A"), 2)],
)
def test_under_the_barest_rules_an_input_leaves_just_its_sure_events(written, events):
    recording = simulate(match(written))
    assert headroom.sure_events(recording.match.inputs[0]) == len(recording.flow.events) == events


def test_too_many_inputs_are_refused_for_that_cause_and_only_if_they_would_run(
    matchscope, file_of, monkeypatch
):
    monkeypatch.setattr(headroom, "MAX_FLOW_EVENTS", 30)
    kills = [kill(second, "Ada", "Bo") for second in range(1, 12)]
    status, _, errors = matchscope("run", file_of(inputs=kills))
    assert (
        status == 2 and "inputs: the match's 11 inputs pass the limit of 30 phase and chain events" in errors
    )
    assert matchscope("run", file_of(inputs=kills, duration=10))[0] == 0
    assert matchscope("run", file_of(inputs=[kills[0] | {"muted": True}, *kills[1:]]))[0] == 0


@given(st.lists(st.tuples(st.integers(0, 9), st.sampled_from("ABCDEF"), st.sampled_from("ABCDEF"))))
def test_players_are_listed_as_they_are_first_named_in_time(kills):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("debugger.model.basics.work.ITEMS_PER_SLICE", 3)
        players = match(*(kill(*each) for each in kills), players=["C"]).players
    named = (name for _, *pair in sorted(kills, key=lambda each: each[0]) for name in pair)
    assert players == tuple(dict.fromkeys(("C", *named)))
