"""`matchscope check`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from debugger.analysis.checks.peers import comparing_peers
from debugger.analysis.checks.problems.finding import finding, ranked, running_case
from debugger.analysis.checks.problems.problem import tally
from debugger.analysis.checks.problems.stated import peer_problem
from debugger.analysis.checks.sentences import describe_expectation
from debugger.analysis.reports.junit import Checked, junit_xml, problem_line
from debugger.cli.common import (
    ColumnOption,
    FilesArgument,
    FrameRateOption,
    JsonOption,
    MatchOption,
    RulesOption,
    TimeUnitOption,
    WhereOption,
    import_options,
)
from debugger.cli.output import check_out, print_json, remark
from debugger.cli.sources import Source, all_matches, blaming, expand_paths
from debugger.formats.importing import ImportOptions
from debugger.formats.saving import write_atomically
from debugger.model.basics.errors import InputError
from debugger.model.basics.work import finish


def command(
    files: FilesArgument,
    rules: RulesOption = None,
    junit: Annotated[
        Path | None, typer.Option("--junit", metavar="XML", help="Write JUnit XML here.")
    ] = None,
    peers: Annotated[bool, typer.Option("--peers", help="Also run two peers and compare them.")] = False,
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
    paths = expand_paths(files)
    if junit is not None:
        check_out(junit, rules, *paths)
    options, results = import_options(rules, frame_rate, columns, time_unit, where), []
    for path in paths:
        for result in _checking(path, number, options, peers):
            results.append(result)
            if result.refusal:
                remark(f"matchscope: {result.refusal}")
            elif not as_json:
                print("\n".join(_report(result)), flush=True)
    refused = any(result.refusal for result in results)
    if as_json and not all(result.refusal for result in results):
        print_json(_as_json(results))
    if junit is not None:
        write_atomically(junit, junit_xml(results))
    failed = any(problem.severity == "error" for result in results for problem in result.problems)
    raise typer.Exit(2 if refused else int(failed))


def _checking(path: Path, number: int | None, options: ImportOptions, peers: bool) -> Iterator[Checked]:
    """A bad file is one result among the others, so that it does not hide them."""
    try:
        for source in all_matches([path], number, options):
            with blaming(path):
                yield _checked(source, peers)
    except InputError as error:
        yield Checked(str(path), refusal=str(error))


def _checked(source: Source, peers: bool) -> Checked:
    case = finish(running_case(source.found.document))
    problems, recording = finish(finding(case)), case.recording
    if peers and all(problem.code != "peers-desync" for problem in problems):
        problems = ranked([*problems, peer_problem(recording, finish(comparing_peers(recording)))])
    return Checked(
        str(source.path),
        source.number,
        source.total,
        recording.match.tick_rate,
        problems,
        case.verdicts,
        assumptions=source.found.remarks,
    )


def _report(result: Checked) -> Iterator[str]:
    outcomes = [verdict.outcome for verdict in result.verdicts]
    held = f"; {outcomes.count('held')} of {len(outcomes)} expectations hold" if outcomes else ""
    skipped = f", {outcomes.count('skipped')} skipped" if "skipped" in outcomes else ""
    yield f"{result.name}: {tally(result.problems, ', ').lower()}{held}{skipped}"
    for problem in result.problems:
        yield "  " + problem_line(problem, result.tick_rate).replace("\n", "\n      ")
        if problem.severity != "note":
            yield f"      Likely fix: {problem.fix}"


def _as_json(results: list[Checked]) -> dict[str, object]:
    problems = [
        {
            "file": result.file,
            "match": result.number,
            "code": problem.code,
            "severity": problem.severity,
            "tick": problem.cursor.tick,
            "message": problem.cause,
            "fix": problem.fix,
            "count": len(problem.places),
        }
        for result in results
        for problem in result.problems
    ]
    expectations = [
        {
            "file": result.file,
            "match": result.number,
            "expected": describe_expectation(verdict.expectation),
            "outcome": verdict.outcome,
            "actual": verdict.actual,
        }
        for result in results
        for verdict in result.verdicts
    ]
    assumptions = list(dict.fromkeys(text for result in results for text in result.assumptions))
    return {"problems": problems, "expectations": expectations, "assumptions": assumptions}
