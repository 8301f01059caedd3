"""Writes small uncooked packages, in the layout of any engine from 5.0 to 5.8."""

import struct
from dataclasses import dataclass, field
from pathlib import Path

from debugger.formats.unreal.assets import header

# The file versions of 5.0, 5.1, a 5.4 preview, 5.4, 5.6 and 5.8. Property tags change at 1012.
VERSIONS = (1004, 1008, 1011, 1012, 1017, 1018)
NO_GUID = bytes(16)


def i32(*numbers):
    return struct.pack(f"<{len(numbers)}i", *numbers)


def string(text):
    if not text:
        return i32(0)
    if text.isascii():
        return i32(len(text) + 1) + text.encode() + b"\0"
    return i32(-len(text) - 1) + (text + "\0").encode("utf-16-le")


class Name(str):
    pass


class Text(str):
    pass


class Tag(str):
    pass


class Obj(str):
    """A hard reference, by its path."""


class Soft(str):
    """A soft reference, by its path."""


class Single(float):
    pass


class Tags(tuple):
    pass


@dataclass
class Map:
    pairs: dict
    removed: tuple = ()


@dataclass
class Export:
    number: int
    kind: str
    name: str
    properties: dict
    outer: int = 0
    parent: str = ""
    flags: int = 0
    # Gives the class's own data, which follows the properties.
    own_data: object = field(default=lambda: b"")


class Asset:
    def __init__(self, name, version=1012):
        self.name = name
        self.short_name = name.rpartition("/")[2]
        self.path = f"{name}.{self.short_name}"
        self.version = version
        self.exports = []
        self.package_flags = 0
        self._names = {}
        self._imports = {}
        self._soft_paths = {}

    def export(self, kind, name, properties=None, **more):
        self.exports.append(Export(len(self.exports) + 1, kind, name, properties or {}, **more))
        return self.exports[-1]

    def name_bytes(self, name):
        return i32(self._names.setdefault(name, len(self._names)), 0)

    def object_bytes(self, target):
        return i32(target.number if isinstance(target, Export) else self._import(target))

    def text_bytes(self, text):
        if not text:
            return i32(0) + b"\xff" + i32(0)
        return (
            i32(0) + b"\0" + string("") + string("KEY") + string(text) + string("") * (self.version >= 1018)
        )

    def properties_bytes(self, properties):
        tagged = (self._tagged(name, value, self._value(value)) for name, value in properties.items())
        return b"".join(tagged) + self.name_bytes("None")

    def save(self, content: Path):
        """Under a Content folder, where its name says."""
        path = content / (self.name.split("/", 2)[2] + ".uasset")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self.to_bytes())
        return path

    def to_bytes(self):
        bodies = [self._body(export) for export in self.exports]
        # Once for its length and the names and imports that it adds, and again with the true offsets.
        exports = self._export_table(bodies, 0)
        imports = b"".join(self._import_entry(*key) for key in self._imports)
        soft_paths = b"".join(map(self._full_soft_path, self._soft_paths))
        names = b"".join(string(name) + bytes(4) for name in self._names)
        offsets = [len(self._header([0] * 4))]
        for table in (names, soft_paths, imports):
            offsets.append(offsets[-1] + len(table))
        exports = self._export_table(bodies, offsets[-1] + len(exports))
        return b"".join([self._header(offsets), names, soft_paths, imports, exports, *bodies, header.MAGIC])

    def _header(self, offsets):
        version = self.version
        custom = {header.UE5_MAIN: 54, header.UE5_RELEASE: 36, header.RELEASE: 44}
        custom[header.FORTNITE_MAIN] = 268 if version >= 1018 else 60
        return b"".join(
            [
                header.MAGIC + i32(-9 if version >= 1016 else -8, 864, 522, version, 0),
                bytes(24 * (version >= 1016)),
                i32(len(custom)) + b"".join(guid + i32(number) for guid, number in custom.items()),
                bytes(4 * (version < 1016)),
                string("None") + struct.pack("<I", self.package_flags) + i32(len(self._names), offsets[0]),
                i32(len(self._soft_paths), offsets[1]) * (version >= 1008),
                string("") + i32(0, 0, len(self.exports), offsets[3], len(self._imports), offsets[2]),
                bytes(64),
            ]
        )

    def _import(self, path):
        outer = 0
        for name in filter(None, path.replace(":", ".").split(".")):
            outer = -self._imports.setdefault((outer, name), len(self._imports) + 1)
        return outer

    def _import_entry(self, outer, name):
        kind = self.name_bytes("/Script/CoreUObject") + self.name_bytes("Object")
        return kind + i32(outer) + self.name_bytes(name) + self.name_bytes("None") + i32(0)

    def _export_table(self, bodies, offset):
        version = self.version
        rest = bytes(48 + 16 * (version < 1005) + 4 * (version >= 1006) + 16 * (version >= 1010))
        table = b""
        for export, body in zip(self.exports, bodies, strict=True):
            table += self.object_bytes(export.kind) + self.object_bytes(export.parent) + i32(0, export.outer)
            table += (
                self.name_bytes(export.name) + struct.pack("<iqq", export.flags, len(body), offset) + rest
            )
            offset += len(body)
        return table

    def _body(self, export):
        control = bytes(self.version >= 1011)
        return control + self.properties_bytes(export.properties) + i32(0) + export.own_data()

    def _full_soft_path(self, path):
        names = path.split(".") if self.version >= 1007 else [path]
        return b"".join(map(self.name_bytes, names)) + string("")

    def _tagged(self, name, value, data):
        kind, *inner = type_of(value)
        start = self.name_bytes(name)
        if self.version >= 1012:
            return (
                start
                + self._new_type([kind, *inner])
                + i32(len(data))
                + bytes([0x10 * (value is True)])
                + data
            )
        extras = b"".join(self.name_bytes(part[0]) for part in inner) + NO_GUID * (kind == "StructProperty")
        extras += bytes([value]) if kind == "BoolProperty" else b""
        return (
            start
            + self.name_bytes(kind)
            + i32(len(data), 0)
            + extras
            + bytes(1 + (self.version == 1011))
            + data
        )

    def _new_type(self, tree):
        return self.name_bytes(tree[0]) + i32(len(tree) - 1) + b"".join(map(self._new_type, tree[1:]))

    def _value(self, value):
        match value:
            case bool():
                return b""
            case int():
                return i32(value)
            case float():
                return struct.pack("<f" if isinstance(value, Single) else "<d", value)
            case Name():
                return self.name_bytes(value)
            case Text():
                return self.text_bytes(value)
            case Tag():
                return self.properties_bytes({"TagName": Name(value)})
            case Obj() | Export():
                return self.object_bytes(value)
            case Soft() if self.version >= 1008:
                return i32(self._soft_paths.setdefault(value, len(self._soft_paths)))
            case Soft():
                return self._full_soft_path(value)
            case str():
                return string(value)
            case Tags():
                return i32(len(value)) + b"".join(map(self.name_bytes, value))
            case dict():
                return self.properties_bytes(value)
            case Map():
                pairs = b"".join(self._value(key) + self._value(item) for key, item in value.pairs.items())
                return i32(len(value.removed), *value.removed, len(value.pairs)) + pairs
        items = b"".join(map(self._value, value))
        has_inner_tag = self.version < 1012 and type_of(value)[1][0] == "StructProperty"
        return i32(len(value)) + (self._tagged("Item", value[0], items) if has_inner_tag else items)


_TYPES = (
    (bool, "Bool"),
    (int, "Int"),
    (Single, "Float"),
    (float, "Double"),
    (Name, "Name"),
    (Text, "Text"),
    (Obj | Export, "Object"),
    (Soft, "SoftObject"),
)


def type_of(value):
    """A type's name, followed by its inner types."""
    for kinds, name in _TYPES:
        if isinstance(value, kinds):
            return [f"{name}Property"]
    for kinds, name in ((Tag, "GameplayTag"), (Tags, "GameplayTagContainer"), (dict, "Record")):
        if isinstance(value, kinds):
            return ["StructProperty", [name, ["/Script/Game"]]]
    if isinstance(value, Map):
        return ["MapProperty", ["IntProperty"], type_of(Tag())]
    return ["StrProperty"] if isinstance(value, str) else ["ArrayProperty", type_of(value[0] if value else 0)]
