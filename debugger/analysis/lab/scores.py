"""One match under many combinations of values, doing again only what each one changes."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from debugger.analysis.lab.economy import Economy
from debugger.analysis.lab.medals import top_fifth
from debugger.analysis.lab.stages import holding_length, running_flow
from debugger.analysis.left_out import LeftOut, left_out_in
from debugger.analysis.systems.registry import figures_of
from debugger.analysis.systems.system import FlowRun, flow_run_of
from debugger.model.basics.tags import TagPath
from debugger.model.basics.work import Work, scaled
from debugger.model.document.loot_rules import PoolRules
from debugger.model.document.match import Match
from debugger.model.document.tunables import POOL_TUNABLES, find_tunable, with_values
from debugger.model.engine.commands import Command
from debugger.model.engine.engine import last_tick_of
from debugger.model.engine.flow.chains import ChainAwarded, ChainStepped
from debugger.model.engine.flow.events import Scored
from debugger.model.engine.flow.stage import FlowStage
from debugger.model.engine.loot.pool import PoolResult, pooling
from debugger.model.engine.loot.stage import LootRun, running_loot
from debugger.model.engine.loot.state import LootState
from debugger.model.engine.planner import LootSources, flow_rerun, loot_rerun
from debugger.model.engine.schedule import Schedule
from debugger.model.engine.scheduling import scheduling
from debugger.model.engine.summary import LootTotals, loot_totals
from debugger.model.recording.recording import Recording

Values = dict[str, float]
# The first five fields of a Score.
_FlowScore = tuple[int, dict[int, int], int, dict[str, float], LeftOut]


class Score(Struct, frozen=True):
    # The eliminations that the chain processor counted.
    kills: int
    # By chain length.
    accolades: dict[int, int]
    # As `medals.top_fifth` counts them.
    top_fifth: int
    # What the systems declare, by key.
    figures: dict[str, float]
    left_out: LeftOut
    loot: LootTotals
    pool: PoolResult
    prewarm: int
    minutes: float
    # By key of `economy.QUANTITIES`, and a phase, or no phase for the whole match.
    economy: dict[tuple[str, TagPath], float]

    @property
    def medals(self) -> int:
        return sum(self.accolades.values())

    @property
    def peak_hosts(self) -> int:
        """Busy and idle together. After the prewarm, a host is created only when all others are busy."""
        return max(self.pool.totals.peak_busy, self.prewarm)


def score_of(recording: Recording) -> Score:
    """The score of a run that has been recorded."""
    run = flow_run_of(recording)
    return _score(run, _flow_score(run), recording.loot.run)


def scoring(match: Match, combinations: Sequence[Values]) -> Work[list[Score]]:
    """Quickest when the combinations come with their names' `cost_order` changing slowest first."""
    scorer = _Scorer((yield from holding_length(match)))
    scores = []
    for place, values in enumerate(combinations):
        share = 1 / len(combinations)
        scores.append((yield from scaled(scorer.scoring(values), place * share, share)))
        yield (place + 1) * share
    return scores


def cost_order(match: Match, name: str) -> int:
    """0 runs the loot again, 1 the flow, and 2 only replays the pool."""
    return 2 if name in POOL_TUNABLES else 0 if find_tunable(match, name).is_loot else 1


class _Flow(NamedTuple):
    schedule: Schedule
    run: FlowRun
    score: _FlowScore
    # What the loot stage is given.
    given: list[Command]


class _Scorer:
    def __init__(self, schedule: Schedule) -> None:
        self._schedule = schedule
        self._flow: _Flow | None = None
        self._loot: LootRun | None = None
        self._pools: dict[PoolRules, PoolResult] = {}
        # The latest values but the pool's, and the score under them alone.
        self._others: Values | None = None
        self._score: Score | None = None

    def scoring(self, values: Values) -> Work[Score]:
        of_pool = {name: value for name, value in values.items() if name in POOL_TUNABLES}
        others = {name: value for name, value in values.items() if name not in of_pool}
        if others != self._others:
            self._score = yield from self._running(with_values(self._schedule.match, others))
            self._others = others
        assert self._score is not None and self._loot is not None
        rules = with_values(self._schedule.match, of_pool).loot.pool
        if rules not in self._pools:
            self._pools[rules] = (yield from pooling(self._loot.drops.demand, rules)).result
        return replace(self._score, pool=self._pools[rules], prewarm=rules.prewarm)

    def _running(self, match: Match) -> Work[Score]:
        schedule = yield from scheduling(match, self._schedule)
        if self._flow is None or flow_rerun(self._flow.schedule, schedule) != "nothing":
            stage = yield from running_flow(schedule)
            run = _run_of_stage(schedule, stage)
            self._flow = _Flow(schedule, run, _flow_score(run), schedule.loot_with(stage.passed_on))
        flow = self._flow
        loot_of = LootSources(match, flow.given, schedule.agents, flow.run.last_tick)
        if self._loot is None or loot_rerun(self._loot.sources, loot_of) == "everything":
            self._loot = yield from running_loot(loot_of)
            self._pools = {match.loot.pool: self._loot.pool.result}
        return _score(flow.run, flow.score, self._loot)


def _score(run: FlowRun, flow: _FlowScore, loot: LootRun) -> Score:
    amounts: dict[tuple[str, TagPath], float] = {}
    if len(loot.drops.requests):
        economy = Economy(loot.drops)
        amounts = {(key, ()): total for key, total in economy.totals().items()}
        for path, share in economy.by_phase(run).items():
            amounts |= {(key, path): amount for key, amount in share.amounts.items() if amount}
    minutes = (run.last_tick + 1) / (60 * run.match.tick_rate)
    return Score(
        *flow, loot_totals(LootState.at_end(loot)), loot.pool.result, loot.pool.prewarm, minutes, amounts
    )


def _run_of_stage(schedule: Schedule, stage: FlowStage) -> FlowRun:
    @cache
    def events(*types: type[Any]) -> list[Any]:
        return [event for event in stage.context.events if isinstance(event, types)]

    return FlowRun(schedule.match, last_tick_of(schedule, stage.state), stage.state, events)


def _flow_score(run: FlowRun) -> _FlowScore:
    kills = sum(1 for step in run.events(ChainStepped) if step.counter)
    lengths = Counter(award.message.magnitude for award in run.events(ChainAwarded))
    by_player = Counter(award.message.instigator for award in run.events(ChainAwarded))
    best = int(top_fifth(np.array(list(by_player.values()), int), len(run.match.players)))
    figures = {figure.key: figure.read(run) for figure in figures_of(run.match)}
    left_out = left_out_in(run.match, chain(run.events(ChainStepped), run.events(Scored)))
    return kills, dict(lengths), best, figures, left_out
