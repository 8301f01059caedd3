import json

import pytest
from msgspec.structs import replace
from PySide6.QtGui import QTextDocument

from debugger.analysis.checks.batch import Checked
from debugger.analysis.checks.expectations import Verdict
from debugger.analysis.checks.sentences import describe_expectation
from debugger.analysis.reports.anonymise import anonymising
from debugger.analysis.reports.junit import junit_xml
from debugger.analysis.reports.ticket import as_text, save_report, ticket
from debugger.formats.matchfile.codec import format_document, parse_document
from debugger.model.basics.errors import InputError
from debugger.model.basics.work import finish
from debugger.model.document.checks import AccoladeBreak, AccoladeCount, Checks, ExpectAt, ExpectNever
from debugger.model.document.conditions import PhaseIs
from debugger.model.document.notes import Notes
from debugger.version import __version__
from tests.builders import document, kill
from tests.modes import compare, on_condition
from tests.qa_builders import HEALTHY_LOG, known, problems, read_log


def rendered(markdown):
    page = QTextDocument()
    page.setMarkdown(markdown)
    return page.toPlainText()


@pytest.mark.parametrize(
    "text",
    [
        "<b>x</b>",
        "a&amp;b",
        "*a* _b_ `c` ~~d~~",
        "[x](http://y) ![z](w)",
        "# 1",
        "1. one",
        "- two",
        "a\\*b",
        "a_b_c __d__ e_ _f",
        "김|이",
    ],
)
def test_users_text_stays_text_in_markdown(qapp, text):
    assert rendered(as_text(text)) == text


def test_a_ticket_has_its_parts_and_a_repro_that_loads(qapp):
    race = known("bug-warmup-race")
    race = replace(race, match=replace(race.match, name="```\n# <i>"))
    text = ticket(race, problems(race)[0])
    assert "1. At 0:00, start GamePhase.Warmup.\n2. At 0:04, start GamePhase.PostGame." in text
    headings = [line for line in text.splitlines() if line.startswith("#")]
    assert {"## Steps", "## Expected", "## Actual", "## Version"} < set(headings) and "# <i>" not in headings
    assert __version__ in text and "``` # <i>" in rendered(text)
    assert parse_document(text.split("````json\n")[1].split("````")[0]).match == race.match


def test_no_name_survives_replacing(tmp_path):
    checks = Checks((AccoladeBreak(player="Kim"),), (ExpectNever(AccoladeCount(player="Zed", at_least=1)),))
    log = replace(read_log(tmp_path / "Kim.log", HEALTHY_LOG), checks=checks, notes=Notes("Ask Zed."))
    renamed, problem = finish(anonymising(log, problems(log)[0]))
    written = ticket(renamed, problem) + format_document(renamed)
    assert not any(name in written for name in ("Zed", "Kim", "Victim"))
    assert "accolade for Player 1" in problem.title and problems(renamed) == [problem]


def test_a_name_that_is_also_a_word_spoils_no_message():
    opened = document(kill(1, "the", "is"), kill(5.5, "the", "is"))
    _, problem = finish(anonymising(opened, problems(opened)[0]))
    assert problem.cause.startswith("Player 1's gap") and "Here the chain is continued" in problem.cause


def test_a_report_never_replaces_another(tmp_path):
    race = known("bug-warmup-race")
    folders = [save_report(race, problems(race)[0], b"png", tmp_path) for _ in range(2)]
    assert [folder.name for folder in folders] == ["conflicting-phases", "conflicting-phases-2"]
    with pytest.raises(InputError, match="could not be made"):
        save_report(race, problems(race)[0], b"", tmp_path / "absent")


def test_a_players_score_in_a_condition_is_renamed_too():
    leading = on_condition(compare("Score.Kim", ">", 0), do={"type": "end_phase", "tag": "Idle"})
    played = document(kill(1, "Kim", "Zed"), observers=[leading])
    renamed, _ = finish(anonymising(played, problems(played)[0]))
    assert parse_document(format_document(renamed)).match.observers[0].conditions[0].left == "Score.Player 1"


def test_only_a_start_that_reads_as_a_list_is_escaped():
    texts = "5.4.4", "2026-04-14", "1. one", "- one"
    assert [as_text(text) for text in texts] == ["5.4.4", "2026-04-14", "1\\. one", "\\- one"]


def test_an_expectations_time_reads_as_a_clock_and_its_junit_name_stays_in_seconds():
    stated = ExpectAt(PhaseIs("P.A"), 339)
    assert describe_expectation(stated) == "At 5:39: P.A is active"
    assert b'name="At 339 s: P.A is active"' in junit_xml([Checked("a", verdicts=[Verdict(stated, "held")])])


def test_names_and_times_are_not_cluttered_with_escapes():
    assert as_text("L_Yard at 16:02:30") == "L_Yard at 16:02:30"
    assert as_text(":100: :smile:") == "\\:100: \\:smile:"


def test_a_failed_expectation_is_not_titled_as_if_it_were_true():
    stated = {"type": "at", "at": 1, "that": {"type": "phase", "tag": "Mode.Over"}}
    inputs = [{"at": 5, "type": "start_phase", "tag": "Mode.Over"}]
    opened = parse_document(json.dumps({"format": 2, "inputs": inputs, "checks": {"expectations": [stated]}}))
    [failed] = (each for each in problems(opened) if each.code == "expectation-failed")
    assert failed.title == "Not met: At 0:01: Over is active"
