"""One measured figure, and ways to take it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from time import perf_counter


@dataclass(frozen=True)
class Figure:
    """The target is met when `value` is at most `limit` times `baseline`."""

    name: str
    value: float
    baseline_name: str
    baseline: float
    limit: float
    unit: str = "ms"

    @property
    def ratio(self) -> float:
        return self.value / self.baseline


def milliseconds(run: Callable[[], object]) -> float:
    started = perf_counter()
    run()
    return (perf_counter() - started) * 1000


def best_of(times: int, run: Callable[[], object]) -> float:
    """In milliseconds. The least is the run that other programs disturbed least."""
    return min(milliseconds(run) for _ in range(times))


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[min(len(values) - 1, int(share * len(values)))]
