"""A document as a tree of properties, each with its place, shape, value, default and edit condition."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from msgspec import NODEFAULT, Struct

from debugger.model.document.document import Document
from debugger.model.document.flow_rules import Observer
from debugger.model.document.inputs import ChangeCounter, InputBase
from debugger.model.document.rotation import AXES, angles_of
from debugger.model.document.shapes import Shape, fields_of, record_shape
from debugger.model.document.walk import FieldPath

_ANGLE = Shape("number", unit="°")
_CHANCE_CURVE = ("X", "Y", "Z", "W")


@dataclass(frozen=True, slots=True)
class Property:
    path: FieldPath
    shape: Shape
    value: Any
    title: str = ""
    default: Any = NODEFAULT
    enabled: bool = True
    # Set for an item of a list or a map.
    holder: Shape | None = None
    # It stands for the key at the end of `path`, not for the value there.
    is_key: bool = False
    # It stands for one angle of the quaternion at `path`.
    axis: int | None = None

    @property
    def is_container(self) -> bool:
        return self.shape.form in ("list", "map")

    @property
    def can_grow(self) -> bool:
        """Whether the user may add an item to it."""
        return self.is_container and self.enabled and not self.shape.is_fixed

    @property
    def is_switchable(self) -> bool:
        """Whether it is a group of values that can be left out as a whole."""
        return self.shape.optional and self.shape.form in ("record", "numbers")

    @property
    def can_reset(self) -> bool:
        """A list that starts empty is not reset: its items are deleted one by one, with their references."""
        differs = self.default is not NODEFAULT and self.value != self.default
        is_time = self.path[-1:] == ("at",) and not self.shape.absent
        return self.enabled and differs and not is_time and not (self.is_container and not self.default)


def property_at(document: Document, path: FieldPath) -> Property:
    found = Property((), record_shape(type(document)), document)
    for step in path:
        found = child_of(found, step)
    return found


def child_of(parent: Property, step: str | int) -> Property:
    """The property for one field, index or key of `parent`."""
    path = (*parent.path, step)
    shape = parent.shape
    if shape.item is None:
        record_type: type[Struct] = type(parent.value)
        field = fields_of(record_type)[str(step)]
        enabled = parent.enabled and all(getattr(parent.value, flag) for flag in field.shape.needs)
        value = getattr(parent.value, field.name)
        return Property(path, field.shape, value, field.shape.title, field.default, enabled)
    title = str(step + 1) if shape.key is None and isinstance(step, int) else str(step)
    holder = None if shape.is_fixed else shape
    return Property(path, shape.item, parent.value[step], title, enabled=parent.enabled, holder=holder)


def steps_in(parent: Property) -> list[str | int]:
    """The fields, indexes or keys that are shown under a property."""
    if parent.value is None:
        return []
    if parent.shape.form == "record":
        return [name for name in _field_order(parent.value) if _applies(parent, name)]
    if parent.shape.form == "list":
        return list(range(len(parent.value)))
    return list(parent.value) if parent.shape.form == "map" else []


def key_of(item: Property) -> Property:
    """The property for the key under which a map holds this item."""
    assert item.holder is not None and item.holder.key is not None
    return Property(item.path, item.holder.key, item.path[-1], "Name", enabled=item.enabled, is_key=True)


def parts_of(row: Property) -> list[Property]:
    """Each number in a row of them. A rotation is edited as angles, as in Unreal."""
    assert row.shape.item is not None
    if row.path[-1] == "rotation":
        angles = enumerate(zip(AXES, angles_of(row.value), strict=True))
        return [Property(row.path, _ANGLE, a, title, enabled=row.enabled, axis=n) for n, (title, a) in angles]
    titles = ("from", "to") if row.shape.size == 2 else _CHANCE_CURVE
    shape = Shape(row.shape.item.form, unit=row.shape.unit)
    return [
        replace(child_of(row, n), shape=shape, title=titles[n], holder=None) for n in range(row.shape.size)
    ]


def _field_order(record: Struct) -> list[str]:
    """A time comes first. A record that is one of several kinds comes last, since its own rows follow it."""
    fields = fields_of(type(record))
    return sorted(fields, key=lambda name: (name != "at", len(fields[name].shape.records) > 1))


def _applies(parent: Property, name: str) -> bool:
    record = parent.value
    if isinstance(record, InputBase):
        is_action = record.at is None
        hidden = {
            "id": True,
            "at": is_action,
            "line": record.line is None,
            "muted": is_action and not record.muted,
            "add": isinstance(record, ChangeCounter) and record.to is not None,
        }
    elif isinstance(record, Observer):
        hidden = {
            "tag": record.tag is None,
            "match": record.tag is None,
            "kind": record.when != "agent_death",
            "count": record.when != "score",
            "reason": record.when != "phase_end",
            "with_phase": record.when != "phase_start",
        }
    else:
        hidden = {}
    return not hidden.get(name, False)
