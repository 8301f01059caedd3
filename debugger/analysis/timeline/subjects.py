"""What a user can point at, and what else that lights up."""

from msgspec import Struct

from debugger.model.document.inputs import FIRST_PLAYER_UID
from debugger.model.engine.events import Event
from debugger.model.engine.flow import events as flow
from debugger.model.engine.loot import events as loot
from debugger.model.engine.loot.records import Drop, Request
from debugger.model.recording.recording import Recording

_PHASE_EVENTS = (flow.StartRequested, flow.PhaseChecked, flow.PhaseBegan, flow.PhaseEnded, flow.EndRequested)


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
    return Focus(event, tag_of(event), player_of(recording, event), host or None)


def tag_of(event: Event) -> str | None:
    return event.tag if isinstance(event, (*_PHASE_EVENTS, flow.TimerSet, flow.TimerFired)) else None


def player_of(recording: Recording, event: Event) -> str | None:
    if isinstance(event, flow.Eliminated):
        return event.kill.instigator or event.kill.target
    if isinstance(event, flow.ChainStepped | flow.AccoladeRelayed | flow.Scored):
        return event.player
    if isinstance(event, flow.AccoladeAwarded):
        return event.message.instigator
    if isinstance(event, loot.AgentEvent):
        return player_with_uid(recording, event.agent.uid)
    request = request_of(event)
    return None if request is None else player_with_uid(recording, request.owner_uid)


def player_with_uid(recording: Recording, uid: int) -> str | None:
    players = recording.loot_match.players
    return players[uid - FIRST_PLAYER_UID] if 0 <= uid - FIRST_PLAYER_UID < len(players) else None


def drop_of(event: Event) -> Drop | None:
    if isinstance(event, loot.ContentSpawned):
        return event.content.drop
    return event.drop if isinstance(event, loot.DropEvent) else None


def request_of(event: Event) -> Request | None:
    if isinstance(event, loot.LootRequested):
        return event.request
    drop = drop_of(event)
    return None if drop is None else drop.request
