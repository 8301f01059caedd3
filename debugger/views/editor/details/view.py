"""The rows of the property editor. They paint themselves, so any number costs the same to show."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from debugger.editing.phases import root_of
from debugger.editing.properties import Property
from debugger.editing.typed import text_of
from debugger.model.basics.errors import InputError
from debugger.model.document.document import Document
from debugger.model.document.walk import FieldPath
from debugger.model.recording.recording import Recording
from debugger.views.editor.details.commands import Command, Commands, Edited
from debugger.views.editor.details.drawing import Spot, paint_spot, spots_of, titles_width
from debugger.views.editor.details.inline_field import InlineField
from debugger.views.editor.details.outline import Outline, OutlineRow
from debugger.views.editor.details.sentences import choices_of
from debugger.views.kit.rows import Cell, RowView
from debugger.views.kit.theme import current_theme
from debugger.views.kit.tips import Tips
from debugger.views.kit.widgets import menu_text, popup_menu
from debugger.views.shell import Shell

_BUTTON_TIPS = {"reset": "Reset to default", "remove": "Delete"}


class DetailsView(RowView):
    # Why the last edit was refused, or "" once one has gone through.
    refused = Signal(str)
    # What else an edit changed, as a sentence, or "".
    edit_made = Signal(str)
    current_changed = Signal()

    def __init__(
        self, shell: Shell, name: str, roots: Callable[[Document], list[Property]], edited: Edited
    ) -> None:
        super().__init__(name, (), lambda row: ())
        self.outline = Outline()
        self.commands = Commands(shell, edited, self.outline)
        self.edited = edited
        self.field: InlineField | None = None
        self._workspace = shell.workspace
        self._roots = roots
        self._document: Document | None = None
        self._path: FieldPath | None = None
        self._titles_width = 0.0
        self.row_chosen.connect(lambda row: self.go_to(self.outline.lines[row].prop.path))
        self.verticalScrollBar().valueChanged.connect(self.finish_typing)
        Tips(self.viewport(), self._tip_at)
        shell.workspace.opened.connect(self.outline.forget)

    @property
    def current(self) -> OutlineRow | None:
        return None if self.selected is None else self.outline.lines[self.selected]

    def reload(self) -> None:
        if self.field is not None and self.edited.document is not self._document:
            self.field.dismiss()
        self._document = self.edited.document
        self.outline.rebuild(self._roots(self._document))
        self._titles_width = titles_width(self.outline.lines)
        self.set_rows(len(self.outline.lines), self.outline.row_of(self._path))
        self.current_changed.emit()

    def go_to(self, path: FieldPath | None) -> None:
        self._path = path
        self.outline.open_above(path or ())
        self.reload()
        if self.selected is not None:
            self.reveal(self.selected)
            self.setCurrentIndex(self.model().index(self.selected, 0))

    def set_open(self, line: OutlineRow, is_open: bool) -> None:
        self.outline.set_open(line.prop.path, is_open)
        self.go_to(line.prop.path)
        if is_open and self.selected is not None:
            # As much of what has opened as fits below its own row.
            path = line.prop.path
            inside = sum(other.prop.path[: len(path)] == path for other in self.outline.lines)
            self.reveal(self.selected + inside - 1)
            self.reveal(self.selected)

    def attempt(self, command: Command) -> bool:
        self.commands.side_effects = ""
        try:
            path = command()
        except InputError as error:
            self.refused.emit(error.cause)
            return False
        self.refused.emit("")
        if path is None:
            self.reload()
        else:
            self.go_to(path)
        self.edit_made.emit(self.commands.side_effects)
        return True

    def add_to(self, holder: Property) -> None:
        """A new item that has a name opens ready for the user to type it."""
        if self.attempt(partial(self.commands.add, holder)) and self.selected is not None:
            first = next(iter(self.inputs_in(self.selected)), None)
            if first is not None and first.part == "field" and first.prop.path[1] != "observers":
                self.use(self.selected, first)

    def spots(self, row: int) -> list[Spot]:
        root = self._workspace.recording.derived(_phases_root)
        return spots_of(self.outline.lines[row], self.viewport().width(), self._titles_width, root)

    def inputs_in(self, row: int) -> list[Spot]:
        return [s for s in self.spots(row) if s.part in ("field", "choice", "switch") and s.prop.enabled]

    def use(self, row: int, spot: Spot) -> None:
        """Do what a click on this part of the row does."""
        line = self.outline.lines[row]
        prop = spot.prop
        if spot.part in ("expander", "sentence"):
            self.set_open(line, not line.is_open)
        elif not prop.enabled or prop.shape.form == "other":
            return
        elif spot.part == "field":
            self._type_into(row, spot)
        elif spot.part == "choice":
            self._choose_for(row, spot)
        elif spot.part == "add":
            self.add_to(prop)
        elif spot.part in ("switch", "remove", "reset"):
            self.attempt(partial(getattr(self.commands, spot.part), prop))

    def finish_typing(self) -> None:
        if self.field is not None:
            self.field.finish(insist=False)

    def row_text(self, row: int) -> str:
        if not 0 <= row < self.count:
            return ""
        return " ".join(spot.text for spot in self.spots(row) if spot.text and spot.part != "add")

    def paint_cells(
        self, painter: QPainter, y: float, cells: Sequence[Cell], spans: list[tuple[float, float]]
    ) -> None:
        if (row := self.rowAt(round(y))) >= 0:
            theme = current_theme()
            for spot in self.spots(row):
                paint_spot(painter, spot, self.outline.lines[row], y, theme)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.finish_typing()
        # Before the row is chosen, which scrolls if it is only partly in view.
        row, spot = self._spot_at(event.position().toPoint())
        super().mousePressEvent(event)
        if spot is not None and event.button() == Qt.MouseButton.LeftButton:
            self.use(row, spot)
            if self.field is not None:
                self.field.show_offers()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        row, spot = self._spot_at(event.position().toPoint())
        if row >= 0 and (spot is None or spot.part in ("title", "words")):
            self.set_open(self.outline.lines[row], not self.outline.lines[row].is_open)
        elif spot is not None and spot.part in ("expander", "switch"):
            self.use(row, spot)

    def _tip_at(self, point: QPoint) -> str:
        spot = self._spot_at(point)[1]
        return "" if spot is None else _BUTTON_TIPS.get(spot.part) or explanation(spot.prop) or spot.text

    def _spot_at(self, point: QPoint) -> tuple[int, Spot | None]:
        row = self.rowAt(point.y())
        spots = self.spots(row) if row >= 0 else []
        return row, next((spot for spot in spots if 0 <= point.x() - spot.left <= spot.width), None)

    def _type_into(self, row: int, spot: Spot) -> None:
        prop = spot.prop
        place = sum(other.left < spot.left for other in self.inputs_in(row))
        offers = self.commands.suggestions(prop)
        self.field = field = InlineField(
            prop.title,
            text_of(prop),
            offers,
            lambda text: self.attempt(partial(self.commands.type_in, prop, text)),
            self.viewport(),
        )
        field.setPlaceholderText(prop.shape.absent)
        field.closed.connect(partial(self._after_typing, place))
        field.open_over(spot.box(self.row_centre(row).y()).toRect(), self.viewport().width())
        if prop.shape.role == "tag" and not offers:
            leaf = field.text().rfind(".") + 1
            field.setSelection(leaf, len(field.text()) - leaf)

    def _after_typing(self, place: int, step: int) -> None:
        had_focus = self.field is not None and self.field.hasFocus()
        self.field = None
        if had_focus:
            self.setFocus()
        if step and self.selected is not None:
            spots = self.inputs_in(self.selected)
            onward = spots[place + 1 :] if step > 0 else spots[:place][::-1]
            if (spot := next((s for s in onward if s.part == "field"), None)) is not None:
                self.use(self.selected, spot)

    def _choose_for(self, row: int, spot: Spot) -> None:
        menu = popup_menu(self)
        menu.setAccessibleName(spot.prop.title)
        for value, words in choices_of(spot.prop).items():
            action = menu.addAction(menu_text(words))
            command = partial(self.commands.set, spot.prop, value)
            action.triggered.connect(lambda _=False, command=command: self.attempt(command))
            if words == spot.text:
                menu.setActiveAction(action)
        menu.popup(self.viewport().mapToGlobal(spot.box(self.row_centre(row).y()).bottomLeft().toPoint()))


def explanation(prop: Property) -> str:
    shape = prop.shape
    if not shape.description:
        return ""
    return f"{shape.title}: {shape.description}" + ("" if prop.enabled else " Its edit condition is off.")


def _phases_root(recording: Recording) -> str:
    return root_of(recording.match)
