"""What a tuner keeps in the file."""

from typing import Annotated, Literal

from msgspec import Meta

from debugger.model.document.fields import Count, Name, Number, Saved, TunableName, role
from debugger.model.document.match import Match

MAX_PINNED = 50
MAX_PRESETS = 200
# Every set of goals is examined for a conflict, so the work doubles with each.
MAX_GOALS = 12
MAX_VARIED = 8
# Goals in bytes pass the limit of other numbers.
MAX_GOAL_VALUE = 1e15

Aim = Literal["at least", "about", "at most", "under", "over"]


class Preset(Saved, frozen=True):
    """A variant: rules kept under a name."""

    name: Name
    # All that format 1 kept: starting values, by the names that `--set` takes.
    values: dict[Annotated[str, role("tunable")], Number] = {}
    # A match with no inputs. It is checked when it is used.
    rules: Annotated[Match | None, Meta(extra={"is_sealed": True})] = None


class Goal(Saved, frozen=True):
    # As `sweep --json` names it.
    figure: Annotated[str, Meta(min_length=1, max_length=2_000)]
    aim: Aim
    # A share is from 0 to 1.
    value: Annotated[float, Meta(ge=-MAX_GOAL_VALUE, le=MAX_GOAL_VALUE)]
    # How near "about" is, if not as usual.
    within: Annotated[float, Meta(ge=0, le=MAX_GOAL_VALUE)] | None = None


class Lab(Saved, frozen=True):
    # Tunables shown in the tuning panel besides the usual three.
    pinned: Annotated[tuple[TunableName, ...], Meta(max_length=MAX_PINNED)] = ()
    presets: Annotated[tuple[Preset, ...], Meta(max_length=MAX_PRESETS)] = ()
    # The memory that one host takes; 0 is unknown.
    host_bytes: Count = 0
    goals: Annotated[tuple[Goal, ...], Meta(max_length=MAX_GOALS)] = ()
    # The numbers that may change to meet them, with values as `--vary` takes them, or "" for the usual ones.
    vary: Annotated[dict[Annotated[str, role("tunable")], str], Meta(max_length=MAX_VARIED)] = {}
