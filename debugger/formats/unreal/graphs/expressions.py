"""The value on a data pin."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from debugger.formats.unreal.findings import Findings
from debugger.formats.unreal.graphs.nodes import Node, Op, Wire
from debugger.formats.unreal.graphs.program import Program
from debugger.formats.unreal.graphs.values import (
    Bag,
    Delegate,
    TagCount,
    Unknown,
    chosen,
    computed,
    from_property,
    parsed,
    zero_of,
)
from debugger.formats.unreal.graphs.world import GraphWorld, Route
from debugger.model.basics.tags import matches

# Of nested calls, loops and sums. It keeps Python's own stack safe.
MAX_DEPTH = 60
MAX_STEPS_AN_EVENT = 30_000
_CLOCKS = re.compile(r"Get(ServerWorld|Real|Unpaused)?TimeSeconds|GetGameTime(InSeconds|SinceCreation)")
_HEAD_COUNTS = ("GetNumPlayers", "GetNumPlayerStates", "GetNumPlayerControllers")
_ONE_A_PLAYER = re.compile(r"(Character|Pawn|PlayerState|Controller)$")
_SCORES = {"GetTeamTagStackCount": True, "GetStatTagStackCount": False}
_ON_A_SERVER = {
    **dict.fromkeys(("HasAuthority", "K2_HasAuthority", "IsServer", "IsDedicatedServer"), True),
    **dict.fromkeys(("IsValid", "IsValidClass", "IsPackagedForDistribution", "K2_CommitAbility"), True),
    **dict.fromkeys(("IsStandalone", "IsEditor", "ShouldSkipDirectlyToGameplay"), False),
}
_UNSEEN_PINS = ("self", "WorldContextObject")


class OutOfSteps(Exception):
    """The graphs go on for longer, or nest deeper, than they are followed."""


@dataclass(slots=True)
class Strand:
    """One run of execution, from an event or a timer until it ends or waits."""

    # The occurrence that its deeds follow from, and the one from which its waits are counted.
    cause: int
    later: int
    route: Route
    # The key of the timer that woke it, if that one polls.
    poller: object = None
    # It was set off by something unknown, so it may suppose that further unknown conditions hold.
    is_supposing: bool = False
    has_read_clock: bool = False
    # Nodes that may or may not really run: what they write is unknown.
    doubtful: frozenset[Node] = frozenset()


@dataclass(slots=True)
class Frame:
    """An event graph or one call of a function, in one instance."""

    strand: Strand
    instance: int
    values: dict[Any, Any]
    local_defaults: dict[str, str] = field(default_factory=dict)
    results: dict[str, Any] | None = None


class Expressions:
    def __init__(
        self, program: Program, players: int, call: Callable[[Frame, Node], dict[str, Any] | None]
    ) -> None:
        self.program = program
        self.findings: Findings = program.classes.findings
        self.world = GraphWorld()
        self.steps_left = 0
        # The count of steps left at which the present event has run away.
        self.last_step = 0
        self.depth = 0
        self._players = players
        self._call = call

    def start_event(self) -> None:
        self.last_step = max(0, self.steps_left - MAX_STEPS_AN_EVENT)
        self.step()

    def step(self) -> None:
        self.steps_left -= 1
        if self.steps_left < self.last_step or self.depth > MAX_DEPTH:
            raise OutOfSteps

    def input(self, frame: Frame, node: Node, *names: str) -> Any:
        """The value on the first of these pins that the node has; None if it has none of them."""
        for name in names:
            if name in node.inputs:
                value = node.inputs[name]
                return self._output(frame, value.node, value.pin) if type(value) is Wire else value
        return None

    def arguments(self, frame: Frame, node: Node) -> dict[str, Any]:
        return {name: self.input(frame, node, name) for name in node.inputs if name not in _UNSEEN_PINS}

    def instance_for(self, frame: Frame, node: Node) -> int | None:
        """Whose member a node names: the frame's own, or the one running object of that class."""
        if not node.owner.path or node.kind == "CallParentFunction":
            is_elsewhere = any(wire.node.kind != "Self" for wire in node.wired("self"))
            own = self.world.instances[frame.instance].blueprint
            return None if is_elsewhere and own.phase_tag else frame.instance
        owner = None if node.owner.is_native else self.program.classes.load(node.owner)
        for number, instance in enumerate(self.world.instances if owner else ()):
            if owner and self.world.is_alive(number) and instance.blueprint.is_child_of(owner):
                return number
        return None

    def read(self, frame: Frame, node: Node) -> Any:
        """The variable that a Get or Set names."""
        name = node.member
        category = node.outputs.get(name, node.outputs.get("Output_Get", ""))
        if node.is_local:
            if name in frame.values:
                return frame.values[name]
            text = frame.local_defaults.get(name)
            return parsed(text, category, name) if text else zero_of(category, name)
        number = self.instance_for(frame, node)
        if number is None:
            return self._everyone(node) if name == "PlayerArray" else Unknown(name)
        instance = self.world.instances[number]
        if name in instance.variables:
            strand = frame.strand
            if strand.poller is not None and instance.causes[name] > strand.cause:
                # A countdown runs from when it was last set, not from when its timer was.
                strand.cause = strand.later = instance.causes[name]
            return instance.variables[name]
        stored = instance.blueprint.default(name)
        if stored is not None:
            return from_property(stored, name)
        return zero_of(category, name) if instance.blueprint.declares(name) else Unknown(name)

    def write(self, frame: Frame, node: Node, value: Any) -> None:
        """Change the variable that a Get or Set names."""
        name = node.member
        if node.is_local:
            frame.values[name] = value
        elif name in self.program.deciding and (number := self.instance_for(frame, node)) is not None:
            instance = self.world.instances[number]
            if name not in instance.variables or instance.variables[name] != value:
                instance.variables[name] = value
                instance.causes[name] = frame.strand.later
                self.world.version += 1

    def native_results(self, frame: Frame, node: Node) -> dict[str, Any]:
        """The outputs of a C++ function, for the few whose meaning is known."""
        name = node.member
        if name == "GetAllActorsOfClass":
            kind = getattr(self.input(frame, node, "ActorClass"), "name", "")
            return {"OutActors": self._everyone(node)} if _ONE_A_PLAYER.search(kind) else {}
        result = self._native_result(frame, node)
        return {} if result is None else dict.fromkeys(list(node.outputs)[:1], result)

    def _output(self, frame: Frame, node: Node, pin: str) -> Any:
        self.step()
        if node.outputs.get(pin) == "delegate":
            return Delegate(frame.instance, node.member)
        if node.op in (Op.GET, Op.SET):
            return self.read(frame, node)
        if not node.is_pure:
            return frame.values.get((node, pin), _unknown(node, pin))
        self.depth += 1
        results = self._call(frame, node) if node.op is Op.CALL else self._pure_results(frame, node)
        if results is None:
            results = self.native_results(frame, node)
        self.depth -= 1
        return results.get(pin, _unknown(node, pin))

    def _pure_results(self, frame: Frame, node: Node) -> dict[str, Any]:
        if node.kind not in ("Select", "MakeArray", "GetArrayItem", "EnumEquality", "EnumInequality"):
            return {}
        arguments = self.arguments(frame, node)
        terms = list(arguments.values())
        if node.kind == "Select":
            index = arguments.pop("Index", None)
            named = arguments.get(index) if isinstance(index, str) else None
            result = chosen(index, list(arguments.values())) if named is None else named
        elif node.kind == "MakeArray":
            result = tuple(terms)
        elif node.kind == "GetArrayItem":
            result = _item(terms)
        else:
            result = computed("EqualEqual" if node.kind == "EnumEquality" else "NotEqual", terms)
        return {} if result is None else dict.fromkeys(node.outputs, result)

    def _native_result(self, frame: Frame, node: Node) -> Any:
        name = node.member
        if name in _ON_A_SERVER:
            if name == "ShouldSkipDirectlyToGameplay":
                self.findings.assume(
                    "The warm-up is played in full, though Play In Editor skips it by default."
                )
            return _ON_A_SERVER[name]
        if name in _HEAD_COUNTS:
            return self._everyone(node).length
        if name in _SCORES:
            tag = self.input(frame, node, "Tag")
            return TagCount(tag, _SCORES[name]) if isinstance(tag, str) else None
        if name == "IsPhaseActive":
            tag = self.input(frame, node, "PhaseTag")
            return (
                any(matches(run, tag) for run in self.world.state().active) if isinstance(tag, str) else None
            )
        if _CLOCKS.fullmatch(name):
            frame.strand.has_read_clock = True
            return self.world.now
        if node.owner.name == "KismetArrayLibrary":
            return _of_array(name, list(self.arguments(frame, node).values()))
        if node.owner.name in ("KismetMathLibrary", "KismetSystemLibrary", "BlueprintGameplayTagLibrary"):
            return computed(name, list(self.arguments(frame, node).values()))
        return None

    def _everyone(self, node: Node) -> Bag:
        if node.is_pure or node in self.program.leading:
            self.findings.assume(f"{node.place} finds {self._players} players, all there from the start.")
        return Bag(self._players)


def _unknown(node: Node, pin: str) -> Unknown:
    return Unknown(node.title if pin == "ReturnValue" else pin)


def _item(terms: list[Any]) -> Any:
    return chosen(terms[1], list(terms[0])) if len(terms) == 2 and isinstance(terms[0], tuple) else None


def _of_array(function: str, terms: list[Any]) -> Any:
    if not terms or not isinstance(terms[0], tuple | Bag):
        return None
    length = terms[0].length if isinstance(terms[0], Bag) else len(terms[0])
    if function == "Array_IsValidIndex" and type(terms[-1]) is int:
        return 0 <= terms[-1] < length
    results = {
        "Array_Length": length,
        "Array_LastIndex": length - 1,
        "Array_IsEmpty": length == 0,
        "Array_IsNotEmpty": length > 0,
        "Array_Get": _item(terms),
    }
    return results.get(function)
