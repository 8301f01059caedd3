"""The picture of projects.md."""

from PySide6.QtWidgets import QDialog


def project_draft(window):
    window.shell.actions.trigger("project.sample")
    window.settle()
    dialog = next(dialog for dialog in window.findChildren(QDialog) if dialog.isVisible())
    dialog.resize(1240, 760)
    return dialog


PICTURES = {"project-draft": project_draft}
