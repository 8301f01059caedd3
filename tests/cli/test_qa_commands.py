import json
import shutil
from xml.etree import ElementTree

import pytest

from debugger import load, save
from debugger.formats.bundled import sample_path
from tests.builders import document, kill
from tests.qa_builders import CASES, HEALTHY_LOG, SURVIVOR_LOG, known, write_log

RACE, FIX = CASES / "bug-warmup-race.match.json", CASES / "fix-warmup-race.match.json"


def test_check_json(matchscope):
    status, out, _ = matchscope("check", RACE, FIX, "--json")
    [problem] = json.loads(out)["problems"]
    assert status == 1 and "both active" in problem["message"]
    assert [problem[key] for key in ("file", "code", "severity", "tick")] == [
        str(RACE),
        "conflicting-phases",
        "error",
        120,
    ]


def test_warnings_do_not_fail_a_check(matchscope):
    status, out, _ = matchscope("check", CASES / "rule-strict.match.json", "--peers")
    assert status == 0 and "warning rule-dependent" in out and "peers-agree" in out


def test_a_bad_file_in_a_folder_hides_no_other_result(matchscope, tmp_path):
    (tmp_path / "a.match.json").write_text("{")
    shutil.copy(RACE, tmp_path)
    shutil.copy(FIX, tmp_path)
    status, out, errors = matchscope("check", tmp_path, "--junit", tmp_path / "out.xml")
    assert status == 2 and "a.match.json: line 1" in errors and "conflicting-phases" in out
    root = ElementTree.parse(tmp_path / "out.xml").getroot()
    assert [root.get(count) for count in ("tests", "failures", "errors")] == ["3", "1", "1"]


def test_users_text_stays_text_in_junit(matchscope, tmp_path):
    name = '</failure>&"김"]]>\x07'
    never = {"type": "never", "that": {"type": "accolades", "player": name, "at_least": 1}}
    save(document(kill(1, name), kill(2, name), checks={"expectations": [never]}), tmp_path / "a.match.json")
    assert matchscope("check", tmp_path / "a.match.json", "--junit", tmp_path / "out.xml")[0] == 1
    [failure] = ElementTree.parse(tmp_path / "out.xml").iter("failure")
    expected, actual = failure.text.splitlines()
    assert expected == f"Expected: Never: at least 1 accolade for {name[:-1]}\ufffd" and actual.endswith(
        "is 1."
    )


@pytest.mark.parametrize(("lines", "outcome"), [(HEALTHY_LOG, "held"), (SURVIVOR_LOG, "failed")])
def test_a_fresh_log_is_held_to_a_saved_files_expectations(matchscope, tmp_path, lines, outcome):
    never = {"type": "never", "that": {"type": "phase", "tag": "Game.Playing"}, "during": "Game.PostGame"}
    save(document(checks={"expectations": [never]}), rules := tmp_path / "a.match.json")
    status, out, _ = matchscope("check", write_log(tmp_path / "a.log", lines), "--rules", rules, "--json")
    assert (status, [each["outcome"] for each in json.loads(out)["expectations"]]) == (
        outcome == "failed",
        [outcome],
    )


def test_minimize(matchscope, tmp_path):
    out = tmp_path / "out.match.json"
    assert (
        matchscope("minimize", sample_path("bug-warmup-race"), "--problem", "start-undone", "--out", out)[0]
        == 0
    )
    assert len(load(out).match.inputs) == 2 and matchscope("check", out)[0] == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["minimize", FIX, "--problem", "stale-timer"], "has no stale-timer"),
        (["minimize", RACE, "--problem", "stale-timr"], "did you mean 'stale-timer'"),
        (["explore", FIX, "--depth", "0"], "depth"),
        (["explore", FIX, "--start", "A..B"], "empty segment"),
        (["explore", FIX, "--from", "nan"], "a time must be"),
        (["explore", FIX, "--from", "21"], "no time is left"),
    ],
)
def test_refusals_write_nothing(matchscope, tmp_path, arguments, cause):
    status, _, errors = matchscope(*arguments, "--out", tmp_path / "out.match.json")
    assert status == 2 and cause in errors and not list(tmp_path.iterdir())


def test_a_repro_does_not_replace_its_source(matchscope, tmp_path):
    log = write_log(tmp_path / "a.log", SURVIVOR_LOG)
    before = log.read_bytes()
    assert matchscope("minimize", log, "--out", log)[0] == 2 and log.read_bytes() == before


def test_explore_fails_only_when_there_is_an_error(matchscope, tmp_path):
    out = tmp_path / "out.match.json"
    status, said, _ = matchscope("explore", FIX, "--depth", 1, "--out", out)
    assert status == 0 and "was covered" in said and not out.exists()
    save(known("bug-stale-timer", slice(1)), tmp_path / "first.match.json")
    assert matchscope("explore", tmp_path / "first.match.json", "--out", out)[0] == 1
    assert "stale-timer" in matchscope("check", out)[1]
    status, said, _ = matchscope("explore", RACE, "--start", "GamePhase.PostGame", "--depth", 1, "--out", out)
    assert status == 1 and "as it is" in said
