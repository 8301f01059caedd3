"""The pool settings that the lab tries, and what any advice on them rests on."""

from debugger.model.basics.limits import MAX_PREWARM

LIFE_SPANS = (0, 1, 2, 3, 5, 7.5, 10, 12.5, 15, 20, 25, 30, 35, 40, 50, 60, 90, 120, 180, 300)
MINIMUM_COUNT = 10
# The fields of PoolRules that the plugin's headers leave open.
ASSUMPTIONS = ("reuse", "release", "roll")
SHARED_LIFE_SPAN = (
    "Effects, sounds and projectiles probably share PoolIdleLifeSpan. Their hosts are not counted here."
)


def minimums_up_to(peak_busy: int) -> list[int]:
    """Round numbers from 0 to the most hosts ever busy, past which nothing changes."""
    step = max(1, -(-peak_busy // (MINIMUM_COUNT - 1)))
    # Rounded up to two significant digits.
    step += -step % 10 ** max(0, len(str(step)) - 2)
    return [step * place for place in range(MINIMUM_COUNT)]


def prewarms_up_to(peak_busy: int) -> list[int]:
    """None, about half of the most hosts ever busy, and all of them."""
    half = minimums_up_to(peak_busy)[MINIMUM_COUNT // 2]
    return sorted({0, *(min(hosts, peak_busy, MAX_PREWARM) for hosts in (half, peak_busy))})
