"""The links that a match went along."""

from debugger.analysis.flow.links import Link, StarterKind
from debugger.model.basics.work import Work
from debugger.model.engine.events import Event
from debugger.model.engine.flow import events as flow
from debugger.model.recording.recording import Recording

# The ticks on which each link started its phase. A link that was never taken is left out.
Taken = dict[Link, list[int]]
# A kind of starter, the observer's place if it is one, and the phase of a timer or a callback.
_Origin = tuple[StarterKind, int | None, str | None]
_STARTS_PER_SLICE = 100


def taken_links(recording: Recording, links: list[Link]) -> Work[Taken]:
    """`links` must be those of the recording's own match."""
    ways_in: dict[str, list[Link]] = {}
    for link in links:
        ways_in.setdefault(link.target, []).append(link)
    taken: Taken = {}
    for place, start in enumerate(recording.flow_events(flow.StartRequested)):
        origins = _origins(recording, start)
        fitting = [link for link in ways_in.get(start.tag, ()) if _fits(link, origins)]
        if fitting:
            taken.setdefault(max(fitting, key=lambda link: len(link.chain)), []).append(start.tick)
        if place % _STARTS_PER_SLICE == 0:
            yield None
    return taken


def _origins(recording: Recording, event: Event) -> list[_Origin]:
    """What ran this action, then what sent the message which that heard, and so on back."""
    origins: list[_Origin] = []
    for cause in recording.causes(event):
        if isinstance(cause, flow.TimerFired) and cause.observer is None:
            return [*origins, ("timer", None, cause.tag)]
        if isinstance(cause, flow.CallbackRan):
            return [*origins, ("callback", None, cause.tag)]
        if isinstance(cause, flow.PhaseEnded | flow.PhaseEndedAgain | flow.StartRequested):
            return [*origins, ("nested", None, None)]
        if isinstance(cause, flow.ObserverHeard):
            origins.append(("observer", cause.observer, None))
            if not isinstance(recording.cause_of(cause), flow.MessageSent):
                return origins
    return [*origins, ("input", None, None)]


def _fits(link: Link, origins: list[_Origin]) -> bool:
    if len(link.chain) > len(origins):
        return False
    for starter, (kind, observer, _) in zip(reversed(link.chain), origins, strict=False):
        if starter.kind != kind or (observer is not None and starter.rule[-1] != observer):
            return False
    _, _, phase = origins[len(link.chain) - 1]
    return phase in (None, link.source)
