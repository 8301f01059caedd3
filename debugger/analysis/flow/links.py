"""Every way in which a match can start a phase: inputs, timers, observers and callbacks."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from debugger.model.basics.errors import InputError
from debugger.model.basics.tags import TagPath, same_tag, tag_path
from debugger.model.basics.work import Work, in_slices
from debugger.model.document.conditions import PhaseIs
from debugger.model.document.flow_rules import PHASE_TRIGGERS, Observer
from debugger.model.document.inputs import ChangeCounter, EndPhase, Input, SendMessage, StartPhase
from debugger.model.document.match import Match, value_at
from debugger.model.document.walk import FieldPath
from debugger.model.engine.flow.observers import hears
from debugger.model.engine.flow.processors import accolade_channels

MAX_FLOW_LINKS = 2_000
# The two sources that are not phases. No tag has a comma.
INPUTS = ",inputs"
ANY_TIME = ",any time"
# "callback" is a start's `on_ended`, and "nested" is what a log shows inside a start's cancellations.
StarterKind = Literal["input", "timer", "observer", "callback", "nested"]


class Starter(Struct, frozen=True):
    """A rule or an input that runs actions."""

    kind: StarterKind
    # Its place in the match: a Phase, an Observer, or the StartPhase that is or carries the actions.
    rule: FieldPath
    # The phase that sets it off, or during which it listens; else INPUTS or ANY_TIME.
    source: str
    # A phase under `source` will do as well.
    is_partial: bool = False


class Link(Struct, frozen=True):
    """One way to start `target`."""

    # Each but the last sends a message that the next one hears. The last starts the phase.
    chain: tuple[Starter, ...]
    target: str
    # The places in the match of the start. There are several where inputs repeat it, and none for a timer.
    actions: tuple[FieldPath, ...] = ()

    @property
    def source(self) -> str:
        return self.chain[0].source

    @property
    def starter(self) -> Starter:
        return self.chain[-1]


class PlacedAction(Struct, frozen=True):
    """An action, with its place in the match and what runs it."""

    action: Input
    path: FieldPath
    starter: Starter


def linking(match: Match, spellings: dict[TagPath, str]) -> Work[list[Link]]:
    """The match's links, with tags spelt as in `spellings`. Raises InputError above MAX_FLOW_LINKS."""
    steps = yield from stepping(match)
    sent = [step for step in steps if isinstance(step.action, SendMessage)]
    firsts: dict[object, Link] = {}
    places: dict[object, list[FieldPath]] = {}
    for link in _links(match, steps, sent):
        chain = tuple(replace(each, source=_spelt(each.source, spellings)) for each in link.chain)
        target = _spelt(link.target, spellings)
        key = (target, *map(_identity, chain))
        firsts.setdefault(key, Link(chain, target))
        places.setdefault(key, []).extend(link.actions)
        _check_count(len(firsts))
        yield None
    return [replace(link, actions=tuple(dict.fromkeys(places[key]))) for key, link in firsts.items()]


def starters_of(links: list[Link], tag: str) -> list[Link]:
    """The links that start exactly this phase."""
    return [link for link in links if same_tag(link.target, tag)]


def observers_on(match: Match, link: Link) -> list[Observer]:
    """The observers that must all act for the link to be taken."""
    return [value_at(match, each.rule) for each in link.chain if each.kind == "observer"]


def needed_phases(observer: Observer) -> list[str]:
    """Each of these, or a phase under it, must be active for the observer to act."""
    tested = [that.tag for that in observer.conditions if isinstance(that, PhaseIs) and that.active]
    return tested if observer.during is None else [observer.during, *tested]


def stepping(match: Match) -> Work[list[PlacedAction]]:
    """Every action that can run, apart from the inputs that only feed it play: kills, agents and loot."""
    steps: list[PlacedAction] = []
    for places in in_slices(range(len(match.inputs))):
        for place in places:
            written = match.inputs[place]
            if isinstance(written, StartPhase | EndPhase | SendMessage | ChangeCounter):
                path = ("inputs", place)
                steps += _steps_from(written, path, Starter("input", path, INPUTS))
        yield None
    for place, observer in enumerate(match.observers):
        starter = _listening(observer, ("observers", place))
        for turn, action in enumerate(observer.do):
            steps += _steps_from(action, (*starter.rule, "do", turn), starter)
        yield None
    return steps


def _steps_from(action: Input, path: FieldPath, starter: Starter) -> Iterator[PlacedAction]:
    if action.muted:
        return
    yield PlacedAction(action, path, starter)
    if isinstance(action, StartPhase):
        for turn, nested in enumerate(action.nested):
            inside = Starter("nested", path, nested.cancelling)
            yield from _steps_from(nested.do, (*path, "nested", turn, "do"), inside)
        for turn, called in enumerate(action.on_ended):
            yield from _steps_from(called, (*path, "on_ended", turn), Starter("callback", path, action.tag))


def _listening(observer: Observer, rule: FieldPath) -> Starter:
    if observer.when in PHASE_TRIGGERS:
        # As it registers, a late start observer fires for an active child too.
        is_late = observer.when == "phase_start" and observer.registered is not None
        return Starter("observer", rule, observer.tag or "", observer.match == "partial" or is_late)
    needed = needed_phases(observer)
    return Starter("observer", rule, needed[0], True) if needed else Starter("observer", rule, ANY_TIME)


def _links(match: Match, steps: list[PlacedAction], sent: list[PlacedAction]) -> Iterator[Link]:
    for place, phase in enumerate(match.phases.tags):
        if phase.next is not None and phase.duration is not None:
            yield Link((Starter("timer", ("phases", "tags", place), phase.tag),), phase.next)
    for step in steps:
        if isinstance(step.action, StartPhase):
            for chain in _chains_to(match, step.starter, sent):
                yield Link(chain, step.action.tag, (step.path,))


def _chains_to(match: Match, last: Starter, sent: list[PlacedAction]) -> Iterator[tuple[Starter, ...]]:
    """Follows messages back to the rules that send them. One that no rule sends comes from the game."""
    chains: list[tuple[Starter, ...]] = [(last,)]
    for chain in chains:
        listener = value_at(match, chain[0].rule)
        if not isinstance(listener, Observer) or listener.when != "message":
            yield chain
            continue
        senders = [
            step.starter
            for step in sent
            if isinstance(step.action, SendMessage) and hears(listener, "message", step.action.tag)
        ]
        rules = [
            sender for sender in dict.fromkeys(senders) if sender.kind != "input" and sender not in chain
        ]
        is_awarded = any(hears(listener, "message", tag) for tag in accolade_channels(match))
        if is_awarded or not rules or any(sender.kind == "input" for sender in senders):
            yield chain
        chains += [(sender, *chain) for sender in rules]
        _check_count(len(chains))


def _check_count(links: int) -> None:
    if links > MAX_FLOW_LINKS:
        raise InputError(f"the flow is worked out for up to {MAX_FLOW_LINKS:,} links; this match has more")


def _identity(starter: Starter) -> object:
    """Inputs that do the same thing make one link, or a log would have one for every round."""
    return (starter.kind, starter.source) if starter.rule[0] == "inputs" else starter


def _spelt(tag: str, spellings: dict[TagPath, str]) -> str:
    return spellings.get(tag_path(tag), tag)
