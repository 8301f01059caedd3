"""The figures that the lab reports, and how each is written."""

import dataclasses
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Literal

import numpy as np
from msgspec.structs import replace

from debugger.analysis.lab.economy import QUANTITIES
from debugger.analysis.lab.medals import FIFTHS
from debugger.analysis.lab.population import Member
from debugger.analysis.lab.scores import Score
from debugger.analysis.lab.statistics import Estimate, estimate, examples, ratio
from debugger.analysis.systems.pacing import (
    BORROWED_LENGTH,
    CUT_SHORT,
    MATCH_LENGTH,
    MAX_PACED_PHASES,
    named_phases,
)
from debugger.analysis.systems.registry import figures_of
from debugger.analysis.systems.system import Figure
from debugger.formats.importing import borrows_phases
from debugger.model.basics.errors import InputError, suggestion
from debugger.model.basics.tags import TagPath
from debugger.model.basics.wording import number, rough_clock, shared_depth, without_root
from debugger.model.engine.flow.accolades import display_name

BYTE_UNITS = (1 << 30, "GiB"), (1 << 20, "MiB"), (1 << 10, "KiB"), (1, "B")
# What a figure is counted from, and so which values can move it.
Source = Literal["flow", "drops", "pool"]


@dataclasses.dataclass(frozen=True)
class Measure:
    # Its name in JSON, CSV and goals.
    key: str
    title: str
    amount: Callable[[Score], float]
    source: Source = "flow"
    # Over many matches it is all their amounts over all their bases, so a base of 1 gives a mean a match.
    base: Callable[[Score], float] = lambda _: 1
    # In place of that, the largest amount of any match.
    is_peak: bool = False
    style: Literal["number", "share", "bytes", "time"] = "number"
    # Its amounts count things that may be rare.
    counts_cases: bool = False
    # A sweep's table lists it unasked.
    is_main: bool = True
    is_pacing: bool = False
    # For a count or a rate of one chain accolade: its chain's length.
    length: int | None = None

    def over(self, scores: Sequence[Score]) -> Estimate:
        """The figure of these matches, with its interval."""
        if self.is_peak:
            return Estimate(self.value(scores))
        found = estimate(*self._parts(scores), self.counts_cases)
        return at_most_all(found) if self.style == "share" else found

    def value(self, scores: Sequence[Score]) -> float:
        """The figure alone, which is far quicker. A share of nothing is NaN, so that it meets no goal."""
        amounts, bases = self._parts(scores)
        if not any(bases):
            return math.nan
        return max(amounts) if self.is_peak else float(ratio(np.sum(amounts), np.sum(bases)))

    def examples(self, scores: Sequence[Score]) -> dict[str, tuple[int, float]]:
        return examples(*self._parts(scores))

    @property
    def of_what(self) -> str:
        """What to say after a share whose title does not say what it is a share of."""
        return " of kills" if self.length is not None and self.style == "share" else ""

    def text(self, value: float) -> str:
        if math.isnan(value):
            return "–"
        if self.style == "share":
            return percent(value)
        if self.style == "time":
            return rough_clock(value)
        return byte_size(value) if self.style == "bytes" else number(value, 1 if abs(value) >= 10 else 2)

    def _parts(self, scores: Sequence[Score]) -> tuple[list[float], list[float]]:
        return list(map(self.amount, scores)), list(map(self.base, scores))


KILLS_COUNTED = Measure("kills", "Kills", lambda score: score.kills)
MEDALS = Measure("medals", "Medals a match", lambda s: s.medals, counts_cases=True, is_main=False)
TOP_FIFTH = Measure(
    "top_fifth_share",
    "Top fifth's share of medals",
    lambda score: score.top_fifth,
    base=lambda score: FIFTHS * score.medals,
    style="share",
    is_main=False,
)
CREATED = Measure("created", "Hosts created", lambda score: score.pool.totals.created, "pool")
MEAN_IDLE = Measure("mean_idle", "Mean idle", lambda score: score.pool.mean_idle, "pool")
WORST_TICK = Measure("worst_tick_created", "Worst tick", lambda s: s.pool.worst_tick, "pool", is_peak=True)
# What a pool setting costs. Less of each is better.
POOL_COSTS = (CREATED, MEAN_IDLE, WORST_TICK)
LOOT_MEASURES = (
    *POOL_COSTS,
    Measure("peak_busy", "Peak busy", lambda score: score.pool.totals.peak_busy, "drops", is_peak=True),
    Measure("peak_hosts", "Peak hosts", lambda score: score.peak_hosts, "pool", is_peak=True, is_main=False),
    Measure("born", "Loot born", lambda score: score.loot.born, "drops"),
    Measure("collected", "Collected", lambda score: score.loot.collected, "drops"),
    Measure("expired", "Expired", lambda score: score.loot.expired, "drops"),
)


def accolade_names(members: Sequence[Member]) -> dict[int, str]:
    """Each chain length that can earn an accolade, shortest first."""
    names = {
        length: display_name(member.match.chains.accolades, tag)
        for member in reversed(members)
        for length, tag in member.match.chains.tags.items()
        if length > 1
    }
    return dict(sorted(names.items()))


def percent(rate: float) -> str:
    """One decimal, or more where that would read as none."""
    return f"{100 * rate:.1f}%" if rate == 0 or rate >= 0.0005 else f"{number(100 * rate, 5)}%"


def at_most_all(share: Estimate) -> Estimate:
    """No share is over 100%, however few the cases that it rests on."""
    return share if share.high is None else replace(share, high=min(1.0, share.high))


def interval_text(found: Estimate, text: Callable[[float], str]) -> str:
    """Nothing where the matches all agree, since that does not make the figure certain."""
    if found.low is None or found.high is None or text(found.low) == text(found.high):
        return ""
    return f"{text(found.low).removesuffix('%')}–{text(found.high)}"


def with_interval(found: Estimate, text: Callable[[float], str]) -> str:
    ends = interval_text(found, text)
    return f"{text(found.mean)} ({ends})" if ends else text(found.mean)


def byte_unit(size: float) -> tuple[int, str]:
    """The unit in which to write this many bytes: its size and its name."""
    return next((unit for unit in BYTE_UNITS if size >= unit[0]), BYTE_UNITS[-1])


def byte_size(size: float) -> str:
    unit, name = byte_unit(size)
    return f"{number(size / unit, 1)} {name}"


def measures_for(members: Sequence[Member], host_bytes: int = 0) -> list[Measure]:
    """Every figure of these matches. Those in bytes need a host's size."""
    declared = {figure.key: figure for member in reversed(members) for figure in figures_of(member.match)}
    names = accolade_names(members)
    rates = [dataclasses.replace(_declared(declared[f"rate_{length}"]), length=length) for length in names]
    counts = [_count(length, name) for length, name in names.items()]
    others = [_declared(figure) for figure in declared.values() if not figure.is_rate]
    sizes = _sizes(host_bytes) if host_bytes else []
    return [
        *rates,
        KILLS_COUNTED,
        *LOOT_MEASURES,
        *sizes,
        *_economy(members),
        *others,
        *counts,
        MEDALS,
        TOP_FIFTH,
    ]


def unfinished_caveats(measures: Iterable[Measure], scores: Sequence[Score]) -> list[str]:
    """A warning, if these figures hold the match's length and some runs stopped before their mode ended."""
    count = sum(bool(score.figures.get(CUT_SHORT)) for score in scores)
    if not count or all(measure.key != MATCH_LENGTH for measure in measures):
        return []
    runs = f"{count:,} of {len(scores):,} runs" if scores[1:] else "The run"
    return [f"{runs} stopped before the mode ended, so the real match length is longer."]


def borrowed_length_caveats(measures: Iterable[Measure], members: Sequence[Member]) -> list[str]:
    """A warning, if these figures hold the match's length and that is the rules' own."""
    has_length = any(measure.key == MATCH_LENGTH for measure in measures)
    return [BORROWED_LENGTH] * (has_length and any(borrows_phases(member.match) for member in members))


def measure_named(measures: Sequence[Measure], name: str) -> Measure:
    """By its key or its title, in any letter case."""
    for measure in measures:
        if name.casefold() in (measure.key.casefold(), measure.title.casefold()):
            return measure
    if name.endswith("_bytes"):
        raise InputError(f"{name} needs the size of a host")
    hint = suggestion(name, (measure.key for measure in measures))
    raise InputError(f"these matches have no figure named '{name}'{hint}")


def _declared(figure: Figure) -> Measure:
    def amount(score: Score) -> float:
        return score.figures.get(figure.key, 0)

    if figure.is_rate:
        kills = KILLS_COUNTED.amount
        return Measure(figure.key, figure.title, amount, base=kills, style="share", counts_cases=True)
    return Measure(
        figure.key,
        f"{figure.title}, %" if figure.form == "flag" else figure.title,
        amount,
        style="time" if figure.form == "time" else "number",
        counts_cases=not figure.is_pacing,
        is_pacing=figure.is_pacing,
    )


def _count(length: int, name: str) -> Measure:
    def amount(score: Score) -> float:
        return score.accolades.get(length, 0)

    return Measure(
        f"count_{length}", f"{name} a match", amount, counts_cases=True, is_main=False, length=length
    )


def _economy(members: Sequence[Member]) -> Iterator[Measure]:
    """A minute, a match and in each phase, for matches that have loot."""
    matches = [member.match for member in members if member.match.loot.drops]
    tags = {path: tag for match in reversed(matches) for path, tag in named_phases(match).items()}
    tags = dict(islice(tags.items(), MAX_PACED_PHASES))
    depth = shared_depth(tags.values())
    for key, title in QUANTITIES.items() if matches else ():
        whole = partial(_of_economy, key, ())
        yield Measure(f"{key}_per_minute", f"{title} a minute", whole, "drops", lambda score: score.minutes)
        # The drops of a match are `born`.
        if key != "drops":
            yield Measure(key, title, whole, "drops", is_main=False)
        for path, tag in tags.items():
            name = f"{title} in {without_root(tag, depth)}"
            yield Measure(f"{key}_in.{tag}", name, partial(_of_economy, key, path), "drops", is_main=False)


def _of_economy(key: str, phase: TagPath, score: Score) -> float:
    return score.economy.get((key, phase), 0)


def _sizes(host_bytes: int) -> list[Measure]:
    size = partial(Measure, source="pool", style="bytes", is_main=False)
    return [
        size("peak_bytes", "Peak bytes", lambda score: score.peak_hosts * host_bytes, is_peak=True),
        size("mean_idle_bytes", "Mean idle bytes", lambda score: score.pool.mean_idle * host_bytes),
    ]
