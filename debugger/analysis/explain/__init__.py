"""Why something happened, or did not, in sentences built from the facts that its event carries."""

from itertools import islice

from msgspec import Struct

from debugger.analysis.describe import describe
from debugger.analysis.explain import chains, loot, phases
from debugger.analysis.timeline.subjects import Focus
from debugger.model.document.inputs import Input
from debugger.model.engine.events import Event
from debugger.model.engine.generator import FIRST_GENERATED_ID
from debugger.model.engine.loot.events import LootEvent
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
    if focus.event is not None:
        return explain_event(recording, focus.event)
    if focus.tag is not None:
        return _of_state(recording, *phases.explain_tag(recording, moment, focus.tag))
    if focus.host is not None:
        return _of_state(recording, *loot.explain_host(recording, moment, focus.host))
    if focus.player is not None:
        return _of_state(recording, *chains.explain_player(recording, moment, focus.player))
    return None


def explain_event(recording: Recording, event: Event) -> Explanation:
    if isinstance(event, LootEvent):
        sentences = loot.explain_event(recording, event)
    else:
        sentences = chains.explain_event(recording, event) or phases.explain_event(recording, event)
    causes = list(islice(recording.causes(event), _MOST_CAUSES))
    first = causes[-1] if causes else event
    root = recording.derived(_inputs_by_id).get(first.key) if first.cause is None else None
    is_generated = first.cause is None and root is None and first.key >= FIRST_GENERATED_ID
    headline = f"{describe(recording, event)}, at tick {event.tick:,}."
    return Explanation(headline, sentences, causes, root, is_generated)


def _of_state(recording: Recording, headline: str, sentences: list[str], latest: Event | None) -> Explanation:
    causes = [] if latest is None else [latest, *islice(recording.causes(latest), _MOST_CAUSES)]
    return Explanation(headline, sentences, causes)


def _inputs_by_id(recording: Recording) -> dict[int, Input]:
    return {written.id: written for written in recording.match.inputs}
