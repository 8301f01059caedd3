"""Reads a project in a worker, and hands the result to a dialog.

Dialogs are imported on first use, which keeps the launch quick.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from debugger.formats.importers import patterns_of
from debugger.formats.project_choice import ProjectChoice
from debugger.formats.unreal.reading import draft_all, draft_one
from debugger.model.basics.wording import counted
from debugger.model.document.document import Document
from debugger.views.frame.asking import ask_for_file
from debugger.views.shell import Shell
from debugger.workspace.reading import start_reading


def open_project(
    shell: Shell, file: Path, choice: ProjectChoice, confirmed: Callable[[Document], None]
) -> None:
    """Draft every experience, and let the user confirm one."""

    def show(drafts: list[Document]) -> None:
        from debugger.views.project.draft_dialog import DraftDialog

        DraftDialog(shell, file, drafts, choice.experience, confirmed).open()

    start_reading(
        shell.workspace.jobs, file.absolute().parent, partial(draft_all, file, choice.players), show
    )


def import_again(shell: Shell, file: Path | None = None) -> None:
    """Show what has changed in the project. If it has moved, ask where it is."""
    origin = shell.workspace.document.origin
    if origin is None:
        return
    file = file or Path(origin.project)
    if not file.is_file():
        ask_for_file(
            shell,
            f"Where is {file.name} now?",
            f"Projects ({patterns_of('project')})",
            partial(import_again, shell),
        )
        return

    def show(fresh: Document) -> None:
        from debugger.views.project.changes_dialog import ChangesDialog

        # Another match may have been opened meanwhile.
        if shell.workspace.document.origin == origin:
            ChangesDialog(shell, fresh).open()

    read = partial(draft_one, file, ProjectChoice(origin.experience, origin.players))
    start_reading(shell.workspace.jobs, file.absolute().parent, read, show)


def show_sources(shell: Shell) -> None:
    """The report that was confirmed when the open match was drafted."""
    from debugger.views.project.report import SourcesDialog

    if shell.workspace.document.origin is not None:
        SourcesDialog(shell, shell.workspace.document.origin).open()


def import_accolades(shell: Shell, path: Path) -> None:
    """Give the open match the rows of an exported accolade table, in one undo step."""
    from debugger.editing.reimport import with_accolades
    from debugger.formats.unreal.accolades import read_accolade_export

    rows = read_accolade_export(path)
    shell.workspace.edit_match(f"Import {path.name}", with_accolades(shell.workspace.match, rows))
    shell.say(f"Took the names, times and cancel tags of {counted(len(rows), 'accolade')} from {path.name}.")
