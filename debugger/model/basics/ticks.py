"""Seconds to ticks, exactly, on the decimal as written."""

import math
from fractions import Fraction
from functools import lru_cache

# Farther than this from a half, float error cannot change which tick is nearest.
_SAFE_MARGIN = 1e-4


@lru_cache(maxsize=4096)
def exact(number: float) -> Fraction:
    """The shortest decimal that reads back as `number`: what the user typed."""
    return Fraction(str(number))


def nearest_tick(seconds: float, rate: int) -> int:
    """The tick on which an input lands, halves up."""
    shifted = seconds * rate + 0.5
    tick = math.floor(shifted)
    if _SAFE_MARGIN < shifted - tick < 1 - _SAFE_MARGIN:
        return tick
    return math.floor(exact(seconds) * rate + Fraction(1, 2))


@lru_cache(maxsize=4096)
def length_in_ticks(seconds: float, rate: int) -> int:
    """The ticks that a duration or a delay takes, rounded up."""
    return math.ceil(exact(seconds) * rate)


@lru_cache(maxsize=4096)
def longest_gap(limit: float, rate: int) -> int:
    """The longest whole number of ticks that is still within `limit` seconds."""
    return math.floor(exact(limit) * rate)


def seconds_at(tick: int, rate: int) -> float:
    """A short decimal for `tick` that gives the same tick as an input's time and as a length."""
    return tick * 10_000 // rate / 10_000
