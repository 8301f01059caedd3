"""What a tuner keeps in the file."""

from typing import Annotated

from msgspec import Meta

from debugger.model.document.fields import Count, Name, Number, Saved, TunableName, role
from debugger.model.document.match import Match

MAX_PINNED = 50
MAX_PRESETS = 200


class Preset(Saved, frozen=True):
    """A variant: rules kept under a name."""

    name: Name
    # All that format 1 kept: starting values, by the names that `--set` takes.
    values: dict[Annotated[str, role("tunable")], Number] = {}
    # A match with no inputs. It is checked when it is used.
    rules: Annotated[Match | None, Meta(extra={"is_sealed": True})] = None


class Lab(Saved, frozen=True):
    # Tunables shown in the tuning panel besides the usual three.
    pinned: Annotated[tuple[TunableName, ...], Meta(max_length=MAX_PINNED)] = ()
    presets: Annotated[tuple[Preset, ...], Meta(max_length=MAX_PRESETS)] = ()
    # The memory that one host takes; 0 is unknown.
    host_bytes: Count = 0
