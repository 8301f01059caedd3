"""Agents, drops and the host pool."""

from typing import assert_never

import numpy as np

from debugger.analysis.describe import Spell, agent_name, asset_name, player_with_uid
from debugger.analysis.systems.loot_reasons import AnyLootEvent, explain_loot_event
from debugger.analysis.systems.system import TICK_END, About, Look, Stops, System
from debugger.model.basics.columns import Array
from debugger.model.basics.wording import number
from debugger.model.document.checks import HostBreak, PoolBreak
from debugger.model.document.inputs import ClaimLoot
from debugger.model.engine.commands import NEVER
from debugger.model.engine.events import Event, Kind
from debugger.model.engine.loot import events as loot
from debugger.model.engine.loot.lives import DropLives
from debugger.model.engine.loot.records import Drop
from debugger.model.engine.loot.requests import Requests
from debugger.model.recording.recording import Recording

_DROP_LINES = {
    Kind.HOST_CREATED: "Host #{host} created for {asset}",
    Kind.HOST_REUSED: "Host #{host} reused for {asset}",
    Kind.SKIPPED: "{asset} skipped",
    Kind.HOST_ORPHANED: "Host #{host} orphaned",
    Kind.HOST_FLAGGED: "Host #{host} flagged",
    Kind.BORN: "{asset} born from host #{host}",
    Kind.CLAIMED: "{asset} claimed",
    Kind.COLLECTED: "{asset} collected",
    Kind.EXPIRED: "{asset} expired",
    Kind.LOOT_DESTROYED: "{asset} destroyed with its host",
    Kind.HOST_POOLED: "Host #{host} pooled",
    Kind.HOST_DESTROYED: "Host #{host} destroyed",
}
_LOOKS = {
    Kind.AGENT: Look("ring"),
    Kind.AGENT_REMOVED: Look(),
    Kind.LOOT_VALUE_SET: Look("sliders", "orange"),
    Kind.LOOT_ORDER: Look(),
    Kind.ORDER_MISSED: Look("warning", "orange"),
    Kind.REQUEST: Look("arrow"),
    Kind.HOST_CREATED: Look("up", "orange"),
    Kind.HOST_REUSED: Look("ring", "blue"),
    Kind.SKIPPED: Look(),
    Kind.HOST_ORPHANED: Look("warning", "red"),
    Kind.HOST_FLAGGED: Look("warning", "red"),
    Kind.BORN: Look("diamond", "blue"),
    Kind.CLAIMED: Look("arrow", "green"),
    Kind.COLLECTED: Look("check", "green"),
    Kind.EXPIRED: Look("clock"),
    Kind.LOOT_DESTROYED: Look("cross"),
    Kind.CONTENT: Look(),
    Kind.HOST_PREWARMED: Look("up"),
    Kind.HOST_POOLED: Look("ring"),
    Kind.HOST_TRIMMED: Look("down", "pink"),
    Kind.HOST_DESTROYED: Look("cross", "red"),
}
_HOST_KINDS = {"created": Kind.HOST_CREATED, "trimmed": Kind.HOST_TRIMMED, "destroyed": Kind.HOST_DESTROYED}


class LootSystem(System[AnyLootEvent, HostBreak | PoolBreak]):
    name = "loot"
    events = loot.LootEvent
    main_kinds = (Kind.LOOT_VALUE_SET, Kind.LOOT_ORDER, Kind.ORDER_MISSED, *_HOST_KINDS.values())
    breakpoints = HostBreak | PoolBreak

    def line(self, recording: Recording, event: AnyLootEvent) -> str:
        match event:
            case loot.LootRequested(drop=drop):
                return f"{agent_name(recording, drop.owner)} requests {asset_name(drop)}"
            case loot.DropEvent():
                return _DROP_LINES[event.kind].format(host=event.host, asset=asset_name(event.drop))
            case loot.HostPrewarmed():
                return f"Host #{event.host} prewarmed"
            case loot.HostTrimmed():
                return f"Host #{event.host} trimmed"
            case loot.AgentChanged(agent=agent):
                return f"{agent_name(recording, agent)} is {agent.state}"
            case loot.AgentRemoved(agent=agent):
                return f"{agent_name(recording, agent)} removed"
            case loot.ContentSpawned(content=content):
                return f"{content.occasion} {content.category} {content.name}"
            case loot.LootValueSet(change=change):
                return f"{change.name} set to {number(change.new, 6)}"
            case loot.OrderGiven(order=order):
                return "Claim an item" if isinstance(order, ClaimLoot) else "Flag a host"
            case loot.OrderMissed(order=order):
                return "Nothing to claim" if isinstance(order, ClaimLoot) else "Nothing to flag"
            case _:
                assert_never(event)

    def why(self, recording: Recording, event: AnyLootEvent) -> list[str]:
        return explain_loot_event(recording, event)

    def look(self, event: AnyLootEvent) -> Look:
        return _LOOKS[event.kind]

    def about(self, recording: Recording, event: AnyLootEvent) -> About:
        if isinstance(event, loot.AgentEvent):
            return About(player=player_with_uid(recording, event.agent.uid))
        drop = drop_of(event)
        return About(player=None if drop is None else player_with_uid(recording, drop.owner.uid))

    def breakpoint_line(self, point: HostBreak | PoolBreak, spell: Spell) -> str:
        if isinstance(point, HostBreak):
            return f"A host is {point.when}"
        return f"{point.figure.title()} hosts pass {point.above:,}"

    def stops(self, point: HostBreak | PoolBreak, recording: Recording) -> Stops:
        track = recording.loot
        if isinstance(point, HostBreak):
            places = np.flatnonzero(track.kinds == _HOST_KINDS[point.when])
            return Stops(track.ticks[places], track.keys[places])
        above = np.append(False, track.pool[point.figure] > point.above)
        ticks = track.pool["tick"][above[1:] & ~above[:-1]]
        return Stops(ticks, np.full(len(ticks), TICK_END))


def drop_of(event: Event) -> Drop | None:
    if isinstance(event, loot.ContentSpawned):
        return event.content.drop
    return event.drop if isinstance(event, loot.DropEvent | loot.StayEvent) else None


def drop_outcomes(lives: DropLives) -> Array:
    """What has become of each drop when the match ends: the first of these that it has reached."""
    reached = {
        "skipped": lives.skipped,
        "collected": lives.collected,
        "expired": lives.expired,
        "destroyed": lives.lost,
        "alive": lives.born,
        "cancelled": lives.flagged,
    }
    return np.select([instants < NEVER for instants in reached.values()], list(reached), "waiting")


def owner_kinds(requests: Requests) -> list[str]:
    """The kind of each drop's owner, spelled as its input has it."""
    agents = requests.agents
    return [agents.roles[role][0] for role in agents.role[requests.owners].tolist()]
