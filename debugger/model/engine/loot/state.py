"""The loot at one instant, read from the columns. Each part is worked out when it is first asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial
from typing import TypeVar

import numpy as np
from msgspec.structs import replace

from debugger.model.basics.columns import Array
from debugger.model.basics.randomness import next_state
from debugger.model.document.geometry import IDENTITY, Transform, compose, scaled
from debugger.model.document.inputs import AgentState
from debugger.model.document.loot_rules import LootEntry
from debugger.model.engine.loot.hosts import NO_DROP
from debugger.model.engine.loot.instants import count_by, end_of, tick_of
from debugger.model.engine.loot.pool import PoolTotals
from debugger.model.engine.loot.records import Agent, Drop, Handle, Host, Item, agent_behind
from debugger.model.engine.loot.stage import Drops, LootRun
from debugger.model.engine.loot.templates import claim_ticks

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
    def __init__(self, run: LootRun, tick: int, now: int, event_count: int) -> None:
        self.tick = tick
        self.now = now
        # How many of a recording's loot events have happened.
        self.event_count = event_count
        self.run = run
        lives = run.drops.lives
        self.values = run.stretches.values_at(now)
        self.requested = count_by(run.drops.requests.instants, now)
        self.skipped = count_by(lives.skipped, now)
        self.born = count_by(lives.born, now)
        self.collected = count_by(lives.collected, now)
        self.expired = count_by(lives.expired, now)
        self.destroyed = count_by(lives.lost, now)

    @classmethod
    def at_end(cls, run: LootRun, event_count: int = 0) -> LootState:
        """At the end of the run's last tick."""
        return cls(run, run.sources.last_tick, end_of(run.sources.last_tick), event_count)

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
        return Records(agents.uids[rows], rows, agents.agent)

    @cached_property
    def hosts(self) -> Records[Host]:
        """By number, rising."""
        return Records(*self.run.hosts.at(self.now), partial(_host, self.run, self.now))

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
        return Records(rows + 1, rows, partial(_item, self.run, self.now))

    def crowd(self, state: AgentState) -> int:
        """How many agents are in this state."""
        return int(np.count_nonzero(self.run.drops.agents.are_in(state)[self.agents.rows]))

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


def _host(run: LootRun, now: int, row: int) -> Host:
    """At an instant, the host that the drop of this row was the last to take."""
    lives = run.drops.lives
    if row == NO_DROP:
        return _pooled(run, Host(LootEntry()), 0)
    host = Host.serving(run.drops.requests.drop(row), lives.flagged.item(row) <= now)
    if host.template is not None and lives.born[row] <= now:
        stream = host.stream if host.template.claim_line is None else next_state(host.stream)
        host = replace(host, spawned=True, spawned_loot=row + 1, stream=stream)
    return _pooled(run, host, lives.pooled.item(row)) if lives.pooled[row] <= now else host


def _pooled(run: LootRun, host: Host, instant: int) -> Host:
    rules = run.stretches.rules[run.stretches.at(instant)]
    return host.reset(tick_of(instant), rules.tick_rate, rules.loot.pool.idle_life_span)


def _item(run: LootRun, now: int, row: int) -> Item:
    """At an instant in its life, the item of this row's drop."""
    host = Host.serving(run.drops.requests.drop(row))
    template = host.template
    assert template is not None and host.drop is not None
    born = host.drop.spawn_tick
    expires_at = None if template.life_ticks is None else born + template.life_ticks
    claim_at = arrives_at = None
    if (claimed := run.drops.lives.claimed.item(row)) <= now:
        claim_at = tick_of(claimed)
        arrives_at = claim_at + template.fly_ticks
    elif template.claim_line is not None:
        drawn = born + claim_ticks(template.claim_line, next_state(host.stream))
        claim_at = drawn if expires_at is None or drawn < expires_at else None
    transform, parent = _placed(run.drops, now, row, host, template.scale)
    return Item(host.drop, transform, parent, claim_at, expires_at, arrives_at)


def _placed(drops: Drops, now: int, row: int, host: Host, scale: float) -> tuple[Transform, Handle | None]:
    """An item's transform and parent. Attached loot follows until claimed, or its parent goes."""
    parent_gone = drops.agents.ended.item(drops.requests.owners_last[row])
    parent = host.attach_to if parent_gone > drops.lives.born[row] else None
    pose = host.spawn_transform if parent is None else host.initial_relative
    pose = replace(pose, scale=scaled(pose.scale, (scale, scale, scale)))
    let_go = min(parent_gone, drops.lives.claimed.item(row))
    if parent is None or let_go > now:
        return pose, parent
    return compose(pose, drops.agents.pose_of(parent.uid, let_go - 1) or IDENTITY), None
