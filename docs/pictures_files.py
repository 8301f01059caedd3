"""The pictures of unreal-files.md."""

from PySide6.QtWidgets import QDialog

from debugger.formats.bundled import resources_folder
from debugger.views.files.opening import open_path


def _open(window, name):
    open_path(window.shell, resources_folder() / "samples" / name)
    window.settle()


def log_against_rules(window):
    window.shell.docks.use_layout("QA")
    _open(window, "playtest.log")
    window.shell.actions.trigger("log.first_difference")


def import_tags(window):
    _open(window, "project-tags.ini")
    dialog = next(dialog for dialog in window.findChildren(QDialog) if dialog.isVisible())
    dialog.resize(dialog.width(), 460)
    dialog.toggle(dialog.choice.place_of("GamePhase.CountdownMessage"))
    return dialog


PICTURES = {"log-against-rules": log_against_rules, "import-tags": import_tags}
