"""Every system, and the way from an event or a breakpoint to the one that knows it."""

from typing import Any, get_args

from debugger.analysis.describe import short_tag
from debugger.analysis.systems.accolades import ScreenSystem
from debugger.analysis.systems.chains import ChainSystem
from debugger.analysis.systems.loot import LootSystem
from debugger.analysis.systems.observers import ObserverSystem
from debugger.analysis.systems.phases import PhaseSystem
from debugger.analysis.systems.state import StateSystem
from debugger.analysis.systems.streaks import StreakSystem
from debugger.analysis.systems.system import About, Figure, LaneMark, Look, System
from debugger.model.document.match import Match
from debugger.model.engine.events import Event, Kind, event_types
from debugger.model.engine.flow.events import Eliminated
from debugger.model.recording.recording import Recording

AnySystem = System[Any, Any]
SYSTEMS: tuple[AnySystem, ...] = (
    PhaseSystem(),
    ObserverSystem(),
    ChainSystem(),
    StreakSystem(),
    ScreenSystem(),
    StateSystem(),
    LootSystem(),
)


def kinds_of(system: AnySystem) -> frozenset[Kind]:
    bases = get_args(system.events) or (system.events,)
    return frozenset(found.kind for base in bases for found in event_types(base))


_BY_KIND = {kind: system for system in SYSTEMS for kind in kinds_of(system)}


def system_of(event: Event) -> AnySystem:
    return _BY_KIND[event.kind]


def system_with(point: object) -> AnySystem:
    """The system that a breakpoint belongs to."""
    [system] = (system for system in SYSTEMS if isinstance(point, system.breakpoints))
    return system


def describe(recording: Recording, event: Event) -> str:
    """One line for any event."""
    return system_of(event).line(recording, event)


def look_of(event: Event) -> Look:
    return system_of(event).look(event)


def about(recording: Recording, event: Event) -> About:
    """The phase and the player that an event concerns."""
    return system_of(event).about(recording, event)


def names_in(recording: Recording, event: Event) -> list[str]:
    """The players and the phase that an event's line may name."""
    phase, player = about(recording, event)
    victim = event.kill.target if isinstance(event, Eliminated) else None
    return [name for name in (phase and short_tag(recording, phase), player, victim) if name]


def figures_of(match: Match) -> list[Figure]:
    """Every figure that the systems declare for this match."""
    return [figure for system in SYSTEMS for figure in system.figures(match)]


def lane_marks(recording: Recording) -> dict[str, list[LaneMark]]:
    """Each player's, in time order. Use `recording.derived(lane_marks)`."""
    marks: dict[str, list[LaneMark]] = {}
    every = (mark for system in SYSTEMS for mark in system.lane_marks(recording))
    for mark in sorted(every, key=lambda mark: mark.event.tick):
        marks.setdefault(mark.player, []).append(mark)
    return marks
