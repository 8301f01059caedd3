"""Puts written and generated inputs on their ticks and deals them to the two stages."""

from __future__ import annotations

from collections.abc import Generator
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from debugger.model.basics.passes import Passes, Sorting
from debugger.model.basics.ticks import nearest_tick
from debugger.model.document.inputs import Input
from debugger.model.document.loot_rules import spelling_among
from debugger.model.document.match import Match, normalising, phase_spellings
from debugger.model.engine.commands import FIRST_WRITTEN_SLOT, Command
from debugger.model.engine.generator import generating_fights
from debugger.model.engine.headroom import checking_headroom
from debugger.model.engine.planner import chain_curve_reads, fight_reads, same_commands, wave_reads
from debugger.model.engine.schedule import Schedule, examines_roots, heard_kinds, in_order, reaches_flow
from debugger.model.engine.waves import GeneratedAgents

# Its results are the flow's commands.
_DEALING = Passes[Input, "_Dealt", Command]()
_ORDERING = Sorting[Command](in_order)


def scheduling(match: Match, previous: Schedule | None = None) -> Generator[None, None, Schedule]:
    """Build the schedule in slices, sharing with `previous` every list whose sources are unchanged."""
    if previous is not None and same_commands(previous.match, match):
        if chain_curve_reads(previous.match) == chain_curve_reads(match):
            return replace(previous, match=match)
        return replace(previous, match=match, spellings=phase_spellings(match))
    yield from checking_headroom(match)
    match = yield from normalising(match)
    if previous is not None and fight_reads(previous.match) == fight_reads(match):
        kills = previous.kills
    else:
        kills = yield from generating_fights(match.traffic.fights, match.players, match.seed, match.tick_rate)
    if previous is not None and wave_reads(previous.match) == wave_reads(match):
        agents = previous.agents
    else:
        agents = GeneratedAgents(match.traffic.waves, match.seed, match.tick_rate)
    flow, loot = yield from _dealing(match)
    spellings = phase_spellings(match)
    yield
    commands = list(_ORDERING.of(flow, kills, _noticed_agents(match, agents)))
    return Schedule(match, spellings, commands, loot, kills, agents)


def _noticed_agents(match: Match, agents: GeneratedAgents) -> list[Command]:
    """The deaths that observers hear, and the first command if conditions are examined after it.

    Any other leaves the state as the root before it did, so examining conditions again would find nothing.
    """
    kinds = heard_kinds(match)
    first = [agents[0]] if agents and examines_roots(match) else []
    deaths = agents.places_of(
        [(kind, "Dying") for kind, _ in agents.roles if spelling_among(kinds, kind) in kinds]
    )
    return first + [agents[place] for place in deaths[deaths >= len(first)].tolist()]


class _Dealt(Struct):
    # The next on each tick. The loot's inputs share it until one of the flow's takes the slot after it.
    # So an edit leaves the commands of other ticks equal, and an edit to the loot's all those of the flow.
    slots: dict[int, int] = {}
    loot: list[Command] = []

    def __copy__(self) -> _Dealt:
        return _Dealt(self.slots.copy(), self.loot.copy())


def _dealing(match: Match) -> Generator[None, None, tuple[list[Command], list[Command]]]:
    dealing = _DEALING.over(match.inputs, _Dealt(), replace(match, inputs=(), duration=None, players=()))
    flow = dealing.results
    loot = dealing.state.loot
    slots = dealing.state.slots
    is_for_flow = reaches_flow(match)
    # The time and the tick of the last input. In a long list, the next is often at the same time.
    at: float | None = None
    tick = 0
    rate = match.tick_rate
    for part in dealing.slices():
        for written in part:
            if not written.muted:
                if written.at != at:
                    at = written.at
                    tick = nearest_tick(at or 0.0, rate)
                slot = slots.get(tick, FIRST_WRITTEN_SLOT)
                if is_for_flow(written):
                    flow.append(Command(tick, slot + 1, written.id, written))
                    slots[tick] = slot + 2
                else:
                    loot.append(Command(tick, slot, written.id, written))
        yield
    return flow, sorted(loot, key=attrgetter("tick"))
