"""Logs that the first release saved as match files."""

import pytest

from debugger.analysis.checks.problems.finding import finding, running_case
from debugger.analysis.checks.problems.problem import verdict_line
from debugger.formats.importing import ImportOptions
from debugger.formats.opening import read_matches, read_rules
from debugger.model.basics.work import finish
from tests.qa_builders import CASES

RULES = read_rules(CASES / "tickets" / "rules.match.json")
NAMES = ["stuck-in-warmup", "no-medal-at-all", "healthy-editor-skips-warmup", "healthy-with-stalls"]


def saved(name, rules=None):
    return read_matches(CASES / "released" / "1" / f"{name}.match.json", ImportOptions(rules))[0].document


def judged(document):
    case = finish(running_case(document))
    problems = finish(finding(case))
    return [(each.title, each.cursor.tick) for each in problems], verdict_line(problems, case.unchecked)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("rules", [RULES, None], ids=["rules", "alone"])
def test_it_has_the_problems_of_its_log(name, rules):
    log = read_matches(CASES / "tickets" / f"{name}.log", ImportOptions(rules))[0].document
    old = saved(name, rules)
    assert judged(old)[0] == judged(log)[0]
    assert old.observed.started_at == log.observed.started_at
    assert (old.observed.phases, old.observed.kills) == (log.observed.phases, log.observed.kills)


def test_a_crash_that_was_not_kept_is_said_to_be_unchecked():
    assert judged(saved("crash"))[1].startswith("No problems found; not checked: crashes and ensures")


def test_a_repro_is_a_log_and_a_kill_feed_is_not():
    assert "(saved by the first release)" in judged(saved("repro"))[1]
    assert "not checked" not in judged(saved("kill-feed-1"))[1]
