"""The Blueprints that one experience runs, and what their wiring shows without following any values."""

from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct

from debugger.formats.unreal.assets.tables import Ref
from debugger.formats.unreal.classes import Blueprint, Classes, Layer, refs_in
from debugger.formats.unreal.graphs.loading import Graphs, load_graphs
from debugger.formats.unreal.graphs.nodes import FLOW, PASSING_EXITS, Node, Op, Wire, reach
from debugger.formats.unreal.graphs.stand_ins import add_native_starts, outside_starts
from debugger.model.basics.tags import same_tag
from debugger.model.document.inputs import ELIMINATION_CHANNEL

MAX_CLASSES = 500
_OBJECT = Ref("/Script/Engine.Object")
_WAITS = (Op.DELAY, Op.SET_TIMER, Op.TASK, Op.BIND, Op.WATCH_PHASE)
# Their inputs decide what happens next, or when.
_DECIDERS = (Op.BRANCH, Op.SWITCH, Op.LOOP, Op.LATCH, Op.START_PHASE, Op.CLEAR_TIMER, *_WAITS)
_SCORE_ADDERS = ("AddTeamTagStack", "AddStatTagStack")


class Way(Struct, frozen=True):
    """What lies beyond one exit of a node."""

    exit: str
    nodes: frozenset[Node]
    # The starts and ends that it can reach. Two nodes that start one class count as one.
    outcomes: frozenset[object]
    # The waits and further choices on the way to them.
    hurdles: frozenset[Node]
    # 0: it reaches none; 1: only after another choice; 2: after a wait; 3: at once.
    certainty: int


def is_choice(node: Node) -> bool:
    """Whether it takes only one of several exits."""
    return node.op in (Op.BRANCH, Op.SWITCH) or (node.op in (Op.CALL, Op.OTHER) and len(node.exits) > 1)


def passing_exit(node: Node) -> str:
    """The exit that a check takes on a server."""
    return PASSING_EXITS.get(node.member, "then")


class Program:
    def __init__(self, classes: Classes, components: list[Blueprint], outsiders: list[Blueprint]) -> None:
        """`outsiders` start phases and are no components. Those of unrelated plugins are left out."""
        self.classes = classes
        # The components, the phases that they name, and the function libraries that any of them calls.
        self.blueprints = list(components)
        self._graphs: dict[str, Graphs] = {}
        self._ways: dict[Node, list[Way]] = {}
        # Loading one adds those that it names to the list, so they are loaded in their turn.
        for blueprint in self.blueprints:
            self._load(blueprint)
        self._add_outsiders(outsiders)
        for blueprint in self.blueprints:
            graphs = self._graphs[blueprint.asset]
            add_native_starts(graphs, blueprint, self.nodes_of(blueprint), classes, self._is_defined)
        self.nodes = [node for graphs in self._graphs.values() for node in graphs.nodes]
        self._entries: dict[str, list[Node]] = {}
        for graphs in self._graphs.values():
            for name, entry in graphs.entries.items():
                self._entries.setdefault(name, []).append(entry)
        self._listeners = [node for node in self.nodes if node.op in (Op.TASK, Op.BIND) and node.channel]
        self.after = {node: self._successors(node) for node in self.nodes}
        self.before: dict[Node, list[Node]] = {}
        for node, successors in self.after.items():
            for successor in successors:
                self.before.setdefault(successor, []).append(node)
        self.leading, self.deciding = self._relevance()

    def entries_of(self, blueprint: Blueprint, above: str | None = None) -> dict[str, Node]:
        """Its events and functions, with inherited ones. With `above`, only those of that asset's parents."""
        assets = [layer.package.name for layer in blueprint.layers]
        if above in assets:
            assets = assets[assets.index(above) + 1 :]
        layers = (self._graphs[asset].entries for asset in reversed(assets) if asset in self._graphs)
        return {name: entry for entries in layers for name, entry in entries.items()}

    def nodes_of(self, blueprint: Blueprint) -> list[Node]:
        return [node for layer in blueprint.layers for node in self._graphs[layer.package.name].nodes]

    def class_number(self, phase: Blueprint) -> int:
        """From 1, among the phase classes that share its tag."""
        sharing = [other for other in self.blueprints if other.phase_tag == phase.phase_tag]
        return sharing.index(phase) + 1 if phase in sharing else 0

    def event_above(self, node: Node) -> str:
        """The first event or function from which it can be reached."""
        above = reach([node], self.before)
        return next(
            (entry.title for entry in self.nodes if entry.op is Op.ENTRY and entry in above), node.graph
        )

    def is_called(self, entry: Node) -> bool:
        """Whether one of these graphs calls or binds it. If none does, something outside must."""
        return any(caller.kind != "CallParentFunction" for caller in self.before.get(entry, ()))

    def callees(self, node: Node) -> list[Node]:
        """Every event or function that this node may call or bind, judged by its name alone."""
        is_own = node.op is Op.CALL and (not node.owner.is_native or node.kind == "Message")
        names = [node.member] if is_own else []
        names += [wire.node.member for wire in node.wired() if wire.node.outputs.get(wire.pin) == "delegate"]
        if node.op is Op.SET:
            names.append(f"OnRep_{node.member}")
        if node.op is Op.SET_TIMER:
            names.append(str(node.inputs.get("FunctionName")))
        found = [entry for name in names for entry in self._entries.get(name, ())]
        is_parent_call = node.kind == "CallParentFunction"
        return [entry for entry in found if not (is_parent_call and entry.asset == node.asset)]

    def variables_in(self, node: Node) -> list[str]:
        """The variables that its inputs are computed from, through functions too."""
        sources = reach([node], self._data_sources)
        return sorted({source.member for source in sources - {node} if source.op in (Op.GET, Op.SET)})

    def ways(self, node: Node) -> list[Way]:
        if node not in self._ways:
            self._ways[node] = [self._way(node, name, wire) for name, wire in node.exits.items()]
        return self._ways[node]

    @cached_property
    def kill_scores(self) -> set[str]:
        """The tags, in lower case, to which each elimination adds 1."""
        listeners = [node for node in self._listeners if same_tag(node.channel, ELIMINATION_CHANNEL)]
        heard = [
            wire.node for node in listeners for name, wire in node.exits.items() if wire and name != "then"
        ]
        adders = (node for node in reach(heard, self.after) if node.member in _SCORE_ADDERS)
        return {str(node.inputs.get("Tag")).lower() for node in adders if node.inputs.get("StackCount") == 1}

    def _load(self, blueprint: Blueprint) -> None:
        for layer in blueprint.layers:
            if layer.package.name not in self._graphs:
                self._graphs[layer.package.name] = load_graphs(layer.package, self.classes)
        for named in self._classes_named_by(blueprint):
            is_wanted = named.phase_tag is not None or named.base.name == "BlueprintFunctionLibrary"
            if not is_wanted or named in self.blueprints:
                continue
            if len(self.blueprints) < MAX_CLASSES:
                self.blueprints.append(named)
            else:
                self.classes.findings.could_not_read(f"Classes after the first {MAX_CLASSES} are left out.")

    def _add_outsiders(self, outsiders: list[Blueprint]) -> None:
        roots = {"Game", *(asset.split("/")[1] for asset in self._graphs)}
        for outsider in outsiders:
            if outsider.asset not in self._graphs and outsider.asset.split("/")[1] in roots:
                self._graphs[outsider.asset] = outside_starts(outsider, self.classes)
                self.blueprints.append(
                    Blueprint((Layer(outsider.layers[0].package, {}, frozenset()),), _OBJECT)
                )
        for blueprint in self.blueprints:
            self._load(blueprint)

    def _is_defined(self, function: str) -> bool:
        return any(function in graphs.entries for graphs in self._graphs.values())

    def _classes_named_by(self, blueprint: Blueprint) -> Iterator[Blueprint]:
        refs = [ref for layer in blueprint.layers for ref in refs_in(layer.defaults)]
        for node in self.nodes_of(blueprint):
            refs += [node.owner, *(value for value in node.inputs.values() if isinstance(value, Ref))]
        for ref in dict.fromkeys(refs):
            if ref.path.endswith("_C") and (loaded := self.classes.load(ref)):
                yield loaded

    def _successors(self, node: Node) -> list[Node]:
        exits = node.exits
        if node.op is Op.BRANCH and isinstance(forced := node.inputs.get("Condition"), bool):
            exits = {"": exits.get("then" if forced else "else")}
        found = [wire.node for wire in exits.values() if wire] + self.callees(node)
        if node.op is Op.BROADCAST:
            found += [listener for listener in self._listeners if listener.channel == node.channel]
        return found

    @cached_property
    def _data_sources(self) -> dict[Node, list[Node]]:
        """For each node, those whose values it takes. A function's value depends on all that is in it."""
        sources = {node: [wire.node for wire in node.wired()] for node in self.nodes}
        for node in self.nodes:
            if node.op is Op.CALL and node.outputs:
                sources[node] += reach(self.callees(node), self.after)
            elif node.op is Op.ENTRY:
                sources[node] += [caller for caller in self.before.get(node, ()) if caller.op is Op.CALL]
        return sources

    def _relevance(self) -> tuple[set[Node], set[str]]:
        """The nodes that bear on a start or an end, and the variables that decide one."""
        wanted = {node for node in self.nodes if node.op in FLOW}
        # Only there can a cleared timer stop a start. Other components' timers would only use up steps.
        assets = {node.asset for node in reach(wanted, self.before)}
        wanted |= {
            node for node in self.nodes if node.op in (Op.CLEAR_TIMER, Op.UNBIND) and node.asset in assets
        }
        while True:
            leading = reach(wanted, self.before)
            deciders = [
                node for node in leading if node.op in _DECIDERS or (node in wanted and written_by(node))
            ]
            deciding = {
                node.member for node in reach(deciders, self._data_sources) if node.op in (Op.GET, Op.SET)
            }
            writers = {node for node in self.nodes if written_by(node) in deciding}
            if writers <= wanted:
                return leading, deciding
            wanted |= writers

    def _way(self, gate: Node, name: str, wire: Wire | None) -> Way:
        first = [wire.node] if wire else []
        nodes = reach(first, self.after, [gate])
        flows = {node for node in nodes if node.op in FLOW}
        on_the_way = reach(flows, self.before, [gate]) & nodes
        choices = {node for node in on_the_way if is_choice(node)}
        waits = {node for node in on_the_way if node.op in _WAITS}
        barriers = ({gate}, {gate, *choices}, {gate, *choices, *waits})
        certainty = sum(bool(flows & reach(first, self.after, barred)) for barred in barriers)
        outcomes = frozenset((node.op, node.inputs.get("Phase")) for node in flows)
        return Way(name, frozenset(nodes), outcomes, frozenset(choices | waits), certainty)


def changed_by(node: Node) -> Node | None:
    """The node that names the variable that this one writes: itself, or the Get wired to it by reference."""
    if node.op is Op.SET:
        return node
    by_reference = node.op is Op.STEP or node.kind in ("CallArrayFunction", "VariableSetRef")
    wires = node.wired("Value" if node.op is Op.STEP else "Target", "TargetArray")
    is_writing = by_reference and not node.is_pure
    return next((wire.node for wire in wires if is_writing and wire.node.op in (Op.GET, Op.SET)), None)


def written_by(node: Node) -> str | None:
    """The name of the variable that the node writes, if any."""
    variable = changed_by(node)
    return None if variable is None else variable.member
