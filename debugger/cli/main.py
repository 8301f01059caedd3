"""The `matchscope` command: finds the subcommand and turns bad input into exit status 2."""

import gc
import io
import os
import sys
from importlib import import_module
from pathlib import Path

from debugger.model.basics.errors import InputError
from debugger.version import __version__

# Each is the function `command` of the module in `cli.commands`, imported only when it is asked for.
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
    if getattr(sys, "frozen", False):
        import_module("multiprocessing").freeze_support()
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
    # Spares the last collection, which would walk every module for nothing.
    gc.freeze()
    sys.exit(status)


def invoke(arguments: list[str]) -> int:
    """Run one command line and return its exit status."""
    try:
        return _dispatch(arguments)
    except InputError as error:
        print(f"matchscope: {error}", file=sys.stderr)
        return 2
    except SystemExit as done:
        return done.code if isinstance(done.code, int) else 0


def _dispatch(arguments: list[str]) -> int:
    first = arguments[0] if arguments else ""
    if first == "--version":
        print(f"matchscope {__version__}")
    elif first in COMMANDS:
        _parse_and_run([first], arguments)
    elif first in ("--help", "-h"):
        _parse_and_run(list(COMMANDS), arguments)
    elif len(arguments) > 1 or first.startswith("-"):
        _parse_and_run(["open"], ["open", *arguments])
    else:
        from debugger.cli.launch import launch

        return launch(Path(first) if first else None)
    return 0


def _parse_and_run(names: list[str], arguments: list[str]) -> None:
    import typer

    application = typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    application.callback(help=_HELP)(lambda: None)
    for name in names:
        application.command(name)(import_module(f"debugger.cli.commands.{COMMANDS[name]}").command)
    application(args=arguments, prog_name="matchscope")
