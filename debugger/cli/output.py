"""Where a command writes: results to standard output or a file, and the rest to standard error."""

import json
import sys
from pathlib import Path
from typing import TypeVar

import msgspec

from debugger.formats.saving import check_writable
from debugger.model.basics.direction import left_to_right
from debugger.model.basics.errors import InputError
from debugger.model.basics.work import Work

T = TypeVar("T")


def say(text: str) -> None:
    """Print for a person to read. No name in it can reverse its line."""
    print(left_to_right(text), flush=True)


def remark(text: str) -> None:
    """Say something without spoiling the output that a script reads."""
    print(left_to_right(text), file=sys.stderr)


def print_json(result: object) -> None:
    """In ASCII, with other letters escaped, since PowerShell decodes a pipe in the console's code page."""
    print(json.dumps(msgspec.to_builtins(result, str_keys=True)))


def with_progress(title: str, work: Work[T]) -> T:
    """Do a batch or a search, with a bar if a person is watching."""
    from debugger.analysis.lab.batch import wait_for

    if sys.stderr is None or not sys.stderr.isatty():
        return wait_for(work)
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(title, total=1)
        return wait_for(work, lambda share: bar.update(task, completed=share))


def check_out(out: Path, *sources: Path | None) -> None:
    """Refuse now what would only fail, or do harm, after the work."""
    check_writable(out)
    if any(source is not None and _is_same_file(out, source) for source in sources):
        raise InputError(
            "writing it would replace the file that it comes from; choose another name", file=str(out)
        )


def _is_same_file(first: Path, second: Path) -> bool:
    try:
        return first.samefile(second)
    except OSError:
        return False
