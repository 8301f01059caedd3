"""The eliminations of generated traffic. They are a promise: change them only under a new version.

They come from our own stream and plain arithmetic, and read no tuning value.
"""

from array import array
from bisect import bisect_right
from collections.abc import Generator, Iterator
from itertools import accumulate, count, islice

import numpy as np

from debugger.model.basics.columns import Array, column
from debugger.model.basics.randomness import RandomStream, fractions, mixed_seed
from debugger.model.basics.work import ITEMS_PER_SLICE
from debugger.model.document.inputs import Elimination
from debugger.model.document.traffic import Fights, kill_count
from debugger.model.engine.commands import GENERATED_KILL_SLOT, Command

# Above every written input's id.
FIRST_GENERATED_ID = 1 << 40

_FIGHTS = -1
_SKILLS = -2
ARENA_RADIUS = 4000
_LONGEST_BURST = 8
# The victim, the killer's X and Y, and the victim's X and Y.
_DRAWS_PER_KILL = 5


def generating_fights(
    fights: Fights | None, players: tuple[str, ...], seed: int, rate: int
) -> Generator[None, None, list[Command]]:
    """The eliminations in time order. Their keys follow the order in which they were drawn."""
    if fights is None or len(players) < 2:
        return []
    killers, seconds, draws = yield from _drawing(fights, len(players), seed)
    ticks = (seconds * rate + 0.5).astype(np.int64)
    victims = (killers + 1 + (draws[:, 0] * (len(players) - 1)).astype(np.int64)) % len(players)
    spots = np.floor(draws[:, 1:] * (2 * ARENA_RADIUS)) - ARENA_RADIUS
    order = ticks.argsort(kind="stable")
    kills: list[Command] = []
    for start in range(0, len(order), ITEMS_PER_SLICE):
        rows = order[start : start + ITEMS_PER_SLICE]
        columns = (each[rows].tolist() for each in (ticks, killers, victims, *spots.T))
        for row, tick, killer, victim, killer_x, killer_y, x, y in zip(rows.tolist(), *columns, strict=True):
            kill = Elimination(
                players[killer], players[victim], (), (), (killer_x, killer_y, 0.0), (x, y, 0.0)
            )
            kills.append(Command(tick, GENERATED_KILL_SLOT, FIRST_GENERATED_ID + row, kill))
        yield
    return kills


def _drawing(fights: Fights, players: int, seed: int) -> Generator[None, None, tuple[Array, Array, Array]]:
    """For each elimination, burst after burst: its killer's place, its time, and its row of further draws."""
    stream = fractions(mixed_seed(seed, _FIGHTS))
    skills = list(accumulate(skill_of(fights, seed, place) for place in range(players)))
    wanted = kill_count(fights)
    killers: list[int] = []
    seconds: list[float] = []
    # A list would keep an object for each of a million draws.
    draws = array("d")
    for burst in count(1):
        if len(killers) >= wanted:
            break
        killer = bisect_right(skills, next(stream) * skills[-1], hi=players - 1)
        times = _burst(fights, stream)
        killers += [killer] * len(times)
        seconds += times
        draws.extend(islice(stream, _DRAWS_PER_KILL * len(times)))
        if burst % ITEMS_PER_SLICE == 0:
            yield
    rows = np.array(draws).reshape(-1, _DRAWS_PER_KILL)
    return column(killers[:wanted]), np.array(seconds[:wanted]), rows[:wanted]


def skill_of(fights: Fights, seed: int, place: int) -> float:
    """How often the player at this place is the killer, relative to the others."""
    luck = RandomStream(mixed_seed(seed, _SKILLS, place)).fraction()
    return 1 - fights.skill_spread + fights.skill_spread * 3 * luck * luck


def _burst(fights: Fights, stream: Iterator[float]) -> list[float]:
    times = [fights.start + (fights.end - fights.start) * next(stream)]
    while len(times) < _LONGEST_BURST and next(stream) < fights.burstiness:
        # A product of two draws has many short gaps and a long tail, with no call to libm.
        gap = fights.burst_gap * (0.1 + 3.6 * next(stream) * next(stream))
        if times[-1] + gap > fights.end:
            break
        times.append(times[-1] + gap)
    return times
