"""A recorded flow under another ChainTimeLimit, without running the flow again.

Unless an observer hears accolades, the limit changes nothing but chain steps and what they award. So the
run's eliminations go through a new chain processor, whose events take the place of the old one's.
"""

from bisect import bisect_right
from functools import partial
from operator import itemgetter

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from debugger.model.basics.work import Work, in_slices
from debugger.model.document.inputs import SetValue
from debugger.model.document.match import with_value_at
from debugger.model.engine.events import Kind
from debugger.model.engine.flow.chains import chain_bus
from debugger.model.engine.flow.context import FlowContext
from debugger.model.engine.flow.events import ChainStepped, Eliminated, ValueSet
from debugger.model.engine.flow.messages import VerbMessage, elimination_message
from debugger.model.engine.flow.stage import FlowStage
from debugger.model.engine.flow.state import FlowState
from debugger.model.engine.schedule import Schedule
from debugger.model.recording.tracks import Array, FlowTrack, kinds_of

# An elimination's message, or its step if it was out of phase and so needs no processor, or a `set`.
_Cue = VerbMessage | ChainStepped | ValueSet


class _Script(Struct, frozen=True):
    """What stays of a run whatever its limit."""

    events: Array
    ticks: Array
    slots: Array
    kinds: Array
    # Each with its event's tick, place among these events, and key.
    cues: list[tuple[int, int, int, _Cue]]


def rescoring(track: FlowTrack, schedule: Schedule) -> Work[FlowTrack]:
    origin = track.origin or track
    if _Script not in origin.derived:
        origin.derived[_Script] = yield from _reading(origin)
    script: _Script = origin.derived[_Script]
    # The script already knows which eliminations were outside `during`.
    context = FlowContext(with_value_at(schedule.match, ("chains", "during"), None), FlowState())
    context.state.event_count = len(script.events)
    kept, stops = script.events.copy(), (*origin.keyframes.ticks, origin.final.tick)
    commands = schedule.flow if origin.final.values else ()
    values = {command.key: command.action.value for command in commands if type(command.action) is SetValue}
    saved = yield from _replaying(script, values, context, kept, stops)

    def adapted(state: FlowState) -> FlowState:
        ours = saved[state.tick]
        count = ours.event_count - len(kept) + int(script.ticks.searchsorted(state.tick, "right"))
        return replace(state, event_count=count, values=ours.values, chains=ours.chains, screens=ours.screens)

    scored, kills = context.events, np.array(context.slots, int)
    # As in a stage, the parts refer to each other and would hold on to these.
    context.events, context.slots = [], []
    events = np.insert(kept, kills + 1, np.fromiter(scored, object, len(scored))).tolist()
    slots = np.insert(script.slots, kills + 1, script.slots[kills])
    keyframes = origin.keyframes.adapted(partial(FlowStage, schedule.match, schedule), adapted)
    result = FlowTrack(events, slots, origin.passed_on, adapted(origin.final), keyframes, origin)
    result.ticks = np.insert(script.ticks, kills + 1, script.ticks[kills])
    result.kinds = np.insert(script.kinds, kills + 1, kinds_of(scored))
    return result


def _reading(track: FlowTrack) -> Work[_Script]:
    kept = np.flatnonzero(~np.isin(track.kinds, (Kind.CHAIN, Kind.ACCOLADE, Kind.RELAY)))
    events, kinds = np.fromiter(track.events, object, len(track.events))[kept], track.kinds[kept]
    cues = []
    for part in in_slices(np.flatnonzero(np.isin(kinds, (Kind.ELIMINATION, Kind.VALUE_SET))).tolist()):
        for place in part:
            event = cue = events[place]
            if isinstance(event, Eliminated):
                step = track.events[kept[place] + 1]
                is_outside = isinstance(step, ChainStepped) and step.outcome == "outside_phase"
                cue = step if is_outside else elimination_message(event.kill)
            cues.append((event.tick, place, event.key, cue))
        yield None
    return _Script(events, track.ticks[kept], np.array(track.slots, int)[kept], kinds, cues)


def _replaying(
    script: _Script, values: dict[int, float], context: FlowContext, kept: Array, stops: tuple[int, ...]
) -> Work[dict[int, FlowState]]:
    """Returns the state at the end of each of `stops`, and writes the new `set` events into `kept`.

    `values` are those of the written `set` inputs, by key. Each event that the context records has its
    elimination's place for a slot.
    """
    state, bus, saved, start = context.state, chain_bus(context), {}, 0
    for stop in stops:
        end = bisect_right(script.cues, stop, key=itemgetter(0))
        for tick, place, key, cue in script.cues[start:end]:
            state.tick, context.slot = tick, place
            if isinstance(cue, VerbMessage):
                bus.broadcast(cue, key)
            elif isinstance(cue, ChainStepped):
                context.emit(replace(cue, limit=context.rules.chains.chain_time_limit))
            else:
                kept[place] = context.set_value(cue.name, values.get(key, cue.new), key, cue.cause)
        saved[stop], start = state.copy(), end
        yield end / max(1, len(script.cues))
    return saved
