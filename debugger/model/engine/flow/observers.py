"""Observers: who hears what, and when their actions run."""

from itertools import filterfalse

from msgspec.structs import replace

from debugger.model.basics.limits import MAX_OBSERVERS
from debugger.model.basics.tags import TagPath, matches, matches_as, tag_path
from debugger.model.basics.ticks import nearest_tick
from debugger.model.document.flow_rules import EndReason, Observer, Trigger
from debugger.model.document.inputs import Input, is_about_phases
from debugger.model.document.loot_rules import spelling_among
from debugger.model.document.match import Match
from debugger.model.engine.commands import NEVER
from debugger.model.engine.events import child_key
from debugger.model.engine.flow.conditions import holds, steps_to_test
from debugger.model.engine.flow.context import FlowContext, Perform, run_actions
from debugger.model.engine.flow.dice import Dice
from debugger.model.engine.flow.events import AgentDied, ObserverHeard, ObserverRegistered, TimerFired
from debugger.model.engine.flow.state import Timer
from debugger.model.engine.flow.timers import set_timer

# A registration is a root with no input, so its key lies above every written input's id.
FIRST_REGISTRATION_KEY = 1 << 39
_TESTED_OFTEN = "many observers or conditions that are tested very often"
_STEPS_TO_EXAMINE = 3
_STEPS_TO_ROLL = 6
_STEPS_TO_DELAY = 6
_STEPS_TO_HEAR_DEATH = 6


def hears(observer: Observer, when: Trigger, tag: str, reason: EndReason | None = None) -> bool:
    """Whether the observer listens for this start, end or message."""
    return (
        observer.when == when
        and observer.tag is not None
        and matches_as(tag, observer.tag, observer.match)
        and observer.reason in (None, reason)
    )


def _may_act(observer: Observer, context: FlowContext) -> bool:
    """Whether its `during` and its `if` hold now."""
    state = context.state
    if observer.during is not None and not context.active.allows(observer.during):
        return False
    for condition in observer.conditions:
        context.count_steps(steps_to_test(condition, context.rules, state), _TESTED_OFTEN)
        if not holds(condition, context.rules, state):
            return False
    return True


def _running_actions(observer: Observer, match: Match) -> tuple[Input, ...]:
    return tuple(filterfalse(is_about_phases, observer.do)) if match.has_given_phases else observer.do


class Observers:
    """An observer is known by its place in the file. They run in the order in which they registered."""

    def __init__(self, context: FlowContext, perform: Perform) -> None:
        self._context = context
        self._perform = perform
        observers = context.rules.observers
        self._actions = [_running_actions(observer, context.rules) for observer in observers]
        early = [place for place, observer in enumerate(observers) if observer.registered is None]
        # The tick and place of each one that registers late.
        self._late = sorted(
            (nearest_tick(observer.registered, context.rules.tick_rate), place)
            for place, observer in enumerate(observers)
            if observer.registered is not None
        )
        order = [*early, *(place for _, place in self._late)]
        # An observer listens once the match has had this many registrations, which is also its turn.
        self._turns = {place: turn for turn, place in enumerate(order, 1 - len(early))}
        self._hearing: dict[tuple[Trigger, str, EndReason | None], list[int]] = {}
        self._by_path: dict[TagPath, list[int]] = {}
        for place in order:
            self._by_path.setdefault(tag_path(observers[place].tag or ""), []).append(place)
        self.scorers = [place for place in order if observers[place].when == "score"]
        # The lowest score that can still fire one, until one registers or a `set` input changes these.
        self._next_score = 0
        self._scored_under = observers
        self.watchers = [place for place in order if observers[place].when == "condition"]
        # Those that hear agents die, by the agents' kind.
        self.by_agent_kind: dict[str, list[int]] = {}
        for place in order:
            if (kind := observers[place].kind) is not None:
                self.by_agent_kind.setdefault(kind, []).append(place)
        self._dice = Dice(observers, context.rules.seed)
        self._late.append((NEVER, 0))
        # The tick on which the next late observer registers.
        self.next_registration = self._late[context.state.registrations][0]

    def register_next(self) -> None:
        """As WhenPhaseStartsOrIsActive does, a start observer fires for a phase that is already active."""
        context = self._context
        state = context.state
        _, place = self._late[state.registrations]
        state.registrations += 1
        self.next_registration = self._late[state.registrations][0]
        self._next_score = 0
        key = context.emit(ObserverRegistered(state.tick, FIRST_REGISTRATION_KEY + place, None, place))
        observer = context.rules.observers[place]
        if observer.when == "phase_start":
            oldest = next(
                (run for run in state.active.values() if matches(run.tag, observer.tag or "")), None
            )
            if oldest is not None:
                self._fire(place, key, oldest.run, oldest.tag)

    def notify(
        self, when: Trigger, tag: str, cause: int, reason: EndReason | None = None, run: int | None = None
    ) -> None:
        places = self._hearing.get((when, tag, reason))
        if places is None:
            places = self._hearing[when, tag, reason] = self._hearers(when, tag, reason)
        for place in places:
            if self._context.is_spent:
                return
            if self._is_listening(place):
                self._fire(place, cause, run, None if run is None else tag)

    def notify_score(self, score: int, cause: int) -> None:
        state = self._context.state
        observers = self._context.rules.observers
        if observers is self._scored_under and score < self._next_score:
            return
        listening = list(filter(self._is_listening, self.scorers))
        for place in listening:
            if place not in state.spent_observers and score >= (observers[place].count or 0):
                state.spent_observers[place] = state.tick
                self._fire(place, cause)
        waiting = (observers[place] for place in listening if place not in state.spent_observers)
        self._next_score = min((observer.count or 0 for observer in waiting), default=NEVER)
        self._scored_under = observers

    def notify_death(self, agent_kind: str, cause: int) -> None:
        context = self._context
        agent_kind = spelling_among(self.by_agent_kind, agent_kind)
        if agent_kind in self.by_agent_kind:
            key = context.emit(
                AgentDied(context.state.tick, child_key(cause, AgentDied.kind), cause, agent_kind)
            )
            context.count_steps(_STEPS_TO_HEAR_DEATH, _TESTED_OFTEN)
            for place in filter(self._is_listening, self.by_agent_kind[agent_kind]):
                if context.is_spent:
                    return
                self._fire(place, key)

    def examine_conditions(self) -> None:
        """After a root: fire the first armed observer that is true, and start over until none is."""
        state = self._context.state
        firings = 0
        while (place := self._first_true_watcher()) is not None:
            state.spent_observers[place] = state.tick
            self._fire(place, self._context.root_key, repeat=firings)
            firings += 1

    def timer_fired(self, timer: Timer, place: int) -> None:
        context = self._context
        state = context.state
        observer = context.rules.observers[place]
        outlived = timer.run is not None and timer.run not in state.active
        skipped = not _may_act(observer, context)
        key = child_key(timer.key, TimerFired.kind)
        context.emit(
            TimerFired(state.tick, key, timer.key, timer.tag, place, timer.set_at, outlived, skipped)
        )
        if not skipped:
            run_actions(context, self._perform, self._actions[place], key)

    def _is_listening(self, place: int) -> bool:
        if self._turns[place] <= self._context.state.registrations:
            return True
        self._context.count_steps(1, _TESTED_OFTEN)
        return False

    def _hearers(self, when: Trigger, tag: str, reason: EndReason | None) -> list[int]:
        """In their turns, and without those that have nothing to do."""
        path = tag_path(tag)
        observers = self._context.rules.observers
        near = (place for depth in range(len(path)) for place in self._by_path.get(path[: depth + 1], ()))
        places = (place for place in near if hears(observers[place], when, tag, reason))
        return sorted(filter(self._actions.__getitem__, places), key=self._turns.__getitem__)

    def _first_true_watcher(self) -> int | None:
        """On the way to it, each observer that is false is armed again."""
        context = self._context
        state = context.state
        context.count_steps(_STEPS_TO_EXAMINE + len(self.watchers), _TESTED_OFTEN)
        for place in filter(self._is_listening, self.watchers):
            if not _may_act(context.rules.observers[place], context):
                state.spent_observers.pop(place, None)
            elif place not in state.spent_observers:
                return place
        return None

    def _fire(
        self, place: int, cause: int, run: int | None = None, tag: str | None = None, repeat: int = 0
    ) -> None:
        context = self._context
        state = context.state
        if context.is_spent or not self._actions[place]:
            return
        observer = context.rules.observers[place]
        key = child_key(cause, ObserverHeard.kind + 64 * (place + MAX_OBSERVERS * repeat))
        heard = ObserverHeard(state.tick, key, cause, place, "ran")
        delay = observer.after
        if observer.is_random:
            context.count_steps(_STEPS_TO_ROLL, _TESTED_OFTEN)
            rolls = self._dice.roll(place, state)
            delay += rolls.delay * (observer.random_delay or 0.0)
            if observer.chance is not None:
                heard = replace(heard, roll=rolls.chance, chance=observer.chance)
                if rolls.chance >= observer.chance:
                    context.emit(replace(heard, outcome="unlucky"))
                    return
        if observer.longest_delay > 0:
            self._delay(heard, delay, cause, run, tag)
        elif _may_act(observer, context):
            run_actions(context, self._perform, self._actions[place], context.emit(heard))
        else:
            context.emit(replace(heard, outcome="skipped"))

    def _delay(
        self, heard: ObserverHeard, seconds: float, cause: int, run: int | None, tag: str | None
    ) -> None:
        context = self._context
        state = context.state
        observer = context.rules.observers[heard.observer]
        owner = state.active.get(run or 0)
        if observer.with_phase and owner is None:
            context.emit(replace(heard, outcome="skipped"))
        elif context.spend(cause):
            context.emit(replace(heard, outcome="delayed"))
            if observer.with_phase and owner is not None:
                context.count_steps(_STEPS_TO_DELAY + len(owner.delays) // 100, _TESTED_OFTEN)
                state.active[owner.run] = replace(owner, delays=(*owner.delays, state.timers_set))
            set_timer(context, seconds, heard.key, run, tag, heard.observer)
