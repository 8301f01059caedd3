"""Unreal's FRandomStream, and the hash that seeds one stream for each purpose."""

FRACTION_STEPS = 1 << 23
_MASK_64 = (1 << 64) - 1


def next_state(state: int) -> int:
    return (state * 196314165 + 907633515) & 0xFFFFFFFF


def fraction_of(state: int) -> float:
    return (state >> 9) / FRACTION_STEPS


def mixed_seed(seed: int, first: int, second: int = 0, third: int = 0, fourth: int = 0) -> int:
    """A 32-bit seed in which every bit depends on every argument.

    The stream is linear, so seeds that follow each other would give rolls in stripes.
    """
    value = (
        (seed + 1) * 0x9E3779B97F4A7C15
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
        self.state = seed & 0xFFFFFFFF

    def fraction(self) -> float:
        self.state = state = next_state(self.state)
        return fraction_of(state)

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self.fraction()

    def below(self, count: int) -> int:
        return int(self.fraction() * count)
