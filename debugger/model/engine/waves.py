"""Generated waves, as columns. Their inputs are a promise: change them only under a new version.

They come from our own stream and plain arithmetic, and read no tuning value.
"""

from collections.abc import Collection, Iterator

import numpy as np

from debugger.model.basics.columns import Array, spread
from debugger.model.basics.randomness import fraction_of, mixed_seed, next_state, states_after
from debugger.model.document.inputs import AgentChange, AgentState
from debugger.model.document.traffic import WAVE_STATES, Waves, agent_count
from debugger.model.engine.commands import GENERATED_AGENT_SLOT, Command
from debugger.model.engine.generator import ARENA_RADIUS

# Generated UIDs start above the small ones that people write.
FIRST_GENERATED_UID = 1001
_FIRST_AGENT_ID = 1 << 41
_IDS_PER_WAVE_SET = 1 << 24
_WAVES = -3
_DRAWS_PER_AGENT = 4
_INPUTS_PER_AGENT = len(WAVE_STATES)


class GeneratedAgents:
    """The waves' inputs in order. Each is a row of the columns, and becomes a command when asked for."""

    def __init__(self, sets: tuple[Waves, ...] = (), seed: int = 0, rate: int = 1) -> None:
        self._sets = sets
        # Each kind and state that an input can have.
        self.roles: list[tuple[str, AgentState]] = [(s.kind, state) for s in sets for state in WAVE_STATES]
        drawn = [_draw(waves, place, seed, rate) for place, waves in enumerate(sets or (Waves(count=0),))]
        self._spots, ticks, keys, roles = map(np.concatenate, zip(*drawn, strict=True))
        order = ticks.argsort(kind="stable")
        self.ticks: Array = ticks[order]
        self.keys: Array = keys[order]
        self.uids: Array = (FIRST_GENERATED_UID + order // _INPUTS_PER_AGENT).astype(np.int32)
        # Each input's place in `roles`.
        self.role: Array = roles[order]

    def __len__(self) -> int:
        return len(self.ticks)

    def __iter__(self) -> Iterator[Command]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, place: int) -> Command:
        change = self._change(self.uids.item(place), self.role.item(place))
        return Command(self.ticks.item(place), GENERATED_AGENT_SLOT, self.keys.item(place), change)

    def places_of(self, roles: Collection[tuple[str, str]]) -> Array:
        """The places of the inputs that have one of these kinds and states."""
        return np.flatnonzero(np.array([role in roles for role in self.roles], bool)[self.role])

    def _change(self, uid: int, role: int) -> AgentChange:
        """An agent appears on its spot, then walks towards the middle, and dies."""
        waves = self._sets[role // _INPUTS_PER_AGENT]
        kind, state = self.roles[role]
        if state == "Dying":
            return AgentChange(uid, kind)
        x, y = map(float, self._spots[uid - FIRST_GENERATED_UID].tolist())
        if state == "Appearing":
            spot = (x, y, 0.0)
            return AgentChange(
                uid, kind, state, spot, event_receiver=waves.event_receiver, flow_field=waves.flow_field
            )
        pace = waves.speed / (abs(x) + abs(y) + 1)
        return AgentChange(uid, kind, state, velocity=(float(int(-x * pace)), float(int(-y * pace)), 0.0))


def _draw(waves: Waves, place: int, seed: int, rate: int) -> tuple[Array, Array, Array, Array]:
    """One set of waves, agent after agent: their spots, and their inputs' ticks, keys and roles."""
    count = agent_count(waves)
    wave, member = spread(waves.size + np.arange(waves.count if count else 0) * waves.growth)
    # Each wave has one stream, from which its agents draw in turn.
    names = (np.broadcast_to(name, len(wave)).astype(np.uint64) for name in (_WAVES, place, wave))
    state = states_after(mixed_seed(seed, *names), member * _DRAWS_PER_AGENT)
    x, y, lateness, luck = (fraction_of(state := next_state(state)) for _ in range(_DRAWS_PER_AGENT))
    spots = (np.stack([x, y], axis=1) * (2 * ARENA_RADIUS)).astype(np.int16) - ARENA_RADIUS
    born = waves.start + wave * waves.every + lateness
    shortest, longest = waves.life
    life = shortest + (longest - shortest) * luck
    seconds = np.stack([born, born + np.minimum(0.5, life / 2), born + life], axis=1).ravel()
    keys = _FIRST_AGENT_ID + place * _IDS_PER_WAVE_SET + _INPUTS_PER_AGENT + np.arange(len(seconds))
    roles = np.tile(place * _INPUTS_PER_AGENT + np.arange(_INPUTS_PER_AGENT, dtype=np.int32), count)
    return spots, (seconds * rate + 0.5).astype(np.int64), keys, roles
