"""An unedited log shows what the game did, and keeps its people's names to itself when anonymised."""

import pytest
from msgspec.structs import replace

from debugger.analysis.checks.problems.finding import finding, running_case
from debugger.analysis.lab.compare import differences
from debugger.analysis.logs.as_logged import showing
from debugger.analysis.reports.anonymise import anonymising
from debugger.analysis.reports.scrubbing import scrubbed
from debugger.editing.names import renamed
from debugger.formats.matchfile.codec import format_document
from debugger.formats.opening import read_matches
from debugger.formats.saving import save_document
from debugger.model.basics.work import finish
from debugger.model.document.match import with_value_at
from debugger.model.document.what_if import is_as_logged, is_what_if
from debugger.model.recording.recorder import simulate
from debugger.model.recording.recording import Cursor
from tests.logs import begin, ensure, kill, line, read, teardown, world


def logged(folder, *parts):
    return read(folder, world(), *parts)[0].document


def test_a_medal_that_was_never_sent_is_on_no_screen(tmp_path):
    recording = finish(showing(logged(tmp_path, kill(2), kill(3), teardown(9))))
    assert recording.moment(Cursor(3000)).flow.on_screen("Ada") == []
    assert [award.tick for award in recording.ghost.summary().accolades] == [3000]
    assert simulate(recording.match, recording).summary() == recording.ghost.summary()


def test_a_medal_that_no_rule_gives_is_shown(tmp_path):
    recording = finish(showing(logged(tmp_path, kill(2), kill(3), kill(20), kill(40, 2), teardown(50))))
    assert [award.tick for award in recording.summary().accolades] == [40_000]
    assert len(recording.moment(Cursor(40_000)).flow.on_screen("Ada")) == 1


def test_a_phase_that_survived_stays_active(tmp_path):
    recording = finish(showing(logged(tmp_path, begin(1, "Playing"), begin(2, "PostGame"), teardown(9))))
    assert [run.end for run in recording.summary().phases] == [None, None]
    assert [run.end for run in recording.ghost.summary().phases] == [2000, None]


@pytest.mark.parametrize(
    ("path", "value"),
    [(("chains", "chain_time_limit"), 4.0), (("inputs", 0, "muted"), True), (("inputs", 1, "target"), "Cy")],
)
def test_an_edit_makes_a_what_if_also_after_saving(tmp_path, path, value):
    document = logged(tmp_path, kill(2), kill(3))
    edited = with_value_at(document, ("match", *path), value)
    assert finish(showing(edited)).ghost is None
    for each in (document, edited):
        save_document(each, tmp_path / "saved.match.json")
        [found] = read_matches(tmp_path / "saved.match.json")
        assert is_what_if(found.document) == (each is edited)


def test_a_name_or_a_length_makes_no_what_if(tmp_path):
    document = renamed(logged(tmp_path, kill(2), kill(3)), "player", "Ada", "Zoe")
    assert is_as_logged(replace(document, match=replace(document.match, duration=60)))


def test_two_logs_differ_only_where_a_wait_does(tmp_path):
    def played(load, warmup, *more):
        playing = load + warmup
        parts = (
            begin(load, "Warmup"),
            begin(playing, "Playing", "Warmup"),
            begin(playing + 60, "Post", "Playing"),
        )
        return finish(showing(logged(tmp_path, *parts, *more)))

    assert differences(played(1, 30), played(18, 30.4)) == []
    found = differences(played(1, 30), played(3, 45, begin(200, "Playing", "Post")))
    assert [(each.change, each.tick) for each in found] == [
        ("moved", 48_000),
        ("new", 200_000),
        ("new", 200_000),
    ]
    assert "15" in found[0].text


@pytest.mark.parametrize(
    ("text", "safe"),
    [
        (r"[File:C:\Users\Jo Smith\Game\A.cpp]", "[File:<path>/A.cpp]"),
        ("in /home/jo/game/a.cpp:3", "in <path>/a.cpp:3"),
        (r"\\nas\builds\a.pak", "<path>/a.pak"),
        ("from 10.0.0.12:7777.", "from <address>."),
        ("from fe80::1c2:9 and jo@studio.example", "from <address> and <address>"),
        ("at https://a.example/x?t=1 or build7.studio.lan", "at <address> or <address>"),
        ("/Game/L?Name=Jo?x 76561198000000001", "/Game/L?Name=<user>?x <user>"),
        ("[2026.03.09-20.00.00:000][  0] UFace::Add() /Game/Maps/L.L 5.4.4", None),
    ],
)
def test_paths_and_addresses_are_scrubbed(text, safe):
    assert scrubbed(text) == (safe or text)


def test_anonymising_covers_the_lines_that_stay(tmp_path):
    document = logged(
        tmp_path,
        line(1, "LogNet: Join succeeded: Wanda"),
        line(1, "LogBlueprintUserMessages: my secret"),
        ensure(1, "Wanda at 10.1.2.3 is jsmith", r"C:\Users\jsmith"),
        begin(1, "Playing"),
        begin(2, "PostGame"),
        kill(3),
        teardown(9),
    )
    document = renamed(document, "player", "Ada", "Zoe")
    for problem in finish(finding(finish(running_case(document)))):
        safe, told = finish(anonymising(document, problem))
        text = format_document(safe) + told.title + told.cause
        assert [word for word in ("Wanda", "secret", "10.1", "jsmith", "Ada", "Zoe") if word in text] == []
    assert "Beginning Phase" in text
    assert "UHero::Init" in text
    assert is_as_logged(safe)
