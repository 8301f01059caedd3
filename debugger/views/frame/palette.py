"""The command palette, and the page of shortcuts: two searchable views of the table of actions."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit

from debugger.editing.marks import bookmarks_of
from debugger.model.basics.wording import clock
from debugger.views.frame.actions import MENUS, Action
from debugger.views.kit.dialog import Dialog
from debugger.views.kit.rows import Cell, Column, RowView
from debugger.views.kit.theme import current_theme
from debugger.views.kit.widgets import column
from debugger.views.shell import Shell

_COLUMNS = (Column("", 0.66), Column("", 0.34), Column("", 130, "right"))
_PANEL_KEYS = {
    "Rules": (
        ("Edit the value", "Enter, F2"),
        ("Next field in the row, while typing", "Tab"),
        ("Show the known names, while typing", "Down"),
        ("Tick or untick", "Space"),
        ("Open or close the row", "Right, Left"),
        ("Add an item", "Ins"),
        ("Duplicate the item", "Ctrl+D"),
        ("Move the item", "Alt+Up, Alt+Down"),
        ("Copy or paste as Unreal text", "Ctrl+C, Ctrl+V"),
        ("Delete the item, or reset the value", "Del"),
    ),
    "Inputs": (
        ("Select several", "Shift+Up, Ctrl+A"),
        ("Go to the input", "Enter"),
        ("Move to a time", "F2"),
        ("Move by a tick", "Alt+Left, Alt+Right"),
        ("Reorder within the tick", "Alt+Up, Alt+Down"),
        ("Mute or unmute", "Ctrl+M"),
        ("Copy, or paste at the cursor", "Ctrl+C, Ctrl+V"),
        ("Duplicate at the cursor", "Ctrl+D"),
        ("Delete", "Del"),
    ),
    "Time plots": (("Zoom at the pointer", "Ctrl+wheel"), ("Pan", "Shift+wheel")),
}


class PaletteEntry(NamedTuple):
    label: str
    place: str
    keys: str
    run: Callable[[], object] | None = None


def commands(shell: Shell) -> list[PaletteEntry]:
    workspace = shell.workspace
    entries = [
        _entry(shell, a) for a in _actions(shell) if a.id != "help.palette" and shell.actions.is_enabled(a.id)
    ]
    for tick, note in bookmarks_of(workspace.document):
        label = f"Go to {clock(tick, workspace.match.tick_rate)}  {note}"
        entries.append(PaletteEntry(label, "Bookmark", "", partial(workspace.seek, tick)))
    return entries


def shortcuts(shell: Shell) -> list[PaletteEntry]:
    entries = [_entry(shell, action)._replace(run=None) for action in _actions(shell) if action.keys]
    return entries + [
        PaletteEntry(label, place, keys) for place, rows in _PANEL_KEYS.items() for label, keys in rows
    ]


def _actions(shell: Shell) -> list[Action]:
    order = [title.replace("&", "") for title in MENUS]
    actions = shell.actions.entries.values()
    return sorted(actions, key=lambda action: (order.index(action.menu.partition("/")[0]), action.group))


def _entry(shell: Shell, action: Action) -> PaletteEntry:
    keys = ", ".join(
        QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText) for key in action.keys
    )
    return PaletteEntry(
        action.label, action.menu.replace("/", " › "), keys, partial(shell.actions.trigger, action.id)
    )


def ranked(entries: list[PaletteEntry], wanted: str) -> list[PaletteEntry]:
    """Those that have every word; first a panel of that name, then labels that begin so or have them all."""
    wanted = wanted.casefold().strip()

    def has_words(text: str) -> bool:
        return all(word in text.casefold() for word in wanted.split())

    def rank(entry: PaletteEntry) -> tuple[bool, ...]:
        label = entry.label.casefold()
        return label.removeprefix("show ") != wanted, not label.startswith(wanted), not has_words(label)

    return sorted((e for e in entries if has_words(f"{e.label} {e.place} {e.keys}")), key=rank)


class Palette(Dialog):
    def __init__(self, shell: Shell, title: str, entries: list[PaletteEntry], height: int = 380) -> None:
        super().__init__(shell.window, title, (660, height))
        self.shown: list[PaletteEntry] = []
        self._entries = entries
        self.search = QLineEdit(placeholderText="Type to search")
        self.search.setAccessibleName(f"Search the {title.lower()}")
        self.search.textChanged.connect(self._show_matches)
        self.rows = RowView(title, _COLUMNS, self._cells)
        self.rows.empty_text = "Nothing has those words."
        self.rows.row_activated.connect(self._run)
        layout = column(self.search, self.rows)
        layout.setContentsMargins(10, 10, 10, 8)
        self.setLayout(layout)
        self._show_matches("")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The search field keeps the focus and passes these keys up."""
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.rows.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _show_matches(self, wanted: str) -> None:
        self.shown = ranked(self._entries, wanted)
        self.rows.set_rows(len(self.shown), 0 if self.shown else None)
        self.rows.reveal(0)

    def _cells(self, row: int) -> list[Cell]:
        entry = self.shown[row]
        theme = current_theme()
        return [Cell(entry.label), Cell(entry.place, theme.muted, face="small"), Cell(entry.keys, theme.blue)]

    def _run(self, row: int) -> None:
        if (run := self.shown[row].run) is not None:
            self.accept()
            run()


def show_commands(shell: Shell) -> None:
    Palette(shell, "Commands", commands(shell)).open()


def show_shortcuts(shell: Shell) -> None:
    Palette(shell, "Keyboard shortcuts", shortcuts(shell), height=640).open()
