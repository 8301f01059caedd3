"""The few figures that a tuner watches, in the baseline and now."""

from collections import Counter
from typing import NamedTuple

from debugger.analysis.describe import accolade_name
from debugger.analysis.timeline.lanes import Lanes
from debugger.model.engine.summary import reuse_rate
from debugger.model.recording.recording import Recording


class Reading(NamedTuple):
    name: str
    was: float
    now: float
    decimals: int = 0
    is_loot: bool = False


def readings(baseline: Recording, recording: Recording) -> list[Reading]:
    tags = {**baseline.match.chains.tags, **recording.match.chains.tags}
    was, now = _awarded(baseline), _awarded(recording)
    found = [Reading(accolade_name(recording, tags[n]), was[n], now[n]) for n in sorted(tags) if n > 1]
    if baseline.loot.final.requested or recording.loot.final.requested:
        pairs = zip(_pool_figures(baseline), _pool_figures(recording), strict=True)
        found += [Reading(name, old, new, decimals, True) for (name, old, decimals), (_, new, _) in pairs]
    return found


def _awarded(recording: Recording) -> Counter[int]:
    lengths = recording.derived(Lanes).lengths
    return Counter({length: lengths[length] for length in recording.match.chains.tags})


def _pool_figures(recording: Recording) -> list[tuple[str, float, int]]:
    final = recording.loot.final
    return [
        ("Hosts created", final.pool.created, 0),
        ("Mean idle", final.pool.idle_host_ticks(final.tick) / max(1, final.tick + 1), 1),
        ("Reuse %", 100 * (reuse_rate(final.pool) or 0), 0),
    ]
