"""The pins of a Blueprint node."""

from msgspec import Struct

from debugger.formats.unreal.assets.header import RELEASE, UE5_MAIN, UE5_RELEASE
from debugger.formats.unreal.assets.stream import GUID_BYTES, Stream
from debugger.formats.unreal.assets.tables import Ref, Tables

_MAP_CONTAINER = 3
_ORPHANED_FLAG = 0x20

# The export number of a pin's node, and the pin's GUID.
PinId = tuple[int, bytes]


class Pin(Struct, frozen=True):
    id: PinId
    name: str
    is_output: bool
    # Such as exec, bool, int, real, object or delegate.
    category: str
    is_container: bool
    # Both are stale once the pin is linked.
    default: str
    default_object: Ref
    links: tuple[PinId, ...]
    # Whether it is split into pins for its fields, or is one of those.
    is_split: bool


def read_pins(tables: Tables, stream: Stream) -> list[Pin]:
    """A node's pins, without the orphans that the compiler ignores."""
    pins = (_pin(tables, stream) for _ in range(stream.count(4)))
    return [pin for pin in pins if pin is not None]


def _reference(stream: Stream) -> PinId | None:
    return None if stream.flag() else (stream.i32(), stream.take(GUID_BYTES))


def _references(stream: Stream) -> tuple[PinId, ...]:
    return tuple(filter(None, [_reference(stream) for _ in range(stream.count(4))]))


def _pin(tables: Tables, stream: Stream) -> Pin | None:
    own = _reference(stream)
    if own is None:
        return None
    stream.skip(4 + GUID_BYTES)
    name = tables.read_name(stream)
    tables.read_text(stream)
    stream.skip(4 * (tables.header.version_of(UE5_MAIN) >= 50))
    stream.string()
    is_output = stream.byte() == 1
    category = tables.read_name(stream)
    is_container = _rest_of_type(tables, stream)
    default = stream.string()
    stream.string()
    default_object = tables.read_object(stream)
    tables.read_text(stream)
    links = _references(stream)
    sub_pins = _references(stream)
    parent = _reference(stream)
    _reference(stream)
    stream.skip(GUID_BYTES)
    if stream.i32() & _ORPHANED_FLAG:
        return None
    is_split = bool(sub_pins or parent)
    return Pin(own, name, is_output, category, is_container, default, default_object, links, is_split)


def _rest_of_type(tables: Tables, stream: Stream) -> bool:
    """Pass over a pin's type after its category, and say whether it is an array, a set or a map."""
    stream.skip(12)
    container = stream.byte()
    stream.skip(32 * (container == _MAP_CONTAINER) + 24 + GUID_BYTES)
    stream.skip(4 * (tables.header.version_of(RELEASE) >= 32))
    stream.skip(4 * (tables.header.version_of(UE5_RELEASE) >= 36))
    return container != 0
