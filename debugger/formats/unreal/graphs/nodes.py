"""A Blueprint node, and what each kind of node is to the flow of phases."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from msgspec import Struct

from debugger.formats.unreal.assets.tables import Ref
from debugger.formats.unreal.findings import short_name


class Op(Enum):
    ENTRY = auto()
    RESULT = auto()
    # A function, in a Blueprint or in C++.
    CALL = auto()
    GET = auto()
    SET = auto()
    # IncrementInt and its like.
    STEP = auto()
    BRANCH = auto()
    SWITCH = auto()
    # A check that is taken to pass on a server: authority, a cast, IsValid.
    PASSES = auto()
    SEQUENCE = auto()
    LOOP = auto()
    # DoOnce, DoN, FlipFlop and Gate, which remember.
    LATCH = auto()
    DELAY = auto()
    SET_TIMER = auto()
    CLEAR_TIMER = auto()
    # A task whose exits fire later.
    TASK = auto()
    BIND = auto()
    UNBIND = auto()
    BROADCAST = auto()
    START_PHASE = auto()
    END_PHASE = auto()
    WATCH_PHASE = auto()
    # Leaves the map, which ends every phase.
    TRAVEL = auto()
    OTHER = auto()


FLOW = (Op.START_PHASE, Op.END_PHASE, Op.TRAVEL)
# For each check, the exit that a dedicated server takes.
PASSING_EXITS = {
    "Switch Has Authority": "Authority",
    "IsValid": "Is Valid",
    "Can Execute Cosmetic Events": "False",
}

_BY_KIND = {
    **dict.fromkeys(("Event", "CustomEvent", "FunctionEntry", "ComponentBoundEvent"), Op.ENTRY),
    **dict.fromkeys(("DynamicCast", "ClassDynamicCast"), Op.PASSES),
    **dict.fromkeys(("AddDelegate", "AssignDelegate"), Op.BIND),
    **dict.fromkeys(("RemoveDelegate", "ClearDelegate"), Op.UNBIND),
    "FunctionResult": Op.RESULT,
    "VariableGet": Op.GET,
    "VariableSet": Op.SET,
    "IfThenElse": Op.BRANCH,
    "ExecutionSequence": Op.SEQUENCE,
    "CallDelegate": Op.BROADCAST,
}
_BY_MACRO = {
    **dict.fromkeys(PASSING_EXITS, Op.PASSES),
    **dict.fromkeys(("IncrementInt", "DecrementInt", "IncrementFloat", "DecrementFloat"), Op.STEP),
    **dict.fromkeys(("ForLoop", "ForLoopWithBreak", "WhileLoop"), Op.LOOP),
    **dict.fromkeys(("ForEachLoop", "ForEachLoopWithBreak", "ReverseForEachLoop"), Op.LOOP),
    **dict.fromkeys(("DoOnce", "Do N", "FlipFlop", "Gate"), Op.LATCH),
    **dict.fromkeys(("CompareInt", "CompareFloat"), Op.SWITCH),
}
_BY_FUNCTION = {
    Op.DELAY: r"(Retriggerable|Wait)?Delay(UntilNext(Tick|Frame))?",
    Op.SET_TIMER: r"K2_SetTimer(ForNextTick)?(Delegate)?",
    Op.CLEAR_TIMER: r"K2_(Clear(AndInvalidate)?|Pause)Timer(Handle|Delegate)?",
    Op.BROADCAST: r"K2_BroadcastMessage",
    Op.START_PHASE: r"(K2_)?StartPhase",
    Op.END_PHASE: r"K2_(EndAbility(Locally)?|CancelAbility)",
    Op.WATCH_PHASE: r"(K2_)?WhenPhase(StartsOrIsActive|Ends)",
    Op.TRAVEL: r"PlayNextGame|RestartGame|OpenLevel(BySoftObjectPtr)?|\w*(Server|Seamless)Travel(With\w+)?",
}


class Wire(Struct, frozen=True):
    """One end of a link: a node and the name of its pin."""

    node: "Node"
    pin: str


@dataclass(eq=False, slots=True)
class Node:
    # Its class, without "K2Node_".
    kind: str
    # The function, variable, event, macro or task that it names.
    member: str
    # The class that has that member; empty for the node's own class.
    owner: Ref
    asset: str
    graph: str
    is_local: bool = False
    op: Op = Op.OTHER
    # A typed-in value or a Wire for each data input; a Wire or None for each exec output.
    inputs: dict[str, Any] = field(default_factory=dict)
    exits: dict[str, Wire | None] = field(default_factory=dict)
    # The category of each data output. An array's is "array".
    outputs: dict[str, str] = field(default_factory=dict)
    is_pure: bool = True
    # A function's local variables, as they are typed.
    local_defaults: dict[str, str] = field(default_factory=dict)
    # What a made-up event stands for.
    meaning: str = ""

    def __repr__(self) -> str:
        return self.place

    @property
    def title(self) -> str:
        return "Branch" if self.op is Op.BRANCH else self.member.removeprefix("K2_") or self.kind

    @property
    def place(self) -> str:
        return f"{self.title} in {short_name(self.asset)}"

    @property
    def channel(self) -> str:
        """The message tag or event dispatcher that it sends or listens to; empty if that is computed."""
        if self.kind.endswith("Delegate"):
            return self.member
        channel = self.inputs.get("Channel") or self.inputs.get("EventTag")
        return channel if isinstance(channel, str) else ""

    def wired(self, *names: str) -> list[Wire]:
        """The links of these data inputs, or of all of them."""
        values = (self.inputs.get(name) for name in names or self.inputs)
        return [value for value in values if isinstance(value, Wire)]


def op_of(node: Node, is_task: bool) -> Op:
    """By the kind of node and the engine's or Lyra's name for the function, never by an asset's name."""
    if node.kind in _BY_KIND:
        return _BY_KIND[node.kind]
    if node.kind.startswith("Switch"):
        return Op.SWITCH
    if node.kind == "MacroInstance":
        return _BY_MACRO.get(node.member, Op.OTHER)
    if node.kind == "CreateDelegate" or not node.member:
        return Op.OTHER
    # A Blueprint may well name a function of its own StartPhase.
    is_native = node.owner.is_native or node.member.startswith("K2_") or is_task
    for op, pattern in _BY_FUNCTION.items():
        if is_native and re.fullmatch(pattern, node.member):
            return op
    return Op.TASK if is_task else Op.CALL


def reach(starts: Iterable[Node], edges: dict[Node, list[Node]], barred: Iterable[Node] = ()) -> set[Node]:
    """The starts and all that can be reached from them, never entering a barred node."""
    closed = set(barred)
    found = set(starts) - closed
    waiting = list(found)
    while waiting:
        for node in edges.get(waiting.pop(), ()):
            if node not in found and node not in closed:
                found.add(node)
                waiting.append(node)
    return found
