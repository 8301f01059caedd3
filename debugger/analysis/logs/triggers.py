"""Sets off the rules' timers, observers and callbacks, from what a log shows and from what it may hide."""

import math
from dataclasses import dataclass

from debugger.analysis.logs.agenda import Agenda
from debugger.analysis.logs.evidence import Evidence
from debugger.analysis.logs.facts import Facts
from debugger.analysis.logs.firings import Firing, FiringRule, guard_of
from debugger.model.basics.tags import tag_path
from debugger.model.document.conditions import PhaseIs, StateCondition
from debugger.model.document.flow_rules import EndReason, Observer, Phase, Trigger
from debugger.model.document.inputs import EndPhase, Input, SendMessage, StartPhase, is_about_phases
from debugger.model.document.observed import LoggedPhase
from debugger.model.engine.flow.observers import hears

_YES = {True}
_NO = {False}


def conditions_in(observers: tuple[Observer, ...]) -> set[StateCondition]:
    """All that following these observers will ask about."""
    late = (each for each in observers if each.when == "phase_start" and each.registered is not None)
    return {PhaseIs(each.tag or "") for each in late} | {
        that for each in observers for that in guard_of(each)
    }


@dataclass
class _Watch:
    """A condition observer's last answers, since when it has had them, and its firing for them."""

    answers: set[bool]
    since: float = -math.inf
    firing: Firing | None = None
    # It was false for long enough that the engine must have armed it.
    is_armed: bool = False


class Triggers:
    """Adds a firing to the agenda for each rule that a line of the log sets off."""

    def __init__(self, evidence: Evidence, facts: Facts) -> None:
        self.agenda = Agenda(evidence, facts, self.update)
        # What observers listen for that leaves no line, in words.
        self.unheard: dict[str, None] = {}
        self._evidence = evidence
        self._facts = facts
        self._observers = evidence.match.observers
        # Whether a start waits for the one under way. Lines that look nested can be read either way.
        is_nested = any(run.inside is not None for run in evidence.observed.phases)
        self._queues = None if is_nested else evidence.match.phases.sequencing == "lyra"
        self._declared = {
            tag_path(phase.tag): place for place, phase in enumerate(evidence.match.phases.tags)
        }
        self._watches = {place: _Watch(_NO) for place in self._places("condition")}
        self._scorers = self._places("score") if evidence.shows_scores else []
        self._may_be_spent: set[int] = set()
        self._hearers: dict[tuple[Trigger, str, EndReason | None], list[int]] = {}
        # The rules count from their own time zero, which in the game may be as late as the first start.
        self._lead = evidence.observed.phases[0].at if evidence.observed.phases else 0.0
        # Up to this time, the order of the lines is not the order in which observers saw things.
        self._blurred_until = -math.inf if evidence.observed.has_times else math.inf
        self._has_begun = False

    def set_up(self) -> None:
        """Allow for everything that needs no logged line to set it off."""
        evidence = self._evidence
        self._facts.update()
        for written in evidence.script:
            nested = [each.do for each in written.nested] if isinstance(written, StartPhase) else []
            self._add(self._at_any_time(FiringRule("script"), (written, *nested)))
        for place, observer in enumerate(self._observers):
            if observer.when in ("message", "agent_death"):
                self.unheard["messages" if observer.when == "message" else "agents' deaths"] = None
                self._hide(place, repeats=True)
            elif observer.when == "score" and not evidence.shows_scores:
                self.unheard["the score"] = None
                self._hide(place, repeats=False)
            elif observer.when == "phase_start" and observer.registered is not None:
                self._register(place)
            for edge in self._registration(place) if observer.when == "condition" else ():
                self.agenda.wake_at(edge)
        if not evidence.observed.is_whole:
            self._allow_for_unlogged_beginning()
        self.update()

    def update(self) -> None:
        """Call this after each change, and whenever the time has moved."""
        self._facts.update()
        changes = [self._watch(place, watch) for place, watch in self._watches.items()]
        if any(changes):
            self.update()

    def settled_firings(self) -> set[Firing]:
        """Those that will never change again, and nor will any that they hang on."""
        watched = {watch.firing for watch in self._watches.values()}
        settled: set[Firing] = set()
        for firing in self.agenda.history:
            is_over = firing not in self._facts.pending and firing not in watched
            if is_over and (firing.parent is None or firing.parent in settled):
                settled.add(firing)
        return settled

    def blur(self) -> None:
        """For the next instant, the order of the lines does not tell what observers saw."""
        self._blurred_until = max(self._blurred_until, self._facts.now + self._evidence.instant)

    def started(self, run: LoggedPhase) -> None:
        self._has_begun = True
        self.update()
        self._notify("phase_start", run.tag, None, self._queues, run)
        if (place := self._declared.get(tag_path(run.tag))) is not None:
            self._set_timer(place, run)
        self.update()

    def ended(self, run: LoggedPhase, reason: EndReason, waits: bool | None) -> None:
        self.update()
        self._notify("phase_end", run.tag, reason, waits and self._queues, None)
        self.update()

    def call_back(
        self, run: LoggedPhase, actions: tuple[Input, ...], is_sure: bool, waits: bool | None
    ) -> None:
        """The run still counts as active meanwhile, though the log has said that it ended."""
        self.blur()
        firing = self._timed(FiringRule("callback", run.tag), actions, 0.0, 0.0)
        firing.is_bound = is_sure
        firing.waits = waits and self._queues
        self._add(firing)

    def awarded(self, tag: str) -> None:
        for place in self._hearing("message", tag, None):
            self._add(self._heard(place))
        self.update()

    def scored(self, score: int) -> None:
        for place in list(self._scorers):
            if score < (self._evidence.lowest.observers[place].count or 0) or self._listens(place) == _NO:
                continue
            firing = self._heard(place)
            is_reached = score >= (self._evidence.highest.observers[place].count or 0)
            firing.is_bound = firing.is_bound and is_reached and place not in self._may_be_spent
            self._may_be_spent.add(place)
            if is_reached and self._listens(place) == _YES:
                self._scorers.remove(place)
            self._add(firing)

    def _notify(
        self, when: Trigger, tag: str, reason: EndReason | None, waits: bool | None, run: LoggedPhase | None
    ) -> None:
        """Observers see the log's present state, until one of them changes a phase."""
        facts = self._facts
        is_in_order = facts.now > self._blurred_until
        for place in self._hearing(when, tag, reason):
            observer = self._observers[place]
            firing = self._heard(place)
            is_prompt = self._evidence.highest.observers[place].longest_delay == 0
            firing.owner = run if observer.with_phase and not is_prompt else None
            firing.waits = waits if is_prompt else None if firing.due == facts.now and waits else False
            if is_prompt and is_in_order:
                answers = facts.answers(firing.guard, facts.stamp)
                if answers == _NO:
                    continue
                firing.guard = ()
                firing.is_bound = firing.is_bound and answers == _YES
                is_in_order = self._count_in_order(firing)
            if is_prompt and reason == "cancelled" and _first_change(firing) is not None:
                # It acts in the middle of a start, at a point that the lines do not show.
                self.blur()
            self._add(firing)
            self.update()

    def _count_in_order(self, firing: Firing) -> bool:
        first = _first_change(firing)
        self._facts.count(firing, firing.is_bound, first)
        return first is None

    def _set_timer(self, place: int, run: LoggedPhase | None) -> Firing | None:
        phase = self._evidence.match.phases.tags[place]
        shortest = self._evidence.lowest.phases.tags[place].duration
        longest = self._evidence.highest.phases.tags[place].duration
        if shortest is None or longest is None:
            return None
        firing = self._timed(FiringRule("timer", phase.tag), (when_time_is_up(phase),), shortest, longest)
        firing.owner = run
        firing.is_bound = run is not None
        self._add(firing)
        return firing

    def _register(self, place: int) -> None:
        """A late start observer fires as it registers, if its phase is active then."""
        observer = self._observers[place]
        earliest, latest = self._registration(place)
        at = observer.registered or 0.0
        registration = Firing(
            origin=FiringRule("observer", place),
            actions=(),
            set_at=0.0,
            due=at,
            earliest=earliest,
            latest=latest,
            guard=(PhaseIs(observer.tag or ""),),
            tested_from=(earliest, 0),
            is_bound=not observer.with_phase,
        )
        self.agenda.add(registration)
        self._add(self._heard(place, registration))

    def _hide(self, place: int, repeats: bool) -> None:
        """What the observer hears leaves no line, so it may have come at any time."""
        observer = self._observers[place]
        firing = self._at_any_time(FiringRule("observer", place), observer.do)
        firing.guard = guard_of(observer)
        firing.repeats = repeats
        if self._evidence.observed.is_whole:
            delay = self._evidence.lowest.observers[place].after
            firing.earliest = max(0.0, self._registration(place)[0] + delay - self._evidence.slack)
        self._add(firing)

    def _allow_for_unlogged_beginning(self) -> None:
        """A phase that began before the log did may still have its timers, and may yet end."""
        for place in self._declared.values():
            if (firing := self._set_timer(place, None)) is not None:
                firing.earliest = 0.0
        for place in (*self._places("phase_start"), *self._places("phase_end"), *self._places("condition")):
            self._hide(place, repeats=False)
        for action in self._evidence.rule_actions:
            if isinstance(action, StartPhase) and action.on_ended:
                self._add(self._at_any_time(FiringRule("callback", action.tag), action.on_ended))

    def _watch(self, place: int, watch: _Watch) -> bool:
        """Fire a condition observer that may have turned true. Returns whether that changed anything."""
        facts = self._facts
        evidence = self._evidence
        listens = self._listens(place)
        answers = facts.answers(guard_of(self._observers[place]), facts.stamp)
        if listens != _YES or (not self._has_begun and answers == _YES):
            answers = _NO if listens == _NO else answers | _NO
        if answers == watch.answers:
            return False
        earlier = watch.firing
        if watch.answers == _NO:
            watch.is_armed = facts.now - watch.since > evidence.instant
        if earlier is not None:
            earlier.is_bound = False
        if earlier is not None and earlier.repeats:
            longest = evidence.highest.observers[place].longest_delay
            for firing in [each for each in facts.pending if _descends(each, earlier)]:
                self.agenda.close_at(firing, evidence.later(facts.now, longest + evidence.slack))
        watch.firing = None if answers == _NO else self._turned_true(place, watch, answers == _YES)
        watch.answers = answers
        watch.since = facts.now
        return True

    def _turned_true(self, place: int, watch: _Watch, is_certain: bool) -> Firing:
        """While its answer is uncertain, a condition observer may fire any number of times."""
        firing = self._heard(place)
        firing.tested_from = self._facts.stamp
        firing.is_bound = firing.is_bound and is_certain and watch.is_armed
        if not is_certain:
            firing.repeats = True
            firing.latest = math.inf
            watch.is_armed = watch.is_armed and watch.answers == _NO
        elif watch.firing is not None:
            # It may have fired while it was uncertain, and then owes nothing more.
            is_prompt = self._evidence.highest.observers[place].longest_delay == 0
            firing.is_bound = firing.is_bound and is_prompt and not watch.firing.shown
            firing.is_bound = firing.is_bound and all(isinstance(each, StartPhase) for each in firing.actions)
        self._add(firing)
        return firing

    def _heard(self, place: int, parent: Firing | None = None) -> Firing:
        """The observer's firing for something that it hears now, or as `parent` fires."""
        observer = self._observers[place]
        lowest = self._evidence.lowest.observers[place]
        longest = self._evidence.highest.observers[place].longest_delay
        firing = self._timed(FiringRule("observer", place), observer.do, lowest.after, longest, parent)
        firing.guard = guard_of(observer)
        is_listening = self._registration(place)[1] <= (
            self._facts.now if parent is None else parent.earliest
        )
        is_registering = parent is not None and not parent.actions
        is_certain = lowest.chance is None or lowest.chance >= 1
        firing.is_bound = is_certain and (is_listening or is_registering)
        return firing

    def _timed(
        self,
        origin: FiringRule,
        actions: tuple[Input, ...],
        shortest: float,
        longest: float,
        parent: Firing | None = None,
    ) -> Firing:
        evidence = self._evidence
        now = self._facts.now
        if parent is None:
            set_at = now
            earliest = max(now, now + shortest - evidence.slack)
            latest = evidence.later(now, longest + evidence.slack)
        else:
            set_at = parent.due
            earliest = parent.earliest + (shortest if evidence.observed.has_times else 0.0)
            latest = evidence.later(parent.latest, longest)
        return Firing(
            origin=origin,
            actions=actions,
            set_at=set_at,
            due=set_at + shortest,
            earliest=earliest,
            latest=latest,
            tested_from=(earliest - evidence.instant, 0),
            parent=parent,
            repeats=parent is not None and parent.repeats,
        )

    def _at_any_time(self, origin: FiringRule, actions: tuple[Input, ...]) -> Firing:
        waits = False if self._queues is False or origin.kind == "script" else None
        return Firing(origin=origin, actions=actions, set_at=0.0, due=0.0, earliest=0.0, waits=waits)

    def _add(self, first: Firing) -> None:
        """With it come the observers of its messages, and the callbacks of starts that may have to wait."""
        firings = [first]
        told: set[int] = set()
        for firing in firings:
            self.agenda.add(firing)
            for action in firing.actions:
                if isinstance(action, SendMessage) and firing.is_bound:
                    places = [each for each in self._hearing("message", action.tag, None) if each not in told]
                    told.update(places)
                    firings += [self._told(place, firing) for place in places]
                elif isinstance(action, StartPhase) and action.on_ended and firing.waits is not False:
                    early = self._timed(FiringRule("callback", action.tag), action.on_ended, 0.0, 0.0, firing)
                    early.is_bound = bool(firing.waits)
                    early.waits = firing.waits
                    firings.append(early)

    def _told(self, place: int, sender: Firing) -> Firing:
        firing = self._heard(place, sender)
        firing.waits = False if self._queues is False else None
        return firing

    def _hearing(self, when: Trigger, tag: str, reason: EndReason | None) -> list[int]:
        """The observers that may hear this now, in the order in which they registered."""
        key = (when, tag, reason)
        if key not in self._hearers:
            places = [place for place in self._places(when) if hears(self._observers[place], *key)]
            self._hearers[key] = sorted(places, key=lambda place: _turn(self._observers[place]))
        return [place for place in self._hearers[key] if self._listens(place) != _NO]

    def _listens(self, place: int) -> set[bool]:
        earliest, latest = self._registration(place)
        now = self._facts.now
        return _YES if now >= latest else _NO if now < earliest else _YES | _NO

    def _registration(self, place: int) -> tuple[float, float]:
        at = self._observers[place].registered
        if at is None:
            return 0.0, 0.0
        evidence = self._evidence
        earliest = max(0.0, at - evidence.slack) if evidence.observed.is_whole else 0.0
        return earliest, evidence.later(self._lead, at + evidence.slack)

    def _places(self, when: Trigger) -> list[int]:
        return [place for place, observer in enumerate(self._observers) if observer.when == when]


def when_time_is_up(phase: Phase) -> Input:
    """What the phase's own timer does."""
    return EndPhase(phase.tag) if phase.next is None else StartPhase(phase.next)


def _first_change(firing: Firing) -> int | None:
    """The place of the first action that may change a phase at once. A message's observers may."""
    for place, action in enumerate(firing.actions):
        is_queued = isinstance(action, StartPhase) and firing.waits and not action.on_ended
        if (is_about_phases(action) and not is_queued) or isinstance(action, SendMessage):
            return place
    return None


def _descends(firing: Firing, ancestor: Firing) -> bool:
    return firing is ancestor or (firing.parent is not None and _descends(firing.parent, ancestor))


def _turn(observer: Observer) -> float:
    return -1.0 if observer.registered is None else observer.registered
