"""Follows exec wires through branches, loops, variables and calls. Nothing here takes time."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec.structs import replace

from debugger.formats.unreal.graphs.expressions import Expressions, Frame, Strand
from debugger.formats.unreal.graphs.nodes import Node, Op, Wire
from debugger.formats.unreal.graphs.program import Program, Way, changed_by, passing_exit
from debugger.formats.unreal.graphs.values import Bag, Delegate, Reaches, Unknown, computed, is_number
from debugger.formats.unreal.graphs.world import GraphWorld, Route, Stimulus, Task
from debugger.model.basics.tags import leaf_of

MAX_LOOP_TURNS = 1_000
_LONGEST_WORD = 60


def message_name(*words: str) -> str:
    """A tag for something that has none in the project, such as Event.ForceGameOver."""
    parts = (re.sub(r"\W", "", word.removeprefix("K2_"))[:_LONGEST_WORD] for word in words)
    return ".".join(["Event", *filter(None, parts)])


class Control(ABC):
    def __init__(self, program: Program, players: int) -> None:
        self.program = program
        self.data = Expressions(program, players, self._call)
        self.findings = self.data.findings
        self._entries = {blueprint: program.entries_of(blueprint) for blueprint in program.blueprints}

    @property
    def world(self) -> GraphWorld:
        return self.data.world

    @abstractmethod
    def act(self, frame: Frame, node: Node) -> str | None:
        """Run a node that waits, listens or changes phases, and name the exit to take now."""

    def entries(self, instance: int) -> dict[str, Node]:
        return self._entries.get(self.world.instances[instance].blueprint, {})

    def resume(self, strand: Strand, task: Task, values: dict[Any, Any] | None = None) -> None:
        """Go on from a place in an event graph; or with `values`, in a function."""
        node = task.wire.node
        if node.op is Op.ENTRY:
            self.enter(strand, task.instance, node, {})
        else:
            own = self.world.instances[task.instance].values
            self.run(Frame(strand, task.instance, own if values is None else {**values}), task.wire)

    def invoke(self, delegate: Delegate, cause: int, later: int | None = None, **arguments: Any) -> None:
        """Run an event as a strand of its own, if the object is there and has it."""
        entry = self.entries(delegate.instance).get(delegate.event)
        if entry is not None and self.world.is_alive(delegate.instance):
            strand = Strand(cause, cause if later is None else later, Route(entry.title))
            self.enter(strand, delegate.instance, entry, arguments)

    def run(self, frame: Frame, wire: Wire | None) -> None:
        self.data.depth += 1
        while wire is not None and frame.results is None and not self.world.has_travelled:
            self.data.step()
            wire = wire.node.exits.get(self._execute(frame, wire.node, wire.pin) or "")
        self.data.depth -= 1

    def enter(self, strand: Strand, instance: int, entry: Node, arguments: dict[str, Any]) -> dict[str, Any]:
        is_function = entry.kind == "FunctionEntry"
        values = {} if is_function else self.world.instances[instance].values
        for name in entry.outputs:
            values[entry, name] = arguments.get(name, Unknown(name))
            if is_function:
                values[name] = values[entry, name]
        frame = Frame(strand, instance, values, entry.local_defaults)
        self.run(frame, entry.exits.get("then"))
        return frame.results or {}

    def _call(self, frame: Frame, node: Node) -> dict[str, Any] | None:
        """The results of a Blueprint function; None if the node names none that is here."""
        instance = None if node.owner.is_native else self.data.instance_for(frame, node)
        if instance is None:
            return None
        entries = self.entries(instance)
        if node.kind == "CallParentFunction":
            entries = self.program.entries_of(self.world.instances[instance].blueprint, above=node.asset)
        if node.member not in entries:
            return None
        return self.enter(frame.strand, instance, entries[node.member], self.data.arguments(frame, node))

    def _execute(self, frame: Frame, node: Node, pin: str) -> str | None:
        match node.op:
            case Op.SET | Op.STEP:
                return self._assign(frame, node)
            case Op.BRANCH:
                return self._branch(frame, node)
            case Op.SWITCH:
                return self._switch(frame, node)
            case Op.PASSES:
                return passing_exit(node)
            case Op.GET:
                return "then"
            case Op.SEQUENCE:
                for wire in node.exits.values():
                    self.run(frame, wire)
                return None
            case Op.LOOP:
                return self._loop(frame, node, pin)
            case Op.LATCH:
                return self._latch(frame, node, pin)
            case Op.RESULT:
                frame.results = {} if node in frame.strand.doubtful else self.data.arguments(frame, node)
                return None
            case Op.CALL | Op.OTHER | Op.ENTRY:
                return self._other(frame, node)
            case _:
                return self.act(frame, node)

    def _assign(self, frame: Frame, node: Node) -> str | None:
        variable = changed_by(node)
        if variable is not None:
            value = self.data.input(frame, node, node.member, "Value")
            if node.op is Op.STEP:
                value = computed("Add", [value, 1 if node.member.startswith("Inc") else -1])
                frame.values[node, "Result"] = value
            is_known = value is not None and node not in frame.strand.doubtful
            self.data.write(frame, variable, value if is_known else Unknown(variable.member))
        # A Blueprint's Set also runs the variable's RepNotify function, on the server too.
        if node.op is Op.SET and (notify := self.entries(frame.instance).get(f"OnRep_{node.member}")):
            self.enter(frame.strand, frame.instance, notify, {})
        return next(iter(node.exits), None)

    def _other(self, frame: Frame, node: Node) -> str | None:
        results = self._call(frame, node) if node.op is Op.CALL else None
        if results is None:
            results = self.data.native_results(frame, node)
            self._forget(frame, [node])
            if (
                node.op is Op.OTHER
                and node.kind in ("MacroInstance", "Timeline")
                and node in self.program.leading
            ):
                self.findings.could_not_read(
                    f"{node.place} is a kind of node that is not known; it takes no time here."
                )
        for name in node.outputs:
            frame.values[node, name] = results.get(
                name, Unknown(node.title if name == "ReturnValue" else name)
            )
        if len(node.exits) > 1:
            return self._choose(frame, node, Unknown(node.title))
        return next(iter(node.exits), None)

    def _branch(self, frame: Frame, node: Node) -> str | None:
        condition = self.data.input(frame, node, "Condition")
        strand = frame.strand
        if strand.poller is not None and node not in strand.route.via and node in self.program.leading:
            strand.route = replace(strand.route, via=(*strand.route.via, node))
        if isinstance(condition, bool):
            return "then" if condition else "else"
        return self._choose(
            frame, node, condition if isinstance(condition, Unknown) else Unknown("Condition")
        )

    def _switch(self, frame: Frame, node: Node) -> str | None:
        value = self.data.input(frame, node, "Selection", "Input")
        other = self.data.input(frame, node, "Compare With")
        if is_number(value) and is_number(other):
            sign = ">" if value > other else "<" if value < other else "=="
            return next((name for name in node.exits if name.strip() == sign), None)
        if isinstance(value, int | str) and other is None:
            return str(value) if str(value) in node.exits else "Default"
        return self._choose(frame, node, value if isinstance(value, Unknown) else Unknown(node.title))

    def _loop(self, frame: Frame, node: Node, pin: str) -> str | None:
        frame.values[node, "broken"] = pin == "Break"
        if pin == "Break":
            return None
        for turn, outputs in enumerate(self._turns(frame, node)):
            if outputs is None or turn >= MAX_LOOP_TURNS:
                bodies = [way for way in self.program.ways(node) if way.exit != "Completed"]
                self._forget(frame, (inner for way in bodies for inner in way.nodes))
                for way in bodies:
                    self._set_aside(frame, node, way, Unknown(node.title))
                break
            frame.values.update({(node, name): value for name, value in outputs.items()})
            self.data.step()
            self.run(frame, node.exits.get("LoopBody"))
            if frame.values[node, "broken"] or frame.results is not None:
                break
        return "Completed"

    def _turns(self, frame: Frame, node: Node) -> Iterator[dict[str, Any] | None]:
        """The outputs for each turn of a loop; None where it cannot be told whether there is another."""
        if node.member == "WhileLoop":
            while (condition := self.data.input(frame, node, "Condition")) is not False:
                yield {} if condition is True else None
            return
        items = self.data.input(frame, node, "Array")
        first = self.data.input(frame, node, "FirstIndex")
        last = self.data.input(frame, node, "LastIndex")
        if isinstance(items, Bag):
            items = (Unknown("Player"),) * items.length
        if isinstance(items, tuple):
            turns = [{"Array Element": item, "Array Index": index} for index, item in enumerate(items)]
            yield from reversed(turns) if node.member.startswith("Reverse") else turns
        elif type(first) is int and type(last) is int:
            yield from ({"Index": index} for index in range(first, last + 1))
        else:
            yield None

    def _latch(self, frame: Frame, node: Node, pin: str) -> str | None:
        memory = self.world.instances[frame.instance].values
        is_shut = self.data.input(frame, node, "Start Closed", "bStartClosed") is True
        # How often it has let execution through. For a Gate, 1 is closed; for a FlipFlop, 1 is B next.
        passed = memory.get(node, int(is_shut))
        exits = list(node.exits)
        if node.member == "FlipFlop":
            now = 1 - passed
            taken = exits[passed : passed + 1]
            frame.values[node, "IsA"] = passed == 0
        elif pin in ("Reset", "Open", "Close", "Toggle"):
            now = {"Close": 1, "Toggle": 1 - passed}.get(pin, 0)
            taken = []
        else:
            most = self.data.input(frame, node, "n", "N")
            is_open = passed < (most if is_number(most) else 1)
            now = passed + (is_open and node.member != "Gate")
            taken = exits[:is_open]
            frame.values[node, "Counter"] = now
        memory[node] = now
        self.world.version += now != passed and node in self.program.leading
        return next(iter(taken), None)

    def _choose(self, frame: Frame, node: Node, condition: Unknown) -> str | None:
        """Get past a choice that only the game can make. A way that matters and is not taken is set aside."""
        ways = self.program.ways(node)
        telling = [way for way in ways if way.outcomes]
        strand = frame.strand
        if strand.is_supposing and len(telling) == 1:
            strand.route = _supposing(strand.route, node, telling[0], condition)
            return telling[0].exit
        if telling and all(
            (way.outcomes, way.hurdles) == (ways[0].outcomes, ways[0].hurdles) for way in ways
        ):
            return self._take(frame, ways[0], ways)
        usual = _usual_way(ways)
        if isinstance(condition, Reaches) and node.op is Op.BRANCH:
            usual = next((way for way in ways if (way.exit == "then") == condition.is_negated), None)
        for way in telling:
            if way is not usual:
                self._set_aside(frame, node, way, condition)
        idle = [way for way in ways if not way.outcomes]
        if usual is None or not usual.outcomes:
            self._forget(frame, (inner for way in idle for inner in way.nodes))
            return None
        if not isinstance(condition, Reaches):
            self.findings.assume(
                f"{node.place} cannot be decided, so {_clause(node, usual, condition)} is taken."
            )
        return usual.exit

    def _take(self, frame: Frame, taken: Way, ways: list[Way]) -> str:
        """Any way will do, but what only some of them write is not known."""
        shared = frozenset.intersection(*(way.nodes for way in ways))
        partial = frozenset.union(*(way.nodes for way in ways)) - shared
        self._forget(frame, partial)
        frame.strand.doubtful |= partial
        return taken.exit

    def _forget(self, frame: Frame, nodes: Iterable[Node]) -> None:
        """These nodes may have run, so their variables may hold anything."""
        for variable in filter(None, map(changed_by, nodes)):
            self.data.write(frame, variable, Unknown(variable.member))

    def _set_aside(self, frame: Frame, node: Node, way: Way, condition: Unknown) -> None:
        wire = node.exits[way.exit]
        if wire is None or not way.outcomes:
            return
        strand = frame.strand
        route = _supposing(replace(strand.route, via=()), node, way, condition)
        name = message_name(route.event, _word(node, way, condition))
        in_function = frame.values is not self.world.instances[frame.instance].values
        self.world.stimuli[frame.instance, node, way.exit] = Stimulus(
            name,
            Task(frame.instance, wire, route),
            meaning=f"{route.event} passing {node.place}",
            gate=node,
            values={**frame.values} if in_function else None,
            poller=strand.poller,
        )


def _usual_way(ways: list[Way]) -> Way | None:
    """The one that keeps waiting, or else the slower of two that lead to the same."""
    least = min(way.certainty for way in ways)
    slowest = [way for way in ways if way.certainty == least]
    is_harmless = least <= 1 or len({way.outcomes for way in ways}) == 1
    return slowest[0] if len(slowest) == 1 and is_harmless else None


def _supposing(route: Route, node: Node, way: Way, condition: Unknown) -> Route:
    limit = condition if _is_reached(way, condition) and isinstance(condition, Reaches) else route.limit
    via = route.via + (node,) * (isinstance(condition, Reaches) and node not in route.via)
    return replace(route, via=via, given=(*route.given, _clause(node, way, condition)), limit=limit)


def _is_reached(way: Way, condition: Unknown) -> bool:
    return isinstance(condition, Reaches) and (way.exit == "then") != condition.is_negated


def _clause(node: Node, way: Way, condition: Unknown) -> str:
    if isinstance(condition, Reaches):
        verb = "reaches" if _is_reached(way, condition) else "is under"
        return f"a {'team' if condition.is_team else 'player'}'s {condition.what} {verb} {condition.count}"
    if node.op is Op.BRANCH:
        return f"the test of {condition.what} is {'true' if way.exit == 'then' else 'false'}"
    return f"{condition.what} gives {way.exit}"


def _word(node: Node, way: Way, condition: Unknown) -> str:
    if isinstance(condition, Reaches):
        return limit_word(condition) if _is_reached(way, condition) else f"Not{limit_word(condition)}"
    if node.op is Op.BRANCH:
        return leaf_of(condition.what) if way.exit == "then" else f"Not{leaf_of(condition.what)}"
    return f"{condition.what}{way.exit}"


def limit_word(limit: Reaches) -> str:
    """A score limit as part of a tag, such as ScoreReaches25."""
    return f"{leaf_of(limit.what)}Reaches{limit.count}"
