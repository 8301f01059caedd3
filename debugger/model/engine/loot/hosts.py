"""Which host serves which drop. Hosts are numbered from 1 as they are created, the prewarmed ones first."""

import numpy as np

from debugger.model.basics.columns import Array
from debugger.model.engine.commands import NEVER
from debugger.model.engine.loot.lives import DropLives
from debugger.model.engine.loot.pool import NO_STAY, Pool

# Stands for the drop of a prewarmed host that has served none.
NO_DROP = -1


class Hosts:
    def __init__(self, lives: DropLives, pool: Pool) -> None:
        demand = pool.demand
        self._lives = lives
        takers = np.flatnonzero(lives.taken < NEVER)
        returners = lives.pooled.argsort(kind="stable")[: len(demand.returns)]
        is_reuse = pool.found != NO_STAY
        # For each stay in the pool: the drop that its host served last, and when it began and ended.
        self.stay_drops: Array = np.append(np.full(pool.prewarm, NO_DROP), returners)
        self._stays_began = np.append(pool.prewarms, demand.returns)
        self._stays_ended = np.full(len(self.stay_drops), NEVER)
        self._stays_ended[pool.found[is_reuse]] = demand.takes[is_reuse]
        self._stays_ended[pool.trimmed] = pool.trims
        # The prewarmed hosts and then the drops are users of a host. Each points to the user before it.
        stay_users = np.append(np.arange(pool.prewarm), pool.prewarm + returners)
        before = np.arange(pool.prewarm + len(lives.taken))
        before[pool.prewarm + takers[is_reuse]] = stay_users[pool.found[is_reuse]]
        creators = np.append(np.arange(pool.prewarm), pool.prewarm + takers[~is_reuse])
        numbers = np.zeros(len(before), np.int32)
        numbers[creators] = np.arange(1, len(creators) + 1)
        numbers = numbers[_first_users(before)]
        # Each drop's host, or 0 if it took none, and each stay's.
        self.of_drops: Array = numbers[pool.prewarm :]
        self.of_stays: Array = numbers[stay_users]
        self.reused = np.zeros(len(lives.taken), bool)
        self.reused[takers[is_reuse]] = True

    def busy_at(self, now: int) -> Array:
        """The rows of the drops that hold a host at this instant."""
        lives = self._lives
        return np.flatnonzero((lives.taken <= now) & (lives.pooled > now) & (lives.destroyed > now))

    def at(self, now: int) -> tuple[Array, Array]:
        """The numbers of the hosts that exist at this instant, rising, and the drop that each last took."""
        busy = self.busy_at(now)
        stays = np.flatnonzero((self._stays_began <= now) & (self._stays_ended > now))
        numbers = np.append(self.of_drops[busy], self.of_stays[stays])
        order = numbers.argsort()
        return numbers[order], np.append(busy, self.stay_drops[stays])[order]


def _first_users(before: Array) -> Array:
    """Follow each chain to its start. Every round doubles the stride, so a million uses take twenty."""
    while not np.array_equal(further := before[before], before):
        before = further
    return before
