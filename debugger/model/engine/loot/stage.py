"""Runs agents and loot, on only those ticks where something is due."""

import struct
from collections.abc import Callable

from debugger.model.document.inputs import AgentChange, Elimination, SetValue
from debugger.model.document.loot_rules import LootEntry
from debugger.model.document.match import Match
from debugger.model.engine.commands import LOOT_STEP_SLOT, NEVER, REMOVAL_SLOT, Command
from debugger.model.engine.loot.agents import Agents
from debugger.model.engine.loot.context import NO_CAUSE, LootContext
from debugger.model.engine.loot.events import OrderGiven
from debugger.model.engine.loot.pool import Pool
from debugger.model.engine.loot.records import Host, Request
from debugger.model.engine.loot.state import PER_TICK, LootState
from debugger.model.engine.loot.step import LootStep
from debugger.model.engine.stage import Stage

# The pool at the end of each tick that ran. All but the first three count from the start of the match.
POOL_COLUMNS = ("tick", "busy", "idle", "created", "reused", "returned", "trimmed", "destroyed")
_POOL_ROW = struct.Struct(f"<{len(POOL_COLUMNS)}i")

# Reorders one tick's requests, as a network might before they reach a peer.
Arrival = Callable[[list[Request]], list[Request]]


def pool_row(tick: int, pool: Pool) -> bytes:
    return _POOL_ROW.pack(
        tick, pool.busy, pool.idle, pool.created, pool.reused, pool.returned, pool.trimmed, pool.destroyed
    )


class LootStage(Stage[LootState]):
    context: LootContext

    def __init__(
        self,
        match: Match,
        given: list[Command],
        generated: list[Command],
        state: LootState | None = None,
        record: bool = False,
        arrival: Arrival | None = None,
    ) -> None:
        """Start from nothing, or from a copy of `state`. Both lists of commands may grow between runs."""
        self.state = LootState() if state is None else state.copy()
        self.context = LootContext(match, self.state, record)
        self.pool_rows = bytearray()
        self._given = given
        self._generated = generated
        self._arrival = arrival
        self._agents = Agents(self.context)
        self._step = LootStep(self.context)

    def next_tick(self) -> int:
        state = self.state
        following, given, generated = state.tick + 1, state.next_given, state.next_generated
        soonest = self._generated[generated].tick if generated < len(self._generated) else NEVER
        if soonest == following or state.flagged or (not following and self.context.pool_rules.prewarm):
            return following
        for heap in (state.item_times, state.spawns, state.removals):
            if heap and (tick := heap[0] // PER_TICK) < soonest:
                if tick == following:
                    return following
                soonest = tick
        return min(
            soonest,
            self._given[given].tick if given < len(self._given) else NEVER,
            state.pool.next_trim(self.context.pool_rules.minimum),
        )

    def _run_tick(self, tick: int) -> None:
        context, state, agents = self.context, self.state, self._agents
        state.tick, context.slot = tick, REMOVAL_SLOT
        if tick == 0 and (count := context.pool_rules.prewarm):
            host = Host(LootEntry()).reset(0, context.rate, context.pool_rules.idle_life_span)
            state.hosts |= dict.fromkeys(range(1, count + 1), host)
            state.pool.prewarm(count, host.deadline)
        agents.begin_tick()
        orders: list[Command] = []
        state.next_given = self._run_commands(self._given, state.next_given, orders)
        state.next_generated = self._run_commands(self._generated, state.next_generated, orders)
        context.slot = LOOT_STEP_SLOT
        requests = agents.requests if self._arrival is None else self._arrival(agents.requests)
        self._step.run(requests, agents.bereaved, orders)
        self.pool_rows += pool_row(tick, state.pool)

    def _run_commands(self, commands: list[Command], place: int, orders: list[Command]) -> int:
        context, tick, count = self.context, self.state.tick, len(commands)
        while place < count and (command := commands[place]).tick == tick:
            place += 1
            context.slot, action = command.slot, command.action
            if type(action) is AgentChange:
                self._agents.change(action, command)
            elif isinstance(action, Elimination):
                self._agents.eliminate(action, command)
            elif isinstance(action, SetValue):
                context.set_value(action, command)
            else:
                orders.append(command)
                context.emit(OrderGiven, command.key, command.cause or NO_CAUSE, 0, action)
        return place
