"""What can be done to a property, each as one undo step. All raise InputError when refused."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace
from PySide6.QtGui import QGuiApplication

from debugger.editing import items
from debugger.editing.changes import changed, switched
from debugger.editing.phases import PHASES, losses
from debugger.editing.properties import Property, property_at
from debugger.editing.references import following
from debugger.editing.typed import completed, parsed, suggestions
from debugger.formats.properties.property_text import property_text, with_property_text
from debugger.model.basics.ticks import seconds_at
from debugger.model.document.match import FieldPath, value_at
from debugger.views.editor.details.outline import Outline
from debugger.views.editor.details.sentences import item_noun
from debugger.views.shell import Shell

# It returns the path to put the user on afterwards, if that changes.
Command = Callable[[], FieldPath | None]


class Commands:
    def __init__(self, shell: Shell, outline: Outline) -> None:
        self._shell = shell
        self._workspace = shell.workspace
        self._outline = outline

    def type_in(self, prop: Property, text: str) -> FieldPath | None:
        if prop.shape.role == "tag" and text.strip():
            text = completed(text, suggestions(self._workspace.document, prop))
        value = parsed(prop.shape, text)
        self.set(prop, value)
        if not prop.is_key:
            return None
        self._outline.swap(prop.path, (*prop.path[:-1], value))
        return (*prop.path[:-1], value)

    def set(self, prop: Property, value: Any) -> None:
        is_unnamed = prop.is_key or prop.holder is not None
        name = self._noun(prop) if is_unnamed else prop.title
        self._workspace.edit(f"Edit {name}", changed(self._workspace.document, prop, value))

    def switch(self, prop: Property) -> None:
        label = f"Turn {prop.title} {'off' if prop.value else 'on'}"
        self._workspace.edit(label, switched(self._workspace.document, prop))

    def reset(self, prop: Property) -> None:
        self._workspace.edit(f"Reset {prop.title}", changed(self._workspace.document, prop, prop.default))

    def add(self, holder: Property) -> FieldPath:
        workspace = self._workspace
        now = seconds_at(workspace.cursor.tick, workspace.match.tick_rate)
        document, path = items.with_new_item(workspace.document, holder, now)
        workspace.edit(f"Add {item_noun(holder)}", document)
        return path

    def duplicate(self, item: Property) -> FieldPath:
        document, path = items.duplicated(self._workspace.document, item)
        self._workspace.edit(f"Duplicate {self._noun(item)}", document)
        return path

    def shift(self, item: Property, step: int) -> FieldPath:
        document, path = items.shifted(self._workspace.document, item, step)
        self._workspace.edit(f"Move {self._noun(item)}", document)
        self._outline.swap(item.path, path)
        return path

    def remove(self, item: Property) -> None:
        before = self._workspace.document
        self._workspace.edit(f"Delete {self._noun(item)}", items.without_item(before, item))
        if item.path[:-1] == PHASES:
            self._shell.say(f"Deleted {losses(before.match, self._workspace.match)}.")

    def copy_for_unreal(self, prop: Property) -> None:
        QGuiApplication.clipboard().setText(property_text(self._workspace.match, prop.path[1:]))
        self._shell.say("Copied. In Unreal, right-click the property and choose Paste.")

    def paste_from_unreal(self, prop: Property) -> None:
        document = self._workspace.document
        match = with_property_text(document.match, prop.path[1:], QGuiApplication.clipboard().text())
        if prop.shape.role == "tag":
            self.set(prop, value_at(match, prop.path[1:]))
        else:
            self._workspace.edit("Paste Unreal text", following(document, replace(document, match=match)))

    def _noun(self, item: Property) -> str:
        return item_noun(property_at(self._workspace.document, item.path[:-1]))
