"""`matchscope goals`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from debugger.analysis.lab.goals.solving import Answer, solving
from debugger.analysis.lab.goals.telling import answer_tree, change_line, conflict_lines, range_line, verdict
from debugger.analysis.lab.measures import measures_for, with_interval
from debugger.analysis.lab.population import SAME_PLAY, describe_sample
from debugger.analysis.lab.statistics import how_intervals
from debugger.analysis.reports.solved import proposing_answer, question_of
from debugger.cli import common
from debugger.cli.batches import SeedsOption, cancellable, members_in, parse_vary
from debugger.cli.output import check_out, print_json, say, with_progress
from debugger.cli.sources import expand_paths
from debugger.formats.saving import write_atomically
from debugger.model.basics.errors import InputError
from debugger.model.basics.wording import listed


def command(
    files: common.FilesArgument,
    goals: Annotated[
        list[str] | None,
        typer.Option("--goal", metavar="GOAL", help="Such as 'rate_2 about 15%'. Repeat it for each goal."),
    ] = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME[=VALUES]", help="A number that may change, with A,B,C or FROM:TO:STEP."),
    ] = None,
    host_bytes: Annotated[
        int | None, typer.Option(metavar="N", help="A host's size, for goals in bytes.")
    ] = None,
    seeds: SeedsOption = None,
    match_number: common.MatchOption = None,
    rules: common.RulesOption = None,
    experience: common.ExperienceOption = None,
    players: common.PlayersOption = None,
    frame_rate: common.FrameRateOption = None,
    columns: common.ColumnOption = None,
    time_unit: common.TimeUnitOption = None,
    where: common.WhereOption = None,
    as_json: common.JsonOption = False,
    proposal: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a proposal as HTML.")
    ] = None,
    list_figures: Annotated[
        bool, typer.Option("--figures", help="Only list the figures that goals can name.")
    ] = False,
) -> None:
    """Find the values that meet several goals at once. The status is 1 if none do."""
    values = parse_vary(vary or [], needs_values=False)
    if proposal is not None:
        check_out(proposal, rules, *expand_paths(files))
    with cancellable():
        options = common.import_options(rules, experience, players, frame_rate, columns, time_unit, where)
        members = members_in(files, match_number, options, seeds)
        question = question_of(members, goals or [], values, host_bytes)
        if list_figures:
            measures = measures_for(members, question.host_bytes)
            width = max(len(measure.key) for measure in measures)
            say("\n".join(f"{measure.key:{width}}  {measure.title}" for measure in measures))
            return
        if not question.goals:
            raise InputError("state a goal with --goal; --figures lists what it can be about")
        answer = with_progress("Solving (Ctrl+C cancels)", solving(members, question))
        if as_json:
            print_json(answer_tree(answer))
        else:
            say("\n".join(_report(answer)))
        if proposal is not None:
            source = listed((path.absolute().name for path in files), 3)
            source += f", under the rules of {rules.name}" if rules else ""
            work = proposing_answer(answer, source, question.host_bytes)
            write_atomically(proposal, with_progress("Charting (Ctrl+C cancels)", work))
    if not answer.is_met:
        raise typer.Exit(1)


def _report(answer: Answer) -> Iterator[str]:
    trial = answer.trial
    yield verdict(answer)
    yield from conflict_lines(answer)
    yield ""
    for part in answer.parts:
        for name in part.table.axes:
            yield f"  {change_line(trial, name)}. {range_line(answer, part, name)}"
    yield ""
    for target in trial.targets:
        measure = target.measure
        now = with_interval(measure.over(trial.after), measure.text)
        was = measure.text(measure.value(trial.before))
        yield f"  {'met   ' if trial.is_met(target) else 'MISSED'}  {target.text}: {now}, was {was}"
    yield ""
    how = f", {how_intervals(len(trial.members))}" if trial.members[1:] else ""
    yield f"{describe_sample(trial.members)}{how}."
    yield from trial.caveats
    yield SAME_PLAY
