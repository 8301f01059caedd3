"""Agents: their states, their removal, and the loot requests that they make."""

from heapq import heappop, heappush

from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_DROPS
from debugger.model.document.geometry import ORIGIN, Transform
from debugger.model.document.inputs import (
    FIRST_PLAYER_UID,
    NO_OWNER,
    PLAYER_KIND,
    AgentChange,
    AgentState,
    Elimination,
)
from debugger.model.engine.commands import Command
from debugger.model.engine.events import REMOVAL_STEP, REQUEST_STEP, child_key
from debugger.model.engine.loot.context import NO_CAUSE, LootContext
from debugger.model.engine.loot.events import AgentChanged, AgentRemoved, LootRequested
from debugger.model.engine.loot.items import detach_items
from debugger.model.engine.loot.records import Agent, Handle, Request
from debugger.model.engine.loot.state import PER_TICK


class Agents:
    def __init__(self, context: LootContext) -> None:
        self._context = context
        self._state = context.state
        self._player_uids = {
            name: FIRST_PLAYER_UID + place for place, name in enumerate(context.rules.players)
        }
        self._requesting: dict[tuple[str, AgentState], list[int]] = {}
        self._repeats: dict[tuple[int, int], int] = {}
        # This tick's requests in arrival order, and its drops that lost their parent, with the removal's key.
        self.requests: list[Request] = []
        self.bereaved: list[tuple[int, int]] = []

    def begin_tick(self) -> None:
        """Remove the dying agents whose time is over."""
        if self.requests or self.bereaved:
            self.requests, self.bereaved, self._repeats = [], [], {}
        state = self._state
        while state.removals and state.removals[0] // PER_TICK <= state.tick:
            agent = state.agents.get(heappop(state.removals) % PER_TICK)
            if agent is not None and agent.removed_at == state.tick:
                self._remove(agent)

    def change(self, change: AgentChange, command: Command, target: Transform | None = None) -> None:
        state, uid = self._state, change.agent
        tick, old = state.tick, state.agents.get(uid)
        position, receiver, flow_field = change.position, change.event_receiver, change.flow_field
        if old is None:
            state.agents_made += 1
            handle = None if uid == NO_OWNER else Handle(uid, state.agents_made)
        else:
            state.crowds[old.state] -= 1
            handle, position = old.handle, position or old.position_at(tick, self._context.rate)
            receiver, flow_field = receiver or old.event_receiver, flow_field or old.flow_field
        removed_at = tick + self._context.dying_ticks if change.state == "Dying" else None
        agent = Agent(
            uid, handle, change.kind, change.state, command.key, tick,
            position or ORIGIN, change.rotation, change.velocity, receiver, flow_field, removed_at,
        )  # fmt: skip
        if handle is not None:
            state.agents[uid] = agent
            state.crowds[agent.state] += 1
            if removed_at is not None:
                heappush(state.removals, removed_at * PER_TICK + uid)
        self._context.emit(AgentChanged, command.key, command.cause or NO_CAUSE, 0, agent)
        places = self._requesting.get((agent.kind, agent.state))
        if places is None:
            places = self._requesting[agent.kind, agent.state] = self._entries_for(agent)
        if places:
            self._request(agent, places, target if change.target is None else self._pose_of(change.target))

    def eliminate(self, kill: Elimination, command: Command) -> None:
        change = AgentChange(self._player_uids[kill.target or ""], PLAYER_KIND, "Dying", kill.target_position)
        has_other = kill.instigator not in (None, kill.target)
        self.change(change, command, Transform(kill.instigator_position) if has_other else None)

    def _entries_for(self, agent: Agent) -> list[int]:
        entries = enumerate(self._context.rules.loot.entries_of(agent.kind))
        return [place for place, entry in entries if entry.enable and entry.trigger == agent.state]

    def _pose_of(self, uid: int) -> Transform | None:
        agent = self._state.agents.get(uid)
        return None if agent is None else agent.pose_at(self._state.tick, self._context.rate)

    def _request(self, agent: Agent, places: list[int], target: Transform | None) -> None:
        context, state = self._context, self._state
        entries, own_pose = context.entries(agent.kind), Transform(agent.position, agent.rotation)
        if state.requested + len(places) > MAX_DROPS:
            raise InputError(f"the match passes the limit of {MAX_DROPS:,} drops", f"tick {state.tick:,}")
        for place in places:
            asker = agent.uid, place
            repeat = self._repeats[asker] = self._repeats.get(asker, -1) + 1
            origin = target if target and entries[place].config.spawn_origin == "AtTarget" else own_pose
            key = child_key(agent.key, REQUEST_STEP + 64 * place)
            request = Request(agent.uid, agent, place, repeat, key, origin)
            self.requests.append(request)
            state.requested += 1
            context.emit(LootRequested, key, agent.key, 0, request)

    def _remove(self, agent: Agent) -> None:
        state, key = self._state, child_key(agent.key, REMOVAL_STEP)
        serials = state.attached.pop(agent.uid, None)
        if serials:
            detach_items(self._context, serials)
            self.bereaved += [(serial, key) for serial in serials]
        del state.agents[agent.uid]
        state.crowds[agent.state] -= 1
        self._context.emit(AgentRemoved, key, agent.key, 0, agent)
