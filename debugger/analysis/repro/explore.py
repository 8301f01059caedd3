"""Searches the timing and order of extra inputs for an error that the match does not show yet."""

from collections import deque
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from debugger.analysis.checks.expectations import reads_pool
from debugger.analysis.checks.problems.finding import CODES, check_code, finding, running_case
from debugger.analysis.checks.problems.problem import Case, Problem
from debugger.analysis.describe import describe_action
from debugger.analysis.repro.minimise import Repro, flattening, minimising
from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_SECONDS
from debugger.model.basics.tags import tag_path
from debugger.model.basics.ticks import nearest_tick, seconds_at
from debugger.model.basics.wording import clock, counted
from debugger.model.basics.work import Work, quietly
from debugger.model.document.checks import Checks, ExpectAlways, ExpectNever
from debugger.model.document.document import Document
from debugger.model.document.inputs import Elimination, EndPhase, Input, StartPhase
from debugger.model.document.match import Match
from debugger.model.document.validation import check_tag
from debugger.model.engine.flow.events import TimerFired, TimerSet
from debugger.model.engine.flow.observers import hears
from debugger.model.recording.recording import Recording

DEFAULT_DEPTH, MAX_DEPTH = 3, 6
DEFAULT_RUNS, MAX_RUNS = 5_000, 1_000_000
# A long match's run counts as several, so that a search takes about as long on any match.
_EVENTS_PER_RUN = 200
_LONGEST_BURST = 1_000
_TIMERS_LINED_UP = 2
_ERRORS = ("conflicting-phases", "stale-timer", "phase-loop", "too-many-timers", "expectation-failed")


class Search(Struct, frozen=True):
    """What the search may add, and what it looks for."""

    # None is every declared or mentioned phase.
    starts: tuple[str, ...] | None = None
    ends: tuple[str, ...] = ()
    eliminations: bool = False
    earliest: float = 0.0
    latest: float | None = None
    # None is any error.
    code: str | None = None
    depth: int = DEFAULT_DEPTH
    runs: int = DEFAULT_RUNS


class Explored(Struct, frozen=True):
    repro: Repro | None
    # What was tried, in words.
    coverage: str
    # The match before anything was added, and what it showed.
    start: Case
    known: list[Problem]


class _Move(NamedTuple):
    actions: tuple[Input, ...]
    # After how many ticks the first timers that it sets fire.
    waits: tuple[int, ...] = ()


class _Node(NamedTuple):
    match: Match
    depth: int
    # Inputs are added in time order, which reaches every order once.
    earliest: int
    landmarks: list[int]
    dues: list[int]


class _Tally(Struct):
    runs: int = 0
    spent: int = 0
    # The most added inputs for which every timing was tried.
    depth_done: int = 0
    ticks: set[int] = set()
    outcomes: set[int] = set()


def exploring(original: Case, search: Search) -> Work[Explored]:
    check_search(search)
    codes = _ERRORS if search.code is None else (search.code,)
    with_loot = search.code is not None and CODES[search.code].reads_loot
    document = yield from _starting_point(original, search, with_loot)
    root = yield from quietly(running_case(document, with_loot))
    known = yield from finding(root, codes)
    seen, rate = {problem.identity for problem in known}, document.match.tick_rate
    moves = yield from _moves(root, search)
    first = nearest_tick(search.earliest, rate)
    latest = MAX_SECONDS if search.latest is None else search.latest
    last = min(root.recording.last_tick, nearest_tick(latest, rate))
    if first > last:
        raise InputError(f"no time is left to try between {clock(first, rate)} and {clock(last, rate)}")
    if not moves:
        return Explored(
            None,
            "Nothing could be tried: the match has no phase, and no other input is allowed.",
            root,
            known,
        )
    tally, queue = _Tally(outcomes={_outcome(root)}), deque([_node(root, 0, first)])
    while queue and tally.spent < search.runs:
        node = queue.popleft()
        for tick, match in _trials(node, moves, last):
            yield min(1.0, tally.spent / search.runs)
            if tally.spent >= search.runs:
                break
            case = yield from _trying(replace(document, match=match), with_loot, tick, tally)
            found = [problem for problem in (yield from finding(case, codes)) if problem.identity not in seen]
            if found:
                repro = yield from minimising(case, found[0])
                return Explored(repro, f"Found on run {tally.runs:,}.", root, known)
            if (outcome := _outcome(case)) not in tally.outcomes:
                tally.outcomes.add(outcome)
                queue += [_node(case, node.depth + 1, tick)] if node.depth + 1 < search.depth else []
        else:
            tally.depth_done = queue[0].depth if queue else search.depth
    return Explored(None, _coverage(search, moves, tally, clock(first, rate), clock(last, rate)), root, known)


def check_search(search: Search) -> None:
    check_code(search.code)
    for tag in (*(search.starts or ()), *search.ends):
        check_tag(tag)
    if not all(0 <= at <= MAX_SECONDS for at in (search.earliest, search.latest or 0)):
        raise InputError(f"a time must be from 0 to {MAX_SECONDS:,} seconds")
    if not 1 <= search.depth <= MAX_DEPTH:
        raise InputError(f"the depth must be from 1 to {MAX_DEPTH}")
    if not 1 <= search.runs <= MAX_RUNS:
        raise InputError(f"the number of runs must be from 1 to {MAX_RUNS:,}")


def _starting_point(case: Case, search: Search, with_loot: bool) -> Work[Document]:
    match = yield from flattening(case.recording, with_loot)
    # Any added input would trip a statement about one moment or one order; these must hold whatever happens.
    invariants = tuple(
        stated
        for stated in case.document.checks.expectations
        if isinstance(stated, ExpectAlways | ExpectNever) and (with_loot or not reads_pool(stated))
    )
    hears_kills = any(observer.when in ("message", "score") for observer in match.observers)
    if search.code in (None, *_ERRORS) and not hears_kills and not invariants:
        match = replace(match, inputs=tuple(i for i in match.inputs if not isinstance(i, Elimination)))
    return Document(match, checks=Checks(case.document.checks.breakpoints, invariants))


def _moves(root: Case, search: Search) -> Work[list[_Move]]:
    match = root.recording.match
    started = {tag_path(change.tag) for change in root.history.phases}
    starts = root.recording.schedule.spellings.values() if search.starts is None else search.starts
    moves, spent = [], 0
    # A phase that the match never reaches is the likeliest surprise.
    for tag in sorted(starts, key=lambda tag: tag_path(tag) in started)[: search.runs]:
        timers = []
        if spent < search.runs:
            alone = Document(replace(match, inputs=(StartPhase(tag, at=0.0),)))
            recording = (yield from quietly(running_case(alone, False))).recording
            timers, spent = recording.flow_events(TimerSet), spent + _cost(recording)
        moves.append(_Move((StartPhase(tag),), tuple(timer.due for timer in timers[:_TIMERS_LINED_UP])))
    moves += [_Move((EndPhase(tag),)) for tag in search.ends]
    names = list(dict.fromkeys((*match.players, "Player 1", "Player 2")))
    kill = Elimination(names[0], names[1])
    return moves + [_Move((kill,) * size) for size in _bursts(match) if search.eliminations]


def _bursts(match: Match) -> list[int]:
    """One elimination, and as many at once as reach each score or accolade that an observer waits for."""
    sizes = {1, *(observer.count or 1 for observer in match.observers)}
    sizes |= {
        n for n, tag in match.chains.tags.items() if any(hears(o, "message", tag) for o in match.observers)
    }
    return sorted(size for size in sizes if size <= _LONGEST_BURST)


def _node(case: Case, depth: int, earliest: int) -> _Node:
    dues = sorted({timer.due for timer in case.recording.flow_events(TimerSet) if timer.due >= earliest})
    changes = {change.tick for change in case.history.phases if change.tick >= earliest}
    return _Node(case.recording.match, depth, earliest, sorted({earliest, *dues, *changes}), dues)


def _trials(node: _Node, moves: list[_Move], last: int) -> Iterator[tuple[int, Match]]:
    """Between landmarks, then on and beside each, then so that a new timer fires on or beside another."""
    marks = [*(tick for tick in node.landmarks if tick < last), last]
    between = [(earlier + later) // 2 for earlier, later in pairwise(marks)]
    ticks = dict.fromkeys([*between, *(tick + shift for tick in marks for shift in (-1, 0, 1))])
    timings = (
        ((tick, move) for tick in ticks for move in moves),
        (
            (tick, move)
            for move in moves
            for tick in dict.fromkeys(
                d - wait + s for wait in move.waits for d in node.dues for s in (-1, 0, 1)
            )
            if tick not in ticks
        ),
    )
    match = node.match
    taken = {match.tick_of(written) for written in match.inputs}
    for tick, move in (pair for pairs in timings for pair in pairs if node.earliest <= pair[0] <= last):
        added = tuple(replace(action, at=seconds_at(tick, match.tick_rate)) for action in move.actions)
        yield tick, replace(match, inputs=match.inputs + added)
        if tick in taken:
            yield tick, replace(match, inputs=added + match.inputs)


def _trying(document: Document, with_loot: bool, tick: int, tally: _Tally) -> Work[Case]:
    tally.runs += 1
    tally.ticks.add(tick)
    try:
        case = yield from quietly(running_case(document, with_loot))
    except InputError as error:
        added = ", ".join(describe_action(written) for written in document.match.inputs if not written.id)
        raise InputError(
            f"after adding '{added[:200]}' on tick {tick:,}, {error.cause}", error.place
        ) from None
    tally.spent += _cost(case.recording)
    return case


def _cost(recording: Recording) -> int:
    """Each run also goes through all of the rules."""
    rules = len(recording.match.phases.tags) + len(recording.match.observers)
    return 1 + (len(recording.flow.events) + len(recording.loot) + rules) // _EVENTS_PER_RUN


def _outcome(case: Case) -> int:
    """Runs with the same sequence of phase changes and timers are searched on from only once."""
    changes = [(change.tag, change.what) for change in case.history.phases]
    timers = [(timer.observer, timer.tag, timer.outlived) for timer in case.recording.flow_events(TimerFired)]
    return hash((*changes, *timers, *case.recording.flow.final.spent_observers))


def _coverage(search: Search, moves: list[_Move], tally: _Tally, first: str, last: str) -> str:
    tried = (
        f"{counted(tally.runs, 'run')} tried {counted(len(moves), 'allowed input')} at "
        f"{counted(len(tally.ticks), 'tick')} from {first} to {last}: on, beside and between timers and "
        f"phase changes. They gave {counted(len(tally.outcomes), 'different sequence')} of phases."
    )
    done = f"Every such timing of up to {counted(tally.depth_done, 'added input')} was covered"
    if tally.depth_done == search.depth:
        return f"{tried} {done}, going on from each sequence once."
    rest = f"the limit on runs cut short those of {counted(tally.depth_done + 1, 'added input')}."
    return f"{tried} {done}; {rest}" if tally.depth_done else f"{tried} {rest.capitalize()}"
