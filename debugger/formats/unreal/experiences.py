"""A project's experiences, and the components that each adds on the server."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from debugger.formats.unreal.assets.package import Package
from debugger.formats.unreal.assets.properties import Properties, Unread
from debugger.formats.unreal.assets.tables import Ref
from debugger.formats.unreal.classes import Blueprint, Classes, records_in, refs_in
from debugger.formats.unreal.findings import short_name
from debugger.formats.unreal.project import EXPERIENCE
from debugger.model.basics.errors import InputError
from debugger.model.basics.wording import listed

MAX_EXPERIENCES = 1_000
_MOST_NAMED = 12


class Contents(Struct, frozen=True):
    components: list[Blueprint]
    native_components: list[Ref]
    # The data registries that its game features add.
    registries: list[Ref]


def find_experiences(classes: Classes) -> dict[str, Blueprint]:
    """By name; where two share a name, by package."""
    found = []
    for package in classes.project.mentioning(
        EXPERIENCE, b"ExperienceDefinition", b"GameFeaturesToEnable", b"ActionSets"
    ):
        blueprint = classes.in_package(package)
        if blueprint is not None and _is_experience(blueprint):
            found.append(blueprint)
        if len(found) > MAX_EXPERIENCES:
            raise InputError(f"the project has more than the limit of {MAX_EXPERIENCES:,} experiences")
    names = [blueprint.name.lower() for blueprint in found]
    named = {each.name if names.count(each.name.lower()) == 1 else each.asset: each for each in found}
    return dict(sorted(named.items()))


def _is_experience(blueprint: Blueprint) -> bool:
    base = blueprint.base.name
    by_name = base.endswith("ExperienceDefinition") and "UserFacing" not in base
    return by_name or any(blueprint.holder_of(name) for name in ("GameFeaturesToEnable", "ActionSets"))


def contents_of(experience: Blueprint, classes: Classes) -> Contents:
    """From its own actions, its action sets and its game features."""
    project = classes.project
    refs: list[Ref] = []
    registries: list[Ref] = []
    for action in _actions(experience, classes):
        entries = _readable(action.get("ComponentList"), "A ComponentList", classes)
        on_server = (entry for entry in records_in(entries) if entry.get("bServerComponent", True))
        refs += [ref for entry in on_server for ref in refs_in(entry.get("ComponentClass"))]
        registries += refs_in(action.get("RegistriesToAdd"))
    refs = list(dict.fromkeys(refs))
    absent = [ref for ref in refs if not ref.is_native and not project.has(ref.package)]
    present = (ref for ref in refs if not ref.is_native and ref not in absent)
    components = list(dict.fromkeys(filter(None, (classes.load(ref, "a component") for ref in present))))
    if absent:
        names = listed((short_name(ref.package) for ref in absent), _MOST_NAMED)
        classes.findings.could_not_read(f"Components that are not in the project: {names}.")
    native = [ref for ref in refs if ref.is_native]
    if native:
        names = listed((ref.name for ref in native), _MOST_NAMED)
        classes.findings.could_not_read(f"Components written in C++, whose rules cannot be seen: {names}.")
    return Contents(components, native, registries)


def _actions(experience: Blueprint, classes: Classes) -> Iterator[Properties]:
    lists = [experience.default("Actions")]
    features = _texts(experience.default("GameFeaturesToEnable"))
    for ref in refs_in(_readable(experience.default("ActionSets"), "ActionSets", classes)):
        action_set = _properties(ref, "an action set", classes)
        lists.append(action_set.get("Actions"))
        features += _texts(action_set.get("GameFeaturesToEnable"))
    for feature in dict.fromkeys(features):
        data = Ref(f"/{feature}/{feature}.{feature}")
        lists.append(_properties(data, "a game feature's own actions", classes).get("Actions"))
    for actions in lists:
        for ref in refs_in(_readable(actions, "A list of Actions", classes)):
            yield _properties(ref, "an action", classes)


def _properties(ref: Ref, role: str, classes: Classes) -> Properties:
    project = classes.project
    if found := project.find(ref):
        package: Package = found[0]
        with project.excusing(package.name):
            return package.properties(found[1])
    classes.findings.miss(project, ref, role)
    return {}


def _readable(value: Any, name: str, classes: Classes) -> Any:
    if isinstance(value, Unread):
        classes.findings.could_not_read(f"{name} of the experience is damaged or of an unknown layout.")
    return value


def _texts(value: Any) -> list[str]:
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []
