"""The editor: its panels, undo, and the commands that rewrite a match, each imported on first use."""

from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING

from debugger.model.document.inputs import EndPhase, StartPhase
from debugger.views.frame.actions import Action
from debugger.views.frame.dock import PanelSpec
from debugger.views.kit.panel import Panel
from debugger.views.kit.widgets import menu_text
from debugger.views.shell import Shell

if TYPE_CHECKING:
    from debugger.views.editor.match_commands import MatchCommands


def install(shell: Shell) -> None:
    shell.docks.add(PanelSpec("rules", "Rules", partial(_rules_panel, shell), "centre_bottom", ("Design",)))
    shell.docks.add(
        PanelSpec("inputs", "Inputs", partial(_inputs_panel, shell), "centre_bottom", ("Design", "QA"))
    )
    _add_undo(shell)
    _add_match_commands(shell, cache(partial(_match_commands, shell)))


def _rules_panel(shell: Shell) -> Panel:
    from debugger.views.editor.rules_panel import RulesPanel

    return RulesPanel(shell)


def _inputs_panel(shell: Shell) -> Panel:
    from debugger.views.editor.inputs_panel import InputsPanel

    return InputsPanel(shell)


def _match_commands(shell: Shell) -> "MatchCommands":
    from debugger.views.editor.match_commands import MatchCommands

    return MatchCommands(shell)


def _add_undo(shell: Shell) -> None:
    stack = shell.workspace.undo
    actions = shell.actions
    actions.add(
        Action("edit.undo", "Undo", stack.undo, "Edit", ("Ctrl+Z",), 10, stack.canUndo),
        Action("edit.redo", "Redo", stack.redo, "Edit", ("Ctrl+Y", "Ctrl+Shift+Z"), 10, stack.canRedo),
    )

    def name_the_steps() -> None:
        actions.qt_action("edit.undo").setText(menu_text(f"Undo {stack.undoText()}".strip()))
        actions.qt_action("edit.redo").setText(menu_text(f"Redo {stack.redoText()}".strip()))

    actions.menu("Edit").aboutToShow.connect(name_the_steps)


def _add_match_commands(shell: Shell, commands: Callable[[], "MatchCommands"]) -> None:
    workspace = shell.workspace
    add = shell.actions.add

    def at_cursor(
        name: str, label: str, run: Callable[[], object], enabled: Callable[[], bool] | None = None
    ) -> None:
        add(Action(f"match.{name}", label, run, "Match/At the cursor", group=60, enabled=enabled))

    def on_phase(name: str, label: str, run: Callable[[str], object]) -> None:
        def has_tag() -> bool:
            return workspace.focus.tag is not None

        add(Action(f"phase.{name}", label, lambda: run(workspace.focus.tag or ""), "Edit", (), 20, has_tag))

    def has_host() -> bool:
        return workspace.focus.host is not None

    def has_traffic() -> bool:
        return not workspace.match.traffic.is_empty

    at_cursor("start_phase", "Start a phase…", lambda: commands().ask_for_phase_input(StartPhase))
    at_cursor("end_phase", "End a phase…", lambda: commands().ask_for_phase_input(EndPhase))
    at_cursor("send", "Send a message…", lambda: commands().inputs.ask_to_send())
    at_cursor("eliminate", "Add an elimination…", lambda: commands().ask_for_elimination())
    at_cursor("wave", "Kill a wave of agents…", lambda: commands().ask_for_wave())
    at_cursor("claim", "Claim the selected host's item", lambda: commands().claim(workspace.focus), has_host)
    at_cursor("flag", "Flag the selected host", lambda: commands().flag(workspace.focus), has_host)
    add(
        Action(
            "match.write_traffic",
            "Turn traffic into inputs",
            lambda: commands().inputs.write_traffic(),
            "Match",
            (),
            60,
            has_traffic,
        ),
        Action("phase.add", "Add a phase…", lambda: commands().ask_to_add_phase(), "Edit", group=20),
    )
    on_phase("rename", "Rename the selected phase…", lambda tag: commands().ask_to_rename(tag))
    on_phase("reparent", "Move the selected phase under…", lambda tag: commands().ask_to_reparent(tag))
    on_phase("delete", "Delete the selected phase", lambda tag: commands().delete_phase(tag))
    shell.menu_providers.append(lambda menu, target: commands().fill_menu(menu, target))
    shell.drag_kill = lambda kill, tick, gesture: commands().inputs.drag_kill(kill, tick, gesture)
