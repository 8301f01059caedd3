"""The loot at one instant, read from the columns. Each part is worked out when it is first asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial
from typing import TypeVar

import numpy as np

from debugger.model.basics.columns import Array
from debugger.model.document.geometry import Transform, compose
from debugger.model.document.inputs import AgentState
from debugger.model.engine.loot.instants import count_by, end_of
from debugger.model.engine.loot.pool import PoolTotals
from debugger.model.engine.loot.reader import Reader
from debugger.model.engine.loot.records import Agent, Drop, Handle, Host, Item, agent_behind
from debugger.model.engine.loot.stage import LootRun

T = TypeVar("T")


class Records(Mapping[int, T]):
    """Records by number. A horde has thousands, so only those that are looked at are made."""

    def __init__(self, numbers: Array, rows: Array, read: Callable[[int], T]) -> None:
        # The row of each record, in the mapping's order.
        self.rows = rows
        self._row_of: dict[int, int] = dict(zip(numbers.tolist(), rows.tolist(), strict=True))
        self._read = read

    def __getitem__(self, number: int) -> T:
        return self._read(self._row_of[number])

    def __contains__(self, number: object) -> bool:
        return number in self._row_of

    def __iter__(self) -> Iterator[int]:
        return iter(self._row_of)

    def __len__(self) -> int:
        return len(self._row_of)


class LootState:
    def __init__(self, reader: Reader, tick: int, now: int, event_count: int = 0) -> None:
        self.tick = tick
        self.now = now
        # How many of a recording's loot events have happened.
        self.event_count = event_count
        self.run = reader.run
        self._reader = reader
        lives = self.run.drops.lives
        self.values = self.run.stretches.values_at(now)
        self.requested = count_by(self.run.drops.requests.instants, now)
        self.skipped = count_by(lives.skipped, now)
        self.born = count_by(lives.born, now)
        self.collected = count_by(lives.collected, now)
        self.expired = count_by(lives.expired, now)
        self.destroyed = count_by(lives.lost, now)

    @classmethod
    def at_end(cls, run: LootRun) -> LootState:
        """At the end of the run's last tick."""
        return cls(Reader(run), run.sources.last_tick, end_of(run.sources.last_tick))

    @cached_property
    def pool(self) -> PoolTotals:
        """The pool's counts so far."""
        return self.run.pool.totals(self.now)

    @cached_property
    def value_collected(self) -> float:
        """What the items that have arrived are worth."""
        drops = self.run.drops
        return float(drops.values.sum(where=drops.lives.collected <= self.now))

    @cached_property
    def agents(self) -> Records[Agent]:
        """By UID."""
        agents = self.run.drops.agents
        rows = agents.rows_at(self.now)
        return Records(agents.uids[rows], rows, self._reader.agent)

    @cached_property
    def hosts(self) -> Records[Host]:
        """By number, rising."""
        return Records(*self.run.hosts.at(self.now), partial(self._reader.host, now=self.now))

    @cached_property
    def busy(self) -> Records[int]:
        """The number of each busy host, by its drop's serial."""
        rows = self.run.hosts.busy_at(self.now)
        return Records(rows + 1, rows, self.run.hosts.of_drops.item)

    @cached_property
    def items(self) -> Records[Item]:
        """By their drop's serial."""
        lives = self.run.drops.lives
        rows = np.flatnonzero((lives.born <= self.now) & (lives.gone() > self.now))
        return Records(rows + 1, rows, partial(self._reader.item, now=self.now))

    def crowd(self, state: AgentState) -> int:
        """How many agents are in this state."""
        agents = self.run.drops.agents
        return int(np.count_nonzero(agents.are_in(state)[agents.rows_at(self.now)]))

    def agent(self, handle: Handle | None) -> Agent | None:
        """The agent behind a handle, or None when the handle is invalid."""
        return agent_behind(handle, self.agents)

    def can_claim(self, drop: Drop) -> bool:
        """Whether an input on this tick would find the drop's item there to be claimed."""
        item = self.items.get(drop.serial)
        if item is None or item.arrives_at is not None:
            return False
        return item.expires_at is None or self.tick < item.expires_at

    def item_transform(self, item: Item, rate: int) -> Transform:
        """Where the item is in the world."""
        parent = self.agent(item.parent)
        return item.transform if parent is None else compose(item.transform, parent.pose_at(self.tick, rate))
