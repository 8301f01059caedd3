"""`matchscope check`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from debugger.analysis.checks.batch import (
    Checked,
    Checker,
    checking_here,
    checking_in_workers,
    groups_of,
    summary_of,
    total_bytes,
    unchecked_summary,
)
from debugger.analysis.checks.problems.problem import SEVERITIES
from debugger.analysis.checks.sentences import describe_expectation
from debugger.analysis.lab.batch import wait_for
from debugger.analysis.lab.workers import core_count
from debugger.analysis.reports.junit import junit_xml, problem_line
from debugger.cli.common import (
    ColumnOption,
    ExperienceOption,
    FilesArgument,
    FrameRateOption,
    JsonOption,
    MatchOption,
    PlayersOption,
    RulesOption,
    TimeUnitOption,
    WhereOption,
    import_options,
)
from debugger.cli.output import check_out, print_json, remark, say
from debugger.cli.sources import expand_paths
from debugger.formats.saving import write_atomically
from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_SECONDS
from debugger.model.document.checks import Severity

# Below both, one process is done before others could start.
_FILES_WORTH_WORKERS = 100
_BYTES_WORTH_WORKERS = 20_000_000


def command(
    files: FilesArgument,
    rules: RulesOption = None,
    experience: ExperienceOption = None,
    players: PlayersOption = None,
    junit: Annotated[
        Path | None, typer.Option("--junit", metavar="XML", help="Write JUnit XML here.")
    ] = None,
    peers: Annotated[bool, typer.Option("--peers", help="Also run two peers and compare them.")] = False,
    fail_on: Annotated[
        str, typer.Option("--fail-on", metavar="error|warning|note", help="Fail on a problem this grave.")
    ] = "error",
    slack: Annotated[
        float | None,
        typer.Option("--slack", metavar="SECONDS", help="How far a logged start may be from its time."),
    ] = None,
    number: MatchOption = None,
    frame_rate: FrameRateOption = None,
    columns: ColumnOption = None,
    time_unit: TimeUnitOption = None,
    where: WhereOption = None,
    as_json: JsonOption = False,
) -> None:
    """Look for problems and test expectations; fail on an error.

    A match file tests its rules. Only a fresh log, held to a saved file with --rules, tests the game.
    """
    options = import_options(rules, experience, players, frame_rate, columns, time_unit, where)
    paths = expand_paths(files, options)
    if junit is not None:
        check_out(junit, rules, *paths)
    failing = _failing(fail_on)
    if slack is not None and not 0 <= slack <= MAX_SECONDS:
        raise InputError(f"the slack must be from 0 to {MAX_SECONDS:,} seconds", f"--slack {slack:g}")
    checker = Checker(options, number, peers, slack)
    results = _checked(checker, paths, is_quiet=as_json)
    if as_json and not all(result.refusal for result in results):
        print_json(_as_json(results))
    elif not as_json and len(results) > 1:
        summary = (summary_of(results, "\n  "), unchecked_summary(results))
        say("\n".join(filter(None, summary)))
    if junit is not None:
        write_atomically(junit, junit_xml(results, failing))
    refused = any(result.refusal for result in results)
    failed = any(problem.severity in failing for result in results for problem in result.problems)
    raise typer.Exit(2 if refused else int(failed))


def _failing(fail_on: str) -> tuple[Severity, ...]:
    for place, severity in enumerate(SEVERITIES, 1):
        if severity == fail_on.lower():
            return SEVERITIES[:place]
    raise InputError(f"use one of {', '.join(SEVERITIES)}", f"--fail-on {fail_on}")


def _checked(checker: Checker, paths: list[Path], is_quiet: bool) -> list[Checked]:
    """Report each match as it comes, and each remark once, since the files of a folder mostly share them."""
    results: list[Checked] = []
    said: set[str] = set()

    def take(result: Checked) -> None:
        results.append(result)
        for text in result.assumptions:
            if text not in said:
                said.add(text)
                remark(f"{result.file}{f'#{result.number}' * (result.total > 1)}: {text}")
        if result.refusal:
            remark(f"matchscope: {result.refusal}")
        elif not is_quiet:
            say("\n".join(_report(result)))

    is_much = len(paths) >= _FILES_WORTH_WORKERS or total_bytes(paths) >= _BYTES_WORTH_WORKERS
    checking = checking_in_workers if is_much and min(len(paths), core_count()) > 1 else checking_here
    wait_for(checking(checker, paths, take))
    return results


def _report(result: Checked) -> Iterator[str]:
    outcomes = [verdict.outcome for verdict in result.verdicts]
    held = f"; {outcomes.count('held')} of {len(outcomes)} expectations hold" if outcomes else ""
    skipped = f", {outcomes.count('skipped')} skipped" if "skipped" in outcomes else ""
    yield f"{result.name}: {result.verdict[0].lower()}{result.verdict[1:]}{held}{skipped}"
    for problem in result.problems:
        yield "  " + problem_line(problem, result.tick_rate).replace("\n", "\n      ")
        if problem.severity != "note":
            yield f"      Likely fix: {problem.fix}"
    for verdict in result.verdicts:
        if verdict.outcome == "skipped":
            yield f"  skipped: {describe_expectation(verdict.expectation)}. {verdict.actual}"


def _as_json(results: list[Checked]) -> dict[str, object]:
    problems = [
        {
            **_place(result),
            "code": problem.code,
            "severity": problem.severity,
            "tick": problem.cursor.tick,
            "message": problem.cause,
            "fix": problem.fix,
            "count": len(problem.places),
            "lines": problem.lines,
        }
        for result in results
        for problem in result.problems
    ]
    expectations = [
        {
            **_place(result),
            "expected": describe_expectation(verdict.expectation),
            "outcome": verdict.outcome,
            "actual": verdict.actual,
        }
        for result in results
        for verdict in result.verdicts
    ]
    assumptions = list(dict.fromkeys(text for result in results for text in result.assumptions))
    unchecked = [
        {**_place(result), "what": each.what, "why": each.why}
        for result in results
        for each in result.unchecked or ()
    ]
    groups = [
        {
            "code": group.code,
            "severity": group.severity,
            "title": group.title,
            "matches": list(map(_place, group.matches)),
        }
        for group in groups_of(results)
    ]
    return {
        "problems": problems,
        "expectations": expectations,
        "assumptions": assumptions,
        "not_checked": unchecked,
        "groups": groups,
        "summary": summary_of(results),
    }


def _place(result: Checked) -> dict[str, object]:
    return {"file": result.file, "match": result.number}
