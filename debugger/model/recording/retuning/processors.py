"""A recorded flow under another ChainTimeLimit, without running the flow again.

Unless an observer hears accolades, the processors change nothing but their own state and the screens. So the
run's eliminations go through new processors, whose events take the place of the old ones'.
"""

from bisect import bisect_right
from functools import partial
from operator import itemgetter

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from debugger.model.basics.work import Work, in_slices
from debugger.model.document.inputs import SetValue
from debugger.model.engine.flow.context import FlowContext
from debugger.model.engine.flow.events import Eliminated, PhaseBegan, PhaseEnded, ValueSet
from debugger.model.engine.flow.messages import VerbMessage, elimination_message
from debugger.model.engine.flow.processors import PROCESSED_EVENTS, PROCESSED_STATE, processor_bus
from debugger.model.engine.flow.stage import FlowStage
from debugger.model.engine.flow.state import ActivePhase, FlowState
from debugger.model.engine.schedule import Schedule
from debugger.model.recording.tracks import Array, FlowTrack, kinds_of

# What the processors hear, and the events that change what they read.
_Cue = VerbMessage | ValueSet | PhaseBegan | PhaseEnded


class _Script(Struct, frozen=True):
    """The events of a run that no processor emitted, and so that ChainTimeLimit cannot change."""

    events: Array
    ticks: Array
    slots: Array
    kinds: Array
    # Each with its tick, the place among these events that it comes at or after, and its event's key.
    cues: list[tuple[int, int, int, _Cue]]


def rescoring(track: FlowTrack, schedule: Schedule) -> Work[FlowTrack]:
    """The flow of `schedule`, made from a `track` that differs from it only in ChainTimeLimit."""
    origin = track.origin or track
    if _Script not in origin.derived:
        origin.derived[_Script] = yield from _reading(origin)
    script: _Script = origin.derived[_Script]
    context = FlowContext(schedule.match, FlowState())
    context.state.event_count = len(script.events)
    kept = script.events.copy()
    stops = (*origin.keyframes.ticks, origin.final.tick)
    commands = schedule.flow if origin.final.values else ()
    values = {command.key: command.action.value for command in commands if type(command.action) is SetValue}
    saved = yield from _replaying(script, values, context, kept, stops)

    def adapted(state: FlowState) -> FlowState:
        ours = saved[state.tick]
        count = ours.event_count - len(kept) + int(script.ticks.searchsorted(state.tick, "right"))
        processed = {name: getattr(ours, name) for name in PROCESSED_STATE}
        return replace(state, event_count=count, values=ours.values, **processed)

    scored = context.events
    kills = np.array(context.slots, int)
    # As in a stage, the parts refer to each other and would hold on to these.
    context.events = []
    context.slots = []
    events = np.insert(kept, kills + 1, np.fromiter(scored, object, len(scored))).tolist()
    slots = np.insert(script.slots, kills + 1, script.slots[kills])
    keyframes = origin.keyframes.adapted(partial(FlowStage, schedule.match, schedule), adapted)
    result = FlowTrack(events, slots, origin.passed_on, adapted(origin.final), keyframes, origin)
    result.ticks = np.insert(script.ticks, kills + 1, script.ticks[kills])
    result.kinds = np.insert(script.kinds, kills + 1, kinds_of(scored))
    return result


def _reading(track: FlowTrack) -> Work[_Script]:
    is_kept = ~track.are(*PROCESSED_EVENTS)
    kept = np.flatnonzero(is_kept)
    events = np.fromiter(track.events, object, len(track.events))[kept]
    # The processors' first event for a kill follows the kill, or the target's death.
    is_heard = np.append(~is_kept[1:], False)[kept]
    is_cue = track.are(Eliminated, ValueSet, PhaseBegan, PhaseEnded)[kept]
    cues: list[tuple[int, int, int, _Cue]] = []
    for part in in_slices(np.flatnonzero(is_cue).tolist()):
        for place in part:
            event = events[place]
            if isinstance(event, Eliminated):
                after = place if is_heard[place] else place + 1
                cues.append((event.tick, after, event.key, elimination_message(event.kill)))
            else:
                cues.append((event.tick, place, event.key, event))
        yield None
    return _Script(events, track.ticks[kept], np.array(track.slots, int)[kept], track.kinds[kept], cues)


def _replaying(
    script: _Script, values: dict[int, float], context: FlowContext, kept: Array, stops: tuple[int, ...]
) -> Work[dict[int, FlowState]]:
    """Returns the state at the end of each of `stops`, and writes the new `set` events into `kept`.

    `values` are those of the written `set` inputs, by key. Each event that the context records has its
    elimination's place for a slot.
    """
    state = context.state
    bus = processor_bus(context)
    saved = {}
    start = 0
    for stop in stops:
        end = bisect_right(script.cues, stop, key=itemgetter(0))
        for tick, place, key, cue in script.cues[start:end]:
            state.tick = tick
            context.slot = place
            if isinstance(cue, VerbMessage):
                bus.broadcast(cue, key)
            elif isinstance(cue, PhaseBegan):
                state.active[cue.run] = ActivePhase(cue.run, cue.tag, tick)
            elif isinstance(cue, PhaseEnded):
                del state.active[cue.run]
            else:
                kept[place] = context.set_value(cue.name, values.get(key, cue.new), key, cue.cause)
        saved[stop] = state.copy()
        start = end
        yield end / max(1, len(script.cues))
    return saved
