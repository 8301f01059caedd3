"""The File menu: starting, opening, saving, recovering and exporting."""

from functools import partial
from typing import Literal, assert_never

from debugger.formats.bundled import resources_folder
from debugger.views.files import opening
from debugger.views.files.saving import Saving
from debugger.views.files.starting import RecentFiles, RecoveryOffers, add_new_actions
from debugger.views.files.state import FilesState
from debugger.views.frame.actions import Action
from debugger.views.shell import Shell
from debugger.workspace.disk import DiskFile

Export = Literal["changes", "tags", "events", "statistics"]
_SAMPLE_KINDS = {".json": ("", 10), ".log": (" (log)", 20), ".csv": (" (table)", 20), ".ini": (" (tags)", 20)}


def install(shell: Shell) -> None:
    """Add the commands, and the guards of unsaved work, to a window."""
    state = FilesState(shell)
    shell.actions.add(
        Action("file.open", "Open…", partial(opening.ask_to_open, shell), "File", ("Ctrl+O",), 10),
        Action(
            "file.open_under_rules",
            "Open data under these rules…",
            partial(opening.ask_to_open, shell, True),
            "File",
            ("Ctrl+Shift+O",),
            20,
        ),
        Action(
            "file.apply_rules",
            "Apply the rules of a match file…",
            partial(opening.ask_for_rules, shell),
            "File",
            group=20,
        ),
    )
    for name, label in (("file", "From a file…"), ("project", "From a project folder…")):
        ask = partial(opening.ask_for_tags, shell, name == "project")
        shell.actions.add(Action(f"tags.{name}", label, ask, "File/Import tags", group=28))
    _add_exports(shell)
    _add_samples(shell)
    disk = DiskFile(shell.workspace)
    add_new_actions(shell)
    RecentFiles(shell, disk)
    Saving(shell, disk)
    RecoveryOffers(shell, disk)
    shell.files_dropped.connect(partial(opening.open_dropped, shell))
    shell.why_extras.append(state.declaration_lines)


def _add_exports(shell: Shell) -> None:
    labels: dict[Export, str] = {
        "changes": "Change list as CSV…",
        "tags": "Tags as ini…",
        "events": "Events as CSV…",
        "statistics": "Statistics as CSV…",
    }
    for name, label in labels.items():
        shell.actions.add(
            Action(f"export.{name}", label, partial(_export, shell, name), "File/Export", group=40)
        )


def _export(shell: Shell, what: Export) -> None:
    # Imported on first use, which keeps the launch quick.
    from debugger.views.files import exporting

    match what:
        case "changes":
            exporting.export_changes(shell)
        case "tags":
            exporting.export_tags(shell)
        case "events":
            exporting.export_events(shell)
        case "statistics":
            exporting.export_statistics(shell)
        case _:
            assert_never(what)


def _add_samples(shell: Shell) -> None:
    for path in sorted((resources_folder() / "samples").iterdir()):
        if path.suffix in _SAMPLE_KINDS:
            name = path.name.partition(".")[0]
            kind, group = _SAMPLE_KINDS[path.suffix]
            label = name.replace("bug-", "bug: ").replace("-", " ").capitalize() + kind
            run = partial(opening.open_path, shell, path)
            shell.actions.menu("File/Samples", 12)
            shell.actions.add(Action(f"sample.{name}", label, run, "File/Samples", group=group))
