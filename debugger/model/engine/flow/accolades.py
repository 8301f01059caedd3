"""The accolade relay: what is on each player's screen, and what waits behind it."""

from typing import NamedTuple

from debugger.model.basics.tags import leaf_of, matches, parent_of, same_tag
from debugger.model.basics.ticks import length_in_ticks
from debugger.model.document.flow_rules import Accolade
from debugger.model.engine.events import child_key
from debugger.model.engine.flow.context import FlowContext
from debugger.model.engine.flow.events import AccoladeRelayed
from debugger.model.engine.flow.messages import VerbMessage
from debugger.model.engine.flow.state import Showing

_QUEUING = "accolades that queue faster than the screen shows them"


def definition_of(definitions: tuple[Accolade, ...], tag: str) -> Accolade:
    """An accolade that is not defined is shown as the defaults say."""
    return next((found for found in definitions if same_tag(found.tag, tag)), None) or Accolade(tag)


def display_name(definitions: tuple[Accolade, ...], tag: str) -> str:
    """What the screen calls an accolade."""
    return definition_of(definitions, tag).name or leaf_of(tag)


class Display(NamedTuple):
    """How the screen treats one accolade."""

    tags: tuple[str, ...]
    cancel_tags: tuple[str, ...]
    location: str | None
    ticks: int


def display_of(definition: Accolade, rate: int) -> Display:
    """A family is both a tag and a cancel tag. A definition with no tags at all is of its parent's family."""
    family = definition.family
    if family is None and not definition.tags and not definition.cancel_tags:
        family = parent_of(definition.tag) or definition.tag
    shared = () if family is None else (family,)
    location = None if definition.location is None else definition.location.casefold()
    ticks = length_in_ticks(definition.display_time, rate)
    return Display((*definition.tags, *shared), (*definition.cancel_tags, *shared), location, ticks)


def removes(new: Display, old: Display) -> bool:
    """Whether a new accolade takes an old one off the screen or out of the queue."""
    return any(matches(tag, cancelled) for tag in old.tags for cancelled in new.cancel_tags)


class AccoladeRelay:
    def __init__(self, context: FlowContext) -> None:
        self._context = context
        self._definitions = context.rules.chains.accolades
        self._displays: dict[str, Display] = {}
        self._removals: dict[tuple[str, str], bool] = {}

    def on_accolade(self, message: VerbMessage, cause: int) -> None:
        """Each turn on screen is fixed here, so the queue needs no timers."""
        state = self._context.state
        player = message.instigator or ""
        display = self._display(message.verb)
        turns: list[Showing] = []
        removed: list[str] = []
        free_from = state.tick
        queue = state.screens.get(player, ())
        if queue and not self._removes(message.verb, message.verb):
            # Only an accolade that does not cancel itself can make a queue grow without end.
            self._context.count_steps(2 * len(queue), _QUEUING)
        for showing in queue:
            if showing.end <= state.tick:
                continue
            if showing.location != display.location:
                turns.append(showing)
            elif self._removes(message.verb, showing.tag):
                removed.append(showing.tag)
            else:
                # The shown one stays as it is, and the waiting ones close up.
                start = min(showing.start, free_from)
                free_from = start + showing.end - showing.start
                turns.append(Showing(showing.tag, start, free_from, showing.location))
        turn = Showing(message.verb, free_from, free_from + display.ticks, display.location)
        state.screens[player] = (*turns, turn)
        key = child_key(cause, AccoladeRelayed.kind)
        relayed = AccoladeRelayed(
            state.tick, key, cause, player, turn.tag, turn.start, turn.end, tuple(removed)
        )
        self._context.emit(relayed)

    def _removes(self, new: str, old: str) -> bool:
        """Remembered, since it may compare a hundred tags with a hundred. No `set` input changes them."""
        if (new, old) not in self._removals:
            self._removals[new, old] = removes(self._display(new), self._display(old))
        return self._removals[new, old]

    def _display(self, tag: str) -> Display:
        rules = self._context.rules
        if rules.chains.accolades is not self._definitions:
            self._definitions = rules.chains.accolades
            self._displays = {}
        if tag not in self._displays:
            self._displays[tag] = display_of(definition_of(self._definitions, tag), rules.tick_rate)
        return self._displays[tag]
