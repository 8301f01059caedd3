"""The `matchscope` command: finds the subcommand and turns bad input into exit status 2."""

import ctypes
import gc
import io
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Literal, assert_never, get_args

from debugger.model.basics.direction import left_to_right
from debugger.model.basics.errors import InputError, refusing_without_memory
from debugger.version import __version__

Command = Literal[
    "open", "run", "screenshot", "import", "tags", "check", "minimize", "explore", "sweep", "goals", "table"
]
COMMANDS: tuple[Command, ...] = get_args(Command)
_HELP = "A debugger and editor for Unreal match rules. With no command, `matchscope [FILE]` opens the window."
_ERROR_ICON = 0x10


def main() -> None:
    if getattr(sys, "frozen", False):
        from multiprocessing import freeze_support

        freeze_support()
    for stream in (sys.stdout, sys.stderr):
        # Windows would write its code page to a pipe, and fail on names outside it.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if sys.argv[1:2] == ["run"]:
        # One run leaves next to nothing to collect, and looking through a long file's records is slow.
        gc.disable()
    try:
        status = invoke(sys.argv[1:])
        if sys.stdout is not None:
            sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 0
    # Spares the last collection, which would walk every module for nothing.
    gc.freeze()
    sys.exit(status)


def invoke(arguments: list[str]) -> int:
    """Run one command line and return its exit status."""
    try:
        with refusing_without_memory():
            return _dispatch(arguments)
    except InputError as error:
        _complain(left_to_right(str(error)))
        return 2
    except SystemExit as done:
        return done.code if isinstance(done.code, int) else 0


def _complain(text: str) -> None:
    if sys.platform == "win32" and sys.stderr is None:
        # `matchscope-window` has no console to write to.
        ctypes.windll.user32.MessageBoxW(None, text, "Matchscope", _ERROR_ICON)
    else:
        print(f"matchscope: {text}", file=sys.stderr)


def _dispatch(arguments: list[str]) -> int:
    first = arguments[0] if arguments else ""
    if first == "--version":
        print(f"matchscope {__version__}")
    elif first in COMMANDS:
        _parse_and_run([name for name in COMMANDS if name == first], arguments)
    elif first in ("--help", "-h"):
        _parse_and_run(list(COMMANDS), arguments)
    elif len(arguments) > 1 or first.startswith("-"):
        _parse_and_run(["open"], ["open", *arguments])
    else:
        from debugger.cli.launch import launch

        return launch(Path(first) if first else None)
    return 0


def _parse_and_run(names: list[Command], arguments: list[str]) -> None:
    import typer

    application = typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    application.callback(help=_HELP)(lambda: None)
    for name in names:
        application.command(name)(_command(name))
    application(args=arguments, prog_name="matchscope")


def _command(name: Command) -> Callable[..., object]:
    """Only the command that is asked for is imported, so that each starts quickly."""
    match name:
        case "open":
            from debugger.cli.commands import open_window

            return open_window.command
        case "run":
            from debugger.cli.commands import run

            return run.command
        case "screenshot":
            from debugger.cli.commands import screenshot

            return screenshot.command
        case "import":
            from debugger.cli.commands import import_matches

            return import_matches.command
        case "tags":
            from debugger.cli.commands import tags

            return tags.command
        case "check":
            from debugger.cli.commands import check

            return check.command
        case "minimize":
            from debugger.cli.commands import minimize

            return minimize.command
        case "explore":
            from debugger.cli.commands import explore

            return explore.command
        case "sweep":
            from debugger.cli.commands import sweep

            return sweep.command
        case "goals":
            from debugger.cli.commands import goals

            return goals.command
        case "table":
            from debugger.cli.commands import table

            return table.command
    assert_never(name)
