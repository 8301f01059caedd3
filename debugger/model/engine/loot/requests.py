"""Loot requests as columns: who asks, in what order they are served, and what each one rolls."""

from collections.abc import Callable

import numpy as np

from debugger.model.basics.columns import Array, column, run_starts
from debugger.model.basics.limits import MAX_DROP_ENTRIES, MAX_DROPS
from debugger.model.basics.randomness import fraction_of, mixed_seed, next_state
from debugger.model.document.geometry import Transform
from debugger.model.document.inputs import FIRST_PLAYER_UID, NO_OWNER, DropRef
from debugger.model.document.match import Match
from debugger.model.engine.events import REQUEST_STEP, child_key
from debugger.model.engine.loot.agents import Agents
from debugger.model.engine.loot.inputs import Stretches
from debugger.model.engine.loot.instants import end_of, refuse_past, tick_of
from debugger.model.engine.loot.records import Drop
from debugger.model.engine.loot.templates import ResolvedEntry, resolve, spawn_chance

# Given the requests' ticks and owners, the order in which they reach a peer. Each stays within its tick.
Arrival = Callable[[Array, Array], Array]
_UIDS = 2 * FIRST_PLAYER_UID - NO_OWNER


class Requests:
    """One row for each request, in the order they are served. A drop's serial is its row plus one."""

    def __init__(self, agents: Agents, stretches: Stretches, arrival: Arrival | None = None) -> None:
        self.agents = agents
        rules = stretches.rules[0]
        owners, places = _asking(agents, rules)
        ticks = tick_of(agents.began[owners])
        uids = agents.uids[owners]
        order = np.arange(len(owners)) if arrival is None else arrival(ticks, uids)
        if rules.loot.pool.sort_commands:
            order = order[asker_of(ticks, uids)[order].argsort(kind="stable")]
        # The row of the agent that asks, and the entry's place among those of its kind.
        self.owners: Array = owners[order].astype(np.int32)
        self.places: Array = places[order].astype(np.int32)
        # That agent's last row, at whose end it is removed.
        self.owners_last: Array = agents.last[self.owners]
        self.uids: Array = uids[order]
        self.ticks: Array = ticks[order]
        self.repeats: Array = _repeats(asker_of(ticks, uids, places))[order].astype(np.int32)
        self.instants: Array = agents.began[self.owners] + 1 + self.places
        self.keys = child_key(agents.keys[self.owners], REQUEST_STEP + 64 * places[order])
        self._resolve(agents, stretches)
        self._roll(agents, rules.seed)

    def __len__(self) -> int:
        return len(self.ticks)

    def drop(self, row: int) -> Drop:
        """The request of this row, as it was rolled."""
        owner = self.agents.agent(self.owners.item(row))
        entry = self.entries[self.entry.item(row)]
        is_at_target = entry.config.spawn_origin == "AtTarget"
        target = self.agents.target_pose(self.owners.item(row)) if is_at_target else None
        parent = self.agents.pose_of(owner.uid, end_of(owner.since)) if entry.config.attached else None
        return Drop(
            serial=row + 1,
            ref=DropRef(owner.since, owner.uid, self.places.item(row), self.repeats.item(row)),
            key=self.keys.item(row),
            owner=owner,
            origin=target or Transform(owner.position, owner.rotation),
            parent_pose=parent,
            entry=entry,
            crowd=self.crowds.item(row),
            chance=self.chances.item(row),
            stream=self.streams.item(row),
            skipped=self.skipped.item(row),
        )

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
        states = [entry.config.agent_behavior_state for entry in self.entries]
        for state in set(states):
            rows = np.array([each == state for each in states])[self.entry]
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


def _asking(agents: Agents, rules: Match) -> tuple[Array, ...]:
    """An agent that enters a state asks once for each enabled entry that this state triggers."""
    triggers = np.zeros((len(agents.roles), max(map(len, rules.loot.drops.values()), default=0)), bool)
    for role, (kind, state) in enumerate(agents.roles):
        for place, entry in enumerate(rules.loot.entries_of(kind)):
            triggers[role, place] = entry.enable and entry.trigger == state
    refuse_past(MAX_DROPS, "drops", triggers.sum(axis=1)[agents.role], agents.began, rules.tick_rate)
    return triggers[agents.role].nonzero()


def _repeats(askers: Array) -> Array:
    """For each request, how many equal ones were made before it."""
    order = askers.argsort(kind="stable")
    repeats = np.empty_like(order)
    repeats[order] = np.arange(len(order)) - run_starts(np.diff(askers[order], prepend=-1) != 0)
    return repeats
