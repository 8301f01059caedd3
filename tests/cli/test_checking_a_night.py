"""`check` on a folder of logs."""

import json
import shutil
from xml.etree.ElementTree import parse

import pytest

from debugger.analysis.checks.batch import Checker, checking_here, checking_in_workers
from debugger.analysis.lab.batch import wait_for
from debugger.formats.importing import ImportOptions
from debugger.formats.opening import read_rules
from tests.qa_builders import CASES

TICKETS = CASES / "tickets"
RULES = TICKETS / "rules.match.json"


@pytest.fixture
def night(tmp_path):
    (folder := tmp_path / "night").mkdir()
    names = ("healthy-won-early", "crash", "stuck-in-warmup", "healthy-to-the-clock", "crash-inside-a-start")
    for hour, name in enumerate(names):
        shutil.copy(TICKETS / f"{name}.log", folder / f"Yard-backup-2026.03.09-2{hour % 4}.00.0{hour}.log")
    return folder


def test_it_ends_with_a_summary_and_makes_each_remark_once(matchscope, night):
    status, out, err = matchscope("check", night, "--rules", RULES)
    assert (status, err.count("LogMessages 1")) == (1, 1)
    assert "5 matches: 2 with no problems in what was checked\n  The game crashed, 2\n" in out
    assert "  Playing is overdue, 1\nNot checked:\n  rules that hang on the score (not in the log), 5" in out
    assert "no problems\n" not in out


def test_its_json_has_groups_and_what_was_not_checked(matchscope, night):
    result = json.loads(matchscope("check", night, "--rules", RULES, "--json")[1])
    assert [(group["code"], len(group["matches"])) for group in result["groups"]] == [
        ("game-crashed", 2),
        ("phase-overdue", 1),
    ]
    stuck = str(night / "Yard-backup-2026.03.09-22.00.02.log")
    assert result["groups"][1]["matches"] == [{"file": stuck, "match": 1}]
    assert {"file": stuck, "match": 1, "what": "accolades", "why": "no eliminations logged"} in result[
        "not_checked"
    ]


def test_junit_has_stable_names_the_build_and_the_lines(matchscope, night, tmp_path):
    matchscope("check", night, "--rules", RULES, "--junit", tmp_path / "out.xml")
    root = parse(tmp_path / "out.xml").getroot()
    name = str(night / "Yard.log")
    assert [suite.get("name") for suite in root] == [name, *(f"{name} ({n})" for n in range(2, 6))]
    assert "skipped" not in root.attrib and root.get("failures") == "3"
    assert root.find(".//property[@name='build']").get("value") == "++Game+Main-CL-4100"
    assert "UYardScoring::OnPhaseEnded() []" in root.find(".//failure").text


@pytest.mark.parametrize(
    ("name", "flags", "status"),
    [
        ("no-medal-at-all", [], 0),
        ("no-medal-at-all", ["--fail-on", "warning"], 1),
        ("no-medal-at-all", ["--fail-on", "gripe"], 2),
        ("warmup-cut-short", ["--rules", RULES, "--slack", "30"], 0),
        ("warmup-cut-short", ["--slack", "-1"], 2),
    ],
)
def test_what_fails_can_be_chosen(matchscope, name, flags, status):
    assert matchscope("check", TICKETS / f"{name}.log", *flags)[0] == status


def test_workers_give_the_same_results_in_the_same_order(night):
    (night / "empty.log").write_text("LogInit: nothing here\n")
    checker = Checker(ImportOptions(read_rules(RULES)))
    here, there = [], []
    wait_for(checking_here(checker, sorted(night.iterdir()), here.append))
    wait_for(checking_in_workers(checker, sorted(night.iterdir()), there.append))
    assert here == there and [bool(result.refusal) for result in here].count(True) == 1


def test_the_summary_says_when_its_groups_add_up_to_more_than_the_matches(matchscope, night):
    assert "several faults" not in matchscope("check", night, "--rules", RULES)[1]
    shutil.copy(TICKETS / "ended-twice.log", night)
    out = matchscope("check", night, "--rules", RULES)[1]
    assert "\n  1 match has several faults, and is counted under each\n" in out
