"""Tagged properties, in the layout before 5.4 and in the one since."""

import struct
from typing import Any

from msgspec import Struct

from debugger.formats.unreal.assets.stream import GUID_BYTES, Stream
from debugger.formats.unreal.assets.tables import Tables
from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_NESTING

FIRST_WITH_CONTROL_BYTE = 1011
FIRST_WITH_NEW_TAGS = 1012

# A value is a bool, a number, a string, a Ref, a list, a dict of a struct's fields, a MapChange or Unread.
Properties = dict[str, Any]

_NUMBERS = {"Int8": "b", "Int16": "h", "Int": "i", "Int64": "q", "UInt16": "H", "UInt32": "I", "UInt64": "Q"}
# How many type names follow an old tag of each type.
_INNER_TYPES = {"Byte": 1, "Enum": 1, "Array": 1, "Set": 1, "Optional": 1, "Struct": 1, "Map": 2}


class Unread(Struct, frozen=True):
    """A value that is there and was not understood."""


class MapChange(Struct, frozen=True):
    """A map as it is saved: its differences from the parent's."""

    pairs: list[tuple[Any, Any]]
    removed: list[Any]
    replaces: bool


class _Type(Struct, frozen=True):
    # Without "Property" at its end.
    name: str
    inner: tuple["_Type", ...] = ()

    def part(self, place: int) -> "_Type":
        return self.inner[place] if place < len(self.inner) else _Type("")


class _Tag(Struct, frozen=True):
    type: _Type
    size: int
    array_index: int
    is_true: bool


def read_properties(tables: Tables, stream: Stream, depth: int = 0) -> Properties:
    """Every property up to the name None. A value that cannot be read is `Unread`."""
    if depth > MAX_NESTING:
        raise stream.damaged("values are nested too deeply")
    found: Properties = {}
    while (name := tables.read_name(stream)) != "None":
        tag = (_new_tag if tables.ue5 >= FIRST_WITH_NEW_TAGS else _old_tag)(tables, stream)
        part = stream.part(tag.size)
        try:
            value = tag.is_true if tag.type.name == "Bool" else _value(tables, part, tag.type, depth + 1)
        except InputError:
            value = Unread()
        if tag.array_index == 0:
            found[name] = value if part.at == part.end else Unread()
    return found


def _type_name(tables: Tables, stream: Stream) -> str:
    return tables.read_name(stream).removesuffix("Property")


def _old_tag(tables: Tables, stream: Stream) -> _Tag:
    name = _type_name(tables, stream)
    size = stream.i32()
    array_index = stream.i32()
    inner = tuple(_Type(_type_name(tables, stream)) for _ in range(_INNER_TYPES.get(name, 0)))
    stream.skip(GUID_BYTES * (name == "Struct"))
    is_true = name == "Bool" and stream.byte() != 0
    stream.skip(GUID_BYTES * (stream.byte() != 0))
    if tables.ue5 >= FIRST_WITH_CONTROL_BYTE:
        _skip_extension(stream)
    return _Tag(_Type(name, inner), size, array_index, is_true)


def _new_tag(tables: Tables, stream: Stream) -> _Tag:
    value_type = _new_type(tables, stream, 0)
    size = stream.i32()
    flags = stream.byte()
    array_index = stream.i32() if flags & 0x01 else 0
    stream.skip(GUID_BYTES * bool(flags & 0x02))
    if flags & 0x04:
        _skip_extension(stream)
    return _Tag(value_type, size, array_index, is_true=bool(flags & 0x10))


def _new_type(tables: Tables, stream: Stream, depth: int) -> _Type:
    if depth > MAX_NESTING:
        raise stream.damaged("types are nested too deeply")
    name = _type_name(tables, stream)
    return _Type(name, tuple(_new_type(tables, stream, depth + 1) for _ in range(stream.count(12))))


def _skip_extension(stream: Stream) -> None:
    stream.skip(5 * bool(stream.byte() & 0x02))


def _value(tables: Tables, stream: Stream, of: _Type, depth: int) -> Any:
    match of.name:
        case name if name in _NUMBERS:
            return stream.number(_NUMBERS[name])
        case "Float":
            return _as_typed(stream.number("f"))
        case "Double":
            return stream.number("d")
        case "Bool":
            return stream.byte() != 0
        case "Byte" if of.part(0).name in ("", "None"):
            return stream.byte()
        case "Name" | "Enum" | "Byte":
            return tables.read_name(stream)
        case "Str":
            return stream.string()
        case "Text":
            return tables.read_text(stream)
        case "Object" | "Class":
            return tables.read_object(stream)
        case "SoftObject" | "SoftClass":
            return tables.read_soft_path(stream)
        case "Array":
            return _array(tables, stream, of.part(0), depth)
        case "Map":
            return _map(tables, stream, of, depth)
        case "Struct":
            return _struct(tables, stream, of.part(0).name, depth)
    raise stream.damaged(f"the type {of.name} is not read")


def _as_typed(single: float) -> float:
    """The shortest decimal that gives this 32-bit float: 2.2, not 2.200000047."""
    stored = struct.pack("<f", single)
    shorter = (float(f"{single:.{digits}g}") for digits in range(1, 10))
    return next(
        (near for near in shorter if abs(near) < 3.4e38 and struct.pack("<f", near) == stored), single
    )


def _array(tables: Tables, stream: Stream, item: _Type, depth: int) -> list[Any]:
    count = stream.count()
    if item.name == "Struct" and tables.ue5 < FIRST_WITH_NEW_TAGS:
        tables.read_name(stream)
        item = _old_tag(tables, stream).type
    return [_value(tables, stream, item, depth) for _ in range(count)]


def _map(tables: Tables, stream: Stream, of: _Type, depth: int) -> MapChange:
    removed_count = stream.i32()
    removed = [_value(tables, stream, of.part(0), depth) for _ in range(removed_count)]
    pairs = [
        (_value(tables, stream, of.part(0), depth), _value(tables, stream, of.part(1), depth))
        for _ in range(stream.count())
    ]
    return MapChange(pairs, removed, replaces=removed_count == -1)


def _struct(tables: Tables, stream: Stream, name: str, depth: int) -> Any:
    if name == "GameplayTagContainer":
        return [tables.read_name(stream) for _ in range(stream.count(8))]
    if name in ("SoftObjectPath", "SoftClassPath"):
        return tables.read_soft_path(stream)
    if name == "Guid":
        return stream.take(GUID_BYTES).hex()
    return read_properties(tables, stream, depth)


def tag_in(value: Any) -> str | None:
    """The name in a GameplayTag value, unless it is empty."""
    name = value.get("TagName") if isinstance(value, dict) else None
    return name if isinstance(name, str) and name not in ("", "None") else None
