"""Hosts as the inspector shows them, under the engine's names."""

from typing import Literal, get_args

import numpy as np

from debugger.analysis.describe import agent_name, asset_name, describe_rotation
from debugger.model.basics.columns import Array
from debugger.model.basics.wording import clock_and_tick, number, seconds
from debugger.model.document.fields import Vector
from debugger.model.document.geometry import IDENTITY, NO_ROTATION, UNIT_SCALE, Transform
from debugger.model.engine.loot.hosts import NO_DROP
from debugger.model.engine.loot.records import Handle, Host, Item
from debugger.model.engine.loot.state import LootState
from debugger.model.engine.loot.templates import Template
from debugger.model.recording.recording import Recording

Status = Literal["Waiting", "Live", "Flying", "Pooled", "Flagged"]
STATUSES: tuple[Status, ...] = get_args(Status)
Field = tuple[str, str]


def statuses(state: LootState, rows: Array) -> Array:
    """As places in STATUSES, the status of the hosts that last took the drops of these rows."""
    lives = state.run.drops.lives
    found = np.full(len(rows), STATUSES.index("Pooled"))
    served = rows[rows != NO_DROP]
    tests: dict[Status, Array] = {
        "Pooled": lives.pooled[served] <= state.now,
        "Flagged": lives.flagged[served] <= state.now,
        "Waiting": lives.born[served] > state.now,
        "Flying": (lives.claimed[served] <= state.now) & (lives.gone(served) > state.now),
    }
    found[rows != NO_DROP] = np.select(
        [*tests.values()], [*map(STATUSES.index, tests)], STATUSES.index("Live")
    )
    return found


def status_of(host: Host, state: LootState) -> Status:
    """What a host of this state is doing."""
    row = NO_DROP if host.drop is None else host.drop.serial - 1
    status: Status = STATUSES[statuses(state, np.array([row]))[0]]
    return status


def item_of(host: Host, state: LootState) -> Item | None:
    """The item that the host has spawned, while it is in the world."""
    return None if host.spawned_loot is None else state.items.get(host.spawned_loot)


def next_change(host: Host, state: LootState) -> int | None:
    """The tick that the host's countdown runs to: its trim, spawn, item's arrival or item's expiry."""
    if host.is_pooled:
        return host.deadline
    if host.should_destroy:
        return state.tick + 1
    if (item := item_of(host, state)) is not None:
        return item.expires_at if item.arrives_at is None else item.arrives_at
    return None if host.drop is None or host.spawned else host.drop.spawn_tick


def host_fields(recording: Recording, host: Host, state: LootState) -> list[Field]:
    """Every field of FLootConfig_Final, those that change first."""
    config = host.config
    rate = recording.loot_match.tick_rate
    low, at_low, high, at_high = config.spawn_probability
    inherits = config.inherit_from_spawner
    return [
        ("bIsPooled", _flag(host.is_pooled)),
        ("PoolCountdown", seconds(host.pool_countdown(state.tick, rate))),
        ("bInitialized", _flag(host.initialized)),
        ("bSpawned", _flag(host.spawned)),
        ("bShouldDestroy", _flag(host.should_destroy)),
        ("OwnerEntity", _entity(recording, state, host.owner)),
        ("AttachToEntity", _entity(recording, state, host.attach_to)),
        ("SpawnedLoot", "invalid" if item_of(host, state) is None else f"UID {host.spawned_loot}"),
        ("TemplateData", _template(host.template, rate)),
        ("RandomStream", str(host.stream)),
        ("SpawnTransform", _pose(host.spawn_transform)),
        ("InitialRelativeTransform", _pose(host.initial_relative)),
        ("FromPoint", _vector(host.from_point)),
        ("FlowFieldPtr", "nullptr" if host.flow_field is None else host.flow_field.name),
        ("FlowFieldSoftPtr", host.flow_field_soft or "None"),
        ("bEnable", _flag(config.enable)),
        ("LootConfigDataAsset", config.asset or "None"),
        ("LootConfigDataAssetPtr", "nullptr" if host.asset is None else config.asset),
        (
            "Multipliers",
            ", ".join(f"{name} ×{number(by)}" for name, by in config.multipliers.items()) or "none",
        ),
        ("Transform", _pose(config.transform)),
        ("SpawnOrigin", config.spawn_origin),
        ("bAttached", _flag(config.attached)),
        ("bDespawnWhenNoParent", _flag(config.despawn_when_no_parent)),
        ("Delay", seconds(config.delay)),
        ("SpawnProbability", f"({low:g}, {at_low:g}, {high:g}, {at_high:g})"),
        ("AgentBehaviorState", config.agent_behavior_state),
        ("bInheritEventReceiver", _flag(inherits.event_receiver)),
        ("bInheritFlowField", _flag(inherits.flow_field)),
    ]


def item_fields(recording: Recording, item: Item, state: LootState) -> list[Field]:
    """An item's times, place and values, each with its label."""
    rate = recording.loot_match.tick_rate
    template = item.drop.entry.template
    assert template is not None

    def when(tick: int | None) -> str:
        return "never" if tick is None else clock_and_tick(tick, rate)

    return [
        ("Asset", asset_name(item.drop)),
        ("Born", when(item.drop.spawn_tick)),
        ("Claimed", when(item.claim_at)),
        ("Expires", when(item.expires_at)) if item.arrives_at is None else ("Arrives", when(item.arrives_at)),
        ("Transform", _pose(state.item_transform(item, rate))),
        ("Follows", "nothing" if item.parent is None else _entity(recording, state, item.parent)),
        ("Value", number(template.value)),
        ("EventReceiver", item.drop.event_receiver or "none"),
        ("FlowField", item.drop.flow_field or "none"),
    ]


def _flag(value: bool) -> str:
    return "true" if value else "false"


def _entity(recording: Recording, state: LootState, handle: Handle | None) -> str:
    agent = state.agent(handle)
    return "invalid" if agent is None else agent_name(recording, agent)


def _template(template: Template | None, rate: int) -> str:
    if template is None:
        return "empty"
    life = "endless" if template.life_ticks is None else seconds(template.life_ticks / rate)
    flight = seconds(template.fly_ticks / rate)
    return f"life {life}, fly {flight}, scale {number(template.scale)}, value {number(template.value)}"


def _vector(vector: Vector | tuple[float, ...], decimals: int = 0) -> str:
    return f"({', '.join(f'{round(part, decimals) + 0.0:g}' for part in vector)})"


def _pose(pose: Transform) -> str:
    if pose == IDENTITY:
        return "Identity"
    rotation = "" if pose.rotation == NO_ROTATION else f" {describe_rotation(pose.rotation)}"
    scale = "" if pose.scale == UNIT_SCALE else f" S{_vector(pose.scale, 2)}"
    return _vector(pose.translation) + rotation.rstrip() + scale
