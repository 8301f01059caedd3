"""Where a mode stands still until the game sends a message."""

from typing import NamedTuple

from msgspec.structs import replace

from debugger.analysis.flow.links import observers_on
from debugger.analysis.flow.reach import reaching
from debugger.model.basics.work import Work
from debugger.model.document.flow_rules import Observer
from debugger.model.document.inputs import SendMessage
from debugger.model.document.match import Match, phase_spellings
from debugger.model.document.walk import collected
from debugger.model.engine.flow.observers import hears
from debugger.model.engine.flow.processors import accolade_channels


class Awaited(NamedTuple):
    """Phases that cannot start without a message that no rule or input sends, and those messages."""

    phases: list[str]
    messages: list[str]


def awaiting(match: Match) -> Work[Awaited]:
    """Both lists are empty for a mode that plays by itself. Raises InputError for too many links."""
    sent = {*(message.tag for message in collected(match, SendMessage)), *accolade_channels(match)}

    def waits(observer: Observer) -> bool:
        return observer.when == "message" and not any(hears(observer, "message", tag) for tag in sent)

    spellings = phase_spellings(match)
    deaf = tuple(
        replace(observer, chance=0.0) if waits(observer) else observer for observer in match.observers
    )
    with_messages = yield from reaching(match, spellings)
    without = yield from reaching(replace(match, observers=deaf), spellings)
    phases = [tag for tag in without.unreachable if tag not in with_messages.unreachable]
    links = (link for link in with_messages.links if link.target in phases)
    messages = (each.tag or "" for link in links for each in observers_on(match, link) if waits(each))
    return Awaited(phases, list(dict.fromkeys(messages)))
