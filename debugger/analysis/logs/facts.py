"""What may be true of the game's state at each point of a log.

A log fixes the active phases. A counter, a score or the number alive is a set of possible values, or
UNKNOWN. So a condition has a set of possible answers, and a rule is bound to act only when that is {True}.
"""

import math
from collections.abc import Iterable
from itertools import product

from msgspec.structs import replace

from debugger.analysis.logs.evidence import Evidence
from debugger.analysis.logs.firings import Firing, Stamp
from debugger.model.basics.errors import InputError
from debugger.model.basics.tags import matches_as, same_tag
from debugger.model.document.conditions import SCORE, Compare, PhaseIs, StateCondition
from debugger.model.document.inputs import ChangeCounter, Elimination
from debugger.model.document.observed import LoggedPhase
from debugger.model.engine.flow.conditions import OPERATORS, holds, quantity, score_of
from debugger.model.engine.flow.context import FlowContext
from debugger.model.engine.flow.events import Scored
from debugger.model.engine.flow.observers import Observers
from debugger.model.engine.flow.scoring import Scorer, reset_scores_on
from debugger.model.engine.flow.state import ActivePhase, FlowState

Values = frozenset[float] | None
UNKNOWN: Values = None
EITHER = frozenset((True, False))
_MOST_VALUES = 64
# Following a log may test conditions this often, and some more for each of its events.
MAX_TESTS = 300_000
MAX_TESTS_PER_EVENT = 100
_ONGOING: Stamp = (math.inf, 0)
_NEVER: Stamp = (-math.inf, -1)


class Facts:
    def __init__(self, evidence: Evidence, conditions: Iterable[StateCondition]) -> None:
        """Only these conditions can be asked about."""
        self.now = 0.0
        self.state = FlowState()
        # The firings whose window has not closed. Each of their counts may or may not have been made.
        self.pending: dict[Firing, None] = {}
        # The names whose values were at some time unknown to a condition.
        self.unknown: dict[str, None] = {}
        self._evidence = evidence
        self._match = evidence.match
        self._steps = 0
        self._tests_left = MAX_TESTS
        self._seen_tags: set[str] = set()
        self._counters = {
            name: frozenset([float(value)]) if evidence.observed.is_whole else UNKNOWN
            for name, value in self._match.counters.items()
        }
        self._changed_at: dict[str, float] = {}
        self._reset_at: dict[str, float] = {}
        # Each dead player's earliest and latest respawn.
        self._dead: dict[str, tuple[float, float]] = {}
        self._context = FlowContext(replace(self._match, observers=()), self.state)
        self._scorer = Scorer(self._context, Observers(self._context, lambda *_: None))
        # For each condition and answer, until when that answer was possible.
        self._until = {that: {True: _NEVER, False: _NEVER} for that in conditions}

    @property
    def stamp(self) -> Stamp:
        return self.now, self._steps

    def update(self) -> None:
        """Call this after each change, and whenever the time has moved."""
        self._steps += 1
        self._count_tests(len(self._until))
        for that, until in self._until.items():
            answers = self._answers(that)
            for answer in EITHER:
                until[answer] = _ONGOING if answer in answers else min(until[answer], self.stamp)

    def answers(self, guard: Iterable[StateCondition], since: Stamp) -> set[bool]:
        """The answers that testing all of `guard` could have given, at any point from `since` until now."""
        untils = [self._until[that] for that in guard]
        self._count_tests(1 + len(untils) // 10)
        possible = {True} if all(until[True] > since for until in untils) else set()
        return possible | {False for until in untils if until[False] > since}

    def begin(self, run: LoggedPhase) -> None:
        self.state.active[run.line] = ActivePhase(run.line, run.tag, 0)
        self._seen_tags.add(run.tag)
        reset_scores_on(self._context, run.tag, 0)
        if same_tag(run.tag, self._match.lives.respawn_on or ""):
            self._dead.clear()

    def end(self, run: LoggedPhase) -> None:
        self.state.active.pop(run.line, None)

    def kill(self, player: str) -> list[float]:
        """Note a death. Returns the earliest and the latest time at which the player respawns."""
        evidence = self._evidence
        shortest = evidence.lowest.lives.respawn_after
        longest = evidence.highest.lives.respawn_after
        if not evidence.shows_lives or longest == 0:
            return []
        if shortest is None or longest is None:
            self._dead[player] = (math.inf, math.inf)
        else:
            earliest = self.now + shortest - evidence.slack
            self._dead[player] = (earliest, evidence.later(self.now, longest + evidence.slack))
        return list(self._dead[player])

    def score(self, kill: Elimination) -> int | None:
        """The score that the elimination raised, if it raised one."""
        if kill.instigator is None or kill.instigator == kill.target:
            return None
        self._scorer.score(kill.instigator, kill.target, 0)
        scored = self._context.events[-1]
        self._context.events.clear()
        self._context.slots.clear()
        is_raised = isinstance(scored, Scored) and scored.outcome == "counted"
        return score_of(kill.instigator, self._match, self.state) if is_raised else None

    def count(self, firing: Firing, is_sure: bool, before: int | None = None) -> None:
        """Make the firing's counts, or those before one of its actions, that are not yet made."""
        for place, change in enumerate(firing.actions[:before]):
            if isinstance(change, ChangeCounter) and place not in firing.applied:
                firing.applied.add(place)
                self._change(change, firing, is_sure)

    def allow_for_event(self) -> None:
        """Raise the limit on tests as each event comes, so that it is the same however the log was read."""
        self._tests_left += MAX_TESTS_PER_EVENT

    def _count_tests(self, count: int) -> None:
        self._tests_left -= count
        if self._tests_left < 0:
            raise InputError("the rules have too many conditions to follow through so long a log")

    def _change(self, change: ChangeCounter, firing: Firing, is_sure: bool) -> None:
        name = change.counter
        old = self._counters[name]
        # Additions can be made in any order, but not around a change to a fixed value.
        others = self._reset_at if change.to is None else self._changed_at
        is_out_of_order = firing in self.pending and others.get(name, -math.inf) >= firing.earliest
        if is_out_of_order or firing.repeats:
            self._counters[name] = UNKNOWN
        else:
            self._counters[name] = _changed(old, change) if is_sure else _either(old, _changed(old, change))
        self._changed_at[name] = self.now
        if change.to is not None:
            self._reset_at[name] = self.now

    def _answers(self, that: StateCondition) -> frozenset[bool]:
        if isinstance(that, PhaseIs):
            is_known = self._evidence.observed.is_whole or any(
                matches_as(tag, that.tag, that.match) for tag in self._seen_tags
            )
            return frozenset([holds(that, self._match, self.state)]) if is_known else EITHER
        return self._compared(that)

    def _compared(self, that: Compare) -> frozenset[bool]:
        left = self._values(that.left)
        right = self._values(that.right)
        if left is None or right is None:
            self.unknown[str(that.left if left is None else that.right)] = None
            return EITHER
        self._count_tests(len(left) * len(right) // 20)
        return frozenset(OPERATORS[that.op](*pair) for pair in product(left, right))

    def _values(self, side: str | float) -> Values:
        if not isinstance(side, str):
            return frozenset([side])
        if side in self._counters:
            return self._counter(side)
        if not self._evidence.shows(side):
            return UNKNOWN
        if side.startswith(SCORE):
            return frozenset([quantity(side, self._match, self.state)])
        return frozenset(range(self._alive(side, 1), self._alive(side, 0) + 1))

    def _alive(self, name: str, edge: int) -> int:
        """How many are alive if each respawn comes at this edge of its window."""
        self._count_tests(len(self._match.players) // 40)
        dead: dict[str, int | None] = {
            player: None for player, window in self._dead.items() if self.now < window[edge]
        }
        cast = tuple(player for team in self._match.scoring.teams.values() for player in team)
        match = replace(self._match, players=tuple(dict.fromkeys((*self._match.players, *cast))))
        return int(quantity(name, match, FlowState(dead=dead)))

    def _counter(self, name: str) -> Values:
        self._count_tests(len(self.pending) // 10)
        changes = [
            (change, firing)
            for firing in self.pending
            if firing.earliest <= self.now
            for place, change in enumerate(firing.actions)
            if isinstance(change, ChangeCounter) and change.counter == name and place not in firing.applied
        ]
        values = self._counters[name]
        for change, firing in sorted(changes, key=lambda pair: pair[0].to is None):
            is_overtaken = self._changed_at.get(name, -math.inf) >= firing.earliest
            if firing.repeats or (change.to is not None and is_overtaken):
                return UNKNOWN
            values = _either(values, _changed(values, change))
        return values


def _changed(values: Values, change: ChangeCounter) -> Values:
    if change.to is not None:
        return frozenset([float(change.to)])
    return UNKNOWN if values is None else frozenset(value + change.add for value in values)


def _either(first: Values, second: Values) -> Values:
    if first is None or second is None or len(first | second) > _MOST_VALUES:
        return UNKNOWN
    return first | second
