"""The Matches panel and the commands that fill it. The panel is imported on first use."""

from functools import partial

from debugger.views.files.opening import ask_to_check_folder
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


def _make_panel(shell: Shell) -> Panel:
    from debugger.views.matches.panel import MatchesPanel

    return MatchesPanel(shell)
