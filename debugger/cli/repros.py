"""What `minimize` and `explore` share: their option, and how a repro is handed over."""

from pathlib import Path
from typing import Annotated

import typer

from debugger.analysis.describe import describe_action
from debugger.analysis.reports.junit import problem_line
from debugger.analysis.repro.minimise import Repro
from debugger.cli.output import say
from debugger.formats.saving import save_document
from debugger.model.basics.wording import counted, listed_clock

_MOST_INPUTS_SHOWN = 20

OutOption = Annotated[Path, typer.Option("--out", metavar="FILE", help="The match file to write.")]


def hand_over(repro: Repro, out: Path) -> None:
    """Save the repro, and print its problem and its inputs."""
    save_document(repro.document, out)
    match = repro.document.match
    say(problem_line(repro.problem, match.tick_rate))
    ending = f". {repro.caveat}" if repro.caveat else ", none of which can go."
    say(f"Wrote {out} with {counted(len(match.inputs), 'input')}{ending}")
    for written in match.inputs[:_MOST_INPUTS_SHOWN]:
        say(f"  {listed_clock(match.tick_of(written), match.tick_rate):9}  {describe_action(written)}")
    if len(match.inputs) > _MOST_INPUTS_SHOWN:
        say(f"  and {len(match.inputs) - _MOST_INPUTS_SHOWN:,} more")
