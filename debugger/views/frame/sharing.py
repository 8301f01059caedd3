"""Copying and saving any panel: as a picture, and in the text forms that the panel lists."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QGuiApplication, QPixmap
from PySide6.QtWidgets import QToolButton, QWidget

from debugger.model.basics.errors import InputError
from debugger.views.frame.actions import Action
from debugger.views.frame.asking import ask_to_save
from debugger.views.frame.dock import Dock
from debugger.views.kit.glyphs import glyph_icon
from debugger.views.kit.painting import png_bytes
from debugger.views.kit.panel import TextForm
from debugger.views.kit.theme import current_theme
from debugger.views.kit.widgets import flat_button, popup_menu
from debugger.views.shell import Shell


def add_sharing(shell: Shell) -> None:
    """Give each dock a button, and the keyboard a way to the same things."""
    for dock in shell.docks.docks.values():
        dock.add_control(_share_button(shell, dock))
    shell.actions.add(
        Action(
            "share.copy",
            "Copy the focused panel as a picture",
            lambda: _copy_picture(shell, focused_dock(shell)),
            "Edit",
            ("Ctrl+Shift+C",),
            70,
        ),
        Action(
            "share.menu",
            "Share the focused panel…",
            lambda: _offer_forms(shell, focused_dock(shell)),
            "Edit",
            ("Ctrl+Shift+P",),
            70,
        ),
    )


def focused_dock(shell: Shell) -> Dock:
    """Raises InputError if the focus is in no panel."""
    dock = shell.docks.focused()
    if dock is None:
        raise InputError("click in a panel first, or go to one with Tab")
    return dock


def picture_of(dock: Dock) -> QPixmap:
    """With its header, whose caption says what the figures are and whether they are out of date."""
    panel = dock.panel()
    panel.refresh_if_needed()
    return panel.picture() or dock.grab()


def _share_button(shell: Shell, dock: Dock) -> QToolButton:
    button = flat_button("", partial(_offer_forms, shell, dock), f"Copy or save {dock.spec.title}")
    button.setObjectName("share")
    button.setIcon(glyph_icon("share", current_theme().muted, 12))
    button.setIconSize(QSize(12, 12))
    button.setFixedSize(26, 20)
    # One more stop in every panel would slow Tab down; the action has a key.
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return button


def _offer_forms(shell: Shell, dock: Dock) -> None:
    menu = popup_menu(shell.window)
    shell.offer(menu, "Copy as a picture", partial(_copy_picture, shell, dock))
    shell.offer(menu, "Save as a picture…", partial(_save_picture, shell, dock))
    for form in dock.panel().text_forms:
        menu.addSeparator()
        shell.offer(menu, f"Copy as {form.name}", partial(_copy_text, shell, dock, form))
        shell.offer(menu, f"Save as {form.name}…", partial(_save_text, shell, dock, form))
    button = dock.findChild(QWidget, "share") or dock
    menu.popup(button.mapToGlobal(button.rect().bottomLeft()))


def _copy_picture(shell: Shell, dock: Dock) -> None:
    QGuiApplication.clipboard().setPixmap(picture_of(dock))
    shell.say(f"Copied {dock.spec.title} as a picture")


def _save_picture(shell: Shell, dock: Dock) -> None:
    # Taken now, since the match may play on while the user picks a folder.
    content = png_bytes(picture_of(dock))
    ask_to_save(shell, f"Save {dock.spec.title} as a picture", f"{dock.spec.id}.png", lambda: content)


def _copy_text(shell: Shell, dock: Dock, form: TextForm) -> None:
    QGuiApplication.clipboard().setText(form.write())
    shell.say(f"Copied {dock.spec.title} as {form.name}")


def _save_text(shell: Shell, dock: Dock, form: TextForm) -> None:
    name = f"{dock.spec.id}.{form.suffix}"
    ask_to_save(shell, f"Save {dock.spec.title} as {form.name}", name, form.write().encode)
