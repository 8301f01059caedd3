"""Turns each world of a log into a match, with what the game logged beside it."""

import re
from collections.abc import Iterator

from debugger.formats.decoding import describe_doubt
from debugger.formats.importing import (
    DEFAULT_FRAME_RATE,
    IMPORT_TICK_RATE,
    Found,
    ImportOptions,
    imported,
    listed,
)
from debugger.formats.logs.lines import EngineVersion, Message, PhaseLine
from debugger.formats.logs.messages import MessageHistory, without_copies
from debugger.formats.logs.phases import LoggedRuns
from debugger.formats.logs.scanner import Entry, LogScanner, World
from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_NAME_LENGTH, MAX_SECONDS
from debugger.model.basics.wording import counted
from debugger.model.basics.work import Work
from debugger.model.document.document import Document
from debugger.model.document.flow_rules import ChainRules, PhaseRule, PhaseRules, StreakRules
from debugger.model.document.match import Match
from debugger.model.document.observed import Observed
from debugger.model.engine.flow.limit_fit import describe_ranges, fit_limit, roundest_limit

PIECE_BYTES = 128 * 1024
_ENTRIES_PER_SLICE = 500
_STOCK_LIMIT = ChainRules().chain_time_limit
NO_PHASES = (
    "Only the server logs phases, so open the server's or the editor's log, not a client's; "
    "if that has none, run `log LogLyraGamePhase Log` in the game's console."
)
NO_ELIMINATIONS = "Run `GameplayMessageSubsystem.LogMessages 1` in the game's console to log eliminations."


def scanner_for(options: ImportOptions) -> LogScanner:
    return LogScanner(frozenset(tag.lower() for tag in _known_tags(options).values()))


def assembling(scanner: LogScanner, world: World, source: str, options: ImportOptions) -> Work[Found]:
    """The match that was played in one world.

    Unlike other importing it can pause, since a followed log needs it between frames. A worker would
    not help there: pickling a world's entries costs as much as assembling them.
    """
    entries = without_copies(world.entries)
    yield None
    seconds, duration = _times(entries, scanner.end_of(world), world)
    yield None
    rule = options.rules.match.phases.rule if options.rules else _rule_of(world.engine)
    phases, messages = LoggedRuns(entries, rule), MessageHistory(bool(world.path), _known_tags(options))
    for place, entry in enumerate(entries):
        phases.take(place)
        if isinstance(entry.says, Message):
            messages.take(entry.says, entry.line, seconds[entry.line])
        if place % _ENTRIES_PER_SLICE == 0:
            yield None
    is_cut = entries[-1].line == scanner.line_count and phases.finish_cut_start()
    has_times = entries[-1].time is not None
    lengths = tuple(messages.chain_tags()) if messages.shown_tags and has_times else ()
    fit = fit_limit(messages.kills, lengths)
    yield None
    match = Match(
        name=_title_of(world, source),
        tick_rate=IMPORT_TICK_RATE,
        frame_rate=options.frame_rate or world.frame_rate or DEFAULT_FRAME_RATE,
        duration=duration,
        phases=PhaseRules(rule, phases.declared(), phases.sequencing()),
        chains=ChainRules(roundest_limit(fit, _STOCK_LIMIT), tags=messages.chain_tags()),
        streaks=StreakRules(messages.streak_tags()),
        inputs=tuple(sorted(phases.inputs(seconds) + messages.inputs, key=lambda written: written.id)),
    )
    yield None
    summary = [*_counts(world, entries, messages), *_assumptions(world, match, options)]
    if is_cut:
        summary.append("The log stops in the middle of a start, whose rest is taken to follow the rule.")
    if lengths and fit.allowed:
        summary.append(f"The logged accolades fit a ChainTimeLimit {describe_ranges(fit.allowed)}.")
    observed = Observed(
        source,
        tuple(summary),
        lengths,
        phases.logged(seconds),
        tuple(messages.kills) if lengths else (),
        tuple(messages.accolades),
        {entry.line: entry.text for entry in entries},
    )
    remarks = list(_remarks(world, phases, messages, has_times))
    if options.rules is None and match.chains.chain_time_limit != _STOCK_LIMIT:
        limit = match.chains.chain_time_limit
        remarks.append(f"The logged accolades rule out Lyra's {_STOCK_LIMIT} s, so the limit is {limit:g} s.")
    yield None
    return imported(Document(match, observed), remarks, options.rules)


def _known_tags(options: ImportOptions) -> dict[int, str]:
    return options.rules.match.chains.tags if options.rules else {}


def _rule_of(engine: EngineVersion | None) -> PhaseRule:
    return "lyra-5.0" if engine == EngineVersion(5, 0) else "lyra-5.1"


def _title_of(world: World, source: str) -> str:
    level = re.sub(r"UEDPIE_\d+_", "", re.split(r"[./]", world.path)[-1])
    return (f"{level} ({source})" if level else source)[:MAX_NAME_LENGTH]


def _times(entries: list[Entry], end: int, world: World) -> tuple[dict[int, float], float]:
    """Each line's time and the match's length, in seconds."""
    if entries[-1].time is None:
        times, end = {}, 0
        for entry, before in zip(entries, [None, *entries], strict=False):
            end += 1000 * _takes_time(entry, before) if end else 1000
            times[entry.line] = end
        end += 1000
    else:
        # Without the world's start, time zero is unknown; and a kill on tick 0 could begin no chain.
        lead = 0 if world.path else 1000
        times, end = {entry.line: (entry.time or 0) + lead for entry in entries}, end + lead
    if end > MAX_SECONDS * 1000:
        cause = f"the match that starts here lasts longer than the limit of {MAX_SECONDS:,} s"
        raise InputError(cause, f"line {world.first_line:,}")
    return {line: time / 1000 for line, time in times.items()}, end / 1000


def _takes_time(entry: Entry, before: Entry | None) -> bool:
    """In a log without times, whether the line is a new event and not the result of the last one."""
    if isinstance(entry.says, Message):
        return entry.says.is_elimination
    is_cancelled = before is not None and before.says == PhaseLine("ending", entry.says.tag)
    return entry.says.verb == "beginning" or (entry.says.verb == "ended" and not is_cancelled)


def _counts(world: World, entries: list[Entry], messages: MessageHistory) -> Iterator[str]:
    phase_lines = sum(isinstance(entry.says, PhaseLine) for entry in entries)
    yield (
        f"Used from lines {world.first_line:,} to {world.last_line:,}: {counted(phase_lines, 'phase line')}, "
        f"{counted(len(messages.inputs), 'elimination')} and {counted(len(messages.accolades), 'accolade')}."
    )
    known = len(world.entries) + world.other_messages + world.garbled_count
    ignored = {
        "repeated client message": len(world.entries) - len(entries),
        "other message": world.other_messages,
        "other line": world.last_line - world.first_line + 1 - known,
    }
    yield f"Ignored: {listed(counted(n, noun) for noun, n in ignored.items() if n > 0) or 'nothing'}."
    if not world.garbled:
        yield "Not understood: nothing."


def _assumptions(world: World, match: Match, options: ImportOptions) -> Iterator[str]:
    if options.rules is None and match.phases.tags:
        engine = world.engine
        basis = f"as engine {engine.major}.{engine.minor} suggests" if engine else "as no engine is named"
        yield f"The phase rule is taken to be {match.phases.rule}, {basis}."
    if stubborn := [phase.tag for phase in match.phases.tags if not phase.cancellable]:
        yield f"Ending had no Ended for {listed(stubborn)}, which is read as impossible to cancel."


def _remarks(world: World, phases: LoggedRuns, messages: MessageHistory, has_times: bool) -> Iterator[str]:
    if world.garbled:
        yield f"Not understood: {counted(world.garbled_count, 'line')}, such as {listed(world.garbled)}."
    if not phases.runs:
        yield f"No phase begins in this match. {NO_PHASES}"
    if not messages.inputs:
        yield f"This match has no eliminations. {NO_ELIMINATIONS}"
    elif not messages.shown_tags:
        yield "The game logged no chain accolade, so chains are not compared with it."
    if not has_times:
        yield "The log has no times. Its order is kept, and the times are invented: one second an event."
    if world.times_set_back:
        yield f"The clock goes back on {counted(world.times_set_back, 'line')}; the lines' order is kept."
    if world.doubtful_line:
        yield describe_doubt(world.doubtful_line)
    if phases.strays:
        yield f"Left out, as their start is not in the log: lines {listed(phases.strays)}."


def why_no_match(scanner: LogScanner) -> str:
    """What to tell the user of a log in which nothing happened."""
    garbled = scanner.garbled + scanner.worlds[-1].garbled
    seen = f"{counted(scanner.line_count, 'line')} and {counted(scanner.worlds_seen, 'world')}"
    unread = f" Not understood: {listed(garbled)}." if garbled else ""
    return f"this log has no phase and no elimination in its {seen}.{unread} {NO_PHASES} {NO_ELIMINATIONS}"
