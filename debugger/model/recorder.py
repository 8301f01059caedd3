"""Makes a recording, in slices, running again only the stages whose inputs have changed."""

from collections.abc import Callable

from msgspec.structs import replace

from debugger.model.commands import Command
from debugger.model.engine import last_tick_of, latest_end
from debugger.model.flow.stage import FlowStage
from debugger.model.flow.state import FlowState
from debugger.model.keyframes import Keyframes
from debugger.model.loot.stage import LootStage
from debugger.model.loot.state import LootState
from debugger.model.match import Match, flow_part
from debugger.model.recording import Recording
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
    if previous is not None and previous.loot.given == given and _same_loot(previous, schedule, flow):
        return Recording(schedule, flow, previous.loot, match)
    if preview is not None:
        preview(_preview(schedule, flow, previous))
    stage = LootStage(match, given, schedule.agents, record=True)
    keyframes = _loot_keyframes(stage, match, given, schedule.agents)
    yield from keyframes.filling(stage, flow.last_tick)
    return Recording(schedule, flow, LootTrack(stage, keyframes, given, schedule.agents), match)


def _running_flow(schedule: Schedule) -> Work[FlowTrack]:
    stage = FlowStage(schedule.match, schedule)
    keyframes: Keyframes[FlowState] = Keyframes(
        lambda state: FlowStage(schedule.match, schedule, state), stage.state
    )
    yield from keyframes.filling(stage, latest_end(schedule))
    stage.state.tick = last_tick_of(schedule, stage.state)
    return FlowTrack(stage, keyframes, stage.state.tick)


def _loot_keyframes(
    stage: LootStage, match: Match, given: list[Command], generated: list[Command]
) -> Keyframes[LootState]:
    return Keyframes(lambda state: LootStage(match, given, generated, state), stage.state)


def _same_flow(old: Schedule, new: Schedule) -> bool:
    return (
        replace(flow_part(old.match), inputs=()) == replace(flow_part(new.match), inputs=())
        and latest_end(old) == latest_end(new)
        and old.spellings == new.spellings
        and old.flow == new.flow
    )


def _same_loot(previous: Recording, schedule: Schedule, flow: FlowTrack) -> bool:
    old, new = previous.loot_match, schedule.match
    return (
        (old.loot, old.seed, old.tick_rate, old.players) == (new.loot, new.seed, new.tick_rate, new.players)
        and previous.loot.generated is schedule.agents
        and previous.loot.final.tick == flow.last_tick
    )


def _preview(schedule: Schedule, flow: FlowTrack, previous: Recording | None) -> Recording:
    if previous is not None:
        return Recording(schedule, flow, previous.loot, replace(previous.loot_match))
    empty = LootStage(schedule.match, [], [])
    return Recording(
        schedule,
        flow,
        LootTrack(empty, _loot_keyframes(empty, schedule.match, [], []), [], []),
        replace(schedule.match),
    )
