"""The few figures that a tuner watches, in the baseline and now."""

from typing import NamedTuple

from debugger.analysis.systems.pacing import CUT_SHORT
from debugger.analysis.systems.registry import figures_of
from debugger.analysis.systems.system import IN_SECONDS, Figure, flow_run_of
from debugger.model.basics.wording import clock
from debugger.model.engine.summary import reuse_rate
from debugger.model.recording.recording import Recording, reads_flow_only


class Reading(NamedTuple):
    name: str
    was: float
    now: float
    decimals: int = 0
    is_loot: bool = False
    is_time: bool = False

    def text(self, value: float) -> str:
        """One of its values, or their difference."""
        return clock(round(value, self.decimals)) if self.is_time else f"{value:,.{self.decimals}f}"


def readings(baseline: Recording, recording: Recording) -> list[Reading]:
    """A figure that only one of the two has is 0 in the other."""
    old = baseline.derived(figure_values)
    new = recording.derived(figure_values)
    found = []
    for key, (figure, _) in (new | old).items():
        was, now = (values[key][1] if key in values else 0 for values in (old, new))
        if was != now or not figure.is_detail or (key == CUT_SHORT and now):
            name = figure.title.removesuffix(IN_SECONDS)
            found.append(Reading(name, was, now, figure.decimals, is_time=figure.is_time))
    if baseline.loot.final.requested or recording.loot.final.requested:
        pairs = zip(_pool_figures(baseline), _pool_figures(recording), strict=True)
        found += [Reading(name, was, now, decimals, True) for (name, was, decimals), (_, now, _) in pairs]
    return found


def _pool_figures(recording: Recording) -> list[tuple[str, float, int]]:
    final = recording.loot.final
    return [
        ("Hosts created", final.pool.created, 0),
        ("Mean idle", final.pool.idle_host_ticks / max(1, final.tick + 1), 1),
        ("Reuse %", 100 * (reuse_rate(final.pool, final.run.pool.prewarm) or 0), 0),
    ]


@reads_flow_only
def figure_values(recording: Recording) -> dict[str, tuple[Figure, float]]:
    """Every figure that the systems declare, by its key. Use `recording.derived(figure_values)`."""
    run = flow_run_of(recording)
    return {figure.key: (figure, figure.read(run)) for figure in figures_of(recording.match)}
