"""One package, and what its exports hold."""

from functools import cached_property

from debugger.formats.unreal.assets.pins import Pin, read_pins
from debugger.formats.unreal.assets.properties import FIRST_WITH_CONTROL_BYTE, Properties, read_properties
from debugger.formats.unreal.assets.stream import GUID_BYTES, Stream
from debugger.formats.unreal.assets.tables import Export, Ref, Tables


class Package(Tables):
    def kind_of(self, export: Export) -> str:
        """The name of its class."""
        return self.ref(export.kind).name

    def of_kind(self, kind: str) -> list[Export]:
        """The exports whose class's name ends so."""
        return [export for export in self.exports if self.kind_of(export).endswith(kind)]

    def export_at(self, ref: Ref) -> Export | None:
        return self._by_path.get(ref.path.lower())

    def properties(self, export: Export) -> Properties:
        return self._opened(export)[0]

    def node(self, export: Export) -> tuple[Properties, list[Pin]]:
        """A Blueprint node's properties and pins."""
        properties, stream = self._own_data(export)
        return properties, read_pins(self, stream)

    def rows(self, export: Export) -> dict[str, Properties]:
        """A data table's rows, by name."""
        stream = self._own_data(export)[1]
        return {self.read_name(stream): read_properties(self, stream) for _ in range(stream.count(16))}

    def redirect(self, export: Export) -> Ref:
        """Where an ObjectRedirector points."""
        return self.read_object(self._own_data(export)[1])

    @cached_property
    def _by_path(self) -> dict[str, Export]:
        return {self.ref(export.number).path.lower(): export for export in self.exports}

    def _opened(self, export: Export) -> tuple[Properties, Stream]:
        stream = Stream(self.data, export.offset, export.offset + export.size)
        if self.ue5 >= FIRST_WITH_CONTROL_BYTE:
            stream.skip(bool(stream.byte() & 0x02))
        return read_properties(self, stream), stream

    def _own_data(self, export: Export) -> tuple[Properties, Stream]:
        properties, stream = self._opened(export)
        stream.skip(GUID_BYTES * stream.flag())
        return properties, stream
