"""Turns each world of a log into a match, with what the game logged beside it."""

from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from msgspec.structs import replace

from debugger.formats.decoding import describe_doubt
from debugger.formats.importing import (
    DEFAULT_FRAME_RATE,
    IMPORT_TICK_RATE,
    Found,
    ImportOptions,
    check_match_number,
    imported,
)
from debugger.formats.logs.backdrop import LEAD_MILLISECONDS, backdrop_of, with_stalls
from debugger.formats.logs.lines import EngineVersion
from debugger.formats.logs.marks import MAX_MARKS_OF_A_KIND, MAX_REPEATS
from debugger.formats.logs.messages import MessageHistory, without_copies
from debugger.formats.logs.phases import LoggedRuns
from debugger.formats.logs.played import INVENTED_MILLISECONDS, Played, playing
from debugger.formats.logs.scanner import Entry, LogScanner, World
from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_NAME_LENGTH, MAX_SECONDS
from debugger.model.basics.passes import Indexing, Sorting
from debugger.model.basics.wording import counted, listed
from debugger.model.basics.work import Work, in_slices
from debugger.model.document.document import Document
from debugger.model.document.flow_rules import ChainRules, PhaseRule, PhaseRules, StreakRules
from debugger.model.document.inputs import Input
from debugger.model.document.match import Match
from debugger.model.document.observed import LoggedPlayer, share_frame
from debugger.model.document.what_if import taken_as_logged
from debugger.model.engine.flow.limit_fit import describe_ranges, fit_limit, roundest_limit
from debugger.model.engine.flow.processors import accolade_channels

_id = attrgetter("id")
_BY_ID = Sorting[Input](_id)
_STOCK_LIMIT = ChainRules().chain_time_limit
NO_PHASES = (
    "Only the server logs phases, so open the server's or the editor's log, not a client's; "
    "if that has none, run `log LogLyraGamePhase Log` in the game's console."
)
NO_ELIMINATIONS = "Run `GameplayMessageSubsystem.LogMessages 1` in the game's console to log eliminations."


class _Marked(NamedTuple):
    line: int
    text: str


_BY_LINE = Sorting[_Marked | Entry](attrgetter("line"))
_TEXTS = Indexing[_Marked | Entry, int, str]()


def scanner_for(options: ImportOptions) -> LogScanner:
    """A scanner that also knows the accolades of the rules in `options`."""
    tags = [] if options.rules is None else accolade_channels(options.rules.match)
    tags += [] if options.rulebook is None else options.rulebook.accolade_tags()
    return LogScanner(frozenset(tag.lower() for tag in tags))


def check_worlds(scanner: LogScanner, options: ImportOptions) -> None:
    """Refuse a log that lacks the wanted match or has too long a one, before any is assembled."""
    if not scanner.matches:
        raise InputError(why_no_match(scanner))
    for world in filter(_has_times, scanner.matches):
        _as_duration(_last_time(scanner, world), world)
    check_match_number(options.match_number, len(scanner.matches))


def assembling(scanner: LogScanner, world: World, source: str, options: ImportOptions) -> Work[Found]:
    """The match that was played in one world.

    Unlike other importing it can pause, since a followed log needs it between frames. A worker would
    not help there: pickling a world's entries costs as much as assembling them.
    """
    of_rules: tuple[str, ...] = ()
    if options.rulebook is not None:
        rules, of_rules = options.rulebook.rules_for(world.experience)
        options = replace(options, rules=rules)
    entries = without_copies(world.entries)
    yield None
    has_times = _has_times(world)
    lead = 0 if world.path else LEAD_MILLISECONDS
    played = yield from playing(entries, lead if has_times else None, bool(world.path), _known_tags(options))
    seconds = played.seconds
    messages = played.messages
    end = _last_time(scanner, world) + lead if has_times else played.milliseconds + INVENTED_MILLISECONDS
    duration = _as_duration(end, world)
    rule = options.rules.match.phases.rule if options.rules else _rule_of(world.engine)
    phases = LoggedRuns(entries, rule)
    for places in in_slices(played.phase_places):
        for place in places:
            phases.take(place)
        yield None
    has_crashed = _crashed_in_last_frame(world)
    is_at_end = bool(entries) and entries[-1].line == scanner.line_count
    cut_start = phases.finish_cut_start(has_crashed) if has_crashed or is_at_end else None
    backdrop = backdrop_of(world, source, seconds, duration)
    kills = with_stalls(messages.kills, backdrop) if has_times else ()
    lengths = tuple(messages.chain_tags()) if messages.shown_tags and has_times else ()
    fit = fit_limit(kills, lengths)
    yield None
    match = Match(
        name=(f"{backdrop.level} ({source})" if backdrop.level else source)[:MAX_NAME_LENGTH],
        tick_rate=IMPORT_TICK_RATE,
        frame_rate=options.frame_rate or world.frame_rate or DEFAULT_FRAME_RATE,
        duration=duration,
        players=tuple(messages.players),
        phases=PhaseRules(rule, phases.declared(), phases.sequencing()),
        chains=ChainRules(roundest_limit(fit, _STOCK_LIMIT), tags=messages.chain_tags()),
        streaks=StreakRules(messages.streak_tags()),
        inputs=_BY_ID.of(sorted(phases.inputs(seconds), key=_id), messages.inputs),
    )
    yield None
    summary = [*_counts(world, entries, played), *_assumptions(world, match, options)]
    if lengths and fit.allowed:
        summary.append(f"The logged accolades fit a ChainTimeLimit {describe_ranges(fit.allowed)}.")
    observed = replace(
        backdrop,
        summary=tuple(summary),
        chain_lengths=lengths,
        phases=phases.logged(seconds),
        kills=kills,
        accolades=tuple(messages.accolades),
        lines=_texts_by_line(backdrop.lines, entries),
        cut_start=cut_start,
        players=tuple(LoggedPlayer(name, name) for name in messages.players),
    )
    remarks = [*of_rules, *_remarks(world, phases, messages, has_times)]
    if cut_start:
        remarks.insert(0, "The log stops in the middle of a start, whose rest is taken to follow the rule.")
    if scanner.other_crash and world is scanner.matches[-1]:
        remarks.append(f"The game crashed outside any match, at {scanner.other_crash}.")
    if options.rules is None and match.chains.chain_time_limit != _STOCK_LIMIT:
        limit = match.chains.chain_time_limit
        remarks.append(f"The logged accolades rule out Lyra's {_STOCK_LIMIT} s, so the limit is {limit:g} s.")
    yield None
    found = imported(Document(match, observed), remarks, options.rules)
    return replace(found, document=taken_as_logged(found.document))


def _known_tags(options: ImportOptions) -> dict[int, str]:
    return options.rules.match.chains.tags if options.rules else {}


def _rule_of(engine: EngineVersion | None) -> PhaseRule:
    return "lyra-5.0" if engine and (engine.major, engine.minor) == (5, 0) else "lyra-5.1"


def _has_times(world: World) -> bool:
    return world.entries[-1].time is not None if world.entries else world.zero is not None


def _crashed_in_last_frame(world: World) -> bool:
    """The crash came in the frame of the last phase line or message, as far as the log tells."""
    crash = world.marks.crash
    if crash is None or not world.entries:
        return False
    last = world.entries[-1]
    # The report waits for the stack walk, however long that takes, so its own time says nothing.
    return share_frame(0.0, last.frame, 0.0, crash.frame) is not False


def _last_time(scanner: LogScanner, world: World) -> int:
    grave = (mark.time or 0 for mark in world.marks.kept if mark.kind in ("crash", "ensure"))
    return max([scanner.end_of(world), *grave])


def _as_duration(milliseconds: int, world: World) -> float:
    if milliseconds > MAX_SECONDS * 1000:
        cause = f"the match that starts here lasts longer than the limit of {MAX_SECONDS:,} s"
        raise InputError(cause, f"line {world.first_line:,}")
    return milliseconds / 1000


def _texts_by_line(marked: dict[int, str], entries: list[Entry]) -> dict[int, str]:
    in_order = _BY_LINE.of([_Marked(line, text) for line, text in marked.items()], entries)
    return _TEXTS.of(in_order, lambda part: {each.line: each.text for each in part})


def _counts(world: World, entries: list[Entry], played: Played) -> Iterator[str]:
    messages = played.messages
    phase_lines = len(played.phase_places)
    yield (
        f"Used from lines {world.first_line:,} to {world.last_line:,}: {counted(phase_lines, 'phase line')}, "
        f"{counted(len(messages.inputs), 'elimination')} and {counted(len(messages.accolades), 'accolade')}."
    )
    marked = sum(mark.last_line - mark.line + 1 for mark in world.marks.kept)
    known = marked + len(world.entries) + world.other_messages + world.garbled_count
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
    if world.zero and world.zero.clock == "timecode":
        rate = world.frame_rate or DEFAULT_FRAME_RATE
        yield f"Times are timecodes, whose last field is taken to count {rate} frames a second."
    if stubborn := [phase.tag for phase in match.phases.tags if not phase.cancellable]:
        yield f"Ending had no Ended for {listed(stubborn)}, which is read as impossible to cancel."


def _remarks(world: World, phases: LoggedRuns, messages: MessageHistory, has_times: bool) -> Iterator[str]:
    if world.garbled:
        yield f"Not understood: {counted(world.garbled_count, 'line')}, such as {listed(world.garbled)}."
    if not phases.runs:
        yield f"No phase begins in this match. {NO_PHASES}"
    if untagged := [run.entry.line for run in phases.runs if run.tag.lower() == "none"]:
        yield (
            f"A phase called None begins at line {listed(untagged)}: its ability has no GamePhaseTag, "
            "so no observer can wait for it."
        )
    if not messages.inputs:
        yield f"This match has no eliminations. {NO_ELIMINATIONS}"
    elif not messages.shown_tags:
        yield "The game logged no chain accolade, so the log does not show its ChainTimeLimit."
    if not has_times:
        yield "The log has no times. Its order is kept, and the times are invented: one second an event."
    if world.times_set_back:
        yield f"The clock goes back on {counted(world.times_set_back, 'line')}; the lines' order is kept."
    if world.doubtful_line:
        yield describe_doubt(world.doubtful_line)
    if world.marks.left_out:
        yield (
            f"Not marked on the timeline: {counted(world.marks.left_out, 'message')}, past the limit of "
            f"{MAX_REPEATS} alike and {MAX_MARKS_OF_A_KIND:,} of a kind."
        )
    if phases.strays:
        yield f"Left out, as their start is not in the log: lines {listed(phases.strays)}."


def why_no_match(scanner: LogScanner) -> str:
    """What to tell the user of a log in which nothing happened."""
    garbled = scanner.garbled + scanner.worlds[-1].garbled
    seen = f"{counted(scanner.line_count, 'line')} and {counted(scanner.worlds_seen, 'world')}"
    unread = f" Not understood: {listed(garbled)}." if garbled else ""
    if not scanner.is_unreal:
        return (
            f"this does not look like an Unreal log: no line of {scanner.line_count:,} has the "
            "engine's prefix or a log category. For another game, open a table of time, killer and victim."
        )
    if scanner.other_crash:
        unread += f" The game crashed at {scanner.other_crash}."
    return f"this log has no phase and no elimination in its {seen}.{unread} {NO_PHASES} {NO_ELIMINATIONS}"
