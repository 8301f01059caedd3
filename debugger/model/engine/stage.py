"""How the flow runs: on only those ticks that have something due, with pauses, or up to one event."""

from abc import ABC, abstractmethod
from contextlib import suppress
from typing import Protocol

from debugger.model.engine.commands import NEVER
from debugger.model.engine.events import EventReached
from debugger.model.engine.flow.state import FlowState


class _Stoppable(Protocol):
    stop_at: int


class Stage(ABC):
    state: FlowState
    context: _Stoppable

    @abstractmethod
    def next_tick(self) -> int:
        """The next tick on which anything may happen."""

    @abstractmethod
    def _run_tick(self, tick: int) -> None: ...

    def run(self, until: int, pause_at: int = NEVER) -> bool:
        """Run through tick `until` and return True, or pause between ticks after `pause_at` events."""
        state = self.state
        while (tick := self.next_tick()) <= until:
            if state.event_count >= pause_at:
                return False
            self._run_tick(tick)
        state.tick = max(state.tick, until)
        return True

    def run_to_event(self, tick: int, event_count: int) -> None:
        """Stop inside `tick` once the match has had `event_count` events. The stage cannot run on."""
        self.run(tick - 1)
        if self.state.event_count < event_count:
            self.context.stop_at = event_count
            with suppress(EventReached):
                self.run(tick)
        self.state.tick = tick
