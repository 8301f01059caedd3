"""Starting and ending phases, as ULyraGamePhaseSubsystem does, its classic race included."""

from debugger.model.basics.tags import TagPath, same_tag, tag_path
from debugger.model.document.flow_rules import EndReason, Phase
from debugger.model.document.inputs import Nested, StartPhase
from debugger.model.engine.events import Kind, child_key
from debugger.model.engine.flow.cancellation import verdict
from debugger.model.engine.flow.context import FlowContext, Perform
from debugger.model.engine.flow.events import (
    EndRequested,
    PhaseBegan,
    PhaseChecked,
    PhaseEnded,
    StartRequested,
    TimerFired,
)
from debugger.model.engine.flow.observers import Observers
from debugger.model.engine.flow.scoring import reset_scores_on
from debugger.model.engine.flow.state import ActivePhase
from debugger.model.engine.flow.timers import set_timer


class Phases:
    def __init__(
        self, context: FlowContext, observers: Observers, perform: Perform, spellings: dict[TagPath, str]
    ) -> None:
        self._context = context
        self._observers = observers
        self._perform = perform
        self._spellings = spellings
        self._places = {tag_path(phase.tag): place for place, phase in enumerate(context.rules.phases.tags)}

    def start(self, action: StartPhase, run: int, cause: int | None) -> None:
        context, state = self._context, self._context.state
        tag = self._spelt(action.tag)
        context.emit(StartRequested(state.tick, run, cause, tag))
        waiting = dict(enumerate(action.nested))
        for phase in list(state.active.values()):
            if phase.run in state.active:
                self._check(phase, tag, run, waiting)
        # The engine records the new phase last, so a phase started from a cancellation never met it.
        self._begin(tag, run)
        # The start no longer cancels what the game's did, but the game still did these.
        for place, nested in waiting.items():
            self._run_nested(place, nested, run)

    def end(self, tag: str, key: int, cause: int | None) -> None:
        state = self._context.state
        runs = [phase for phase in state.active.values() if same_tag(phase.tag, tag)]
        self._context.emit(EndRequested(state.tick, key, cause, self._spelt(tag), len(runs)))
        for phase in runs:
            if phase.run in state.active:
                self._remove(phase, "finished", key, None)

    def time_up(self, run: int, cause: int, set_at: int) -> None:
        context, state = self._context, self._context.state
        phase = state.active[run]
        key = child_key(cause, Kind.TIMER_FIRED)
        context.emit(TimerFired(state.tick, key, cause, phase.tag, None, set_at, False, False))
        following = self._declared(phase.tag).next
        if following is None:
            self._remove(phase, "finished", key, None)
        elif context.spend(key):
            self.start(StartPhase(following), child_key(key, Kind.START), key)

    def _check(self, phase: ActivePhase, incoming: str, start: int, waiting: dict[int, Nested]) -> None:
        context = self._context
        result = verdict(
            context.rules.phases.rule, phase.tag, incoming, self._declared(phase.tag).cancellable
        )
        key = child_key(start, Kind.CHECK + 64 * phase.run)
        context.emit(PhaseChecked(context.state.tick, key, start, phase.tag, phase.run, incoming, result))
        if result == "cancelled":
            ended = self._remove(phase, "cancelled", key, start)
            for place in [
                place for place, nested in waiting.items() if same_tag(nested.cancelling, phase.tag)
            ]:
                self._run_nested(place, waiting.pop(place), ended)

    def _run_nested(self, place: int, nested: Nested, cause: int) -> None:
        if not nested.do.muted and self._context.spend(cause):
            self._perform(nested.do, child_key(cause, Kind.START + 64 * place), cause)

    def _begin(self, tag: str, run: int) -> None:
        context, state = self._context, self._context.state
        duration = self._declared(tag).duration
        state.active[run] = ActivePhase(run, tag, state.tick, state.timers_set if duration else None)
        began = context.emit(PhaseBegan(state.tick, child_key(run, Kind.PHASE_BEGAN), run, tag, run))
        if duration:
            set_timer(context, duration, began, run, tag, None)
        reset_scores_on(context, tag, began)
        self._observers.notify("phase_start", tag, began, run=run)
        if duration == 0 and run in state.active:
            self.time_up(run, began, state.tick)

    def _remove(self, phase: ActivePhase, reason: EndReason, cause: int, by: int | None) -> int:
        state = self._context.state
        del state.active[phase.run]
        if phase.timer is not None:
            state.timers.pop(phase.timer, None)
        key = child_key(cause, Kind.PHASE_ENDED + 64 * phase.run)
        self._context.emit(PhaseEnded(state.tick, key, cause, phase.tag, phase.run, reason, by))
        self._observers.notify("phase_end", phase.tag, key, reason)
        return key

    def _declared(self, tag: str) -> Phase:
        place = self._places.get(tag_path(tag))
        return Phase(tag) if place is None else self._context.rules.phases.tags[place]

    def _spelt(self, tag: str) -> str:
        return self._spellings.get(tag_path(tag), tag)
