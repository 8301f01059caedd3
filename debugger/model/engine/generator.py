"""The eliminations of generated traffic. They are a promise: change them only under a new version.

They come from our own stream and plain arithmetic, and read no tuning value.
"""

from bisect import bisect_right
from collections.abc import Generator
from itertools import accumulate
from operator import attrgetter

from debugger.model.basics.randomness import LongStream, RandomStream, mixed_seed
from debugger.model.document.fields import Vector
from debugger.model.document.inputs import Elimination
from debugger.model.document.traffic import Fights, kill_count
from debugger.model.engine.commands import GENERATED_KILL_SLOT, Command

# Above every written input's id.
FIRST_GENERATED_ID = 1 << 40

_FIGHTS = -1
_SKILLS = -2
ARENA_RADIUS = 4000
_LONGEST_BURST = 8
_KILLS_PER_SLICE = 300


def generating_fights(
    fights: Fights | None, players: tuple[str, ...], seed: int, rate: int
) -> Generator[None, None, list[Command]]:
    if fights is None or len(players) < 2:
        return []
    stream = LongStream(mixed_seed(seed, _FIGHTS))
    skills = list(accumulate(skill_of(fights, seed, place) for place in range(len(players))))
    wanted = kill_count(fights)
    kills: list[Command] = []
    while len(kills) < wanted:
        killer = min(bisect_right(skills, stream.fraction() * skills[-1]), len(players) - 1)
        for seconds in _burst(fights, stream)[: wanted - len(kills)]:
            victim = (killer + 1 + stream.below(len(players) - 1)) % len(players)
            kill = Elimination(players[killer], players[victim], (), (), _spot(stream), _spot(stream))
            key = FIRST_GENERATED_ID + len(kills)
            kills.append(Command(int(seconds * rate + 0.5), GENERATED_KILL_SLOT, key, kill))
            if len(kills) % _KILLS_PER_SLICE == 0:
                yield
    return sorted(kills, key=attrgetter("tick"))


def skill_of(fights: Fights, seed: int, place: int) -> float:
    """How often the player at this place is the killer, relative to the others."""
    luck = RandomStream(mixed_seed(seed, _SKILLS, place)).fraction()
    return 1 - fights.skill_spread + fights.skill_spread * 3 * luck * luck


def _burst(fights: Fights, stream: RandomStream) -> list[float]:
    times = [stream.between(fights.start, fights.end)]
    while len(times) < _LONGEST_BURST and stream.fraction() < fights.burstiness:
        # A product of two draws has many short gaps and a long tail, with no call to libm.
        gap = fights.burst_gap * (0.1 + 3.6 * stream.fraction() * stream.fraction())
        if times[-1] + gap > fights.end:
            break
        times.append(times[-1] + gap)
    return times


def _spot(stream: RandomStream) -> Vector:
    x = stream.below(2 * ARENA_RADIUS)
    y = stream.below(2 * ARENA_RADIUS)
    return float(x - ARENA_RADIUS), float(y - ARENA_RADIUS), 0.0
