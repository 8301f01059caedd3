"""Loot items: birth, claim, arrival and expiry, with what each moment spawns."""

from heapq import heappop, heappush

from msgspec.structs import replace

from debugger.model.basics.limits import MAX_SPAWN_CONTENT
from debugger.model.basics.randomness import next_state
from debugger.model.document.geometry import Transform, scaled
from debugger.model.document.loot_rules import SpawnContent
from debugger.model.engine.loot import events
from debugger.model.engine.loot.context import LootContext
from debugger.model.engine.loot.events import BORN, CLAIMED, FIRST_CONTENT, GONE, TAKEN, Content, Occasion
from debugger.model.engine.loot.records import Drop, Host, Item
from debugger.model.engine.loot.state import PER_TICK
from debugger.model.engine.loot.templates import Template

_CONTENT_STEPS = 3 * MAX_SPAWN_CONTENT


def spawn_item(context: LootContext, number: int, host: Host, drop: Drop, template: Template) -> None:
    state, tick = context.state, context.state.tick
    stream = host.stream if template.claim_line is None else next_state(host.stream)
    expires_at = None if template.life_ticks is None else tick + template.life_ticks
    claim_ticks = template.claim_ticks(stream)
    claim_at = (
        None if claim_ticks is None or not _in_time(tick + claim_ticks, expires_at) else tick + claim_ticks
    )
    parent = None if host.attach_to is None or state.agent(host.attach_to) is None else host.attach_to
    pose = host.spawn_transform if parent is None else host.initial_relative
    if template.scale != 1:
        pose = Transform(pose.translation, pose.rotation, scaled(pose.scale, (template.scale,) * 3))
    inherits = host.config.inherit_from_spawner.event_receiver
    receiver = drop.request.owner.event_receiver if inherits else None
    item = Item(
        drop, template, number, tick, pose, parent, receiver, host.flow_field_soft, claim_at, expires_at
    )
    state.items[drop.serial] = item
    state.hosts[number] = replace(host, spawned=True, spawned_loot=drop.serial, stream=stream)
    state.born += 1
    if (due := expires_at if claim_at is None else claim_at) is not None:
        heappush(state.item_times, due * PER_TICK + drop.serial)
    key = drop.request.key
    context.emit(events.LootBorn, key + BORN, key + TAKEN, number, drop)
    if template.spawn.on_birth.enable:
        _spawn_content(context, item, "OnBirth", template.spawn.on_birth, BORN)


def can_claim(item: Item, tick: int) -> bool:
    return item.arrives_at is None and _in_time(tick, item.expires_at)


def claim_item(context: LootContext, item: Item, cause: int) -> None:
    state, drop = context.state, item.drop
    arrives_at = state.tick + item.template.fly_ticks
    pose = item.transform if item.parent is None else state.item_transform(item, context.rate)
    item = replace(item, transform=pose, parent=None, claim_at=state.tick, arrives_at=arrives_at)
    state.items[drop.serial] = item
    heappush(state.item_times, arrives_at * PER_TICK + drop.serial)
    context.emit(events.LootClaimed, drop.request.key + CLAIMED, cause, item.host, drop)
    if item.template.spawn.on_collect_begin.enable:
        _spawn_content(context, item, "OnCollectBegin", item.template.spawn.on_collect_begin, CLAIMED)


def advance_items(context: LootContext, due_below: int, finished: list[tuple[int, int]]) -> None:
    """Claim, deliver and expire what is due, adding each item that is gone to `finished`."""
    state, tick = context.state, context.state.tick
    times = state.item_times
    while times and times[0] < due_below:
        serial = heappop(times) % PER_TICK
        item = state.items.get(serial)
        if item is None:
            continue
        if item.arrives_at == tick:
            _collect(context, item)
            finished.append((serial, GONE))
        elif item.arrives_at is None and item.claim_at == tick:
            claim_item(context, item, item.drop.request.key + BORN)
        elif item.arrives_at is None:
            state.expired += 1
            _destroy(context, item, events.LootExpired, item.drop.request.key + BORN)
            finished.append((serial, GONE))


def destroy_with_host(context: LootContext, item: Item, cause: int) -> None:
    context.state.destroyed += 1
    _destroy(context, item, events.LootDestroyed, cause)


def detach_items(context: LootContext, serials: list[int]) -> None:
    """Leave attached loot where it is, as its parent is about to go."""
    state = context.state
    for serial in serials:
        if (item := state.items.get(serial)) is not None:
            state.items[serial] = replace(
                item, transform=state.item_transform(item, context.rate), parent=None
            )


def _in_time(claim: int, expiry: int | None) -> bool:
    return expiry is None or claim < expiry


def _collect(context: LootContext, item: Item) -> None:
    state, key = context.state, item.drop.request.key
    del state.items[item.drop.serial]
    state.collected += 1
    state.value_collected += item.template.value
    context.emit(events.LootCollected, key + GONE, key + CLAIMED, item.host, item.drop)
    if item.template.spawn.on_collect_end.enable:
        _spawn_content(context, item, "OnCollectEnd", item.template.spawn.on_collect_end, GONE)


def _destroy(context: LootContext, item: Item, how: type[events.DropEvent], cause: int) -> None:
    del context.state.items[item.drop.serial]
    context.emit(how, item.drop.request.key + GONE, cause, item.host, item.drop)
    if item.template.spawn.on_destroy.enable:
        _spawn_content(context, item, "OnDestroy", item.template.spawn.on_destroy, GONE)


def _spawn_content(
    context: LootContext, item: Item, occasion: Occasion, content: SpawnContent, step: int
) -> None:
    drop, receiver = item.drop, item.event_receiver
    spawned = (
        *(Content(drop, occasion, "actor", name, receiver) for name in content.actors),
        *(Content(drop, occasion, "FX", name, receiver) for name in content.fx),
        *(Content(drop, occasion, "sound", name, receiver) for name in content.sounds),
    )
    key = drop.request.key
    for place, facts in enumerate(spawned, FIRST_CONTENT + step * _CONTENT_STEPS):
        context.emit(events.ContentSpawned, key + place, key + step, item.host, facts)
