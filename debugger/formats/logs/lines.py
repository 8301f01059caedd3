"""What one line of an Unreal log says."""

import re
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from debugger.model.basics.limits import MAX_NAME_LENGTH
from debugger.model.basics.tags import tag_fault
from debugger.model.document.observed import CONSOLE, MarkKind

_PREFIX = r"[ \t]*(?:\[[\d.:\- ]{4,30}\]\[[ \d]+\]|Log[A-Z]\w*: |Log file open)"
UNREAL_LINE = re.compile(
    rf"^{_PREFIX}|(?i:\b(?:Beginning|Ended) (?:Game )?Phase:? ?'|BroadcastMessage\(|Bringing World )", re.M
)
# The same among bytes, for the lines that have no keyword. A search for a line feed is the quick one.
PREFIXED_LINE = re.compile(rf"\n{_PREFIX}".encode())
# Forks rename the category, so only the message is matched.
_PHASE = re.compile(r"\b(Beginning|Ending|Ended)\s+(?:Game\s+)?Phase:?\s*['‘](?:([^'’]*)['’])?", re.I)
_WORLD_UP = re.compile(r"Bringing World (\S+) up for play(?: \(max tick rate (\d{1,4})\))?", re.I)
_WORLD_DOWN = re.compile(r"BeginTearingDown for (\S+)", re.I)
_ENGINE = re.compile(r"(?<!Compatible )Engine Version: *((\d{1,3})\.(\d{1,3})\S{0,200})", re.I)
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

_BUILD = re.compile(r"LogInit: (?:Display: )?Build: *(\S.{0,200})")
_EXPERIENCE = re.compile(r"Identified experience (?:\w+:)?(\S{1,200})")
_EXIT = re.compile(r"LogExit: Exiting\.|Log file closed")
_JOIN = re.compile(r"(\w{1,100}): Join succeeded: *(.*)")
_PRINT = re.compile(r"(LogBlueprintUserMessages): (?:Display: |Verbose: )?(.*)")
# The editor's console repeats each command. These two change the game's clock.
_CLOCK_COMMAND = re.compile(r"(?:^|\])Cmd: *((?:pause|slomo)\b.{0,40})", re.I)
_COMPLAINT = re.compile(r"(?:^|[\]\s])(?:(\w{1,100}): )?(Warning|Error|Fatal):(.*)")
_ENSURE = re.compile(r"=== Handled ensure: ===|Ensure condition failed: ")
_CRASH = re.compile(r"=== Critical error: ===|(?:appError called: )?(?:Assertion failed:|Fatal error[:!])")
_BARE_CRASH = re.compile(
    r"(?:\[[^]]{1,30}\]){0,2}((?:Assertion failed:|Fatal error[:!]|Unhandled Exception:).*)"
)

# Keywords are in lower case. A line that begins or ends a world, or reports a crash, holds one of these.
WORLD_KEYWORDS = (
    *(b"bringing world ", b"begintearingdown "),
    *(b"fatal", b"critical error", b"assertion failed:", b"unhandled exception:"),
)
# A line that holds none of these says nothing that is imported.
KEYWORDS = (
    *(b"phase", b"broadcastmessage(", b"bringing world ", b"begintearingdown ", b"engine version:"),
    *(b"warning:", b"error", b"fatal:", b"assertion failed:", b"unhandled exception:"),
    *(b"join succeeded:", b"logblueprintusermessages:", b"identified experience "),
    *(b" build: ", b"logexit: exiting", b"log file closed", b"cmd: "),
)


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
    written: str = ""


class Build(Struct, frozen=True):
    name: str


class Experience(Struct, frozen=True):
    name: str


class Exit(Struct, frozen=True):
    """The game closed its log."""


class Notice(Struct, frozen=True, gc=False):
    """A line that becomes a mark, or part of one."""

    kind: MarkKind
    category: str
    text: str


class OtherMessage(Struct, frozen=True):
    """A broadcast on a channel that has no part in phases or chains."""


class Garbled(Struct, frozen=True):
    """It begins like a line that matters and cannot be read."""

    cause: str


Fact = EngineVersion | Build | Experience | Exit
Meaning = PhaseLine | Message | WorldUp | WorldDown | Fact | Notice | OtherMessage | Garbled


def event_keywords(accolade_tags: frozenset[str]) -> set[bytes]:
    """Every phase line, elimination and accolade holds one of these, though most other messages do not."""
    unusual = (tag for tag in accolade_tags if not _ACCOLADE.search(tag))
    # Only ASCII is sure to have the same bytes in any encoding and letter case.
    return {b"phase", b"elimination", b"accolade"} | {
        tag.encode() if tag.isascii() else b"broadcastmessage(" for tag in unusual
    }


def meaning_of(text: str, accolade_tags: frozenset[str] = frozenset()) -> Meaning | None:
    """`accolade_tags`, in lower case, are channels known to be accolades whatever their names."""
    if found := _BROADCAST.search(text):
        if found[2] is None:
            return Garbled("the message has no channel and struct")
        return _message(found[1], found[2], found[3], accolade_tags)
    if found := _PHASE.search(text):
        return _phase(found[1].lower(), found[2])
    if found := _WORLD_UP.search(text):
        rate = int(found[2] or 0)
        return WorldUp(found[1], rate if 1 <= rate <= 1000 else None)
    if found := _WORLD_DOWN.search(text):
        return WorldDown(found[1])
    if found := _ENGINE.search(text):
        return EngineVersion(int(found[2]), int(found[3]), found[1])
    if notice := _notice(text):
        return notice
    if found := _EXPERIENCE.search(text):
        return Experience(found[1])
    if found := _BUILD.search(text):
        return Build(found[1].strip())
    return Exit() if _EXIT.search(text) else None


def _notice(text: str) -> Notice | None:
    complaint = _COMPLAINT.search(text)
    # The verbosity follows the category. Later in a line, `Error:` is only part of a message.
    if complaint and ": " not in text[: complaint.start() + 1]:
        message = complaint[3].strip()
        return Notice(_kind_of(complaint[2], message), complaint[1] or "", message)
    if found := _PRINT.search(text):
        return Notice("print", found[1], found[2].strip())
    if found := _CLOCK_COMMAND.search(text):
        return Notice("print", CONSOLE, found[1].strip())
    if found := _JOIN.search(text):
        return Notice("join", found[1], found[2].strip())
    if found := _BARE_CRASH.match(text):
        return Notice("crash", "", found[1].strip())
    return None


def _kind_of(verbosity: str, message: str) -> MarkKind:
    if verbosity == "Warning":
        return "warning"
    if _ENSURE.match(message):
        return "ensure"
    return "crash" if verbosity == "Fatal" or _CRASH.match(message) else "error"


def _phase(verb: str, tag: str | None) -> PhaseLine | Garbled:
    if tag is None:
        return Garbled("the phase's name is cut short")
    if fault := tag_fault(tag):
        return Garbled(f"the phase is not a valid tag: {fault}")
    return PhaseLine("beginning" if verb == "beginning" else "ending" if verb == "ending" else "ended", tag)


# The same few players eliminate each other all through a log.
@lru_cache(maxsize=1_024)
def _message(context: str, channel: str, fields: str, accolade_tags: frozenset[str]) -> Meaning:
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
