"""The Matches panel and the commands that fill it. The panel is imported on first use."""

from functools import partial
from pathlib import Path

from debugger.model.document.document import Document
from debugger.views.files.opening import ask_to_check_folder, open_listed
from debugger.views.files.state import state_of
from debugger.views.frame.actions import Action
from debugger.views.frame.dock import PanelSpec
from debugger.views.kit.panel import Panel
from debugger.views.shell import Shell


def install(shell: Shell) -> None:
    """The panel is in no layout until there is something to list."""

    def has_no_list() -> bool:
        return not state_of(shell).match_list.places

    shell.docks.add(
        PanelSpec("matches", "Matches", partial(_make_panel, shell), "centre_top", (), is_empty=has_no_list)
    )
    open_folder = partial(ask_to_check_folder, shell)
    shell.actions.add(Action("file.open_folder", "Open a folder of logs…", open_folder, "File", group=10))
    shell.docks.layout_changed.connect(partial(_keep_list, shell))
    state_of(shell).match_list.changed.connect(partial(_open_first, shell))


def _keep_list(shell: Shell) -> None:
    """Someone who turns to the QA layout with a folder open still wants its list."""
    if shell.docks.layout == "QA" and state_of(shell).match_list.places:
        shell.docks.show_panel("matches")


def _open_first(shell: Shell) -> None:
    """An empty window would say "No problems" beside the list's faults, so it opens the gravest."""
    listed = state_of(shell).match_list
    workspace = shell.workspace
    is_blank = not workspace.source and workspace.document == Document()
    if not (listed.is_complete and is_blank) or listed.found or listed.shown is not None:
        return
    # Not at the top, since the finders would slow every launch.
    from debugger.analysis.checks.batch import groups_of

    faulty = (result for group in groups_of(listed.results) for result in group.matches)
    first = next((result for result in (*faulty, *listed.results) if not result.refusal), None)
    if first is not None:
        shell.attempt(partial(open_listed, shell, Path(first.file), first.number))


def _make_panel(shell: Shell) -> Panel:
    from debugger.views.matches.panel import MatchesPanel

    return MatchesPanel(shell)
