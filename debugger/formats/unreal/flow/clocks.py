"""Finds the timers that are a phase's clock: set as it starts, and cleared in time if it ends early."""

from collections.abc import Sequence

from msgspec.structs import replace

from debugger.formats.unreal.flow.habits import MOMENT, Finding, IsActive
from debugger.formats.unreal.graphs.world import Anchor, GraphWorld

# The times at which a phase's run started and ended.
_Run = tuple[float, float]


def as_clock(found: Finding, worlds: Sequence[GraphWorld]) -> Finding:
    """The finding as a wait that dies with its phase, if it does in every imagined match; else as it is.

    Such a timer is often set when the phase before ends. As a rule, that would stay pending after the game
    has cleared it.
    """
    match found.tests:
        case (IsActive(tag, True),) if found.habit.delay > 0 and found.is_explained and not found.with_phase:
            start = Anchor("phase_start", tag)
            if all(_keeps_time(found, world, _runs_from(start, world)) for world in worlds):
                return replace(found, habit=replace(found.habit, anchor=start), tests=(), with_phase=True)
    return found


def _runs_from(start: Anchor, world: GraphWorld) -> list[_Run]:
    starts = (each for each in world.occurrences if each.anchor == start)
    return [(each.time, world.instances[each.run].ended_at) for each in starts if each.run is not None]


def _keeps_time(found: Finding, world: GraphWorld, runs: list[_Run]) -> bool:
    """The timer went off in each run that lasted and at no other time, and was cleared after the others."""
    event = found.effect.route.event
    delay = found.habit.delay
    effects = (each for each in world.effects if each.node is found.effect.node and each.route.event == event)
    fired = sorted({effect.time for effect in effects})
    due = [start + delay for start, end in runs if start + delay < min(end + MOMENT, world.cut_at - MOMENT)]
    cleared = [time for time, name in world.cleared if name == event]
    cut_short = ((end, start + delay) for start, end in runs if end < start + delay - MOMENT)
    return (
        len(fired) == len(due)
        and all(abs(time - expected) <= MOMENT for time, expected in zip(fired, due, strict=True))
        and all(any(end - MOMENT <= time < deadline for time in cleared) for end, deadline in cut_short)
    )
