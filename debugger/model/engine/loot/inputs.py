"""What the loot is given, in order, and the rules as its `set` inputs change them."""

from operator import attrgetter

import numpy as np

from debugger.model.basics.columns import Array, column
from debugger.model.basics.limits import MAX_DROP_ENTRIES, MAX_TUNING_CHANGES
from debugger.model.document.inputs import (
    FIRST_PLAYER_UID,
    PLAYER_KIND,
    AgentChange,
    ClaimLoot,
    Elimination,
    FlagHost,
    SetValue,
)
from debugger.model.document.match import Match
from debugger.model.document.tunables import VALUES_SET, find_tunable
from debugger.model.engine.commands import LOOT_STEP_SLOT, REMOVAL_SLOT, Command
from debugger.model.engine.loot.events import Change
from debugger.model.engine.loot.instants import Step, instant, rank_of, refuse_past
from debugger.model.engine.planner import LootSources

# An input's event is followed by one request for each entry, at most.
_RANKS_PER_INPUT = 1 + MAX_DROP_ENTRIES


class Inputs:
    """The match's loot inputs by number: those given first, then the generated ones."""

    def __init__(self, sources: LootSources) -> None:
        self.given = [command for command in sources.given if command.tick <= sources.last_tick]
        self.generated = sources.generated
        ticks = np.append(column(map(attrgetter("tick"), self.given)), self.generated.ticks)
        self.instants = instant(ticks, Step.INPUT, np.arange(len(ticks)) * _RANKS_PER_INPUT)
        self.keys = np.append(column(map(attrgetter("key"), self.given)), self.generated.keys)
        players = enumerate(sources.match.players, FIRST_PLAYER_UID)
        self.player_uids = {name: uid for uid, name in players}
        types = list(map(type, map(attrgetter("action"), self.given)))
        # The numbers of the given inputs of each sort.
        self.changes = _numbers_of(types, AgentChange, Elimination)
        self.sets = _numbers_of(types, SetValue)
        self.orders = _numbers_of(types, ClaimLoot, FlagHost)

    def command(self, number: int) -> Command:
        """The input with this number."""
        return self.given[number] if number < len(self.given) else self.generated[number - len(self.given)]

    def change_in(self, command: Command) -> AgentChange:
        """What an input does to an agent. An elimination makes its target's agent start dying."""
        action = command.action
        if isinstance(action, AgentChange):
            return action
        assert isinstance(action, Elimination) and action.target is not None
        return AgentChange(self.player_uids[action.target], PLAYER_KIND, "Dying", action.target_position)

    def slot_at(self, now: int) -> int:
        """The slot, which orders a tick's events across flow and loot, of the event at this instant."""
        if rank_of(now, Step.DESTROY) >= 0:
            return LOOT_STEP_SLOT
        rank = rank_of(now, Step.INPUT)
        return REMOVAL_SLOT if rank < 0 else self.command(rank // _RANKS_PER_INPUT).slot


class Stretches:
    """The `set` inputs divide a match into stretches, each with its own rules."""

    def __init__(self, match: Match, inputs: Inputs) -> None:
        self.rules = [match]
        # Each `set` input's instant, and what it changed.
        self.instants: Array = inputs.instants[inputs.sets]
        self.changes: list[Change] = []
        refuse_past(MAX_TUNING_CHANGES, VALUES_SET, np.ones_like(inputs.sets), self.instants, match.tick_rate)
        for command in map(inputs.command, inputs.sets.tolist()):
            assert isinstance(command.action, SetValue)
            tunable = find_tunable(self.rules[-1], command.action.name)
            self.changes.append(Change(tunable.name, tunable.value(self.rules[-1]), command.action.value))
            self.rules.append(tunable.applied(self.rules[-1], command.action.value))

    def at(self, instants: Array | int) -> Array:
        """The stretch in which each instant lies."""
        return np.asarray(self.instants.searchsorted(instants, "right"))

    def values_at(self, now: int) -> dict[str, float]:
        """The values that have been set by `now`, by name."""
        return {change.name: change.new for change in self.changes[: self.at(now)]}


def _numbers_of(types: list[type], *wanted: type) -> Array:
    return np.flatnonzero(np.fromiter(map(set(wanted).__contains__, types), bool))
