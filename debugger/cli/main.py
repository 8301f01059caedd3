"""The `matchscope` command: finds the subcommand and turns bad input into exit status 2."""

import io
import multiprocessing
import os
import sys
from importlib import import_module

import typer

from debugger.model.errors import InputError
from debugger.version import __version__

# Each is the function `command` of the module in `debugger.cli`, imported only when it is asked for.
COMMANDS = {
    "open": "open_window",
    "run": "run",
    "screenshot": "screenshot",
    "import": "import_matches",
    "tags": "tags",
    "check": "check",
    "minimize": "minimize",
    "explore": "explore",
    "sweep": "sweep",
}
_HELP = "A debugger and editor for Unreal match rules. With no command, `matchscope [FILE]` opens the window."


def main() -> None:
    multiprocessing.freeze_support()
    for stream in (sys.stdout, sys.stderr):
        # Windows would write its code page to a pipe, and fail on names outside it.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        status = invoke(sys.argv[1:])
        if sys.stdout is not None:
            sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 0
    sys.exit(status)


def invoke(arguments: list[str]) -> int:
    """Run one command line and return its exit status."""
    first = arguments[0] if arguments else ""
    if first == "--version":
        print(f"matchscope {__version__}")
        return 0
    if first not in (*COMMANDS, "--help", "-h"):
        first, arguments = "open", ["open", *arguments]
    try:
        _application([first] if first in COMMANDS else list(COMMANDS))(args=arguments, prog_name="matchscope")
    except InputError as error:
        print(f"matchscope: {error}", file=sys.stderr)
        return 2
    except SystemExit as done:
        return done.code if isinstance(done.code, int) else 0
    return 0


def _application(names: list[str]) -> typer.Typer:
    application = typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    application.callback(help=_HELP)(lambda: None)
    for name in names:
        application.command(name)(import_module(f"debugger.cli.{COMMANDS[name]}").command)
    return application
