"""Turns a Blueprint's exports into linked nodes.

Only what an event or function can reach is loaded. Reroutes, disabled nodes, collapsed graphs and the
project's own macros are only wiring, so links are followed straight through them.
"""

from collections import deque
from dataclasses import dataclass, field
from typing import Any

from msgspec import Struct

from debugger.formats.unreal.assets.package import Package
from debugger.formats.unreal.assets.pins import Pin
from debugger.formats.unreal.assets.properties import Properties
from debugger.formats.unreal.assets.tables import Export, Ref
from debugger.formats.unreal.classes import Classes, records_in
from debugger.formats.unreal.findings import short_name
from debugger.formats.unreal.graphs.nodes import Node, Wire, op_of
from debugger.formats.unreal.graphs.values import Unknown, literal_of
from debugger.model.basics.errors import InputError

MAX_NODES = 50_000
_MAX_HOPS = 1_000
_ENTRY_KINDS = ("K2Node_Event", "K2Node_CustomEvent", "K2Node_FunctionEntry", "K2Node_ComponentBoundEvent")
_REFERENCES = ("FunctionReference", "VariableReference", "EventReference", "DelegateReference")
_NAMES = ("CustomFunctionName", "ProxyFactoryFunctionName", "SelectedFunctionName")


@dataclass(eq=False)
class _Scope:
    """A package's nodes; or one use of a macro or collapsed graph, with the node that stands for it."""

    package: Package
    holder: "_Saved | None" = None
    saved: dict[int, "_Saved"] = field(default_factory=dict)


@dataclass(eq=False)
class _Saved:
    scope: _Scope
    export: Export
    kind: str
    properties: Properties
    pins: list[Pin]
    node: Node | None = None
    tunnels: "list[_Saved] | None" = None

    @property
    def is_disabled(self) -> bool:
        return str(self.properties.get("EnabledState")).endswith("Disabled")


class _End(Struct, frozen=True):
    saved: _Saved
    pin: Pin


class Graphs(Struct, frozen=True):
    # Its events and functions, by name.
    entries: dict[str, Node]
    nodes: list[Node]


def load_graphs(package: Package, classes: Classes) -> Graphs:
    """A node that cannot be read is reported, and the paths through it end there."""
    return _Loader(classes).load(package)


def _check_node_count(count: int) -> None:
    if count > MAX_NODES:
        raise InputError(f"it has more than the limit of {MAX_NODES:,} nodes")


class _Loader:
    def __init__(self, classes: Classes) -> None:
        self._classes = classes
        self._nodes: list[Node] = []
        self._unlinked: deque[tuple[_Saved, Node]] = deque()
        self._linked: set[tuple[str, int]] = set()
        self._read_count = 0

    def load(self, package: Package) -> Graphs:
        scope = _Scope(package)
        entries: dict[str, Node] = {}
        with self._classes.project.excusing(package.name):
            _check_node_count(sum(package.kind_of(each).startswith("K2Node_") for each in package.exports))
            for export in package.exports:
                saved = package.kind_of(export) in _ENTRY_KINDS and self._saved(scope, export.number)
                if saved and not saved.is_disabled:
                    entry = self._node(saved)
                    entries[entry.member] = entry
            while self._unlinked:
                self._link(*self._unlinked.popleft())
            self._report_loose_starts(package)
        return Graphs(entries, self._nodes)

    def _report_loose_starts(self, package: Package) -> None:
        calls = package.of_kind("K2Node_CallFunction") if b"K2_StartPhase" in package.data else []
        for export in (export for export in calls if (package.name, export.number) not in self._linked):
            if _record(package.properties(export), "FunctionReference").get("MemberName") == "K2_StartPhase":
                name = short_name(package.name)
                self._classes.findings.assume(
                    f"A StartPhase in {name} is disabled or unconnected, and never runs."
                )

    def _saved(self, scope: _Scope, number: int) -> _Saved | None:
        package = scope.package
        if number not in scope.saved and 0 < number <= len(package.exports):
            self._read_count += 1
            # Each use of a macro reads its nodes again.
            _check_node_count(self._read_count)
            export = package.exports[number - 1]
            kind = package.kind_of(export).removeprefix("K2Node_")
            try:
                scope.saved[number] = _Saved(scope, export, kind, *package.node(export))
            except InputError as error:
                self._classes.findings.could_not_read(f"The node {export.name} of {package.name}: {error}.")
        return scope.saved.get(number)

    def _node(self, saved: _Saved) -> Node:
        if saved.node is None:
            saved.node = _bare_node(saved)
            self._nodes.append(saved.node)
            self._linked.add((saved.scope.package.name, saved.export.number))
            self._unlinked.append((saved, saved.node))
        return saved.node

    def _link(self, saved: _Saved, node: Node) -> None:
        for pin in saved.pins:
            if pin.category == "exec" and pin.is_output:
                far = self._far_end(_End(saved, pin))
                node.exits[pin.name] = self._wire(far) if far and not far.pin.is_output else None
            elif pin.is_output:
                node.outputs[pin.name] = "array" if pin.is_container else pin.category
            elif pin.category != "exec":
                node.inputs[pin.name] = self._input(saved, pin)

    def _input(self, saved: _Saved, pin: Pin) -> Any:
        far = self._far_end(_End(saved, pin))
        if far is None or far.pin.is_split:
            return Unknown(pin.name)
        if far.pin.is_output:
            return self._wire(far)
        value = literal_of(far.pin)
        return (
            self._classes.redirected(value) if isinstance(value, str) and pin.category == "struct" else value
        )

    def _wire(self, end: _End) -> Wire:
        return Wire(self._node(end.saved), end.pin.name)

    def _far_end(self, end: _End) -> _End | None:
        """The pin at the other end of a link; or the last pin of the same direction, if it has no link."""
        for _ in range(_MAX_HOPS):
            if not end.pin.links:
                return end
            link = end.pin.links[0]
            saved = self._saved(end.saved.scope, link[0])
            pin = next((pin for pin in saved.pins if pin.id[1] == link[1]), None) if saved else None
            if saved is None or pin is None:
                return None
            through = self._through(saved, pin)
            if through is None:
                return _End(saved, pin)
            end = through
        return None

    def _through(self, saved: _Saved, pin: Pin) -> _End | None:
        """Where a link that arrives at this pin goes on, if the node is only wiring."""
        if saved.kind == "Knot" or (saved.is_disabled and pin.category == "exec"):
            others = [_End(saved, other) for other in saved.pins if other.category == pin.category]
            others = others if saved.is_disabled else [_End(saved, other) for other in saved.pins]
        else:
            holder = saved.scope.holder
            beyond = [holder] if saved.kind == "Tunnel" and holder else self._tunnels(saved)
            others = [_End(far, other) for far in beyond for other in far.pins if other.name == pin.name]
        return next((other for other in others if other.pin.is_output != pin.is_output), None)

    def _tunnels(self, saved: _Saved) -> list[_Saved]:
        """The Inputs and Outputs nodes of the graph that this node stands for, if the project has it."""
        if saved.tunnels is None:
            saved.tunnels = []
            graph = _inner_graph(saved.properties)
            if found := self._classes.project.find(graph):
                package, inner = found
                scope = _Scope(package, saved)
                inside = (
                    export for export in package.of_kind("K2Node_Tunnel") if export.outer == inner.number
                )
                saved.tunnels = list(filter(None, (self._saved(scope, export.number) for export in inside)))
            elif graph.path and not graph.path.startswith("/Engine/"):
                self._classes.findings.miss(self._classes.project, graph, "a macro library")
        return saved.tunnels


def _inner_graph(properties: Properties) -> Ref:
    graph = _record(properties, "MacroGraphReference").get("MacroGraph", properties.get("BoundGraph"))
    return graph if isinstance(graph, Ref) else Ref()


def _record(properties: Properties, name: str) -> Properties:
    value = properties.get(name)
    return value if isinstance(value, dict) else {}


def _bare_node(saved: _Saved) -> Node:
    properties = saved.properties
    package = saved.scope.package
    graph = package.ref(saved.export.outer).name
    reference = next((_record(properties, name) for name in _REFERENCES if name in properties), {})
    named = next((properties[name] for name in _NAMES if name in properties), None)
    member = named or reference.get("MemberName") or _inner_graph(properties).name
    owner = reference.get("MemberParent")
    node = Node(
        kind=saved.kind,
        member=graph if saved.kind == "FunctionEntry" else str(member),
        owner=owner if isinstance(owner, Ref) else Ref(),
        asset=package.name,
        graph=graph,
        is_local="MemberScope" in reference,
        is_pure=all(pin.category != "exec" for pin in saved.pins),
    )
    node.op = op_of(node, is_task="ProxyFactoryFunctionName" in properties)
    for local in records_in(properties.get("LocalVariables")):
        node.local_defaults[str(local.get("VarName"))] = str(local.get("DefaultValue", ""))
    return node
