"""Which host serves which drop. Hosts are numbered from 1 as they are created, the prewarmed ones first."""

from itertools import count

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
        takers = np.flatnonzero(lives.taken < NEVER)
        returners = lives.pooled.argsort(kind="stable")[: len(pool.demand.returns)]
        is_reuse = pool.found != NO_STAY
        self.reused = np.zeros(len(lives.taken), bool)
        self.reused[takers] = is_reuse
        # For each stay in the pool: the drop that its host served last, and when it began and ended.
        self.stay_drops: Array = np.append(np.full(pool.prewarm, NO_DROP), returners)
        self._stays_began = pool.began
        self._stays_ended = np.full(len(pool.began), NEVER)
        self._stays_ended[pool.found[is_reuse]] = pool.demand.takes[is_reuse]
        self._stays_ended[pool.trimmed] = pool.trims
        # Each drop's host, or 0 if it took none, and each stay's.
        self.of_drops = np.zeros(len(lives.taken), np.int32)
        self._number(takers, pool)
        self.of_stays: Array = np.append(np.arange(1, pool.prewarm + 1), self.of_drops[returners])

    def _number(self, takers: Array, pool: Pool) -> None:
        """A take gets a new number, a prewarmed host's, or that of the drop whose host it found."""
        numbers = self.of_drops.data
        served = self.stay_drops.data
        new = count(pool.prewarm + 1)
        for row, stay in zip(takers.data, pool.found.data, strict=True):
            if stay == NO_STAY:
                numbers[row] = next(new)
            else:
                numbers[row] = stay + 1 if served[stay] == NO_DROP else numbers[served[stay]]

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
