"""The result of a run, in the shape that `matchscope run --json` prints."""

from collections.abc import Iterable

from msgspec import Struct

from debugger.model.document.flow_rules import EndReason
from debugger.model.document.match import Match
from debugger.model.engine.events import Event
from debugger.model.engine.flow.events import AccoladeAwarded, PhaseEnded, StartRequested
from debugger.model.engine.loot.pool import Pool
from debugger.model.engine.loot.state import LootState


class PhaseRun(Struct, frozen=True):
    tag: str
    start: int
    end: int | None = None
    reason: EndReason | None = None


class Award(Struct, frozen=True):
    tick: int
    player: str
    tag: str
    magnitude: int


class LootTotals(Struct, frozen=True):
    requested: int
    skipped: int
    born: int
    collected: int
    expired: int
    destroyed: int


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


class Summary(Struct, frozen=True):
    tick_rate: int
    last_tick: int
    phases: list[PhaseRun]
    accolades: list[Award]
    loot: LootTotals
    pool: PoolTotals


def summarise(match: Match, last_tick: int, events: list[Event], loot: LootState) -> Summary:
    totals = LootTotals(loot.requested, loot.skipped, loot.born, loot.collected, loot.expired, loot.destroyed)
    runs = list(phase_runs(events).values())
    return Summary(
        match.tick_rate, last_tick, runs, awards(events), totals, pool_totals(loot.pool, last_tick)
    )


def phase_runs(events: Iterable[Event]) -> dict[int, PhaseRun]:
    """Every run by the key of its start, in the order the starts began."""
    runs: dict[int, PhaseRun] = {}
    for event in events:
        if isinstance(event, StartRequested):
            runs[event.key] = PhaseRun(event.tag, event.tick)
        elif isinstance(event, PhaseEnded):
            runs[event.run] = PhaseRun(event.tag, runs[event.run].start, event.tick, event.reason)
    return runs


def awards(events: Iterable[Event]) -> list[Award]:
    return [
        Award(event.tick, event.message.instigator or "", event.message.verb, event.message.magnitude)
        for event in events
        if isinstance(event, AccoladeAwarded)
    ]


def pool_totals(pool: Pool, last_tick: int) -> PoolTotals:
    counts = pool.created, pool.reused, pool.trimmed, pool.destroyed, pool.busy, pool.idle
    return PoolTotals(*counts, pool.peak_busy, pool.peak_idle, pool.idle_host_ticks(last_tick))


def reuse_rate(pool: Pool | PoolTotals) -> float | None:
    """The share of takes that found an idle host."""
    takes = pool.created + pool.reused
    return pool.reused / takes if takes else None
