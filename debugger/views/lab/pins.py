"""Choosing the numbers that get a slider in the tuning panel."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem

from debugger.analysis.lab.variations import titled_numbers
from debugger.editing.presets import with_pin
from debugger.model.document.tunables import ALWAYS_PINNED
from debugger.views.kit.dialog import Dialog
from debugger.views.kit.widgets import NameDelegate
from debugger.views.shell import Shell

_NAME = Qt.ItemDataRole.UserRole


class PinDialog(Dialog):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.window, "Pin numbers to Tuning", (420, 460))
        self._shell = shell
        self.filter = QLineEdit(placeholderText="Filter")
        self.filter.setAccessibleName("Filter the numbers")
        self.filter.textChanged.connect(self._filter)
        self.names = QListWidget()
        self.names.setItemDelegate(NameDelegate(self.names))
        self.names.setAccessibleName("Numbers of this match")
        document = shell.workspace.document
        # A pin outlives its number, and is listed so that it can be taken out.
        titles = {name: name for name in document.lab.pinned} | titled_numbers(document.match)
        for name, title in titles.items():
            if name not in ALWAYS_PINNED:
                item = QListWidgetItem(title, self.names)
                item.setData(_NAME, name)
                self._show_state(item)
        self.names.itemChanged.connect(self._on_change)
        self.fill("Each ticked number gets a slider", [self.filter, self.names], {}, "Close")

    def _show_state(self, item: QListWidgetItem) -> None:
        is_pinned = item.data(_NAME) in self._shell.workspace.document.lab.pinned
        item.setCheckState(Qt.CheckState.Checked if is_pinned else Qt.CheckState.Unchecked)

    def _on_change(self, item: QListWidgetItem) -> None:
        self.show_error(None)
        self.answer(partial(self._pin, item.data(_NAME), item.checkState() == Qt.CheckState.Checked))
        self._show_state(item)

    def _pin(self, name: str, pinned: bool) -> None:
        workspace = self._shell.workspace
        workspace.edit(f"{'Pin' if pinned else 'Unpin'} {name}", with_pin(workspace.document, name, pinned))

    def _filter(self, text: str) -> None:
        for item in map(self.names.item, range(self.names.count())):
            item.setHidden(text.strip().casefold() not in item.text().casefold())


def choose_pins(shell: Shell) -> None:
    shell.docks.show_panel("tuning")
    PinDialog(shell).open()
