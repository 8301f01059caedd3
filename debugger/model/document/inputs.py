"""What can happen to a match from outside. The same records, without `at`, are observers' actions."""

from __future__ import annotations

from typing import Annotated, Literal, get_args

from msgspec import Meta, field

from debugger.model.document.fields import Count, Name, Number, Quaternion, Saved, Seconds, Tag, Vector, about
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


class EndPhase(InputBase, frozen=True, tag="end_phase"):
    tag: Annotated[Tag, about("Phase", "Every run of exactly this tag finishes.")]


class Elimination(InputBase, frozen=True, tag="elimination"):
    instigator: Annotated[Name | None, about("Instigator", "Who scored it; none is the world.")] = None
    target: Annotated[Name | None, about("Target", "Who was eliminated.")] = None
    instigator_tags: Annotated[tuple[Tag, ...], about("InstigatorTags", "Copied to the accolade.")] = ()
    context_tags: Annotated[tuple[Tag, ...], about("ContextTags", "Copied to the accolade.")] = ()
    instigator_position: Annotated[
        Vector, about("Instigator position", "Where AtTarget loot spawns.", unit="cm")
    ] = ORIGIN
    target_position: Annotated[Vector, about("Target position", "Where the target fell.", unit="cm")] = ORIGIN


class AgentChange(InputBase, frozen=True, tag="agent", gc=False):
    agent: Annotated[AgentUid, about("UID", "The agent; -1 makes requests with no owner.")]
    kind: Annotated[Name, about("Kind", "Selects the agent's loot entries.")]
    state: Annotated[AgentState, about("State", "The behaviour state that it enters.")] = "Dying"
    position: Annotated[Vector | None, about("Position", "None keeps it where it is.", unit="cm")] = None
    rotation: Annotated[Quaternion, about("Rotation", "A unit quaternion: X, Y, Z and W.")] = NO_ROTATION
    velocity: Annotated[Vector, about("Velocity", "It moves so until its next input.", unit="cm/s")] = ORIGIN
    target: Annotated[AgentUid | None, about("Target", "The UID of the agent that it is after.")] = None
    event_receiver: Annotated[Name | None, about("EventReceiver", "None keeps the one it has.")] = None
    flow_field: Annotated[Name | None, about("FlowField", "None keeps the one it has.")] = None


class SetValue(InputBase, frozen=True, tag="set"):
    name: Annotated[Name, about("Name", "The number to change from this tick on.")]
    value: Annotated[Number, about("Value", "Its new value.")]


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


Input = StartPhase | EndPhase | Elimination | AgentChange | SetValue | ClaimLoot | FlagHost


class Nested(Saved, frozen=True):
    """An action that runs inside a start, straight after it cancels `cancelling`, as an observer's would."""

    cancelling: Annotated[Tag, about("Cancelling", "The cancelled phase whose end ran the action.")]
    do: Annotated[Input, about("Do", "The action.")]


def with_nested(action: Input) -> list[Input]:
    """The action and every action nested in it."""
    if isinstance(action, StartPhase) and action.nested:
        return [action, *(inner for nested in action.nested for inner in with_nested(nested.do))]
    return [action]
