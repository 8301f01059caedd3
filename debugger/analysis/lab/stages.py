"""The model's two stages run one at a time, in slices, keeping no keyframes."""

from msgspec.structs import replace

from debugger.model.basics.work import Work
from debugger.model.document.match import Match
from debugger.model.engine.commands import Command
from debugger.model.engine.engine import last_tick_of, latest_end, tuning_holds_length, with_length
from debugger.model.engine.flow.stage import FlowStage
from debugger.model.engine.loot.stage import LootStage
from debugger.model.engine.schedule import Schedule
from debugger.model.engine.scheduling import scheduling

_EVENTS_PER_SLICE = 400


def holding_length(match: Match) -> Work[Schedule]:
    """The schedule of the match with its length written in, where tuning requires that."""
    schedule = yield from scheduling(match)
    if not tuning_holds_length(match):
        return schedule
    flow = yield from running_flow(schedule)
    return replace(schedule, match=with_length(schedule.match, last_tick_of(schedule, flow.state)))


def running_flow(schedule: Schedule) -> Work[FlowStage]:
    stage, until = FlowStage(schedule.match, schedule), latest_end(schedule)
    while not stage.run(until, stage.state.event_count + _EVENTS_PER_SLICE):
        yield None
    return stage


def running_loot(schedule: Schedule, given: list[Command], last_tick: int) -> Work[LootStage]:
    stage = LootStage(schedule.match, given, schedule.agents)
    while not stage.run(last_tick, stage.state.event_count + _EVENTS_PER_SLICE):
        yield stage.state.tick / max(1, last_tick)
    return stage
