"""`matchscope [FILE]`."""

from pathlib import Path
from typing import Annotated

import typer

from debugger.cli.common import AtOption, MatchOption, check_time
from debugger.cli.display import require_display
from debugger.model.errors import InputError


def command(
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="With none, a sample opens.")] = None,
    at: AtOption = None,
    number: MatchOption = None,
) -> None:
    """Open the window. The word `open` can be left out."""
    check_time(at)
    if file is not None and not file.exists():
        raise InputError("there is no such file or command; see `matchscope --help`", file=str(file))
    require_display()
    from debugger.views.application import run_window

    raise typer.Exit(run_window(file, number, at))
