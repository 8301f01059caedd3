"""Version 2 of the generated fights. Its output is a promise: change it only under a new version.

It starts from version 1's eliminations, here called draws, which follow from the seed alone. The game's
state only drops a draw or aims it at other players.
"""

from bisect import bisect_right
from itertools import accumulate

from msgspec.structs import replace

from debugger.model.basics.randomness import RandomStream, mixed_seed
from debugger.model.document.inputs import Elimination
from debugger.model.document.traffic import Fights
from debugger.model.engine.flow.context import FlowContext
from debugger.model.engine.flow.state import FlowState
from debugger.model.engine.generator import skill_of

# Keeps this stream apart from the generator's and the observers'.
_AIMING = -4


class Aiming:
    def __init__(self, context: FlowContext, fights: Fights) -> None:
        match = context.rules
        self._context = context
        self._seed = match.seed
        self._during = fights.during
        self._skills = {name: skill_of(fights, match.seed, place) for place, name in enumerate(match.players)}
        self._teams = {name: team for team, members in match.scoring.teams.items() for name in members}

    def aimed(self, draw: Elimination, key: int, state: FlowState) -> Elimination | None:
        """The elimination that the draw with this key becomes, or None if there can be no fight now."""
        if not state.allows(self._during):
            return None
        stream = RandomStream(mixed_seed(self._seed, _AIMING, key))
        killer_roll = stream.fraction()
        target_roll = stream.fraction()
        killer = draw.instigator
        if killer is None or killer in state.dead:
            killer = self._living_killer(killer_roll, state)
        if killer is None:
            return None
        target = draw.target
        if target is None or not self._can_fight(killer, target, state):
            self._count_search()
            enemies = [name for name in self._skills if self._can_fight(killer, name, state)]
            if not enemies:
                return None
            target = enemies[int(target_roll * len(enemies))]
        return replace(draw, instigator=killer, target=target)

    def _living_killer(self, roll: float, state: FlowState) -> str | None:
        self._count_search()
        living = [name for name in self._skills if name not in state.dead]
        if not living:
            return None
        skills = list(accumulate(self._skills[name] for name in living))
        return living[min(bisect_right(skills, roll * skills[-1]), len(living) - 1)]

    def _count_search(self) -> None:
        self._context.count_steps(len(self._skills) // 4, "very long fights among very many players")

    def _can_fight(self, killer: str, target: str, state: FlowState) -> bool:
        team = self._teams.get(killer)
        is_teammate = team is not None and team == self._teams.get(target)
        return target != killer and not is_teammate and target not in state.dead
