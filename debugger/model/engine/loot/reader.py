"""Makes the records of agents, drops, hosts and items from their rows, when one is asked for."""

from msgspec.structs import replace

from debugger.model.basics.randomness import fraction_of, next_state
from debugger.model.document.geometry import IDENTITY, ORIGIN, Transform, compose, relative_to, scaled
from debugger.model.document.inputs import NO_OWNER, Elimination
from debugger.model.document.loot_rules import LootEntry
from debugger.model.engine.loot.hosts import NO_DROP
from debugger.model.engine.loot.instants import end_of, tick_of
from debugger.model.engine.loot.records import Agent, Drop, FlowField, Handle, Host, Item, Request
from debugger.model.engine.loot.stage import LootRun
from debugger.model.engine.loot.templates import claim_ticks

_RECORDS_KEPT = 20_000
# An agent's record follows from its earlier ones. Keeping one in this many bounds the next walk back.
_AGENT_STRIDE = 256


class Reader:
    def __init__(self, run: LootRun) -> None:
        self.run = run
        self._rate = run.sources.match.tick_rate
        self._agents = run.drops.agents
        self._lives = run.drops.lives
        self._known_agents: dict[int, Agent] = {}
        self._known_drops: dict[int, Drop] = {}
        self._known_hosts: dict[int, Host] = {}

    def agent(self, row: int) -> Agent:
        """The agent as the input of this row left it."""
        known = self._known_agents
        if len(known) > _RECORDS_KEPT:
            known.clear()
        unread = []
        while row >= 0 and row not in known:
            unread.append(row)
            row = self._agents.previous.item(row)
        agent = known.get(row)
        while unread:
            row = unread.pop()
            agent = self._changed(agent, row)
            if len(unread) % _AGENT_STRIDE == 0:
                known[row] = agent
        assert agent is not None
        return agent

    def drop(self, row: int) -> Drop:
        """The request of this row, as it was rolled."""
        if row not in self._known_drops:
            if len(self._known_drops) > _RECORDS_KEPT:
                self._known_drops.clear()
            requests = self.run.drops.requests
            self._known_drops[row] = Drop(
                serial=row + 1,
                request=self._request(row),
                entry=requests.entry_of(row),
                crowd=requests.crowds.item(row),
                chance=requests.chances.item(row),
                roll=fraction_of(requests.streams.item(row)),
                skipped=requests.skipped.item(row),
            )
        return self._known_drops[row]

    def host(self, row: int, now: int) -> Host:
        """At an instant, the host that the drop of this row was the last to take."""
        stretches = self.run.stretches
        if row == NO_DROP:
            return Host(LootEntry()).reset(0, self._rate, stretches.rules[0].loot.pool.idle_life_span)
        host = replace(self._expanded(row), should_destroy=self._lives.flagged.item(row) <= now)
        if host.template is not None and self._lives.born[row] <= now:
            stream = host.stream if host.template.claim_line is None else next_state(host.stream)
            host = replace(host, spawned=True, spawned_loot=row + 1, stream=stream)
        if (pooled := self._lives.pooled.item(row)) <= now:
            rules = stretches.rules[stretches.at(pooled)]
            return host.reset(tick_of(pooled), self._rate, rules.loot.pool.idle_life_span)
        return host

    def item(self, row: int, now: int) -> Item:
        """At an instant in its life, the item of this row's drop."""
        host = self._expanded(row)
        template = host.template
        assert template is not None
        born = tick_of(self._lives.born.item(row))
        expires_at = None if template.life_ticks is None else born + template.life_ticks
        claim_at = arrives_at = None
        if (claimed := self._lives.claimed.item(row)) <= now:
            claim_at = tick_of(claimed)
            arrives_at = claim_at + template.fly_ticks
        elif template.claim_line is not None:
            drawn = born + claim_ticks(template.claim_line, next_state(host.stream))
            claim_at = drawn if expires_at is None or drawn < expires_at else None
        transform, parent = self._placed(row, host, template.scale, now)
        return Item(self.drop(row), transform, parent, claim_at, expires_at, arrives_at)

    def _changed(self, old: Agent | None, row: int) -> Agent:
        """An input keeps the position, event receiver and flow field that it does not give."""
        inputs = self.run.drops.inputs
        command = inputs.command(self._agents.inputs.item(row))
        change = inputs.change_in(command)
        is_agent = change.agent != NO_OWNER
        return Agent(
            uid=change.agent,
            handle=old.handle if old else Handle(change.agent, row + 1) if is_agent else None,
            kind=change.kind,
            state=change.state,
            key=command.key,
            since=command.tick,
            position=change.position or (old.position_at(command.tick, self._rate) if old else ORIGIN),
            rotation=change.rotation,
            velocity=change.velocity,
            event_receiver=change.event_receiver or (old.event_receiver if old else None),
            flow_field=change.flow_field or (old.flow_field if old else None),
        )

    def _request(self, row: int) -> Request:
        requests = self.run.drops.requests
        owner = self.agent(requests.owners.item(row))
        is_at_target = requests.entry_of(row).config.spawn_origin == "AtTarget"
        target = self._target_pose(requests.owners.item(row)) if is_at_target else None
        origin = target or Transform(owner.position, owner.rotation)
        place = requests.places.item(row)
        return Request(owner, place, requests.repeats.item(row), requests.keys.item(row), origin)

    def _target_pose(self, agent_row: int) -> Transform | None:
        """Where the agent's target is at its input. An eliminated player's target is the instigator."""
        inputs = self.run.drops.inputs
        command = inputs.command(self._agents.inputs.item(agent_row))
        if isinstance(kill := command.action, Elimination):
            return None if kill.instigator in (None, kill.target) else Transform(kill.instigator_position)
        uid = inputs.change_in(command).target
        return None if uid is None else self._pose_of(uid, self._agents.began.item(agent_row))

    def _pose_of(self, uid: int, now: int) -> Transform | None:
        row = self._agents.row_of(uid, now)
        return None if row is None else self.agent(row).pose_at(tick_of(now), self._rate)

    def _expanded(self, row: int) -> Host:
        """The host just after step 2 has expanded the drop's entry into it."""
        if row not in self._known_hosts:
            if len(self._known_hosts) > _RECORDS_KEPT:
                self._known_hosts.clear()
            self._known_hosts[row] = self._expand(row)
        return self._known_hosts[row]

    def _expand(self, row: int) -> Host:
        drop = self.drop(row)
        config = drop.entry.config
        owner = drop.request.owner
        pose = compose(config.transform, drop.request.origin)
        parent_pose = self._pose_of(owner.uid, end_of(owner.since)) if config.attached else None
        return Host(
            config=config,
            drop=drop,
            asset=drop.entry.asset,
            template=drop.entry.template,
            stream=self.run.drops.requests.streams.item(row),
            owner=owner.handle,
            attach_to=owner.handle if config.attached else None,
            spawn_transform=pose,
            initial_relative=IDENTITY if parent_pose is None else relative_to(pose, parent_pose),
            from_point=owner.position,
            flow_field=None if drop.flow_field is None else FlowField(drop.flow_field),
            flow_field_soft=drop.flow_field,
            initialized=True,
        )

    def _placed(self, row: int, host: Host, scale: float, now: int) -> tuple[Transform, Handle | None]:
        """An item's transform and parent. Attached loot follows until claimed, or its parent goes."""
        agents = self._agents
        parent_gone = agents.ended.item(agents.last[self.run.drops.requests.owners[row]])
        parent = host.attach_to if parent_gone > self._lives.born[row] else None
        pose = host.spawn_transform if parent is None else host.initial_relative
        pose = replace(pose, scale=scaled(pose.scale, (scale, scale, scale)))
        let_go = min(parent_gone, self._lives.claimed.item(row))
        if parent is None or let_go > now:
            return pose, parent
        return compose(pose, self._pose_of(parent.uid, let_go - 1) or IDENTITY), None
