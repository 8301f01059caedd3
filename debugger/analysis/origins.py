"""The parts of a project's rules in words, and the asset behind each."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from debugger.analysis.describe import Spell, describe_action, describe_observer
from debugger.analysis.timeline.subjects import Focus
from debugger.editing.reimport import values_of
from debugger.model.basics.wording import joined, seconds
from debugger.model.document import origin as parts
from debugger.model.document.document import Document
from debugger.model.document.flow_rules import Accolade, Observer, Phase
from debugger.model.document.inputs import InputBase
from debugger.model.document.match import Match
from debugger.model.document.origin import Origin, Source, parts_of
from debugger.model.document.walk import FieldPath
from debugger.model.engine.events import Event
from debugger.model.engine.flow.events import (
    AccoladeAwarded,
    AccoladeRelayed,
    Eliminated,
    ObserverHeard,
    TimerFired,
    TimerSet,
)
from debugger.model.recording.recording import Recording

_MOST_CAUSES = 6


def describe_part(part: str, value: Any, shorten: Spell = str) -> str:
    """A part's value as a sentence without its full stop."""
    match value:
        case Observer():
            return describe_observer(value, shorten)
        case Phase():
            return _phase(value, shorten)
        case Accolade():
            cancels = f" and cancels {joined(value.cancel_tags)}" if value.cancel_tags else ""
            return f"“{value.name or value.tag}” shows for {seconds(value.display_time)}{cancels}"
        case InputBase():
            action: Any = value
            return f"At {seconds(value.at or 0)}, {describe_action(action, shorten)}"
        case dict():
            return f"{part}: " + (
                ", ".join(f"{key} → {_plain(item)}" for key, item in value.items()) or "none"
            )
        case tuple():
            return f"{part}: {len(value)}"
        case float():
            return f"{part} is {seconds(value)}"
        case int():
            return f"{part} starts at {value}"
    return f"{part} is {shorten(value) if part == parts.SCORING_PHASE else value}"


def by_asset(sources: Iterable[Source]) -> dict[str, str]:
    """Each asset's short name, with its properties and nodes among these sources."""
    places: dict[str, list[str]] = {}
    for source in sources:
        places.setdefault(source.asset.rpartition("/")[2], []).append(source.place)
    return {asset: "; ".join(dict.fromkeys(found)) for asset, found in places.items()}


def asset_at(origin: Origin | None, match: Match, path: FieldPath | None) -> str:
    """The asset that holds the value at this path of the match; empty if that is not known."""
    if origin is None or path is None:
        return ""
    part = next((part for part, start in parts_of(match).items() if path[: len(start)] == start), None)
    assets = [source.asset for source in origin.sources_of(part) if source.asset]
    # A phase's first source is the class with its tag, and a later one the graph that times it.
    return next((asset for asset in assets if asset.startswith("/")), next(iter(assets), ""))


def source_lines(document: Document, recording: Recording, focus: Focus) -> list[str]:
    """For Why: the assets and nodes behind the selection, and whether the user has changed what they gave."""
    origin = document.origin
    if origin is None:
        return []
    drafted = values_of(origin.rules)
    own = values_of(recording.match)
    lines = []
    for part in dict.fromkeys(_parts_behind(recording, focus)):
        if sources := origin.sources_of(part):
            is_changed = part in own and part in drafted and own[part] != drafted[part]
            edited = (
                f" You have changed it; the project has: {describe_part(part, drafted[part])}."
                if is_changed
                else ""
            )
            places = (f"{asset} ({place})" if asset else place for asset, place in by_asset(sources).items())
            lines.append(f"From {joined(places)}.{edited}")
    return lines


def _parts_behind(recording: Recording, focus: Focus) -> Iterator[str]:
    event = focus.event
    chain = [] if event is None else [event, *islice(recording.causes(event), _MOST_CAUSES)]
    rule = next(filter(None, (_rule_of(recording, link) for link in chain)), None)
    if rule is not None:
        yield rule
    if isinstance(event, AccoladeAwarded):
        is_chain = event.message.verb in recording.match.chains.tags.values()
        yield from (parts.CHAIN_LIMIT, parts.CHAIN_TAGS) if is_chain else (parts.STREAK_TAGS,)
        yield parts.accolade_key(event.message.verb)
    elif isinstance(event, AccoladeRelayed):
        yield parts.accolade_key(event.tag)
    elif isinstance(event, Eliminated) or (event is None and focus.player is not None):
        yield parts.CHAIN_LIMIT
    elif focus.tag is not None and rule is None:
        yield parts.phase_key(focus.tag)


def _rule_of(recording: Recording, event: Event) -> str | None:
    match = recording.match
    if isinstance(event, ObserverHeard | TimerFired | TimerSet) and event.observer is not None:
        return parts.observer_key(match.observers[event.observer])
    if isinstance(event, TimerFired | TimerSet):
        return parts.phase_key(event.tag or "")
    inputs = (
        part
        for part, path in parts_of(match).items()
        if path[0] == "inputs" and match.inputs[int(path[1])].id == event.key
    )
    return next(inputs, None) if event.cause is None else None


def _phase(phase: Phase, shorten: Spell) -> str:
    name = shorten(phase.tag)
    if phase.duration is None:
        return f"{name} is a phase"
    then = "finishes" if phase.next is None else f"starts {shorten(phase.next)}"
    return f"{name} lasts {seconds(phase.duration)}, then {then}"


def _plain(item: Any) -> str:
    return f"{len(item)} players" if isinstance(item, tuple) else str(item).rpartition(".")[2]
