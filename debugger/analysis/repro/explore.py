"""Searches the timing and order of extra inputs for an error that the match does not show yet."""

from collections import deque
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from debugger.analysis.checks.expectations import reads_pool
from debugger.analysis.checks.happenings import History
from debugger.analysis.checks.problems.finding import CODES, check_code, finding, running_case
from debugger.analysis.checks.problems.problem import Case, Problem
from debugger.analysis.describe import describe_action
from debugger.analysis.repro.minimise import Repro, flattening, minimising
from debugger.analysis.repro.moves import Move, eliminations, hears_eliminations, messages, retimings
from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_SECONDS
from debugger.model.basics.tags import matches, tag_path
from debugger.model.basics.ticks import nearest_tick, seconds_at
from debugger.model.basics.wording import clock, clock_and_tick, counted
from debugger.model.basics.work import Work, quietly, scaled
from debugger.model.document.checks import ExpectAlways, ExpectNever
from debugger.model.document.document import Document
from debugger.model.document.inputs import Elimination, EndPhase, StartPhase
from debugger.model.document.match import Match
from debugger.model.document.traffic import Fights
from debugger.model.document.validation import check_tag
from debugger.model.engine.flow.events import TimerFired, TimerSet
from debugger.model.recording.recording import Recording

DEFAULT_DEPTH = 3
MAX_DEPTH = 6
DEFAULT_RUNS = 5_000
MAX_RUNS = 1_000_000
# A long match's run counts as several, so that a search takes about as long on any match.
_EVENTS_PER_RUN = 200
_TIMERS_LINED_UP = 2
_BY_PLAY = "By play (messages, eliminations and timing)"
_BY_FORCE = "With phases started or ended by force"
_NOTHING_TO_TRY = (
    "Nothing could be tried: the mode waits for no message or elimination, and no phase may be forced."
)
_ERRORS = (
    "conflicting-phases",
    "start-undone",
    "ended-twice",
    "stale-timer",
    "phase-loop",
    "too-many-timers",
    "expectation-failed",
)


class Search(Struct, frozen=True):
    """What the search may add, and what it looks for."""

    # The phases that it may start by force, once play alone has shown nothing. None is all of them.
    starts: tuple[str, ...] | None = None
    ends: tuple[str, ...] = ()
    # Eliminations even where no observer can hear of them.
    eliminations: bool = False
    earliest: float = 0.0
    latest: float | None = None
    # None is any error.
    code: str | None = None
    depth: int = DEFAULT_DEPTH
    runs: int = DEFAULT_RUNS
    # What the mode can really do: messages, eliminations, and its own inputs at other times.
    play: bool = True


class Explored(Struct, frozen=True):
    repro: Repro | None
    # What was tried, in words.
    coverage: str
    # The match before anything was added, and what it showed.
    start: Case
    known: list[Problem]


class _Node(NamedTuple):
    match: Match
    depth: int
    # Inputs are added in time order, which reaches every order once.
    earliest: int
    landmarks: list[int]
    dues: list[int]
    history: History


class _Tally(Struct):
    runs: int = 0
    spent: int = 0
    # The most added inputs for which every timing was tried.
    depth_done: int = 0
    ticks: set[int] = set()
    outcomes: set[int] = set()


def exploring(original: Case, search: Search) -> Work[Explored]:
    """First with play alone, for up to half of the runs if there is more to try; then by force."""
    check_search(search)
    codes = _ERRORS if search.code is None else (search.code,)
    with_loot = search.code is not None and CODES[search.code].reads_loot
    document = yield from _starting_point(original, search, with_loot)
    root = yield from quietly(running_case(document, with_loot))
    known = yield from finding(root, codes)
    hunt = _Hunt(root, search, codes, with_loot, {problem.identity for problem in known})
    played = yield from _timed(
        root, _play_moves(root.recording.match, search, original.document.match.traffic.fights), search.runs
    )
    forced = yield from _timed(root, _forced_moves(root, search), search.runs)
    passes = [(name, moves) for name, moves in ((_BY_PLAY, played), (_BY_FORCE, forced)) if moves]
    if not passes:
        return Explored(None, _NOTHING_TO_TRY, root, known)
    coverage = [] if played or not search.play else ["The mode waits for no message or elimination."]
    spent = 0
    for place, (name, moves) in enumerate(passes):
        budget = max(1, (search.runs - spent) // (len(passes) - place))
        tally = _Tally(outcomes={_outcome(root)})
        repro = yield from scaled(
            hunt.searching(moves, budget, tally), spent / search.runs, budget / search.runs
        )
        if repro is not None:
            doubt = " Check that the game can really do this." if name == _BY_FORCE else ""
            return Explored(repro, f"{name}: found on run {tally.runs:,}.{doubt}", root, known)
        coverage.append(f"{name}: {_coverage(search, moves, tally, *hunt.span)}")
        spent += tally.spent
    return Explored(None, " ".join(coverage), root, known)


class _Hunt:
    """A breadth-first search for a problem that is not among those `seen`."""

    def __init__(
        self,
        root: Case,
        search: Search,
        codes: tuple[str, ...],
        with_loot: bool,
        seen: set[tuple[object, ...]],
    ) -> None:
        self._root = root
        self._depth = search.depth
        self._codes = codes
        self._with_loot = with_loot
        self._seen = seen
        rate = root.recording.match.tick_rate
        # Nothing can happen in a game before its first phase has begun.
        opening = next((change.tick for change in root.history.phases), 0)
        self._first = max(opening, nearest_tick(search.earliest, rate))
        latest = MAX_SECONDS if search.latest is None else search.latest
        self._last = min(root.recording.last_tick, nearest_tick(latest, rate))
        self.span = clock(self._first, rate), clock(self._last, rate)
        if self._first > self._last:
            raise InputError(f"no time is left to try between {' and '.join(self.span)}")

    def searching(self, moves: list[Move], budget: int, tally: _Tally) -> Work[Repro | None]:
        queue = deque([_node(self._root, 0, self._first)])
        while queue:
            node = queue.popleft()
            for tick, match in _trials(node, moves, self._last):
                yield min(1.0, tally.spent / budget)
                if tally.spent >= budget:
                    return None
                document = replace(self._root.document, match=match)
                case = yield from _trying(document, self._with_loot, tick, tally)
                for problem in (yield from finding(case, self._codes)):
                    if problem.identity not in self._seen:
                        return (yield from quietly(minimising(case, problem)))
                if (outcome := _outcome(case)) not in tally.outcomes:
                    tally.outcomes.add(outcome)
                    if node.depth + 1 < self._depth:
                        queue.append(_node(case, node.depth + 1, tick))
            tally.depth_done = queue[0].depth if queue else self._depth
        return None


def check_search(search: Search) -> None:
    """Raise InputError for a search that is out of range."""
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
    if search.code in (None, *_ERRORS) and not hears_eliminations(match) and not invariants:
        match = replace(match, inputs=tuple(i for i in match.inputs if not isinstance(i, Elimination)))
    return Document(match, checks=replace(case.document.checks, expectations=invariants))


def _play_moves(match: Match, search: Search, fights: Fights | None) -> list[Move]:
    kills = search.eliminations or (search.play and hears_eliminations(match))
    others = [*messages(match), *retimings(match)] if search.play else []
    return [*others, *(eliminations(match, None if fights is None else fights.during) if kills else ())]


def _forced_moves(root: Case, search: Search) -> list[Move]:
    started = {tag_path(change.tag) for change in root.history.phases}
    tags = root.recording.schedule.spellings.values() if search.starts is None else search.starts
    # A phase that the match never reaches is the likeliest surprise.
    starts = sorted(tags, key=lambda tag: tag_path(tag) in started)[: search.runs]
    return [*(Move((StartPhase(tag),)) for tag in starts), *(Move((EndPhase(tag),)) for tag in search.ends)]


def _timed(root: Case, moves: list[Move], budget: int) -> Work[list[Move]]:
    """The moves, each with the timers that it sets in a match of its own, as far as the budget goes."""
    timed = []
    spent = 0
    for move in moves:
        if spent < budget:
            inputs = tuple(replace(action, at=0.0) for action in move.actions)
            alone = Document(replace(root.recording.match, inputs=inputs))
            recording = (yield from quietly(running_case(alone, False))).recording
            spent += _cost(recording)
            move = move._replace(
                waits=tuple(t.due for t in recording.flow_events(TimerSet)[:_TIMERS_LINED_UP])
            )
        timed.append(move)
    return timed


def _node(case: Case, depth: int, earliest: int) -> _Node:
    dues = sorted({timer.due for timer in case.recording.flow_events(TimerSet) if timer.due >= earliest})
    changes = {change.tick for change in case.history.phases if change.tick >= earliest}
    return _Node(
        case.recording.match, depth, earliest, sorted({earliest, *dues, *changes}), dues, case.history
    )


def _trials(node: _Node, moves: list[Move], last: int) -> Iterator[tuple[int, Match]]:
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
        if move.during and not any(matches(tag, move.during) for tag in node.history.active_at(tick)):
            continue
        added = tuple(replace(action, at=seconds_at(tick, match.tick_rate)) for action in move.actions)
        kept = tuple(written for written in match.inputs if written.id != move.replaces)
        if move.replaces and len(kept) == len(match.inputs):
            continue
        yield tick, replace(match, inputs=kept + added)
        if tick in taken and kept and tick > match.tick_of(kept[0]):
            yield tick, replace(match, inputs=(kept[0], *added, *kept[1:]))


def _trying(document: Document, with_loot: bool, tick: int, tally: _Tally) -> Work[Case]:
    tally.runs += 1
    tally.ticks.add(tick)
    try:
        case = yield from quietly(running_case(document, with_loot))
    except InputError as error:
        added = ", ".join(describe_action(written) for written in document.match.inputs if not written.id)
        when = clock_and_tick(tick, document.match.tick_rate)
        raise InputError(f"after adding '{added[:200]}' at {when}, {error.cause}", error.place) from None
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
    final = case.recording.flow.final
    return hash((*changes, *timers, *final.spent_observers, *final.counters.items()))


def _coverage(search: Search, moves: list[Move], tally: _Tally, first: str, last: str) -> str:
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
