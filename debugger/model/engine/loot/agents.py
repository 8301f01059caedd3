"""Agents as columns: one row for each input that puts an agent in a state, in the order they run."""

from bisect import bisect_right

import numpy as np

from debugger.model.basics.columns import Array, column, run_starts
from debugger.model.basics.passes import Passes
from debugger.model.basics.ticks import length_in_ticks
from debugger.model.document.inputs import NO_OWNER, AgentState
from debugger.model.engine.commands import NEVER, Command
from debugger.model.engine.loot.inputs import Inputs, Stretches
from debugger.model.engine.loot.instants import Step, end_of, instant, only, tick_of

# Numbers each kind and state as it is first seen. Its results are each input's number and UID in turn.
_READING = Passes[Command, dict[tuple[str, AgentState], int], int]()


class Agents:
    """An agent keeps one handle from its first row to its removal. If its UID returns, it is a new agent."""

    def __init__(self, inputs: Inputs, stretches: Stretches, last_tick: int) -> None:
        self._read(inputs)
        self.began: Array = inputs.instants[self.inputs]
        self.keys: Array = inputs.keys[self.inputs]
        removals = self._removals(stretches)
        self._link(only(removals <= end_of(last_tick), removals))

    def _read(self, inputs: Inputs) -> None:
        generated = inputs.generated
        count = inputs.generated_count
        commands = list(map(inputs.given.__getitem__, inputs.changes.tolist()))
        reading = _READING.over(commands, {}, inputs.player_uids)
        codes = reading.state
        for change in map(inputs.change_in, reading):
            reading.results += codes.setdefault((change.kind, change.state), len(codes)), change.agent
        roles, given_uids = column(reading.results).reshape(-1, 2).T
        numbers = np.append(inputs.changes, len(inputs.given) + np.arange(count))
        order = inputs.instants[numbers].argsort(kind="stable")
        # Each kind and state that a row can have, and each row's place in that list.
        self.roles = [*codes, *generated.roles]
        self.role: Array = np.append(roles, len(codes) + generated.role[:count])[order].astype(np.int32)
        # The number of each row's input.
        self.inputs: Array = numbers[order].astype(np.int32)
        uids = np.append(given_uids, generated.uids[:count])
        self.uids: Array = uids[order].astype(np.int32)

    def _removals(self, stretches: Stretches) -> Array:
        """When each Dying agent goes, unless another input for it comes first."""
        waits = column(max(1, length_in_ticks(r.loot.dying_time, r.tick_rate)) for r in stretches.rules)
        ticks = tick_of(self.began) + waits[stretches.at(self.began)]
        return only(self.are_in("Dying"), instant(ticks, Step.REMOVE, self.uids))

    def _link(self, removals: Array) -> None:
        """Join the rows of each agent. A row ends with the agent's next input, or else with its removal."""
        self._by_uid = rows = self.uids.argsort(kind="stable").astype(np.int32)
        uids = self.uids[rows]
        began = self.began[rows]
        following = only(uids == np.roll(uids, -1), np.append(began[1:], NEVER)[: len(rows)])
        # UID -1 is no agent, so its rows end as they begin.
        ended = np.where(uids == NO_OWNER, began, np.minimum(following, removals[rows]))
        is_last = (ended < following) | (ended == NEVER)
        is_first = np.roll(is_last, 1)
        back = np.empty_like(rows)
        back[rows] = np.arange(len(rows))
        self.ended: Array = ended[back]
        # The agent's row before this one, or -1, and its last.
        self.previous: Array = np.where(is_first, -1, np.roll(rows, 1))[back]
        self.last: Array = rows[::-1][run_starts(is_last[::-1])][::-1][back]

    def are_in(self, state: AgentState) -> Array:
        """For each row, whether it has this state."""
        found: Array = np.array([each == state for _, each in self.roles], bool)[self.role]
        return found

    def kinds(self, rows: Array) -> Array:
        """The kind of the agent in each of these rows, spelled as its input has it."""
        found: Array = np.array([kind for kind, _ in self.roles], object)[self.role[rows]]
        return found

    def crowds(self, state: AgentState, instants: Array) -> Array:
        """How many agents are in the state at each instant."""
        rows = self.are_in(state)
        entered = self.began[rows].searchsorted(instants, "right")
        return entered - np.sort(self.ended[rows]).searchsorted(instants, "right")

    def rows_at(self, now: int) -> Array:
        """The row of each agent that exists at this instant."""
        return np.flatnonzero(self.ended[: self.began.searchsorted(now, "right")] > now)

    def row_of(self, uid: int, now: int) -> int | None:
        """The row of the agent that has this UID at this instant, if any has."""
        place = bisect_right(self._by_uid, (uid, now), key=lambda r: (self.uids.item(r), self.began.item(r)))
        row: int = self._by_uid.item(place - 1) if place else 0
        return row if place and self.uids[row] == uid and self.ended[row] > now else None
