"""`matchscope table`."""

import codecs
import sys
from pathlib import Path
from typing import Annotated

import typer

from debugger.analysis.left_out import left_out_of
from debugger.analysis.reports.tables import TABLES, table_named
from debugger.cli import common
from debugger.cli.output import check_out, remark
from debugger.cli.sources import blaming, one_match
from debugger.formats.csv_export import writing_csv
from debugger.formats.saving import write_atomically
from debugger.model.basics.work import finish
from debugger.model.engine.engine import tuned
from debugger.model.recording.recorder import simulate


def command(
    file: common.FileArgument,
    name: Annotated[str, typer.Argument(metavar="NAME", help=f"One of {', '.join(TABLES)}.")],
    settings: common.SetOption = None,
    out: Annotated[
        Path | None, typer.Option("--out", metavar="CSV", help="Write it here, ready for Excel.")
    ] = None,
    number: common.MatchOption = None,
    rules: common.RulesOption = None,
    experience: common.ExperienceOption = None,
    players: common.PlayersOption = None,
    frame_rate: common.FrameRateOption = None,
    columns: common.ColumnOption = None,
    time_unit: common.TimeUnitOption = None,
    where: common.WhereOption = None,
) -> None:
    """Simulate a match and print one of its tables as CSV."""
    rows_of = table_named(name)
    if out is not None:
        check_out(out, file, rules)
    options = common.import_options(rules, experience, players, frame_rate, columns, time_unit, where)
    found = one_match(file, number, options)
    with blaming(file):
        recording = simulate(tuned(found.document.match, common.parse_settings(settings)))
    for text in recording.derived(left_out_of).sentences():
        remark(f"{file}: {text}")
    content = finish(writing_csv(rows_of(recording)))
    if out is not None:
        write_atomically(out, content)
    else:
        # The mark that Excel needs would spoil a script's first header. The stream ends its own lines.
        sys.stdout.write(content.removeprefix(codecs.BOM_UTF8).decode().replace("\r\n", "\n"))
