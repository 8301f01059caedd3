"""The values that are tried for some goals, and the figures under every combination of them."""

from collections.abc import Collection, Sequence
from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np

from debugger.analysis.lab.chain_curve import ChainCurve, charting
from debugger.analysis.lab.chain_steps import KILLS
from debugger.analysis.lab.measures import KILLS_COUNTED, MEDALS, TOP_FIFTH, WORST_TICK, Measure
from debugger.analysis.lab.medals import FIFTHS
from debugger.analysis.lab.pool_settings import LIFE_SPANS, minimums_up_to, prewarms_up_to
from debugger.analysis.lab.population import Member
from debugger.analysis.lab.statistics import ratio
from debugger.analysis.lab.sweep import scoring_all
from debugger.analysis.lab.variations import parse_values, usual_values
from debugger.model.basics.work import Work
from debugger.model.document.match import Match
from debugger.model.document.tunables import (
    CHAIN_TIME_LIMIT,
    POOL_IDLE_LIFE_SPAN,
    POOL_MINIMUM,
    POOL_PREWARM,
    find_tunable,
)
from debugger.model.engine.planner import limit_feeds_back
from debugger.model.recording.tracks import Array

# Each name's values, rising.
Axes = dict[str, list[float]]
# Limits are cheap to read off the chain curve, and dear where each takes a run.
_FINE_LIMITS = "0:30:0.01"
_COARSE_LIMITS = "0:15:0.25"
_CHANCES = "0:1:0.05"


class CandidateTable(NamedTuple):
    axes: Axes
    # By `Measure.key`, with one dimension for each axis.
    figures: dict[str, Array]


def is_of_chains(measure: Measure) -> bool:
    """Whether it follows from the chain processor's kills and accolades alone."""
    return measure.length is not None or measure in (KILLS_COUNTED, MEDALS, TOP_FIFTH)


def usual_names(measures: Collection[Measure]) -> list[str]:
    """What is varied for these figures when no one says. Loot and pacing have too many numbers to guess."""
    names = [CHAIN_TIME_LIMIT] if any(map(is_of_chains, measures)) else []
    if any(measure.source == "pool" for measure in measures):
        names += [POOL_IDLE_LIFE_SPAN, POOL_MINIMUM]
    return names + [POOL_PREWARM] * (WORST_TICK in measures)


def usual_axis(match: Match, name: str, peak_busy: int, is_on_curve: bool) -> list[float]:
    """Round values for a number, and the match's own."""
    tunable = find_tunable(match, name)
    return sorted({*round_values(match, name, peak_busy, is_on_curve), tunable.checked(tunable.value(match))})


def round_values(match: Match, name: str, peak_busy: int, is_on_curve: bool) -> list[float]:
    """Those that are tried for a number when no one says. A higher peak never gives fewer."""
    tunable = find_tunable(match, name)
    values: Sequence[float]
    if name == CHAIN_TIME_LIMIT:
        values = parse_values(_FINE_LIMITS if is_on_curve else _COARSE_LIMITS)
    elif name == POOL_IDLE_LIFE_SPAN:
        values = LIFE_SPANS
    elif name == POOL_MINIMUM:
        values = minimums_up_to(peak_busy)
    elif name == POOL_PREWARM:
        values = prewarms_up_to(peak_busy)
    else:
        values = parse_values(_CHANCES if tunable.unit == "chance" else usual_values(tunable, match))
    return sorted(set(map(tunable.checked, values)))


def is_on_curve(members: Sequence[Member], measures: Collection[Measure], names: Collection[str]) -> bool:
    """Whether one run of each match gives these figures under all values of these names."""
    return (
        list(names) == [CHAIN_TIME_LIMIT]
        and all(map(is_of_chains, measures))
        and not any(limit_feeds_back(member.match) for member in members)
    )


def tabulating(
    members: Sequence[Member], measures: Collection[Measure], axes: Axes, executor: Executor | None = None
) -> Work[CandidateTable]:
    """Every figure under every combination of the axes' values."""
    figures = {}
    if is_on_curve(members, measures, axes):
        curve = yield from charting(members, executor)
        limits = np.array(axes[CHAIN_TIME_LIMIT])
        for measure in measures:
            figures[measure.key] = yield from reading_curve(curve, measure, limits)
        return CandidateTable(axes, figures)
    _, found = yield from scoring_all(members, axes, executor)
    shape = [len(values) for values in axes.values()]
    for measure in measures:
        values = []
        for scores in found.values():
            values.append(measure.value(scores))
            yield None
        figures[measure.key] = np.reshape(values, shape)
    return CandidateTable(axes, figures)


def reading_curve(curve: ChainCurve, measure: Measure, limits: Array) -> Work[Array]:
    """A figure of the chains at each of these rising limits."""
    if measure.length is not None or measure is KILLS_COUNTED:
        amounts = curve.counts(measure.length or KILLS).at(limits)
        if measure.style == "share":
            return _share(amounts, curve.counts(KILLS).at(limits))
        return ratio(amounts, len(curve.members))
    medals = sum((curve.counts(length).at(limits) for length in curve.names), np.zeros(len(limits)))
    if measure is MEDALS:
        return ratio(medals, len(curve.members))
    return _share((yield from curve.counting_top_fifth(limits)), FIFTHS * medals)


def _share(amounts: Array, bases: Array) -> Array:
    """NaN out of nothing, as `Measure.value` has it."""
    return np.where(bases, ratio(amounts, bases), np.nan)
