"""Finds and changes every mention of one kind of thing in a document, led by the fields' shapes."""

from collections.abc import Callable, Iterator
from functools import cache
from operator import attrgetter
from typing import Any, Literal, NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from debugger.model.document.shapes import Role, Shape, fields_of

R = TypeVar("R", bound=Struct)
FieldPath = tuple[str | int, ...]
# "phase" is those tags that name phases, and "tuned" the numbers that can be tuned.
Wanted = Role | Literal["phase", "tuned"] | type[Struct]


class Mention(NamedTuple):
    """One wanted value, with its place and the record whose field it is in."""

    path: FieldPath
    value: Any
    shape: Shape
    owner: Struct


def mentions(record: Struct, wanted: Wanted, path: FieldPath = ()) -> Iterator[Mention]:
    """Everything wanted inside `record`, in the order of its fields. `path` is the record's own place."""
    for name, shape in _fields_holding(type(record), wanted):
        value = getattr(record, name)
        if value is not None and value != ():
            yield from _mentions(Mention((*path, name), value, shape, record), wanted)


def _mentions(found: Mention, wanted: Wanted) -> Iterator[Mention]:
    path, value, shape, owner = found
    if type(value) is wanted or _is_wanted(shape, wanted):
        yield found
    elif shape.records:
        yield from mentions(value, wanted, path)
    elif shape.item is not None:
        for step, item in enumerate(value) if shape.key is None else value.items():
            if shape.key is not None and _is_wanted(shape.key, wanted):
                yield Mention((*path, step), step, shape.key, owner)
            # A long list's records mostly hold nothing wanted.
            kind: type = type(item)
            if not shape.item.records or kind is wanted or _fields_holding(kind, wanted):
                yield from _mentions(Mention((*path, step), item, shape.item, owner), wanted)


@cache
def holding(record_type: type[Struct], *wanted: Wanted) -> Callable[[Struct], object]:
    """Reads a record's type and each field that may hold any of `wanted`. Equal readings mention the same."""
    names = (name for each in wanted for name, _ in _fields_holding(record_type, each))
    return attrgetter("__class__", *names)


def place_text(record: Any, path: FieldPath) -> str:
    """A path as the match file spells it, such as `observers[2].if[0].left`."""
    text = ""
    for step in path:
        if isinstance(record, Struct):
            text += f".{record.__struct_encode_fields__[record.__struct_fields__.index(str(step))]}"
            record = getattr(record, str(step))
        else:
            text += f".{step}" if isinstance(record, dict) else f"[{step}]"
            record = record[step]
    return text.removeprefix(".")


def _is_wanted(shape: Shape, wanted: Wanted) -> bool:
    if wanted == "phase":
        return shape.role == "tag" and not shape.names
    return bool(shape.tunables) if wanted == "tuned" else shape.role == wanted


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
        new = change(value) if _is_wanted(shape, wanted) else value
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
    if shape.is_sealed:
        return False
    if _is_wanted(shape, wanted) or wanted in shape.records:
        return True
    unseen = [record for record in shape.records if record not in seen]
    seen.update(unseen)
    inner = [shape.item, shape.key, *(f.shape for record in unseen for f in fields_of(record).values())]
    return any(part is not None and _holds(part, wanted, seen) for part in inner)


def collected(record: Struct, wanted: Wanted) -> list[Any]:
    """Each different text of a role, or record of a type, inside `record`, in the order found."""
    return list(dict.fromkeys(found.value for found in mentions(record, wanted)))
