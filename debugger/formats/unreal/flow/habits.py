"""What always follows what in a set of imagined matches, and under which conditions."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from msgspec import Struct

from debugger.formats.unreal.graphs.exploring import Exploration
from debugger.formats.unreal.graphs.values import Reaches
from debugger.formats.unreal.graphs.world import Anchor, Deed, Effect, GraphWorld, Occurrence, State

# Times this near, in seconds, are the same.
MOMENT = 5e-4
_MOST_CONDITIONS = 4


class Habit(Struct, frozen=True):
    """So long after an anchor, these deeds are done."""

    anchor: Anchor
    delay: float
    deeds: tuple[Deed, ...]
    # The score that was supposed to be reached on the way.
    limit: Reaches | None


class IsActive(Struct, frozen=True):
    tag: str
    is_active: bool

    def holds(self, state: State) -> bool:
        return (self.tag in state.active) == self.is_active


class Counted(Struct, frozen=True):
    anchor: Anchor
    is_floor: bool
    count: int

    def holds(self, state: State) -> bool:
        found = _count(state, self.anchor)
        return found >= self.count if self.is_floor else found <= self.count


Test = IsActive | Counted


class Finding(Struct, frozen=True):
    habit: Habit
    tests: tuple[Test, ...]
    # The wait dies with the run whose start began it.
    with_phase: bool
    # The first time that it was seen, and whether a phase's own graph did it.
    effect: Effect
    is_own: bool
    # False if the tests hold in some match in which it did not happen.
    is_explained: bool


@dataclass
class _Evidence:
    effect: Effect
    is_own: bool
    # The states in which it happened, and did not. Each has whether the anchor's run was still active.
    seen: set[tuple[State, bool]] = field(default_factory=set)
    missed: set[tuple[State, bool]] = field(default_factory=set)


def find_habits(exploration: Exploration) -> list[Finding]:
    """In the order in which they were first seen."""
    evidence: dict[Habit, _Evidence] = {}
    done = [_habits_in(world) for world in exploration.worlds]
    for world, habits in zip(exploration.worlds, done, strict=True):
        for (cause, habit), effect in habits.items():
            occurrence = world.occurrences[cause]
            context = _context(world, occurrence, habit.delay)
            if not _only_restarts(habit, context[0]):
                is_own = effect.actor == occurrence.run
                evidence.setdefault(habit, _Evidence(effect, is_own)).seen.add(context)
    by_anchor: dict[Anchor, list[Habit]] = {}
    for habit in evidence:
        by_anchor.setdefault(habit.anchor, []).append(habit)
    for world, habits in zip(exploration.worlds, done, strict=True):
        acted = {(cause, habit.delay) for cause, habit in habits}
        for cause, occurrence in enumerate(world.occurrences):
            for habit in by_anchor.get(occurrence.anchor, ()):
                if (cause, habit) not in habits and occurrence.time + habit.delay < world.cut_at - MOMENT:
                    was_silent = (cause, habit.delay) not in acted
                    evidence[habit].missed.add(_context(world, occurrence, habit.delay, was_silent))
    for habit, found in evidence.items():
        found.missed |= _deaf_stages(habit, found, exploration)
    return [finding for habit, found in evidence.items() for finding in _explained(habit, found)]


def _habits_in(world: GraphWorld) -> dict[tuple[int, Habit], Effect]:
    """Each habit that an occurrence showed, with its first effect."""
    groups: dict[tuple[int, float], list[Effect]] = {}
    for effect in world.effects:
        delay = round(effect.time - world.occurrences[effect.cause].time, 3)
        groups.setdefault((effect.cause, delay), []).append(effect)
    habits = {}
    for (cause, delay), effects in groups.items():
        deeds = tuple(effect.deed for effect in effects)
        habit = Habit(world.occurrences[cause].anchor, delay, deeds, effects[0].route.limit)
        habits[cause, habit] = effects[0]
    return habits


def _context(
    world: GraphWorld, occurrence: Occurrence, delay: float, was_silent: bool = False
) -> tuple[State, bool]:
    """The state just before a wait was over, and whether the run that began the wait was still active."""
    if delay == 0:
        return occurrence.state, True
    time = occurrence.time + delay - 2 * MOMENT
    place = bisect_left(world.history, time, key=lambda entry: entry[0])
    # A run that ends in that very moment with nothing done has taken its wait with it.
    until = time + 4 * MOMENT * was_silent
    is_running = occurrence.run is not None and world.instances[occurrence.run].ended_at > until
    return world.history[max(place, 1) - 1][1], is_running


def _only_restarts(habit: Habit, state: State) -> bool:
    """A message that ends the match could end it again. That says nothing about when it is meant to."""
    classes = dict(state.counts)
    return habit.anchor.kind == "message" and all(
        deed.kind == "start"
        and deed.tag in state.active
        and classes[Anchor("class", deed.tag)] == deed.number
        for deed in habit.deeds
    )


def _deaf_stages(habit: Habit, evidence: _Evidence, exploration: Exploration) -> set[tuple[State, bool]]:
    """For a message: the stages at which nothing listens for it."""
    if habit.anchor.kind != "message":
        return set()
    name = habit.anchor.name
    heard = {_phases_of(state) for state, names in exploration.stages if name in names}
    heard |= {_phases_of(state) for state, _ in evidence.seen}
    return {(state, True) for state, _ in exploration.stages if _phases_of(state) not in heard}


def _phases_of(state: State) -> frozenset[tuple[str, int]]:
    return frozenset((tag, _count(state, Anchor("class", tag))) for tag in state.active)


def _explained(habit: Habit, evidence: _Evidence) -> Iterator[Finding]:
    always_running = habit.delay > 0 and all(is_running for _, is_running in evidence.seen)
    with_phase = always_running and (evidence.is_own or not all(running for _, running in evidence.missed))
    seen = {state for state, _ in evidence.seen}
    missed = {state for state, is_running in evidence.missed if is_running or not with_phase}
    tests, left = _telling_apart(habit, seen, missed)
    found = [tests]
    if left:
        # It may come in some rounds and not in those between.
        by_round = [_telling_apart(habit, states, missed) for states in _in_runs(habit.anchor, seen)]
        if not any(still_left for _, still_left in by_round):
            found = [own for own, _ in by_round]
            left = set()
    for tests in dict.fromkeys(found):
        yield Finding(habit, tests, with_phase, evidence.effect, evidence.is_own, is_explained=not left)


def _in_runs(anchor: Anchor, states: set[State]) -> list[set[State]]:
    """The states, grouped by unbroken runs of the anchor's count."""
    counts = sorted({_count(state, anchor) for state in states})
    runs = [
        {count for _, count in run} for _, run in groupby(enumerate(counts), lambda pair: pair[1] - pair[0])
    ]
    return [{state for state in states if _count(state, anchor) in run} for run in runs]


def _telling_apart(habit: Habit, seen: set[State], missed: set[State]) -> tuple[tuple[Test, ...], set[State]]:
    """Few tests that hold in all of `seen`, and the states of `missed` in which they hold too."""
    tests: list[Test] = []
    candidates = list(_candidates(habit, seen, missed)) if missed else []
    while missed and candidates and len(tests) < _MOST_CONDITIONS:
        lefts = [{state for state in missed if test.holds(state)} for test in candidates]
        best = min(range(len(lefts)), key=lambda place: len(lefts[place]))
        if lefts[best] == missed:
            break
        tests.append(candidates[best])
        missed = lefts[best]
    # Counters that explain only a part are more likely chance than cause.
    return tuple(test for test in tests if not missed or isinstance(test, IsActive)), missed


def _candidates(habit: Habit, seen: set[State], missed: set[State]) -> Iterator[Test]:
    """Every test that holds in all of `seen`, the most natural first."""
    always = frozenset.intersection(*(state.active for state in seen))
    ever = frozenset.union(*(state.active for state in seen))
    yield from (IsActive(tag, True) for tag in sorted(always, reverse=True))
    yield from (IsActive(tag, False) for tag in sorted({t for state in missed for t in state.active} - ever))
    anchors = {anchor for state in seen | missed for anchor, _ in state.counts if anchor.kind != "match"}
    for anchor in sorted(anchors, key=lambda a: (a.kind != "class", a != habit.anchor, a.kind, a.name)):
        # A score observer counts nothing, and a rule must not lean on its own outcome.
        if habit.limit is None or anchor.kind != "message":
            counts = [_count(state, anchor) for state in seen]
            yield Counted(anchor, True, min(counts))
            yield Counted(anchor, False, max(counts))


def _count(state: State, anchor: Anchor) -> int:
    return next((count for counted, count in state.counts if counted == anchor), 0)
