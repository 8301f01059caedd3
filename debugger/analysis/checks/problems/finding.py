"""Runs the finders and groups what they find."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from debugger.analysis.checks.expectations import judge
from debugger.analysis.checks.happenings import tracing
from debugger.analysis.checks.problems import (
    chains,
    flow,
    logged,
    loot,
    order,
    phases,
    stated,
    tags,
    timers,
    traffic,
)
from debugger.analysis.checks.problems.problem import SEVERITIES, Case, Finder, Findings, Problem
from debugger.analysis.left_out import left_out_of
from debugger.analysis.logs.audit import Unchecked, auditing, ignored_eliminations
from debugger.model.basics.errors import InputError, suggestion
from debugger.model.basics.wording import counted
from debugger.model.basics.work import Work
from debugger.model.document.document import Document
from debugger.model.recording.recorder import simulating
from debugger.model.recording.recording import Cursor, Recording


class Code(NamedTuple):
    finder: Finder
    reads_loot: bool = False


def _unknown_codes(case: Case) -> Findings:
    for code in case.document.checks.severities:
        if code not in CODES:
            hint = suggestion(code, CODES) or "."
            cause = f"A severity is set for '{code}', and no problem has that code{hint}"
            fix = "Correct it in Rules, under Verdict."
            yield Problem(
                "unknown-code", "warning", (code,), Cursor(), f"No problem is called {code}", cause, fix
            )


CODES: dict[str, Code] = {
    "game-crashed": Code(logged.reported_faults),
    "conflicting-phases": Code(phases.conflicts),
    "start-undone": Code(order.undone_starts),
    "ended-twice": Code(order.double_ends),
    "stale-timer": Code(timers.stale_timers),
    "phase-loop": Code(timers.limits),
    "too-many-timers": Code(timers.limits),
    "log-disagrees": Code(stated.log_disagreements),
    "phase-overdue": Code(logged.broken_flow),
    "phase-unexpected": Code(logged.broken_flow),
    "accolade-missing": Code(logged.wrong_accolades),
    "expectation-failed": Code(stated.failed_expectations, True),
    "peers-desync": Code(stated.unsorted_peers, True),
    "callback-too-early": Code(order.early_callbacks),
    "game-ensure": Code(logged.reported_faults),
    "accolade-unexpected": Code(logged.wrong_accolades),
    "phase-untagged": Code(logged.untagged_phases),
    "unknown-code": Code(_unknown_codes),
    "running-twice": Code(phases.repeated_starts),
    "rule-dependent": Code(phases.repeated_starts),
    "undeclared-tag": Code(tags.undeclared_tags),
    "unreachable-phase": Code(flow.flow_faults),
    "match-never-ends": Code(flow.flow_faults),
    "fights-run-out": Code(traffic.spent_fights),
    "unknown-agent-kind": Code(traffic.unknown_kinds),
    "end-inactive": Code(timers.idle_ends),
    "missing-asset": Code(loot.missing_assets, True),
    "host-never-returns": Code(loot.stuck_hosts, True),
    "loot-orphaned": Code(loot.orphans, True),
    "pool-churn": Code(loot.churn, True),
    "ownerless-order": Code(loot.ownerless_ties, True),
    "parent-not-running": Code(phases.missing_parents),
    "chain-crosses-phase": Code(chains.chains_across_phases),
    "chain-near-limit": Code(chains.chains_near_limit),
}


def check_code(code: str | None, place: str = "") -> None:
    """Raise InputError for a code that no problem has."""
    if code is not None and code not in CODES:
        hint = suggestion(code, CODES) or f"; the codes are {', '.join(CODES)}"
        raise InputError(f"no problem has the code '{code}'{hint}", place)


def opening_case(document: Document, recording: Recording) -> Work[Case]:
    """All that the finders read: the run's history, the log's audit and the expectations' verdicts."""
    history = yield from tracing(recording, document.observed)
    audit = yield from auditing(document)
    evidence = None if audit is None else audit.evidence
    verdicts = []
    for expectation in document.checks.expectations:
        verdicts.append(judge(expectation, recording, history, evidence))
        yield None
    skipped = sum(verdict.outcome == "skipped" for verdict in verdicts)
    ignored = ignored_eliminations(recording.match, recording.derived(left_out_of))
    if audit is None:
        return Case(document, recording, history, verdicts, None, ignored or None)
    unchecked = [*ignored, *audit.unchecked]
    if skipped:
        unchecked.append(Unchecked(counted(skipped, "expectation"), "skipped", "Checks says why."))
    return Case(document, recording, history, verdicts, audit, unchecked)


def running_case(document: Document, with_loot: bool = True, previous: Recording | None = None) -> Work[Case]:
    """Run a document. Without loot, which is far quicker, only the flow of the recording means anything."""
    flows: list[Recording] = []
    work = simulating(document.match, previous, None if with_loot else flows.append)
    try:
        while not flows:
            yield next(work)
    except StopIteration as done:
        flows.append(done.value)
    return (yield from opening_case(document, flows[-1]))


def finding(case: Case, codes: Iterable[str] = CODES) -> Work[list[Problem]]:
    """The problems with these codes, repeats grouped: the gravest first, then the earliest."""
    wanted = list(codes)
    groups: dict[object, tuple[Problem, list[Cursor]]] = {}
    for finder in dict.fromkeys(CODES[code].finder for code in wanted):
        for found in finder(case):
            if found is not None and found.code in wanted:
                found = with_own_severity(found, case.document)
                groups.setdefault(found.identity, (found, []))[1].extend(found.places)
            yield None
    return ranked(replace(first, repeats=tuple(places[1:])) for first, places in groups.values())


def with_own_severity(problem: Problem, document: Document) -> Problem:
    """As grave as the document says that its code is, if it says."""
    severity = document.checks.severities.get(problem.code)
    return problem if severity is None else replace(problem, severity=severity)


def ranked(problems: Iterable[Problem]) -> list[Problem]:
    """The gravest first, then the earliest."""
    return sorted(problems, key=lambda problem: (SEVERITIES.index(problem.severity), problem.cursor.tick))
