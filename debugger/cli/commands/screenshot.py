"""`matchscope screenshot`."""

import re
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
from debugger.cli.display import use_no_display
from debugger.cli.output import check_out
from debugger.cli.sources import blaming, one_match
from debugger.formats.bundled import FIRST_SAMPLE, sample_path
from debugger.formats.saving import write_atomically
from debugger.model.basics.errors import InputError

_SIDES = range(400, 8001)


def command(
    out: Annotated[Path, typer.Option("--out", metavar="PNG", help="The picture to write.")],
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="With none, a sample.")] = None,
    at: AtOption = None,
    number: MatchOption = None,
    size: Annotated[str, typer.Option(metavar="WxH", help="In pixels.")] = "1600x940",
    theme: Annotated[str, typer.Option(metavar="dark|light")] = "dark",
    layout: Annotated[str, typer.Option(metavar="Design|QA|Tuning")] = "Design",
    rules: RulesOption = None,
    experience: ExperienceOption = None,
    players: PlayersOption = None,
    frame_rate: FrameRateOption = None,
    columns: ColumnOption = None,
    time_unit: TimeUnitOption = None,
    where: WhereOption = None,
) -> None:
    """Draw the window to a PNG file. This needs no display."""
    check_time(at)
    sides = re.fullmatch(r"(\d{1,5})x(\d{1,5})", size.lower())
    if sides is None or int(sides[1]) not in _SIDES or int(sides[2]) not in _SIDES:
        raise InputError(
            f"write it as 1600x940, each side from {_SIDES[0]} to {_SIDES[-1]}", f"--size {size}"
        )
    path = file or sample_path(FIRST_SAMPLE)
    check_out(out, path, rules)
    options = import_options(rules, experience, players, frame_rate, columns, time_unit, where)
    found = one_match(path, number, options)
    use_no_display()
    from debugger.views.application import draw_window
    from debugger.views.frame.dock import LAYOUTS
    from debugger.views.kit.theme import THEMES

    theme = _one_of("--theme", theme, list(THEMES))
    layout = _one_of("--layout", layout, list(LAYOUTS))
    with blaming(path):
        picture = draw_window(found, at, (int(sides[1]), int(sides[2])), theme, layout, str(path))
    write_atomically(out, picture)


def _one_of(option: str, given: str, choices: list[str]) -> str:
    for choice in choices:
        if choice.casefold() == given.casefold():
            return choice
    raise InputError(f"use one of {', '.join(choices)}", f"{option} {given}")
