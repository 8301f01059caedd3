"""Blueprints for test projects, with graphs written as `event >> delay >> start`."""

from tests.unreal.packages import NO_GUID, Asset, Name, Obj, Tag, i32, string

MATH = "/Script/Engine.KismetMathLibrary"
SYSTEM = "/Script/Engine.KismetSystemLibrary"
PHASES = "/Script/LyraGame.LyraGamePhaseSubsystem"
TEAMS = "/Script/LyraGame.LyraTeamSubsystem"
MACROS = "/Engine/EditorBlueprintResources/StandardMacros.StandardMacros"
_CATEGORIES = {bool: "bool", int: "int", float: "real", Tag: "struct", Obj: "class", str: "string"}


class Pin:
    def __init__(self, node, name, category, is_output, value=None):
        self.node = node
        self.name = name
        self.category = category
        self.is_output = is_output
        self.value = value
        self.links = []
        self.guid = i32(node.export.number, len(node.pins), 0, 0)
        node.pins.append(self)

    def __rshift__(self, target):
        """Link it to a pin, or to a node's first exec input. Gives that node, for chaining."""
        pin = target if isinstance(target, Pin) else target.first("exec", is_output=False)
        self.links.append(pin)
        pin.links.append(self)
        return pin.node

    def reference(self):
        return i32(0, self.node.export.number) + self.guid

    def to_bytes(self, asset):
        value = self.value
        default = f'(TagName="{value}")' if isinstance(value, Tag) else "" if value is None else str(value)
        default = "" if isinstance(value, Obj) else default.lower() if isinstance(value, bool) else default
        none = asset.name_bytes("None")
        return b"".join(
            [
                self.reference() + self.reference()[4:] + asset.name_bytes(self.name) + asset.text_bytes(""),
                i32(-1) + string("") + bytes([self.is_output]),
                asset.name_bytes(self.category) + none + bytes(17) + none + NO_GUID + i32(0, 0, 0),
                string(default) + string("") + asset.object_bytes(value if isinstance(value, Obj) else ""),
                asset.text_bytes("")
                + i32(len(self.links))
                + b"".join(link.reference() for link in self.links),
                i32(0, 1, 1) + NO_GUID + i32(0),
            ]
        )


class Node:
    def __init__(self, graph, kind, properties, entries=(), exits=(), inputs=None, outputs=None):
        asset = graph.asset
        name = f"K2Node_{kind}_{len(asset.exports)}"
        self.export = asset.export(
            f"/Script/BlueprintGraph.K2Node_{kind}", name, properties, outer=graph.export.number
        )
        self.export.own_data = lambda: (
            i32(len(self.pins)) + b"".join(pin.to_bytes(asset) for pin in self.pins)
        )
        self.pins = []
        for pin_name in entries:
            Pin(self, pin_name, "exec", False)
        for pin_name in exits:
            Pin(self, pin_name, "exec", True)
        for pin_name, value in (inputs or {}).items():
            source = value.value if isinstance(value, Node) else value
            if isinstance(source, Pin):
                source >> Pin(self, pin_name, source.category, False)
            else:
                Pin(self, pin_name, _CATEGORIES[type(source)], False, source)
        for pin_name, category in (outputs or {}).items():
            Pin(self, pin_name, category, True)

    @property
    def value(self):
        return next(pin for pin in self.pins if pin.is_output and pin.category != "exec")

    def first(self, category, is_output):
        return next(pin for pin in self.pins if (pin.category, pin.is_output) == (category, is_output))

    def __getitem__(self, name):
        return next(pin for pin in self.pins if pin.name == name)

    def __rshift__(self, target):
        return self.first("exec", is_output=True) >> target


def member(name, owner=None):
    whose = {"bSelfContext": True} if owner is None else {"MemberParent": Obj(owner)}
    return {"MemberName": Name(name), **whose}


class Graph:
    def __init__(self, asset, name):
        self.asset = asset
        self.export = asset.export("/Script/Engine.EdGraph", name, outer=1)

    def node(self, kind, properties=None, entries=("execute",), exits=("then",), **pins):
        return Node(self, kind, properties or {}, entries, exits, **pins)

    def event(self, name, **outputs):
        reference = {"EventReference": member(name, "/Script/Engine.ActorComponent")}
        return self.node("Event", reference, (), outputs=outputs)

    def custom(self, name):
        return self.node(
            "CustomEvent", {"CustomFunctionName": Name(name)}, (), outputs={"OutputDelegate": "delegate"}
        )

    def entry(self, **outputs):
        return self.node("FunctionEntry", {}, (), outputs=outputs)

    def result(self, **inputs):
        return self.node("FunctionResult", exits=(), inputs=inputs)

    def call(self, /, name, owner=None, gives=None, exits=("then",), kind="CallFunction", **inputs):
        outputs = gives and {"ReturnValue": gives}
        return self.node(
            kind, {"FunctionReference": member(name, owner)}, exits=exits, inputs=inputs, outputs=outputs
        )

    def pure(self, name, gives, owner=MATH, **inputs):
        reference = {"FunctionReference": member(name, owner)}
        return self.node("CallFunction", reference, (), (), inputs=inputs, outputs={"ReturnValue": gives})

    def get(self, name, owner=None):
        category = _CATEGORIES.get(type(self.asset.variables.get(name)), "int")
        return self.node(
            "VariableGet", {"VariableReference": member(name, owner)}, (), (), outputs={name: category}
        )

    def set(self, name, value):
        return self.node("VariableSet", {"VariableReference": member(name)}, inputs={name: value})

    def branch(self, condition):
        return self.node("IfThenElse", exits=("then", "else"), inputs={"Condition": condition})

    def sequence(self, count=2):
        return self.node("ExecutionSequence", exits=[f"then_{place}" for place in range(count)])

    def macro(self, name, exits=("then",), library=MACROS, entries=("execute",), outputs=None, **inputs):
        reference = {"MacroGraphReference": {"MacroGraph": Obj(f"{library}:{name}")}}
        return self.node("MacroInstance", reference, entries, exits, inputs=inputs, outputs=outputs)

    def task(self, name, exit_name, **inputs):
        return self.node(
            "AsyncAction", {"ProxyFactoryFunctionName": Name(name)}, exits=("then", exit_name), inputs=inputs
        )

    def delay(self, length):
        return self.call("Delay", SYSTEM, Duration=length)

    def timer(self, event, length, loops=False):
        return self.call("K2_SetTimerDelegate", SYSTEM, "struct", Delegate=event, Time=length, bLooping=loops)

    def start(self, phase, **inputs):
        return self.call("K2_StartPhase", PHASES, Phase=Obj(phase.class_path), **inputs)

    def add(self, name, amount=1):
        return self.set(name, self.pure("Add_IntInt", "int", A=self.get(name), B=amount))

    def at_least(self, left, right):
        return self.branch(self.pure("GreaterEqual_IntInt", "bool", A=left, B=right))

    def when_ready(self):
        """The exit on which a server's component goes on once the experience has loaded."""
        authority = self.macro("Switch Has Authority", ("Authority", "Remote"))
        return (
            self.event("ReceiveBeginPlay") >> authority >> self.task("WaitForExperienceReady", "OnReady")
        )["OnReady"]

    def listen(self, channel):
        return self.task("ListenForGameplayMessages", "OnMessageReceived", Channel=Tag(channel))


class Blueprint(Asset):
    def __init__(self, name, parent, version=1012, variables=None, **defaults):
        super().__init__(name, version)
        self.variables = variables or {}
        self.class_path = f"{self.path}_C"
        declared = [{"VarName": Name(variable)} for variable in self.variables]
        self.export(
            "/Script/Engine.Blueprint", self.short_name, {"NewVariables": declared} if declared else {}
        )
        parent = parent.class_path if isinstance(parent, Blueprint) else parent
        generated = self.export(
            "/Script/Engine.BlueprintGeneratedClass", f"{self.short_name}_C", parent=parent
        )
        # As the editor does, it stores no variable that is zero.
        stored = {variable: value for variable, value in self.variables.items() if value}
        self.defaults = self.export(generated, f"Default__{generated.name}", stored | defaults, flags=0x10)
        self.events = Graph(self, "EventGraph")

    def function(self, name):
        return Graph(self, name)
