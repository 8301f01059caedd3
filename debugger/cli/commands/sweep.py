"""`matchscope sweep`."""

from pathlib import Path
from typing import Annotated

import typer

from debugger.analysis.lab.measures import Measure, measure_named, measures_for, with_interval
from debugger.analysis.lab.population import (
    SAME_PLAY,
    caveats_of,
    describe_sample,
    host_bytes_of,
)
from debugger.analysis.lab.statistics import how_intervals
from debugger.analysis.lab.sweep import Sweep, sweep_csv, sweep_tree, sweeping
from debugger.analysis.lab.variations import check_sweep_size
from debugger.cli import common
from debugger.cli.batches import SeedsOption, cancellable, members_in, parse_vary
from debugger.cli.output import check_out, print_json, say, with_progress
from debugger.cli.sources import expand_paths
from debugger.formats.saving import write_atomically


def command(
    files: common.FilesArgument,
    vary: Annotated[
        list[str],
        typer.Option(metavar="NAME=VALUES", help="A,B,C or FROM:TO:STEP. Repeat it for every combination."),
    ],
    figures: Annotated[
        list[str] | None,
        typer.Option("--figure", metavar="NAME", help="List this figure. It can be repeated."),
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
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the figures as CSV.")] = None,
) -> None:
    """Run every combination of some values on every match. Ctrl+C cancels."""
    values = parse_vary(vary)
    check_sweep_size(values)
    if csv is not None:
        check_out(csv, rules, *expand_paths(files))
    with cancellable():
        options = common.import_options(rules, experience, players, frame_rate, columns, time_unit, where)
        members = members_in(files, match_number, options, seeds)
        measures = measures_for(members, host_bytes_of(members))
        chosen = [measure_named(measures, name) for name in figures or ()]
        result = with_progress(
            "Sweeping (Ctrl+C cancels)", sweeping(members, values, None, host_bytes_of(members))
        )
    if as_json:
        print_json(sweep_tree(result))
    else:
        say("\n".join(_report(result, chosen)))
    if csv is not None:
        write_atomically(csv, sweep_csv(result))


def _report(result: Sweep, chosen: list[Measure]) -> list[str]:
    telling = result.telling_measures()
    measures = chosen or [measure for measure in telling if measure.is_main] or telling
    table = [[*result.vary, *(measure.title for measure in measures)]]
    for row in result.rows:
        figures = (with_interval(row.figures[measure.key], measure.text) for measure in measures)
        table.append([*(result.value_text(*varied) for varied in row.values.items()), *figures])
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = ["  ".join(map(str.rjust, line, widths)) for line in table]
    how = f", {how_intervals(len(result.members))}. Counts are means a match" if result.members[1:] else ""
    return [
        *lines,
        "",
        f"{describe_sample(result.members)}{how}.",
        "Accolades are shares of kills. --json and --csv give every figure.",
        *caveats_of(result.members, result.vary),
        *result.caveats(measures),
        SAME_PLAY,
    ]
