import random
import re
import tracemalloc

import pytest

from debugger.formats.importing import NO_OPTIONS
from debugger.formats.logs.worlds import assembling, scanner_for
from debugger.formats.matchfile.codec import format_document, parse_document
from debugger.formats.opening import read_matches
from debugger.model.basics.errors import InputError
from debugger.model.basics.work import finish
from debugger.model.engine.engine import run
from tests.builders import sample
from tests.logs import (
    CHAIN,
    accolade,
    begin,
    ended,
    ending,
    kill,
    line,
    message,
    player,
    read,
    teardown,
    world,
)

GAME = "".join(
    [
        world(),
        begin(1, "Warmup"),
        begin(5, "Playing", "Warmup"),
        kill(9),
        kill(11.25, 2),
        teardown(20),
        ended(20.5, "Playing"),
    ]
)


def phases(found):
    return [(p.tag[2:], p.start, p.end, p.reason) for p in run(found.document.match).phases]


def awards(found):
    return [(a.tick, a.player, a.magnitude) for a in run(found.document.match).accolades]


def test_a_log_becomes_phases_and_chains_across_midnight(tmp_path):
    [found] = read(tmp_path, GAME)
    assert phases(found) == [("Warmup", 1000, 5000, "cancelled"), ("Playing", 5000, 20500, "finished")]
    assert awards(found) == [(11250, "Ada", 2)]
    match, observed = found.document.match, found.document.observed
    assert (match.tick_rate, match.frame_rate, match.duration, found.remarks) == (1000, 30, 20.5, ())
    assert [observed.lines[i.line] for i in match.inputs] == [GAME.splitlines()[n] for n in (1, 2, 5, 6, 9)]
    assert parse_document(format_document(found.document)).observed == observed


@pytest.mark.parametrize(
    ("encoding", "change"),
    [
        ("utf-16", str),
        ("utf-16-be", str),
        ("utf-8-sig", lambda text: text.replace("\n", "\r\n")),
        ("utf-8", lambda text: text.replace("\n", "\r")),
        ("utf-8", lambda text: text.replace("\t", "    ").replace("LogLyraGamePhase", "LogMine: Display")),
        ("utf-8", lambda text: re.sub(r"(Beginning|Ending|Ended) Phase", r"\1 Game Phase:", text)),
        ("cp1252", lambda text: "Journal d'été\n\n" + text.rstrip()),
    ],
)
def test_other_encodings_and_wordings_read_alike(tmp_path, encoding, change):
    [clean], [other] = read(tmp_path, GAME), read(tmp_path, change(GAME), encoding=encoding, name="a.csv")
    assert (phases(other), awards(other)) == (phases(clean), awards(clean))


def test_the_prefix_may_count_seconds_or_be_absent(tmp_path):
    lines = ["Bringing World /Game/L.L up for play", "Beginning Phase 'P.A' (A)", "Ended Phase 'P.A' (A)"]
    counted = [
        f"[{at}][ 4{at[-1]}]{text}\n"
        for at, text in zip(("0130.29", "0131.50", "0140.01"), lines, strict=True)
    ]
    assert phases(read(tmp_path, *counted)[0]) == [("A", 1210, 9720, "finished")]
    [bare] = read(tmp_path, re.sub(r"(?m)^\[.*?\]\[.*?\]", "", GAME))
    assert phases(bare) == [("Warmup", 1000, 2000, "cancelled"), ("Playing", 2000, 5000, "finished")]
    assert "times are invented" in " ".join(bare.remarks)


def test_lines_keep_their_order_when_the_clock_goes_back(tmp_path):
    [found] = read(tmp_path, world(), begin(5, "A"), begin(3, "B", "A"))
    assert phases(found) == [("A", 5000, 5000, "cancelled"), ("B", 5000, None, None)]
    assert "clock goes back" in " ".join(found.remarks)


def test_menus_are_not_matches_and_the_engine_names_the_rule(tmp_path):
    head = "LogInit: Engine Version: 5.0.3-1\nLogInit: Compatible Engine Version: 5.4.0\n"
    second = world(40, "L_Dock", 60) + begin(42, "A") + line(50, "LogNet: still here")
    found = read(tmp_path, head, world(-5, "Menu"), teardown(-1, "Menu"), GAME, second)
    matches = [one.document.match for one in found]
    assert [(m.phases.rule, m.frame_rate, m.duration) for m in matches] == [
        ("lyra-5.0", 30, 20.5),
        ("lyra-5.0", 60, 10),
    ]


def test_clients_worlds_and_their_copies_of_messages_count_once(tmp_path):
    def both(at, chain=None):
        return kill(at, chain, context="전용 서버") + kill(
            at + 0.05, chain, by="Ada_7", context="클라이언트 1"
        )

    server, client = "UEDPIE_0_L", "UEDPIE_1_L"
    [found] = read(
        tmp_path,
        world(0, server),
        world(1, client),
        both(3),
        teardown(4, client),
        both(5, 2),
        teardown(9, server),
    )
    assert (awards(found), found.document.match.duration) == ([(5000, "Ada", 2)], 9)
    assert "3 repeated client messages" in found.document.observed.summary[1]


def test_references_have_three_spellings_and_only_player_states_score(tmp_path):
    path = "/Game/L.L:PersistentLevel"
    instigators = [f"LyraPlayerState'\"{path}.A\"'", f"/Script/L.LyraPlayerState'\"{path}.B\"'", player("C")]
    instigators += [f"\"/Script/Engine.KillZVolume'{path}.Pit'\"", "None"]
    tags = 'InstigatorTags=(GameplayTags=((TagName="T.A"),(TagName="T.B")),ParentTags=((TagName="T")))'
    kills = [
        message(n, "Lyra.Elimination.Message", f"Instigator={i},Target={player('Z')},{tags}")
        for n, i in enumerate(instigators, 1)
    ]
    inputs = read(tmp_path, world(), *kills)[0].document.match.inputs
    assert [i.instigator for i in inputs] == ["A", "B", "C", None, None]
    assert {(i.target, i.instigator_tags) for i in inputs} == {("Z", ("T.A", "T.B"))}


def test_a_start_inside_a_cancellation_is_nested_and_a_later_one_is_not(tmp_path):
    start = world() + begin(1, "Warmup") + begin(5, "PostGame", "Warmup")
    [race] = read(tmp_path, start, begin(5.001, "Playing"))
    assert [p[0] for p in phases(race) if p[2] is None] == ["PostGame", "Playing"]
    [plain] = read(tmp_path, start, begin(5.001, "Playing", "PostGame"))
    assert [p[0] for p in phases(plain) if p[2] is None] == ["Playing"]
    assert not any(i.nested for i in read(tmp_path, start, begin(6, "Playing"))[0].document.match.inputs)


def test_a_phase_with_ending_and_no_ended_survives(tmp_path):
    [found] = read(tmp_path, world(), begin(1, "A"), begin(2, "B"), ending(2, "A"), ended(7, "A"))
    assert phases(found) == [("A", 1000, 7000, "finished"), ("B", 2000, None, None)]


@pytest.mark.parametrize(
    ("kills", "limit", "words"),
    [
        ([kill(1), kill(4, 2), kill(11)], 4.5, "from 3 s to under 7 s"),
        ([kill(1), kill(7.2, 2), kill(20)], 6.5, "from 6.2 s to under 12.8 s"),
        ([kill(1), kill(2.02, 2), kill(3.1)], 1.07, "from 1.02 s to under 1.08 s"),
    ],
)
def test_the_limit_is_one_that_the_logged_accolades_allow(tmp_path, kills, limit, words):
    [found] = read(tmp_path, world(), *kills)
    assert found.document.match.chains.chain_time_limit == limit
    assert words in " ".join(found.document.observed.report)


def test_the_log_s_own_chain_tags_are_used_and_streaks_are_only_kept(tmp_path):
    streak = accolade(2, "Lyra.ShooterGame.Accolade.EliminationStreak.5", 5)
    [found] = read(tmp_path, world(), kill(1), kill(2), accolade(2, "My.Accolade.DoubleKill", 2), streak)
    assert found.document.match.chains.tags == {2: "My.Accolade.DoubleKill"}
    assert [a.is_chain for a in found.document.observed.accolades] == [True, False]
    assert read(tmp_path, GAME)[0].document.match.chains.tags[4] == f"{CHAIN}.4x"


def test_what_is_missing_or_garbled_is_said(tmp_path):
    with pytest.raises(InputError, match=r"no phase and no elimination.*server.*LogMessages 1"):
        read(tmp_path, world())
    assert "LogMessages 1" in read(tmp_path, world(), begin(1, "A"))[0].remarks[0]
    remarks = " ".join(read(tmp_path, world(), kill(1), kill(2)[:-30] + "\n", ended(3, "A"))[0].remarks)
    assert "line 3 (the message is cut short)" in remarks
    assert "Only the server logs phases" in remarks
    assert "start is not in the log: lines 4" in remarks


def test_under_rules_phases_start_once_and_the_rest_of_the_rules_hold(tmp_path):
    rules = sample("deathmatch")
    text = GAME.replace("'P.", "'GamePhase.").replace(teardown(20), teardown(900))
    match = read(tmp_path, text, rules=rules)[0].document.match
    summary = run(match)
    assert [phase.tag for phase in summary.phases] == ["GamePhase.Warmup", "GamePhase.Playing"]
    assert (match.tick_rate, match.loot, match.players) == (1000, rules.match.loot, ("Ada", "Bo"))
    assert ([award.tag for award in summary.accolades], summary.loot.requested) == (
        ["Accolade.DoubleKill"],
        6,
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_any_cutting_into_pieces_reads_the_same(tmp_path, encoding):
    text = GAME.replace("Ada", "아다").replace("\n", "\r\n")
    [whole], data, cuts = read(tmp_path, text, encoding=encoding), text.encode(encoding), random.Random(1)
    scanner = scanner_for(NO_OPTIONS)
    while data:
        size = cuts.randint(1, 3)
        scanner.feed(data[:size])
        data = data[size:]
    assert finish(assembling(scanner, scanner.matches[0], "game.log", NO_OPTIONS)) == whole


def test_a_large_log_is_streamed_with_progress_in_little_memory(tmp_path):
    path = tmp_path / "big.log"
    path.write_text(GAME + line(30, "LogNet: " + "chatter " * 12) * 100_000 + "x" * 3_000_000 + "\n")
    tracemalloc.start()
    progress = []
    read_matches(path, progress=progress.append)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < path.stat().st_size / 8
    assert (len(progress) > 50, progress[-1], progress) == (True, 1, sorted(progress))
