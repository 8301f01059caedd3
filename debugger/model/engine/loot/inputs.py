"""What the loot is given, in order, and the rules as its `set` inputs change them."""

from bisect import bisect_right
from operator import attrgetter

import numpy as np

from debugger.model.basics.columns import Array, column
from debugger.model.basics.limits import MAX_DROP_ENTRIES, MAX_TUNING_CHANGES
from debugger.model.basics.passes import Passes
from debugger.model.document.inputs import (
    FIRST_PLAYER_UID,
    PLAYER_KIND,
    AgentChange,
    AgentState,
    Elimination,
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
NO_CAUSE = 0
# An agent's kind and state.
Role = tuple[str, AgentState]
# In place of a role's number, for the inputs that change no agent.
_SETS = -1
_ORDERS = -2
_READING = Passes[Command, dict[Role, int], Array]()


class Inputs:
    """The match's loot inputs by number: those given first, then the generated ones."""

    def __init__(self, sources: LootSources) -> None:
        self.given = sources.given[: bisect_right(sources.given, sources.last_tick, key=attrgetter("tick"))]
        self.generated = generated = sources.generated
        self._uids = {name: uid for uid, name in enumerate(sources.match.players, FIRST_PLAYER_UID)}
        roles, (ticks, keys, causes, role, uids) = self._read()
        # Each kind and state that an input can give an agent, and each input's place in that list.
        self.roles = [*roles, *generated.roles]
        self.role: Array = np.append(role, len(roles) + generated.role).astype(np.int32)
        self.uids: Array = np.append(uids, generated.uids).astype(np.int32)
        self.keys: Array = np.append(keys, generated.keys)
        self.causes: Array = np.append(causes, np.full(len(generated), NO_CAUSE))
        ticks = np.append(ticks, generated.ticks)
        self.instants = instant(ticks, Step.INPUT, np.arange(len(ticks)) * _RANKS_PER_INPUT)
        # The numbers of the inputs that change no agent.
        self.sets = np.flatnonzero(role == _SETS)
        self.orders = np.flatnonzero(role == _ORDERS)

    def _read(self) -> tuple[dict[Role, int], Array]:
        """The roles by number, and the given inputs' ticks, keys, causes, roles and UIDs."""
        reading = _READING.over(self.given, {}, self._uids)
        roles = reading.state
        for part in reading.slices():
            numbers: list[int] = []
            for command in part:
                numbers += command.tick, command.key, command.cause or NO_CAUSE
                change = command.action
                if type(change) is Elimination:
                    change = self.change_in(command)
                if type(change) is AgentChange:
                    numbers += roles.setdefault((change.kind, change.state), len(roles)), change.agent
                else:
                    numbers += _SETS if type(change) is SetValue else _ORDERS, 0
            reading.results.append(column(numbers))
        return roles, np.concatenate([column(()), *reading.results]).reshape(-1, 5).T

    def command(self, number: int) -> Command:
        """The input with this number."""
        return self.given[number] if number < len(self.given) else self.generated[number - len(self.given)]

    def change_in(self, command: Command) -> AgentChange:
        """What an input does to an agent. An elimination makes its target's agent start dying."""
        action = command.action
        if isinstance(action, AgentChange):
            return action
        assert isinstance(action, Elimination) and action.target is not None
        return AgentChange(self._uids[action.target], PLAYER_KIND, "Dying", action.target_position)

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
