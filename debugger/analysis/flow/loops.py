"""Phases whose start comes back round to them within one tick."""

from collections import Counter

from msgspec.structs import replace

from debugger.analysis.flow.links import Link, observers_on
from debugger.analysis.flow.reach import cycling, leaves
from debugger.analysis.lab.stages import running_flow
from debugger.model.basics.tags import is_strict_ancestor
from debugger.model.basics.work import Work
from debugger.model.document.flow_rules import PHASE_TRIGGERS
from debugger.model.document.inputs import EndPhase, StartPhase
from debugger.model.document.match import Match, value_at
from debugger.model.document.traffic import Traffic
from debugger.model.engine.events import Event
from debugger.model.engine.flow import events as flow
from debugger.model.engine.scheduling import scheduling

# A phase started this often by one cause that ran into the limit is going round.
_ROUNDS = 3


def instant_loops(match: Match, links: list[Link], tags: list[str]) -> Work[set[str]]:
    """The phases that go round until the limit cuts them short, whether or not this match starts them."""
    instant = [link for link in links if may_be_instant(match, link)]
    successors = {tag: [link.target for link in instant if leaves(link, tag)] for tag in tags}
    looping: set[str] = set()
    for tag in (yield from cycling(successors)):
        if tag not in looping:
            looping |= yield from _probing(match, tag)
    return looping


def may_be_instant(match: Match, link: Link) -> bool:
    """Whether no timer stands between its source's start or end and its target's start."""
    first = link.chain[0]
    observers = observers_on(match, link)
    if first.kind == "timer":
        return bool(value_at(match, first.rule).duration == 0)
    if first.kind == "observer" and observers[0].when not in (*PHASE_TRIGGERS, "condition"):
        return False
    return first.kind != "input" and all(observer.longest_delay == 0 for observer in observers)


def _probing(match: Match, tag: str) -> Work[set[str]]:
    """Whether a cycle really goes round depends on the rule, so start it in the model and see."""
    above = sorted((p.tag for p in match.phases.tags if is_strict_ancestor(p.tag, tag)), key=len)
    actions = [*map(StartPhase, above), StartPhase(tag), EndPhase(tag)]
    inputs = tuple(replace(action, at=0.0) for action in actions)
    schedule = yield from scheduling(replace(match, duration=0.0, traffic=Traffic(), inputs=inputs))
    stage = yield from running_flow(schedule)
    return looping_in(stage.context.events)


def looping_in(events: list[Event]) -> set[str]:
    """The phases that went round in these events."""
    looping: set[str] = set()
    starts: Counter[str] = Counter()
    for event in events:
        if event.cause is None or (isinstance(event, flow.TimerFired) and event.set_at != event.tick):
            starts.clear()
        if isinstance(event, flow.StartRequested):
            starts[event.tag] += 1
        elif isinstance(event, flow.LimitReached) and event.limit == "actions":
            looping |= {tag for tag, times in starts.items() if times >= _ROUNDS}
    return looping
