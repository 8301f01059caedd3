"""The accolade relay: what is on each player's screen, and what waits behind it."""

from collections import defaultdict
from collections.abc import Collection
from functools import cache, cached_property
from typing import NamedTuple

from debugger.model.basics.tags import leaf_of, parent_of, same_tag
from debugger.model.basics.ticks import length_in_ticks
from debugger.model.document.flow_rules import Accolade
from debugger.model.engine.events import child_key
from debugger.model.engine.flow.context import FlowContext
from debugger.model.engine.flow.events import AccoladeRelayed
from debugger.model.engine.flow.messages import VerbMessage
from debugger.model.engine.flow.screens import AccoladeQueue, place_of

_EMPTY = AccoladeQueue()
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
    # The same for accolades that have the same tags.
    group: str


def display_of(definition: Accolade, rate: int) -> Display:
    """A family is both a tag and a cancel tag. A definition with no tags at all is of its parent's family."""
    family = definition.family
    if family is None and not definition.tags and not definition.cancel_tags:
        family = parent_of(definition.tag) or definition.tag
    shared = () if family is None else (family,)
    location = None if definition.location is None else definition.location.casefold()
    ticks = length_in_ticks(definition.display_time, rate)
    tags = (*definition.tags, *shared)
    return Display(tags, (*definition.cancel_tags, *shared), location, ticks, ",".join(tags).casefold())


class AccoladeRelay:
    """It hears the accolades of `channels`."""

    def __init__(self, context: FlowContext, channels: Collection[str]) -> None:
        self._context = context
        self._channels = channels
        self._definitions = context.rules.chains.accolades
        self._displays: dict[str, Display] = {}
        self._removed_by = cache(self._find_removed_by)

    def on_accolade(self, message: VerbMessage, cause: int) -> None:
        """Each turn on screen is fixed here, so the queue needs no timers."""
        state = self._context.state
        tick = state.tick
        player = message.instigator or ""
        display = self._display(message.verb)
        place = place_of(player, display.location)
        queue = state.screens[place] = state.screens.get(place, _EMPTY).own(tick)
        cancelled = self._removed_by(message.verb)
        if display.group not in cancelled:
            # Only an accolade that does not cancel itself can make a queue grow without end.
            self._context.count_steps(2 * len(queue.turns), _QUEUING)
        removed = queue.remove(cancelled, tick)
        start = queue.end
        queue.add(message.verb, display.group, display.ticks)
        key = child_key(cause, AccoladeRelayed.kind)
        self._context.emit(AccoladeRelayed(tick, key, cause, player, message.verb, start, queue.end, removed))

    def _find_removed_by(self, tag: str) -> set[str]:
        """The groups that an accolade removes: those with one of its cancel tags, or a tag under one."""
        cancel_tags = self._display(tag).cancel_tags
        return set().union(*(self._bearers.get(cancelled.casefold(), ()) for cancelled in cancel_tags))

    @cached_property
    def _bearers(self) -> dict[str, set[str]]:
        """By tag: the groups that have it or a tag under it. No `set` input changes these."""
        bearers: dict[str, set[str]] = defaultdict(set)
        for channel in self._channels:
            display = self._display(channel)
            for tag in display.tags:
                above: str | None = tag.casefold()
                while above is not None and display.group not in bearers[above]:
                    bearers[above].add(display.group)
                    above = parent_of(above)
        return bearers

    @cached_property
    def _places(self) -> dict[str, int]:
        """Where each accolade is first defined."""
        places = reversed(list(enumerate(self._definitions)))
        return {definition.tag.casefold(): place for place, definition in places}

    def _display(self, tag: str) -> Display:
        rules = self._context.rules
        if rules.chains.accolades is not self._definitions:
            self._definitions = rules.chains.accolades
            self._displays = {}
        if tag not in self._displays:
            place = self._places.get(tag.casefold())
            definition = Accolade(tag) if place is None else self._definitions[place]
            self._displays[tag] = display_of(definition, rules.tick_rate)
        return self._displays[tag]
