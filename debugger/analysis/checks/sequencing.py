"""Whether a match that runs its starts at once would go otherwise in stock Lyra, where they wait."""

from collections.abc import Iterable
from itertools import zip_longest

from debugger.analysis.lab.stages import running_flow
from debugger.model.basics.errors import InputError
from debugger.model.basics.work import Work
from debugger.model.document.match import Match, with_value_at
from debugger.model.engine.events import Event
from debugger.model.engine.flow.events import AccoladeAwarded, CounterChanged, PhaseBegan, PhaseEnded, Scored
from debugger.model.engine.scheduling import scheduling
from debugger.model.recording.recording import Recording


def in_lyra_order(match: Match) -> Match:
    """The match, with each start waiting for the one under way."""
    return with_value_at(match, ("phases", "sequencing"), "lyra")


def first_difference(recording: Recording) -> Work[int | None]:
    """The first tick on which Lyra's order would give another result, if any."""
    try:
        schedule = yield from scheduling(in_lyra_order(recording.match), recording.schedule)
        stage = yield from running_flow(schedule)
    except InputError:
        return 0
    for ours, theirs in zip_longest(_results(recording.flow.events), _results(stage.context.events)):
        if ours != theirs:
            return int(min(result[0] for result in (ours, theirs) if result is not None))
    return None


def _results(events: Iterable[Event]) -> list[tuple[int, str]]:
    """What happened on each tick, whatever its order within the tick."""
    results = []
    for event in events:
        match event:
            case PhaseBegan():
                results.append((event.tick, f"began {event.tag}"))
            case PhaseEnded():
                results.append((event.tick, f"{event.reason} {event.tag}"))
            case AccoladeAwarded(message=message):
                results.append((event.tick, f"awarded {message.verb} {message.instigator}"))
            case Scored():
                results.append((event.tick, f"scored {event.player} {event.score}"))
            case CounterChanged():
                results.append((event.tick, f"counted {event.counter} {event.new}"))
    return sorted(results)
