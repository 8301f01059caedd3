"""Lists the loot's events as columns, each with its key and its cause."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any, NamedTuple, get_args

import numpy as np

from debugger.model.basics.columns import Array, column, spread
from debugger.model.basics.limits import MAX_SPAWN_CONTENT
from debugger.model.document.inputs import NO_OWNER
from debugger.model.engine.commands import NEVER
from debugger.model.engine.events import REMOVAL_STEP, Kind, child_key
from debugger.model.engine.loot import events as loot
from debugger.model.engine.loot.events import Content, DropKey
from debugger.model.engine.loot.hosts import NO_DROP
from debugger.model.engine.loot.inputs import NO_CAUSE
from debugger.model.engine.loot.instants import only
from debugger.model.engine.loot.lives import returns_on_spawn
from debugger.model.engine.loot.records import Drop
from debugger.model.engine.loot.stage import Drops, LootRun
from debugger.model.engine.loot.templates import Category, Occasion, contents_of

_KEYS_PER_OCCASION = len(get_args(Category)) * MAX_SPAWN_CONTENT


class Series(NamedTuple):
    """Events of one class, a row each. A row whose instant is NEVER stands for no event.

    Nothing that happens later moves an event to another row, so a longer run can keep a shorter one's order.
    """

    event_type: Any
    instants: Array
    keys: Array
    causes: Array
    # Makes the record of a row's facts.
    read: Callable[[int], object]
    hosts: Array | None = None


def all_series(run: LootRun) -> list[Series]:
    """Content comes after the drops' own events, since it follows the one whose instant it shares."""
    content = (_of_content(run, occasion) for occasion in get_args(Occasion))
    return list(map(_trimmed, chain(_of_inputs(run), _of_drops(run), content, _of_stays(run))))


def _trimmed(series: Series) -> Series:
    """Most matches lack several kinds of event, whose columns would only take up memory."""
    if series.instants.min(initial=NEVER) < NEVER:
        return series
    return Series(series.event_type, column(()), column(()), column(()), series.read)


def _of_inputs(run: LootRun) -> Iterator[Series]:
    inputs = run.drops.inputs
    agents = run.drops.agents
    orders = run.drops.orders
    causes = inputs.causes
    yield Series(loot.AgentChanged, agents.began, agents.keys, causes[agents.inputs], agents.agent)
    removals = only((agents.last == np.arange(len(agents.last))) & (agents.uids != NO_OWNER), agents.ended)
    yield Series(loot.AgentRemoved, removals, child_key(agents.keys, REMOVAL_STEP), agents.keys, agents.agent)
    sets = inputs.sets
    change = run.stretches.changes.__getitem__
    yield Series(loot.LootValueSet, inputs.instants[sets], inputs.keys[sets], causes[sets], change)
    order = orders.actions.__getitem__
    yield Series(loot.OrderGiven, inputs.instants[inputs.orders], orders.keys, causes[inputs.orders], order)
    misses = orders.misses(run.drops.lives)
    yield Series(loot.OrderMissed, misses, child_key(orders.keys, Kind.ORDER_MISSED), orders.keys, order)


def _of_drops(run: LootRun) -> Iterator[Series]:
    drops = run.drops
    lives = drops.lives
    requests = drops.requests
    key = requests.keys
    askers = drops.agents.keys[requests.owners]
    yield Series(loot.LootRequested, requests.instants, key, askers, requests.drop)
    keys = {step: key + step for step in DropKey}
    taken = np.where(lives.taken < NEVER, keys[DropKey.TAKEN], key)
    removal = child_key(drops.agents.keys[requests.owners_last], REMOVAL_STEP)
    flagger = _or_order(drops, lives.flagged, np.where(requests.uids == NO_OWNER, taken, removal))
    by_order = lives.flagged_by_order()
    claimer = _or_order(drops, lives.claimed, keys[DropKey.BORN].copy())
    leaves_early = returns_on_spawn(requests, run.sources.match.loot.pool)
    ending = key + np.select([requests.skipped, leaves_early], [DropKey.SKIPPED, DropKey.BORN], DropKey.GONE)
    for event_type, instants, step, causes in (
        (loot.HostCreated, only(~run.hosts.reused, lives.taken), DropKey.TAKEN, key),
        (loot.HostReused, only(run.hosts.reused, lives.taken), DropKey.TAKEN, key),
        (loot.DropSkipped, lives.skipped, DropKey.SKIPPED, taken),
        (loot.HostOrphaned, only(~by_order, lives.flagged), DropKey.FLAGGED, flagger),
        (loot.HostFlagged, only(by_order, lives.flagged), DropKey.FLAGGED, flagger),
        (loot.LootBorn, lives.born, DropKey.BORN, taken),
        (loot.LootClaimed, lives.claimed, DropKey.CLAIMED, claimer),
        (loot.LootCollected, lives.collected, DropKey.GONE, keys[DropKey.CLAIMED]),
        (loot.LootExpired, lives.expired, DropKey.GONE, keys[DropKey.BORN]),
        (loot.LootDestroyed, lives.lost, DropKey.GONE, keys[DropKey.DESTROYED]),
        (loot.HostPooled, lives.pooled, DropKey.POOLED, ending),
        (loot.HostDestroyed, lives.destroyed, DropKey.DESTROYED, keys[DropKey.FLAGGED]),
    ):
        yield Series(event_type, instants, keys[step], causes, requests.drop, run.hosts.of_drops)


def _of_content(run: LootRun, occasion: Occasion) -> Series:
    counts = run.drops.content_counts(occasion)
    instants = run.drops.occasions[occasion]
    spawners = np.flatnonzero(counts)
    spawners = spawners[instants[spawners].argsort(kind="stable")]
    places, nth = spread(counts[spawners])
    rows = spawners[places]

    def read(place: int) -> Content:
        drop = run.drops.requests.drop(rows.item(place))
        return Content(drop, occasion, *contents_of(drop.entry, occasion)[nth[place]])

    key = run.drops.requests.keys[rows]
    spawner = {"OnBirth": DropKey.BORN, "OnCollectBegin": DropKey.CLAIMED}.get(occasion, DropKey.GONE)
    keys = key + 1 + max(DropKey) + spawner * _KEYS_PER_OCCASION + nth
    return Series(loot.ContentSpawned, instants[rows], keys, key + spawner, read, run.hosts.of_drops[rows])


def _of_stays(run: LootRun) -> Iterator[Series]:
    pool = run.pool
    hosts = run.hosts

    def served(stay: int) -> Drop | None:
        row = hosts.stay_drops.item(stay)
        return None if row == NO_DROP else run.drops.requests.drop(row)

    # A prewarmed host has no request to take its keys from, so its number stands in for one.
    own = child_key(np.arange(pool.prewarm), Kind.HOST_PREWARMED)
    key = np.append(own, run.drops.requests.keys[hosts.stay_drops[pool.prewarm :]])
    pooled = key + DropKey.POOLED
    prewarmed = only(hosts.stay_drops == NO_DROP, pool.began)
    yield Series(loot.HostPrewarmed, prewarmed, pooled, np.full_like(key, NO_CAUSE), served, hosts.of_stays)
    yield Series(loot.HostTrimmed, pool.trimmed, key + DropKey.TRIMMED, pooled, served, hosts.of_stays)


def _or_order(drops: Drops, instants: Array, causes: Array) -> Array:
    """These causes, but the input's key for each drop that an input claimed or flagged at its instant."""
    carried_out = drops.orders.carried_out(instants)
    causes[drops.orders.rows[carried_out]] = drops.orders.keys[carried_out]
    return causes
