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
        self._lives = lives
        # For each drop, the stay in the pool that its take ended.
        found = np.full(len(lives.taken), NO_STAY)
        found[lives.taken < NEVER] = pool.found
        self.reused: Array = found != NO_STAY
        # For each stay: the drop that its host served last, and when it began and ended.
        returners = lives.pooled.argsort(kind="stable")[: len(pool.demand.returns)]
        self.stay_drops: Array = np.append(np.full(pool.prewarm, NO_DROP), returners)
        self._began = pool.began
        self._ended = pool.trimmed.copy()
        self._ended[found[self.reused]] = lives.taken[self.reused]
        # A *user* of a host is a prewarming or a drop, numbered in that order. Each reuse has an earlier one.
        users = np.append(np.arange(pool.prewarm), pool.prewarm + returners)
        earlier = np.arange(pool.prewarm + len(found))
        earlier[pool.prewarm :][self.reused] = users[found[self.reused]]
        creates = np.append(np.ones(pool.prewarm, bool), (lives.taken < NEVER) & ~self.reused)
        numbers = (creates.cumsum(dtype=np.int32) * creates)[_first_users(earlier)]
        # Each drop's host, or 0 if it took none, and each stay's.
        self.of_drops: Array = numbers[pool.prewarm :]
        self.of_stays: Array = numbers[users]

    def busy_at(self, now: int) -> Array:
        """The rows of the drops that hold a host at this instant."""
        lives = self._lives
        return np.flatnonzero((lives.taken <= now) & (lives.pooled > now) & (lives.destroyed > now))

    def at(self, now: int) -> tuple[Array, Array]:
        """The numbers of the hosts that exist at this instant, rising, and the drop that each last took."""
        busy = self.busy_at(now)
        stays = np.flatnonzero((self._began <= now) & (self._ended > now))
        numbers = np.append(self.of_drops[busy], self.of_stays[stays])
        order = numbers.argsort()
        return numbers[order], np.append(busy, self.stay_drops[stays])[order]


def _first_users(earlier: Array) -> Array:
    """Follow each user back to its host's first, which names itself. Each round goes twice as far."""
    while not np.array_equal(further := earlier[earlier], earlier):
        earlier = further
    return earlier
