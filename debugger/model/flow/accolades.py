"""The accolade relay: what is on each player's screen, and what waits behind it."""

from functools import lru_cache

from debugger.model.events import Kind, child_key
from debugger.model.flow.context import FlowContext
from debugger.model.flow.events import AccoladeRelayed
from debugger.model.flow.messages import VerbMessage
from debugger.model.flow.rules import Accolade
from debugger.model.flow.state import Showing
from debugger.model.tags import TagPath, leaf_of, parent_of, same_tag, tag_path
from debugger.model.ticks import length_in_ticks


def definition_of(definitions: tuple[Accolade, ...], tag: str) -> Accolade:
    return next((found for found in definitions if same_tag(found.tag, tag)), None) or Accolade(tag)


def display_name(definitions: tuple[Accolade, ...], tag: str) -> str:
    return definition_of(definitions, tag).name or leaf_of(tag)


@lru_cache(maxsize=1024)
def _family(definition: Accolade) -> TagPath:
    return tag_path(definition.family or parent_of(definition.tag) or definition.tag)


class AccoladeRelay:
    def __init__(self, context: FlowContext) -> None:
        self._context = context

    def on_accolade(self, message: VerbMessage, cause: int) -> None:
        """Each turn on screen is fixed here, so the queue needs no timers."""
        context, tick, player = self._context, self._context.state.tick, message.instigator or ""
        definitions = context.rules.chains.accolades
        definition = definition_of(definitions, message.verb)
        length = length_in_ticks(definition.display_time, context.rules.tick_rate)
        queue = [showing for showing in context.state.screens.get(player, ()) if showing.end > tick]
        families = [_family(definition_of(definitions, showing.tag)) for showing in queue]
        place = families.index(_family(definition)) if _family(definition) in families else len(queue)
        replaced = queue[place].tag if place < len(queue) else None
        turns = queue[:place]
        for tag, ticks in [(message.verb, length), *((s.tag, s.end - s.start) for s in queue[place + 1 :])]:
            start = turns[-1].end if turns else tick
            turns.append(Showing(tag, start, start + ticks))
        context.state.screens[player] = tuple(turns)
        key, turn = child_key(cause, Kind.RELAY), turns[place]
        context.emit(AccoladeRelayed(tick, key, cause, player, turn.tag, turn.start, turn.end, replaced))
