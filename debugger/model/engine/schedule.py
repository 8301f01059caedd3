"""A match's written and generated inputs, each on its tick."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from debugger.model.basics.tags import TagPath
from debugger.model.basics.ticks import seconds_at
from debugger.model.document.inputs import (
    AgentChange,
    ClaimLoot,
    FlagHost,
    Input,
    SetValue,
)
from debugger.model.document.loot_rules import spelling_among
from debugger.model.document.match import Match, normalised
from debugger.model.document.traffic import Traffic
from debugger.model.document.tunables import find_tunable
from debugger.model.engine.commands import Command
from debugger.model.engine.flow.witness import Witness
from debugger.model.engine.waves import GeneratedAgents

in_order = attrgetter("tick", "slot")


class Schedule(Struct, frozen=True):
    # The match that it was made for, normalised.
    match: Match
    spellings: dict[TagPath, str]
    # Written inputs, generated eliminations, and a copy of each generated agent input that observers notice.
    flow: list[Command]
    # Written inputs that only the loot stage reads.
    loot: list[Command]
    kills: list[Command]
    agents: GeneratedAgents
    # With one, the flow does what a log says, where the rules would do otherwise.
    witness: Witness | None = None

    def loot_with(self, passed_on: list[Command]) -> list[Command]:
        """The loot stage's written inputs and what the flow passed on to it, in order."""
        if not (self.loot and passed_on):
            return self.loot or passed_on
        return sorted(passed_on + self.loot, key=in_order)

    @property
    def last_input(self) -> int:
        return max(self.flow[-1].tick if self.flow else 0, self.last_loot_input)

    @property
    def last_loot_input(self) -> int:
        return max((part[-1].tick for part in (self.loot, self.agents) if part), default=0)


def is_for_flow(match: Match, action: Input) -> bool:
    """Whether the flow stage performs this action, and not the loot stage."""
    if type(action) is SetValue:
        return not find_tunable(match, action.name).is_loot
    return type(action) not in (AgentChange, ClaimLoot, FlagHost)


def heard_kinds(match: Match) -> set[str]:
    """The kinds of agent whose deaths observers hear."""
    return {observer.kind for observer in match.observers if observer.kind is not None}


def examines_roots(match: Match) -> bool:
    """Whether the match has condition observers, which are examined after every input."""
    return any(observer.when == "condition" for observer in match.observers)


def reaches_flow(match: Match) -> Callable[[Input], bool]:
    """A test of whether a written input goes through the flow stage: it is for it, or observers notice it."""
    kinds = heard_kinds(match)
    takes_all = examines_roots(match)

    @cache
    def notices(kind: str) -> bool:
        return spelling_among(kinds, kind) in kinds

    def reaches(action: Input) -> bool:
        if takes_all:
            return True
        if type(action) is AgentChange:
            return notices(action.kind) if kinds else False
        return is_for_flow(match, action)

    return reaches


def baked(schedule: Schedule) -> Match:
    """The match with the schedule's generated commands as ordinary inputs, which keep their ids.

    Under version 2 those commands are only draws: pass the schedule through `baking.as_played` first.
    """
    match = schedule.match
    taken = {written.id for written in match.inputs}
    inputs = tuple(
        replace(
            command.action,
            at=seconds_at(command.tick, match.tick_rate),
            id=0 if command.key in taken else command.key,
        )
        for command in sorted([*schedule.kills, *schedule.agents], key=in_order)
    )
    return normalised(replace(match, traffic=Traffic(), inputs=match.inputs + inputs))
