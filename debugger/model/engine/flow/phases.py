"""Starting and ending phases, as ULyraGamePhaseSubsystem does on top of the ability system.

A run is one activation of a phase, named by the key of its start.
"""

from functools import cache
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from debugger.model.basics.tags import TagPath, same_tag, tag_path
from debugger.model.document.flow_rules import EndReason, Phase
from debugger.model.document.inputs import EndPhase, Input, Nested, StartPhase
from debugger.model.engine.events import child_key
from debugger.model.engine.flow.cancellation import verdict
from debugger.model.engine.flow.context import FlowContext, Perform, run_actions
from debugger.model.engine.flow.events import (
    CallbackMoment,
    CallbackRan,
    EndRequested,
    PhaseBegan,
    PhaseChecked,
    PhaseEnded,
    PhaseEndedAgain,
    StartRequested,
    StartWaits,
    TimerFired,
)
from debugger.model.engine.flow.lives import respawn_on
from debugger.model.engine.flow.observers import Observers
from debugger.model.engine.flow.scoring import reset_scores_on
from debugger.model.engine.flow.state import ActivePhase, WaitingStart
from debugger.model.engine.flow.timers import kill_timer, set_timer
from debugger.model.engine.flow.witness import SecondEnd

_slot_of = attrgetter("slot")


class _Declared(Struct, frozen=True, gc=False):
    """What the rules say of a phase that no `set` input can change."""

    cancellable: bool
    # What its timer asks for.
    next: StartPhase | None
    # Its place among the declared phases, if it has a duration.
    timed_place: int | None


class Phases:
    def __init__(
        self, context: FlowContext, observers: Observers, perform: Perform, spellings: dict[TagPath, str]
    ) -> None:
        self._context = context
        self._state = context.state
        self._observers = observers
        self._perform = perform
        self._spellings = spellings
        self._places = {tag_path(phase.tag): place for place, phase in enumerate(context.rules.phases.tags)}
        # Every start asks these several times.
        self._spelt = cache(self._spelling_of)
        self._declared = cache(self._declaration_of)
        self._is_lyra = context.rules.phases.sequencing == "lyra"
        # The start that has locked the ability system's list, and the starts that wait for it.
        self._under_way: int | None = None
        self._queue: list[WaitingStart] = []
        # By run: the start that its timer has asked for.
        self._next_starts: dict[int, int] = {}
        self._second_ends = [] if context.witness is None else context.witness.second_ends

    def start(self, action: StartPhase, run: int, cause: int | None) -> None:
        """The engine attaches the callback last, and runs it at once if it finds the phase not active."""
        if self._under_way is not None:
            self._wait(action, run, cause, self._under_way)
            return
        self._start_with_queue(action, run, cause)
        if not action.on_ended:
            return
        if run in self._state.active:
            self._state.active[run] = replace(self._state.active[run], on_ended=action.on_ended)
        else:
            self._call_back(action.on_ended, self._spelt(action.tag), run, "already_ended", run)

    def end(self, action: EndPhase, key: int, cause: int | None) -> None:
        state = self._state
        tag = action.tag
        runs = self._context.active.runs_of(tag)
        if (witness := self._context.witness) is not None and action.line in witness.survivors:
            runs = runs[: -witness.survivors[action.line]]
        self._context.emit(EndRequested(state.tick, key, cause, self._spelt(tag), len(runs)))
        for run in runs:
            if self._can_end(run):
                self._end_run(run, "finished", key, None)

    def time_up(self, run: int, cause: int, set_at: int) -> None:
        context = self._context
        state = self._state
        tag = state.active[run].tag
        key = child_key(cause, TimerFired.kind)
        context.emit(TimerFired(state.tick, key, cause, tag, None, set_at, False, False))
        following = self._declared(tag).next
        if following is None:
            self._end_run(run, "finished", key, None, timed_out=True)
        elif context.spend(key):
            start = self._next_starts[run] = child_key(key, StartRequested.kind)
            self.start(following, start, key)

    def _wait(self, action: StartPhase, run: int, cause: int | None, behind: int) -> None:
        waiting = WaitingStart(action, run, self._spelt(action.tag), child_key(run, StartWaits.kind))
        self._queue.append(waiting)
        self._state.waiting[run] = waiting
        self._context.emit(StartWaits(self._state.tick, waiting.key, cause, waiting.tag, run, behind))
        self._call_back(action.on_ended, waiting.tag, run, "start_waits", waiting.key)

    def _start_with_queue(self, action: StartPhase, run: int, cause: int | None) -> None:
        """The start, and then each start that it made wait, depth first."""
        queue = self._queue = []
        self._under_way = run if self._is_lyra else None
        self._activate(action, run, cause)
        self._under_way = None
        for waiting in queue:
            del self._state.waiting[waiting.run]
            self._start_with_queue(waiting.action, waiting.run, waiting.key)

    def _activate(self, action: StartPhase, run: int, cause: int | None) -> None:
        state = self._state
        tag = self._spelt(action.tag)
        self._context.emit(StartRequested(state.tick, run, cause, tag))
        for end in self._second_ends:
            if end.by is not None and end.by == action.line:
                self._end_again(end, "cancelled", run)
        nested = dict(enumerate(action.nested)) if action.nested else {}
        for phase in self._in_test_order():
            if self._can_end(phase.run):
                self._check(phase, tag, run, nested, action.line)
        # The engine records the new phase last, so a phase started from a cancellation never met it.
        self._begin(tag, run)
        # The start no longer cancels what the game's did, but the game still did these.
        for place, left_over in nested.items():
            self._run_nested(place, left_over, run)

    def _in_test_order(self) -> list[ActivePhase]:
        phases = list(self._state.active.values())
        if self._is_lyra and len(phases) > 1:
            phases.sort(key=_slot_of)
        return phases

    def _can_end(self, run: int) -> bool:
        """Lyra ends a run again even while it is ending."""
        phase = self._state.active.get(run)
        return phase is not None and (self._is_lyra or not phase.is_ending)

    def _check(
        self, phase: ActivePhase, incoming: str, start: int, nested: dict[int, Nested], line: int | None
    ) -> None:
        context = self._context
        rule = context.rules.phases.rule
        cancellable = self._declared(phase.tag).cancellable
        ruling = verdict(rule, phase.tag, incoming, cancellable)
        if context.witness is not None:
            ruling = context.witness.ruling(line, phase.tag, cancellable, ruling)
        key = child_key(start, PhaseChecked.kind + 64 * phase.run)
        timed_out = ruling == "cancelled" and self._next_starts.get(phase.run) == start
        tick = context.state.tick
        context.emit(PhaseChecked(tick, key, start, phase.tag, phase.run, incoming, ruling, timed_out))
        if ruling == "cancelled":
            ended = self._end_run(phase.run, "cancelled", key, start, timed_out)
            if nested:
                self._run_nested_in(phase.tag, nested, ended)

    def _run_nested_in(self, cancelled: str, nested: dict[int, Nested], cause: int) -> None:
        for place in [place for place, each in nested.items() if same_tag(each.cancelling, cancelled)]:
            self._run_nested(place, nested.pop(place), cause)

    def _run_nested(self, place: int, nested: Nested, cause: int) -> None:
        if not nested.do.muted and self._context.spend(cause):
            self._perform(nested.do, child_key(cause, StartRequested.kind + 64 * place), cause)

    def _begin(self, tag: str, run: int) -> None:
        context = self._context
        state = self._state
        place = self._declared(tag).timed_place
        duration = None if place is None else context.rules.phases.tags[place].duration
        timer = state.timers_set if duration else None
        slot = state.free_slots.pop() if state.free_slots else len(state.active)
        state.active[run] = ActivePhase(run, tag, state.tick, timer, slot)
        began = context.emit(PhaseBegan(state.tick, child_key(run, PhaseBegan.kind), run, tag, run))
        if duration:
            set_timer(context, duration, began, run, tag, None)
        reset_scores_on(context, tag, began)
        respawn_on(context, tag, began)
        self._observers.notify("phase_start", tag, began, run=run)
        if duration == 0 and run in state.active:
            self.time_up(run, began, state.tick)

    def _end_run(
        self, run: int, reason: EndReason, cause: int, by: int | None, timed_out: bool = False
    ) -> int:
        """The callback runs first, while the run still counts as active. Returns the end's key."""
        context = self._context
        state = self._state
        phase = state.active[run]
        if phase.on_ended:
            state.active[run] = replace(phase, is_ending=True)
            self._call_back(phase.on_ended, phase.tag, run, "ending", cause)
        key = child_key(cause, PhaseEnded.kind + 64 * run)
        if run in state.active:
            self._remove(state.active[run])
            context.emit(PhaseEnded(state.tick, key, cause, phase.tag, run, reason, by, timed_out))
        else:
            context.emit(PhaseEndedAgain(state.tick, key, cause, phase.tag, run, reason))
        self._observers.notify("phase_end", phase.tag, key, reason)
        for end in self._second_ends:
            if end.by is None and end.run == run:
                self._end_again(end, "finished", key)
        return key

    def _end_again(self, end: SecondEnd, reason: EndReason, cause: int) -> None:
        """What a log shows of a callback that ended its own phase. The callback itself leaves no line."""
        tag = self._spelt(end.tag)
        key = child_key(cause, PhaseEndedAgain.kind + 64 * end.run)
        self._context.emit(
            PhaseEndedAgain(self._state.tick, key, cause, tag, end.run, reason, is_logged=True)
        )
        self._observers.notify("phase_end", tag, key, reason)

    def _remove(self, phase: ActivePhase) -> None:
        state = self._state
        del state.active[phase.run]
        self._next_starts.pop(phase.run, None)
        state.free_slots.append(phase.slot)
        kill_timer(state, phase.timer)
        for timer in phase.delays:
            kill_timer(state, timer)

    def _call_back(
        self, actions: tuple[Input, ...], tag: str, run: int, moment: CallbackMoment, cause: int
    ) -> None:
        context = self._context
        if actions and not context.is_spent:
            key = child_key(cause, CallbackRan.kind + 64 * run)
            context.emit(CallbackRan(self._state.tick, key, cause, tag, run, moment, actions))
            run_actions(context, self._perform, actions, key)

    def _declaration_of(self, tag: str) -> _Declared:
        place = self._places.get(tag_path(tag))
        phase = Phase(tag) if place is None else self._context.rules.phases.tags[place]
        has_timer = phase.duration is not None and not self._context.rules.has_given_phases
        following = None if phase.next is None else StartPhase(phase.next)
        return _Declared(phase.cancellable, following, place if has_timer else None)

    def _spelling_of(self, tag: str) -> str:
        return self._spellings.get(tag_path(tag), tag)
