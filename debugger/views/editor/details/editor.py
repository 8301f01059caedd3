"""The property editor as panels use it: rows, their keys and menu, and a line that explains or refuses."""

from collections.abc import Callable
from functools import partial
from typing import TypeGuard

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QSizePolicy, QWidget

from debugger.editing.drafts import Draft
from debugger.editing.nouns import item_noun
from debugger.editing.properties import Property, property_at
from debugger.formats.properties.property_text import has_property_text
from debugger.model.document.document import Document
from debugger.views.editor.details.commands import Command
from debugger.views.editor.details.outline import OutlineRow
from debugger.views.editor.details.sentences import Piece, pieces_of
from debugger.views.editor.details.view import DetailsView, explanation
from debugger.views.kit.offers import Offer, answer_key, key_name, offer_menu, run_for
from debugger.views.kit.prompt import Prompt, Question
from debugger.views.kit.widgets import column, label, set_tone
from debugger.views.shell import Shell


class Details(QWidget):
    """Edits the open document, or else a draft in a dialog."""

    def __init__(
        self, shell: Shell, name: str, roots: Callable[[Document], list[Property]], draft: Draft | None = None
    ) -> None:
        super().__init__()
        self.view = DetailsView(shell, name, roots, draft or shell.workspace)
        self.footer = label("", "muted", wrap=True)
        # What the footer says of a row that has no description.
        self.hint = ""
        self.error = ""
        self._shell = shell
        self._error_row: int | None = None
        # Said only while the document is still the one that the edit made.
        self._side_effects = ""
        self._edit_result: Document | None = None
        # In a dialog, Enter accepts.
        self._edit_keys = ("F2",) if draft else ("Return", "Enter", "F2")
        self.footer.setContentsMargins(8, 0, 8, 2)
        self.footer.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.footer.setMinimumHeight(self.footer.fontMetrics().height() + 2)
        layout = column(self.view, self.footer, spacing=3)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.view.installEventFilter(self)
        self.view.refused.connect(self.show_error)
        self.view.edit_made.connect(self._show_side_effects)
        self.view.current_changed.connect(self._explain)
        self.view.menu_requested.connect(self._pop_up)

    def show_error(self, cause: str) -> None:
        self.error = cause
        self._error_row = self.view.selected
        self._side_effects = ""
        self._explain()

    def clear_error(self) -> None:
        self.show_error("")

    def offers(self, line: OutlineRow) -> list[Offer]:
        view = self.view
        commands = self.view.commands
        prop = line.prop

        def offer(text: str, key: str, command: Command) -> Offer:
            return Offer(text, key, partial(view.attempt, command))

        found = []
        in_unreal = prop.path[0] == "match" and has_property_text(prop.path[1:])
        if in_unreal:
            found.append(offer("Copy as Unreal text", "Ctrl+C", partial(commands.copy_for_unreal, prop)))
        if not prop.enabled:
            return found
        if in_unreal:
            found.append(offer("Paste Unreal text", "Ctrl+V", partial(commands.paste_from_unreal, prop)))
        tags = [piece for piece in pieces_of(prop, line.is_item) if _is_renamable(piece)]
        if tags:
            found.append(Offer(f"Rename {tags[0].value} everywhere…", "", partial(self._ask_name, tags[0])))
        if prop.can_grow or line.is_item:
            holder = prop if prop.can_grow else property_at(view.edited.document, prop.path[:-1])
            found.append(Offer(f"Add {item_noun(holder)}", "Ins", partial(view.add_to, holder)))
        if line.is_item:
            found.append(offer("Duplicate", "Ctrl+D", partial(commands.duplicate, prop)))
            if prop.holder is not None and prop.holder.form == "list":
                found.append(offer("Move up", "Alt+Up", partial(commands.shift, prop, -1)))
                found.append(offer("Move down", "Alt+Down", partial(commands.shift, prop, 1)))
            found.append(offer("Delete", "Del", partial(commands.remove, prop)))
        elif prop.can_reset:
            found.append(offer("Reset to default", "Del", partial(commands.reset, prop)))
        return found

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return self.view.field is None and answer_key(event, self._meaning_of)

    def _meaning_of(self, event: QKeyEvent) -> Callable[[], object] | None:
        view = self.view
        line = self.view.current
        row = self.view.selected
        if line is None or row is None:
            return None
        key = key_name(event)
        if found := run_for(self.offers(line), event):
            return found
        if line.is_open is not None and key == ("Left" if line.is_open else "Right"):
            return partial(view.set_open, line, not line.is_open)
        if key in ("Left", "Right"):
            return partial(
                view.go_to, line.prop.path[:-1] if key == "Left" and line.depth else line.prop.path
            )
        spots = view.inputs_in(row)
        if key in self._edit_keys:
            first = next((spot for spot in spots if spot.part != "switch"), next(iter(spots), None))
            if first is not None:
                return partial(view.use, row, first)
            if line.prop.can_grow:
                return partial(view.add_to, line.prop)
            return None if line.is_open is None else partial(view.set_open, line, not line.is_open)
        if key == "Space":
            usable = [spot for spot in spots if spot.part == "switch"] or spots
            return partial(view.use, row, usable[0]) if usable else None
        if len(spots) == 1 and spots[0].part == "field" and _starts_a_value(event, spots[0].prop):
            return partial(self._begin_typing, row, event)
        return None

    def _begin_typing(self, row: int, event: QKeyEvent) -> None:
        self.view.use(row, self.view.inputs_in(row)[0])
        if self.view.field is not None:
            QApplication.sendEvent(self.view.field, event.clone())

    def _pop_up(self, row: int, at: QPoint) -> None:
        line = self.view.outline.lines[row]
        self.view.go_to(line.prop.path)
        menu = offer_menu(self, self.offers(line))
        if menu.isEmpty():
            menu.deleteLater()
        else:
            menu.popup(at)

    def _ask_name(self, tag: Property) -> None:
        def rename(new: str) -> None:
            self.view.commands.rename_everywhere(tag, new)
            self._show_side_effects(self.view.commands.side_effects)

        question = Question("Tag", tag.value, selected_from=tag.value.rfind(".") + 1)
        Prompt(self._shell.window, f"Rename {tag.value}, and every mention of it", [question], rename).open()

    def _show_side_effects(self, sentence: str) -> None:
        self._side_effects = sentence
        self._edit_result = self.view.edited.document
        self._error_row = self.view.selected
        self._explain()

    def _explain(self) -> None:
        if self.view.selected != self._error_row:
            self.error = self._side_effects = ""
        line = self.view.current
        about = "" if line is None else explanation(line.prop)
        if self.error:
            text = f"Not changed: {self.error[:300]}."
            tone = "error"
        elif self._side_effects and self._edit_result is self.view.edited.document:
            text = self._side_effects
            tone = "warning"
        else:
            text = about or self.hint
            tone = "muted"
        self.footer.setText(text)
        set_tone(self.footer, tone)


def _is_renamable(piece: Piece) -> TypeGuard[Property]:
    if isinstance(piece, str):
        return False
    return piece.shape.role == "tag" and bool(piece.value) and piece.path[0] == "match"


def _starts_a_value(event: QKeyEvent, prop: Property) -> bool:
    commands = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
    typed = "" if event.modifiers() & commands else event.text()
    return typed.isalnum() if prop.shape.form == "text" else typed.isdigit() or typed == "-"
