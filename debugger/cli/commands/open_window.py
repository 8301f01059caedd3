"""`matchscope [FILE]`."""

from pathlib import Path
from typing import Annotated

import typer

from debugger.cli.common import (
    AtOption,
    ColumnOption,
    ExperienceOption,
    FrameRateOption,
    MatchOption,
    PlayersOption,
    RulesOption,
    TimeUnitOption,
    WhereOption,
    check_time,
    import_options,
)
from debugger.cli.launch import launch
from debugger.model.basics.errors import InputError


def command(
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="With none, a sample opens.")] = None,
    at: AtOption = None,
    number: MatchOption = None,
    follow: Annotated[
        bool, typer.Option("--follow", help="Keep reading a log as the game writes it.")
    ] = False,
    rules: RulesOption = None,
    experience: ExperienceOption = None,
    players: PlayersOption = None,
    frame_rate: FrameRateOption = None,
    columns: ColumnOption = None,
    time_unit: TimeUnitOption = None,
    where: WhereOption = None,
) -> None:
    """Open the window. The word `open` can be left out."""
    check_time(at)
    options = import_options(rules, experience, players, frame_rate, columns, time_unit, where)
    if follow and (file is None or at is not None or number is not None):
        raise InputError(
            "name a log, and leave out --at and --match: it shows the end of the last", "--follow"
        )
    raise typer.Exit(launch(file, number, at, options, follow))
