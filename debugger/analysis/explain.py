"""Why something happened, or did not, in sentences built from the facts that its event carries."""

from itertools import islice

from msgspec import Struct

from debugger.analysis.systems.chains import explain_chain
from debugger.analysis.systems.loot_reasons import explain_host
from debugger.analysis.systems.phases import explain_tag
from debugger.analysis.systems.registry import SYSTEMS, describe, system_of
from debugger.analysis.timeline.subjects import Focus
from debugger.model.basics.wording import clock_and_tick
from debugger.model.document.inputs import Input
from debugger.model.engine.events import Event
from debugger.model.engine.generator import FIRST_GENERATED_ID
from debugger.model.recording.recording import Moment, Recording

_MOST_CAUSES = 12


class Explanation(Struct, frozen=True):
    headline: str
    sentences: list[str]
    # Nearest first.
    causes: list[Event] = []
    # The input that it all goes back to, when that is in the file.
    root: Input | None = None
    is_generated: bool = False


def explain(recording: Recording, moment: Moment, focus: Focus) -> Explanation | None:
    """What the Why panel says of the selection at the cursor; None if nothing is selected."""
    if focus.event is not None:
        return explain_event(recording, focus.event)
    if focus.tag is not None:
        return _of_state(recording, *explain_tag(recording, moment, focus.tag))
    if focus.host is not None:
        return _of_state(recording, *explain_host(recording, moment, focus.host))
    if focus.player is not None:
        headline, sentences, latest = explain_chain(recording, moment, focus.player)
        facts = (fact for system in SYSTEMS for fact in system.player_facts(recording, moment, focus.player))
        return _of_state(recording, headline, [*sentences, *facts], latest)
    return None


def explain_event(recording: Recording, event: Event) -> Explanation:
    """The event's reasons, and its causes back to an input."""
    sentences = system_of(event).why(recording, event)
    causes = list(islice(recording.causes(event), _MOST_CAUSES))
    first = causes[-1] if causes else event
    root = recording.input_of(first)
    is_generated = first.cause is None and root is None and first.key >= FIRST_GENERATED_ID
    headline = f"{describe(recording, event)}, at {clock_and_tick(event.tick, recording.match.tick_rate)}."
    return Explanation(headline, sentences, causes, root, is_generated)


def _of_state(recording: Recording, headline: str, sentences: list[str], latest: Event | None) -> Explanation:
    causes = [] if latest is None else [latest, *islice(recording.causes(latest), _MOST_CAUSES)]
    return Explanation(headline, sentences, causes)
