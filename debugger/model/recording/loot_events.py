"""Lists the loot's events, each with its key and its cause, and sorts them by instant."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple, get_args

import numpy as np

from debugger.model.basics.columns import Array, column, spread
from debugger.model.basics.limits import MAX_SPAWN_CONTENT
from debugger.model.basics.work import Work
from debugger.model.document.inputs import NO_OWNER
from debugger.model.engine.commands import NEVER
from debugger.model.engine.events import REMOVAL_STEP, Kind, child_key
from debugger.model.engine.loot.events import DropKey
from debugger.model.engine.loot.lives import returns_on_spawn
from debugger.model.engine.loot.stage import Drops, LootRun
from debugger.model.engine.loot.templates import Category

NO_CAUSE = 0
_KEYS_PER_OCCASION = len(get_args(Category)) * MAX_SPAWN_CONTENT


class Events(NamedTuple):
    """Events as columns. While they are gathered, a row whose instant is NEVER stands for no event."""

    kinds: Array
    instants: Array
    keys: Array
    causes: Array
    # The agent, input, drop or stay in the pool that each is about, as its kind requires.
    rows: Array


def sorting_events(run: LootRun) -> Work[Events]:
    """All of a run's events in order. They are gathered twice, as keeping them would double the memory."""
    instants = np.concatenate([some.instants[some.instants < NEVER] for some in _gathered(run)])
    yield None
    places = np.empty(len(instants), np.int32)
    # The sort is stable, so content follows the event whose instant it shares.
    places[instants.argsort(kind="stable")] = np.arange(len(places), dtype=np.int32)
    table = Events(
        np.empty(len(places), np.uint8), instants, *map(np.empty_like, (instants, instants, places))
    )
    for some in _gathered(run):
        yield None
        kept = np.flatnonzero(some.instants < NEVER)
        here = places[: len(kept)].astype(np.intp)
        places = places[len(kept) :]
        for whole, part in zip(table, some, strict=True):
            whole[here] = part[kept]
    return table


def _gathered(run: LootRun) -> Iterator[Events]:
    return chain(_input_events(run.drops), _drop_events(run), _content(run.drops), _pool_events(run))


def _events(
    kind: Kind | Array, instants: Array, keys: Array, causes: Array, rows: Array | None = None
) -> Events:
    kinds = np.broadcast_to(kind, len(instants))
    return Events(kinds, instants, keys, causes, np.arange(len(instants)) if rows is None else rows)


def _input_events(drops: Drops) -> Iterator[Events]:
    inputs = drops.inputs
    agents = drops.agents
    causes = np.zeros_like(inputs.keys)
    causes[: len(inputs.given)] = column(command.cause or NO_CAUSE for command in inputs.given)
    yield _events(Kind.AGENT, agents.began, agents.keys, causes[agents.inputs])
    rows = np.flatnonzero((agents.last == np.arange(len(agents.last))) & (agents.uids != NO_OWNER))
    keys = agents.keys[rows]
    yield _events(Kind.AGENT_REMOVED, agents.ended[rows], child_key(keys, REMOVAL_STEP), keys, rows)
    for kind, numbers in ((Kind.LOOT_VALUE_SET, inputs.sets), (Kind.LOOT_ORDER, inputs.orders)):
        yield _events(kind, inputs.instants[numbers], inputs.keys[numbers], causes[numbers])
    keys = inputs.keys[inputs.orders]
    yield _events(
        Kind.ORDER_MISSED, drops.orders.misses(drops.lives), child_key(keys, Kind.ORDER_MISSED), keys
    )


def _drop_events(run: LootRun) -> Iterator[Events]:
    drops = run.drops
    lives = drops.lives
    requests = drops.requests
    key = requests.keys
    yield _events(Kind.REQUEST, requests.instants, key, drops.agents.keys[requests.owners])
    taken = np.where(lives.taken < NEVER, key + DropKey.TAKEN, key)
    yield _events(np.where(run.hosts.reused, Kind.HOST_REUSED, Kind.HOST_CREATED), lives.taken, taken, key)
    yield _events(Kind.SKIPPED, lives.skipped, key + DropKey.SKIPPED, taken)
    removal = child_key(drops.agents.keys[drops.agents.last[requests.owners]], REMOVAL_STEP)
    flagger = _or_order(drops, lives.flagged, np.where(requests.uids == NO_OWNER, taken, removal))
    flagging = np.where(lives.flagged_by_order(), Kind.HOST_FLAGGED, Kind.HOST_ORPHANED)
    yield _events(flagging, lives.flagged, key + DropKey.FLAGGED, flagger)
    yield _events(Kind.BORN, lives.born, key + DropKey.BORN, taken)
    claimer = _or_order(drops, lives.claimed, key + DropKey.BORN)
    yield _events(Kind.CLAIMED, lives.claimed, key + DropKey.CLAIMED, claimer)
    yield _events(Kind.COLLECTED, lives.collected, key + DropKey.GONE, key + DropKey.CLAIMED)
    yield _events(Kind.EXPIRED, lives.expired, key + DropKey.GONE, key + DropKey.BORN)
    yield _events(Kind.LOOT_DESTROYED, lives.lost, key + DropKey.GONE, key + DropKey.DESTROYED)
    leaves_early = returns_on_spawn(requests, run.sources.match.loot.pool)
    ending = np.select([requests.skipped, leaves_early], [DropKey.SKIPPED, DropKey.BORN], DropKey.GONE)
    yield _events(Kind.HOST_POOLED, lives.pooled, key + DropKey.POOLED, key + ending)
    yield _events(Kind.HOST_DESTROYED, lives.destroyed, key + DropKey.DESTROYED, key + DropKey.FLAGGED)


def _content(drops: Drops) -> Iterator[Events]:
    for occasion, instants in drops.occasions().items():
        rows, nth = spread(drops.content_counts(occasion))
        key = drops.requests.keys[rows]
        spawner = {"OnBirth": DropKey.BORN, "OnCollectBegin": DropKey.CLAIMED}.get(occasion, DropKey.GONE)
        first = 1 + max(DropKey) + spawner * _KEYS_PER_OCCASION
        yield _events(Kind.CONTENT, instants[rows], key + first + nth, key + spawner, rows)


def _pool_events(run: LootRun) -> Iterator[Events]:
    pool = run.pool
    # A prewarmed host has no request to take its keys from, so its number stands in for one.
    own = child_key(np.arange(pool.prewarm), Kind.HOST_PREWARMED)
    yield _events(Kind.HOST_PREWARMED, pool.prewarms, own + DropKey.POOLED, np.full(len(own), NO_CAUSE))
    key = np.append(own, run.drops.requests.keys[run.hosts.stay_drops[pool.prewarm :]])[pool.trimmed]
    yield _events(Kind.HOST_TRIMMED, pool.trims, key + DropKey.TRIMMED, key + DropKey.POOLED, pool.trimmed)


def _or_order(drops: Drops, instants: Array, causes: Array) -> Array:
    """These causes, but the input's key for each drop that an input claimed or flagged at its instant."""
    carried_out = drops.orders.carried_out(instants)
    causes[drops.orders.rows[carried_out]] = drops.inputs.keys[drops.inputs.orders[carried_out]]
    return causes
