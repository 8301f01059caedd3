"""Made-up events for starts whose graphs are not followed. Nothing calls them, so each becomes a message."""

from collections.abc import Callable, Iterator

from debugger.formats.unreal.assets.tables import Ref
from debugger.formats.unreal.classes import Blueprint, Classes, refs_in
from debugger.formats.unreal.graphs.loading import Graphs, load_graphs
from debugger.formats.unreal.graphs.nodes import Node, Op, Wire, reach


def add_native_starts(
    graphs: Graphs,
    blueprint: Blueprint,
    nodes: list[Node],
    classes: Classes,
    is_defined: Callable[[str], bool],
) -> None:
    """A phase that is handed to C++, in a property or a call, is taken to be started at an unknown time."""
    read = {node.member for node in nodes if node.op is Op.GET}
    names = {name: None for layer in blueprint.layers for name in layer.defaults if name not in read}
    handed = [(name, refs_in(blueprint.default(name))) for name in names if not blueprint.declares(name)]
    calls = (node for node in nodes if node.op in (Op.CALL, Op.TASK) and not node.is_pure)
    handed += [
        (call.title, refs_in([*call.inputs.values()])) for call in calls if not is_defined(call.member)
    ]
    for name, refs in handed:
        for ref in refs:
            phase = classes.load(ref) if ref.path.endswith("_C") else None
            if phase is not None and phase.phase_tag is not None:
                event = name if len(refs) == 1 and name not in graphs.entries else f"{name} {phase.name}"
                meaning = f"C++ starting {phase.name}, which {name} in {blueprint.name} hands to it"
                _add(graphs, blueprint, event, ref, "C++", meaning)


def outside_starts(blueprint: Blueprint, classes: Classes) -> Graphs:
    """For an actor, a widget or a game mode. Whether and when it runs cannot be told from the experience."""
    graphs = Graphs({}, [])
    for name, start in _starts_by_event(load_graphs(blueprint.layers[0].package, classes)):
        phase = start.inputs.get("Phase")
        if not isinstance(phase, Ref):
            classes.findings.could_not_read(f"{start.place} starts a class that is not known here.")
            continue
        event = f"{blueprint.name}.{name}"
        event = f"{event} {phase.name.removesuffix('_C')}" if event in graphs.entries else event
        meaning = f"{name} in {blueprint.name}, which no experience adds, coming to its StartPhase"
        _add(graphs, blueprint, event, phase, start.member, meaning)
    return graphs


def _starts_by_event(graphs: Graphs) -> Iterator[tuple[str, Node]]:
    after = {node: [wire.node for wire in node.exits.values() if wire] for node in graphs.nodes}
    for entry in graphs.entries.values():
        below = reach([entry], after)
        yield from (
            (entry.title, node) for node in graphs.nodes if node.op is Op.START_PHASE and node in below
        )


def _add(graphs: Graphs, blueprint: Blueprint, event: str, phase: Ref, title: str, meaning: str) -> None:
    start = Node(
        "CallFunction", title, Ref(), blueprint.asset, "", op=Op.START_PHASE, inputs={"Phase": phase}
    )
    entry = Node("CustomEvent", event, Ref(), blueprint.asset, "", op=Op.ENTRY, meaning=meaning)
    entry.exits["then"] = Wire(start, "")
    graphs.entries[event] = entry
    graphs.nodes.extend((entry, start))
