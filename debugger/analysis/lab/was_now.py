"""The few figures that a tuner watches, in the baseline and now."""

from typing import NamedTuple

from debugger.analysis.systems.registry import figures_of
from debugger.analysis.systems.system import flow_run_of
from debugger.model.engine.summary import reuse_rate
from debugger.model.recording.recording import Recording


class Reading(NamedTuple):
    name: str
    was: float
    now: float
    decimals: int = 0
    is_loot: bool = False


def readings(baseline: Recording, recording: Recording) -> list[Reading]:
    figures = {f.key: f for each in (baseline, recording) for f in figures_of(each.match)}
    was = baseline.derived(_figure_values)
    now = recording.derived(_figure_values)
    found = [Reading(f.title, was.get(key, 0), now.get(key, 0), f.decimals) for key, f in figures.items()]
    if baseline.loot.final.requested or recording.loot.final.requested:
        pairs = zip(_pool_figures(baseline), _pool_figures(recording), strict=True)
        found += [Reading(name, old, new, decimals, True) for (name, old, decimals), (_, new, _) in pairs]
    return found


def _pool_figures(recording: Recording) -> list[tuple[str, float, int]]:
    final = recording.loot.final
    return [
        ("Hosts created", final.pool.created, 0),
        ("Mean idle", final.pool.idle_host_ticks(final.tick) / max(1, final.tick + 1), 1),
        ("Reuse %", 100 * (reuse_rate(final.pool) or 0), 0),
    ]


def _figure_values(recording: Recording) -> dict[str, float]:
    run = flow_run_of(recording)
    return {figure.key: figure.read(run) for figure in figures_of(recording.match)}
