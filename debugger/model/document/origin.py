"""Where a match's rules came from, when they were read from an Unreal project."""

from typing import Annotated

from msgspec import Meta

from debugger.model.basics.limits import MAX_PLAYERS
from debugger.model.document.fields import REPORTED, Saved
from debugger.model.document.flow_rules import Observer
from debugger.model.document.inputs import EndPhase, SendMessage, StartPhase
from debugger.model.document.match import Match
from debugger.model.document.walk import FieldPath

DEFAULT_PLAYERS = 8

# The keys of the parts that a match has one of.
PHASE_RULE = "Phase rule"
CHAIN_LIMIT = "ChainTimeLimit"
CHAIN_TAGS = "ElimChainTags"
STREAK_TAGS = "ElimStreakTags"
SCORING_PHASE = "Scoring phase"
_SINGLE_PARTS: dict[str, FieldPath] = {
    PHASE_RULE: ("phases", "rule"),
    SCORING_PHASE: ("scoring", "during"),
    CHAIN_LIMIT: ("chains", "chain_time_limit"),
    CHAIN_TAGS: ("chains", "tags"),
    STREAK_TAGS: ("streaks", "tags"),
    "Players": ("players",),
    "Teams": ("scoring", "teams"),
}


class Source(Saved, frozen=True):
    # The key of a part of the rules, as `parts_of` gives it.
    part: str
    # A package such as /Game/Modes/Phase_Warmup, or a text file's path in the project. Empty for C++.
    asset: str = ""
    # The property, row or nodes in it.
    place: str = ""


class Origin(Saved, frozen=True):
    # The .uproject file, where it was when it was read.
    project: str
    experience: str
    players: Annotated[int, Meta(ge=1, le=MAX_PLAYERS)] = DEFAULT_PLAYERS
    # The rules as they were read, so that the project's changes can be told from the user's.
    rules: Annotated[Match, Meta(extra={"is_sealed": True})] = Match()
    sources: Annotated[tuple[Source, ...], REPORTED] = ()
    # The C++ class of the chain processor, which the console's `set` needs.
    chain_class: str = ""
    unread: Annotated[tuple[str, ...], REPORTED] = ()
    assumed: Annotated[tuple[str, ...], REPORTED] = ()

    def sources_of(self, part: str | None) -> list[Source]:
        return [source for source in self.sources if source.part == part]


def phase_key(tag: str) -> str:
    """The key by which `parts_of` and a `Source` know a phase."""
    return f"Phase {tag.casefold()}"


def accolade_key(tag: str) -> str:
    """The key by which `parts_of` and a `Source` know an accolade."""
    return f"Accolade {tag.casefold()}"


def observer_key(observer: Observer) -> str:
    """The key by which `parts_of` and a `Source` know a named observer."""
    return f"Observer {observer.name}"


def parts_of(match: Match) -> dict[str, FieldPath]:
    """The path of each part of the rules that a project can give, by a key that edits of its values keep."""
    parts: dict[str, FieldPath] = {}
    for place, written in enumerate(match.inputs):
        if isinstance(written, StartPhase | EndPhase | SendMessage) and written.line is None:
            key = f"Input {type(written).__name__} {written.tag.casefold()}"
            parts[key if key not in parts else f"{key} at {written.at}"] = ("inputs", place)
    for place, phase in enumerate(match.phases.tags):
        parts[phase_key(phase.tag)] = ("phases", "tags", place)
    for place, observer in enumerate(match.observers):
        if observer.name is not None:
            parts.setdefault(observer_key(observer), ("observers", place))
    parts |= {f"Counter {name}": ("counters", name) for name in match.counters}
    parts |= _SINGLE_PARTS
    for place, accolade in enumerate(match.chains.accolades):
        parts[accolade_key(accolade.tag)] = ("chains", "accolades", place)
    return parts
