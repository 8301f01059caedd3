"""The View menu, with its layouts, panels, theme and motion, and the Help menu."""

from functools import partial

from PySide6.QtCore import Qt, qVersion
from PySide6.QtWidgets import QMessageBox, QWidget

from debugger.version import __version__
from debugger.views.frame.actions import Action
from debugger.views.frame.dock import LAYOUTS
from debugger.views.frame.refusal import RefusalNotice
from debugger.views.frame.sharing import add_sharing, focused_dock
from debugger.views.frame.welcome import OPEN_YOUR_OWN
from debugger.views.kit.theme import THEMES, current_theme
from debugger.views.kit.widgets import flat_button, row
from debugger.views.shell import Shell


def install(shell: Shell) -> None:
    docks = shell.docks
    add = shell.actions.add
    for place, name in enumerate(LAYOUTS, 1):
        use = partial(_switch_layout, shell, name)
        in_use = partial(_is_layout, shell, name)
        add(Action(f"layout.{name}", f"{name} layout", use, "View", (f"Ctrl+{place}",), 10, checked=in_use))
    add(Action("layout.reset", "Reset this layout", docks.reset, "View", group=10))
    for name, dock in sorted(docks.docks.items(), key=lambda item: item[1].spec.title):
        show = partial(docks.focus_panel, name)
        add(Action(f"panel.{name}", f"Show {dock.spec.title}", show, "View/Panels", group=20))
    for name in THEMES:
        use = partial(shell.use_theme, name)
        in_use = partial(_is_theme, name)
        add(Action(f"theme.{name}", f"{name.title()} theme", use, "View", group=80, checked=in_use))
    add(
        Action(
            "view.motion",
            "Reduce motion",
            lambda: shell.settings.setValue("reduce_motion", not shell.reduces_motion()),
            "View",
            group=80,
            checked=shell.reduces_motion,
        ),
        Action("file.quit", "Quit", shell.window.close, "File", ("Ctrl+Q",), 99),
    )
    add(
        Action("help.manual", "Manual", partial(_show_manual, shell), "Help", ("Ctrl+F1",), 10),
        Action("help.palette", "Command palette…", partial(_show_commands, shell), "Help", ("Ctrl+K",), 10),
        Action("help.shortcuts", "Keyboard shortcuts", partial(_show_shortcuts, shell), "Help", ("F1",), 10),
        Action("help.about", "About Matchscope", partial(_show_about, shell), "Help", group=90),
    )
    add(
        Action(
            "view.enlarge",
            "Enlarge the focused panel, or put it back",
            lambda: docks.toggle_enlarged(focused_dock(shell).spec.id),
            "View",
            ("Ctrl+Shift+E",),
            20,
        )
    )
    add_sharing(shell)
    _add_corner_buttons(shell)
    RefusalNotice(shell)


def _show_commands(shell: Shell) -> None:
    from debugger.views.frame.palette import show_commands

    show_commands(shell)


def _show_shortcuts(shell: Shell) -> None:
    from debugger.views.frame.palette import show_shortcuts

    show_shortcuts(shell)


def _show_manual(shell: Shell) -> None:
    from debugger.views.frame.manual import show_manual

    show_manual(shell.window)


def _show_about(shell: Shell) -> None:
    text = (
        f"Matchscope {__version__}\n\nA debugger and editor for Unreal match rules: game phases, elimination "
        f"chains and pooled loot.\n\nQt {qVersion()}. Settings and recovery files are in {shell.data_folder}"
    )
    box = QMessageBox(QMessageBox.Icon.NoIcon, "About Matchscope", text, parent=shell.window)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def _is_layout(shell: Shell, name: str) -> bool:
    return shell.docks.layout == name


def _is_theme(name: str) -> bool:
    return current_theme().name == name


def _switch_layout(shell: Shell, name: str) -> None:
    shell.docks.use_layout(name)
    # In a match that is still empty, no tab has more to show than another.
    if shell.workspace.match.inputs:
        shell.docks.pass_over_empty()


def _add_corner_buttons(shell: Shell) -> None:
    use = partial(_switch_layout, shell)
    buttons = {
        name: flat_button(name, partial(use, name), f"{name} layout", checkable=True) for name in LAYOUTS
    }
    corner = QWidget(shell.window.menuBar())
    own_files = flat_button(
        OPEN_YOUR_OWN, partial(shell.actions.trigger, "file.open"), "Open a .uproject, log or table (Ctrl+O)"
    )
    parts = row(own_files, *buttons.values(), spacing=2)
    parts.insertSpacing(1, 24)
    corner.setLayout(parts)
    corner.setContentsMargins(0, 2, 4, 0)
    shell.window.menuBar().setCornerWidget(corner, Qt.Corner.TopRightCorner)

    def show_choice() -> None:
        for name, button in buttons.items():
            button.setChecked(name == shell.docks.layout)

    shell.docks.layout_changed.connect(show_choice)
