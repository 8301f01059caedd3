"""The flow's saved states, from which its state at any cursor is a short run away."""

from bisect import bisect_right
from collections.abc import Callable
from copy import copy
from operator import attrgetter

from debugger.model.basics.work import Work, collector_paused
from debugger.model.engine.flow.stage import FlowStage
from debugger.model.engine.flow.state import FlowState

_EVENTS_PER_SLICE = 120
_LEAST_SPACING = 120
# A seek leaves a state this far behind its target, so that the next steps back are short runs too.
_TRAIL_TICKS = 24


class Keyframes:
    def __init__(self, restore: Callable[[FlowState], FlowStage], first: FlowState) -> None:
        self._restore = restore
        self._saved: list[FlowState] = [first.copy()]
        self._recent: list[FlowState] = []
        self._adapt: Callable[[FlowState], FlowState] | None = None

    @property
    def ticks(self) -> list[int]:
        return [keyframe.tick for keyframe in self._saved]

    def adapted(
        self, restore: Callable[[FlowState], FlowStage], adapt: Callable[[FlowState], FlowState]
    ) -> "Keyframes":
        """The keyframes of a like run, each made from one of these when a seek needs it."""
        other = copy(self)
        other._restore = restore
        other._adapt = adapt
        other._recent = []
        return other

    def up_to(self, tick: int, restore: Callable[[FlowState], FlowStage]) -> tuple["Keyframes", FlowState]:
        """Those that a run alike through `tick` shares with this one, and the last of them."""
        other = Keyframes(restore, self._saved[0])
        other._saved = self._saved[: max(1, bisect_right(self._saved, tick, key=attrgetter("tick")))]
        return other, other._saved[-1]

    def filling(self, stage: FlowStage, until: int) -> Work[None]:
        """Run the stage. Keyframes are spaced by the state's size, so their memory is linear in events."""
        state = stage.state
        while not stage.run(until, state.event_count + _EVENTS_PER_SLICE):
            if state.event_count - self._saved[-1].event_count >= max(_LEAST_SPACING, state.spacing()):
                self._saved.append(state.copy())
            yield state.tick / max(1, until)

    def state_at(self, tick: int, event_count: int | None = None) -> FlowState:
        """At the tick's end, or inside it after that many events. It may be shared: never change it."""
        latest = tick if event_count is None else tick - 1
        start = self._nearest(latest)
        if start.tick == tick:
            return start
        stage = self._restore(start)
        with collector_paused():
            if start.tick < tick - _TRAIL_TICKS:
                stage.run(tick - _TRAIL_TICKS)
                start = stage.state.copy()
            if event_count is None:
                stage.run(tick)
            else:
                stage.run_to_event(tick, event_count)
        self._recent = [start, stage.state] if event_count is None else [start]
        return stage.state

    def _nearest(self, latest: int) -> FlowState:
        saved = self._saved[bisect_right(self._saved, latest, key=attrgetter("tick")) - 1]
        for recent in reversed(self._recent):
            if saved.tick <= recent.tick <= latest:
                return recent
        return saved if self._adapt is None else self._adapt(saved)
