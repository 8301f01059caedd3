"""A problem as a Markdown ticket."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import count, groupby
from pathlib import Path

from msgspec.structs import replace

from debugger.analysis.checks.problems.problem import Problem
from debugger.analysis.describe import describe_action, describe_observer
from debugger.analysis.left_out import left_out_by_running
from debugger.analysis.logs.audit import auditing, ignored_eliminations
from debugger.analysis.reports.excerpts import excerpts
from debugger.formats.matchfile.codec import format_document
from debugger.formats.saving import save_document, write_atomically
from debugger.model.basics.errors import InputError
from debugger.model.basics.wording import clock, clock_and_tick, counted, listed, number, seconds
from debugger.model.basics.work import finish
from debugger.model.document.document import Document
from debugger.model.document.flow_rules import Phase
from debugger.model.document.inputs import Elimination, Input, StartPhase
from debugger.model.document.match import Match
from debugger.version import __version__

MOST_STEPS = 40
_REPRO_FILE = "repro.match.json"
_PICTURE_FILE = "picture.png"
_MOST_OBSERVERS = 10
_LONGEST_RUN_LISTED = 5
_LONGEST_FILE_SHOWN = 4_000
# Besides Markdown's own signs: what trackers turn into mentions, references, emoji, links and formulas.
# An underscore inside a word, and a colon inside a time, mean nothing to them.
_MARKUP = re.compile(r"[\\`*\[\]<>#|~&!@$]|(?<![^\W_])_|_(?![^\W_])|:(?!\d\d:\d)(?=[/\w+-]+:|//)|(?<=www)\.")
_LEADING_MARKUP = re.compile(r"^(\d*)((?<!\d)[-+=]|(?<=\d)[.)](?= |$))")


def as_text(text: str) -> str:
    """Markdown that shows `text` as typed, on one line."""
    flat = " ".join("".join(sign if sign.isprintable() else " " for sign in text).split())
    return _LEADING_MARKUP.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", flat))


def ticket(document: Document, problem: Problem, beside_files: bool = False) -> str:
    """Beside its files it links to the picture and the repro; alone, it holds a short repro itself."""
    match = document.match
    times = len(problem.places)
    when = f"At {clock_and_tick(problem.cursor.tick, match.tick_rate)}"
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
        *_log(document, problem),
        "## Likely fix",
        as_text(problem.fix),
        "## Rules",
        _rules(match),
        *_unchecked(document),
        *_repro(document, _REPRO_FILE if beside_files else ""),
        "## Version",
        f"Matchscope {__version__}",
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _steps(match: Match, problem: Problem) -> str:
    due = (i for i in match.inputs if not i.muted and match.tick_of(i) <= problem.cursor.tick)
    inputs = sorted(due, key=match.tick_of)
    steps = [] if match.traffic.is_empty else [f"Play the file's generated traffic (seed {match.seed})."]
    told = list(_told(match, inputs, problem))
    if left_out := sum(size for _, size in told[:-MOST_STEPS]):
        steps.append(f"Run the first {counted(left_out, 'input')} of the match file.")
    steps += [step for step, _ in told[-MOST_STEPS:]]
    if not inputs or match.tick_of(inputs[-1]) < problem.cursor.tick:
        steps.append(f"Wait until {clock(problem.cursor.tick, match.tick_rate)}.")
    return "\n".join(f"{place}. {step}" for place, step in enumerate(steps, 1))


def _told(match: Match, inputs: list[Input], problem: Problem) -> Iterator[tuple[str, int]]:
    """Each step, with its number of inputs. A long run of eliminations is one step."""
    # These are about the gaps between the last few.
    is_about_gaps = problem.code.startswith(("chain-", "accolade-", "log-"))
    summed = len(inputs) - _LONGEST_RUN_LISTED * is_about_gaps

    def is_summed(pair: tuple[int, Input]) -> bool:
        return pair[0] < summed and isinstance(pair[1], Elimination)

    for are_kills, pairs in groupby(enumerate(inputs), is_summed):
        run = [written for _, written in pairs]
        times = [clock(match.tick_of(written), match.tick_rate) for written in run]
        if are_kills and len(run) > _LONGEST_RUN_LISTED:
            when = f"At {times[0]}" if times[0] == times[-1] else f"From {times[0]} to {times[-1]}"
            yield f"{when}, {as_text(_eliminations(run))}.", len(run)
        else:
            yield from ((f"At {at}, {as_text(_step(each))}.", 1) for at, each in zip(times, run, strict=True))


def _eliminations(run: list[Input]) -> str:
    counts = Counter(kill.instigator or "the world" for kill in run if isinstance(kill, Elimination))
    names = (f"{name} ({total:,})" if len(counts) > 1 else name for name, total in counts.most_common())
    return f"{counted(len(run), 'elimination')} by {listed(names)}"


def _step(action: Input) -> str:
    nested = action.nested if isinstance(action, StartPhase) else ()
    return describe_action(action) + "".join(f"; as it cancels {n.cancelling}, {_step(n.do)}" for n in nested)


def _rules(match: Match) -> str:
    limit = number(match.chains.chain_time_limit, 6)
    lines = [f"Phase rule {match.phases.rule}, ChainTimeLimit {limit} s, {match.tick_rate} ticks a second"]
    timed = [phase for phase in match.phases.tags if phase.duration is not None]
    lines += [as_text(_timer(phase)) for phase in timed[:_MOST_OBSERVERS]]
    if len(timed) > _MOST_OBSERVERS:
        lines.append(f"{counted(len(timed) - _MOST_OBSERVERS, 'more timer')} in the match file")
    lines += [
        f"Observer {place}: {as_text(describe_observer(observer))}"
        for place, observer in enumerate(match.observers[:_MOST_OBSERVERS], 1)
    ]
    if len(match.observers) > _MOST_OBSERVERS:
        lines.append(f"{counted(len(match.observers) - _MOST_OBSERVERS, 'more observer')} in the match file")
    return "\n".join(f"- {line}" for line in lines)


def _timer(phase: Phase) -> str:
    then = "finishes" if phase.next is None else f"starts {phase.next}"
    return f"After {seconds(phase.duration or 0)}, {phase.tag} {then}"


def _log(document: Document, problem: Problem) -> list[str]:
    """Which build played the match, and what it wrote."""
    observed = document.observed
    if observed is None or not observed.is_log:
        return []
    facts = {
        "Build": observed.build,
        "Engine": observed.engine,
        "Map": observed.level,
        "Experience": observed.experience,
        "Began": observed.started_at,
    }
    known = "\n".join(f"- {name}: {as_text(value)}" for name, value in facts.items() if value)
    lines = "".join(f"{line}\n" for line in excerpts(document, [problem])[0])
    return ["## Log", known, lines and _fenced(lines, "text")] if known or lines else []


def _unchecked(document: Document) -> list[str]:
    audit = finish(auditing(document))
    ignored = ignored_eliminations(document.match, left_out_by_running(document.match))
    lines = [f"- {as_text(str(each))}" for each in (*ignored, *(audit.unchecked if audit else ()))]
    return ["## Not checked", "\n".join(lines)] if lines else []


def _fenced(text: str, language: str) -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}{language}\n{text}{fence}"


def _repro(document: Document, file: str) -> list[str]:
    if file:
        return ["## Repro", f"Open [{file}]({file}) in Matchscope, or run `matchscope check {file}`."]
    if len(document.match.inputs) > MOST_STEPS:
        return []
    text = format_document(replace(document, notes=Document().notes))
    shown = f"Save this as `repro.match.json` and open it in Matchscope.\n\n{_fenced(text, 'json')}"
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
