"""The manual's loot rules, followed to the letter, one tick at a time. The columns are held to this."""

from collections import Counter
from types import SimpleNamespace as Thing

from debugger.model.basics.randomness import RandomStream, mixed_seed
from debugger.model.basics.ticks import length_in_ticks
from debugger.model.document.inputs import AgentChange, ClaimLoot, Elimination, FlagHost, SetValue
from debugger.model.document.tunables import with_values
from debugger.model.engine.loot.templates import claim_ticks, contents_of, resolve, spawn_chance


class LiteralLoot:
    """`events` holds each event's tick, kind, host and subject, its cause's place, and the state after it."""

    def __init__(self, sources):
        self.rules = sources.match
        self.events = []
        self.agents = {}
        # Drops by serial, while they hold a host or have an item.
        self.busy = {}
        self.items = {}
        self.idle = []
        self.flagged = []
        self.created = 0
        self.serials = 0
        self.idle_host_ticks = 0
        commands = [*sources.given, *sources.generated]
        for self.tick in range(sources.last_tick + 1):
            self.requests = []
            self.orders = []
            self.prewarm()
            self.remove_agents()
            for command in commands:
                if command.tick == self.tick:
                    self.run_input(command.action)
            for step in (
                self.destroy,
                self.take,
                self.orphan,
                self.spawn,
                self.loot,
                self.recycle,
                self.trim,
            ):
                step()
            self.idle_host_ticks += len(self.idle)

    @property
    def pool(self):
        return self.rules.loot.pool

    def after(self, seconds):
        return self.tick + length_in_ticks(seconds, self.rules.tick_rate)

    def emit(self, kind, cause=None, host=0, subject=None):
        hosts = {d.host: (serial, d.is_flagged, d.born is not None) for serial, d in self.busy.items()}
        hosts |= {stay.host: stay.deadline for stay in self.idle}
        items = {serial: (drop.expiry, drop.arrival, drop.follows) for serial, drop in self.items.items()}
        state = {uid: agent.state for uid, agent in self.agents.items()}, hosts, items
        self.events.append(((self.tick, kind, host, subject, cause), state))
        return len(self.events) - 1

    def note(self, kind, drop, cause, occasion=None):
        drop.last = self.emit(kind, cause, drop.host, drop.serial)
        for _ in contents_of(drop.entry, occasion) if occasion else ():
            self.emit("CONTENT", drop.last, drop.host, drop.serial)
        return drop.last

    def prewarm(self):
        while self.tick == 0 and self.created < self.pool.prewarm:
            self.created += 1
            stay = Thing(host=self.created, serial=None, deadline=self.after(self.pool.idle_life_span))
            self.idle.append(stay)
            stay.event = self.emit("HOST_PREWARMED", None, stay.host)

    def remove_agents(self):
        for uid, agent in sorted(self.agents.items()):
            if agent.removed_at == self.tick:
                del self.agents[uid]
                for drop in self.items.values():
                    drop.follows = drop.follows and drop.owner is not agent
                agent.removal = self.emit("AGENT_REMOVED", agent.event, subject=uid)

    def run_input(self, action):
        if isinstance(action, Elimination):
            self.change(AgentChange(1_000_000 + self.rules.players.index(action.target), "Player"))
        elif isinstance(action, AgentChange):
            self.change(action)
        elif isinstance(action, SetValue):
            self.rules = with_values(self.rules, {action.name: action.value})
            self.emit("LOOT_VALUE_SET")
        else:
            self.orders.append((action, self.emit("LOOT_ORDER")))

    def change(self, change):
        uid = change.agent
        agent = Thing() if uid == -1 else self.agents.setdefault(uid, Thing())
        agent.state = change.state
        is_dying = change.state == "Dying"
        agent.removed_at = max(self.tick + 1, self.after(self.rules.loot.dying_time)) if is_dying else None
        agent.event = self.emit("AGENT", subject=uid)
        for place, entry in enumerate(self.rules.loot.entries_of(change.kind)):
            if entry.enable and entry.trigger == change.state:
                repeat = sum(request.name[1:3] == (uid, place) for request in self.requests)
                name = self.tick, uid, place, repeat
                event = self.emit("REQUEST", agent.event, subject=name)
                self.requests.append(Thing(name=name, kind=change.kind, owner=agent, last=event))

    def destroy(self):
        for drop, flag in self.flagged:
            del self.busy[drop.serial]
            destroyed = self.note("HOST_DESTROYED", drop, flag)
            if self.items.pop(drop.serial, None):
                self.note("LOOT_DESTROYED", drop, destroyed, "OnDestroy")
        self.flagged = []

    def take(self):
        if self.pool.sort_commands:
            self.requests.sort(key=lambda request: request.name[1])
        crowds = Counter(agent.state for agent in self.agents.values())
        for drop in self.requests:
            self.serials += 1
            config = self.rules.loot.entries_of(drop.kind)[drop.name[2]]
            entry = resolve(config, self.rules.loot, self.rules.tick_rate)
            stream = RandomStream(mixed_seed(self.rules.seed, *drop.name))
            passes = stream.fraction() < spawn_chance(
                config.spawn_probability, crowds[config.agent_behavior_state]
            )
            vars(drop).update(serial=self.serials, entry=entry, stream=stream, host=0, is_flagged=False)
            vars(drop).update(skipped=not (passes and entry.template), born=None, arrival=None)
            if not drop.skipped or self.pool.roll == "on_host":
                self.give_host(drop)
            if drop.skipped:
                self.note("SKIPPED", drop, drop.last)

    def give_host(self, drop):
        is_reused = bool(self.idle)
        self.created += not is_reused
        drop.host = (
            self.idle.pop(-1 if self.pool.reuse == "newest" else 0).host if is_reused else self.created
        )
        self.busy[drop.serial] = drop
        drop.taken = self.note("HOST_REUSED" if is_reused else "HOST_CREATED", drop, drop.last)

    def has_parent(self, drop):
        return self.agents.get(drop.name[1]) is drop.owner

    def orphan(self):
        for drop in self.busy.values():
            config = drop.entry.config
            despawns = config.attached and config.despawn_when_no_parent and not drop.skipped
            if despawns and drop.arrival is None and not self.has_parent(drop):
                self.flag("HOST_ORPHANED", drop, getattr(drop.owner, "removal", drop.taken))
        for drop, order in self.ordered(FlagHost, self.busy):
            if drop and not drop.is_flagged:
                self.flag("HOST_FLAGGED", drop, order)
            else:
                self.emit("ORDER_MISSED", order)

    def flag(self, kind, drop, cause):
        drop.is_flagged = True
        self.flagged.append((drop, self.note(kind, drop, cause)))

    def ordered(self, sort, drops):
        for action, event in self.orders:
            if isinstance(action, sort):
                name = action.drop.tick, action.drop.owner, action.drop.entry, action.drop.repeat
                yield next((drop for drop in drops.values() if drop.name == name), None), event

    def spawn(self):
        for drop in self.busy.values():
            template = drop.entry.template
            if (
                self.tick == drop.name[0] + drop.entry.delay_ticks
                and not drop.skipped
                and not drop.is_flagged
            ):
                drop.stream.fraction()
                drop.born = self.tick
                drop.claim = template.claim_line and self.tick + claim_ticks(
                    template.claim_line, drop.stream.state
                )
                drop.expiry = None if template.life_ticks is None else self.tick + template.life_ticks
                drop.follows = drop.entry.config.attached and self.has_parent(drop)
                self.items[drop.serial] = drop
                drop.birth = self.note("BORN", drop, drop.taken, "OnBirth")

    def loot(self):
        for drop, order in self.ordered(ClaimLoot, self.items):
            if not (drop and self.claim(drop, order)):
                self.emit("ORDER_MISSED", order)
        for serial, drop in sorted(self.items.items()):
            if drop.claim == self.tick:
                self.claim(drop, drop.birth)
            if drop.arrival == self.tick:
                del self.items[serial]
                self.note("COLLECTED", drop, drop.claimed, "OnCollectEnd")
            elif drop.arrival is None and drop.expiry == self.tick:
                del self.items[serial]
                self.note("EXPIRED", drop, drop.birth, "OnDestroy")

    def claim(self, drop, cause):
        if drop.arrival is not None or drop.expiry == self.tick:
            return False
        drop.arrival = self.tick + drop.entry.template.fly_ticks
        drop.follows = False
        drop.claimed = self.note("CLAIMED", drop, cause, "OnCollectBegin")
        return True

    def recycle(self):
        for serial, drop in list(self.busy.items()):
            is_early = self.pool.release == "spawned" and not drop.entry.config.attached
            is_done = drop.skipped or (drop.born is not None and (is_early or serial not in self.items))
            if is_done and not drop.is_flagged:
                del self.busy[serial]
                stay = Thing(host=drop.host, serial=serial, deadline=self.after(self.pool.idle_life_span))
                self.idle.append(stay)
                cause = drop.birth if is_early and not drop.skipped else drop.last
                stay.event = self.note("HOST_POOLED", drop, cause)

    def trim(self):
        for stay in list(self.idle):
            if len(self.idle) > self.pool.minimum and stay.deadline <= self.tick:
                self.idle.remove(stay)
                self.emit("HOST_TRIMMED", stay.event, stay.host, stay.serial)
