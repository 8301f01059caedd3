"""What `minimize` and `explore` share: their options, their progress bar and how a repro is handed over."""

import sys
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from debugger.analysis.describe import describe_action
from debugger.analysis.junit import problem_line
from debugger.analysis.minimise import Repro
from debugger.analysis.wording import clock, counted
from debugger.formats.saving import save_document
from debugger.model.errors import InputError
from debugger.model.work import Work

T = TypeVar("T")
_MOST_INPUTS_SHOWN = 20

OutOption = Annotated[Path, typer.Option("--out", metavar="FILE", help="The match file to write.")]


def check_out(out: Path, *sources: Path | None) -> None:
    """Refuse now what would only fail, or do harm, after the search."""
    if not out.resolve().parent.is_dir():
        raise InputError("its folder does not exist", file=str(out))
    if any(
        source is not None and source.exists() and out.exists() and out.samefile(source) for source in sources
    ):
        raise InputError(
            "the repro would replace the file that it comes from; choose another name", file=str(out)
        )


def with_progress(title: str, work: Work[T]) -> T:
    """Not `finish`, which pauses the garbage collector: thousands of runs must be freed on the way."""
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task(title, total=1)
        while True:
            try:
                if (share := next(work)) is not None:
                    bar.update(task, completed=share)
            except StopIteration as done:
                result: T = done.value
                return result


def hand_over(repro: Repro, out: Path) -> None:
    save_document(repro.document, out)
    match = repro.document.match
    print(problem_line(repro.problem, match.tick_rate))
    print(f"Wrote {out} with {counted(len(match.inputs), 'input')}, none of which can go.")
    for written in match.inputs[:_MOST_INPUTS_SHOWN]:
        print(f"  {clock(match.tick_of(written), match.tick_rate)}  {describe_action(written)}")
    if len(match.inputs) > _MOST_INPUTS_SHOWN:
        print(f"  and {len(match.inputs) - _MOST_INPUTS_SHOWN:,} more")
