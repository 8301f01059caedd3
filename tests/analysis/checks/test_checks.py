import pytest
from msgspec.structs import replace

from debugger.analysis.checks.breakpoints import hits_of, next_stop
from debugger.formats.matchfile.codec import format_document, parse_document
from debugger.model.basics.errors import InputError
from debugger.model.document.checks import (
    AccoladeBreak,
    AccoladeCount,
    BrokenChainBreak,
    Checks,
    ExpectAlways,
    ExpectAt,
    ExpectNever,
    ExpectOrder,
    HostBreak,
    PhaseBreak,
    PoolBreak,
    PoolCount,
    ProblemBreak,
)
from debugger.model.document.conditions import PhaseIs
from debugger.model.recording.recording import Cursor
from tests.builders import agent, document, end, kill, start
from tests.qa_builders import HEALTHY_LOG, SURVIVOR_LOG, case_of, problems, read_log

MATCH = document(
    *(
        start(0, "G.Warm"),
        start(0, "G.Play"),
        start(4, "G.Play.Late"),
        end(6, "G.Play.Late"),
        start(20, "G.Post"),
    ),
    *(kill(1), kill(2), kill(9), kill(10, "Bo", "Ada"), kill(11, "Bo", "Ada"), end(25, "G.Gone")),
    *(agent(3, 1), agent(3, 2), agent(3, 3, kind="Bound")),
    duration=30,
    tick_rate=10,
    loot={
        "pool": {"idle_life_span": 5},
        "assets": {"Coin": {"life_span": 2}},
        "drops": {"Grunt": [{"asset": "Coin"}], "Bound": [{"asset": "Coin", "attached": True}]},
    },
)
BREAKPOINTS = [
    (PhaseBreak("g.play"), [0]),
    (PhaseBreak("G.Play", "starts", "partial"), [0, 40]),
    (PhaseBreak("G", "finishes", "partial"), [60]),
    (PhaseBreak("G", "cancelled", "partial"), [0, 200]),
    (PhaseBreak("G.Play", "ends", "partial"), [60, 200]),
    (AccoladeBreak(), [20, 110]),
    (AccoladeBreak("Accolade.DoubleKill", "Bo"), [110]),
    (AccoladeBreak("Accolade.TripleKill"), []),
    (BrokenChainBreak(), [90]),
    (BrokenChainBreak("Bo"), []),
    (HostBreak("created"), [30, 30, 30]),
    (HostBreak("destroyed"), [41]),
    (HostBreak("trimmed"), [100, 100]),
    (PoolBreak("busy", 2), [30]),
    (PoolBreak("busy", 3), []),
    (PoolBreak("idle", 0), [50]),
    (ProblemBreak(), [250]),
    (ProblemBreak("phase-loop"), []),
]
WARM, PLAY, POST = PhaseIs("G.Warm"), PhaseIs("G.Play"), PhaseIs("G.Post")
# Each with the tick on which it fails, and some of what it says then.
EXPECTATIONS = [
    (ExpectAt(PLAY, 19.9), None, ""),
    (ExpectAt(PLAY, 20), 200, "the active phases are G.Post"),
    (ExpectAt(PhaseIs("G", match="exact"), 5), 50, "G.Play, G.Play.Late"),
    (ExpectAt(PhaseIs("G.Play", False)), None, ""),
    (ExpectAt(POST, 31), 300, "ends before that"),
    (ExpectAt(AccoladeCount(at_least=2, at_most=2)), None, ""),
    (ExpectAt(AccoladeCount(player="Bo", at_least=1), 10.9), 109, "for Bo is 0"),
    (ExpectAlways(PhaseIs("G")), None, ""),
    (ExpectAlways(PLAY), 200, "G.Post"),
    (ExpectAlways(PLAY, "G.Play.Late"), None, ""),
    (ExpectAlways(PoolCount("busy", at_most=3)), None, ""),
    (ExpectAlways(PoolCount("busy", at_most=2)), 30, "busy hosts is 3"),
    (ExpectNever(PoolCount("trimmed", at_least=1)), 100, "trimmed hosts is 2"),
    (ExpectNever(WARM), None, ""),
    (ExpectNever(PLAY, "G.Post"), None, ""),
    (ExpectNever(AccoladeCount(at_least=1), "G.Post"), None, ""),
    (ExpectNever(AccoladeCount(at_least=2), "G.Play"), 110, "is 2"),
    (ExpectOrder((WARM, PLAY, AccoladeCount(at_least=1), PoolCount("idle", at_least=1), POST)), None, ""),
    (ExpectOrder((PLAY, PhaseIs("G.Play", False), POST)), None, ""),
    (ExpectOrder((PLAY, WARM)), 0, "'G.Warm starts' comes before 'G.Play starts'"),
    (ExpectOrder((WARM, PLAY, WARM)), 0, "'G.Warm starts' never happens after"),
]


def verdict(opened, expectation):
    return case_of(replace(opened, checks=Checks(expectations=(expectation,)))).verdicts[0]


@pytest.mark.parametrize(("point", "ticks"), BREAKPOINTS)
def test_hits(point, ticks):
    assert hits_of(point, case_of(MATCH).recording, problems(MATCH)).ticks.tolist() == ticks


def test_running_back_meets_the_same_hits_even_within_a_tick():
    recording = case_of(MATCH).recording
    hits = [
        hits_of(point, recording) for point in (HostBreak("created"), PoolBreak("busy", 2), AccoladeBreak())
    ]

    def stops(cursor, direction):
        stop = next_stop(recording, hits, cursor, direction)
        return [] if stop is None else [stop.cursor, *stops(stop.cursor, direction)]

    forwards = stops(Cursor(0), 1)
    assert [cursor.tick for cursor in forwards] == [20, 30, 30, 30, 30, 110]
    assert [recording.moment(cursor).loot.pool.busy for cursor in forwards[1:5]] == [1, 2, 3, 3]
    assert stops(Cursor(300), -1) == forwards[::-1]
    assert next_stop(recording, hits, Cursor(0), 1, as_far_as=19) is None


@pytest.mark.parametrize(("expectation", "tick", "actual"), EXPECTATIONS)
def test_expectations(expectation, tick, actual):
    found = verdict(MATCH, expectation)
    assert (found.tick if found.outcome == "failed" else None) == tick
    assert actual in found.actual


def test_a_log_is_judged_by_what_the_game_did(tmp_path):
    never = ExpectNever(PhaseIs("Game.Playing"), "Game.PostGame")
    survivor = read_log(tmp_path / "a.log", SURVIVOR_LOG)
    assert "in the log" in verdict(survivor, never).actual
    assert verdict(replace(survivor, observed=None), never).outcome == "held"
    healthy = read_log(tmp_path / "b.log", HEALTHY_LOG)
    assert verdict(healthy, never).outcome == "held"
    retuned = replace(
        healthy, match=replace(healthy.match, chains=replace(healthy.match.chains, chain_time_limit=1))
    )
    assert verdict(retuned, ExpectAt(AccoladeCount(player="Zed", at_least=1))).outcome == "held"
    assert verdict(healthy, ExpectAlways(PoolCount("busy", at_most=1))).outcome == "skipped"


def test_checks_are_saved():
    checks = Checks(tuple(point for point, _ in BREAKPOINTS), tuple(stated for stated, _, _ in EXPECTATIONS))
    assert parse_document(format_document(replace(MATCH, checks=checks))).checks == checks


@pytest.mark.parametrize(
    ("that", "cause"),
    [
        ({"type": "phase", "tag": "G..A"}, "empty segment"),
        ({"type": "pool", "figure": "busy"}, "at_least"),
        ({"type": "accolades", "at_least": 3, "at_most": 2}, "no more than"),
        ({"type": "python", "code": "1"}, "not allowed"),
    ],
)
def test_a_check_that_could_not_fail_is_refused(that, cause):
    with pytest.raises(InputError, match=rf"checks.expectations\[0\].that.*{cause}"):
        document(checks={"expectations": [{"type": "never", "that": that}]})
