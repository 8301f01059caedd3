"""Turns generated traffic into ordinary inputs that give the same match."""

from collections.abc import Iterable

from msgspec.structs import replace

from debugger.model.engine.commands import GENERATED_KILL_SLOT, Command
from debugger.model.engine.engine import last_tick_of, latest_end, with_length
from debugger.model.engine.events import Event
from debugger.model.engine.flow.events import Eliminated
from debugger.model.engine.flow.stage import FlowStage
from debugger.model.engine.schedule import Schedule


def fights_played(schedule: Schedule, events: Iterable[Event], slots: Iterable[int]) -> list[Command]:
    """The generated eliminations as they fell in a flow that had these events, in these slots."""
    if not schedule.match.traffic.follows_state:
        return schedule.kills
    return [
        Command(event.tick, slot, event.key, event.kill)
        for event, slot in zip(events, slots, strict=True)
        if isinstance(event, Eliminated) and slot == GENERATED_KILL_SLOT and event.cause is None
    ]


def as_played(schedule: Schedule) -> Schedule:
    """The schedule to bake: version 2's draws give way to the eliminations that they became."""
    match = schedule.match
    if not match.traffic.follows_state:
        return schedule
    flow = FlowStage(match, schedule)
    flow.run(latest_end(schedule))
    if flow.state.timers:
        # A match that never rests ends a fixed time after its last input, which may be a dropped draw.
        match = with_length(match, last_tick_of(schedule, flow.state))
    return replace(
        schedule, match=match, kills=fights_played(schedule, flow.context.events, flow.context.slots)
    )
