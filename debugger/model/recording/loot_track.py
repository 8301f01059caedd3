"""The loot's events in order. They are columns, sorted by instant; one becomes an object when asked for."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from debugger.model.basics.columns import Array, spread
from debugger.model.basics.work import Work
from debugger.model.document.inputs import NO_OWNER
from debugger.model.engine.commands import NEVER
from debugger.model.engine.events import Kind, child_key
from debugger.model.engine.loot import events
from debugger.model.engine.loot.events import Content, DropKey, LootEvent, first_content_key
from debugger.model.engine.loot.hosts import NO_DROP
from debugger.model.engine.loot.instants import end_of, narrow_ticks
from debugger.model.engine.loot.lives import returns_on_spawn
from debugger.model.engine.loot.reader import Reader
from debugger.model.engine.loot.stage import Drops, LootRun
from debugger.model.engine.loot.state import LootState
from debugger.model.engine.loot.templates import contents_of


class _Events(NamedTuple):
    """One sort of event: a row for each agent, input, drop or stay. It has none if its instant is NEVER."""

    kind: Kind | Array
    instants: Array
    keys: Array
    key_offset: int = 0
    # Which agent, input, drop or stay each row is about, if that is not the one with its own number.
    rows: Array | None = None


class _Table(NamedTuple):
    instants: Array
    kinds: Array
    rows: Array
    keys: Array


class Stub(NamedTuple):
    """As much of a loot event as it takes to order, filter and nest it."""

    kind: Kind
    key: int
    cause: int | None
    place: int


class LootTrack:
    def __init__(self, run: LootRun, table: _Table) -> None:
        self.run = run
        self._reader = Reader(run)
        self._instants, self.kinds, self._rows, self.keys = table
        self.ticks = narrow_ticks(self._instants)
        self.pool = run.pool.rows
        last_tick = run.sources.last_tick
        self.final = self._latest = LootState(self._reader, last_tick, end_of(last_tick), len(self))
        self._host_places: tuple[int, Array] | None = None

    @classmethod
    def listing(cls, run: LootRun) -> Work[LootTrack]:
        """Gather the run's events and put them in order."""
        instants = np.concatenate([some.instants[some.instants < NEVER] for some in _all_events(run)])
        yield None
        places = np.empty(len(instants), np.int32)
        # The sort is stable, so content follows the event whose instant it shares.
        places[instants.argsort(kind="stable")] = np.arange(len(places), dtype=np.int32)
        # The sorts of event are made a second time, since keeping them all would double the peak memory.
        table = _Table(
            instants, np.empty(len(places), np.uint8), np.empty_like(places), np.empty_like(instants)
        )
        for some in _all_events(run):
            yield None
            kept = np.flatnonzero(some.instants < NEVER)
            here = places[: len(kept)].astype(np.intp)
            places = places[len(kept) :]
            table.instants[here] = some.instants[kept]
            table.kinds[here] = some.kind if isinstance(some.kind, Kind) else some.kind[kept]
            table.rows[here] = kept if some.rows is None else some.rows[kept]
            table.keys[here] = some.keys[kept] + some.key_offset
        return cls(run, table)

    def __len__(self) -> int:
        return len(self.kinds)

    def state_at(self, tick: int, event_count: int | None = None) -> LootState:
        """At the tick's end, or inside it once the match has had that many loot events."""
        now = end_of(tick)
        if event_count is None:
            event_count = self.span(tick).stop
        else:
            now = max(end_of(tick - 1), self._instants.item(event_count - 1) if event_count else -1)
        if (self._latest.tick, self._latest.now, self._latest.event_count) != (tick, now, event_count):
            self._latest = LootState(self._reader, tick, now, event_count)
        return self._latest

    def event(self, place: int) -> LootEvent:
        """The event at this place."""
        make: Any = events.LOOT_EVENT_TYPES[self.kinds.item(place)]
        event: LootEvent = make(
            self.ticks.item(place), self.keys.item(place), self._cause(place), *self._facts(place)
        )
        return event

    def stub(self, place: int) -> Stub:
        """The event at this place without its facts, which cost far more to read."""
        return Stub(self.kinds.item(place), self.keys.item(place), self._cause(place), place)

    def slot(self, place: int) -> int:
        """What orders this event among the flow's of its tick."""
        return self.run.drops.inputs.slot_at(self._instants.item(place))

    def places_of_host(self, host: int) -> Array:
        """The places of the events that name this host."""
        if self._host_places is None or self._host_places[0] != host:
            self._host_places = host, np.flatnonzero(self.hosts == host)
        return self._host_places[1]

    @cached_property
    def hosts(self) -> Array:
        """The host that each event names, or 0."""
        found = np.zeros(len(self), np.int32)
        of_stays = (self.kinds == Kind.HOST_PREWARMED) | (self.kinds == Kind.HOST_TRIMMED)
        of_drops = (self.kinds > Kind.REQUEST) & ~of_stays
        found[of_stays] = self.run.hosts.of_stays[self._rows[of_stays]]
        found[of_drops] = self.run.hosts.of_drops[self._rows[of_drops]]
        return found

    def place_of(self, key: int, not_after: int | None = None) -> int | None:
        """Search backwards in growing stretches, as a cause is seldom long before its effect."""
        end = len(self) if not_after is None else self.span(not_after).stop
        stretch = 4096
        while end > 0:
            start = max(0, end - stretch)
            found = np.flatnonzero(self.keys[start:end] == key)
            if len(found):
                return start + int(found[0])
            end = start
            stretch *= 4
        return None

    def span(self, tick: int) -> range:
        """The places of a tick's events."""
        wanted = np.int32(tick)
        return range(int(self.ticks.searchsorted(wanted)), int(self.ticks.searchsorted(wanted, "right")))

    def ticks_unlike(self, other: LootTrack) -> Array:
        """The ticks on which two tracks differ in an event, its drop's serial or its host."""
        shared = slice(min(len(self), len(other)))
        pairs = (self.keys, other.keys), (self._rows, other._rows), (self.hosts, other.hosts)
        is_unlike = np.any([ours[shared] != theirs[shared] for ours, theirs in pairs], axis=0)
        return np.unique(self.ticks[shared][is_unlike])

    def _facts(self, place: int) -> tuple[object, ...]:
        """An event's host, and the record that it is about."""
        row = self._rows.item(place)
        inputs = self.run.drops.inputs
        hosts = self.run.hosts
        match self.kinds.item(place):
            case Kind.AGENT | Kind.AGENT_REMOVED:
                return 0, self._reader.agent(row)
            case Kind.LOOT_VALUE_SET:
                return 0, self.run.stretches.changes[row]
            case Kind.LOOT_ORDER | Kind.ORDER_MISSED:
                return 0, inputs.given[inputs.orders[row]].action
            case Kind.REQUEST:
                return 0, self._reader.drop(row).request
            case Kind.HOST_PREWARMED:
                return (hosts.of_stays.item(row),)
            case Kind.HOST_TRIMMED:
                served = hosts.stay_drops.item(row)
                return hosts.of_stays.item(row), None if served == NO_DROP else self._reader.drop(served)
            case Kind.CONTENT:
                drop = self._reader.drop(row)
                parent = self._first_at_instant(place)
                occasion = events.OCCASIONS[self.kinds.item(parent)]
                category, name = contents_of(drop.entry, occasion)[place - parent - 1]
                return hosts.of_drops.item(row), Content(drop, occasion, category, name, drop.event_receiver)
        return hosts.of_drops.item(row), self._reader.drop(row)

    def _cause(self, place: int) -> int | None:
        """The key of the event that caused this one."""
        row = self._rows.item(place)
        drops = self.run.drops
        inputs = drops.inputs
        match self.kinds.item(place):
            case Kind.AGENT:
                return inputs.cause(drops.agents.inputs.item(row))
            case Kind.AGENT_REMOVED:
                return int(drops.agents.keys[row])
            case Kind.LOOT_VALUE_SET:
                return inputs.cause(inputs.sets.item(row))
            case Kind.LOOT_ORDER:
                return inputs.cause(inputs.orders.item(row))
            case Kind.REQUEST:
                return int(drops.agents.keys[drops.requests.owners[row]])
            case Kind.HOST_PREWARMED:
                return None
            case Kind.HOST_TRIMMED:
                return int(self.keys[place]) - DropKey.TRIMMED + DropKey.POOLED
            case Kind.CONTENT:
                return int(self.keys[self._first_at_instant(place)])
        return self._order_keys.get(self._instants.item(place)) or self._drop_cause(
            self.kinds.item(place), row
        )

    def _drop_cause(self, kind: Kind, row: int) -> int:
        """What causes one of a drop's own events, where no claim or flag input does."""
        requests = self.run.drops.requests
        key: int = requests.keys.item(row)
        if kind == Kind.HOST_ORPHANED and requests.uids[row] != NO_OWNER:
            return int(self.run.drops.agents.removal_keys(requests.owners[[row]])[0])
        if kind == Kind.HOST_POOLED and requests.skipped[row]:
            return key + DropKey.SKIPPED
        if kind == Kind.HOST_POOLED and returns_on_spawn(
            requests.entry_of(row), self.run.sources.match.loot.pool
        ):
            return key + DropKey.BORN
        return key + events.USUAL_CAUSES[kind] if self.run.hosts.of_drops[row] else key

    def _first_at_instant(self, place: int) -> int:
        """Content shares its instant with the event that spawned it, and follows that."""
        return int(self._instants.searchsorted(self._instants[place]))

    @cached_property
    def _order_keys(self) -> dict[int, int]:
        """The key of each claim or flag input, by the instant at which it takes effect."""
        inputs = self.run.drops.inputs
        instants = self.run.drops.orders.instants
        return dict(zip(instants.tolist(), inputs.keys[inputs.orders].tolist(), strict=True))


def _all_events(run: LootRun) -> Iterator[_Events]:
    return chain(_input_events(run.drops), _drop_events(run), _content(run.drops), _pool_events(run))


def _input_events(drops: Drops) -> Iterator[_Events]:
    inputs = drops.inputs
    agents = drops.agents
    yield _Events(Kind.AGENT, agents.began, agents.keys)
    rows = agents.removed_rows()
    yield _Events(Kind.AGENT_REMOVED, agents.ended[rows], agents.removal_keys(rows), rows=rows)
    yield _Events(Kind.LOOT_VALUE_SET, inputs.instants[inputs.sets], inputs.keys[inputs.sets])
    keys = inputs.keys[inputs.orders]
    yield _Events(Kind.LOOT_ORDER, inputs.instants[inputs.orders], keys)
    missed_keys = child_key(keys, np.full(len(keys), Kind.ORDER_MISSED))
    yield _Events(Kind.ORDER_MISSED, drops.orders.misses(drops.lives), missed_keys)


def _drop_events(run: LootRun) -> Iterator[_Events]:
    lives = run.drops.lives
    requests = run.drops.requests
    taking = np.where(run.hosts.reused, Kind.HOST_REUSED, Kind.HOST_CREATED)
    flagging = np.where(lives.flagged_by_order(), Kind.HOST_FLAGGED, Kind.HOST_ORPHANED)
    yield _Events(Kind.REQUEST, requests.instants, requests.keys)
    yield _Events(taking, lives.taken, requests.keys, DropKey.TAKEN)
    yield _Events(Kind.SKIPPED, lives.skipped, requests.keys, DropKey.SKIPPED)
    yield _Events(flagging, lives.flagged, requests.keys, DropKey.FLAGGED)
    yield _Events(Kind.BORN, lives.born, requests.keys, DropKey.BORN)
    yield _Events(Kind.CLAIMED, lives.claimed, requests.keys, DropKey.CLAIMED)
    yield _Events(Kind.COLLECTED, lives.collected, requests.keys, DropKey.GONE)
    yield _Events(Kind.EXPIRED, lives.expired, requests.keys, DropKey.GONE)
    yield _Events(Kind.LOOT_DESTROYED, lives.lost, requests.keys, DropKey.GONE)
    yield _Events(Kind.HOST_POOLED, lives.pooled, requests.keys, DropKey.POOLED)
    yield _Events(Kind.HOST_DESTROYED, lives.destroyed, requests.keys, DropKey.DESTROYED)


def _content(drops: Drops) -> Iterator[_Events]:
    for occasion, instants in drops.occasions().items():
        rows, nth = spread(drops.content_counts(occasion))
        keys = drops.requests.keys[rows] + nth
        yield _Events(Kind.CONTENT, instants[rows], keys, first_content_key(occasion), rows)


def _pool_events(run: LootRun) -> Iterator[_Events]:
    pool = run.pool
    served = run.hosts.stay_drops
    # A prewarmed host has no request to take its keys from, so its number stands in for one.
    own_keys = child_key(np.arange(pool.prewarm), np.full(pool.prewarm, Kind.HOST_PREWARMED))
    keys = np.append(own_keys, run.drops.requests.keys[served[served != NO_DROP]])
    yield _Events(Kind.HOST_PREWARMED, pool.prewarms, own_keys, DropKey.POOLED)
    yield _Events(Kind.HOST_TRIMMED, pool.trims, keys[pool.trimmed], DropKey.TRIMMED, pool.trimmed)
