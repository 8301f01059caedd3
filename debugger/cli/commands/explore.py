"""`matchscope explore`."""

from typing import Annotated

import typer

from debugger.analysis.checks.problems.finding import running_case
from debugger.analysis.repro.explore import DEFAULT_DEPTH, DEFAULT_RUNS, Search, check_search, exploring
from debugger.analysis.repro.minimise import minimising
from debugger.cli.common import (
    ExperienceOption,
    FileArgument,
    MatchOption,
    PlayersOption,
    RulesOption,
    import_options,
)
from debugger.cli.output import check_out, say, with_progress
from debugger.cli.repros import OutOption, hand_over
from debugger.cli.sources import blaming, one_match
from debugger.model.basics.errors import InputError
from debugger.model.basics.work import finish


def command(
    file: FileArgument,
    out: OutOption,
    code: Annotated[
        str | None, typer.Option("--problem", metavar="CODE", help="What to look for; by default any error.")
    ] = None,
    starts: Annotated[
        list[str] | None,
        typer.Option("--start", metavar="TAG", help="Force only these phases to start."),
    ] = None,
    ends: Annotated[
        list[str] | None, typer.Option("--end", metavar="TAG", help="Also allow this phase to be ended.")
    ] = None,
    eliminations: Annotated[
        bool, typer.Option("--eliminations", help="Allow eliminations even if no rule hears them.")
    ] = False,
    play_only: Annotated[bool, typer.Option("--play-only", help="Start no phase by force.")] = False,
    earliest: Annotated[
        float, typer.Option("--from", metavar="SECONDS", help="Add nothing before this.")
    ] = 0.0,
    latest: Annotated[
        float | None, typer.Option("--to", metavar="SECONDS", help="Add nothing after this.")
    ] = None,
    depth: Annotated[
        int, typer.Option("--depth", metavar="N", help="The most inputs to add.")
    ] = DEFAULT_DEPTH,
    runs: Annotated[int, typer.Option("--runs", metavar="N", help="The most runs to try.")] = DEFAULT_RUNS,
    rules: RulesOption = None,
    experience: ExperienceOption = None,
    players: PlayersOption = None,
    number: MatchOption = None,
) -> None:
    """Keep the rules and add inputs until an error appears; fail if one does."""
    if play_only and (starts or ends):
        raise InputError("--play-only forces no phase, so it cannot go with --start or --end")
    search = Search(
        () if play_only else tuple(starts) if starts else None,
        tuple(ends or ()),
        eliminations,
        earliest,
        latest,
        code,
        depth,
        runs,
    )
    check_search(search)
    check_out(out, file, rules)
    document = one_match(file, number, import_options(rules, experience, players)).document
    with blaming(file):
        result = with_progress("Exploring", exploring(finish(running_case(document)), search))
        repro = result.repro
        if repro is not None:
            say(result.coverage)
        else:
            say(f"No {'new ' * bool(result.known)}{code or 'error'} was found. {result.coverage}")
        if repro is None and result.known:
            say("The match has this one as it is:")
            repro = with_progress("Minimising", minimising(result.start, result.known[0]))
    if repro is not None:
        hand_over(repro, out)
        raise typer.Exit(1)
