"""Means over matches, with intervals from resampling whole matches.

Kills within a match share its players and its map, so they are not independent; matches are.
"""

import math
from functools import lru_cache

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike

from debugger.model.recording.tracks import Array

RESAMPLES = 1_000
_ENOUGH_MATCHES = 10
_PERCENTILES = (2.5, 97.5)
# Were this many cases to be expected, none would be seen in 2.5% of samples.
_UNSEEN_CASES = -math.log(0.025)


class Estimate(Struct, frozen=True):
    mean: float
    # None for a single match.
    low: float | None = None
    high: float | None = None


def how_intervals(matches: int) -> str:
    """How the intervals were found, as the end of a sentence about the matches."""
    caveat = "" if matches >= _ENOUGH_MATCHES else ", too narrow from so few"
    return f"resampled whole for 95% intervals{caveat}"


def ratio(amounts: ArrayLike, bases: ArrayLike) -> Array:
    """Nothing out of nothing is 0."""
    result: Array = np.divide(amounts, np.where(np.equal(bases, 0), 1, bases))
    return result


def estimate(amounts: ArrayLike, bases: ArrayLike, are_cases: bool = False) -> Estimate:
    """All matches' amounts over all their bases, such as doubles over kills. Bases of 1 give a plain mean."""
    tops = np.asarray(amounts, float)
    bottoms = np.asarray(bases, float)
    mean = float(ratio(tops.sum(), bottoms.sum()))
    if len(tops) < 2:
        return Estimate(mean)
    low, high = interval(tops, bottoms, are_cases)
    return Estimate(mean, float(low), float(high))


def interval(amounts: Array, bases: Array, are_cases: bool = False) -> Array:
    """Low and high ends. Each row is a match, and each column, if there are any, a figure.

    Resampling cannot invent a case that no match has. So where the amounts are cases, such as accolades, and
    there is none, the high end is Poisson's.
    """
    draws = _draws(len(amounts))
    ends: Array = np.percentile(ratio(draws @ amounts, draws @ bases), _PERCENTILES, axis=0)
    if are_cases:
        unseen = _UNSEEN_CASES / np.maximum(bases.sum(axis=0), 1)
        ends[1] = np.where(amounts.any(axis=0), ends[1], unseen)
    return ends


def examples(amounts: ArrayLike, bases: ArrayLike) -> dict[str, tuple[int, float]]:
    """The place and value of the matches that best show what is behind a figure."""
    values = ratio(amounts, bases)
    typical = np.abs(values - ratio(np.sum(amounts), np.sum(bases))).argmin()
    places = {"typical": typical, "lowest": values.argmin(), "highest": values.argmax()}
    return {name: (int(place), float(values[place])) for name, place in places.items()}


@lru_cache(maxsize=2)
def _draws(matches: int) -> Array:
    """How often each resample holds each match. Seeded, so that a figure is the same every time."""
    picks = np.random.default_rng(matches).integers(matches, size=(RESAMPLES, matches))
    cells = picks + matches * np.arange(RESAMPLES)[:, None]
    return np.bincount(cells.ravel(), minlength=picks.size).reshape(picks.shape).astype(float)
