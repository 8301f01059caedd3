"""A package's tables of names, imports and exports, and the values that point into them."""

from msgspec import Struct

from debugger.formats.unreal.assets.header import FORTNITE_MAIN, TableExtent, read_header
from debugger.formats.unreal.assets.stream import GUID_BYTES, Stream
from debugger.model.basics.limits import MAX_NESTING

_DEFAULT_OBJECT_FLAG = 0x10
# The bytes of a text argument, by its type. Type 4 is a text.
_ARGUMENT_BYTES = {0: 8, 1: 8, 2: 4, 3: 8, 5: 1}


class Ref(Struct, frozen=True, gc=False):
    """An object, by its full path: `/Game/Folder/Asset.Object:Inner`. An empty path is none."""

    path: str = ""

    @property
    def package(self) -> str:
        return self.path.partition(".")[0]

    @property
    def name(self) -> str:
        return self.path.replace(":", ".").rpartition(".")[2]

    @property
    def is_native(self) -> bool:
        """Whether it is defined in C++."""
        return self.path.startswith("/Script/")


class Import(Struct, frozen=True, gc=False):
    outer: int
    name: str


class Export(Struct, frozen=True, gc=False):
    """An object of this package. `kind`, `parent` and `outer` are object numbers."""

    number: int
    kind: int
    parent: int
    outer: int
    name: str
    is_default_object: bool
    size: int
    offset: int


class Tables:
    def __init__(self, name: str, data: bytes) -> None:
        # From where the file lies, since the name in a header may be stale.
        self.name = name
        self.data = data
        self.header = read_header(data)
        self.ue5 = self.header.ue5
        self._has_text_notes = self.header.version_of(FORTNITE_MAIN) >= 260
        self._names = [self._name_entry(stream) for stream in self._rows(self.header.names)]
        self.imports = [self._import(stream) for stream in self._rows(self.header.imports)]
        self.exports = [
            self._export(stream, number) for number, stream in enumerate(self._rows(self.header.exports), 1)
        ]
        self._soft_paths = [self._full_soft_path(stream) for stream in self._rows(self.header.soft_paths)]

    def read_name(self, stream: Stream) -> str:
        index = stream.i32()
        number = stream.i32()
        if not 0 <= index < len(self._names):
            raise stream.damaged("a name is not in the table")
        return f"{self._names[index]}_{number - 1}" if number > 0 else self._names[index]

    def read_object(self, stream: Stream) -> Ref:
        return self.ref(stream.i32())

    def read_soft_path(self, stream: Stream) -> Ref:
        if not self._soft_paths:
            return self._full_soft_path(stream)
        index = stream.i32()
        if not 0 <= index < len(self._soft_paths):
            raise stream.damaged("a soft path is not in the table")
        return self._soft_paths[index]

    def read_text(self, stream: Stream, depth: int = 0) -> str:
        """A localised text's source string; for an entry of a string table, its key."""
        stream.skip(4)
        kind = stream.byte()
        if kind == 255:
            return stream.string() if stream.flag() else ""
        if kind == 0:
            return [stream.string() for _ in range(3 + self._has_text_notes)][2]
        if kind == 11:
            self.read_name(stream)
            return stream.string()
        if kind not in (1, 2, 10) or depth > MAX_NESTING:
            raise stream.damaged(f"a text is of the unknown kind {kind}")
        text = self.read_text(stream, depth + 1)
        if kind == 10:
            stream.skip(1)
            return text
        for _ in range(stream.count()):
            if kind == 1:
                stream.string()
            argument_type = stream.byte()
            if argument_type in _ARGUMENT_BYTES:
                stream.skip(_ARGUMENT_BYTES[argument_type])
            else:
                self.read_text(stream, depth + 1)
        return text

    def ref(self, number: int) -> Ref:
        """The object with this number: +k is an export, -k an import and 0 none."""
        names: list[str] = []
        while number:
            table = self.exports if number > 0 else self.imports
            if abs(number) > len(table) or len(names) > MAX_NESTING:
                raise Stream(self.data).damaged("an object is not in the tables")
            entry = table[abs(number) - 1]
            names.append(entry.name)
            if number > 0 and entry.outer == 0:
                names.append(self.name)
            number = entry.outer
        names.reverse()
        return Ref(".".join(names[:2]) + (":" + ".".join(names[2:]) if names[2:] else ""))

    def _rows(self, table: TableExtent) -> list[Stream]:
        """One stream, as many times as the table has rows."""
        if table.count == 0:
            return []
        stream = Stream(self.data, table.offset)
        if not 0 < table.count * 8 <= stream.end - stream.at:
            raise stream.damaged("a table is larger than the file")
        return [stream] * table.count

    def _name_entry(self, stream: Stream) -> str:
        name = stream.string()
        stream.skip(4)
        return name

    def _import(self, stream: Stream) -> Import:
        stream.skip(16)
        entry = Import(stream.i32(), self.read_name(stream))
        stream.skip(8 * (self.header.ue4 >= 520) + 4 * (self.ue5 >= 1003))
        return entry

    def _export(self, stream: Stream, number: int) -> Export:
        kind = stream.i32()
        parent = stream.i32()
        stream.skip(4)
        outer = stream.i32()
        name = self.read_name(stream)
        is_default = bool(stream.i32() & _DEFAULT_OBJECT_FLAG)
        export = Export(number, kind, parent, outer, name, is_default, stream.i64(), stream.i64())
        version = self.ue5
        stream.skip(44 + GUID_BYTES * (version < 1005) + 16 * (version >= 1010))
        stream.skip(4 * (version >= 1003) + 4 * (version >= 1006))
        return export

    def _full_soft_path(self, stream: Stream) -> Ref:
        names = [self.read_name(stream) for _ in range(1 + (self.ue5 >= 1007))]
        inner = stream.string()
        return Ref(".".join(name for name in names if name != "None") + (f":{inner}" if inner else ""))
