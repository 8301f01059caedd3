"""FLootConfig as property text. The plugin's source is not public, so the layout is inferred."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from debugger.formats.properties.struct_text import (
    bool_of,
    fields_of,
    items_of,
    number_of,
    number_text,
    quoted,
    shown,
    struct_text,
    unquoted,
)
from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_DROP_ENTRIES
from debugger.model.document.fields import Quaternion
from debugger.model.document.geometry import NO_ROTATION, ORIGIN, UNIT_SCALE, Transform
from debugger.model.document.inputs import AGENT_STATES
from debugger.model.document.loot_rules import MULTIPLIED, Inheritance, LootEntry, multiplier_name
from debugger.model.document.rotation import AXES, angles_of, quaternion_of


class Codec(NamedTuple):
    write: Callable[[Any], str]
    read: Callable[[str], Any]


# For each of a record's fields: the engine's name for it, and its codec.
Fields = dict[str, tuple[str, Codec]]
NUMBER = Codec(number_text, number_of)
BOOL = Codec(str, bool_of)


@contextmanager
def within(name: str) -> Iterator[None]:
    """Name the field in its value's errors."""
    try:
        yield
    except InputError as error:
        place = "" if error.place.startswith("character") else error.place
        raise InputError(error.cause, f"{name}.{place}" if place else name) from None


def _choice(*words: str) -> Codec:
    def read(text: str) -> str:
        wanted = unquoted(text.strip()).rpartition("::")[2].casefold()
        for word in words:
            if word.casefold() == wanted:
                return word
        raise InputError(f"expected one of {', '.join(words)}, not {shown(text)}")

    return Codec(str, read)


def _vector(default: Sequence[float]) -> Codec:
    axes: Fields = {axis: (axis, NUMBER) for axis in "XYZW"[: len(default)]}

    def read(text: str) -> tuple[float, ...]:
        values = _read_strictly(text, axes)
        return tuple(values.get(axis, usual) for axis, usual in zip(axes, default, strict=True))

    return Codec(lambda value: struct_text(dict(zip(axes, map(number_text, value), strict=True))), read)


def _read_fields(text: str, fields: Fields) -> tuple[dict[str, Any], dict[str, str]]:
    """The values of the known fields, and the text of the others."""
    by_name = {name.casefold(): (field, codec) for field, (name, codec) in fields.items()}
    values = {}
    unknown = {}
    for name, written in fields_of(text).items():
        if name.casefold() in by_name:
            field, codec = by_name[name.casefold()]
            with within(name):
                values[field] = codec.read(written)
        else:
            unknown[name] = written
    return values, unknown


def _read_strictly(text: str, fields: Fields) -> dict[str, Any]:
    values, unknown = _read_fields(text, fields)
    if unknown:
        names = ", ".join(name for name, _ in fields.values())
        raise InputError(f"expected the fields {names}, not {shown(next(iter(unknown)))}")
    return values


def _write_fields(record: object, fields: Fields) -> dict[str, str]:
    return {name: codec.write(getattr(record, field)) for field, (name, codec) in fields.items()}


def _asset_of(text: str) -> str:
    text = text.strip()
    if text.casefold() == "none":
        return ""
    name = unquoted(text)
    # A hard reference wraps the path in its class: Class'/Game/X.X'.
    inner = name.partition("'")[2].strip("'\"")
    return inner if name.endswith("'") and inner.startswith("/") else name


def _multipliers_of(text: str) -> tuple[dict[str, float], dict[str, str]]:
    """A field that is not plainly a float stays text, so that it goes back as it came."""
    factors = {}
    unknown = {}
    for name, written in fields_of(text).items():
        if multiplier_name(name) in MULTIPLIED:
            with within(name):
                factors[name] = number_of(written)
        else:
            with suppress(InputError):
                if number_text(value := number_of(written)) == written:
                    factors[name] = value
                    continue
            unknown[name] = written
    return factors, unknown


def _rotation_of(text: str) -> tuple[float, ...]:
    """From a Rotation row's degrees, or from the quaternion inside a whole transform."""
    if not {name.casefold() for name in fields_of(text)} & {axis.casefold() for axis in AXES}:
        return tuple(_QUATERNION.read(text))
    angles = _read_strictly(text, {axis: (axis, NUMBER) for axis in AXES})
    return quaternion_of((angles.get("Roll", 0.0), angles.get("Pitch", 0.0), angles.get("Yaw", 0.0)))


def _rotator_text(rotation: Quaternion) -> str:
    angles = dict(zip(AXES, angles_of(rotation), strict=True))
    return struct_text({axis: number_text(angles[axis]) for axis in ("Pitch", "Yaw", "Roll")})


_QUATERNION = _vector(NO_ROTATION)
# A transform's Rotation row, copied or pasted alone.
ROTATION_ROW = Codec(_rotator_text, _rotation_of)
TRANSFORM_FIELDS: Fields = {
    "rotation": ("Rotation", Codec(_QUATERNION.write, _rotation_of)),
    "translation": ("Translation", _vector(ORIGIN)),
    "scale": ("Scale3D", _vector(UNIT_SCALE)),
}
INHERITANCE_FIELDS: Fields = {
    "event_receiver": ("bInheritEventReceiver", BOOL),
    "flow_field": ("bInheritFlowField", BOOL),
}
_TRANSFORM = Codec(
    lambda value: struct_text(_write_fields(value, TRANSFORM_FIELDS)),
    lambda text: Transform(**_read_strictly(text, TRANSFORM_FIELDS)),
)
# These two may hold unknown fields of their own, so they are read and written with their entry.
_AS_TEXT = Codec(lambda _: "", str)
ENTRY_FIELDS: Fields = {
    "enable": ("bEnable", BOOL),
    "asset": ("LootConfigDataAsset", Codec(lambda name: quoted(name) if name else "None", _asset_of)),
    "multipliers": ("Multipliers", _AS_TEXT),
    "transform": ("Transform", _TRANSFORM),
    "spawn_origin": ("SpawnOrigin", _choice("AtSelf", "AtTarget")),
    "attached": ("bAttached", BOOL),
    "despawn_when_no_parent": ("bDespawnWhenNoParent", BOOL),
    "delay": ("Delay", NUMBER),
    "spawn_probability": ("SpawnProbability", _vector(LootEntry().spawn_probability)),
    "agent_behavior_state": ("AgentBehaviorState", _choice(*AGENT_STATES)),
    "inherit_from_spawner": ("InheritFromSpawner", _AS_TEXT),
}


def entry_fields(entry: LootEntry) -> dict[str, str]:
    """Every field's text by its name in the engine. `Outer.Inner` among the unknown ones lies in `Outer`."""
    fields = _write_fields(entry, ENTRY_FIELDS)
    inner = {
        "Multipliers": {name: number_text(factor) for name, factor in entry.multipliers.items()},
        "InheritFromSpawner": _write_fields(entry.inherit_from_spawner, INHERITANCE_FIELDS),
    }
    for name, written in entry.unknown_fields.items():
        outer, dot, rest = name.partition(".")
        if dot and outer in inner:
            inner[outer].setdefault(rest, written)
        else:
            fields.setdefault(name, written)
    return fields | {name: struct_text(values) for name, values in inner.items()}


def entry_text(entry: LootEntry) -> str:
    return struct_text(entry_fields(entry))


def entry_of(text: str) -> LootEntry:
    """Fields that are left out take their defaults."""
    values, unknown = _read_fields(text, ENTRY_FIELDS)
    if unknown and not values:
        raise InputError(
            f"this is not a loot entry: it has {shown(next(iter(unknown)))} and none of its fields"
        )
    with within("Multipliers"):
        values["multipliers"], others = _multipliers_of(values.get("multipliers", ""))
    unknown |= {f"Multipliers.{name}": written for name, written in others.items()}
    with within("InheritFromSpawner"):
        inherited, others = _read_fields(values.get("inherit_from_spawner", ""), INHERITANCE_FIELDS)
    unknown |= {f"InheritFromSpawner.{name}": written for name, written in others.items()}
    values["inherit_from_spawner"] = Inheritance(**inherited)
    return LootEntry(**values, unknown_fields=unknown)


def entries_text(entries: Sequence[LootEntry]) -> str:
    return f"({','.join(map(entry_text, entries))})"


def entries_of(text: str) -> tuple[LootEntry, ...]:
    """A whole array, or one entry alone."""
    items = items_of(text)
    if items and not items[0].startswith("("):
        return (entry_of(text),)
    if len(items) > MAX_DROP_ENTRIES:
        raise InputError(f"{len(items):,} loot entries are over the limit of {MAX_DROP_ENTRIES}")
    entries = []
    for place, item in enumerate(items):
        with within(f"[{place}]"):
            entries.append(entry_of(item))
    return tuple(entries)
