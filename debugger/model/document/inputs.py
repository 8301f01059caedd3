"""What can happen to a match from outside. The same records, without `at`, are observers' actions."""

from __future__ import annotations

from typing import Annotated, Literal, get_args

from msgspec import Meta, field

from debugger.model.basics.limits import MAX_ACTIONS_PER_CAUSE
from debugger.model.document.fields import (
    AccoladeTag,
    AgentKind,
    Count,
    CounterName,
    Name,
    Number,
    OtherTag,
    Player,
    Quaternion,
    Saved,
    Seconds,
    Tag,
    TunableName,
    Vector,
    Whole,
    about,
)
from debugger.model.document.geometry import NO_ROTATION, ORIGIN

AgentState = Literal["None", "Appearing", "Sleeping", "Patrolling", "Attacking", "Hit", "Dying"]
AGENT_STATES: tuple[AgentState, ...] = get_args(AgentState)

NO_OWNER = -1
FIRST_PLAYER_UID = 1_000_000
PLAYER_KIND = "Player"
ELIMINATION_CHANNEL = "Lyra.Elimination.Message"
AgentUid = Annotated[int, Meta(ge=NO_OWNER, lt=FIRST_PLAYER_UID)]


class InputBase(Saved, frozen=True, kw_only=True, tag_field="type"):
    at: Annotated[Seconds | None, about("Time", "When it happens; it lands on the nearest tick.")] = None
    muted: Annotated[bool, about("Muted", "A muted input stays in the file and does not run.")] = False
    line: Annotated[Count | None, about("Line", "The line of the log or table that it came from.")] = None
    # Given on load and never saved: it keeps events' keys stable through edits.
    id: int = field(default=0, name="_id")


class StartPhase(InputBase, frozen=True, tag="start_phase"):
    tag: Annotated[Tag, about("Phase", "The phase to start.")]
    nested: Annotated[
        tuple[Nested, ...], about("Nested", "What the game did from inside this start's cancellations.")
    ] = ()
    on_ended: Annotated[
        Actions,
        about("PhaseEnded", "The callback: it runs as this run ends, for either reason.", noun="action"),
    ] = ()


class EndPhase(InputBase, frozen=True, tag="end_phase"):
    tag: Annotated[Tag, about("Phase", "Every run of exactly this tag finishes.")]


class Elimination(InputBase, frozen=True, tag="elimination"):
    instigator: Annotated[Player | None, about("Instigator", "Who scored it; none is the world.")] = None
    target: Annotated[Player | None, about("Target", "Who was eliminated.")] = None
    instigator_tags: Annotated[tuple[OtherTag, ...], about("InstigatorTags", "Copied to the accolade.")] = ()
    context_tags: Annotated[tuple[OtherTag, ...], about("ContextTags", "Copied to the accolade.")] = ()
    instigator_position: Annotated[
        Vector, about("Instigator position", "Where AtTarget loot spawns.", unit="cm")
    ] = ORIGIN
    target_position: Annotated[Vector, about("Target position", "Where the target fell.", unit="cm")] = ORIGIN


class AgentChange(InputBase, frozen=True, tag="agent", gc=False):
    agent: Annotated[AgentUid, about("UID", "The agent; -1 makes requests with no owner.")]
    kind: Annotated[AgentKind, about("Kind", "Selects the agent's loot entries.")]
    state: Annotated[AgentState, about("State", "The behaviour state that it enters.")] = "Dying"
    position: Annotated[Vector | None, about("Position", "None keeps it where it is.", unit="cm")] = None
    rotation: Annotated[Quaternion, about("Rotation", "A unit quaternion: X, Y, Z and W.")] = NO_ROTATION
    velocity: Annotated[Vector, about("Velocity", "It moves so until its next input.", unit="cm/s")] = ORIGIN
    target: Annotated[AgentUid | None, about("Target", "The UID of the agent that it is after.")] = None
    event_receiver: Annotated[Name | None, about("EventReceiver", "None keeps the one it has.")] = None
    flow_field: Annotated[Name | None, about("FlowField", "None keeps the one it has.")] = None


class SetValue(InputBase, frozen=True, tag="set"):
    name: Annotated[TunableName, about("Name", "The number to change from this tick on.")]
    value: Annotated[Number, about("Value", "Its new value.")]


class SendMessage(InputBase, frozen=True, tag="message"):
    tag: Annotated[AccoladeTag, about("Message", "The tag to broadcast; message observers hear it.")]


class ChangeCounter(InputBase, frozen=True, tag="count"):
    counter: Annotated[CounterName, about("Counter", "The counter to change.")]
    add: Annotated[Whole, about("Add", "What to add to it.")] = 1
    to: Annotated[Whole | None, about("Set to", "Its new value, in place of adding.")] = None


class DropRef(Saved, frozen=True, gc=False):
    """Names a drop in a way that survives retuning, which host numbers do not."""

    tick: Annotated[Count, about("Tick", "The tick of the request.")]
    owner: Annotated[int, Meta(ge=NO_OWNER, lt=2 * FIRST_PLAYER_UID), about("OwnerUniqueID", "Who asked.")]
    entry: Annotated[Count, about("Entry", "Its place among the kind's entries, from 0.")] = 0
    repeat: Annotated[Count, about("Repeat", "Tells apart equal requests in one tick.")] = 0


class ClaimLoot(InputBase, frozen=True, tag="claim_loot"):
    drop: Annotated[DropRef, about("Drop", "The drop whose item is claimed.")]


class FlagHost(InputBase, frozen=True, tag="flag_host"):
    drop: Annotated[DropRef, about("Drop", "The drop whose host gets bShouldDestroy.")]


Input = (
    StartPhase
    | EndPhase
    | Elimination
    | AgentChange
    | SetValue
    | ClaimLoot
    | FlagHost
    | SendMessage
    | ChangeCounter
)
Actions = Annotated[tuple[Input, ...], Meta(max_length=MAX_ACTIONS_PER_CAUSE, extra={"may_be_single": True})]


class Nested(Saved, frozen=True):
    """An action that runs inside a start, straight after it cancels `cancelling`, as an observer's would."""

    cancelling: Annotated[Tag, about("Cancelling", "The cancelled phase whose end ran the action.")]
    do: Annotated[Input, about("Do", "The action.")]


def is_about_phases(action: Input) -> bool:
    return type(action) is StartPhase or type(action) is EndPhase


def with_nested(action: Input) -> list[Input]:
    """The action and every action that it carries: those nested in a start, and those of its callback."""
    if isinstance(action, StartPhase) and (action.nested or action.on_ended):
        carried = (*(nested.do for nested in action.nested), *action.on_ended)
        return [action, *(inner for each in carried for inner in with_nested(each))]
    return [action]
