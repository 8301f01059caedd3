"""Each drop's life, worked out for all drops at once: steps 1 to 6 of the loot step, without the pool.

A life is first planned as if nothing flagged its host. A flag then cuts it short.
"""

from typing import NamedTuple

import numpy as np

from debugger.model.basics.columns import Array
from debugger.model.basics.randomness import next_state
from debugger.model.document.inputs import ClaimLoot, FlagHost
from debugger.model.document.loot_rules import PoolRules
from debugger.model.engine.commands import NEVER
from debugger.model.engine.loot.inputs import Inputs
from debugger.model.engine.loot.instants import ENDLESS, Step, end_of, instant, only, rank_of, tick_of
from debugger.model.engine.loot.requests import Requests
from debugger.model.engine.loot.templates import claim_ticks

# Added to the ranks of whatever comes second in a step: flags after orphans, and items after claim inputs.
_SECOND = 1 << 26


class DropLives(NamedTuple):
    """The instant of each event of each drop, in the rows of the requests."""

    taken: Array
    skipped: Array
    # bShouldDestroy is set, by an input or because the host is an orphan.
    flagged: Array
    born: Array
    claimed: Array
    # The item's three possible ends.
    collected: Array
    expired: Array
    lost: Array
    # The host's two.
    pooled: Array
    destroyed: Array

    def gone(self, rows: Array | slice | int = slice(None)) -> Array:
        """When the items of these drops end, whichever way."""
        found: Array = np.minimum(np.minimum(self.collected[rows], self.expired[rows]), self.lost[rows])
        return found

    def flagged_by_order(self) -> Array:
        """For each drop, whether an input flagged its host. Any other flag is an orphan's."""
        return rank_of(self.flagged, Step.ORPHAN) >= _SECOND


class Orders:
    """The inputs that claim an item or flag a host."""

    def __init__(self, inputs: Inputs, requests: Requests) -> None:
        actions = (inputs.given[number].action for number in inputs.orders.tolist())
        self.actions = [action for action in actions if isinstance(action, ClaimLoot | FlagHost)]
        self.are_claims = np.array([isinstance(action, ClaimLoot) for action in self.actions], bool)
        self.keys: Array = inputs.keys[inputs.orders]
        ticks = tick_of(inputs.instants[inputs.orders])
        ranks = 2 * inputs.orders
        # When each takes effect, or misses.
        self.instants = np.where(
            self.are_claims, instant(ticks, Step.LOOT, ranks), instant(ticks, Step.ORPHAN, _SECOND + ranks)
        )
        # The row of the drop that each names, or -1.
        self.rows = requests.rows_named([action.drop for action in self.actions])

    def first(self, are_wanted: Array, not_before: Array) -> Array:
        """For each drop, the first of the wanted orders that names it and does not come too early."""
        kept = are_wanted & (self.rows >= 0)
        rows = self.rows[kept]
        instants = self.instants[kept]
        found = np.full(len(not_before), NEVER)
        np.minimum.at(found, rows, only(instants > not_before[rows], instants))
        return found

    def carried_out(self, instants: Array) -> Array:
        """For each order, whether its drop has the order's own instant in this column."""
        # The row -1 of an order that names no drop finds the added NEVER.
        found: Array = np.append(instants, NEVER)[self.rows] == self.instants
        return found

    def misses(self, lives: DropLives) -> Array:
        """The instant of each order that found no item to claim, or no host to flag."""
        return only(~self.carried_out(lives.claimed) & ~self.carried_out(lives.flagged), self.instants)


def live(requests: Requests, orders: Orders, rules: PoolRules, last_tick: int) -> DropLives:
    """Every drop's life. What would come after the last tick does not happen."""
    # Within a step, drops go in their rows' order. Each has two ranks, for an event and what follows at once.
    ranks = 2 * np.arange(len(requests))
    taken, skipped = _take(requests, rules, ranks)
    born = _spawn(requests, ranks)
    claimed, gone = _loot(requests, orders, born, ranks)
    pooled = _recycle(requests, rules, taken, born, gone, ranks)
    orphaned = _orphan(requests, claimed, ranks)
    flagged = np.minimum(orphaned, orders.first(~orders.are_claims, taken))
    flagged = only(flagged < pooled, flagged)
    destroyed = _destroy(flagged)
    # A flagged host spawns nothing. Loot that it already has goes on until the host is destroyed.
    has_item = born < flagged
    is_claimed = has_item & (claimed < destroyed)
    ends_itself = has_item & (gone < destroyed)
    lives = DropLives(
        taken=taken,
        skipped=skipped,
        flagged=flagged,
        born=only(has_item, born),
        claimed=only(is_claimed, claimed),
        collected=only(ends_itself & is_claimed, gone),
        expired=only(ends_itself & ~is_claimed, gone),
        lost=only(has_item & (destroyed < gone), destroyed + 1),
        pooled=only(flagged == NEVER, pooled),
        destroyed=destroyed,
    )
    for instants in lives:
        instants[instants > end_of(last_tick)] = NEVER
    return lives


def _destroy(flagged: Array) -> Array:
    """Step 1. A host that was flagged on the tick before is destroyed, in the order of the flags."""
    return instant(tick_of(flagged) + 1, Step.DESTROY, rank_of(flagged, Step.ORPHAN))


def _take(requests: Requests, rules: PoolRules, ranks: Array) -> tuple[Array, Array]:
    """Step 2. A request takes a host, and is skipped if its roll fails. `before_host` spares the host."""
    served = instant(requests.ticks, Step.TAKE, ranks)
    needs_host = ~requests.skipped | (rules.roll == "on_host")
    return only(needs_host, served), only(requests.skipped, served + 1)


def _orphan(requests: Requests, claimed: Array, ranks: Array) -> Array:
    """Step 3. A host that despawns without its parent is flagged with it, unless its loot is claimed."""
    despawns = requests.each(
        lambda entry: entry.config.attached and entry.config.despawn_when_no_parent, bool
    )
    orphaned = instant(tick_of(requests.agents.ended[requests.owners_last]), Step.ORPHAN, ranks)
    return only(despawns & ~requests.skipped & (orphaned < claimed), orphaned)


def _spawn(requests: Requests, ranks: Array) -> Array:
    """Step 4. The loot is born when its delay is over."""
    ticks = requests.ticks + requests.each(lambda entry: entry.delay_ticks)
    return only(~requests.skipped, instant(ticks, Step.SPAWN, ranks))


def _loot(requests: Requests, orders: Orders, born: Array, ranks: Array) -> tuple[Array, Array]:
    """Step 5. An item that is claimed on a tick before its expiry flies and arrives. Any other expires."""
    life = requests.each(lambda entry: _length(entry.template.life_ticks if entry.template else 0))
    flight = requests.each(lambda entry: _length(entry.template.fly_ticks if entry.template else 0))
    expiry = tick_of(born) + life
    drawn = instant(tick_of(born) + _claim_waits(requests), Step.LOOT, _SECOND + ranks)
    claimed = np.minimum(drawn, orders.first(orders.are_claims, born))
    claimed = only(tick_of(claimed) < expiry, claimed)
    end = np.where(claimed < NEVER, tick_of(claimed) + flight, expiry)
    return claimed, instant(end, Step.LOOT, _SECOND + ranks + 1)


def _recycle(
    requests: Requests, rules: PoolRules, taken: Array, born: Array, gone: Array, ranks: Array
) -> Array:
    """Step 6. A host goes back to the pool when it was skipped or its loot is gone."""
    done = np.where(requests.skipped, taken, np.where(returns_on_spawn(requests, rules), born, gone))
    return instant(tick_of(done), Step.RECYCLE, ranks)


def returns_on_spawn(requests: Requests, rules: PoolRules) -> Array:
    """With `release: spawned`, an unattached host does not wait for its loot to go."""
    return requests.each(lambda entry: rules.release == "spawned" and not entry.config.attached, bool)


def _claim_waits(requests: Requests) -> Array:
    """The ticks from each birth to the claim that the stream's second draw picks."""
    lines = [(entry.template and entry.template.claim_line) or (ENDLESS, 0, 1) for entry in requests.entries]
    # A time with very many decimals needs Python's own whole numbers to stay exact.
    fits = all(max(first, abs(per_step) << 23, divisor) < NEVER for first, per_step, divisor in lines)
    first, per_step, divisor = (
        np.array(lines, np.int64 if fits else object).reshape(-1, 3).T[:, requests.entry]
    )
    return claim_ticks((first, per_step, divisor), next_state(requests.streams)).astype(np.int64)


def _length(ticks: int | None) -> int:
    return ENDLESS if ticks is None else min(ticks, ENDLESS)
