"""Which phase can start which, the path that a match took, and what is wrong with the shape of the mode."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal

import networkx as nx
from msgspec import Struct
from msgspec.structs import replace

from debugger.analysis.describe import describe_delay
from debugger.analysis.lab.stages import running_flow
from debugger.model.basics.errors import InputError
from debugger.model.basics.tags import TagPath, is_strict_ancestor, leaf_of, matches, tag_path
from debugger.model.basics.wording import seconds
from debugger.model.basics.work import Work
from debugger.model.document.flow_rules import Observer
from debugger.model.document.inputs import EndPhase, Input, StartPhase, with_nested
from debugger.model.document.match import Match
from debugger.model.document.traffic import Traffic
from debugger.model.engine.events import Event
from debugger.model.engine.flow import events as flow
from debugger.model.engine.flow.cancellation import verdict
from debugger.model.engine.flow.observers import hears
from debugger.model.engine.scheduling import scheduling
from debugger.model.recording.recording import Recording

MAX_FLOW_PHASES = 200
MAX_FLOW_LINKS = 2_000
# The two places that are not phases. No tag has a comma.
INPUTS, ANY_TIME = ",inputs", ",any time"
Finding = Literal["unreachable", "dead end", "instant loop"]
# An observer's place, or one of the two other things that start a phase.
Reason = int | Literal["timer", "input"]
# A phase started this often by one cause that ran into the limit is going round.
_ROUNDS = 3


class Link(Struct, frozen=True):
    source: str
    target: str
    reason: Reason
    label: str = ""
    # No timer stands between its source's start or end and its target's start.
    may_be_instant: bool = False
    # It holds only because the source lies under a phase that has the same link.
    is_inherited: bool = False


class FlowGraph(Struct, frozen=True):
    # Phases by their distance from the inputs; those that nothing leads to follow their own sources.
    columns: list[list[str]]
    links: list[Link]
    findings: dict[str, Finding]


def flow_graph(recording: Recording) -> Work[FlowGraph]:
    """Raises InputError when there is too much to draw."""
    match, tags = recording.match, list(recording.schedule.spellings.values())
    if len(tags) > MAX_FLOW_PHASES:
        raise InputError(
            f"the flow is drawn for up to {MAX_FLOW_PHASES} phases; this match has {len(tags):,}"
        )
    links = yield from _distinct_links(match, recording.schedule.spellings)
    graph = nx.DiGraph([(link.source, link.target) for link in links])
    graph.add_nodes_from([INPUTS, *tags])
    starts = [node for node in (INPUTS, ANY_TIME) if node in graph]
    reached = {tag for start in starts for tag in nx.descendants(graph, start)}
    findings: dict[str, Finding] = {tag: "unreachable" for tag in tags if tag not in reached}
    findings |= {tag: "dead end" for tag in tags if tag in reached and _is_dead_end(match, graph, tag)}
    looping = _looping(recording.flow.events) if recording.flow_events(flow.LimitReached) else set()
    for tag in _instant_cycles(links):
        if tag not in looping:
            looping |= yield from _probing(match, tag)
    findings |= {tag: "instant loop" for tag in tags if tag in looping}
    return FlowGraph(_columns(graph, starts, tags), links, findings)


def _distinct_links(match: Match, spellings: dict[TagPath, str]) -> Work[list[Link]]:
    links: dict[Link, None] = {}
    for place, link in enumerate(_links(match, list(spellings.values()))):
        source = spellings.get(tag_path(link.source), link.source)
        links[replace(link, source=source, target=spellings[tag_path(link.target)])] = None
        if len(links) > MAX_FLOW_LINKS:
            raise InputError(f"the flow is drawn for up to {MAX_FLOW_LINKS:,} links; this match has more")
        if place % 50 == 0:
            yield None
    return list(links)


def _links(match: Match, tags: list[str]) -> Iterator[Link]:
    for written in match.inputs:
        if isinstance(written, StartPhase) and not written.muted:
            yield from (Link(INPUTS, target, "input") for target in _started_by(written))
    for phase in match.phases.tags:
        if phase.next is not None and phase.duration is not None:
            yield Link(phase.tag, phase.next, "timer", seconds(phase.duration), phase.duration == 0)
    for place, observer in enumerate(match.observers):
        sources = _heard_from(observer, tags)
        for source in sources:
            inherited = observer.during is not None and observer.when not in ("phase_start", "phase_end")
            inherited = inherited and any(is_strict_ancestor(other, source) for other in sources)
            instant = observer.longest_delay == 0 and observer.when in ("phase_start", "phase_end")
            for target in (tag for action in observer.do for tag in _started_by(action)):
                yield Link(source, target, place, _label(observer), instant, inherited)


def _started_by(root: Input) -> list[str]:
    return [action.tag for action in with_nested(root) if isinstance(action, StartPhase) and not action.muted]


def _heard_from(observer: Observer, tags: list[str]) -> list[str]:
    if observer.when in ("phase_start", "phase_end"):
        return [tag for tag in tags if hears(observer, observer.when, tag, observer.reason)]
    return [ANY_TIME] if observer.during is None else [tag for tag in tags if matches(tag, observer.during)]


def _label(observer: Observer) -> str:
    heard = {
        "phase_start": "start",
        "phase_end": observer.reason or "end",
        "message": leaf_of(observer.tag or ""),
        "score": f"score {observer.count}",
        "condition": "if",
        "agent_death": f"{observer.kind} dies",
    }[observer.when]
    return f"{heard} +{describe_delay(observer)}" if observer.longest_delay else heard


def _is_dead_end(match: Match, graph: "nx.DiGraph[str]", tag: str) -> bool:
    """Nothing follows it, neither by its own links nor by those of a phase that goes on above it."""
    if graph.out_degree(tag):
        return False
    kept = (
        node
        for node in graph
        if node == ANY_TIME
        or (is_strict_ancestor(node, tag) and verdict(match.phases.rule, node, tag) == "kept")
    )
    return not any(
        not matches(target, node) and not matches(tag, target) for node in kept for target in graph[node]
    )


def _instant_cycles(links: list[Link]) -> list[str]:
    instant = nx.DiGraph([(link.source, link.target) for link in links if link.may_be_instant])
    groups = nx.strongly_connected_components(instant)
    return sorted(tag for group in groups for tag in group if len(group) > 1 or instant.has_edge(tag, tag))


def _probing(match: Match, tag: str) -> Work[set[str]]:
    """Whether a cycle really goes round depends on the rule, so start it in the model and see."""
    above = sorted((p.tag for p in match.phases.tags if is_strict_ancestor(p.tag, tag)), key=len)
    actions = [*map(StartPhase, above), StartPhase(tag), EndPhase(tag)]
    inputs = tuple(replace(action, at=0.0) for action in actions)
    schedule = yield from scheduling(replace(match, duration=0.0, traffic=Traffic(), inputs=inputs))
    stage = yield from running_flow(schedule)
    return _looping(stage.context.events)


def _looping(events: list[Event]) -> set[str]:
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


def _columns(graph: "nx.DiGraph[str]", starts: list[str], tags: list[str]) -> list[list[str]]:
    depths = {node: depth for depth, layer in enumerate(nx.bfs_layers(graph, starts)) for node in layer}
    for tag in sorted(tags, key=lambda tag: graph.in_degree(tag) > 0):
        if tag not in depths:
            for depth, layer in enumerate(nx.bfs_layers(graph, tag), 1):
                depths |= {node: depth for node in layer if node not in depths}
    columns: list[list[str]] = [[] for _ in range(max(depths.values()) + 1)]
    for node in (*starts, *tags):
        columns[depths[node]].append(node)
    return [column for column in columns if column]


def taken_links(recording: Recording, links: list[Link]) -> Work[dict[Link, int]]:
    """The links that this match went along, each with the first tick on which it did."""
    by_reason: dict[tuple[Reason, str], list[Link]] = {}
    for link in links:
        by_reason.setdefault((link.reason, link.target), []).append(link)
    taken: dict[Link, int] = {}
    for place, start in enumerate(recording.flow_events(flow.StartRequested)):
        reason, source = _origin(recording, start)
        for link in by_reason.get((reason, start.tag), ()):
            if source in (None, link.source):
                taken.setdefault(link, start.tick)
        if place % 200 == 0:
            yield None
    return taken


def _origin(recording: Recording, start: flow.StartRequested) -> tuple[Reason, str | None]:
    """What started it, and from which phase when that is known."""
    for cause in recording.causes(start):
        if isinstance(cause, flow.TimerFired) and cause.observer is None:
            return "timer", cause.tag
        if isinstance(cause, flow.ObserverHeard):
            heard = recording.cause_of(cause)
            return cause.observer, heard.tag if isinstance(heard, flow.PhaseBegan | flow.PhaseEnded) else None
    return "input", None
