"""Version 1 of the traffic generator. Its output is a promise: change it only under a new version.

It uses our own stream and plain arithmetic, and reads no tuning value.
"""

from bisect import bisect_right
from collections.abc import Generator, Iterator
from itertools import accumulate
from operator import attrgetter

from debugger.model.basics.randomness import RandomStream, mixed_seed
from debugger.model.document.fields import Vector
from debugger.model.document.inputs import AgentChange, Elimination
from debugger.model.document.traffic import Fights, Waves, kill_count
from debugger.model.engine.commands import GENERATED_AGENT_SLOT, GENERATED_KILL_SLOT, Command

# Above every written input's id.
FIRST_GENERATED_ID = 1 << 40
_FIRST_AGENT_ID = 1 << 41
_IDS_PER_WAVE_SET = 1 << 24

_FIGHTS, _SKILLS, _WAVES = -1, -2, -3
# Generated UIDs start above the small ones that people write.
_WRITTEN_UIDS = 1000
_ARENA_RADIUS = 4000
_LONGEST_BURST = 8
_KILLS_PER_SLICE = 300


def generating_fights(
    fights: Fights | None, players: tuple[str, ...], seed: int, rate: int
) -> Generator[None, None, list[Command]]:
    if fights is None or len(players) < 2:
        return []
    stream = RandomStream(mixed_seed(seed, _FIGHTS))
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
    x, y = stream.below(2 * _ARENA_RADIUS), stream.below(2 * _ARENA_RADIUS)
    return float(x - _ARENA_RADIUS), float(y - _ARENA_RADIUS), 0.0


def generate_agents(sets: tuple[Waves, ...], seed: int, rate: int) -> Iterator[tuple[Command, ...]]:
    """Each agent's inputs, one agent at a time."""
    uid = _WRITTEN_UIDS
    for place, waves in enumerate(sets):
        key = _FIRST_AGENT_ID + place * _IDS_PER_WAVE_SET
        for wave in range(waves.count if waves.size or waves.growth else 0):
            stream = RandomStream(mixed_seed(seed, _WAVES, place, wave))
            start = waves.start + wave * waves.every
            for _ in range(waves.size + wave * waves.growth):
                uid, key = uid + 1, key + 3
                yield _life(waves, stream, uid, key, start, rate)


def _life(
    waves: Waves, stream: RandomStream, uid: int, key: int, start: float, rate: int
) -> tuple[Command, ...]:
    x, y, _ = spot = _spot(stream)
    pace = waves.speed / (abs(x) + abs(y) + 1)
    inward = (float(int(-x * pace)), float(int(-y * pace)), 0.0)
    born = start + stream.fraction()
    life = stream.between(*waves.life)
    appear = AgentChange(
        uid, waves.kind, "Appearing", spot, event_receiver=waves.event_receiver, flow_field=waves.flow_field
    )
    attack = AgentChange(uid, waves.kind, "Attacking", velocity=inward)
    die = AgentChange(uid, waves.kind)
    return (
        Command(int(born * rate + 0.5), GENERATED_AGENT_SLOT, key, appear),
        Command(int((born + min(0.5, life / 2)) * rate + 0.5), GENERATED_AGENT_SLOT, key + 1, attack),
        Command(int((born + life) * rate + 0.5), GENERATED_AGENT_SLOT, key + 2, die),
    )
