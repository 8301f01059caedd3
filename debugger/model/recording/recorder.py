"""Makes a recording, in slices, running again only the stages whose inputs have changed."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from debugger.model.basics.work import Work, finish
from debugger.model.document.match import Match, demand_part
from debugger.model.engine.commands import Command
from debugger.model.engine.engine import last_tick_of, latest_end
from debugger.model.engine.flow.observers import feeds_back
from debugger.model.engine.flow.stage import FlowStage
from debugger.model.engine.flow.state import FlowState
from debugger.model.engine.loot.stage import LootStage
from debugger.model.engine.loot.state import LootState
from debugger.model.engine.schedule import Schedule, scheduling
from debugger.model.recording.keyframes import Keyframes
from debugger.model.recording.recording import Recording
from debugger.model.recording.retuning.chains import rescoring, same_but_for_limit
from debugger.model.recording.retuning.pool import can_repool, repooling
from debugger.model.recording.tracks import FlowTrack, LootTrack


def simulate(match: Match, previous: Recording | None = None) -> Recording:
    return finish(simulating(match, previous))


def simulating(
    match: Match, previous: Recording | None = None, preview: Callable[[Recording], None] | None = None
) -> Work[Recording]:
    """`preview` is given a recording with the new flow and the old loot before the loot stage starts."""
    schedule = yield from scheduling(match, previous.schedule if previous else None)
    match = schedule.match
    flow = yield from _flow_for(schedule, previous)
    given = schedule.loot_with(flow.passed_on)
    alike = previous if previous is not None and _same_loot_sources(previous, schedule, flow) else None
    if alike is not None and alike.loot_match.loot == match.loot and alike.loot.given == given:
        return Recording(schedule, flow, alike.loot, match)
    if preview is not None:
        preview(_preview(schedule, flow, previous))
    if alike is not None and can_repool(alike.loot, match, given):
        loot = yield from repooling(
            alike.loot, match, given, partial(LootStage, match, given, schedule.agents)
        )
    else:
        loot = yield from _running_loot(match, given, schedule.agents, flow.last_tick)
    return Recording(schedule, flow, loot, match)


def _flow_for(schedule: Schedule, previous: Recording | None) -> Work[FlowTrack]:
    match, restore = schedule.match, partial(FlowStage, schedule.match, schedule)
    if previous is not None and same_but_for_limit(previous.schedule, schedule):
        if previous.match.chains == match.chains and previous.schedule.flow == schedule.flow:
            return previous.flow
        if not feeds_back(match):
            return (yield from rescoring(previous.flow, schedule))
    stage = restore()
    keyframes: Keyframes[FlowState] = Keyframes(restore, stage.state)
    yield from keyframes.filling(stage, latest_end(schedule))
    stage.state.tick = last_tick_of(schedule, stage.state)
    return FlowTrack.of(stage, keyframes)


def _running_loot(
    match: Match, given: list[Command], generated: list[Command], last_tick: int
) -> Work[LootTrack]:
    stage = LootStage(match, given, generated, record=True)
    keyframes: Keyframes[LootState] = Keyframes(partial(LootStage, match, given, generated), stage.state)
    yield from keyframes.filling(stage, last_tick)
    return (yield from LootTrack.taking(stage, keyframes, given, generated))


def _same_loot_sources(previous: Recording, schedule: Schedule, flow: FlowTrack) -> bool:
    old, new = demand_part(previous.loot_match), demand_part(schedule.match)
    return (
        (old.loot, old.seed, old.tick_rate, old.players) == (new.loot, new.seed, new.tick_rate, new.players)
        and previous.loot.generated is schedule.agents
        and previous.loot.final.tick == flow.last_tick
    )


def _preview(schedule: Schedule, flow: FlowTrack, previous: Recording | None) -> Recording:
    if previous is not None:
        return Recording(schedule, flow, previous.loot, replace(previous.loot_match))
    empty = finish(_running_loot(schedule.match, [], [], -1))
    return Recording(schedule, flow, empty, replace(schedule.match))
