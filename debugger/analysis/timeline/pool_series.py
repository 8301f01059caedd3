"""The pool over a stretch of time, merged into as many bins as there is room to draw."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from debugger.model.recording.loot_track import LootTrack
from debugger.model.recording.tracks import Array


class PoolBins(NamedTuple):
    # One more edge than bins. A bin holds its peak, so no spike is lost.
    edges: Array
    busy: Array
    total: Array
    created: Array
    trimmed: Array


class Burst(NamedTuple):
    """So many hosts were created, or trimmed, from tick `start` up to but not including `end`."""

    start: int
    end: int
    hosts: int


def bursts(edges: Array, counts: Array, room: Callable[[int], float]) -> list[Burst]:
    """Bins added up, cut only at the longest quiet stretches, so that a wave is never split from itself.

    They are cut as finely as leaves each burst the `room`, in ticks, that its count needs before the next.
    """
    places = np.flatnonzero(counts)
    gaps = np.diff(places)
    found: list[Burst] = []
    for longest_joined in sorted({1, *gaps.tolist()}) if len(places) else ():
        cuts = np.flatnonzero(gaps > longest_joined)
        firsts = places[np.append(0, cuts + 1)]
        lasts = places[np.append(cuts, -1)]
        hosts = np.add.reduceat(counts, firsts)
        found = list(map(Burst, edges[firsts].tolist(), edges[lasts + 1].tolist(), hosts.tolist()))
        if all(one.start + room(one.hosts) <= following.start for one, following in pairwise(found)):
            break
    return found


def pool_bins(track: LootTrack, start: float, end: float, most_bins: int) -> PoolBins:
    """The pool from tick `start` to `end`, in about `most_bins` bins or fewer."""
    size = max(1, math.ceil((end - start) / most_bins))
    # Edges at multiples of the size keep the shape still while the view pans.
    edges = np.arange(int(start) // size * size, int(end) + size + 1, size, dtype=np.int32)
    ticks = track.pool["tick"]
    bounds = ticks.searchsorted(edges)
    first = int(bounds[0])
    before = track.pool[first - 1 : first] if first else np.zeros(1, track.pool.dtype)
    rows = np.concatenate([before, track.pool[first : bounds[-1]]])
    bounds = bounds - first
    # Row `bounds[i]` is now the last before bin i. It counts unless the bin's first tick replaces it.
    following = np.minimum(bounds[:-1] + 1, len(rows) - 1)
    has_rows = bounds[1:] > bounds[:-1]
    opening = np.where(has_rows & (rows["tick"][following] == edges[:-1]), following, bounds[:-1])

    def peaks(values: Array) -> Array:
        inside = np.maximum.reduceat(np.append(values, 0), bounds[:-1] + 1)
        result: Array = np.maximum(values[opening], np.where(has_rows, inside, 0))
        return result

    counts = (np.diff(rows[name][bounds]) for name in ("created", "trimmed"))
    return PoolBins(edges, peaks(rows["busy"]), peaks(rows["busy"] + rows["idle"]), *counts)
