"""Makes a recording, in slices, running again only the stages whose inputs have changed."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from debugger.model.basics.work import Work, finish
from debugger.model.document.match import Match
from debugger.model.engine.commands import Command
from debugger.model.engine.engine import last_tick_of, latest_end
from debugger.model.engine.flow.stage import FlowStage
from debugger.model.engine.flow.state import FlowState
from debugger.model.engine.flow.witness import Witness
from debugger.model.engine.loot.stage import LootStage
from debugger.model.engine.loot.state import LootState
from debugger.model.engine.planner import LootRerun, LootSources, flow_rerun, loot_rerun
from debugger.model.engine.schedule import Schedule
from debugger.model.engine.scheduling import scheduling
from debugger.model.recording.keyframes import Keyframes
from debugger.model.recording.recording import Recording
from debugger.model.recording.retuning.pool import is_within_limits, repooling
from debugger.model.recording.retuning.processors import rescoring
from debugger.model.recording.tracks import FlowTrack, LootTrack


def simulate(match: Match, previous: Recording | None = None) -> Recording:
    return finish(simulating(match, previous))


def simulating(
    match: Match, previous: Recording | None = None, preview: Callable[[Recording], None] | None = None
) -> Work[Recording]:
    """`preview` is given a recording with the new flow and the old loot before the loot stage starts."""
    previous = previous and previous.ruled
    schedule = yield from scheduling(match, previous.schedule if previous else None)
    match = schedule.match
    flow = yield from _flow_for(schedule, previous)
    given = schedule.loot_with(flow.passed_on)
    rerun: LootRerun = "everything"
    if previous is not None:
        sources = LootSources(match, given, schedule.agents, flow.last_tick)
        rerun = loot_rerun(_loot_sources(previous), sources)
        if rerun == "nothing":
            return Recording(schedule, flow, previous.loot, match)
    if preview is not None:
        preview(_preview(schedule, flow, previous))
    if previous is not None and (match.loot.pool.prewarm or previous.loot_match.loot.pool.prewarm):
        rerun = "everything"
    if previous is not None and rerun == "pool" and is_within_limits(previous.loot, given):
        restore = partial(LootStage, match, given, schedule.agents)
        loot = yield from repooling(previous.loot, match, given, restore)
    else:
        loot = yield from _running_loot(match, given, schedule.agents, flow.last_tick)
    return Recording(schedule, flow, loot, match)


def witnessing(ruled: Recording, witness: Witness) -> Work[Recording]:
    """The same match as a log says that it went. `ruled` becomes its ghost."""
    schedule = replace(ruled.schedule, witness=witness)
    flow = yield from _flow_for(schedule, None)
    loot = ruled.loot
    if flow.passed_on != ruled.flow.passed_on or flow.last_tick != ruled.last_tick:
        given = schedule.loot_with(flow.passed_on)
        loot = yield from _running_loot(schedule.match, given, schedule.agents, flow.last_tick)
    return Recording(schedule, flow, loot, schedule.match, ruled)


def _flow_for(schedule: Schedule, previous: Recording | None) -> Work[FlowTrack]:
    if previous is not None:
        rerun = flow_rerun(previous.schedule, schedule)
        if rerun == "nothing":
            return previous.flow
        if rerun == "processors":
            return (yield from rescoring(previous.flow, schedule))
    restore = partial(FlowStage, schedule.match, schedule)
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


def _loot_sources(recording: Recording) -> LootSources:
    track = recording.loot
    return LootSources(recording.loot_match, track.given, track.generated, track.final.tick)


def _preview(schedule: Schedule, flow: FlowTrack, previous: Recording | None) -> Recording:
    if previous is not None:
        return Recording(schedule, flow, previous.loot, replace(previous.loot_match))
    empty = finish(_running_loot(schedule.match, [], [], -1))
    return Recording(schedule, flow, empty, replace(schedule.match))
