"""The flow stage's state: frozen records in plain containers, so a snapshot is a few shallow copies."""

from __future__ import annotations

from msgspec import Struct
from msgspec.structs import replace

from debugger.model.basics.tags import matches


class ActivePhase(Struct, frozen=True, gc=False):
    run: int
    tag: str
    since: int
    timer: int | None = None


class Timer(Struct, frozen=True, gc=False):
    due: int
    set_at: int
    key: int
    # The run that owns it, or for a world timer the run whose start the observer heard.
    run: int | None
    tag: str | None
    observer: int | None


class ChainInfo(Struct, frozen=True, gc=False):
    """FPlayerEliminationChainInfo. As in the engine, a last time of 0 means "none"."""

    last_tick: int = 0
    counter: int = 1


class Showing(Struct, frozen=True, gc=False):
    """An accolade's turn on a player's screen, from `start` up to but not including `end`."""

    tag: str
    start: int
    end: int


class FlowState(Struct, gc=False):
    tick: int = -1
    event_count: int = 0
    next_command: int = 0
    # The tick of the latest input or timer.
    last_activity: int = 0
    values: dict[str, float] = {}
    value_changes: int = 0
    # By run, in the order they became active.
    active: dict[int, ActivePhase] = {}
    timers: dict[int, Timer] = {}
    timer_heap: list[tuple[int, int]] = []
    timers_set: int = 0
    chains: dict[str, ChainInfo] = {}
    screens: dict[str, tuple[Showing, ...]] = {}
    scores: dict[str, int] = {}
    team_scores: dict[str, int] = {}
    # Score observers that have fired, and when. Replaced, never changed, so copies can share it.
    spent_observers: dict[int, int] = {}

    def copy(self) -> FlowState:
        return replace(
            self,
            values=self.values.copy(),
            active=self.active.copy(),
            timers=self.timers.copy(),
            timer_heap=self.timer_heap.copy(),
            chains=self.chains.copy(),
            screens=self.screens.copy(),
            scores=self.scores.copy(),
            team_scores=self.team_scores.copy(),
        )

    def spacing(self) -> int:
        """How many events pay for one keyframe of this state."""
        return len(self.active) + len(self.timer_heap) + 3 * len(self.scores)

    def is_phase_active(self, tag: str) -> bool:
        return any(matches(phase.tag, tag) for phase in self.active.values())

    def allows(self, during: str | None) -> bool:
        return during is None or self.is_phase_active(during)

    def on_screen(self, player: str) -> Showing | None:
        return next((s for s in self.screens.get(player, ()) if s.start <= self.tick < s.end), None)
