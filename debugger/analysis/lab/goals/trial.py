"""Some values tried in full on every match, beside those before them, with all that the result rests on."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from functools import partial
from typing import get_args

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from debugger.analysis.lab.batch import running
from debugger.analysis.lab.chain_curve import charting
from debugger.analysis.lab.goals.candidates import reading_curve
from debugger.analysis.lab.goals.stating import MeasuredGoal
from debugger.analysis.lab.measures import MEAN_IDLE, Measure, borrowed_length_caveats, unfinished_caveats
from debugger.analysis.lab.pool_settings import ASSUMPTIONS, SHARED_LIFE_SPAN
from debugger.analysis.lab.population import Member, caveats_of, naming
from debugger.analysis.lab.scores import Score, Values, scoring
from debugger.analysis.left_out import LeftOut, added_up
from debugger.model.basics.wording import joined
from debugger.model.basics.work import Work, scaled
from debugger.model.document.loot_rules import PoolRules
from debugger.model.document.match import Match, with_value_at
from debugger.model.document.shapes import fields_of
from debugger.model.document.tunables import CHAIN_TIME_LIMIT, POOL_IDLE_LIFE_SPAN, POOL_PREWARM, find_tunable
from debugger.model.engine.engine import tuned

# A cost that moves by less than this share under another assumption is as good as unchanged.
_NOTABLE = 0.1


class Trial(Struct, frozen=True, eq=False):
    # Under the values before.
    members: Sequence[Member]
    targets: list[MeasuredGoal]
    values: Values
    # A score for each match.
    before: list[Score]
    after: list[Score]
    # Reasons for doubt: those about the pool, and the others.
    pool_caveats: Sequence[str] = ()
    other_caveats: Sequence[str] = ()

    @property
    def left_out(self) -> LeftOut:
        return added_up([score.left_out for score in self.after])

    @property
    def caveats(self) -> list[str]:
        return [*self.other_caveats, *self.pool_caveats]

    def is_met(self, target: MeasuredGoal) -> bool:
        return bool(target.is_met(target.measure.value(self.after)))

    def old_values(self, name: str) -> list[float]:
        """Rising. Playtests under their own rules may each have another."""
        return sorted({find_tunable(member.match, name).value(member.match) for member in self.members})

    @property
    def changed(self) -> Values:
        return {name: value for name, value in self.values.items() if self.old_values(name) != [value]}


def retuning(members: Sequence[Member], values: Values) -> Work[list[Member]]:
    """The matches with other starting values."""

    def one(member: Member) -> Work[Member]:
        yield None
        match = member.match
        other = {
            name: value for name, value in values.items() if find_tunable(match, name).value(match) != value
        }
        return replace(member, match=tuned(match, other))

    retuned = []
    for member in members:
        retuned.append((yield from naming(member.label, one(member))))
    return retuned


def scoring_each(members: Sequence[Member], values: Values, executor: Executor | None) -> Work[list[Score]]:
    """One full run of each match."""
    found = yield from running([partial(_scoring, member, values) for member in members], executor)
    return [score for (score,) in found]


def trying(
    members: Sequence[Member],
    targets: list[MeasuredGoal],
    before: list[Score],
    values: Values,
    executor: Executor | None = None,
) -> Work[Trial]:
    """`before` holds the members' scores as they are."""
    after = yield from scaled(scoring_each(members, values, executor), 0, 0.25)
    trial = Trial(members, targets, values, before, after)
    measures = [target.measure for target in targets]
    caveats = [*caveats_of(members, values), *trial.left_out.sentences(), *_unsure(trial)]
    caveats += borrowed_length_caveats(measures, members)
    caveats += unfinished_caveats(measures, after)
    caveats += yield from scaled(_coarse_clock(trial, executor), 0.25, 0.05)
    of_pool = yield from scaled(_other_assumptions(trial, executor), 0.3, 0.7)
    if POOL_IDLE_LIFE_SPAN in trial.changed:
        of_pool.append(SHARED_LIFE_SPAN)
    if POOL_PREWARM in trial.changed:
        of_pool.append("PoolPrewarm is no property of the plugin: it needs game code.")
    return replace(trial, pool_caveats=of_pool, other_caveats=caveats)


def _scoring(member: Member, values: Values) -> Work[list[Score]]:
    return naming(member.label, scoring(member.match, [values]))


def _unsure(trial: Trial) -> Iterator[str]:
    """The goals that are met by less than the matches can tell."""
    straddling = []
    for target in filter(trial.is_met, trial.targets):
        measure = target.measure
        found = measure.over(trial.after)
        if (
            found.low is not None
            and found.high is not None
            and not target.is_met([found.low, found.high]).all()
        ):
            straddling.append(measure.title)
    if straddling:
        yield f"{joined(straddling)} may miss in other matches: the 95% interval reaches outside the goal."


def _coarse_clock(trial: Trial, executor: Executor | None) -> Work[list[str]]:
    measures = [target.measure for target in trial.targets if target.measure.length is not None]
    if not (measures and any(member.match.clock_step for member in trial.members)):
        return []
    if CHAIN_TIME_LIMIT not in trial.values and trial.old_values(CHAIN_TIME_LIMIT)[1:]:
        return ["A clock is too coarse to decide every gap."]
    members = yield from retuning(trial.members, trial.values)
    curve = yield from charting(members, executor)
    limit = np.array([members[0].match.chains.chain_time_limit])
    caveats = []
    for measure in measures if curve.bounds else ():
        (low,) = yield from reading_curve(curve.bounds[0], measure, limit)
        (high,) = yield from reading_curve(curve.bounds[1], measure, limit)
        if low != high:
            ends = f"{measure.text(low)} to {measure.text(high)}"
            caveats.append(f"The clock is too coarse to be sure: {measure.title} could be from {ends}.")
    return caveats


def _other_assumptions(trial: Trial, executor: Executor | None) -> Work[list[str]]:
    """What becomes of the pool's figures with each assumed rule of the pool the other way."""
    targets = [target for target in trial.targets if target.measure.source != "flow"]
    tunes_loot = any(find_tunable(trial.members[0].match, name).is_loot for name in trial.changed)
    if not (targets or tunes_loot) or not any(score.loot.requested for score in trial.after):
        return []
    caveats = []
    for place, name in enumerate(ASSUMPTIONS):
        value = _other_value(trial.members[0].match, name)
        path = ("loot", "pool", name)
        others = [replace(member, match=with_value_at(member.match, path, value)) for member in trial.members]
        share = 1 / len(ASSUMPTIONS)
        scores = yield from scaled(scoring_each(others, trial.values, executor), place * share, share)
        changes = [
            _figure(target.measure, scores) + (", a miss" if trial.is_met(target) else ", which would do")
            for target in targets
            if target.is_met(target.measure.value(scores)) != trial.is_met(target)
        ]
        idle = MEAN_IDLE.value(trial.after)
        if not changes and abs(MEAN_IDLE.value(scores) - idle) > _NOTABLE * max(idle, 1):
            changes.append(_figure(MEAN_IDLE, scores))
        if changes:
            shape = fields_of(PoolRules)[name].shape
            other = f"{shape.title} is really “{shape.words_for(value)}”"
            caveats.append(f"If the pool's assumed {other}, {joined(changes)}.")
    return caveats


def _figure(measure: Measure, scores: Sequence[Score]) -> str:
    return f"{measure.title} is {measure.text(measure.value(scores))}"


def _other_value(match: Match, name: str) -> str:
    choices: tuple[str, ...] = get_args(get_args(PoolRules.__annotations__[name])[0])
    return next(choice for choice in choices if choice != getattr(match.loot.pool, name))
