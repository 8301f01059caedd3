"""The way back to the engine: each property's text to copy or paste, and what tuning has changed."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMenu, QPushButton

from debugger.analysis.reports.change_list import ValueChange, changes, engine_properties
from debugger.analysis.reports.engine_lines import console_line, editor_python
from debugger.formats.properties.property_text import CHAIN_TIME_LIMIT, with_property_text
from debugger.model.basics.errors import InputError
from debugger.model.basics.wording import counted
from debugger.model.document.loot_rules import LootEntry
from debugger.model.document.match import value_at
from debugger.views.kit.offers import Run, answer_key
from debugger.views.kit.panel import Panel
from debugger.views.kit.rows import Cell, Column, RowView
from debugger.views.kit.theme import current_theme
from debugger.views.kit.widgets import column, flat_choice, label, popup_menu, row, tooltip
from debugger.views.shell import Shell

_VIEWS = ("properties", "change list", "changes from the project")
_FROM_PROJECT = 2
_COLUMNS = (Column("Property", 0.3), Column("Was", 0.22), Column("Now", 0.24), Column("Asset", 0.24))
_LONGEST_SHOWN = 160
_NO_PROJECT = "This match does not come from a project. File > Open an Unreal project reads one."
_WARNING = (
    "Tuning here never changes a running game. Copy a row, then right-click the property in Unreal and paste."
)


class UnrealPanel(Panel):
    shows_recording = False

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self._workspace = workspace = shell.workspace
        self._changes: list[ValueChange] = []
        self.view = flat_choice("What to list", _VIEWS, lambda _: self.refresh())
        self.header_widgets = [self.view]
        self.rows = RowView("Properties for Unreal", _COLUMNS, self._cells)
        self.rows.row_chosen.connect(self.request_refresh)
        self.rows.row_activated.connect(lambda: shell.attempt(self.copy))
        self.rows.menu_requested.connect(self._pop_up)
        self.rows.installEventFilter(self)
        runs = {
            "Copy": self.copy,
            "Paste": self.paste,
            "Export change list…": partial(shell.actions.trigger, "export.changes"),
            "Export tags…": partial(shell.actions.trigger, "export.tags"),
        }
        self.buttons = {text: QPushButton(text) for text in runs}
        for text, run in runs.items():
            self.buttons[text].clicked.connect(lambda _=False, run=run: shell.attempt(run))
        buttons = list(self.buttons.values())
        self.lines = QPushButton("Set in Unreal")
        self.lines.setToolTip(
            tooltip("Text that sets ChainTimeLimit. Neither kind has been tried in an engine.")
        )
        self.lines.setMenu(QMenu(self.lines))
        self._offer_lines(self.lines.menu())
        foot = column(
            label(_WARNING, "muted", wrap=True), row(*buttons[:2], self.lines, None, *buttons[2:]), spacing=4
        )
        foot.setContentsMargins(8, 0, 6, 2)
        self.setLayout(column(self.rows, foot, spacing=4))
        self.setContentsMargins(3, 0, 3, 5)
        self.refresh_on(workspace.document_changed, workspace.baseline_changed)

    def refresh(self) -> None:
        origin = self._workspace.document.origin
        new = self._workspace.match
        is_from_project = self.view.currentIndex() == _FROM_PROJECT
        basis = "the project" if is_from_project else "the baseline"
        old = self._workspace.baseline.match
        self.rows.empty_text = f"Nothing differs from {basis} yet. Tune a value, and it is listed here."
        if is_from_project:
            old = new if origin is None else origin.rules
            self.rows.empty_text = self.rows.empty_text if origin else _NO_PROJECT
        changed = changes(old, new, origin)
        self._changes = changed if self.view.currentIndex() else engine_properties(old, new, origin)
        selected = min(self.rows.selected or 0, len(self._changes) - 1) if self._changes else None
        # Only a match from a project knows its assets.
        self.rows.columns = list(_COLUMNS if origin else _COLUMNS[:-1])
        self.rows.horizontalHeader().viewport().update()
        self.rows.set_rows(len(self._changes), selected)
        self.buttons["Copy"].setEnabled(selected is not None)
        self.buttons["Paste"].setEnabled(selected is not None and self._changes[selected].path is not None)
        self.set_caption(f"{counted(len(changed), 'change')} from {basis}")

    def copy(self) -> None:
        change = self._selected()
        QGuiApplication.clipboard().setText(change.new)
        value = None if change.path is None else value_at(self._workspace.match, change.path)
        entries = [
            entry
            for entry in (value if isinstance(value, tuple) else [value])
            if isinstance(entry, LootEntry)
        ]
        names = [entry.asset for entry in entries if entry.asset and not entry.asset.startswith("/")]
        caveat = (
            f" '{names[0]}' is not an asset path, so pick the asset again after pasting." if names else ""
        )
        self._shell.say(f"Copied {change.property}.{caveat}")

    def copy_console_line(self) -> None:
        document = self._workspace.document
        line = console_line(document.match.chains.chain_time_limit, document.origin)
        QGuiApplication.clipboard().setText(line)
        self._shell.say(
            f"Copied `{line}`, untried in an engine. Run it on the server; the editor refuses `set`."
        )

    def copy_python(self) -> None:
        document = self._workspace.document
        QGuiApplication.clipboard().setText(
            editor_python(document.match.chains.chain_time_limit, document.origin)
        )
        self._shell.say(
            "Copied editor Python, untried in an engine. It changes and saves the processor's Blueprint."
        )

    def paste(self) -> None:
        change = self._selected()
        try:
            if change.path is None:
                raise InputError("it has no property text")
            pasted = with_property_text(
                self._workspace.match, change.path, QGuiApplication.clipboard().text()
            )
            self._workspace.edit_match(f"Paste {change.property}", pasted)
        except InputError as error:
            raise error.in_file(f"Not pasted into {change.property}") from None

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return answer_key(event, self._meaning_of)

    def _meaning_of(self, event: QKeyEvent) -> Run | None:
        runs = {QKeySequence.StandardKey.Copy: self.copy, QKeySequence.StandardKey.Paste: self.paste}
        return next(
            (partial(self._shell.attempt, run) for keys, run in runs.items() if event.matches(keys)), None
        )

    def _selected(self) -> ValueChange:
        self.refresh_if_needed()
        if self.rows.selected is None:
            raise InputError("select a property first")
        return self._changes[self.rows.selected]

    def _cells(self, place: int) -> list[Cell]:
        name, old, new, _, asset = self._changes[place]
        theme = current_theme()
        old, new = (old, new) if old == new else _from_difference(old, new)
        now = Cell(new[:_LONGEST_SHOWN], None if old == new else theme.orange, "" if old == new else "arrow")
        return [
            Cell(name, names=[name]),
            Cell("the same" if old == new else old[:_LONGEST_SHOWN], theme.muted),
            now,
            Cell(asset.rpartition("/")[2], theme.muted),
        ]

    def _pop_up(self, place: int, at: QPoint) -> None:
        self.rows.set_rows(len(self._changes), place)
        self.refresh()
        menu = popup_menu(self)
        self._shell.offer(menu, "Copy", self.copy)
        self._shell.offer(menu, "Paste", self.paste)
        if self._changes[place].path == CHAIN_TIME_LIMIT:
            self._offer_lines(menu)
        menu.popup(at)

    def _offer_lines(self, menu: QMenu) -> None:
        self._shell.offer(menu, "Copy ChainTimeLimit's console line (untried)", self.copy_console_line)
        self._shell.offer(menu, "Copy ChainTimeLimit's editor Python (untried)", self.copy_python)


def _from_difference(old: str, new: str) -> tuple[str, str]:
    """Both texts from the first field in which they differ, since their starts look alike."""
    same = next((place for place, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]), 0)
    start = old.rfind(",", 0, same) + 1
    return (f"…{old[start:]}", f"…{new[start:]}") if start and old.startswith("(") else (old, new)
