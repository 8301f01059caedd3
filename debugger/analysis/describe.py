"""The names of the things in a match, and its actions, conditions and observers as sentences."""

from collections.abc import Callable, Iterable
from typing import assert_never

from debugger.model.basics.wording import MINUTE, clock, joined, number, seconds, shared_depth, without_root
from debugger.model.document.conditions import OPERATOR_WORDS, Compare, PhaseIs, StateCondition
from debugger.model.document.fields import Quaternion
from debugger.model.document.flow_rules import Observer
from debugger.model.document.inputs import (
    FIRST_PLAYER_UID,
    NO_OWNER,
    AgentChange,
    ChangeCounter,
    ClaimLoot,
    DropRef,
    Elimination,
    EndPhase,
    FlagHost,
    Input,
    SendMessage,
    SetValue,
    StartPhase,
)
from debugger.model.document.match import Match
from debugger.model.document.rotation import AXES, angles_of
from debugger.model.engine.flow.accolades import display_name
from debugger.model.engine.flow.events import PhaseEnded
from debugger.model.engine.loot.records import Agent, Drop
from debugger.model.recording.recording import Recording

# Shortens a tag for a narrow place.
Spell = Callable[[str], str]

_ENDINGS = {None: "ends", "cancelled": "is cancelled", "finished": "finishes"}


def short_tag(recording: Recording, tag: str) -> str:
    """A phase without the root that all of the match's phases share."""
    return without_root(tag, recording.derived(_root_depth))


def _root_depth(recording: Recording) -> int:
    return shared_depth(recording.schedule.spellings.values())


def describe_end(ended: PhaseEnded) -> str:
    """How a run ended, for a reader. One that timed out is still "finished" or "cancelled" to the rules."""
    return "timed out" if ended.timed_out else ended.reason


def accolade_name(recording: Recording, tag: str) -> str:
    return display_name(recording.match.chains.accolades, tag)


def agent_name(recording: Recording, agent: Agent) -> str:
    if agent.uid == NO_OWNER:
        return f"{agent.kind} with no UID"
    return player_with_uid(recording, agent.uid) or f"{agent.kind} {agent.uid}"


def asset_name(drop: Drop) -> str:
    return drop.entry.config.asset or "(no asset)"


def _drop(drop: DropRef) -> str:
    return f"UID {drop.owner}'s drop {drop.entry + 1} at tick {drop.tick:,}"


def player_with_uid(recording: Recording, uid: int) -> str | None:
    players = recording.loot_match.players
    return players[uid - FIRST_PLAYER_UID] if 0 <= uid - FIRST_PLAYER_UID < len(players) else None


def describe_action(action: Input, shorten: Spell = str) -> str:
    match action:
        case StartPhase():
            then = describe_actions(action.on_ended, shorten)
            return f"start {shorten(action.tag)}" + (f" (when it ends, {then})" if then else "")
        case EndPhase():
            return f"end {shorten(action.tag)}"
        case Elimination():
            target = "themselves" if action.target and action.target == action.instigator else action.target
            return f"{action.instigator or 'the world'} eliminates {target or 'an unnamed target'}"
        case AgentChange():
            return f"put {action.kind} {action.agent} in state {action.state}"
        case SetValue():
            return f"set {action.name} to {number(action.value, 6)}"
        case ClaimLoot():
            return f"claim the item of {_drop(action.drop)}"
        case FlagHost():
            return f"flag the host of {_drop(action.drop)}"
        case SendMessage():
            return f"send {action.tag}"
        case ChangeCounter():
            return _counting(action)
        case _:
            assert_never(action)


def _counting(change: ChangeCounter) -> str:
    if change.to is not None:
        return f"set {change.counter} to {change.to:,}"
    if change.add < 0:
        return f"take {-change.add:,} from {change.counter}"
    return f"add {change.add:,} to {change.counter}"


def describe_actions(actions: Iterable[Input], shorten: Spell = str) -> str:
    return joined(describe_action(action, shorten) for action in actions)


def describe_state(that: StateCondition, shorten: Spell = str) -> str:
    """Such as "Alive.Defend is 0"."""
    match that:
        case PhaseIs():
            name = shorten(that.tag) + " itself" * (that.match == "exact")
            return f"{name} is {'active' if that.active else 'not active'}"
        case Compare():
            return f"{_side(that.left)} {OPERATOR_WORDS[that.op]} {_side(that.right)}"
        case _:
            assert_never(that)


def _side(side: str | float) -> str:
    return side if isinstance(side, str) else number(side, 6)


def describe_observer(observer: Observer, shorten: Spell = str) -> str:
    late = "" if observer.registered is None else f"From {clock(observer.registered)} on, "
    start = f"{late}when" if late else "When"
    wait = _before_acting(observer)
    actions = describe_actions(observer.do, shorten)
    states = [describe_state(that, shorten) for that in observer.conditions]
    during = None if observer.during is None else shorten(observer.during)
    if observer.when == "condition" and states:
        return f"{start} {joined(states)}{f' during {during}' if during else ''}, {wait}{actions}"
    if during is not None:
        states.insert(0, f"{during} is active")
    if observer.when == "condition":
        return f"{start} {joined(states)}, {wait}{actions}"
    return f"{start} {_trigger(observer, shorten)}, {wait}{actions}{' if ' * bool(states)}{joined(states)}"


def observer_name(match: Match, place: int) -> str:
    """Its own name in quotes, which keep it apart from the sentence around it, or else "Observer 3"."""
    name = match.observers[place].name
    return f"Observer {place + 1}" if name is None else f"“{name}”"


def describe_delay(observer: Observer) -> str:
    """Such as "5 s" or "20 to 40 s"; empty for an observer that acts at once."""
    if observer.random_delay:
        shortest = number(observer.after) if observer.longest_delay < MINUTE else clock(observer.after)
        return f"{shortest} to {seconds(observer.longest_delay)}"
    return seconds(observer.after) if observer.after else ""


def describe_rotation(rotation: Quaternion) -> str:
    """Such as "pitch 10° yaw 90°"."""
    turns = zip(AXES, angles_of(rotation), strict=True)
    return " ".join(f"{axis.lower()} {number(angle, 1)}°" for axis, angle in turns if round(angle, 1))


def percent(share: float) -> str:
    return f"{number(100 * share, 2)}%"


def _before_acting(observer: Observer) -> str:
    chance = "" if observer.chance is None else f"{percent(observer.chance)} of the time "
    delay = describe_delay(observer)
    return f"{chance}wait {delay}{' of that run' * observer.with_phase}, then " if delay else chance


def _trigger(observer: Observer, shorten: Spell) -> str:
    if observer.when == "agent_death":
        return f"any {observer.kind} dies"
    if observer.when == "score":
        return f"a score first reaches {observer.count}"
    under = " or a tag under it" if observer.match == "partial" else ""
    if observer.when == "message":
        return f"{observer.tag}{under} is broadcast"
    verb = "starts" if observer.when == "phase_start" else _ENDINGS[observer.reason]
    return f"{shorten(observer.tag or '')}{under} {verb}"
