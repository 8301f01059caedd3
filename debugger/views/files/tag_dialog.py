"""Shows a project's tags, and asks which of them are phases."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QLayout, QLineEdit, QPlainTextEdit, QWidget

from debugger.editing.tag_choice import TagChoice, read_tag_choice, with_phases
from debugger.model.basics.errors import InputError
from debugger.model.basics.wording import counted
from debugger.model.document.document import Document
from debugger.model.document.match import Match
from debugger.views.files.state import state_of
from debugger.views.kit.dialog import Dialog
from debugger.views.kit.rows import Cell, Column, RowView
from debugger.views.kit.theme import current_theme
from debugger.views.kit.widgets import flat_choice, label, row
from debugger.views.shell import Shell
from debugger.workspace.reading import start_reading

_COLUMNS = (Column("Tag", 0.42), Column("Comment", 0.28), Column("Source", 0.3))
_HINT = (
    "Click a root, or press Space, to tick the tags under it. A name does not prove that a tag is a phase."
)


def open_tags(shell: Shell, path: Path) -> None:
    """Read the tags of a file or a project's folder, and ask which are phases."""

    def ask(choice: TagChoice) -> None:
        TagDialog(shell, path, choice).open()

    start_reading(shell.workspace.jobs, path, partial(read_tag_choice, path), ask)


class TagDialog(Dialog):
    def __init__(self, shell: Shell, path: Path, choice: TagChoice) -> None:
        super().__init__(shell.window, "Import tags", (920, 580))
        self.choice = choice
        self._shell = shell
        self._path = path
        self._places: list[int] = []
        self.search = QLineEdit(placeholderText="Search tags, comments and files", clearButtonEnabled=True)
        self.search.setAccessibleName("Search")
        self.search.textChanged.connect(self._filter)
        self.shown = flat_choice("Which tags to show", ("all tags", "ticked tags"), lambda _: self._filter())
        self.rows = RowView("Tags", _COLUMNS, self._cells)
        self.rows.empty_text = "No tag matches. Clear the search, or show all tags."
        for watched in (self.search, self.rows, self.rows.viewport()):
            watched.installEventFilter(self)
        self.count = label()
        remarks = QPlainTextEdit("\n".join(choice.tags.remarks), readOnly=True, tabChangesFocus=True)
        remarks.setAccessibleName("Remarks")
        remarks.setFixedHeight(58)
        tags = choice.tags
        found = f"{counted(len(tags.tags), 'tag')} and {counted(len(tags.redirects), 'redirect')}"
        heading = f"{path.name}: {found} in {counted(tags.file_count, 'file')}"
        parts: list[QWidget | QLayout] = [
            label(_HINT, "muted", wrap=True),
            row(self.search, self.shown),
            self.rows,
            self.count,
            remarks,
        ]
        self.fill(heading, parts, {"Add to the open match": self._add, "New match": self._start_match})
        remarks.setVisible(bool(tags.remarks))
        self._filter()
        self._tell_count()
        self.search.setFocus()

    def showEvent(self, event: QEvent) -> None:
        if first := [row for row, place in enumerate(self._places) if self.choice.has_ticked(place)][:1]:
            self.rows.reveal(first[0], 100)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if watched is self.search and event.key() in (
                Qt.Key.Key_Down,
                Qt.Key.Key_Return,
                Qt.Key.Key_Enter,
            ):
                self.rows.setFocus()
                self.rows.set_rows(len(self._places), 0 if self._places else None)
                return True
            if watched is self.rows and event.key() in (
                Qt.Key.Key_Space,
                Qt.Key.Key_Return,
                Qt.Key.Key_Enter,
            ):
                self.toggle(self.rows.selected)
                return True
        elif isinstance(event, QMouseEvent) and watched is self.rows.viewport():
            is_click = event.type() == QEvent.Type.MouseButtonPress
            if is_click and event.button() == Qt.MouseButton.LeftButton:
                self.toggle(self.rows.rowAt(round(event.position().y())))
        return False

    def _filter(self) -> None:
        self._places = self.choice.matching(self.search.text(), only_ticked=bool(self.shown.currentIndex()))
        self.rows.set_rows(len(self._places))
        self.rows.reveal(0)

    def toggle(self, row: int | None) -> None:
        if row is not None and 0 <= row < len(self._places):
            self.choice.toggle(self._places[row])
            self.rows.set_rows(len(self._places), row)
            self._tell_count()

    def _tell_count(self) -> None:
        self.show_error(None)
        self.count.setText(f"{counted(len(self.choice.ticked), 'tag')} ticked as phases.")

    def _cells(self, row: int) -> list[Cell]:
        place = self._places[row]
        theme = current_theme()
        node = self.choice.nodes[place]
        is_ticked = place in self.choice.ticked
        glyph = "check" if is_ticked else "dash" if self.choice.has_ticked(place) else "ring"
        colour = None if node.source else theme.muted
        indent = 10 * min(node.tag.count("."), 8)
        name = Cell(
            node.tag,
            colour,
            glyph,
            theme.muted if glyph == "ring" else theme.green,
            indent,
            "bold" if is_ticked else "normal",
            # A tag's last segments are what tell it from its neighbours.
            names=[node.tag],
        )
        # The end of a long path says the most.
        source = node.source if len(node.source) < 40 else f"…{node.source[-38:]}"
        return [name, Cell(node.comment, theme.muted), Cell(source, theme.muted, face="small")]

    def _add(self) -> None:
        workspace = self._shell.workspace
        before = len(self._shell.workspace.match.phases.tags)
        if not self.choice.ticked and not self.choice.tags.redirects:
            raise InputError("tick at least one tag")
        workspace.edit("Import tags", with_phases(workspace.document, self.choice))
        self._shell.say(f"Added {counted(len(workspace.match.phases.tags) - before, 'phase')}.")
        self._finish()

    def _start_match(self) -> None:
        if not self.choice.ticked:
            raise InputError("tick at least one tag")
        document = with_phases(Document(Match(name=self._path.resolve().name)), self.choice)
        if self._shell.may_leave():
            self._shell.workspace.open(document, None, str(self._path))
            self._finish()

    def _finish(self) -> None:
        state_of(self._shell).tags = self.choice.tags
        self.accept()
