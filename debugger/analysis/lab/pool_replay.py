"""A pool's figures. Neither its numbers nor `reuse` change what drops, so one demand serves every setting."""

from msgspec import Struct

from debugger.model.basics.work import Work
from debugger.model.document.loot_rules import PoolRules
from debugger.model.engine.loot.pool import Demand, Pool, PoolTotals, pooling
from debugger.model.recording.recording import Recording


class PoolResult(Struct, frozen=True):
    totals: PoolTotals
    # The most hosts created in one tick, or in one of the game's frames where ticks are finer.
    worst_tick: int
    ticks: int

    @property
    def mean_idle(self) -> float:
        return self.totals.idle_host_ticks / self.ticks


def result_of(pool: Pool) -> PoolResult:
    """The figures by which pools are compared."""
    return PoolResult(pool.totals(), pool.worst_tick(), pool.demand.last_tick + 1)


def replaying(demand: Demand, rules: PoolRules) -> Work[PoolResult]:
    """The figures of the pool that starts with these rules."""
    return result_of((yield from pooling(demand, rules)))


def demand_of_recording(recording: Recording) -> Demand:
    """What the recorded match asks of its pool."""
    return recording.loot.run.drops.demand


def result_of_recording(recording: Recording) -> PoolResult:
    """The figures of the recorded pool."""
    return result_of(recording.loot.run.pool)
