"""A recorded flow under another ChainTimeLimit, without running the flow again.

Unless an observer hears accolades, the limit changes nothing but chain steps and what they award. So the
run's eliminations go through a new chain processor, whose events take the place of the old one's.
"""

from bisect import bisect_right
from collections.abc import Callable
from operator import itemgetter

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from debugger.model.events import Event, Kind
from debugger.model.flow.chains import chain_bus
from debugger.model.flow.context import FlowContext
from debugger.model.flow.events import ChainStepped, Eliminated
from debugger.model.flow.messages import VerbMessage, elimination_message
from debugger.model.flow.observers import feeds_back
from debugger.model.flow.stage import FlowStage
from debugger.model.flow.state import FlowState
from debugger.model.match import Match, with_value_at
from debugger.model.tracks import Column, FlowTrack, kinds_of
from debugger.model.tunables import find_tunable
from debugger.model.work import Work, in_slices


class _Script(Struct, frozen=True):
    """What stays of a run whatever its limit."""

    events: Column
    ticks: Column
    slots: Column
    kinds: Column
    # Each elimination's tick, place among these events, message and key, and its step if it was out of phase.
    kills: list[tuple[int, int, VerbMessage, int, ChainStepped | None]]


def can_rescore(track: FlowTrack, match: Match) -> bool:
    sets_chains = any(find_tunable(match, name).path[0] == "chains" for name in track.final.values)
    return not (sets_chains or feeds_back(match))


def rescoring(track: FlowTrack, match: Match, restore: Callable[[FlowState], FlowStage]) -> Work[FlowTrack]:
    origin = track.origin or track
    if _Script not in origin.derived:
        origin.derived[_Script] = yield from _reading(origin)
    script: _Script = origin.derived[_Script]
    # The script already knows which eliminations were outside `during`.
    context = FlowContext(with_value_at(match, ("chains", "during"), None), FlowState())
    context.state.event_count = len(script.events)
    saved = yield from _replaying(script, context, (*origin.keyframes.ticks, origin.final.tick))

    def adapted(state: FlowState) -> FlowState:
        ours = saved[state.tick]
        count = ours.event_count - len(script.events) + int(script.ticks.searchsorted(state.tick, "right"))
        return replace(state, event_count=count, chains=ours.chains, screens=ours.screens)

    scored, kills = context.events, np.array(context.slots, int)
    # As in a stage, the parts refer to each other and would hold on to these.
    context.events, context.slots = [], []
    events = np.insert(script.events, kills + 1, np.fromiter(scored, object, len(scored))).tolist()
    slots = np.insert(script.slots, kills + 1, script.slots[kills]).tolist()
    keyframes = origin.keyframes.adapted(restore, adapted)
    result = FlowTrack(events, slots, origin.passed_on, adapted(origin.final), keyframes, origin)
    result.ticks = np.insert(script.ticks, kills + 1, script.ticks[kills])
    result.kinds = np.insert(script.kinds, kills + 1, kinds_of(scored))
    return result


def _reading(track: FlowTrack) -> Work[_Script]:
    kept = np.flatnonzero(~np.isin(track.kinds, (Kind.CHAIN, Kind.ACCOLADE, Kind.RELAY)))
    events, kinds = np.fromiter(track.events, object, len(track.events))[kept], track.kinds[kept]
    kills = []
    for part in in_slices(np.flatnonzero(kinds == Kind.ELIMINATION).tolist()):
        for place in part:
            event: Event = events[place]
            step = track.events[kept[place] + 1]
            assert isinstance(event, Eliminated) and isinstance(step, ChainStepped)
            outside = step if step.outcome == "outside_phase" else None
            kills.append((event.tick, place, elimination_message(event.kill), event.key, outside))
        yield None
    return _Script(events, track.ticks[kept], np.array(track.slots, int)[kept], kinds, kills)


def _replaying(script: _Script, context: FlowContext, stops: tuple[int, ...]) -> Work[dict[int, FlowState]]:
    """Each event's slot is its elimination's place. Returns the state at the end of each of `stops`."""
    state, bus, limit = context.state, chain_bus(context), context.rules.chains.chain_time_limit
    saved, start = {}, 0
    for stop in stops:
        end = bisect_right(script.kills, stop, key=itemgetter(0))
        for tick, place, message, key, outside in script.kills[start:end]:
            state.tick, context.slot = tick, place
            if outside is None:
                bus.broadcast(message, key)
            else:
                context.emit(replace(outside, limit=limit))
        saved[stop], start = state.copy(), end
        yield end / max(1, len(script.kills))
    return saved
