"""Version 2 of the generated fights. Its output is a promise: change it only under a new version.

It starts from version 1's eliminations, here called draws, which follow from the seed alone. The game's
state only drops a draw or aims it at other players.
"""

from bisect import bisect_right
from collections.abc import Collection
from itertools import accumulate, filterfalse

from msgspec.structs import replace

from debugger.model.basics.randomness import RandomStream, mixed_seed
from debugger.model.document.inputs import Elimination
from debugger.model.document.traffic import Fights
from debugger.model.engine.flow.context import FlowContext
from debugger.model.engine.flow.state import FlowState
from debugger.model.engine.generator import skill_of

# Keeps this stream apart from the generator's and the observers'.
_AIMING = -4
_STEPS_TO_AIM = 9


class Aiming:
    def __init__(self, context: FlowContext, fights: Fights) -> None:
        match = context.rules
        self._context = context
        self._seed = match.seed
        self._during = fights.during
        self._skills = {name: skill_of(fights, match.seed, place) for place, name in enumerate(match.players)}
        self._teams = {name: team for team in map(set, match.scoring.teams.values()) for name in team}

    def aimed(self, draw: Elimination, key: int, state: FlowState) -> Elimination | None:
        """The elimination that the draw with this key becomes, or None if there can be no fight now."""
        if not self._context.active.allows(self._during):
            return None
        killer = draw.instigator
        target = draw.target
        assert killer is not None and target is not None
        if killer not in state.dead and self._can_fight(killer, target, state):
            return draw
        stream = RandomStream(mixed_seed(self._seed, _AIMING, key))
        killer_roll = stream.fraction()
        target_roll = stream.fraction()
        if killer in state.dead:
            killer = self._living_killer(killer_roll, state)
        if killer is None:
            return None
        if not self._can_fight(killer, target, state):
            enemies = list(filterfalse(self._side_of(killer).__contains__, self._living(state)))
            if not enemies:
                return None
            target = enemies[int(target_roll * len(enemies))]
        return replace(draw, instigator=killer, target=target)

    def _living_killer(self, roll: float, state: FlowState) -> str | None:
        living = self._living(state)
        if not living:
            return None
        skills = list(accumulate(map(self._skills.__getitem__, living)))
        return living[min(bisect_right(skills, roll * skills[-1]), len(living) - 1)]

    def _living(self, state: FlowState) -> list[str]:
        steps = _STEPS_TO_AIM + len(self._skills) // 4
        self._context.count_steps(steps, "very long fights among very many players")
        return list(filterfalse(state.dead.__contains__, self._skills))

    def _side_of(self, player: str) -> Collection[str]:
        """The player and their teammates."""
        return self._teams.get(player, (player,))

    def _can_fight(self, killer: str, target: str, state: FlowState) -> bool:
        return target not in self._side_of(killer) and target not in state.dead
