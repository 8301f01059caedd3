"""Cuts a failing match down to inputs from which none can be removed."""

from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from debugger.analysis.checks.expectations import reads_pool
from debugger.analysis.checks.problems.finding import CODES, finding, running_case
from debugger.analysis.checks.problems.problem import Case, Problem
from debugger.analysis.checks.problems.stated import expectation_of
from debugger.analysis.logs.comparison import restricted_to
from debugger.model.basics.errors import InputError
from debugger.model.basics.ticks import seconds_at
from debugger.model.basics.work import Work, quietly
from debugger.model.document.document import Document
from debugger.model.document.inputs import Input, StartPhase
from debugger.model.document.match import Match, normalised
from debugger.model.document.notes import Notes
from debugger.model.document.traffic import Traffic
from debugger.model.document.what_if import is_as_logged, taken_as_logged
from debugger.model.engine.baking import fights_played
from debugger.model.engine.commands import GENERATED_AGENT_SLOT, NEVER
from debugger.model.engine.engine import with_length
from debugger.model.engine.schedule import baked, reaches_flow
from debugger.model.engine.waves import GeneratedAgents
from debugger.model.recording.recording import Recording

T = TypeVar("T")
MAX_TRIALS = 100_000
_BAKED_PER_SLICE = 1_000
# The log alone shows these, whatever the inputs, so no trial can tell which inputs led to them.
_BEYOND_THE_MODEL = ("game-crashed", "game-ensure")


class Repro(Struct, frozen=True):
    document: Document
    # As it appears in `document`.
    problem: Problem
    inputs_before: int
    # The limit on runs was reached while inputs could still be tried.
    is_cut_short: bool = False

    @property
    def caveat(self) -> str:
        """Why it is not cut down, if it is not."""
        if self.is_cut_short:
            return f"Cutting stopped at the limit of {MAX_TRIALS:,} runs, so more inputs may be needless."
        if self.problem.code not in _BEYOND_THE_MODEL:
            return ""
        return "The rules cannot tell what led to this, so every input up to it is kept."


def needs_loot(problem: Problem) -> bool:
    """Whether the loot must be run to find the problem again."""
    expectation = expectation_of(problem)
    return CODES[problem.code].reads_loot if expectation is None else reads_pool(expectation)


def input_count(recording: Recording) -> int:
    """Written and generated inputs together."""
    schedule = recording.schedule
    kills = fights_played(schedule, recording.flow.events, recording.flow.slots)
    return sum(not written.muted for written in recording.match.inputs) + len(kills) + len(schedule.agents)


def flattening(recording: Recording, with_loot: bool, until: int = NEVER) -> Work[Match]:
    """The match at a held length, with written inputs alone, in time order; without loot, only the flow's."""
    schedule = recording.schedule
    match = recording.match
    is_for_flow = reaches_flow(match)
    inputs = [i for i in match.inputs if not i.muted and (with_loot or is_for_flow(i))]
    kills = fights_played(schedule, recording.flow.events, recording.flow.slots)
    noticed = [command for command in schedule.flow if command.slot == GENERATED_AGENT_SLOT]
    generated = [
        command
        for commands in (kills, schedule.agents if with_loot else noticed)
        for command in takewhile(lambda each: each.tick <= until, commands)
    ]
    bare = replace(schedule, match=Match(tick_rate=match.tick_rate), agents=GeneratedAgents())
    for start in range(0, len(generated), _BAKED_PER_SLICE):
        inputs += baked(replace(bare, kills=generated[start : start + _BAKED_PER_SLICE])).inputs
        yield None
    by_tick: dict[int, list[Input]] = {}
    for place, written in enumerate(inputs):
        by_tick.setdefault(match.tick_of(written), []).append(written)
        if not place % _BAKED_PER_SLICE:
            yield None
    in_order = tuple(written for tick in sorted(by_tick) for written in by_tick[tick])
    return normalised(replace(with_length(match, recording.last_tick), traffic=Traffic(), inputs=in_order))


def minimising(case: Case, problem: Problem) -> Work[Repro]:
    """Keep `problem`: the same code, about the same things. The match keeps its rules and its length."""
    with_loot = needs_loot(problem)
    expectation = expectation_of(problem)
    stated = () if expectation is None else (expectation,)
    checks = replace(case.document.checks, breakpoints=(), expectations=stated)
    observed = case.document.observed

    def document_of(match: Match) -> Document:
        seen = None if observed is None else restricted_to(observed, match.inputs)
        return Document(match, seen, checks=checks)

    def failing(match: Match) -> Work[Problem | None]:
        try:
            trial = yield from running_case(document_of(match), with_loot)
        except InputError:
            # Without some input the match may run away and pass a limit, which is another failure.
            return None
        found = yield from finding(trial, [problem.code])
        return next((other for other in found if other.identity == problem.identity), None)

    trials = 0

    def failing_within_limit(match: Match) -> Work[Problem | None]:
        nonlocal trials
        trials += 1
        return (yield from failing(match)) if trials <= MAX_TRIALS else None

    # Traffic after the problem seldom matters, and a horde has a great deal.
    for until in (problem.cursor.tick, NEVER):
        match = yield from flattening(case.recording, with_loot, until)
        if (yield from quietly(failing(match))):
            break
    else:
        # A problem with the traffic's own settings goes when the traffic is written out.
        match = case.recording.match
        if not (yield from quietly(failing(match))):
            raise InputError(f"the match no longer shows {problem.code}, so there is nothing to minimise")
    if problem.code in _BEYOND_THE_MODEL:
        earlier = tuple(each for each in match.inputs if match.tick_of(each) <= problem.cursor.tick)
        match = replace(match, inputs=earlier)
    else:
        match = yield from _shrinking(match, failing_within_limit)
    found = yield from failing(match)
    assert found is not None
    smallest = taken_as_logged(document_of(match)) if is_as_logged(case.document) else document_of(match)
    document = yield from _annotating(smallest, case, found)
    return Repro(document, found, input_count(case.recording), trials > MAX_TRIALS)


def _shrinking(match: Match, failing: Callable[[Match], Work[Problem | None]]) -> Work[Match]:
    def with_inputs(inputs: tuple[Input, ...]) -> Work[Problem | None]:
        return failing(replace(match, inputs=inputs))

    while True:
        match = replace(match, inputs=(yield from removing(match.inputs, with_inputs)))
        for simpler in _simpler(match):
            if (yield from quietly(failing(simpler))):
                match = simpler
                break
        else:
            return match


def _simpler(match: Match) -> Iterator[Match]:
    """Without the players who no longer take part, or without one nested action."""
    fewer = normalised(replace(match, players=()))
    if len(fewer.players) < len(match.players):
        yield fewer
    for place, start in enumerate(match.inputs):
        for inner in range(len(start.nested)) if isinstance(start, StartPhase) else ():
            assert isinstance(start, StartPhase)
            cut = replace(start, nested=start.nested[:inner] + start.nested[inner + 1 :])
            yield replace(match, inputs=(*match.inputs[:place], cut, *match.inputs[place + 1 :]))


def removing(items: tuple[T, ...], fails: Callable[[tuple[T, ...]], Work[object]]) -> Work[tuple[T, ...]]:
    """Take out ever smaller runs, the latest first, until no single item can go."""
    size = len(items)
    rounds = len(items).bit_length() + 1
    while items:
        before = len(items)
        for end in range(before, 0, -size):
            yield 1 - (size.bit_length() + end / before) / (rounds + 1)
            rest = items[: max(0, end - size)] + items[end:]
            if (yield from quietly(fails(rest))):
                items = rest
        if size == 1 and len(items) == before:
            break
        size = max(1, (min(size, len(items)) + 1) // 2)
    return items


def _annotating(document: Document, original: Case, problem: Problem) -> Work[Document]:
    """Open on the problem, and keep the expectations that the cut has not changed."""
    checks = original.document.checks
    rate = document.match.tick_rate
    case = yield from quietly(running_case(replace(document, checks=checks)))
    pairs = zip(original.verdicts, case.verdicts, strict=True)
    kept = [was.expectation for was, now in pairs if (was.outcome, was.how) == (now.outcome, now.how)]
    notes = Notes(problem.cause, seconds_at(problem.cursor.tick, rate))
    return replace(document, notes=notes, checks=replace(checks, expectations=tuple(kept)))
