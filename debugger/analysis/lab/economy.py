"""Loot as an economy: what drops, what it is worth, and what it spawns, over any stretches of time."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from debugger.analysis.systems.system import FlowRun
from debugger.model.basics.columns import Array
from debugger.model.basics.tags import TagPath, tag_path
from debugger.model.engine.commands import NEVER
from debugger.model.engine.flow.events import PhaseBegan, PhaseEnded
from debugger.model.engine.loot.instants import tick_of
from debugger.model.engine.loot.stage import Drops
from debugger.model.engine.loot.templates import Category, Occasion, contents_of

# Titles by key.
QUANTITIES = {
    "drops": "Drops",
    "value_dropped": "Value dropped",
    "value_collected": "Value collected",
    "actors": "Actors spawned",
    "effects": "Effects spawned",
    "sounds": "Sounds played",
}
_CATEGORIES: dict[str, Category] = {"actors": "actor", "effects": "FX", "sounds": "sound"}


class PhaseShare(NamedTuple):
    """What happened while a phase was active. A parent phase's holds its children's."""

    tag: str
    ticks: int
    # By key of QUANTITIES.
    amounts: dict[str, float]


class Economy:
    """A drop counts when it is born, a collection when it arrives, and content when it is spawned."""

    def __init__(self, drops: Drops) -> None:
        lives = drops.lives
        # For each quantity, pairs of columns: when, and how much.
        self._parts: dict[str, list[tuple[Array, Array]]] = {key: [] for key in QUANTITIES}
        self._add("drops", lives.born, np.ones(len(lives.born)))
        self._add("value_dropped", lives.born, drops.values)
        self._add("value_collected", lives.collected, drops.values)
        for occasion, instants in drops.occasions.items():
            for key, category in _CATEGORIES.items():
                self._add(key, instants, _spawned(drops, occasion, category))

    def between(self, edges: Array) -> dict[str, Array]:
        """Each quantity from each of these rising ticks up to but not including the next."""
        found = {key: np.zeros(len(edges) + 1) for key in QUANTITIES}
        for key, parts in self._parts.items():
            for ticks, amounts in parts:
                found[key] += np.bincount(edges.searchsorted(ticks, "right"), amounts, len(edges) + 1)
        return {key: sums[1:-1] for key, sums in found.items()}

    def totals(self) -> dict[str, float]:
        """Each quantity over the whole match."""
        return {key: float(sum(amounts.sum() for _, amounts in parts)) for key, parts in self._parts.items()}

    def by_phase(self, run: FlowRun) -> dict[TagPath, PhaseShare]:
        """The loot step ends a tick, so its events belong to the phases that are active at the tick's end."""
        changes: list[PhaseBegan | PhaseEnded] = run.events(PhaseBegan, PhaseEnded)
        edges = np.unique([0, *(change.tick for change in changes), run.last_tick + 1])
        tags: dict[TagPath, str] = {}
        rises: dict[TagPath, Counter[int]] = {}
        for change, place in zip(
            changes, edges.searchsorted([c.tick for c in changes]).tolist(), strict=True
        ):
            path = tag_path(change.tag)
            tags.setdefault(path, change.tag)
            rises.setdefault(path, Counter())[place] += 1 if isinstance(change, PhaseBegan) else -1
        amounts = self.between(edges)
        shares = {}
        for path, rise in rises.items():
            is_active = np.bincount(list(rise), list(rise.values()), len(edges) - 1).cumsum() > 0
            own = {key: float(column[is_active].sum()) for key, column in amounts.items()}
            shares[path] = PhaseShare(tags[path], int(np.diff(edges)[is_active].sum()), own)
        return shares

    def _add(self, key: str, instants: Array, amounts: Array) -> None:
        kept = (instants < NEVER) & (amounts != 0)
        if kept.any():
            self._parts[key].append((tick_of(instants[kept]), amounts[kept]))


def _spawned(drops: Drops, occasion: Occasion, category: Category) -> Array:
    return drops.requests.each(
        lambda entry: sum(kind == category for kind, _ in contents_of(entry, occasion))
    )
