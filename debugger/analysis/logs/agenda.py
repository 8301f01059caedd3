"""The firings that the rules have set off so far, and the log's time running on through their windows."""

import math
from collections.abc import Callable, Iterator
from heapq import heappop, heappush

from msgspec import Struct

from debugger.analysis.logs.evidence import Evidence
from debugger.analysis.logs.facts import Facts
from debugger.analysis.logs.firings import Firing
from debugger.model.basics.errors import InputError
from debugger.model.basics.tags import same_tag
from debugger.model.document.inputs import ChangeCounter, EndPhase, StartPhase
from debugger.model.document.observed import LoggedPhase

MAX_PENDING_FIRINGS = 2_000


class Overdue(Struct, frozen=True):
    """A start or an end that a rule was bound to make, and that the log does not have."""

    firing: Firing
    action: StartPhase | EndPhase


class Agenda:
    """Closes each firing as the log's time passes its window, and notes what it left undone."""

    def __init__(self, evidence: Evidence, facts: Facts, on_change: Callable[[], None]) -> None:
        self.overdue: list[Overdue] = []
        # Every firing, in the order in which they were set off.
        self.history: list[Firing] = []
        # When each run ended, by its line.
        self.ended_at: dict[int, float] = {}
        self._evidence = evidence
        self._facts = facts
        self._on_change = on_change
        self._alarms_set = 0
        # Each time at which something may change, with the firing whose window then closes.
        self._alarms: list[tuple[float, int, Firing | None]] = []
        self._began_at: dict[int, float] = {}

    def add(self, firing: Firing) -> None:
        if len(self._facts.pending) >= MAX_PENDING_FIRINGS:
            raise InputError(f"more than {MAX_PENDING_FIRINGS:,} timers and observers were pending at once")
        self.history.append(firing)
        self._facts.pending[firing] = None
        if any(isinstance(action, ChangeCounter) for action in firing.actions):
            self.wake_at(firing.earliest)
        self.close_at(firing, firing.latest)

    def close_at(self, firing: Firing, latest: float) -> None:
        firing.latest = latest
        self._set_alarm(latest, firing)

    def wake_at(self, at: float) -> None:
        if at > self._facts.now:
            self._set_alarm(at, None)

    def note_start(self, run: LoggedPhase) -> None:
        self._began_at[run.line] = self._facts.now

    def run_until(self, at: float) -> Iterator[None]:
        """A window includes both of its ends."""
        facts = self._facts
        alarms = self._alarms
        while alarms and alarms[0][0] < at:
            time, _, firing = heappop(alarms)
            facts.now = max(facts.now, time)
            if firing is not None and firing in facts.pending:
                self._close(firing)
            self._on_change()
            yield None
        facts.now = max(facts.now, at)
        self._on_change()

    def open_now(self) -> list[Firing]:
        """The firings whose window holds the present, the first to close first."""
        found = (firing for firing in self._facts.pending if firing.earliest <= self._facts.now)
        return sorted(found, key=lambda firing: firing.latest)

    def could_fire_now(self, firing: Firing) -> bool:
        """One that has a wide window must be allowed at this very instant."""
        facts = self._facts
        just_now = facts.now - self._evidence.instant
        if firing.happened is not None:
            return firing.happened
        is_prompt = firing.due == firing.set_at and not firing.repeats and firing.latest < math.inf
        since = firing.tested_from if is_prompt else max(firing.tested_from, (just_now, 0))
        if True not in facts.answers(firing.guard, since):
            return False
        if firing.owner is not None and self.ended_at.get(firing.owner.line, math.inf) < just_now:
            return False
        parent = firing.parent
        if parent is None:
            return True
        is_with_parent = parent in facts.pending and parent.due == firing.due
        return self.could_fire_now(parent) if is_with_parent else parent.happened is not False

    def is_owed(self, firing: Firing) -> bool:
        """Whether it has fired, or is bound to if nothing changes."""
        return bool(self._outcome(firing) if firing.happened is None else firing.happened)

    def forgive(self) -> None:
        """Nothing that is pending is bound to happen any more."""
        for firing in self._facts.pending:
            firing.is_bound = False

    def _set_alarm(self, at: float, firing: Firing | None) -> None:
        self._alarms_set += 1
        heappush(self._alarms, (at, self._alarms_set, firing))

    def _close(self, firing: Firing) -> None:
        if firing.happened is None:
            firing.happened = self._outcome(firing)
        if firing.happened is not False:
            self._facts.count(firing, is_sure=bool(firing.happened))
        del self._facts.pending[firing]
        if firing.happened and not firing.repeats:
            self.overdue += [Overdue(firing, action) for action in self._left_undone(firing)]

    def _outcome(self, firing: Firing) -> bool | None:
        answers = self._facts.answers(firing.guard, firing.tested_from)
        owner_end = math.inf if firing.owner is None else self.ended_at.get(firing.owner.line, math.inf)
        parent = True if firing.parent is None else firing.parent.happened
        if True not in answers or owner_end < firing.earliest or parent is False:
            return False
        is_sure = firing.is_bound and answers == {True} and owner_end == math.inf and parent
        return True if is_sure else None

    def _left_undone(self, firing: Firing) -> Iterator[StartPhase | EndPhase]:
        for place, action in enumerate(firing.actions):
            match action:
                case StartPhase() if place not in firing.shown:
                    yield action
                case EndPhase() if self._has_outlived(action.tag, firing):
                    yield action

    def _has_outlived(self, tag: str, firing: Firing) -> bool:
        """Whether a run that the firing must have ended is still active."""
        active = self._facts.state.active
        if firing.origin.kind == "timer" and firing.owner is not None:
            return firing.owner.line in active
        before = firing.earliest - self._evidence.instant
        return any(same_tag(run.tag, tag) and self._began_at[run.run] < before for run in active.values())
