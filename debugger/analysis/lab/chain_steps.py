"""How one match's accolades change as ChainTimeLimit rises from zero.

A chain step changes only where the limit crosses its gap, so one run gives every limit's result.
"""

import math
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from debugger.analysis.lab.stages import holding_length, running_flow
from debugger.analysis.left_out import LeftOut, left_out_in
from debugger.model.basics.work import Work
from debugger.model.document.match import Match
from debugger.model.document.tunables import CHAIN_TIME_LIMIT, with_values
from debugger.model.engine.events import Event
from debugger.model.engine.flow.chains import ChainAwarded, ChainStepped, continues
from debugger.model.engine.flow.events import PhaseBegan, PhaseEnded, ValueSet
from debugger.model.engine.schedule import examines_roots, heard_kinds
from debugger.model.engine.scheduling import scheduling
from debugger.model.recording.tracks import Array

# In place of a chain length: the eliminations that the chain processor counts.
KILLS = 0
NO_PHASE = "(no phase)"
# From `limit` up, there are `change` more of `length`, scored by that player in that phase.
STEP = np.dtype([("limit", "f8"), ("change", "i4"), ("length", "i4"), ("player", "i4"), ("phase", "i4")])
_EVENTS_PER_SLICE = 4_000


class ChainSteps(Struct, frozen=True):
    rows: Array
    players: list[str]
    phases: list[str]
    # In seconds, between each player's eliminations.
    gaps: Array
    left_out: LeftOut
    # Where the clock is too coarse to decide every gap: rows for the fewest and the most accolades possible.
    bounds: tuple[Array, Array] | None = None


class _Kill(Struct, gc=False):
    player: str
    phase: str
    gap: float | None
    # The lowest starting limit under which it continues a chain.
    needs: float
    # The chain length for which it got an accolade in the run that was read, or 0.
    award: int = 0


def steps_of_match(match: Match) -> Work[ChainSteps]:
    """Run the flow of a match with no feedback, and read its steps."""
    schedule = yield from scheduling(_without_agents(match))
    flow = yield from running_flow(schedule)
    return (yield from steps_of_run(match, flow.context.events))


def steps_of_run(match: Match, events: list[Event]) -> Work[ChainSteps]:
    """For a match with no feedback, from its run under any limit."""
    kills = yield from _reading_kills(events, match.tick_rate)
    # A player's first kill continues nothing, so no chain reaches back into the player before.
    kills.sort(key=lambda kill: kill.player)
    players = _numbered(k.player for k in kills)
    phases = _numbered(k.phase for k in kills)
    each = np.zeros(len(kills), STEP)
    each["change"] = 1
    each["length"] = KILLS
    each["player"] = [players[k.player] for k in kills]
    each["phase"] = [phases[k.phase] for k in kills]
    needs = np.array([kill.needs for kill in kills])
    rows = yield from _stepping(match, each, needs, needs)
    bounds = None
    if match.clock_step:
        # A true gap is less than one step of the clock from the written one.
        surely = needs + match.clock_step
        possibly = np.maximum(0, np.nextafter(needs - match.clock_step, math.inf))
        possibly[needs == math.inf] = math.inf
        fewest = yield from _stepping(match, each, surely, possibly)
        most = yield from _stepping(match, each, possibly, surely)
        bounds = (fewest, most)
    return ChainSteps(rows, list(players), list(phases), _gaps(kills), left_out_in(match, events), bounds)


def _stepping(match: Match, each: Array, to_begin: Array, to_end: Array) -> Work[Array]:
    """`each` has a row for each kill; the others hold the limit from which that kill continues a chain."""
    parts = [each]
    for length in match.chains.tags:
        if 2 <= length <= len(each):
            # The kill is this far into a chain from one limit, and further into it from the other.
            begins = _largest_of_last(to_begin, length - 1)
            ends = np.roll(to_end, length - 1)
            for limits, change in ((begins, 1), (ends, -1)):
                kept = (begins < ends) & (limits < math.inf)
                parts.append(part := each[kept])
                part["limit"] = limits[kept]
                part["change"] = change
                part["length"] = length
            yield None
    return np.concatenate(parts)


def steps_by_runs(match: Match, start: float, end: float, stride: float) -> Work[ChainSteps]:
    """For a match with feedback: limits from `start` up to but not including `end`, by a run for each step.

    Nothing changes until the limit reaches the shortest gap that broke a chain, so that is the next to try,
    unless it is nearer than `stride`. The steps count from nothing and return to nothing at `end`.
    """
    schedule = yield from holding_length(_without_agents(match))
    tallies: dict[float, Counter[tuple[int, str, str]]] = {}
    limit = start
    gaps = _gaps([])
    left_out = LeftOut()
    while limit < end:
        tuned = replace(schedule, match=with_values(schedule.match, {CHAIN_TIME_LIMIT: limit}))
        flow = yield from running_flow(tuned)
        kills = yield from _reading_kills(flow.context.events, match.tick_rate)
        tallies[limit] = Counter((KILLS, kill.player, kill.phase) for kill in kills)
        tallies[limit].update((kill.award, kill.player, kill.phase) for kill in kills if kill.award)
        if limit == 0:
            gaps = _gaps(kills)
            left_out = left_out_in(match, flow.context.events)
        limit = max(min((k.needs for k in kills if k.needs > limit), default=end), limit + stride)
        yield min(1.0, (limit - start) / (end - start))
    return _between(tallies | {end: Counter()}, gaps, left_out)


@lru_cache(maxsize=65_536)
def lowest_limit(gap: int, rate: int) -> float:
    """The lowest ChainTimeLimit that a gap of this many ticks is within."""
    limit = gap / rate
    return limit if continues(gap, limit, rate) else math.nextafter(limit, math.inf)


def _without_agents(match: Match) -> Match:
    """Waves touch the flow only if observers notice them, or by making a match with no duration longer."""
    if match.duration is None or heard_kinds(match) or examines_roots(match):
        return match
    return replace(match, traffic=replace(match.traffic, waves=()))


def _reading_kills(events: list[Event], rate: int) -> Work[list[_Kill]]:
    kills: list[_Kill] = []
    active: dict[int, str] = {}
    was_set = False
    for start in range(0, len(events), _EVENTS_PER_SLICE):
        for event in events[start : start + _EVENTS_PER_SLICE]:
            if type(event) is ChainStepped and event.counter:
                kills.append(_kill(event, next(reversed(active.values()), NO_PHASE), was_set, rate))
            elif type(event) is ChainAwarded:
                kills[-1].award = event.message.magnitude
            elif type(event) is PhaseBegan:
                active[event.run] = event.tag
            elif type(event) is PhaseEnded:
                del active[event.run]
            elif type(event) is ValueSet and event.name == CHAIN_TIME_LIMIT:
                was_set = True
        yield None
    return kills


def _kill(step: ChainStepped, phase: str, was_set: bool, rate: int) -> _Kill:
    if step.gap is None or step.outcome == "after_tick_zero":
        return _Kill(step.player or "", phase, None, math.inf)
    gap = lowest_limit(step.gap, rate)
    # Once an input has set the limit, the starting value has no say.
    needs = (0.0 if step.outcome == "continued" else math.inf) if was_set else gap
    return _Kill(step.player or "", phase, gap, needs)


def _largest_of_last(values: Array, count: int) -> Array:
    """At each place, the largest of the `count` values that end there."""
    largest = values.copy()
    covered = 1
    while covered < count:
        shift = min(covered, count - covered)
        largest[shift:] = np.maximum(largest[shift:], largest[:-shift])
        covered += shift
    return largest


def _between(
    tallies: dict[float, Counter[tuple[int, str, str]]], gaps: Array, left_out: LeftOut
) -> ChainSteps:
    players = _numbered(player for tally in tallies.values() for _, player, _ in tally)
    phases = _numbered(phase for tally in tallies.values() for _, _, phase in tally)
    rows = []
    before: Counter[tuple[int, str, str]] = Counter()
    for limit, tally in tallies.items():
        for key in before | tally:
            if change := tally[key] - before[key]:
                rows.append((limit, change, key[0], players[key[1]], phases[key[2]]))
        before = tally
    return ChainSteps(np.array(rows, STEP), list(players), list(phases), gaps, left_out)


def _numbered(names: Iterable[str]) -> dict[str, int]:
    return {name: place for place, name in enumerate(dict.fromkeys(names))}


def _gaps(kills: list[_Kill]) -> Array:
    return np.array([kill.gap for kill in kills if kill.gap is not None], float)
