"""The flow stage's state: frozen records in plain containers, so a snapshot is a few shallow copies."""

from __future__ import annotations

from msgspec import Struct
from msgspec.structs import astuple, replace

from debugger.model.basics.tags import matches
from debugger.model.document.inputs import Input, StartPhase
from debugger.model.engine.flow.screens import AccoladeQueue, Showing, showings_of


class ActivePhase(Struct, frozen=True, gc=False):
    run: int
    tag: str
    since: int
    timer: int | None = None
    # Its place in the ability system's list, which is the order in which Lyra tests phases.
    slot: int = 0
    # Observers' delays that die with it.
    delays: tuple[int, ...] = ()
    on_ended: tuple[Input, ...] = ()
    is_ending: bool = False


class WaitingStart(Struct, frozen=True, gc=False):
    action: StartPhase
    run: int
    tag: str
    # The key of its StartWaits event.
    key: int


class Timer(Struct, frozen=True, gc=False):
    due: int
    set_at: int
    key: int
    # The run that owns it, or for a world timer the run whose start the observer heard.
    run: int | None
    tag: str | None
    observer: int | None
    # The player whom it respawns.
    player: str | None = None


class ChainInfo(Struct, frozen=True, gc=False):
    """FPlayerEliminationChainInfo. As in the engine, a last time of 0 means "none"."""

    last_tick: int = 0
    counter: int = 1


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
    # The last one freed is the next one taken.
    free_slots: list[int] = []
    # By run. Only inside a tick are there any.
    waiting: dict[int, WaitingStart] = {}
    timers: dict[int, Timer] = {}
    timer_heap: list[tuple[int, int]] = []
    timers_set: int = 0
    chains: dict[str, ChainInfo] = {}
    streaks: dict[str, int] = {}
    # By `place_of`. These alone are not frozen, and are copied before they change.
    screens: dict[str, AccoladeQueue] = {}
    scores: dict[str, int] = {}
    team_scores: dict[str, int] = {}
    # Those that have changed; the others still have their starting values.
    counters: dict[str, int] = {}
    # The dead, each with the number of their respawn timer if they have one.
    dead: dict[str, int | None] = {}
    # Score observers that have fired and condition observers that are not armed, each with the tick it fired.
    spent_observers: dict[int, int] = {}
    # How often each observer with a chance or a random delay has rolled.
    rolls: dict[int, int] = {}
    # How many of the late observers have registered.
    registrations: int = 0

    def copy(self) -> FlowState:
        for queue in self.screens.values():
            queue.is_shared = True
        parts = zip(self.__struct_fields__, astuple(self), strict=True)
        return replace(self, **{name: part.copy() for name, part in parts if type(part) in (dict, list)})

    def spacing(self) -> int:
        """How many events pay for one keyframe of this state."""
        return (
            len(self.active)
            + len(self.timer_heap)
            + 3 * len(self.scores)
            + len(self.screens) // 2
            + len(self.counters)
            + len(self.spent_observers)
        )

    def is_phase_active(self, tag: str) -> bool:
        return any(matches(phase.tag, tag) for phase in self.active.values())

    def allows(self, during: str | None) -> bool:
        return during is None or self.is_phase_active(during)

    def queued(self, player: str) -> list[Showing]:
        """The accolades that wait for the player's screen, the next one first."""
        return [each for each in showings_of(self.screens, player) if each.start > self.tick]

    def on_screen(self, player: str) -> list[Showing]:
        """What the player sees: at most one accolade in each location."""
        return [each for each in showings_of(self.screens, player) if each.start <= self.tick < each.end]
