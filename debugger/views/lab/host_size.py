"""The field for a host's size, which turns hosts into bytes."""

from PySide6.QtWidgets import QWidget

from debugger.editing.goals import with_host_bytes
from debugger.views.kit.number_field import NumberField
from debugger.views.kit.widgets import label, row
from debugger.views.shell import Shell


class HostSize(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._workspace = shell.workspace
        self.field = NumberField("A host's size in bytes, or 0 if unknown", self._set, "B")
        self.field.setPlaceholderText("bytes")
        self.field.setFixedSize(72, 22)
        self.setLayout(row(label("Size of a host", "muted"), None, self.field))
        self._workspace.document_changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        self.field.show_value(self._workspace.document.lab.host_bytes or None)

    def _set(self, size: float) -> None:
        self._workspace.edit("Set a host's size", with_host_bytes(self._workspace.document, size))
