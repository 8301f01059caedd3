"""The result of a run, in the shape that `matchscope run --json` prints."""

from collections.abc import Iterable

from msgspec import Struct

from debugger.model.document.flow_rules import EndReason
from debugger.model.document.match import Match
from debugger.model.engine.events import Event
from debugger.model.engine.flow.chains import ChainAwarded
from debugger.model.engine.flow.events import AccoladeAwarded, PhaseEnded, PhaseEndedAgain, StartRequested
from debugger.model.engine.flow.state import FlowState
from debugger.model.engine.flow.streaks import StreakAwarded
from debugger.model.engine.loot.pool import PoolTotals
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


class Summary(Struct, frozen=True):
    tick_rate: int
    last_tick: int
    phases: list[PhaseRun]
    # The chain processor's alone.
    accolades: list[Award]
    loot: LootTotals
    pool: PoolTotals
    streaks: list[Award]
    counters: dict[str, int]
    # By team, or by player for one who has no team. Those with no points are left out.
    scores: dict[str, int]
    # The places in `phases` of the runs that their own timers ended.
    timed_out: list[int]


def summarise(match: Match, last_tick: int, events: list[Event], flow: FlowState, loot: LootState) -> Summary:
    """The result of a run, from its events and its last state."""
    runs = phase_runs(events)
    timed_out = {event.run for event in events if type(event) is PhaseEnded and event.timed_out}
    return Summary(
        tick_rate=match.tick_rate,
        last_tick=last_tick,
        phases=list(runs.values()),
        accolades=awards(events, ChainAwarded),
        loot=loot_totals(loot),
        pool=loot.pool,
        streaks=awards(events, StreakAwarded),
        counters=match.counters | flow.counters,
        scores=final_scores(match, flow),
        timed_out=[place for place, run in enumerate(runs) if run in timed_out],
    )


def loot_totals(loot: LootState) -> LootTotals:
    return LootTotals(loot.requested, loot.skipped, loot.born, loot.collected, loot.expired, loot.destroyed)


def final_scores(match: Match, flow: FlowState) -> dict[str, int]:
    """As `Summary.scores` has them."""
    members = {player for players in match.scoring.teams.values() for player in players}
    alone = {player: score for player, score in flow.scores.items() if player not in members}
    return {name: score for name, score in (alone | flow.team_scores).items() if score}


def phase_runs(events: Iterable[Event]) -> dict[int, PhaseRun]:
    """Every run by the key of its start, in the order the starts began."""
    runs: dict[int, PhaseRun] = {}
    for event in events:
        if isinstance(event, StartRequested):
            runs[event.key] = PhaseRun(event.tag, event.tick)
        elif isinstance(event, PhaseEnded) or (isinstance(event, PhaseEndedAgain) and not event.is_logged):
            runs[event.run] = PhaseRun(event.tag, runs[event.run].start, event.tick, event.reason)
    return runs


def awards(events: Iterable[Event], awarded: type[AccoladeAwarded]) -> list[Award]:
    """One processor's accolades, which `awarded` is the event of."""
    return [
        Award(event.tick, event.message.instigator or "", event.message.verb, event.message.magnitude)
        for event in events
        if isinstance(event, awarded)
    ]


def reuse_rate(pool: PoolTotals, prewarm: int) -> float | None:
    """The share of takes that found an idle host. Prewarmed hosts count as created, but no take made them."""
    takes = pool.created - prewarm + pool.reused
    return pool.reused / takes if takes > 0 else None
