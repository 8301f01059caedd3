"""The loot step that ends each tick: destroy, take, orphan, spawn, loot, recycle, trim."""

from heapq import heappop, heappush
from operator import attrgetter

from msgspec.structs import replace

from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_DROPS_SEARCHED
from debugger.model.basics.randomness import fraction_of, mixed_seed, next_state
from debugger.model.document.geometry import IDENTITY, compose, relative_to
from debugger.model.document.inputs import ClaimLoot, FlagHost
from debugger.model.engine.commands import Command
from debugger.model.engine.events import Kind, child_key
from debugger.model.engine.loot import events, items
from debugger.model.engine.loot.context import LootContext
from debugger.model.engine.loot.events import BORN, DESTROYED, FLAGGED, POOLED, SKIPPED, TAKEN, TRIMMED
from debugger.model.engine.loot.records import Drop, FlowField, Host, Request
from debugger.model.engine.loot.state import PER_TICK
from debugger.model.engine.loot.templates import spawn_chance

by_owner = attrgetter("owner_uid")


class LootStep:
    def __init__(self, context: LootContext) -> None:
        self._context = context
        self._state = context.state
        # Within one step: serials to spawn, and (serial, the step that ended it) to recycle.
        self._spawning: list[int] = []
        self._finished: list[tuple[int, int]] = []

    def run(self, requests: list[Request], bereaved: list[tuple[int, int]], orders: list[Command]) -> None:
        context, state = self._context, self._state
        # Heap entries below this are due.
        due_below = (state.tick + 1) * PER_TICK
        if state.flagged:
            self._destroy()
        if requests:
            if context.pool_rules.sort_commands:
                requests = sorted(requests, key=by_owner)
            for serial, request in enumerate(requests, state.requested - len(requests) + 1):
                self._take(serial, request, bereaved)
        if bereaved or orders:
            self._flag_all(bereaved, orders)
        if self._spawning or (state.spawns and state.spawns[0] < due_below):
            self._spawn(due_below)
        for command in orders:
            if isinstance(command.action, ClaimLoot):
                self._claim_by_order(command.action, command.key)
        if state.item_times and state.item_times[0] < due_below:
            items.advance_items(context, due_below, self._finished)
        if self._finished:
            self._recycle()
        minimum = context.pool_rules.minimum
        while (number := state.pool.trim_one(state.tick, minimum)) is not None:
            record_trim(context, number, state.hosts.pop(number))
        state.pool.settle(state.tick)

    def _flag_all(self, bereaved: list[tuple[int, int]], orders: list[Command]) -> None:
        # Each order searches the live drops, so their number times the drops' is what must be bounded.
        self._state.drops_searched += len(orders) * (len(self._state.busy) + len(self._state.items))
        if self._state.drops_searched > MAX_DROPS_SEARCHED:
            reason = f"claims and flags times live drops pass the limit of {MAX_DROPS_SEARCHED:,}"
            raise InputError(reason, f"tick {self._state.tick:,}")
        for serial, cause in sorted(bereaved):
            self._orphan(serial, cause)
        for command in orders:
            if isinstance(command.action, FlagHost):
                self._flag_by_order(command.action, command.key)

    def _destroy(self) -> None:
        context, state = self._context, self._state
        flagged, state.flagged = state.flagged, []
        for serial in flagged:
            number = state.busy.pop(serial)
            drop = _drop_of(state.hosts.pop(number))
            state.pool.destroy_busy()
            key = drop.request.key
            context.emit(events.HostDestroyed, key + DESTROYED, key + FLAGGED, number, drop)
            if serial in state.items:
                items.destroy_with_host(context, state.items[serial], key + DESTROYED)

    def _take(self, serial: int, request: Request, bereaved: list[tuple[int, int]]) -> None:
        context, state, key = self._context, self._state, request.key
        entry = context.entries(request.owner.kind)[request.entry]
        crowd = state.crowds[entry.config.agent_behavior_state]
        chance = spawn_chance(entry.config.spawn_probability, crowd)
        seed = mixed_seed(context.rules.seed, state.tick, request.owner_uid, request.entry, request.repeat)
        stream = next_state(seed)
        roll = fraction_of(stream)
        drop = Drop(serial, request, entry, crowd, chance, roll, roll >= chance or entry.template is None)
        if drop.skipped and context.pool_rules.roll == "before_host":
            state.skipped += 1
            context.emit(events.DropSkipped, key + SKIPPED, key, 0, drop)
            return
        number, reused = state.pool.take(context.pool_rules.reuse)
        state.busy[serial] = number
        state.hosts[number] = self._expand(drop, stream)
        context.emit(events.HostReused if reused else events.HostCreated, key + TAKEN, key, number, drop)
        if drop.skipped:
            state.skipped += 1
            self._finished.append((serial, SKIPPED))
            context.emit(events.DropSkipped, key + SKIPPED, key + TAKEN, number, drop)
            return
        if entry.config.attached and request.owner.handle is None:
            bereaved.append((serial, key + TAKEN))
        elif entry.config.attached:
            state.attached.setdefault(request.owner_uid, []).append(serial)
        if entry.delay_ticks:
            heappush(state.spawns, (state.tick + entry.delay_ticks) * PER_TICK + serial)
        else:
            self._spawning.append(serial)

    def _expand(self, drop: Drop, stream: int) -> Host:
        entry, owner = drop.entry, drop.request.owner
        config = entry.config
        pose = compose(config.transform, drop.request.origin)
        parent = self._state.agent(owner.handle) if config.attached else None
        relative = (
            relative_to(pose, parent.pose_at(self._state.tick, self._context.rate)) if parent else IDENTITY
        )
        soft = owner.flow_field if config.inherit_from_spawner.flow_field else None
        return Host(
            config, drop, entry.asset, entry.template, stream,
            owner.handle, parent.handle if parent else None,
            pose, relative, owner.position, None if soft is None else FlowField(soft), soft, True,
        )  # fmt: skip

    def _orphan(self, serial: int, cause: int) -> None:
        number, item = self._state.busy.get(serial), self._state.items.get(serial)
        claimed = item is not None and item.arrives_at is not None
        if number is not None and self._state.hosts[number].config.despawn_when_no_parent and not claimed:
            self._flag(serial, events.HostOrphaned, cause)

    def _flag(self, serial: int, how: type[events.DropEvent], cause: int) -> bool:
        state = self._state
        number = state.busy[serial]
        host = state.hosts[number]
        if not host.should_destroy:
            state.hosts[number] = replace(host, should_destroy=True)
            state.flagged.append(serial)
            self._context.emit(how, _drop_of(host).request.key + FLAGGED, cause, number, host.drop)
        return not host.should_destroy

    def _flag_by_order(self, order: FlagHost, key: int) -> None:
        drops = (_drop_of(self._state.hosts[number]) for number in self._state.busy.values())
        drop = next((drop for drop in drops if drop.request.is_named(order.drop)), None)
        if drop is None or not self._flag(drop.serial, events.HostFlagged, key):
            self._missed(order, key)

    def _claim_by_order(self, order: ClaimLoot, key: int) -> None:
        item = next(
            (item for item in self._state.items.values() if item.drop.request.is_named(order.drop)), None
        )
        if item is not None and items.can_claim(item, self._state.tick):
            items.claim_item(self._context, item, key)
        else:
            self._missed(order, key)

    def _missed(self, order: ClaimLoot | FlagHost, key: int) -> None:
        self._context.emit(events.OrderMissed, child_key(key, Kind.ORDER_MISSED), key, 0, order)

    def _spawn(self, due_below: int) -> None:
        state = self._state
        while state.spawns and state.spawns[0] < due_below:
            self._spawn_one(heappop(state.spawns) % PER_TICK)
        if self._spawning:
            for serial in self._spawning:
                self._spawn_one(serial)
            self._spawning.clear()

    def _spawn_one(self, serial: int) -> None:
        number = self._state.busy.get(serial)
        if number is None:
            return
        host = self._state.hosts[number]
        if not host.should_destroy and host.template is not None and host.drop is not None:
            items.spawn_item(self._context, number, host, host.drop, host.template)
            if self._context.pool_rules.release == "spawned" and not host.config.attached:
                self._finished.append((serial, BORN))

    def _recycle(self) -> None:
        context, state, life_span = self._context, self._state, self._context.pool_rules.idle_life_span
        self._finished.sort()
        for serial, step in self._finished:
            number = state.busy.get(serial)
            if number is None or (host := state.hosts[number]).should_destroy or host.drop is None:
                continue
            del state.busy[serial]
            state.hosts[number] = pooled = host.reset(state.tick, context.rate, life_span)
            state.pool.give_back(number, pooled.deadline)
            if context.record:
                context.pooled[serial] = pooled
            key = host.drop.request.key
            context.emit(events.HostPooled, key + POOLED, key + step, number, host.drop)
        self._finished.clear()


def record_trim(context: LootContext, number: int, host: Host) -> None:
    if (drop := host.drop) is None:
        return
    context.emit(events.HostTrimmed, drop.request.key + TRIMMED, drop.request.key + POOLED, number, drop)


def _drop_of(host: Host) -> Drop:
    assert host.drop is not None
    return host.drop
