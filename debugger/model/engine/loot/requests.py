"""Loot requests as columns: who asks, in what order they are served, and what each one rolls."""

from collections.abc import Callable

import numpy as np

from debugger.model.basics.columns import Array, column, run_starts, spread
from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_DROP_ENTRIES, MAX_DROPS
from debugger.model.basics.randomness import fraction_of, mixed_seed, next_state
from debugger.model.document.inputs import FIRST_PLAYER_UID, NO_OWNER, DropRef
from debugger.model.document.loot_rules import LootRules
from debugger.model.engine.events import REQUEST_STEP, child_key
from debugger.model.engine.loot.agents import Agents
from debugger.model.engine.loot.inputs import Stretches
from debugger.model.engine.loot.instants import end_of, tick_of
from debugger.model.engine.loot.templates import ResolvedEntry, resolve, spawn_chance

# Given the requests' ticks and owners, the order in which they reach a peer. Each stays within its tick.
Arrival = Callable[[Array, Array], Array]
_UIDS = 2 * FIRST_PLAYER_UID - NO_OWNER


class Requests:
    """One row for each request, in the order they are served. A drop's serial is its row plus one."""

    def __init__(self, agents: Agents, stretches: Stretches, arrival: Arrival | None = None) -> None:
        rules = stretches.rules[0]
        owners, places = _asking(agents, rules.loot)
        ticks = tick_of(agents.began[owners])
        uids = agents.uids[owners]
        order = np.arange(len(owners)) if arrival is None else arrival(ticks, uids)
        if rules.loot.pool.sort_commands:
            order = order[asker_of(ticks, uids)[order].argsort(kind="stable")]
        # The row of the agent that asks, and the entry's place among those of its kind.
        self.owners: Array = owners[order].astype(np.int32)
        self.places: Array = places[order].astype(np.int32)
        self.uids: Array = uids[order]
        self.ticks: Array = ticks[order]
        self.repeats: Array = _repeats(asker_of(ticks, uids, places))[order].astype(np.int32)
        self.instants: Array = agents.began[self.owners] + 1 + self.places
        self.keys = child_key(agents.keys[self.owners], REQUEST_STEP + 64 * places[order])
        self._resolve(agents, stretches)
        self._roll(agents, rules.seed)

    def __len__(self) -> int:
        return len(self.ticks)

    def entry_of(self, row: int) -> ResolvedEntry:
        """One request's entry."""
        return self.entries[int(self.entry[row])]

    def each(self, read: Callable[[ResolvedEntry], object], dtype: type = np.int64) -> Array:
        """A column of what `read` finds in each request's entry."""
        found: Array = np.array([read(entry) for entry in self.entries], dtype)[self.entry]
        return found

    def rows_named(self, refs: list[DropRef]) -> Array:
        """The row of the request that each reference names, or -1."""
        wanted = asker_of(column(ref.tick for ref in refs), column(ref.owner for ref in refs))
        rows = np.flatnonzero(np.isin(asker_of(self.ticks, self.uids), wanted))
        names = (each[rows].tolist() for each in (self.ticks, self.uids, self.places, self.repeats))
        row_of = dict(zip(map(DropRef, *names), rows.tolist(), strict=True))
        return column(row_of.get(ref, -1) for ref in refs)

    def _resolve(self, agents: Agents, stretches: Stretches) -> None:
        """A request keeps its entry as it was after the inputs of its tick."""
        stretch = stretches.at(end_of(self.ticks))
        roles = agents.role[self.owners]
        cases = (stretch * len(agents.roles) + roles) * MAX_DROP_ENTRIES + self.places
        _, firsts, users = np.unique(cases, return_index=True, return_inverse=True)
        # The entries in use, and each request's place in that list.
        self.entries: list[ResolvedEntry] = []
        # Most `set` inputs leave an entry and its asset the very same objects.
        known: dict[tuple[int, int], int] = {}
        found = []
        for row in firsts.tolist():
            rules = stretches.rules[stretch[row]]
            config = rules.loot.entries_of(agents.roles[roles[row]][0])[self.places[row]]
            asset = rules.loot.asset_named(config.asset)
            found.append(known.setdefault((id(config), id(asset)), len(known)))
            if len(known) > len(self.entries):
                self.entries.append(resolve(config, rules.loot, rules.tick_rate))
        self.entry: Array = np.array(found, np.int32)[users]

    def _roll(self, agents: Agents, seed: int) -> None:
        """The first draw of a request's own stream must be below the chance for that tick's crowd."""
        self.crowds = np.zeros(len(self), np.int32)
        for state in {entry.config.agent_behavior_state for entry in self.entries}:
            rows = np.array([e.config.agent_behavior_state == state for e in self.entries])[self.entry]
            self.crowds[rows] = agents.crowds(state, end_of(self.ticks[rows]))
        cases, users = np.unique(self.entry * np.int64(_UIDS) + self.crowds, return_inverse=True)
        curves = [entry.config.spawn_probability for entry in self.entries]
        chances = [spawn_chance(curves[case // _UIDS], case % _UIDS) for case in cases.tolist()]
        self.chances: Array = np.array(chances)[users]
        names = (each.astype(np.uint64) for each in (self.ticks, self.uids, self.places, self.repeats))
        self.streams: Array = next_state(mixed_seed(seed, *names)).astype(np.int64)
        has_no_asset = self.each(lambda entry: entry.template is None, bool)
        self.skipped: Array = (fraction_of(self.streams) >= self.chances) | has_no_asset


def asker_of(ticks: Array, uids: Array, places: Array | int = 0) -> Array:
    """One number for each tick, owner and entry, which sorts in that order."""
    askers: Array = (ticks * _UIDS + uids - NO_OWNER) * MAX_DROP_ENTRIES + places
    return askers


def _asking(agents: Agents, rules: LootRules) -> tuple[Array, Array]:
    """An agent that enters a state asks once for each enabled entry that this state triggers."""
    triggered = [
        [
            place
            for place, entry in enumerate(rules.entries_of(kind))
            if entry.enable and entry.trigger == state
        ]
        for kind, state in agents.roles
    ]
    sizes = column(map(len, triggered))
    counts = sizes[agents.role]
    refuse_past(MAX_DROPS, "drops", counts, agents.began)
    owners, nth = spread(counts)
    firsts = sizes.cumsum() - sizes
    return owners, column(place for each in triggered for place in each)[firsts[agents.role[owners]] + nth]


def _repeats(askers: Array) -> Array:
    """For each request, how many equal ones were made before it."""
    order = askers.argsort(kind="stable")
    repeats = np.empty_like(order)
    repeats[order] = np.arange(len(order)) - run_starts(np.diff(askers[order], prepend=-1) != 0)
    return repeats


def refuse_past(limit: int, things: str, counts: Array, instants: Array) -> None:
    """Refuse a match whose rows count more things than the limit, at the row that passes it."""
    if counts.sum() > limit:
        tick = tick_of(instants.item(counts.cumsum().searchsorted(limit, "right")))
        raise InputError(f"the match passes the limit of {limit:,} {things}", f"tick {tick:,}")
