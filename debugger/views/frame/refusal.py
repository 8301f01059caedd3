"""Shows that the open match cannot run, and why, for as long as that is so."""

from PySide6.QtCore import QObject

from debugger.model.basics.errors import InputError
from debugger.views.frame.notices import Choice
from debugger.views.shell import Shell

REFUSAL_TOPIC = "refusal"


class RefusalNotice(QObject):
    """Keeps a notice that cannot be dismissed, and dims the panels that still show an earlier run."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell
        shell.workspace.refusal_changed.connect(self._update)
        shell.workspace.document_changed.connect(self._update)

    def _update(self) -> None:
        workspace = self._shell.workspace
        notices = self._shell.notices
        if workspace.refusal is None:
            if REFUSAL_TOPIC in notices.texts:
                notices.dismiss(REFUSAL_TOPIC)
            self._shell.docks.set_caveat("")
            return
        choices: list[Choice] = [("Undo", workspace.undo.undo)] if workspace.undo.canUndo() else []
        notices.post(self._wording(workspace.refusal), "error", choices, REFUSAL_TOPIC, lasting=True)
        self._shell.docks.set_caveat("Earlier version" if workspace.has_run else "Not run")

    def _wording(self, refusal: InputError) -> str:
        workspace = self._shell.workspace
        if workspace.runner.is_running:
            state = "Running the changed match. Before the change it could not run"
        else:
            state = "This match cannot run"
        if workspace.has_run:
            return (
                f"{state}: {refusal}. Your edits are kept. The timeline and dimmed panels show the last run."
            )
        return f"{state}: {refusal}. You can edit it, and the dimmed panels fill once it runs."
