"""Explains agents, loot and hosts, and says where a result rests on an assumption."""

from typing import assert_never, cast

from debugger.analysis.describe import agent_name, asset_name
from debugger.analysis.timeline.hosts import item_of, next_change, status_of
from debugger.model.basics.wording import counted, number, seconds
from debugger.model.document.inputs import ClaimLoot
from debugger.model.document.loot_rules import entry_name
from debugger.model.engine.events import Event, Kind
from debugger.model.engine.loot import events as loot
from debugger.model.engine.loot.records import Drop, Host
from debugger.model.recording.recording import Moment, Recording

AnyLootEvent = (
    loot.DropEvent
    | loot.HostPrewarmed
    | loot.HostTrimmed
    | loot.AgentChanged
    | loot.AgentRemoved
    | loot.ContentSpawned
    | loot.LootValueSet
    | loot.OrderGiven
    | loot.OrderMissed
)

_PLAIN = {
    Kind.HOST_FLAGGED: "An input set bShouldDestroy. The host is destroyed on the next tick, not pooled.",
    Kind.HOST_ORPHANED: "It is attached with bDespawnWhenNoParent and its parent is invalid, so it sets "
    "bShouldDestroy and goes on the next tick.",
    Kind.HOST_DESTROYED: "bShouldDestroy was set on the previous tick, so it is destroyed, not pooled.",
    Kind.LOOT_DESTROYED: "Its host was destroyed. Assumed: this runs OnDestroy.",
}


def explain_loot_event(recording: Recording, event: AnyLootEvent) -> list[str]:
    match event:
        case loot.LootRequested(drop=drop):
            return [
                f"Entry {entry_name(drop.owner.kind, drop.ref.entry)} is for state {drop.owner.state}.",
                _roll(drop),
            ]
        case loot.DropEvent():
            return [_PLAIN[event.kind]] if event.kind in _PLAIN else _drop_event(recording, event)
        case loot.HostPrewarmed():
            return ["PoolPrewarm put it in the pool before anything else happened. That needs game code."]
        case loot.HostTrimmed():
            pooled = recording.cause_of(event)
            waited = _since(recording, event, pooled.tick if pooled else event.tick)
            return [f"It was idle for {waited}. Its countdown was at zero with the pool above its minimum."]
        case loot.AgentChanged():
            return _agent(recording, event)
        case loot.AgentRemoved(agent=agent):
            return [
                f"It had been Dying for {_since(recording, event, agent.since)}. Its handle is now invalid."
            ]
        case loot.ContentSpawned(content=content):
            inherited = content.drop.event_receiver
            receiver = f" Its event receiver is {inherited}." if inherited else ""
            return [f"It is listed under {content.occasion} of {asset_name(content.drop)}.{receiver}"]
        case loot.LootValueSet(change=change):
            was = f"It was {number(change.old, 6)}, and is {number(change.new, 6)} from here on."
            return [was, "Countdowns that are already running keep their length."]
        case loot.OrderGiven():
            return ["It takes effect in this tick's loot step."]
        case loot.OrderMissed():
            if isinstance(event.order, ClaimLoot):
                return ["That drop's item is not born yet, already claimed, or gone."]
            return ["That drop has no busy host now, or its host is flagged already."]
        case _:
            assert_never(event)


def _since(recording: Recording, event: Event, tick: int) -> str:
    return seconds((event.tick - tick) / recording.loot_match.tick_rate)


def _agent(recording: Recording, event: loot.AgentChanged) -> list[str]:
    agent = event.agent
    requests = sum(effect.kind == Kind.REQUEST for effect in recording.effects(event))
    if not requests:
        return [f"No loot: {agent.kind} has no enabled entry for state {agent.state}."]
    return [f"It requests {counted(requests, 'host')}. Assumed: one for each enabled entry of that state."]


def _roll(drop: Drop) -> str:
    decimals = next((d for d in range(2, 9) if f"{drop.roll:.{d}f}" != f"{drop.chance:.{d}f}"), 2)
    crowd = f"{counted(drop.crowd, 'agent')} {drop.entry.config.agent_behavior_state}"
    rolled = f"Rolled {drop.roll:.{decimals}f} against {drop.chance:.{decimals}f}, the chance with {crowd}"
    if drop.entry.template is None:
        return f"No loot: the asset {asset_name(drop)} is not defined."
    return f"{rolled}, so {'no loot drops' if drop.skipped else 'it drops'}."


def _drop_event(recording: Recording, event: loot.DropEvent) -> list[str]:
    drop = event.drop
    pool = recording.loot_match.loot.pool
    cause = recording.cause_of(event)
    waited = _since(recording, event, cause.tick if cause else event.tick)
    match event:
        case loot.HostCreated():
            return ["No host was idle, so one was created.", _roll(drop)]
        case loot.HostReused():
            return [f"An idle host was waiting. Assumed: the {pool.reuse} is taken.", _roll(drop)]
        case loot.DropSkipped():
            return [
                _roll(drop),
                f"Assumed: a skipped request {'still takes a' if event.host else 'takes no'} host.",
            ]
        case loot.LootBorn():
            return [
                _roll(drop),
                *([f"It waited for its Delay of {waited}."] if drop.entry.delay_ticks else []),
            ]
        case loot.LootClaimed() if isinstance(cause, loot.OrderGiven):
            return ["An input claimed it."]
        case loot.LootClaimed():
            return [f"It was claimed {waited} after birth, a time drawn from ClaimAfter."]
        case loot.LootCollected():
            return [f"It arrived after flying for {waited}."]
        case loot.LootExpired():
            return [f"No one claimed it within its life span of {waited}."]
    when = "it has spawned" if isinstance(cause, loot.LootBorn) else "its loot is gone"
    why = "Its drop was skipped." if drop.skipped else f"Assumed: a host returns once {when}."
    return [why, "Reset clears its flags and handles, and starts PoolCountdown."]


def explain_host(
    recording: Recording, moment: Moment, host_number: int
) -> tuple[str, list[str], Event | None]:
    """A headline on the host at the cursor, sentences, and its latest event."""
    state = moment.loot
    name = f"Host #{host_number}"
    places = recording.loot.places_of_host(host_number)
    past = int(places.searchsorted(state.event_count))
    latest = recording.loot.event(int(places[past - 1])) if past else None
    host = state.hosts.get(host_number)
    if host is None:
        gone = "has not been created yet" if len(places) else "is never created with these values"
        return (
            f"{name} {'is gone' if latest else gone}.",
            explain_loot_event(recording, cast(AnyLootEvent, latest)) if latest else [],
            latest,
        )
    return f"{name} is {status_of(host, state).lower()}.", _host(recording, moment, host), latest


def _host(recording: Recording, moment: Moment, host: Host) -> list[str]:
    state = moment.loot
    status = status_of(host, moment.loot)
    drop = host.drop
    due = next_change(host, state)
    left = seconds(max(0, (due or 0) - state.tick) / recording.loot_match.tick_rate)
    if status == "Pooled":
        minimum = moment.rules.loot.pool.minimum
        if host.deadline > state.tick:
            return [
                f"It is trimmed in {left}, unless it is reused or the pool is at its minimum ({minimum:,})."
            ]
        if state.pool.idle > minimum:
            return ["Its countdown is zero, and this tick's trim is still to come."]
        return [f"Its countdown is zero, but the pool is at its minimum ({minimum:,}), so it stays."]
    if drop is None or drop.skipped:
        return [] if drop is None else [_roll(drop)]
    thing = f"{asset_name(drop)} from {agent_name(recording, drop.owner)}"
    if status == "Flagged":
        return ["bShouldDestroy is set, so it is destroyed on the next tick."]
    if status == "Waiting":
        return [f"It spawns {thing} in {left}.", _roll(drop)]
    if item_of(host, state) is None:
        return ["Its loot is gone, and it returns to the pool at the end of this tick."]
    fate = f"arrives in {left}" if status == "Flying" else f"expires in {left} unless claimed"
    return [f"Its {thing} {'never expires' if due is None else fate}.", _roll(drop)]
