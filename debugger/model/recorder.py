"""Makes a recording, in slices, running again only the stages whose inputs have changed."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from debugger.model.commands import Command
from debugger.model.engine import last_tick_of, latest_end
from debugger.model.flow.stage import FlowStage
from debugger.model.flow.state import FlowState
from debugger.model.keyframes import Keyframes
from debugger.model.loot.stage import LootStage
from debugger.model.loot.state import LootState
from debugger.model.match import Match, demand_part, flow_part
from debugger.model.recording import Recording
from debugger.model.repooling import can_repool, repooling
from debugger.model.schedule import Schedule, scheduling
from debugger.model.tracks import FlowTrack, LootTrack
from debugger.model.work import Work, finish


def simulate(match: Match, previous: Recording | None = None) -> Recording:
    return finish(simulating(match, previous))


def simulating(
    match: Match, previous: Recording | None = None, preview: Callable[[Recording], None] | None = None
) -> Work[Recording]:
    """`preview` is given a recording with the new flow and the old loot before the loot stage starts."""
    schedule = yield from scheduling(match, previous.schedule if previous else None)
    match = schedule.match
    if previous is not None and _same_flow(previous.schedule, schedule):
        flow = previous.flow
    else:
        flow = yield from _running_flow(schedule)
    given = schedule.loot_with(flow.passed_on)
    alike = previous if previous is not None and _same_drops(previous, schedule, flow, given) else None
    if alike is not None and alike.loot_match.loot == match.loot:
        return Recording(schedule, flow, alike.loot, match)
    if preview is not None:
        preview(_preview(schedule, flow, previous))
    if alike is not None and can_repool(alike.loot, match):
        loot = yield from repooling(alike.loot, match, partial(LootStage, match, given, schedule.agents))
    else:
        loot = yield from _running_loot(match, given, schedule.agents, flow.last_tick)
    return Recording(schedule, flow, loot, match)


def _running_flow(schedule: Schedule) -> Work[FlowTrack]:
    stage = FlowStage(schedule.match, schedule)
    keyframes: Keyframes[FlowState] = Keyframes(
        lambda state: FlowStage(schedule.match, schedule, state), stage.state
    )
    yield from keyframes.filling(stage, latest_end(schedule))
    stage.state.tick = last_tick_of(schedule, stage.state)
    return FlowTrack(stage, keyframes, stage.state.tick)


def _running_loot(
    match: Match, given: list[Command], generated: list[Command], last_tick: int
) -> Work[LootTrack]:
    stage = LootStage(match, given, generated, record=True)
    keyframes: Keyframes[LootState] = Keyframes(partial(LootStage, match, given, generated), stage.state)
    yield from keyframes.filling(stage, last_tick)
    return LootTrack.of(stage, keyframes, given, generated)


def _same_flow(old: Schedule, new: Schedule) -> bool:
    return (
        replace(flow_part(old.match), inputs=()) == replace(flow_part(new.match), inputs=())
        and latest_end(old) == latest_end(new)
        and old.spellings == new.spellings
        and old.flow == new.flow
    )


def _same_drops(previous: Recording, schedule: Schedule, flow: FlowTrack, given: list[Command]) -> bool:
    old, new = demand_part(previous.loot_match), demand_part(schedule.match)
    return (
        (old.loot, old.seed, old.tick_rate, old.players) == (new.loot, new.seed, new.tick_rate, new.players)
        and previous.loot.given == given
        and previous.loot.generated is schedule.agents
        and previous.loot.final.tick == flow.last_tick
    )


def _preview(schedule: Schedule, flow: FlowTrack, previous: Recording | None) -> Recording:
    if previous is not None:
        return Recording(schedule, flow, previous.loot, replace(previous.loot_match))
    empty = finish(_running_loot(schedule.match, [], [], -1))
    return Recording(schedule, flow, empty, replace(schedule.match))
