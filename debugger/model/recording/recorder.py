"""Makes a recording, in slices, running again only the stages whose inputs have changed."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from debugger.model.basics.work import Work, finish
from debugger.model.document.match import Match
from debugger.model.engine.engine import last_tick_of, latest_end
from debugger.model.engine.flow.stage import FlowStage
from debugger.model.engine.flow.witness import Witness
from debugger.model.engine.loot.stage import running_loot
from debugger.model.engine.planner import LootSources, flow_rerun, loot_rerun
from debugger.model.engine.schedule import Schedule
from debugger.model.engine.scheduling import scheduling
from debugger.model.engine.waves import GeneratedAgents
from debugger.model.recording.keyframes import Keyframes
from debugger.model.recording.loot_events import all_series
from debugger.model.recording.loot_track import LootTrack
from debugger.model.recording.recording import Recording
from debugger.model.recording.resuming import can_resume, resuming
from debugger.model.recording.retuning.processors import rescoring
from debugger.model.recording.tracks import FlowTrack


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
    sources = LootSources.of(schedule, flow.passed_on, flow.last_tick)
    if previous is not None and loot_rerun(previous.loot.run.sources, sources) == "nothing":
        return Recording(schedule, flow, previous.loot, match)
    if preview is not None:
        preview(_preview(schedule, flow, previous))
    loot = yield from _loot_for(sources, previous)
    return Recording(schedule, flow, loot, match)


def witnessing(ruled: Recording, witness: Witness, previous: Recording | None = None) -> Work[Recording]:
    """The same match as a log says that it went. `ruled` becomes its ghost."""
    schedule = replace(ruled.schedule, witness=witness)
    flow = yield from _running_flow(schedule, previous)
    loot = ruled.loot
    if flow.passed_on != ruled.flow.passed_on or flow.last_tick != ruled.last_tick:
        loot = yield from _loot_for(LootSources.of(schedule, flow.passed_on, flow.last_tick), previous)
    return Recording(schedule, flow, loot, schedule.match, ruled)


def _flow_for(schedule: Schedule, previous: Recording | None) -> Work[FlowTrack]:
    if previous is not None:
        rerun = flow_rerun(previous.schedule, schedule)
        if rerun == "nothing":
            return previous.flow
        if rerun == "processors":
            return (yield from rescoring(previous.flow, schedule))
    return (yield from _running_flow(schedule, previous))


def _running_flow(schedule: Schedule, previous: Recording | None) -> Work[FlowTrack]:
    if previous is not None and can_resume(previous.schedule, previous.flow, schedule):
        return (yield from resuming(previous.schedule, previous.flow, schedule))
    restore = partial(FlowStage, schedule.match, schedule)
    stage = restore()
    keyframes = Keyframes(restore, stage.state)
    yield from keyframes.filling(stage, latest_end(schedule))
    stage.state.tick = last_tick_of(schedule, stage.state)
    return FlowTrack.of(stage, keyframes)


def _loot_for(sources: LootSources, previous: Recording | None = None) -> Work[LootTrack]:
    run = yield from running_loot(sources, None if previous is None else previous.loot.run)
    series = all_series(run)
    yield None
    return LootTrack(run, series, None if previous is None else previous.loot)


def _preview(schedule: Schedule, flow: FlowTrack, previous: Recording | None) -> Recording:
    if previous is not None:
        return Recording(schedule, flow, previous.loot, replace(previous.loot_match))
    empty = finish(_loot_for(LootSources(schedule.match, [], GeneratedAgents(), -1)))
    return Recording(schedule, flow, empty, replace(schedule.match))
