"""One line for any event, action or observer."""

from collections.abc import Callable

from debugger.analysis.timeline.subjects import player_with_uid
from debugger.model.basics.wording import counted, number, seconds, shared_depth, without_root
from debugger.model.document.flow_rules import Observer
from debugger.model.document.inputs import (
    NO_OWNER,
    AgentChange,
    ClaimLoot,
    DropRef,
    Elimination,
    EndPhase,
    Input,
    SetValue,
    StartPhase,
)
from debugger.model.engine.events import Event, Kind
from debugger.model.engine.flow import events as flow
from debugger.model.engine.flow.accolades import display_name
from debugger.model.engine.loot import events as loot
from debugger.model.engine.loot.records import Agent, Drop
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
    Kind.HOST_TRIMMED: "Host #{host} trimmed",
    Kind.HOST_DESTROYED: "Host #{host} destroyed",
}
_ENDINGS = {None: "ends", "cancelled": "is cancelled", "finished": "finishes"}
_VERDICTS = {"kept": "kept", "cancelled": "to be cancelled", "uncancellable": "cannot be cancelled"}


def short_tag(recording: Recording, tag: str) -> str:
    """A phase without the root that all of the match's phases share."""
    return without_root(tag, recording.derived(_root_depth))


def _root_depth(recording: Recording) -> int:
    return shared_depth(recording.schedule.spellings.values())


def accolade_name(recording: Recording, tag: str) -> str:
    return display_name(recording.match.chains.accolades, tag)


def agent_name(recording: Recording, agent: Agent) -> str:
    if agent.uid == NO_OWNER:
        return f"{agent.kind} with no UID"
    return player_with_uid(recording, agent.uid) or f"{agent.kind} {agent.uid}"


def asset_name(drop: Drop) -> str:
    return drop.entry.config.asset or "(no asset)"


def describe_action(action: Input, shorten: Callable[[str], str] = str) -> str:
    if isinstance(action, StartPhase | EndPhase):
        return f"{'start' if isinstance(action, StartPhase) else 'end'} {shorten(action.tag)}"
    if isinstance(action, Elimination):
        target = "themselves" if action.target and action.target == action.instigator else action.target
        return f"{action.instigator or 'the world'} eliminates {target or 'an unnamed target'}"
    if isinstance(action, AgentChange):
        return f"put {action.kind} {action.agent} in state {action.state}"
    if isinstance(action, SetValue):
        return f"set {action.name} to {number(action.value, 6)}"
    return f"{'claim the item' if isinstance(action, ClaimLoot) else 'flag the host'} of {_drop(action.drop)}"


def _drop(drop: DropRef) -> str:
    return f"UID {drop.owner}'s drop {drop.entry + 1} at tick {drop.tick:,}"


def describe_observer(observer: Observer, shorten: Callable[[str], str] = str) -> str:
    tag = observer.tag or ""
    heard = tag if observer.when == "message" else shorten(tag)
    heard += " or a tag under it" if observer.match == "partial" else ""
    trigger = {
        "phase_start": f"{heard} starts",
        "phase_end": f"{heard} {_ENDINGS[observer.reason]}",
        "message": f"{heard} is awarded",
        "score": f"a score first reaches {observer.count}",
    }[observer.when]
    wait = f"wait {seconds(observer.after)}, then " if observer.after else ""
    condition = f" if {shorten(observer.during)} is active" if observer.during else ""
    return f"When {trigger}, {wait}{describe_action(observer.do, shorten)}{condition}"


def describe(recording: Recording, event: Event) -> str:
    if isinstance(event, loot.LootEvent):
        return _loot_line(recording, event)
    return _kill_line(recording, event) or _phase_line(recording, event)


def _kill_line(recording: Recording, event: Event) -> str:
    match event:
        case flow.Eliminated(kill=kill):
            return describe_action(kill) if kill.instigator else "T" + describe_action(kill)[1:]
        case flow.ChainStepped(counter=0):
            return "No chain counted"
        case flow.ChainStepped():
            return f"{event.player}'s chain {'is' if event.counter > 1 else 'starts at'} {event.counter}"
        case flow.AccoladeAwarded(message=message):
            return f"{accolade_name(recording, message.verb)} for {message.instigator}"
        case flow.AccoladeRelayed():
            fate = "queued" if event.shown_from > event.tick else "shown"
            return f"{accolade_name(recording, event.tag)} {fate}"
        case flow.Scored(counted=False):
            return f"No score for {event.player}"
        case flow.Scored():
            return f"{event.team or event.player} has {counted(event.score, 'point')}"
        case flow.ScoresReset():
            return "Scores reset"
        case flow.ValueSet():
            return f"{event.name} set to {number(event.new, 6)}"
    return ""


def _phase_line(recording: Recording, event: Event) -> str:
    tag = short_tag(recording, getattr(event, "tag", None) or "")
    match event:
        case flow.StartRequested():
            return f"Start {tag}"
        case flow.PhaseChecked():
            return f"{tag} {_VERDICTS[event.verdict]}"
        case flow.PhaseBegan():
            return f"{tag} is active"
        case flow.PhaseEnded():
            return f"{tag} {event.reason}"
        case flow.EndRequested():
            return f"End {tag}" + ("" if event.active_runs else " (not active)")
        case flow.TimerSet():
            return f"{'Phase' if event.observer is None else 'World'} timer set for tick {event.due:,}"
        case flow.TimerFired(observer=int(place)):
            return f"Observer {place + 1}'s timer {'is skipped' if event.skipped else 'fires'}"
        case flow.TimerFired():
            return f"{tag}'s time is up"
        case flow.ObserverHeard():
            verb = {"ran": "runs", "delayed": "waits", "skipped": "is skipped"}[event.outcome]
            return f"Observer {event.observer + 1} {verb}"
        case flow.LimitReached():
            return "Phase loop cut short" if event.limit == "actions" else "Too many timers; one dropped"
    raise TypeError(event)


def _loot_line(recording: Recording, event: loot.LootEvent) -> str:
    match event:
        case loot.DropEvent():
            return _DROP_LINES[event.kind].format(host=event.host, asset=asset_name(event.drop))
        case loot.AgentChanged(agent=agent):
            return f"{agent_name(recording, agent)} is {agent.state}"
        case loot.AgentRemoved(agent=agent):
            return f"{agent_name(recording, agent)} removed"
        case loot.LootRequested(request=request):
            entry = recording.loot_match.loot.drops[request.owner.kind][request.entry]
            return f"{agent_name(recording, request.owner)} requests {entry.asset or '(no asset)'}"
        case loot.ContentSpawned(content=content):
            return f"{content.occasion} {content.category} {content.name}"
        case loot.LootValueSet(change=change):
            return f"{change.name} set to {number(change.new, 6)}"
        case loot.OrderGiven(order=order):
            return "Claim an item" if isinstance(order, ClaimLoot) else "Flag a host"
        case loot.OrderMissed(order=order):
            return "Nothing to claim" if isinstance(order, ClaimLoot) else "Nothing to flag"
    raise TypeError(event)
