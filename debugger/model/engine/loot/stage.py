"""Runs the loot: first every drop's life, then the pool that gives the drops their hosts."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from debugger.model.basics.columns import Array
from debugger.model.basics.limits import MAX_SPAWNED_CONTENT
from debugger.model.basics.work import Work
from debugger.model.engine.commands import NEVER
from debugger.model.engine.loot.agents import Agents
from debugger.model.engine.loot.hosts import Hosts
from debugger.model.engine.loot.inputs import Inputs, Stretches
from debugger.model.engine.loot.instants import refuse_past
from debugger.model.engine.loot.lives import DropLives, Orders, live
from debugger.model.engine.loot.pool import Demand, Pool, pooling
from debugger.model.engine.loot.requests import Arrival, Requests
from debugger.model.engine.loot.templates import Occasion, contents_of
from debugger.model.engine.planner import LootSources, loot_rerun, shared_loot_ticks


@dataclass(frozen=True, eq=False)
class Drops:
    """All that no pool value can change."""

    inputs: Inputs
    agents: Agents
    requests: Requests
    orders: Orders
    lives: DropLives
    demand: Demand

    @cached_property
    def values(self) -> Array:
        """What each drop's item is worth."""
        return self.requests.each(lambda entry: entry.template.value if entry.template else 0, float)

    @cached_property
    def occasions(self) -> dict[Occasion, Array]:
        """The instants at which each drop's item spawns the content of each of its four tables."""
        lives = self.lives
        return {
            "OnBirth": lives.born,
            "OnCollectBegin": lives.claimed,
            "OnCollectEnd": lives.collected,
            "OnDestroy": np.minimum(lives.expired, lives.lost),
        }

    def content_counts(self, occasion: Occasion) -> Array:
        """How many actors, FX and sounds each drop spawns on this occasion."""
        listed = self.requests.each(lambda entry: len(contents_of(entry, occasion)))
        return listed * (self.occasions[occasion] < NEVER) if listed.any() else listed


@dataclass(frozen=True, eq=False)
class LootRun:
    sources: LootSources
    stretches: Stretches
    drops: Drops
    pool: Pool
    # For so many ticks it went as the run that it was made from.
    shared_ticks: int

    @cached_property
    def hosts(self) -> Hosts:
        """No total depends on which host is which, so a batch never asks."""
        return Hosts(self.drops.lives, self.pool)


def running_loot(
    sources: LootSources, previous: LootRun | None = None, arrival: Arrival | None = None
) -> Work[LootRun]:
    """Run the loot. The drops of `previous` serve if only the pool differs, and its pool as far as it can."""
    if previous is not None and loot_rerun(previous.sources, sources) != "everything":
        drops = previous.drops
    else:
        drops = yield from dropping(sources, arrival)
    shared = 0 if previous is None else shared_loot_ticks(previous.sources, sources)
    earlier = None if previous is None else previous.pool
    pool = yield from pooling(drops.demand, sources.match.loot.pool, earlier, shared)
    return LootRun(sources, Stretches(sources.match, drops.inputs), drops, pool, shared)


def dropping(sources: LootSources, arrival: Arrival | None = None) -> Work[Drops]:
    """Work out every drop's life."""
    inputs = Inputs(sources)
    stretches = Stretches(sources.match, inputs)
    yield None
    agents = Agents(inputs, stretches, sources.last_tick)
    yield None
    requests = Requests(agents, stretches, arrival)
    yield None
    orders = Orders(inputs, requests)
    lives = live(requests, orders, sources.match.loot.pool, sources.last_tick)
    yield None
    drops = Drops(inputs, agents, requests, orders, lives, Demand(lives, stretches, sources.last_tick))
    content = np.sum([drops.content_counts(occasion) for occasion in drops.occasions], axis=0)
    things = "spawned actors, FX and sounds"
    refuse_past(MAX_SPAWNED_CONTENT, things, content, requests.instants, sources.match.tick_rate)
    yield None
    return drops
