"""Blueprint classes: their parents, and the defaults that they inherit."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from debugger.formats.unreal.assets.package import Package
from debugger.formats.unreal.assets.properties import MapChange, Properties, Unread, tag_in
from debugger.formats.unreal.assets.tables import Ref
from debugger.formats.unreal.findings import Findings, short_name
from debugger.formats.unreal.project import Project
from debugger.model.basics.limits import MAX_NESTING


class Layer(Struct, frozen=True):
    """One Blueprint of a class's ancestry. It stores only what differs from its parent."""

    package: Package
    defaults: Properties
    # The names of the variables that it declares.
    variables: frozenset[str]


class Blueprint(Struct, frozen=True, eq=False):
    # Its own first, then its parent's, and so on.
    layers: tuple[Layer, ...]
    # The C++ class under them all; or a Blueprint, if that one could not be read.
    base: Ref
    # None for a class that is no phase.
    phase_tag: str | None = None

    @property
    def asset(self) -> str:
        return self.layers[0].package.name

    @property
    def name(self) -> str:
        return short_name(self.asset)

    def holder_of(self, name: str) -> Layer | None:
        """The nearest Blueprint that stores this property."""
        return next((layer for layer in self.layers if name in layer.defaults), None)

    def default(self, name: str) -> Any:
        """None when no Blueprint stores it, so that it is zero or what C++ gives it."""
        holder = self.holder_of(name)
        return None if holder is None else holder.defaults[name]

    def default_map(self, name: str) -> dict[int, Any] | Unread:
        """A map with whole numbers for keys, after each Blueprint's changes to it."""
        merged: dict[int, Any] = {}
        for layer in reversed(self.layers):
            change = layer.defaults.get(name, MapChange([], [], False))
            if not isinstance(change, MapChange) or any(type(key) is not int for key, _ in change.pairs):
                return Unread()
            kept = {key: value for key, value in merged.items() if key not in change.removed}
            merged = ({} if change.replaces else kept) | dict(change.pairs)
        return merged

    def declares(self, variable: str) -> bool:
        return any(variable in layer.variables for layer in self.layers)

    def is_child_of(self, other: "Blueprint") -> bool:
        return any(layer.package is other.layers[0].package for layer in self.layers)


class Classes:
    """Loads each class once, so that two references to it give the same object."""

    def __init__(self, project: Project, findings: Findings, redirected: Callable[[str], str]) -> None:
        self.project = project
        self.findings = findings
        self.redirected = redirected
        self._spellings: dict[str, str] = {}
        self._loaded: dict[str, Blueprint | None] = {}

    def load(self, ref: Ref, role: str | None = None) -> Blueprint | None:
        """With a `role`, a class that cannot be had is reported as needed for that."""
        found = self.project.find(ref)
        loaded = self.in_package(found[0]) if found else None
        if loaded is None and role is not None:
            self.findings.miss(self.project, ref, role)
        return loaded

    def in_package(self, package: Package) -> Blueprint | None:
        if package.name not in self._loaded:
            self._loaded[package.name] = self._with_ancestors(package)
        return self._loaded[package.name]

    def _with_ancestors(self, package: Package) -> Blueprint | None:
        layers: list[Layer] = []
        base = Ref()
        while len(layers) < MAX_NESTING and (read := self._layer(package)):
            layers.append(read[0])
            base = read[1]
            parent = self.project.find(base)
            if parent is None or any(layer.package is parent[0] for layer in layers):
                break
            package = parent[0]
        tag = tag_in(Blueprint(tuple(layers), base).default("GamePhaseTag"))
        return Blueprint(tuple(layers), base, tag and self._spelling(tag)) if layers else None

    def _spelling(self, tag: str) -> str:
        """After the project's tag redirects, and in one letter case throughout."""
        tag = self.redirected(tag)
        return self._spellings.setdefault(tag.casefold(), tag)

    def _layer(self, package: Package) -> tuple[Layer, Ref] | None:
        with self.project.excusing(package.name):
            for generated in package.of_kind("GeneratedClass")[:1]:
                own = [export for export in package.exports if export.name == f"Default__{generated.name}"]
                defaults = package.properties(own[0]) if own else {}
                return Layer(package, defaults, _variables(package)), package.ref(generated.parent)
        return None


def _variables(package: Package) -> frozenset[str]:
    lists = (package.properties(export).get("NewVariables") for export in package.of_kind("Blueprint"))
    return frozenset(str(entry.get("VarName")) for listed in lists for entry in records_in(listed))


def records_in(value: Any) -> list[Properties]:
    """The structs of an array; none if it is anything else."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def refs_in(value: Any) -> list[Ref]:
    """Every object that a value names, at any depth."""
    if isinstance(value, Ref):
        return [value] if value.path else []
    if isinstance(value, MapChange):
        value = [item for pair in value.pairs for item in pair]
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [ref for item in items for ref in refs_in(item)]
