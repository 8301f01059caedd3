"""What one line of an Unreal log says."""

import re
from datetime import datetime, timedelta
from typing import Literal

from msgspec import Struct

from debugger.model.basics.limits import MAX_NAME_LENGTH
from debugger.model.basics.tags import tag_fault

_DATED = re.compile(r"\[(\d{4})\.(\d\d)\.(\d\d)-(\d\d)\.(\d\d)\.(\d\d):(\d{3})\](?:\[ *(\d{1,9})\])?")
_COUNTED = re.compile(r"\[ *(\d{1,9})[.,](\d{1,3})\]\[ *(\d{1,9})\]")
_PREFIX_REACH = 120
# Forks rename the category, so only the message is matched.
_PHASE = re.compile(r"\b(Beginning|Ending|Ended)\s+(?:Game\s+)?Phase:?\s*['‘](?:([^'’]*)['’])?", re.I)
_WORLD_UP = re.compile(r"Bringing World (\S+) up for play(?: \(max tick rate (\d{1,4})\))?", re.I)
_WORLD_DOWN = re.compile(r"BeginTearingDown for (\S+)", re.I)
_ENGINE = re.compile(r"(?<!Compatible )Engine Version: *(\d{1,3})\.(\d{1,3})", re.I)
_BROADCAST = re.compile(r"BroadcastMessage\((?:(.{0,1000}?), ([^\s,()]{1,1000}), (\(.*))?", re.I)
# The three spellings of an object reference differ only in where their quotes are.
_OBJECT = {name: re.compile(rf"[(,]{name}=([^,()]*)", re.I) for name in ("Instigator", "Target")}
_TAGS = {
    name: re.compile(rf"[(,]{name}=\(GameplayTags=\(((?:\([^()]*\),?)*)\)", re.I)
    for name in ("InstigatorTags", "ContextTags")
}
_TAG_NAME = re.compile(r'TagName="([^"]*)"', re.I)
_MAGNITUDE = re.compile(r"[(,]Magnitude=(\d{1,9})(?:\.0*)?[,)]", re.I)
_ELIMINATION = re.compile(r"(?:^|\.)Elimination\.Message$", re.I)
_ACCOLADE = re.compile(r"Accolade|EliminationChain|EliminationStreak", re.I)

# A line that holds none of these, in lower case, says nothing that is imported.
KEYWORDS = (b"phase", b"broadcastmessage(", b"bringing world ", b"begintearingdown ", b"engine version:")


class Stamp(Struct, frozen=True, gc=False):
    milliseconds: int
    # The frame modulo 1000: it tells one frame from the next, and is no clock.
    frame: int | None
    is_date: bool


class PhaseLine(Struct, frozen=True, gc=False):
    verb: Literal["beginning", "ending", "ended"]
    tag: str


class Message(Struct, frozen=True, gc=False):
    """An elimination or an accolade, as GameplayMessageSubsystem.LogMessages writes it."""

    context: str
    channel: str
    is_elimination: bool
    instigator: str | None
    target: str | None
    instigator_tags: tuple[str, ...]
    context_tags: tuple[str, ...]
    magnitude: int | None


class WorldUp(Struct, frozen=True):
    path: str
    frame_rate: int | None


class WorldDown(Struct, frozen=True):
    path: str


class EngineVersion(Struct, frozen=True):
    major: int
    minor: int


class OtherMessage(Struct, frozen=True):
    """A broadcast on a channel that has no part in phases or chains."""


class Garbled(Struct, frozen=True):
    """It begins like a line that matters and cannot be read."""

    cause: str


Meaning = PhaseLine | Message | WorldUp | WorldDown | EngineVersion | OtherMessage | Garbled


def stamp_of(text: str) -> Stamp | None:
    if found := _DATED.search(text, 0, _PREFIX_REACH):
        year, month, day, hour, minute, second, milliseconds = map(int, found.groups()[:7])
        try:
            since = datetime(year, month, day, hour, minute, second) - datetime.min
        except ValueError:
            return None
        frame = None if found[8] is None else int(found[8])
        return Stamp(since // timedelta(milliseconds=1) + milliseconds, frame, True)
    if found := _COUNTED.search(text, 0, _PREFIX_REACH):
        return Stamp(int(found[1]) * 1000 + int(found[2].ljust(3, "0")), int(found[3]), False)
    return None


def meaning_of(text: str, accolade_tags: frozenset[str] = frozenset()) -> Meaning | None:
    """`accolade_tags`, in lower case, are channels known to be accolades whatever their names."""
    if found := _BROADCAST.search(text):
        return _message(found, accolade_tags)
    if found := _PHASE.search(text):
        return _phase(found[1].lower(), found[2])
    if found := _WORLD_UP.search(text):
        rate = int(found[2] or 0)
        return WorldUp(found[1], rate if 1 <= rate <= 1000 else None)
    if found := _WORLD_DOWN.search(text):
        return WorldDown(found[1])
    if found := _ENGINE.search(text):
        return EngineVersion(int(found[1]), int(found[2]))
    return None


def _phase(verb: str, tag: str | None) -> PhaseLine | Garbled:
    if tag is None:
        return Garbled("the phase's name is cut short")
    if fault := tag_fault(tag):
        return Garbled(f"the phase is not a valid tag: {fault}")
    return PhaseLine("beginning" if verb == "beginning" else "ending" if verb == "ending" else "ended", tag)


def _message(found: re.Match[str], accolade_tags: frozenset[str]) -> Meaning:
    if found[2] is None:
        return Garbled("the message has no channel and struct")
    context, channel, fields = found.groups()
    is_elimination = _ELIMINATION.search(channel) is not None
    if not (is_elimination or _ACCOLADE.search(channel) or channel.lower() in accolade_tags):
        return OtherMessage()
    if fields.count("(") >= fields.count(")"):
        return Garbled("the message is cut short")
    if fault := tag_fault(channel):
        return Garbled(f"the channel is not a valid tag: {fault}")
    magnitude = _MAGNITUDE.search(fields)
    return Message(
        context,
        channel,
        is_elimination,
        _object_name(fields, "Instigator", must_be="playerstate"),
        _object_name(fields, "Target"),
        _tags(fields, "InstigatorTags"),
        _tags(fields, "ContextTags"),
        int(magnitude[1]) if magnitude else None,
    )


def _object_name(fields: str, name: str, must_be: str = "") -> str | None:
    found = _OBJECT[name].search(fields)
    kind, _, path = (found[1] if found else "").replace('"', "").strip("' ").rpartition("'")
    leaf = re.split(r"[.:/]", path)[-1][:MAX_NAME_LENGTH]
    is_wanted = must_be in f"{kind.rpartition('.')[2]} {leaf}".lower().replace("_", "")
    return leaf if leaf and leaf.lower() != "none" and is_wanted else None


def _tags(fields: str, name: str) -> tuple[str, ...]:
    found = _TAGS[name].search(fields)
    return tuple(tag for tag in _TAG_NAME.findall(found[1]) if not tag_fault(tag)) if found else ()
