"""Finds and changes every mention of one kind of thing in a document, led by the fields' shapes."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from debugger.model.document.shapes import Role, Shape, fields_of

R = TypeVar("R", bound=Struct)
Wanted = Role | type[Struct]


def rewritten(record: R, wanted: Wanted, change: Callable[[Any], Any]) -> R:
    """`record` with `change` applied to every text of a role, or record of a type, anywhere inside it.

    Whatever stays the same is shared. A list item or map key that is changed to None is left out.
    """
    changes = {}
    for name, shape in _fields_holding(type(record), wanted):
        old = getattr(record, name)
        if old and (new := _rewritten(old, shape, wanted, change)) is not old:
            changes[name] = new
    return replace(record, **changes) if changes else record


def _rewritten(value: Any, shape: Shape, wanted: Wanted, change: Callable[[Any], Any]) -> Any:
    if shape.records:
        return change(value) if type(value) is wanted else rewritten(value, wanted, change)
    if shape.item is None:
        new = change(value) if shape.role == wanted else value
    elif shape.key is None:
        items = (_rewritten(item, shape.item, wanted, change) for item in value)
        new = tuple(item for item in items if item is not None)
    else:
        keys = [_rewritten(key, shape.key, wanted, change) for key in value]
        items = (_rewritten(item, shape.item, wanted, change) for item in value.values())
        new = {key: item for key, item in zip(keys, items, strict=True) if key is not None}
    return value if new == value else new


@cache
def _fields_holding(record_type: type[Struct], wanted: Wanted) -> list[tuple[str, Shape]]:
    return [(f.name, f.shape) for f in fields_of(record_type).values() if _holds(f.shape, wanted, set())]


def _holds(shape: Shape, wanted: Wanted, seen: set[type[Struct]]) -> bool:
    if shape.role == wanted or wanted in shape.records:
        return True
    unseen = [record for record in shape.records if record not in seen]
    seen.update(unseen)
    inner = [shape.item, shape.key, *(f.shape for record in unseen for f in fields_of(record).values())]
    return any(part is not None and _holds(part, wanted, seen) for part in inner)


def collected(record: Struct, wanted: Wanted) -> list[Any]:
    """Each different text of a role, or record of a type, inside `record`, in the order found."""
    found: dict[Any, Any] = {}
    rewritten(record, wanted, lambda value: found.setdefault(value, value))
    return list(found)
