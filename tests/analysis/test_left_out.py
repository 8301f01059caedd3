"""A feed under rules that count eliminations in one phase says how many it leaves out."""

import json

import pytest
from msgspec.structs import replace

import debugger
from debugger.analysis.checks.problems.finding import running_case
from debugger.analysis.left_out import left_out_by_running
from debugger.formats.bundled import sample_path
from debugger.model.basics.work import finish
from debugger.model.document.inputs import Elimination
from debugger.model.document.match import with_value_at
from tests.builders import sample

RULES = sample_path("deathmatch")
SAID = "3 of 5 eliminations fell outside Playing, and counted for no chain or score."


def write_feed(folder, times=(5, 20, 22, 900, 901)):
    path = folder / "feed.csv"
    path.write_text("time,killer,victim\n" + "".join(f"{at}.25,Ada,Bo\n" for at in times))
    return path


@pytest.mark.parametrize(
    "command",
    [
        ("run",),
        ("sweep", "--vary", "ChainTimeLimit=3,4"),
        ("goals", "--goal", "Double kill at least 10%"),
    ],
)
def test_commands_say_so_in_words_and_in_json(matchscope, tmp_path, command):
    line = (command[0], write_feed(tmp_path), *command[1:], "--rules", RULES)
    assert "".join(matchscope(*line)[1:]).count(SAID) == 1
    assert SAID in json.loads(matchscope(*line, "--json")[1])["assumptions"]


def test_a_table_and_a_script_say_so(matchscope, tmp_path):
    feed = write_feed(tmp_path)
    assert SAID in matchscope("table", feed, "accolades", "--rules", RULES)[2]
    assert SAID in debugger.simulate(debugger.load(feed, rules=RULES))["assumptions"]


def test_the_verdict_is_not_a_bare_no_problems_and_the_status_stays(matchscope, tmp_path):
    status, out, _ = matchscope("check", write_feed(tmp_path), "--rules", RULES)
    assert status == 0 and "not checked: 3 of 5 eliminations (outside Playing)" in out
    assert "not checked" not in matchscope("check", write_feed(tmp_path, (20, 22)), "--rules", RULES)[1]


def test_the_count_follows_the_values_that_are_tried(matchscope, tmp_path):
    line = (write_feed(tmp_path), "--rules", RULES)
    assert "1 of 5 eliminations" in matchscope("run", *line, "--set", "GamePhase.Playing.Duration=1000")[2]
    out = matchscope("sweep", *line, "--vary", "GamePhase.Playing.Duration=385,1000")[1]
    assert f"{SAID}\nUnder some of these values, fewer are left out." in out
    assert "Match length is the rules' own" in out


def test_chains_and_scores_are_counted_apart(tmp_path):
    match = debugger.load(write_feed(tmp_path), rules=RULES).match
    assert left_out_by_running(with_value_at(match, ("chains", "during"), None)).sentences() == [
        "3 of 5 eliminations fell outside Playing, and counted for no score."
    ]
    assert left_out_by_running(
        with_value_at(match, ("chains", "during"), "GamePhase.Warmup")
    ).sentences() == [
        "4 of 5 eliminations fell outside Warmup, and counted for no chain.",
        "3 of 5 eliminations fell outside Playing, and counted for no score.",
    ]


def test_an_elimination_that_was_put_in_the_warmup_by_hand_is_not_told():
    rules = sample("deathmatch")
    early = Elimination("Ada", "Bo", at=1.0)
    edited = replace(rules, match=replace(rules.match, inputs=(*rules.match.inputs, early)))
    assert finish(running_case(edited)).unchecked is None
