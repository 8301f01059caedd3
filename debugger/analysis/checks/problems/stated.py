"""Problems that come from comparing the match with something else: a log, its expectations, another peer."""

from debugger.analysis.checks.peers import PeerResult, comparing_peers, take_of
from debugger.analysis.checks.problems.problem import Case, Findings, Problem
from debugger.analysis.checks.sentences import describe_expectation
from debugger.analysis.logs.comparison import disagreements
from debugger.model.basics.tags import leaf_of, tag_path
from debugger.model.basics.wording import clock, clock_and_tick, counted
from debugger.model.basics.work import quietly
from debugger.model.document.checks import Expectation
from debugger.model.engine.flow.events import PhaseChecked
from debugger.model.recording.recording import Cursor, Recording


def log_disagreements(case: Case) -> Findings:
    """Where the game broke its phase rule, or awarded chains that fit no limit."""
    for found in disagreements(case.document.observed, case.recording):
        check = None if found.event is None else case.recording.find(found.event)
        if isinstance(check, PhaseChecked):
            about: tuple[object, ...] = (tag_path(check.incoming), tag_path(check.tag))
            did = "cancelled" if check.verdict == "kept" else "kept"
            title = f"The game {did} {leaf_of(check.tag)} against the rule"
            expected = f"The game follows the {case.recording.match.phases.rule} rule."
        else:
            about = ()
            title = "The logged accolades fit no limit"
            expected = "One ChainTimeLimit gives all of the logged accolades."
        cursor = Cursor(found.tick, found.event)
        yield Problem(
            "log-disagrees", found.severity, about, cursor, title, found.message, found.fix, expected
        )


def failed_expectations(case: Case) -> Findings:
    for verdict in case.verdicts:
        if verdict.outcome == "failed":
            expected = describe_expectation(verdict.expectation)
            yield Problem(
                "expectation-failed",
                "error",
                (verdict.expectation, verdict.how),
                Cursor(verdict.tick),
                f"Not met: {describe_expectation(verdict.expectation, leaf_of)}",
                f"Expected: {expected}.\nActual: {verdict.actual}",
                "Mend the rules or the game; or, if this is now meant to happen, change the expectation.",
                f"{expected}.",
            )


def expectation_of(problem: Problem) -> Expectation | None:
    """The expectation whose failure this problem is, if it is one."""
    stated = problem.about[0] if problem.code == "expectation-failed" else None
    return stated if isinstance(stated, Expectation) else None


def unsorted_peers(case: Case) -> Findings:
    """Running two more peers is slow, so it is done unasked only where the sort is off."""
    if not case.recording.match.loot.pool.sort_commands:
        work = comparing_peers(case.recording)
        yield peer_problem(case.recording, (yield from quietly(work)))


def peer_problem(recording: Recording, result: PeerResult) -> Problem:
    """The result of comparing two peers: an error, or a note that they agree."""
    desync = result.desync
    rate = recording.match.tick_rate
    if desync is None:
        return Problem(
            "peers-agree",
            "note",
            (),
            Cursor(result.restored_at),
            "Two peers stay in sync",
            f"Commands reached two peers in different orders on {counted(result.reordered, 'tick')}, "
            f"and one was restored from a snapshot at {clock(result.restored_at, rate)}. No field differed.",
            "Nothing to mend.",
        )
    is_sorted = recording.match.loot.pool.sort_commands
    return Problem(
        "peers-desync",
        "error",
        (),
        Cursor(desync.tick, take_of(recording, desync)),
        "Two peers fall out of sync",
        f"The peers first differ at {clock_and_tick(desync.tick, rate)}, in {desync.field}: "
        f"{desync.first} on one and {desync.second} on the other.",
        "Check what the snapshot leaves out."
        if is_sorted
        else "Switch on the FLootOptCommand sort, so that every peer takes hosts in order of OwnerUniqueID.",
        "Both peers hold the same state on every tick.",
    )
