"""The accolade relay: what is on each player's screen, and what waits behind it."""

from debugger.model.basics.tags import TagPath, leaf_of, parent_of, same_tag, tag_path
from debugger.model.basics.ticks import length_in_ticks
from debugger.model.document.flow_rules import Accolade
from debugger.model.engine.events import RELAY_STEP, child_key
from debugger.model.engine.flow.context import FlowContext
from debugger.model.engine.flow.events import AccoladeRelayed
from debugger.model.engine.flow.messages import VerbMessage
from debugger.model.engine.flow.state import Showing


def definition_of(definitions: tuple[Accolade, ...], tag: str) -> Accolade:
    return next((found for found in definitions if same_tag(found.tag, tag)), None) or Accolade(tag)


def display_name(definitions: tuple[Accolade, ...], tag: str) -> str:
    return definition_of(definitions, tag).name or leaf_of(tag)


class AccoladeRelay:
    def __init__(self, context: FlowContext) -> None:
        self._context = context
        self._definitions = context.rules.chains.accolades
        self._known: dict[str, tuple[TagPath, int]] = {}

    def on_accolade(self, message: VerbMessage, cause: int) -> None:
        """Each turn on screen is fixed here, so the queue needs no timers."""
        state, tag, player = self._context.state, message.verb, message.instigator or ""
        family, length = self._family_and_length(tag)
        tick, start = state.tick, state.tick
        turns: list[Showing] = []
        turn = replaced = None
        for showing in state.screens.get(player, ()):
            if showing.end <= tick:
                continue
            if turn is not None:
                showing = Showing(showing.tag, start, start + showing.end - showing.start)
            elif self._family_and_length(showing.tag)[0] == family:
                replaced = showing.tag
                showing = turn = Showing(tag, start, start + length)
            turns.append(showing)
            start = showing.end
        if turn is None:
            turns.append(turn := Showing(tag, start, start + length))
        state.screens[player] = tuple(turns)
        key = child_key(cause, RELAY_STEP)
        self._context.emit(AccoladeRelayed(tick, key, cause, player, tag, turn.start, turn.end, replaced))

    def _family_and_length(self, tag: str) -> tuple[TagPath, int]:
        rules = self._context.rules
        if rules.chains.accolades is not self._definitions:
            self._definitions, self._known = rules.chains.accolades, {}
        if tag not in self._known:
            definition = definition_of(self._definitions, tag)
            family = tag_path(definition.family or parent_of(tag) or tag)
            self._known[tag] = family, length_in_ticks(definition.display_time, rules.tick_rate)
        return self._known[tag]
