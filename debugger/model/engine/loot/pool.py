"""The host pool's bookkeeping. It knows hosts by number only, so a sweep can replay it without any loot."""

from __future__ import annotations

from msgspec import Struct
from msgspec.structs import replace

from debugger.model.document.loot_rules import Reuse
from debugger.model.engine.commands import NEVER

# The tick on which its countdown reaches zero, and its number.
IdleHost = tuple[int, int]


class Pool(Struct, gc=False):
    # Idle hosts, longest idle first. A new cohort begins when PoolIdleLifeSpan is lowered, so that within
    # each one deadlines only rise and the trim need look at the first alone.
    cohorts: list[list[IdleHost]] = []
    busy: int = 0
    idle: int = 0
    created: int = 0
    reused: int = 0
    returned: int = 0
    trimmed: int = 0
    destroyed: int = 0
    peak_busy: int = 0
    peak_idle: int = 0
    settled_tick: int = 0
    settled_idle: int = 0
    idle_ticks_before: int = 0

    def copy(self) -> Pool:
        return replace(self, cohorts=[cohort.copy() for cohort in self.cohorts])

    def prewarm(self, count: int, deadline: int) -> None:
        for _ in range(count):
            self.created += 1
            self.busy += 1
            self.give_back(self.created, deadline)
        self.returned = 0

    def take(self, reuse: Reuse) -> tuple[int, bool]:
        """A host's number, and whether it was reused."""
        self.busy += 1
        if self.busy > self.peak_busy:
            self.peak_busy = self.busy
        if not self.idle:
            self.created += 1
            return self.created, False
        self.reused += 1
        end = -1 if reuse == "newest" else 0
        return self._remove(end, end), True

    def give_back(self, host: int, deadline: int) -> None:
        self.busy -= 1
        self.idle += 1
        self.returned += 1
        if self.cohorts and self.cohorts[-1][-1][0] <= deadline:
            self.cohorts[-1].append((deadline, host))
        else:
            self.cohorts.append([(deadline, host)])

    def destroy_busy(self) -> None:
        self.busy -= 1
        self.destroyed += 1

    def trim_one(self, tick: int, minimum: int) -> int | None:
        """Destroy the longest-idle host whose countdown is at zero, if the pool is above its minimum."""
        if self.idle > minimum:
            for place, cohort in enumerate(self.cohorts):
                if cohort[0][0] <= tick:
                    self.trimmed += 1
                    return self._remove(place, 0)
        return None

    def next_trim(self, minimum: int) -> int:
        return min(self.cohorts)[0][0] if self.idle > minimum else NEVER

    def settle(self, tick: int) -> None:
        """Close a tick on which the pool may have changed."""
        if self.idle == self.settled_idle:
            return
        self.idle_ticks_before += self.settled_idle * (tick - self.settled_tick)
        self.settled_tick, self.settled_idle = tick, self.idle
        if self.idle > self.peak_idle:
            self.peak_idle = self.idle

    def idle_host_ticks(self, through_tick: int) -> int:
        return self.idle_ticks_before + self.settled_idle * (through_tick - self.settled_tick + 1)

    def _remove(self, cohort: int, place: int) -> int:
        self.idle -= 1
        host = self.cohorts[cohort].pop(place)[1]
        if not self.cohorts[cohort]:
            del self.cohorts[cohort]
        return host
