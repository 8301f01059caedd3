"""Where the agents and the loot are at one instant."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

import numpy as np

from debugger.analysis.describe import agent_name, asset_name
from debugger.analysis.timeline.hosts import Status, status_of
from debugger.analysis.timeline.subjects import EventSubject, HostSubject, Subject
from debugger.model.basics.columns import Array
from debugger.model.document.fields import Vector
from debugger.model.document.geometry import ORIGIN, compose
from debugger.model.engine.loot.events import DropKey
from debugger.model.engine.loot.records import Agent, Drop
from debugger.model.engine.loot.state import LootState
from debugger.model.recording.recording import Recording

# Of agents, and of drops. Past this an even sample is placed, since each takes a record of its own.
MAX_PLACED = 600


class AgentPlace(NamedTuple):
    agent: Agent
    position: Vector

    @property
    def subject(self) -> Subject:
        return EventSubject(self.agent.key)

    def text(self, recording: Recording) -> str:
        return f"{agent_name(recording, self.agent)}, {self.agent.state}, at {_vector(self.position)}"


class LootPlace(NamedTuple):
    """An item, or where a host that waits out its Delay will spawn one."""

    drop: Drop
    position: Vector
    status: Status
    # Where the agent that it follows is now.
    parent: Vector | None
    # None once the host has gone on to other work.
    host: int | None

    @property
    def origin(self) -> Vector:
        """Where SpawnOrigin was when it was requested. The entry's Transform is measured from there."""
        return self.drop.origin.translation

    @property
    def subject(self) -> Subject:
        return EventSubject(self.drop.key + DropKey.BORN) if self.host is None else HostSubject(self.host)

    def text(self, recording: Recording) -> str:
        config = self.drop.entry.config
        owner = agent_name(recording, self.drop.owner)
        whose = f"attached to {owner}" if self.parent else f"from {owner}"
        offset = config.transform.translation
        shifted = "" if offset == ORIGIN else f", offset {_vector(offset)}"
        return f"{asset_name(self.drop)} {whose}, {config.spawn_origin}{shifted}, at {_vector(self.position)}"


class Places(NamedTuple):
    agents: list[AgentPlace]
    loot: list[LootPlace]
    # How many more there are than were placed.
    left_out: int


def places_at(state: LootState, rate: int, chosen_host: int | None = None) -> Places:
    """The chosen host's drop is always among them."""
    lives = state.run.drops.lives
    waiting = state.busy.rows[
        (lives.born[state.busy.rows] > state.now) & (lives.skipped[state.busy.rows] > state.now)
    ]
    serials = [*state.items, *(waiting + 1).tolist()]
    placed = _some(serials, len(serials))
    chosen = state.hosts[chosen_host].drop if chosen_host is not None and chosen_host in state.hosts else None
    if chosen is not None and chosen.serial in serials and chosen.serial not in placed:
        placed.append(chosen.serial)
    agents = [state.agents[uid] for uid in _some(state.agents, len(state.agents))]
    return Places(
        [AgentPlace(agent, agent.position_at(state.tick, rate)) for agent in agents],
        [_loot_place(state, serial, rate) for serial in placed],
        len(serials) + len(state.agents) - len(placed) - len(agents),
    )


def usual_positions(recording: Recording) -> Array:
    """A sample of where agents are over the whole match, as rows of X, Y and Z: enough to frame a map."""
    agents = recording.loot.run.drops.agents
    count = len(agents.uids)
    return np.array([agents.agent(row).position for row in _some(range(count), count)] or [ORIGIN])


def has_positions(recording: Recording) -> bool:
    """Whether that sample has an agent away from the origin. Use `recording.derived(has_positions)`."""
    return bool(usual_positions(recording).any())


def _loot_place(state: LootState, serial: int, rate: int) -> LootPlace:
    number = state.busy.get(serial)
    if (item := state.items.get(serial)) is not None:
        drop = item.drop
        position = state.item_transform(item, rate).translation
        parent = state.agent(item.parent)
        status: Status = "Live" if item.arrives_at is None else "Flying"
    else:
        host = state.hosts[state.busy[serial]]
        assert host.drop is not None
        drop = host.drop
        parent = state.agent(host.attach_to)
        pose = (
            host.spawn_transform
            if parent is None
            else compose(host.initial_relative, parent.pose_at(state.tick, rate))
        )
        position = pose.translation
        status = status_of(host, state)
    return LootPlace(
        drop, position, status, None if parent is None else parent.position_at(state.tick, rate), number
    )


def _some(numbers: Iterable[int], count: int) -> list[int]:
    return list(islice(numbers, 0, None, max(1, -(-count // MAX_PLACED))))


def _vector(vector: Vector) -> str:
    return "({:.0f}, {:.0f}, {:.0f})".format(*vector)
