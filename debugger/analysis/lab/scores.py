"""One match under many combinations of values, doing again only what each one changes."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from debugger.analysis.lab.pool_replay import (
    PoolResult,
    Replayer,
    demand_of_stage,
    result_of_recording,
    result_of_stage,
)
from debugger.analysis.lab.stages import holding_length, running_flow, running_loot
from debugger.model.basics.work import Work, scaled
from debugger.model.document.loot_rules import PoolRules
from debugger.model.document.match import Match
from debugger.model.document.tunables import POOL_TUNABLES, find_tunable, with_values
from debugger.model.engine.commands import Command
from debugger.model.engine.engine import latest_end
from debugger.model.engine.events import Event
from debugger.model.engine.flow.events import AccoladeAwarded, ChainStepped
from debugger.model.engine.loot.state import LootState
from debugger.model.engine.planner import LootSources, flow_rerun, loot_rerun
from debugger.model.engine.schedule import Schedule
from debugger.model.engine.scheduling import scheduling
from debugger.model.engine.summary import LootTotals, awards, summarise
from debugger.model.recording.recording import Recording

Values = dict[str, float]


class Score(Struct, frozen=True):
    # The eliminations that the chain processor counted.
    kills: int
    # By chain length.
    accolades: dict[int, int]
    loot: LootTotals
    pool: PoolResult


def score_of(recording: Recording) -> Score:
    events = [*recording.flow_events(ChainStepped), *recording.flow_events(AccoladeAwarded)]
    return Score(
        *_chains(events), _loot_totals(recording.match, recording.loot.final), result_of_recording(recording)
    )


def scoring(match: Match, combinations: Sequence[Values]) -> Work[list[Score]]:
    """Quickest when the combinations come with their names' `cost_order` changing slowest first."""
    scorer, scores = _Scorer((yield from holding_length(match))), []
    for place, values in enumerate(combinations):
        share = 1 / len(combinations)
        scores.append((yield from scaled(scorer.scoring(values), place * share, share)))
        yield (place + 1) * share
    return scores


def cost_order(match: Match, name: str) -> int:
    """0 runs the loot again, 1 the flow, and 2 only replays the pool."""
    return 2 if name in POOL_TUNABLES else 0 if find_tunable(match, name).is_loot else 1


class _Scorer:
    def __init__(self, schedule: Schedule) -> None:
        self._schedule = schedule
        self._flow_of: Schedule | None = None
        self._chains: tuple[int, dict[int, int]] = 0, {}
        self._given: list[Command] = []
        self._loot_of: LootSources | None = None
        self._loot: tuple[LootTotals, Replayer] | None = None
        self._pools: dict[PoolRules, PoolResult] = {}

    def scoring(self, values: Values) -> Work[Score]:
        match = with_values(self._schedule.match, values)
        schedule = yield from scheduling(match, self._schedule)
        if self._flow_of is None or flow_rerun(self._flow_of, schedule) != "nothing":
            flow = yield from running_flow(schedule)
            self._flow_of = schedule
            self._given = schedule.loot_with(flow.passed_on)
            self._chains = _chains(flow.context.events)
        loot_of = LootSources(match, self._given, schedule.agents, latest_end(schedule))
        rules = match.loot.pool
        if self._loot is None or self._loot_of is None or loot_rerun(self._loot_of, loot_of) == "everything":
            stage = yield from running_loot(schedule, self._given, latest_end(schedule))
            totals = _loot_totals(match, stage.state)
            self._loot_of, self._loot = loot_of, (totals, Replayer(demand_of_stage(stage, self._given)))
            self._pools = {rules: result_of_stage(stage)}
        if rules not in self._pools:
            self._pools[rules] = yield from self._loot[1].replaying(rules)
        return Score(*self._chains, self._loot[0], self._pools[rules])


def _loot_totals(match: Match, final: LootState) -> LootTotals:
    return summarise(match, final.tick, [], final).loot


def _chains(events: list[Event]) -> tuple[int, dict[int, int]]:
    kills = sum(1 for event in events if type(event) is ChainStepped and event.counter)
    return kills, dict(Counter(award.magnitude for award in awards(events)))
