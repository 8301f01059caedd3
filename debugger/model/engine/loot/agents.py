"""Agents as columns: one row for each input that puts an agent in a state, in the order they run."""

from bisect import bisect_right

import numpy as np

from debugger.model.basics.columns import Array, column, run_starts
from debugger.model.basics.ticks import length_in_ticks
from debugger.model.document.geometry import ORIGIN, Transform
from debugger.model.document.inputs import NO_OWNER, AgentState, Elimination
from debugger.model.engine.commands import NEVER
from debugger.model.engine.loot.inputs import Inputs, Stretches
from debugger.model.engine.loot.instants import Step, end_of, instant, only, tick_of
from debugger.model.engine.loot.records import Agent, Handle

_RECORDS_KEPT = 20_000
# An agent's record follows from its earlier ones. Keeping one in this many bounds the next walk back.
_STRIDE = 256


class Agents:
    """An agent keeps one handle from its first row to its removal. If its UID returns, it is a new agent."""

    def __init__(self, inputs: Inputs, stretches: Stretches, last_tick: int) -> None:
        self._inputs = inputs
        self._rate = stretches.rules[0].tick_rate
        self._known: dict[int, Agent] = {}
        changes = np.flatnonzero((inputs.role >= 0) & (inputs.instants <= end_of(last_tick)))
        # The number of each row's input.
        self.inputs: Array = changes[inputs.instants[changes].argsort(kind="stable")].astype(np.int32)
        self.roles = inputs.roles
        self.role: Array = inputs.role[self.inputs]
        self.uids: Array = inputs.uids[self.inputs]
        self.began: Array = inputs.instants[self.inputs]
        self.keys: Array = inputs.keys[self.inputs]
        removals = self._removals(stretches)
        self._link(only(removals <= end_of(last_tick), removals))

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

    def crowds(self, state: AgentState, instants: Array) -> Array:
        """How many agents are in the state at each instant."""
        rows = self.are_in(state)
        entered = self.began[rows].searchsorted(instants, "right")
        return entered - np.sort(self.ended[rows]).searchsorted(instants, "right")

    def rows_at(self, now: int) -> Array:
        """The row of each agent that exists at this instant."""
        return np.flatnonzero(self.ended[: self.began.searchsorted(now, "right")] > now)

    def pose_of(self, uid: int, now: int) -> Transform | None:
        """Where the agent that has this UID is at this instant, if any has."""
        place = bisect_right(self._by_uid, (uid, now), key=lambda r: (self.uids.item(r), self.began.item(r)))
        row = self._by_uid.item(place - 1) if place else 0
        exists = place and self.uids[row] == uid and self.ended[row] > now
        return self.agent(row).pose_at(tick_of(now), self._rate) if exists else None

    def target_pose(self, row: int) -> Transform | None:
        """Where this row's target is at its input. An eliminated player's target is the instigator."""
        command = self._inputs.command(self.inputs.item(row))
        if isinstance(kill := command.action, Elimination):
            return None if kill.instigator in (None, kill.target) else Transform(kill.instigator_position)
        uid = self._inputs.change_in(command).target
        return None if uid is None else self.pose_of(uid, self.began.item(row))

    def agent(self, row: int) -> Agent:
        """The agent as the input of this row left it."""
        if len(self._known) > _RECORDS_KEPT:
            self._known.clear()
        rows = [row]
        while rows[-1] not in self._known and (earlier := self.previous.item(rows[-1])) >= 0:
            rows.append(earlier)
        first = rows.pop()
        agent = self._known.get(first) or self._changed(None, first)
        while rows:
            agent = self._changed(agent, later := rows.pop())
            if len(rows) % _STRIDE == 0:
                self._known[later] = agent
        return agent

    def _changed(self, old: Agent | None, row: int) -> Agent:
        """An input keeps the position, event receiver and flow field that it does not give."""
        command = self._inputs.command(self.inputs.item(row))
        change = self._inputs.change_in(command)
        return Agent(
            uid=change.agent,
            handle=old.handle if old else None if change.agent == NO_OWNER else Handle(change.agent, row + 1),
            kind=change.kind,
            state=change.state,
            key=command.key,
            since=command.tick,
            position=change.position or (old.position_at(command.tick, self._rate) if old else ORIGIN),
            rotation=change.rotation,
            velocity=change.velocity,
            event_receiver=change.event_receiver or (old.event_receiver if old else None),
            flow_field=change.flow_field or (old.flow_field if old else None),
        )
