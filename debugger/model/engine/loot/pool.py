"""The host pool: one pass over a match's takes and returns. It never changes what drops.

A *stay* is one host's time in the pool, from its return until it is taken or trimmed. Stays are numbered in
the order they begin, those of prewarmed hosts first.
"""

from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Callable
from functools import cached_property, partial
from itertools import islice

import numpy as np
from msgspec import Struct

from debugger.model.basics.columns import Array, column
from debugger.model.basics.ticks import length_in_ticks
from debugger.model.basics.work import Work
from debugger.model.document.loot_rules import PoolRules
from debugger.model.document.tunables import POOL_IDLE_LIFE_SPAN, POOL_MINIMUM
from debugger.model.engine.commands import NEVER
from debugger.model.engine.loot.inputs import Stretches
from debugger.model.engine.loot.instants import ENDLESS, Step, end_of, instant, only, tick_of
from debugger.model.engine.loot.lives import DropLives

# What a take finds when no host is idle.
NO_STAY = -1
# The pool at the end of a tick. All but the first three count from the start of the match.
POOL_ROWS = np.dtype(
    [(name, "i4") for name in ("tick", "busy", "idle", "created", "reused", "trimmed", "destroyed")]
)
_TICKS_PER_SLICE = 4_000


class PoolTotals(Struct, frozen=True):
    created: int
    reused: int
    trimmed: int
    destroyed: int
    busy: int
    idle: int
    peak_busy: int
    peak_idle: int
    idle_host_ticks: int


class PoolResult(Struct, frozen=True):
    """The figures by which pools are compared."""

    totals: PoolTotals
    # The most hosts that takes created in one tick, or in one of the game's frames where ticks are finer.
    worst_tick: int
    mean_idle: float


class Demand:
    """What a match asks of its pool. It is the same whatever the pool's starting values and `reuse`."""

    def __init__(self, lives: DropLives, stretches: Stretches, last_tick: int) -> None:
        self.last_tick = last_tick
        self.tick_rate = stretches.rules[0].tick_rate
        self.ticks_per_frame = stretches.rules[0].ticks_per_frame
        # The instants of each, in order.
        self.takes, self.returns, self.destroys = map(_in_order, (lives.taken, lives.pooled, lives.destroyed))
        # Each `set` input's instant, and what it changed.
        self._changes = list(zip(stretches.instants.tolist(), stretches.changes, strict=True))
        # The ticks on which anything is asked or set.
        asked = np.concatenate([[0], self.takes, self.returns, self.destroys, stretches.instants])
        self.ticks = _distinct(tick_of(asked[asked <= end_of(last_tick)]))
        # For each of those: the next, and the takes and returns by its end.
        self.following = np.append(self.ticks[1:], last_tick + 1)
        self.taken_by = self.takes.searchsorted(end_of(self.ticks))
        self.returned_by = self.returns.searchsorted(end_of(self.ticks))
        freed = self.returns.searchsorted(self.takes) + self.destroys.searchsorted(self.takes)
        # The most hosts that have been busy at once, by the number of takes so far.
        self.peaks: Array = np.maximum.accumulate(np.append(0, np.arange(1, len(freed) + 1) - freed))
        self.peak_busy = int(self.peaks[-1])

    def in_force(self, name: str, start: float, instants: Array, as_whole: Callable[[float], int]) -> Array:
        """The value that a pool number has at each of these instants, as a whole number."""
        changes = {when: change.new for when, change in self._changes if change.name == name}
        values = column(map(as_whole, (start, *changes.values())))
        return values[column(changes).searchsorted(instants)]


class Pool:
    """What one pool did with a demand."""

    def __init__(self, demand: Demand, began: Array, found: Array, trim_ticks: Array) -> None:
        self.demand = demand
        # When each stay began, and when it was trimmed.
        self.began = began
        self.trimmed = instant(trim_ticks, Step.TRIM, np.arange(len(began)))
        # For each take, the stay that it ended, or NO_STAY if it created a host.
        self.found = found
        self.prewarm = len(began) - len(demand.returns)
        self._creations: Array = demand.takes[found == NO_STAY]
        self._trims = _in_order(self.trimmed)

    @cached_property
    def rows(self) -> Array:
        """The counts at the end of each tick on which they may have changed, as POOL_ROWS."""
        ticks = _distinct(np.append(self.demand.ticks, tick_of(self._trims)))
        rows = np.empty(len(ticks), POOL_ROWS)
        for name, counts in {"tick": ticks, **self._counts(end_of(ticks))}.items():
            rows[name] = counts
        return rows

    def totals(self, now: int = NEVER) -> PoolTotals:
        """The pool at an instant. Peak idle and idle host ticks count only the ticks that are over."""
        counts = {name: int(count[0]) for name, count in self._counts(np.array([now])).items()}
        open_tick = min(tick_of(now + 1), self.demand.last_tick + 1)
        closed = self.rows[: self.rows["tick"].searchsorted(np.int32(open_tick))]
        return PoolTotals(
            peak_busy=int(self.demand.peaks[self.demand.takes.searchsorted(now, "right")]),
            peak_idle=int(closed["idle"].max(initial=0)),
            idle_host_ticks=int(np.diff(closed["tick"].astype(np.int64), append=open_tick) @ closed["idle"]),
            **counts,
        )

    @cached_property
    def result(self) -> PoolResult:
        """The figures of the whole match."""
        totals = self.totals()
        _, creations = np.unique(tick_of(self._creations) // self.demand.ticks_per_frame, return_counts=True)
        mean_idle = totals.idle_host_ticks / (self.demand.last_tick + 1)
        return PoolResult(totals, int(creations.max(initial=0)), mean_idle)

    def as_of(self, now: int) -> tuple[Array, Array]:
        """What the takes up to an instant found, and the tick by then on which each stay was trimmed."""
        trimmed = self.trimmed[: self.began.searchsorted(now, "right")]
        found = self.found[: self.demand.takes.searchsorted(now, "right")]
        return found, tick_of(only(trimmed <= now, trimmed))

    def _counts(self, now: Array) -> dict[str, Array]:
        demand = self.demand
        moves = demand.takes, demand.returns, demand.destroys, self.began, self._creations, self._trims
        taken, returned, destroyed, stays, made, trimmed = (m.searchsorted(now, "right") for m in moves)
        reused = taken - made
        return {
            "busy": taken - returned - destroyed,
            "idle": stays - reused - trimmed,
            "created": stays - returned + made,
            "reused": reused,
            "trimmed": trimmed,
            "destroyed": destroyed,
        }


def pooling(
    demand: Demand, rules: PoolRules, earlier: Pool | None = None, shared_ticks: int = 0
) -> Work[Pool]:
    """Serve a demand. `rules` holds the starting values, which the match's `set` inputs still change.

    The pass goes on from an `earlier` pool that had the same rules and demand for the first `shared_ticks`.
    """
    prewarms = instant(np.zeros(rules.prewarm, np.int64), Step.PREWARM, np.arange(rules.prewarm))
    began = np.append(prewarms, demand.returns)
    # A stay's deadline, on which its countdown reaches zero, follows from the life span as it began.
    in_ticks = partial(length_in_ticks, rate=demand.tick_rate)
    ends = tick_of(began) + demand.in_force(POOL_IDLE_LIFE_SPAN, rules.idle_life_span, began, in_ticks)
    deadlines = ends.data
    # No stay from this one on has an earlier deadline.
    soonest = np.minimum.accumulate(ends[::-1])[::-1].copy().data
    # The stays whose deadline is before that of the stay before, as PoolIdleLifeSpan was lowered.
    lowered: list[int] = (np.flatnonzero(np.diff(ends) < 0) + 1).tolist()
    first = max(0, int(demand.ticks.searchsorted(shared_ticks, "right")) - 1)
    found_before, trimmed_before = column(()), np.full(rules.prewarm, ENDLESS)
    if earlier is not None and first > 0:
        found_before, trimmed_before = earlier.as_of(end_of(demand.ticks.item(first) - 1))
    takes = len(found_before)
    stay = len(trimmed_before)
    is_idle = trimmed_before == ENDLESS
    is_idle[found_before[found_before != NO_STAY]] = False
    # The present stays, longest idle first.
    idle: deque[int] = deque(np.flatnonzero(is_idle).tolist())
    take = idle.pop if rules.reuse == "newest" else idle.popleft
    found: list[int] = []
    trim_ticks = np.append(trimmed_before, np.full(len(began) - stay, ENDLESS))
    minimums = demand.in_force(POOL_MINIMUM, rules.minimum, end_of(demand.ticks), int)
    columns = demand.ticks, demand.following, demand.taken_by, rules.prewarm + demand.returned_by, minimums
    rows = zip(*(each[first:].data for each in columns), strict=True)
    for done in range(first, len(demand.ticks), _TICKS_PER_SLICE):
        for tick, next_tick, takes_by, stays_by, minimum in islice(rows, _TICKS_PER_SLICE):
            # Step 2, take: an idle host, or else a new one.
            while takes < takes_by:
                found.append(take() if idle else NO_STAY)
                takes += 1
            # Step 6, recycle.
            while stay < stays_by:
                idle.append(stay)
                stay += 1
            # Step 7, trim: on this tick, and on the quiet ones up to the next.
            while len(idle) > minimum and soonest[idle[0]] < next_tick:
                place = _next_to_trim(idle, lowered, deadlines, tick) if lowered else 0
                if deadlines[idle[place]] >= next_tick:
                    break
                trim_ticks[idle[place]] = max(tick, deadlines[idle[place]])
                del idle[place]
        yield done / len(demand.ticks)
    return Pool(demand, began, np.append(found_before, column(found)), trim_ticks)


def _next_to_trim(idle: deque[int], lowered: list[int], deadlines: memoryview, tick: int) -> int:
    """Step 7. The place of the longest-idle host among those whose countdown is at zero first from `tick` on.

    Deadlines rise from one lowering to the next, so only the first host after each can be the one.
    """
    inside = lowered[bisect_right(lowered, idle[0]) : bisect_right(lowered, idle[-1])]
    places = (0, *(bisect_left(idle, stay) for stay in inside))
    return min(places, key=lambda place: max(tick, deadlines[idle[place]]))


def _in_order(instants: Array) -> Array:
    return np.sort(instants[instants < NEVER])


def _distinct(ticks: Array) -> Array:
    """Quicker than `np.unique` on runs that are already in order."""
    ticks = np.sort(ticks, kind="stable")
    found: Array = ticks[np.diff(ticks, prepend=-1) != 0]
    return found
