"""What can be done to a property, each as one undo step. All raise InputError when refused."""

from collections.abc import Callable
from typing import Any, Protocol

from msgspec.structs import replace
from PySide6.QtGui import QGuiApplication

from debugger.analysis.checks.problems.finding import CODES, check_code
from debugger.editing import items
from debugger.editing.changes import PLAYERS, changed, switched
from debugger.editing.nouns import item_noun
from debugger.editing.phases import rename_tag
from debugger.editing.properties import Property, property_at
from debugger.editing.references import following
from debugger.editing.side_effects import side_effects, unknown_phase
from debugger.editing.typed import completed, parsed, suggestions
from debugger.formats.properties.property_text import property_text, with_property_text
from debugger.model.basics.ticks import seconds_at
from debugger.model.document.document import Document
from debugger.model.document.match import value_at
from debugger.model.document.walk import FieldPath
from debugger.views.editor.details.outline import Outline
from debugger.views.shell import Shell

# It returns the path to put the user on afterwards, if that changes.
Command = Callable[[], FieldPath | None]


class Edited(Protocol):
    """What the editor changes: the workspace, or a draft."""

    @property
    def document(self) -> Document: ...

    def edit(self, label: str, document: Document) -> None: ...


class Commands:
    def __init__(self, shell: Shell, edited: Edited, outline: Outline) -> None:
        # What else the last edit changed, or what looks mistaken in it, as a sentence.
        self.side_effects = ""
        self._shell = shell
        self._edited = edited
        self._outline = outline

    def suggestions(self, prop: Property) -> list[str]:
        """The names worth offering in a property's field."""
        if prop.path[:-1] == PLAYERS:
            return []
        return list(CODES) if prop.shape.role == "problem" else suggestions(self._edited.document, prop)

    def type_in(self, prop: Property, text: str) -> FieldPath | None:
        if prop.shape.role == "tag" and text.strip():
            text = completed(text, self.suggestions(prop))
        value = parsed(prop.shape, text)
        if prop.shape.role == "problem":
            check_code(value)
        self.set(prop, value)
        if not prop.is_key:
            if prop.shape.role == "tag":
                self.side_effects = unknown_phase(self._edited.document, prop.path) or self.side_effects
            return None
        self._outline.swap(prop.path, (*prop.path[:-1], value))
        return (*prop.path[:-1], value)

    def set(self, prop: Property, value: Any) -> None:
        is_unnamed = prop.is_key or prop.holder is not None
        name = self._noun(prop) if is_unnamed else prop.title
        self._edit(f"Edit {name}", prop.path, changed(self._edited.document, prop, value))

    def switch(self, prop: Property) -> None:
        label = f"Turn {prop.title} {'off' if prop.value else 'on'}"
        self._edit(label, prop.path, switched(self._edited.document, prop))

    def reset(self, prop: Property) -> None:
        self._edit(f"Reset {prop.title}", prop.path, changed(self._edited.document, prop, prop.default))

    def rename_everywhere(self, prop: Property, tag: str) -> None:
        """Give a tag another name in every place that mentions it."""
        self._edit("Rename tag", prop.path, rename_tag(self._edited.document, prop.value, tag))

    def add(self, holder: Property) -> FieldPath:
        workspace = self._shell.workspace
        now = seconds_at(workspace.cursor.tick, workspace.match.tick_rate)
        document, path = items.with_new_item(self._edited.document, holder, now)
        self._edit(f"Add {item_noun(holder)}", path, document)
        return path

    def duplicate(self, item: Property) -> FieldPath:
        document, path = items.duplicated(self._edited.document, item)
        self._edit(f"Duplicate {self._noun(item)}", path, document)
        return path

    def shift(self, item: Property, step: int) -> FieldPath:
        document, path = items.shifted(self._edited.document, item, step)
        self._edit(f"Move {self._noun(item)}", item.path, document)
        self._outline.swap(item.path, path)
        return path

    def remove(self, item: Property) -> None:
        self._edit(f"Delete {self._noun(item)}", item.path, items.without_item(self._edited.document, item))

    def copy_for_unreal(self, prop: Property) -> None:
        QGuiApplication.clipboard().setText(property_text(self._edited.document.match, prop.path[1:]))
        self._shell.say("Copied. In Unreal, right-click the property and choose Paste.")

    def paste_from_unreal(self, prop: Property) -> None:
        document = self._edited.document
        match = with_property_text(document.match, prop.path[1:], QGuiApplication.clipboard().text())
        if prop.shape.role == "tag":
            self.set(prop, value_at(match, prop.path[1:]))
        else:
            self._edit("Paste Unreal text", prop.path, following(document, replace(document, match=match)))

    def _edit(self, label: str, path: FieldPath, document: Document) -> None:
        before = self._edited.document
        self._edited.edit(label, document)
        self.side_effects = side_effects(before, self._edited.document, path)

    def _noun(self, item: Property) -> str:
        return item_noun(property_at(self._edited.document, item.path[:-1]))
