"""A flow whose inputs or length changed only late, run on from a keyframe before the change.

That is how a followed log grows, and what dragging a late elimination does.
"""

from bisect import bisect_right
from functools import partial
from operator import attrgetter

from msgspec.structs import replace

from debugger.model.basics.work import Work
from debugger.model.engine.engine import latest_end
from debugger.model.engine.flow.stage import FlowStage
from debugger.model.engine.planner import flow_reads, parting_tick
from debugger.model.engine.schedule import Schedule
from debugger.model.recording.tracks import FlowTrack


def can_resume(old: Schedule, track: FlowTrack, new: Schedule) -> bool:
    """Whether `track` is a real run of `old`, and `new` has the same rules and a set length."""
    if track.origin is not None or None in (old.match.duration, new.match.duration):
        return False
    if (old.witness and old.witness.channels) != (new.witness and new.witness.channels):
        return False
    old_rules, new_rules = (replace(flow_reads(each.match), inputs=(), duration=None) for each in (old, new))
    return old_rules == new_rules and old.spellings == new.spellings


def resuming(old: Schedule, track: FlowTrack, new: Schedule) -> Work[FlowTrack]:
    """The same as a whole run of `new`, given `can_resume`."""
    restore = partial(FlowStage, new.match, new)
    keyframes, state = track.keyframes.up_to(_last_shared_tick(old, new), restore)
    stage = restore(state)
    shared = state.event_count
    stage.context.events = track.events[:shared]
    stage.context.slots = list(track.slots[:shared])
    stage.passed_on = track.passed_on[: bisect_right(track.passed_on, state.tick, key=attrgetter("tick"))]
    yield from keyframes.filling(stage, latest_end(new))
    resumed = FlowTrack.of(stage, keyframes)
    resumed.take_indexes(track, shared)
    return resumed


def _last_shared_tick(old: Schedule, new: Schedule) -> int:
    ticks = [parting_tick(old.flow, new.flow)]
    if old.witness is not None and new.witness is not None:
        ticks += [new.match.tick_of(written) for written in new.witness.told_otherwise(old.witness)]
    return min(latest_end(old), latest_end(new), *(tick - 1 for tick in ticks))
