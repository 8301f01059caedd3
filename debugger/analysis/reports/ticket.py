"""A problem as a Markdown ticket."""

import re
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from debugger.analysis.checks.problems.problem import Problem
from debugger.analysis.describe import describe_action, describe_observer
from debugger.formats.matchfile.codec import format_document
from debugger.formats.saving import save_document, write_atomically
from debugger.model.basics.errors import InputError
from debugger.model.basics.wording import clock, counted, number
from debugger.model.document.document import Document
from debugger.model.document.inputs import Input, StartPhase
from debugger.model.document.match import Match
from debugger.version import __version__

MOST_STEPS = 40
_REPRO_FILE, _PICTURE_FILE = "repro.match.json", "picture.png"
_MOST_OBSERVERS = 10
_LONGEST_FILE_SHOWN = 4_000
# Besides Markdown's own signs: what trackers turn into mentions, references, emoji, links and formulas.
_MARKUP = re.compile(r"[\\`*_\[\]<>#|~&!@$]|:(?=[/\w+-]+:|//)|(?<=www)\.")
_LEADING_MARKUP = re.compile(r"^(\d*)([-+=]|(?<=\d)[.)])")


def as_text(text: str) -> str:
    """Markdown that shows `text` as typed, on one line."""
    flat = " ".join("".join(sign if sign.isprintable() else " " for sign in text).split())
    return _LEADING_MARKUP.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", flat))


def ticket(document: Document, problem: Problem, beside_files: bool = False) -> str:
    """Beside its files it links to the picture and the repro; alone, it holds a short repro itself."""
    match, times = document.match, len(problem.places)
    when = f"At {clock(problem.cursor.tick, match.tick_rate)} (tick {problem.cursor.tick:,})"
    source = document.observed.source if document.observed else ""
    names = filter(None, (match.name, "" if source in match.name else f"from {source}"))
    parts = [
        f"# {as_text(problem.title)}",
        " · ".join((f"`{problem.code}`", problem.severity, *map(as_text, names))),
        "## Steps",
        _steps(match, problem),
        "## Expected",
        as_text(problem.expected),
        "## Actual",
        f"{when}{f', the first of {times:,} times' if times > 1 else ''}:",
        as_text(problem.cause.rpartition("\nActual: ")[2]),
        f"![The window at that tick]({_PICTURE_FILE})" if beside_files else "",
        "## Likely fix",
        as_text(problem.fix),
        "## Rules",
        _rules(match),
        *_repro(document, _REPRO_FILE if beside_files else ""),
        "## Version",
        f"Matchscope {__version__}",
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _steps(match: Match, problem: Problem) -> str:
    due = (i for i in match.inputs if not i.muted and match.tick_of(i) <= problem.cursor.tick)
    inputs = sorted(due, key=match.tick_of)
    steps = [] if match.traffic.is_empty else [f"Play the file's generated traffic (seed {match.seed})."]
    if len(inputs) > MOST_STEPS:
        steps.append(f"Run the first {counted(len(inputs) - MOST_STEPS, 'input')} of the match file.")
    steps += [
        f"At {clock(match.tick_of(written), match.tick_rate)}, {as_text(_step(written))}."
        for written in inputs[-MOST_STEPS:]
    ]
    if not inputs or match.tick_of(inputs[-1]) < problem.cursor.tick:
        steps.append(f"Wait until {clock(problem.cursor.tick, match.tick_rate)}.")
    return "\n".join(f"{place}. {step}" for place, step in enumerate(steps, 1))


def _step(action: Input) -> str:
    nested = action.nested if isinstance(action, StartPhase) else ()
    return describe_action(action) + "".join(f"; as it cancels {n.cancelling}, {_step(n.do)}" for n in nested)


def _rules(match: Match) -> str:
    limit = number(match.chains.chain_time_limit, 6)
    lines = [f"Phase rule {match.phases.rule}, ChainTimeLimit {limit} s, {match.tick_rate} ticks a second"]
    lines += [
        f"Observer {place}: {as_text(describe_observer(observer))}"
        for place, observer in enumerate(match.observers[:_MOST_OBSERVERS], 1)
    ]
    if len(match.observers) > _MOST_OBSERVERS:
        lines.append(f"{counted(len(match.observers) - _MOST_OBSERVERS, 'more observer')} in the match file")
    return "\n".join(f"- {line}" for line in lines)


def _repro(document: Document, file: str) -> list[str]:
    if file:
        return ["## Repro", f"Open [{file}]({file}) in Matchscope, or run `matchscope check {file}`."]
    if len(document.match.inputs) > MOST_STEPS:
        return []
    text = format_document(replace(document, notes=Document().notes))
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    shown = f"Save this as `repro.match.json` and open it in Matchscope.\n\n{fence}json\n{text}{fence}"
    return ["## Repro", shown] if len(text) <= _LONGEST_FILE_SHOWN else []


def save_report(document: Document, problem: Problem, picture: bytes, parent: Path) -> Path:
    """Make a new folder in `parent` with the ticket, the picture and the repro, and return it."""
    names = (problem.code if number == 1 else f"{problem.code}-{number}" for number in count(1))
    folder = next(parent / name for name in names if not (parent / name).exists())
    try:
        folder.mkdir()
    except OSError as error:
        raise InputError(f"it could not be made: {error.strerror}", file=str(folder)) from None
    save_document(document, folder / _REPRO_FILE)
    write_atomically(folder / _PICTURE_FILE, picture)
    write_atomically(folder / "ticket.md", ticket(document, problem, beside_files=True).encode())
    return folder
