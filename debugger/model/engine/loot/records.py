"""The frozen records of agents, drops, hosts and items, as the inspector and events show them."""

from __future__ import annotations

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from debugger.model.basics.randomness import fraction_of
from debugger.model.basics.ticks import length_in_ticks
from debugger.model.document.fields import Quaternion, Vector
from debugger.model.document.geometry import IDENTITY, ORIGIN, Transform, compose, relative_to
from debugger.model.document.inputs import AgentState, DropRef
from debugger.model.document.loot_rules import DEFAULT_IDLE_LIFE_SPAN, LootAsset, LootEntry
from debugger.model.engine.loot.templates import ResolvedEntry, Template


class Handle(Struct, frozen=True, gc=False):
    """FEntityHandle. The serial keeps it invalid when its UID comes back. None is the invalid handle."""

    uid: int
    serial: int


class FlowField(Struct, frozen=True, gc=False):
    name: str


class Agent(Struct, frozen=True, gc=False):
    uid: int
    handle: Handle | None
    kind: str
    state: AgentState
    # The key of the event that put it in this state, and that event's tick.
    key: int
    since: int
    position: Vector
    rotation: Quaternion
    velocity: Vector
    event_receiver: str | None
    flow_field: str | None

    def position_at(self, tick: int, rate: int) -> Vector:
        if tick == self.since or self.velocity == ORIGIN:
            return self.position
        (x, y, z), (dx, dy, dz), seconds = self.position, self.velocity, (tick - self.since) / rate
        return x + dx * seconds, y + dy * seconds, z + dz * seconds

    def pose_at(self, tick: int, rate: int) -> Transform:
        return Transform(self.position_at(tick, rate), self.rotation)


class Drop(Struct, frozen=True, gc=False):
    """An FLootOptCommand and its roll. Its serial, given in sorted order, is also its loot's UID."""

    serial: int
    ref: DropRef
    # The key of its request's event.
    key: int
    owner: Agent
    origin: Transform
    # For an attached entry, where the owner is in the loot step, if it exists then.
    parent_pose: Transform | None
    entry: ResolvedEntry
    crowd: int
    chance: float
    # The state of its own stream after the roll.
    stream: int
    skipped: bool

    @property
    def roll(self) -> float:
        return fraction_of(self.stream)

    @property
    def spawn_tick(self) -> int:
        return self.owner.since + self.entry.delay_ticks

    @property
    def event_receiver(self) -> str | None:
        """The receiver that its loot inherits, if any."""
        return self.owner.event_receiver if self.entry.config.inherit_from_spawner.event_receiver else None

    @property
    def flow_field(self) -> str | None:
        """The flow field that its host and loot inherit, if any."""
        return self.owner.flow_field if self.entry.config.inherit_from_spawner.flow_field else None


class Host(Struct, frozen=True, gc=False):
    """FLootConfig_Final. `Host(config)` is the converting constructor: runtime fields keep their defaults."""

    config: LootEntry
    # Ours: the drop that it serves, or last served.
    drop: Drop | None = None
    asset: LootAsset | None = None
    template: Template | None = None
    stream: int = 0
    owner: Handle | None = None
    attach_to: Handle | None = None
    spawn_transform: Transform = IDENTITY
    initial_relative: Transform = IDENTITY
    from_point: Vector = ORIGIN
    flow_field: FlowField | None = None
    flow_field_soft: str | None = None
    initialized: bool = False
    spawned: bool = False
    is_pooled: bool = False
    should_destroy: bool = False
    spawned_loot: int | None = None
    # PoolCountdown is derived from these two.
    pooled_at: int = 0
    deadline: int = 0

    @classmethod
    def serving(cls, drop: Drop, should_destroy: bool = False) -> Host:
        """The host just after step 2 has expanded the drop's entry into it."""
        config = drop.entry.config
        pose = compose(config.transform, drop.origin)
        return cls(
            config=config,
            drop=drop,
            asset=drop.entry.asset,
            template=drop.entry.template,
            stream=drop.stream,
            owner=drop.owner.handle,
            attach_to=drop.owner.handle if config.attached else None,
            spawn_transform=pose,
            initial_relative=IDENTITY if drop.parent_pose is None else relative_to(pose, drop.parent_pose),
            from_point=drop.owner.position,
            flow_field=None if drop.flow_field is None else FlowField(drop.flow_field),
            flow_field_soft=drop.flow_field,
            initialized=True,
            should_destroy=should_destroy,
        )

    def reset(self, tick: int, rate: int, idle_life_span: float = DEFAULT_IDLE_LIFE_SPAN) -> Host:
        return replace(
            self,
            initialized=False,
            spawned=False,
            should_destroy=False,
            is_pooled=True,
            pooled_at=tick,
            deadline=tick + length_in_ticks(idle_life_span, rate),
            template=None,
            owner=None,
            attach_to=None,
            spawned_loot=None,
        )

    def pool_countdown(self, tick: int, rate: int) -> float:
        return max(0, self.deadline - tick) / rate if self.is_pooled else DEFAULT_IDLE_LIFE_SPAN


class Item(Struct, frozen=True, gc=False):
    drop: Drop
    # Relative to `parent` while it has one.
    transform: Transform
    parent: Handle | None
    claim_at: int | None
    expires_at: int | None
    arrives_at: int | None


def agent_behind(handle: Handle | None, agents: Mapping[int, Agent]) -> Agent | None:
    """The agent that a handle leads to among these, by UID, or None when the handle is invalid."""
    found = None if handle is None else agents.get(handle.uid)
    return found if found is not None and found.handle == handle else None
