"""What the flow graph says: a few words for each arrow, and whole sentences for its tips."""

from typing import Literal, NamedTuple, assert_never

from debugger.analysis.describe import describe_actions, describe_delay, describe_observer, percent
from debugger.analysis.flow.graph import Finding, FlowGraph, title_of
from debugger.analysis.flow.links import ANY_TIME, INPUTS, Link, Starter, starters_of
from debugger.analysis.flow.reach import why_unreachable
from debugger.model.basics.tags import leaf_of, matches
from debugger.model.basics.wording import counted, number, seconds
from debugger.model.document.conditions import Compare, StateCondition
from debugger.model.document.flow_rules import Observer
from debugger.model.document.inputs import ChangeCounter, Input
from debugger.model.document.match import value_at

_SIGNS = {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠"}
_ENDINGS = {None: "end", "cancelled": "cancel", "finished": "finish"}
_MOST_WAYS_IN = 10
_FINDINGS: dict[Finding, str] = {
    "unused": "Nothing starts it yet. Drag to it from another phase.",
    "last phase": "Nothing follows it, so the match can end here.",
    "endless": "The match goes round through it for ever, as no last phase can start.",
    "instant loop": "Starting it comes back round to it within the same tick.",
}
_OUTSIDE = {
    INPUTS: "The starts in the Inputs panel, which stand for the game's own code.",
    ANY_TIME: "Observers that act whatever phase is active.",
}


class Phrase(NamedTuple):
    text: str
    part: Literal["name", "trigger", "condition", "effect", "fault"] = "trigger"


def label_of(graph: FlowGraph, link: Link) -> list[Phrase]:
    """What sets the link off, what must hold, and which counters it changes. The opening start has none."""
    phrases = [phrase for starter in link.chain for phrase in _phrases(graph, link, starter)]
    if link in graph.reach.blocked:
        phrases.append(Phrase("can never act", "fault"))
    return [Phrase(printable(text), part) for text, part in phrases]


def brief_label_of(graph: FlowGraph, link: Link) -> list[Phrase]:
    """Only the names, for a link whose observers have any. A timer's length is on its phase already."""
    phrases = label_of(graph, link)
    if link.starter.kind == "timer":
        return [phrase for phrase in phrases if phrase.part == "fault"]
    names = [Phrase(phrase.text) for phrase in phrases if phrase.part == "name"]
    return names + [phrase for phrase in phrases if phrase.part == "fault"] if names else phrases


def note_of(graph: FlowGraph, node: str) -> str:
    """A phase's duration and what was found about it."""
    phase = graph.declared(node)
    duration = "" if phase is None or phase.duration is None else seconds(phase.duration)
    return " · ".join(filter(None, (duration, graph.findings.get(node))))


def printable(text: str) -> str:
    """On one line, and with nothing that XML cannot hold."""
    return "".join(sign if sign.isprintable() else " " for sign in text)


def describe_link(graph: FlowGraph, link: Link) -> str:
    """A sentence for each starter on the way, and why it can never be taken, if so."""
    lines = [_sentence(graph, link, starter) for starter in link.chain]
    if link in graph.reach.blocked:
        lines.append(f"It can never act: {graph.reach.blocked[link]}.")
    return "\n".join(lines)


def describe_node(graph: FlowGraph, node: str) -> str:
    """The phase, what was found about it, and each way into it."""
    if node in _OUTSIDE:
        return _OUTSIDE[node]
    lines = [node]
    if finding := graph.findings.get(node):
        lines.append(_FINDINGS.get(finding) or why_unreachable(graph.reach, node))
    ways_in = starters_of(graph.links, node)[:_MOST_WAYS_IN]
    lines += [_sentence(graph, link, link.starter) for link in ways_in]
    return "\n".join(dict.fromkeys(lines))


def _sentence(graph: FlowGraph, link: Link, starter: Starter) -> str:
    record = value_at(graph.match, starter.rule)
    source = graph.short(starter.source)
    target = graph.short(link.target)
    match starter.kind:
        case "input":
            return f"{_inputs(link, record.at).capitalize()}, an input starts {target}."
        case "timer":
            return f"When {source} has run for {seconds(record.duration)}, start {target}."
        case "observer":
            return f"{describe_observer(record, graph.short)}."
        case "callback":
            return f"When {source} ends, its callback runs: {describe_actions(record.on_ended, graph.short)}."
        case "nested":
            return f"When {graph.short(record.tag)} cancels {source}, the game starts {target} from inside."
        case _:
            assert_never(starter.kind)


def _inputs(link: Link, first: float) -> str:
    more = len(link.actions) - 1
    return f"at {seconds(first)}" + (f" and {counted(more, 'more time')}" if more else "")


def _phrases(graph: FlowGraph, link: Link, starter: Starter) -> list[Phrase]:
    record = value_at(graph.match, starter.rule)
    match starter.kind:
        case "input":
            is_opening = record.at == 0 and len(link.actions) == 1
            return [] if is_opening else [Phrase(_inputs(link, record.at))]
        case "timer":
            return [Phrase(seconds(record.duration))]
        case "observer":
            return _observing(record, link.source)
        case "callback":
            return [Phrase("on end, by callback"), *_effects(record.on_ended)]
        case "nested":
            return [Phrase(f"cancelled by {title_of(record.tag)}")]
        case _:
            assert_never(starter.kind)


def _observing(observer: Observer, source: str) -> list[Phrase]:
    tests = [_test(that) for that in observer.conditions]
    phrases = [Phrase(observer.name, "name")] if observer.name else []
    if observer.when == "condition" and tests:
        phrases.append(Phrase(tests.pop(0)))
    else:
        phrases.append(Phrase(_heard(observer)))
    if observer.chance is not None:
        phrases.append(Phrase(f"{percent(observer.chance)} chance"))
    if delay := describe_delay(observer):
        phrases.append(Phrase(f"after {delay}"))
    if observer.registered is not None:
        phrases.append(Phrase(f"from {seconds(observer.registered)} on", "condition"))
    # The arrow's own source goes without saying.
    if observer.during is not None and not matches(source, observer.during):
        phrases.append(Phrase(f"during {leaf_of(observer.during)}", "condition"))
    for place, test in enumerate(tests):
        phrases.append(
            Phrase(f"{'and' if place or observer.when == 'condition' else 'if'} {test}", "condition")
        )
    return phrases + _effects(observer.do)


def _heard(observer: Observer) -> str:
    on = "on any" if observer.match == "partial" else "on"
    match observer.when:
        case "phase_start":
            return f"{on} start"
        case "phase_end":
            return f"{on} {_ENDINGS[observer.reason]}"
        case "message":
            return ".".join((observer.tag or "").split(".")[-2:])
        case "score":
            return f"score {observer.count:,}"
        case "condition":
            return "once active"
        case "agent_death":
            return f"{observer.kind} dies"
        case _:
            assert_never(observer.when)


def _test(that: StateCondition) -> str:
    if isinstance(that, Compare):
        left, right = (side if isinstance(side, str) else number(side) for side in (that.left, that.right))
        return f"{left} {_SIGNS.get(that.op, that.op)} {right}"
    return f"{'in' if that.active else 'not in'} {leaf_of(that.tag)}"


def _effects(actions: tuple[Input, ...]) -> list[Phrase]:
    changes = [action for action in actions if isinstance(action, ChangeCounter)]
    return [
        Phrase(
            f"{each.counter} {each.add:+,}" if each.to is None else f"{each.counter} → {each.to:,}", "effect"
        )
        for each in changes
    ]
