"""Puts written and generated inputs on their ticks and deals them to the two stages."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Generator
from itertools import chain, islice
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from debugger.model.basics.tags import TagPath
from debugger.model.basics.ticks import seconds_at
from debugger.model.basics.work import in_slices
from debugger.model.document.inputs import Elimination, EndPhase, Input, SetValue, StartPhase
from debugger.model.document.match import Match, normalised, normalising, phase_spellings, same_cast
from debugger.model.document.traffic import Traffic
from debugger.model.document.tunables import find_tunable
from debugger.model.engine.commands import FIRST_WRITTEN_SLOT, Command
from debugger.model.engine.generator import generate_agents, generating_fights

in_order = attrgetter("tick", "slot")
_AGENTS_PER_SLICE = 200


class Schedule(Struct, frozen=True):
    # The match that it was made for, normalised.
    match: Match
    spellings: dict[TagPath, str]
    # Written inputs and generated eliminations for the flow stage.
    flow: list[Command]
    # Written inputs that only the loot stage reads.
    loot: list[Command]
    kills: list[Command]
    agents: list[Command]

    def loot_with(self, passed_on: list[Command]) -> list[Command]:
        """The loot stage's written inputs and what the flow passed on to it, in order."""
        return sorted(passed_on + self.loot, key=in_order) if self.loot else passed_on

    @property
    def last_input(self) -> int:
        return max((part[-1].tick for part in (self.flow, self.loot, self.agents) if part), default=0)


def is_for_flow(match: Match, action: Input) -> bool:
    if type(action) is SetValue:
        return not find_tunable(match, action.name).is_loot
    return type(action) in (Elimination, StartPhase, EndPhase)


def scheduling(match: Match, previous: Schedule | None = None) -> Generator[None, None, Schedule]:
    """Build the schedule in slices, sharing with `previous` every list whose sources are unchanged."""
    if previous is not None and _same_inputs(previous.match, match):
        if previous.match.phases is match.phases and _same_mentions(previous.match, match):
            return replace(previous, match=match)
        return replace(previous, match=match, spellings=phase_spellings(match))
    match = yield from normalising(match)
    if previous is not None and _fight_sources(previous.match) == _fight_sources(match):
        kills = previous.kills
    else:
        kills = yield from generating_fights(match.traffic.fights, match.players, match.seed, match.tick_rate)
    if previous is not None and _agent_sources(previous.match) == _agent_sources(match):
        agents = previous.agents
    else:
        agents = yield from _generating_agents(match)
    flow, loot = yield from _dealing(match)
    spellings = phase_spellings(match)
    yield
    return Schedule(match, spellings, sorted(flow + kills, key=in_order), loot, kills, agents)


def _same_inputs(old: Match, new: Match) -> bool:
    return (
        same_cast(old, new)
        and _fight_sources(old) == _fight_sources(new)
        and _agent_sources(old) == _agent_sources(new)
    )


def _same_mentions(old: Match, new: Match) -> bool:
    return old.chains.during == new.chains.during and old.scoring == new.scoring


def _fight_sources(match: Match) -> object:
    return match.traffic.fights, match.players, match.seed, match.tick_rate


def _agent_sources(match: Match) -> object:
    return match.traffic.waves, match.seed, match.tick_rate


def _generating_agents(match: Match) -> Generator[None, None, list[Command]]:
    # Dealt to their ticks, because one sort of a horde would hold up the window.
    by_tick = defaultdict[int, list[Command]](list)
    lives = generate_agents(match.traffic.waves, match.seed, match.tick_rate)
    while batch := list(islice(lives, _AGENTS_PER_SLICE)):
        for life in batch:
            for command in life:
                by_tick[command.tick].append(command)
        yield
    agents: list[Command] = []
    for ticks in in_slices(sorted(by_tick)):
        agents += chain.from_iterable(map(by_tick.pop, ticks))
        yield
    return agents


def _dealing(match: Match) -> Generator[None, None, tuple[list[Command], list[Command]]]:
    flow: list[Command] = []
    loot: list[Command] = []
    # Slots count within a tick, so that an edit on one tick leaves all other commands equal.
    used: Counter[int] = Counter()
    for place, written in enumerate(match.inputs, 1):
        if not written.muted:
            tick = match.tick_of(written)
            command = Command(tick, FIRST_WRITTEN_SLOT + used[tick], written.id, written)
            used[tick] += 1
            (flow if is_for_flow(match, written) else loot).append(command)
        if place % 1000 == 0:
            yield
    return flow, sorted(loot, key=attrgetter("tick"))


def baked(schedule: Schedule) -> Match:
    """The same match with its generated traffic turned into ordinary inputs, which keep their ids."""
    match = schedule.match
    taken = {written.id for written in match.inputs}
    inputs = tuple(
        replace(
            command.action,
            at=seconds_at(command.tick, match.tick_rate),
            id=0 if command.key in taken else command.key,
        )
        for command in sorted(schedule.kills + schedule.agents, key=in_order)
    )
    return normalised(replace(match, traffic=Traffic(), inputs=match.inputs + inputs))
