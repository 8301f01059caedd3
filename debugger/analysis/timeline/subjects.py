"""What a user can point at, and what else that lights up."""

from msgspec import Struct

from debugger.analysis.systems.registry import about
from debugger.model.engine.events import Event
from debugger.model.engine.loot import events as loot
from debugger.model.recording.recording import Recording


class EventSubject(Struct, frozen=True):
    key: int


class PhaseSubject(Struct, frozen=True):
    tag: str


class PlayerSubject(Struct, frozen=True):
    name: str


class HostSubject(Struct, frozen=True):
    number: int


Subject = EventSubject | PhaseSubject | PlayerSubject | HostSubject


class Focus(Struct, frozen=True):
    """A subject as each panel sees it."""

    event: Event | None = None
    tag: str | None = None
    player: str | None = None
    host: int | None = None


def focus_of(recording: Recording, subject: Subject | None) -> Focus:
    """The event, phase, player and host that a selection concerns."""
    if isinstance(subject, PhaseSubject):
        return Focus(tag=subject.tag)
    if isinstance(subject, PlayerSubject):
        return Focus(player=subject.name)
    if isinstance(subject, HostSubject):
        return Focus(host=subject.number)
    event = None if subject is None else recording.find(subject.key)
    if event is None:
        return Focus()
    host = event.host if isinstance(event, loot.LootEvent) else 0
    return Focus(event, *about(recording, event), host or None)
