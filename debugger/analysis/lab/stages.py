"""The flow run in slices, keeping no keyframes."""

from msgspec.structs import replace

from debugger.model.basics.work import Work
from debugger.model.document.match import Match
from debugger.model.engine.engine import last_tick_of, latest_end, tuning_holds_length, with_length
from debugger.model.engine.flow.stage import FlowStage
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
    """Run the flow to its end."""
    stage = FlowStage(schedule.match, schedule)
    until = latest_end(schedule)
    while not stage.run(until, stage.state.event_count + _EVENTS_PER_SLICE):
        yield None
    return stage
