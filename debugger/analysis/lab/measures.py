"""The figures that the lab reports, and how each is written."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from debugger.analysis.lab.population import Member
from debugger.analysis.lab.scores import Score
from debugger.analysis.lab.statistics import Estimate, estimate, examples
from debugger.analysis.systems.registry import figures_of
from debugger.analysis.systems.system import Figure
from debugger.model.basics.wording import number
from debugger.model.engine.flow.accolades import display_name


@dataclass(frozen=True)
class Measure:
    # Its name in JSON and CSV.
    key: str
    title: str
    amount: Callable[[Score], float]
    # Over many matches: a share of all their kills, a mean a match, or the largest.
    kind: Literal["rate", "mean", "peak"] = "mean"
    is_pacing: bool = False

    def over(self, scores: Sequence[Score]) -> Estimate:
        if self.kind == "peak":
            return Estimate(max(map(self.amount, scores)))
        return estimate(*self._parts(scores))

    def examples(self, scores: Sequence[Score]) -> dict[str, tuple[int, float]]:
        return examples(*self._parts(scores))

    def text(self, value: float) -> str:
        if self.kind == "rate":
            return percent(value)
        # The mean of a counter that is 0 or 1 needs its second decimal.
        return number(value, 2 if self.is_pacing and abs(value) < 1 else 1)

    def _parts(self, scores: Sequence[Score]) -> tuple[list[float], list[int]]:
        return list(map(self.amount, scores)), [s.kills if self.kind == "rate" else 1 for s in scores]


KILLS_COUNTED = Measure("kills", "Kills", lambda score: score.kills)
LOOT_MEASURES = (
    Measure("created", "Hosts created", lambda score: score.pool.totals.created),
    Measure("mean_idle", "Mean idle", lambda score: score.pool.mean_idle),
    Measure("worst_tick_created", "Worst tick", lambda score: score.pool.worst_tick, "peak"),
    Measure("peak_busy", "Peak busy", lambda score: score.pool.totals.peak_busy, "peak"),
    Measure("born", "Loot born", lambda score: score.loot.born),
    Measure("collected", "Collected", lambda score: score.loot.collected),
    Measure("expired", "Expired", lambda score: score.loot.expired),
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
    return f"{100 * rate:.1f}%"


def interval_text(found: Estimate, text: Callable[[float], str]) -> str:
    if found.low is None or found.high is None:
        return ""
    return f"{text(found.low).removesuffix('%')}–{text(found.high)}"


def with_interval(found: Estimate, text: Callable[[float], str]) -> str:
    ends = interval_text(found, text)
    return f"{text(found.mean)} ({ends})" if ends else text(found.mean)


def byte_unit(size: float) -> tuple[int, str]:
    """The unit in which to write this many bytes: its size and its name."""
    units = (1 << 30, "GiB"), (1 << 20, "MiB"), (1 << 10, "KiB")
    return next((unit for unit in units if size >= unit[0]), (1, "B"))


def byte_size(size: float) -> str:
    unit, name = byte_unit(size)
    return f"{number(size / unit, 1)} {name}"


def measures_for(members: Sequence[Member]) -> list[Measure]:
    declared = {figure.key: figure for member in reversed(members) for figure in figures_of(member.match)}
    rates = [_declared(declared[f"rate_{length}"]) for length in accolade_names(members)]
    others = [_declared(figure) for figure in declared.values() if not figure.is_rate]
    return [*rates, KILLS_COUNTED, *LOOT_MEASURES, *others]


def _declared(figure: Figure) -> Measure:
    def amount(score: Score) -> float:
        return score.figures.get(figure.key, 0)

    return Measure(figure.key, figure.title, amount, "rate" if figure.is_rate else "mean", figure.is_pacing)
