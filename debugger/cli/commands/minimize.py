"""`matchscope minimize`."""

from typing import Annotated

import typer

from debugger.analysis.checks.problems.finding import check_code, finding, running_case
from debugger.analysis.repro.minimise import minimising
from debugger.cli.common import (
    ExperienceOption,
    FileArgument,
    MatchOption,
    PlayersOption,
    RulesOption,
    import_options,
)
from debugger.cli.output import check_out, with_progress
from debugger.cli.repros import OutOption, hand_over
from debugger.cli.sources import blaming, one_match
from debugger.model.basics.errors import InputError
from debugger.model.basics.work import finish

CodeOption = Annotated[
    str | None,
    typer.Option("--problem", metavar="CODE", help="The problem to keep; by default the first error."),
]


def command(
    file: FileArgument,
    out: OutOption,
    code: CodeOption = None,
    rules: RulesOption = None,
    experience: ExperienceOption = None,
    players: PlayersOption = None,
    number: MatchOption = None,
) -> None:
    """Cut inputs until none can go without losing the problem."""
    check_code(code, "--problem")
    check_out(out, file, rules)
    document = one_match(file, number, import_options(rules, experience, players)).document
    with blaming(file):
        case = finish(running_case(document))
        problems = finish(finding(case))
        wanted = [p for p in problems if (p.severity == "error" if code is None else p.code == code)]
        if not wanted:
            others = ", ".join(dict.fromkeys(problem.code for problem in problems))
            raise InputError(f"the match has no {code or 'error'}" + (f"; it has {others}" if others else ""))
        repro = with_progress("Minimising", minimising(case, wanted[0]))
    hand_over(repro, out)
