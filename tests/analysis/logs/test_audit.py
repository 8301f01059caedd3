"""A log held to its rules: each kind of fault, and the things that must raise no alarm."""

import pytest
from msgspec.structs import replace

from debugger.analysis.checks.problems.finding import finding, running_case
from debugger.analysis.checks.problems.problem import verdict_line
from debugger.analysis.checks.why_not import why_not
from debugger.analysis.reports.ticket import ticket
from debugger.analysis.repro.minimise import minimising
from debugger.formats.importing import ImportOptions, imported
from debugger.formats.matchfile.codec import format_document, parse_document
from debugger.formats.opening import read_matches, read_rules
from debugger.model.basics.work import finish
from debugger.model.document.checks import ExpectNever
from debugger.model.document.conditions import PhaseIs
from debugger.model.document.observed import share_frame
from debugger.model.recording.recording import Cursor
from tests import builders
from tests.builders import document, start, starting
from tests.logs import CHAIN, accolade, begin, crash, ended, kill, line, read, teardown, world
from tests.qa_builders import CASES

TICKETS = CASES / "tickets"
RULES = read_rules(TICKETS / "rules.match.json")
TIMED = [{"tag": "P.Warmup", "duration": 30, "next": "P.Playing"}, {"tag": "P.Playing"}, {"tag": "P.Post"}]


def filed(name, rules=RULES):
    return read_matches(TICKETS / f"{name}.log", ImportOptions(rules))[0].document


def case_of(opened):
    return finish(running_case(opened))


def faults(opened, severity="error"):
    return [each.title for each in finish(finding(case_of(opened))) if each.severity == severity]


def rules_of(*observers, tags=TIMED, opening=None, **more):
    phases = {"rule": "lyra-5.1", "tags": tags}
    first = opening or start(0, "P.Warmup")
    return document(first, format=2, phases=phases, observers=list(observers), **more)


@pytest.fixture
def log(tmp_path):
    """A log that begins Warmup after a second and goes on with these lines."""
    return lambda rules, *lines: read(tmp_path, world(), begin(1, "Warmup"), *lines, rules=rules)[0].document


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("stuck-in-warmup", "Playing is overdue"),
        ("clock-never-ran-out", "SuddenDeath is overdue"),
        ("warmup-cut-short", "Playing starts too early"),
        ("ends-again", "PostGame starts again"),
        ("plays-again-after-the-end", "Playing starts again"),
        ("overtime-after-the-end", "SuddenDeath starts from a stale timer"),
        ("crash", "The game crashed"),
        ("crash-inside-a-start", "The game crashed"),
        ("one-medal-dropped", "EliminationChain.2x was never sent"),
        ("no-medal-at-all", "EliminationChain.2x was never sent"),
    ],
)
def test_a_fault_is_found_and_survives_saving_and_minimising(name, expected):
    opened = filed(name)
    assert faults(opened) == faults(parse_document(format_document(opened))) == [expected]
    case = case_of(opened)
    repro = finish(minimising(case, finish(finding(case))[0]))
    assert expected in faults(repro.document)


@pytest.mark.parametrize("name", [path.stem for path in sorted(TICKETS.glob("healthy-*.log"))])
@pytest.mark.parametrize("rules", [RULES, None], ids=["rules", "alone"])
def test_a_healthy_log_raises_nothing(name, rules):
    assert faults(filed(name, rules)) + faults(filed(name, rules), "warning") == []


def test_the_rules_stay_whole_and_can_be_lent_to_another_log():
    opened = filed("healthy-won-early")
    assert (opened.match.phases, opened.match.observers) == (RULES.match.phases, RULES.match.observers)
    assert faults(imported(filed("stuck-in-warmup", None), (), opened).document) == ["Playing is overdue"]


def test_without_rules_a_missing_accolade_is_a_warning_and_the_verdict_says_what_it_leaves_out():
    assert faults(filed("no-medal-at-all", None), "warning") == ["EliminationChain.2x was never sent"]
    assert verdict_line([], case_of(filed("stuck-in-warmup", None)).unchecked) == (
        "No problems found; not checked: when phases start (no rules), accolades (no eliminations logged)"
    )
    assert (
        verdict_line([], case_of(filed("healthy-with-medals")).unchecked) == "No problems against the rules"
    )


@pytest.mark.parametrize(
    ("at", "slack", "expected"),
    [
        (30.1, 1, []),
        (31.9, 1, []),
        (29.9, 1, ["Playing starts too early"]),
        (32.1, 1, ["Playing is overdue", "Playing starts too late"]),
        (33.5, 3, []),
    ],
)
def test_slack(log, at, slack, expected):
    assert (
        faults(log(rules_of(checks={"slack": slack}), begin(at, "Playing", "Warmup"), teardown(60)))
        == expected
    )


def test_a_callback_of_the_rules_own_start_is_owed(log):
    tags = [{"tag": "P.Warmup"}, {"tag": "P.Playing"}]
    rules = rules_of(tags=tags, opening={**start(0, "P.Warmup"), "on_ended": starting("P.Playing")})
    assert faults(log(rules, ended(9, "Warmup"), begin(9, "Playing"), teardown(60))) == []
    assert faults(log(rules, ended(9, "Warmup"), teardown(60))) == ["Playing is overdue"]
    assert faults(log(rules, teardown(60), ended(60, "Warmup"))) == []


def test_a_phase_that_should_finish_must_do_so_on_time(log):
    rules = rules_of(tags=[{"tag": "P.Warmup", "duration": 30}])
    assert faults(log(rules, teardown(60))) == ["Warmup does not finish"]
    assert faults(log(rules, ended(9, "Warmup"), teardown(60))) == ["Warmup finishes too early"]


def test_a_phase_that_ends_as_its_time_runs_out_still_owes_the_next(log):
    assert faults(log(rules_of(), ended(31, "Warmup"), teardown(60))) == ["Playing is overdue"]


def test_a_message_may_come_at_any_time_that_its_during_allows(log):
    rules = rules_of({"when": "message", "tag": "Won", "during": "P.Playing", "do": starting("P.Post")})
    playing = begin(31, "Playing", "Warmup")
    assert faults(log(rules, playing, begin(44, "Post", "Playing"), teardown(60))) == []
    assert faults(log(rules, playing, teardown(600))) == []
    assert faults(log(rules, begin(9, "Post", "Warmup"), teardown(60))) == ["Post starts out of order"]


def test_logged_eliminations_fix_the_score(log):
    rules = rules_of({"when": "score", "count": 2, "do": starting("P.Post")})
    played = begin(31, "Playing", "Warmup") + kill(35)
    assert faults(log(rules, played, kill(45), begin(45, "Post", "Playing"), teardown(60))) == []
    assert faults(log(rules, played, kill(45), teardown(60))) == ["Post is overdue"]
    assert faults(log(rules, played, begin(45, "Post", "Playing"), teardown(60))) == [
        "Post starts out of order"
    ]


def test_a_wiped_out_team_ends_the_round(log):
    wiped = {"type": "compare", "left": "Alive.Blue", "op": "==", "right": 0}
    rules = rules_of(
        {"when": "condition", "if": [wiped], "do": starting("P.Post")},
        scoring={"teams": {"Red": ["Ada"], "Blue": ["Bo", "Cy"]}},
        lives={"respawn_after": None},
    )
    played = begin(31, "Playing", "Warmup") + kill(35)
    assert faults(log(rules, played, teardown(60))) == []
    assert faults(log(rules, played, kill(45, target="Cy"), teardown(60))) == ["Post is overdue"]
    # Names that are in no team leave the living unknown.
    assert faults(log(rules, played, kill(45, target="Di"), begin(50, "Post", "Playing"), teardown(60))) == []


def test_the_editor_may_skip_a_warmup_that_a_world_timer_would_end(tmp_path):
    rules = rules_of({"when": "phase_start", "tag": "P.Warmup", "after": 20, "do": starting("P.Playing")})
    lines = (begin(1, "Warmup"), begin(1, "Playing", "Warmup"), teardown(60))
    assert faults(read(tmp_path, world(name="UEDPIE_0_L"), *lines, rules=rules)[0].document) == []
    assert "Playing starts too early" in faults(read(tmp_path, world(), *lines, rules=rules)[0].document)


def test_luck_is_never_owed_but_keeps_to_its_range(log):
    lucky = {"when": "phase_start", "tag": "P.Warmup", "after": 5, "random_delay": 5, "chance": 0.5}
    rules = rules_of({**lucky, "do": starting("P.Post")})
    assert (
        faults(log(rules, teardown(25))) == faults(log(rules, begin(9, "Post", "Warmup"), teardown(25))) == []
    )
    assert faults(log(rules, begin(3, "Post", "Warmup"), teardown(25))) == ["Post starts too early"]


def test_streaks_are_owed_and_a_chain_past_the_limit_is_a_warning(log):
    rules = rules_of(streaks={"tags": {"2": "A.Streak.2"}}, chains={"tags": {"2": f"{CHAIN}.2x"}})
    assert faults(log(rules, kill(5), kill(15), teardown(25))) == ["Streak.2 was never sent"]
    generous = log(rules, kill(5), kill(15, chain=2), accolade(15, "A.Streak.2", 2), teardown(25))
    assert (faults(generous), faults(generous, "warning")) == ([], ["A chain outlasts the limit"])


def test_deleting_an_elimination_blames_the_game_for_nothing(log):
    opened = log(RULES, kill(5), kill(6, chain=2), kill(7, chain=3), teardown(25))
    warmup, _, *rest = opened.match.inputs
    edited = replace(opened, match=replace(opened.match, inputs=(warmup, *rest)))
    assert faults(edited) == []
    assert "accolades (the eliminations were edited)" in map(str, case_of(edited).unchecked)


def test_an_ensure_and_an_untagged_phase_are_warnings(log):
    ensure = line(3, "LogOutputDevice: Error: === Handled ensure: ===")
    ensure += line(
        3, "LogOutputDevice: Error: Ensure condition failed: Pawn != nullptr [File:A.cpp] [Line: 9]"
    )
    untagged = begin(5, "X", "Warmup").replace("P.X", "None")
    first, second = faults(log(None, ensure, untagged, teardown(9)), "warning")
    assert first.startswith("Ensure failed: Pawn != nullptr") and second == "A phase has no tag"


def test_a_file_sets_severities_and_a_misspelt_code_is_reported(log):
    rules = rules_of(checks={"severities": {"phase-overdue": "note", "phase-overdew": "note"}})
    stuck = log(rules, teardown(60))
    assert (faults(stuck), faults(stuck, "note")) == ([], ["Playing is overdue"])
    assert faults(stuck, "warning") == ["No problem is called phase-overdew"]


def test_why_not_names_each_starter_and_what_it_waits_for(log):
    wins = {"type": "compare", "left": "Wins", "op": ">=", "right": 2}
    rules = rules_of(
        {"when": "phase_start", "tag": "P.Warmup", "after": 50, "do": starting("P.Post")},
        {"when": "condition", "during": "P.Playing", "if": [wins], "do": starting("P.Post")},
        {"when": "score", "count": 5, "do": starting("P.Post")},
        counters={"Wins": 0},
    )
    recording = case_of(rules).recording
    assert why_not(recording, "P.Playing", Cursor(300)) == [
        "Warmup's timer of 30 s runs out at 0:30, in 20 s."
    ]
    delay, condition, score = why_not(recording, "P.Post", Cursor(300))
    assert delay.endswith("Its delay runs out at 0:50, in 40 s.")
    assert condition.endswith("Playing is not active. It needs that Wins is at least 2, but Wins is 0.")
    assert score.endswith("the best is 0.")
    stuck = case_of(log(rules, teardown(90)))
    delay, _, score = why_not(stuck.recording, "P.Post", Cursor(61_000), stuck.audit)
    assert delay.endswith("ran out at 0:51, 10 s ago.") and score.endswith("does not show the score.")


def phase(tag):
    return {"type": "phase", "tag": f"P.{tag}"}


@pytest.mark.parametrize(
    ("expectation", "outcome"),
    [
        ({"type": "times", "that": phase("Post"), "at_most": 2}, "held"),
        ({"type": "times", "that": phase("Post")}, "failed"),
        ({"type": "times", "that": phase("Psot")}, "skipped"),
        ({"type": "within", "that": phase("Playing"), "seconds": 29.5, "of": phase("Warmup")}, "held"),
        ({"type": "within", "that": phase("Playing"), "seconds": 20, "of": phase("Warmup")}, "failed"),
        ({"type": "within", "that": phase("Playing"), "seconds": 99, "of": phase("Post")}, "skipped"),
        ({"type": "never_after", "that": phase("Playing"), "after": phase("Post")}, "held"),
        ({"type": "never_after", "that": phase("Post"), "after": phase("Playing")}, "failed"),
        ({"type": "never_after", "that": phase("Post"), "after": phase("Extra")}, "skipped"),
        ({"type": "never", "that": phase("Post"), "during": "P.Extra"}, "skipped"),
        ({"type": "always", "that": {"type": "compare", "left": "Alive", "op": ">=", "right": 0}}, "skipped"),
        ({"type": "never", "that": {"type": "accolades", "at_least": 1}}, "skipped"),
    ],
)
def test_expectations_of_a_log(log, expectation, outcome):
    rules = rules_of(tags=[*TIMED, {"tag": "P.Extra"}], checks={"expectations": [expectation]})
    opened = log(
        rules, begin(31, "Playing", "Warmup"), begin(40, "Post", "Playing"), begin(41, "Post"), teardown(60)
    )
    assert [verdict.outcome for verdict in case_of(opened).verdicts] == [outcome]


def test_the_end_of_a_log_that_is_still_being_written_is_not_the_end_of_the_match(log):
    rules = rules_of(checks={"expectations": [{"type": "at", "that": phase("Post")}]})
    outcomes = [
        case_of(log(rules, last)).verdicts[0].outcome for last in (line(9, "LogNet: Hi"), teardown(9))
    ]
    assert outcomes == ["skipped", "failed"]


def test_a_ticket_has_the_build_the_lines_and_what_was_not_checked():
    stuck = filed("stuck-in-warmup")
    text = ticket(stuck, finish(finding(case_of(stuck)))[0])
    assert all(
        part in text for part in ("Main-CL-4100", "Accessed None", "no eliminations logged", "After 30 s")
    )


def test_a_ticket_sums_a_long_run_of_eliminations():
    kills = [builders.kill(10 * place) for place in range(1, 31)]
    opened = document(*kills, start(400, "A"), builders.end(401, "B"))
    text = ticket(opened, finish(finding(case_of(opened), ["end-inactive"]))[0])
    assert "1. From 0:10 to 5:00, 30 eliminations by Ada.\n2. At 6:40, start A." in text


def test_rules_with_too_many_conditions_leave_the_later_phases_unchecked(log, monkeypatch):
    monkeypatch.setattr("debugger.analysis.logs.facts.MAX_TESTS", 0)
    tests = [{"type": "compare", "left": "N", "op": "==", "right": value} for value in range(1, 200)]
    observers = [{"when": "condition", "if": [test], "do": starting("P.Post")} for test in tests]
    opened = log(rules_of(*observers, counters={"N": 0}), begin(31, "Playing", "Warmup"), teardown(40))
    assert any("too many conditions" in each.why for each in case_of(opened).unchecked)


@pytest.mark.parametrize(
    ("frame", "later_at", "later_frame", "answer"),
    [
        (7, 14.0, 7, True),
        (7, 10.0, 8, False),
        (7, 43.3, 7, False),
        (None, 10.0, None, True),
        (7, 10.002, None, None),
        (None, 20.0, 7, False),
    ],
)
def test_two_lines_share_a_frame_or_not_or_the_log_cannot_tell(frame, later_at, later_frame, answer):
    assert share_frame(10.0, frame, later_at, later_frame) is answer


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ([begin(51, "Playing", "Warmup")], "A pause of 20 s would look the same"),
        ([kill(at, by=f"P{at}") for at in range(10, 90, 10)], "never stops for more than 10 s"),
        (
            [line(9, "Cmd: stat fps"), line(12, "Cmd: Slomo 0.1")],
            "'Slomo 0.1' (line 4) may have held",
        ),
    ],
)
def test_an_overdue_timer_says_whether_a_pause_could_explain_it(log, lines, words):
    problems = finish(finding(case_of(log(rules_of(), *lines, teardown(90))), ["phase-overdue"]))
    assert words in problems[0].cause


def test_a_pause_is_no_excuse_for_an_observer_that_acts_at_once(log):
    observer = {"when": "phase_start", "tag": "P.Warmup", "do": starting("P.Post")}
    problems = finish(finding(case_of(log(rules_of(observer), teardown(20))), ["phase-overdue"]))
    assert "pause" not in problems[0].cause


def test_a_skipped_expectation_withholds_the_green_tick():
    opened = filed("healthy-with-medals")
    never = ExpectNever(PhaseIs("ShooterGame.GamePhase.Warmup"), "ShooterGame.GamePhase.Playing.SuddenDeath")
    opened = replace(opened, checks=replace(opened.checks, expectations=(never,)))
    assert verdict_line([], case_of(opened).unchecked).endswith("not checked: 1 expectation (skipped)")


def test_a_flood_of_warnings_does_not_crowd_the_crash_out_of_its_ticket(log):
    flood = [line(20, f"LogNet: Warning: lost {number}") for number in range(45)]
    case = case_of(log(None, *flood, crash(20)))
    text = ticket(case.document, finish(finding(case))[0]).partition("## Likely fix")[0]
    assert "lost 44" in text and "[Callstack] 0x1 A!B()" in text


@pytest.mark.parametrize(
    ("frames", "where"),
    [
        (["G.dll!DispatchCheckVerify<bool>() [A.h:1]", "G.dll!UHero::Init() [B.cpp:2]"], "UHero::Init()"),
        (["KERNELBASE.dll!UnknownFunction []", "Game-Win64.dll!UnknownFunction []"], "Game-Win64.dll"),
    ],
)
def test_an_ensure_is_placed_below_the_engines_reporting_and_two_are_told_apart(log, frames, where):
    def report(at, source):
        texts = ["=== Handled ensure: ===", rf"Ensure condition failed: false [File:D:\G\{source}] [Line: 7]"]
        texts += ["No pawn", "Stack:", *(f"[Callstack] 0x1f {frame}" for frame in frames)]
        return "".join(line(at, f"LogOutputDevice: Error: {text}") for text in texts)

    first, _ = finish(finding(case_of(log(None, report(5, "Hero.cpp"), report(9, "Gun.cpp")))))
    assert first.cause.endswith(f": false. No pawn. It is in {where}, at Hero.cpp:7.")


def test_a_line_that_was_not_understood_withholds_the_green_tick(log):
    opened = log(rules_of(), kill(5), line(9, "LogLyraGamePhase: Beginning Phase 'P.Po"), teardown(20))
    assert [each.why for each in case_of(opened).unchecked] == ["not understood"]


def test_the_repro_of_a_crash_keeps_all_that_led_up_to_it():
    case = case_of(filed("crash"))
    repro = finish(minimising(case, finish(finding(case))[0]))
    assert repro.caveat and "3. At 3:20, start ShooterGame" in ticket(repro.document, repro.problem)
