"""The commands for a match that comes from an Unreal project."""

from functools import partial
from pathlib import Path

from debugger.analysis.timeline.subjects import Focus
from debugger.formats.bundled import resources_folder
from debugger.formats.importers import patterns_of
from debugger.views.files.opening import open_path
from debugger.views.frame.actions import Action
from debugger.views.frame.asking import ask_for_file
from debugger.views.project import opening
from debugger.views.shell import Shell

SAMPLE_PROJECT = Path("samples", "Skirmish", "Skirmish.uproject")


def install(shell: Shell) -> None:
    """Add the commands, and the sources that Why names, to a window."""
    workspace = shell.workspace
    opener = partial(open_path, shell)
    ask = partial(
        ask_for_file, shell, "Open an Unreal project", f"Projects ({patterns_of('project')})", opener
    )
    ask_for_table = partial(
        ask_for_file,
        shell,
        "Import an accolade table",
        "Exported tables (*.csv *.json)",
        partial(opening.import_accolades, shell),
    )
    shell.actions.add(
        Action("project.open", "Open an Unreal project…", ask, "File", group=10),
        Action(
            "project.reimport",
            "Import the project again…",
            partial(opening.import_again, shell),
            "File",
            group=25,
            enabled=lambda: workspace.document.origin is not None and workspace.document.observed is None,
        ),
        Action(
            "project.sources",
            "Show what was read from the project…",
            partial(opening.show_sources, shell),
            "File",
            group=25,
            enabled=lambda: workspace.document.origin is not None,
        ),
        Action("project.accolades", "Import an accolade table…", ask_for_table, "File", group=28),
        Action(
            "project.sample",
            "Skirmish (Unreal project)",
            partial(opener, resources_folder() / SAMPLE_PROJECT),
            "File/Samples",
            group=20,
        ),
    )
    shell.why_extras.append(partial(_source_lines, shell))


def _source_lines(shell: Shell, focus: Focus) -> list[str]:
    if shell.workspace.document.origin is None:
        return []
    # Imported on first use, which keeps the launch quick.
    from debugger.analysis.origins import source_lines

    return source_lines(shell.workspace.document, shell.workspace.recording, focus)
