"""Unreal's FRandomStream, and the hash that seeds one stream for each purpose."""

from collections.abc import Iterator
from itertools import chain
from typing import Any, overload

import numpy as np

from debugger.model.basics.columns import Array, Ints

FRACTION_STEPS = 1 << 23
_MASK_32 = (1 << 32) - 1
_MASK_64 = (1 << 64) - 1
_FACTOR = 196314165
_INCREMENT = 907633515
_BLOCK = 2_048


def next_state(state: Ints) -> Ints:
    """A stream's state after one more draw."""
    return (state * _FACTOR + _INCREMENT) & _MASK_32


def states_after(seeds: Array, draws: Array) -> Array:
    """The state of each seed's stream after its number of draws, without making them one by one."""
    powers = np.full(draws.max(initial=0) + 1, _FACTOR, np.uint64)
    powers[0] = 1
    powers = powers.cumprod()
    increments = (powers.cumsum() - powers) * _INCREMENT
    states: Array = (seeds * powers[draws] + increments[draws]) & _MASK_32
    return states


@overload
def fraction_of(state: int) -> float: ...
@overload
def fraction_of(state: Array) -> Array: ...
def fraction_of(state: int | Array) -> float | Array:
    """What the draw that led to this state gave, from 0 up to but not including 1."""
    return (state >> 9) / FRACTION_STEPS


def mixed_seed(seed: int, first: Any, second: Any = 0, third: Any = 0, fourth: Any = 0) -> Any:
    """A 32-bit seed in which every bit depends on every argument. Given uint64 columns, a column of seeds.

    The stream is linear, so seeds that follow each other would give rolls in stripes.
    """
    value = (
        ((seed + 1) * 0x9E3779B97F4A7C15 & _MASK_64)
        + first * 0xD1B54A32D192ED03
        + second * 0xAEF17502108EF2D9
        + third * 0xDB4F0B9175AE2165
        + fourth * 0xBBE0563303A4615F
    ) & _MASK_64
    value = (value ^ value >> 32) * 0xD6E8FEB86659FD93 & _MASK_64
    return ((value ^ value >> 32) * 0xD6E8FEB86659FD93 & _MASK_64) >> 32


class RandomStream:
    __slots__ = ("state",)

    def __init__(self, seed: int) -> None:
        self.state = seed & _MASK_32

    def fraction(self) -> float:
        self.state = state = next_state(self.state)
        return fraction_of(state)


def fractions(seed: int) -> Iterator[float]:
    """Every draw of the seed's stream. They are made in blocks, which is quicker when there are thousands."""
    return chain.from_iterable(_blocks(seed & _MASK_32))


def _blocks(state: int) -> Iterator[list[float]]:
    while True:
        states = states_after(np.array([state], np.uint64), np.arange(1, _BLOCK + 1))
        yield fraction_of(states).tolist()
        state = states.item(-1)
