"""What a feature plugs into. Each folder's `feature.install(shell)` adds its panels, actions and hooks."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QObject, QPoint, QSettings, Signal
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QWidget

from debugger.analysis.timeline.subjects import Focus, Subject, focus_of
from debugger.model.basics.direction import left_to_right
from debugger.model.basics.errors import InputError
from debugger.model.engine.flow.events import Eliminated
from debugger.views.frame.actions import ActionTable
from debugger.views.frame.docks import Docks
from debugger.views.frame.notices import Notices
from debugger.views.kit.theme import DARK, THEMES, palette_of, style_sheet
from debugger.views.kit.widgets import column, menu_text, popup_menu
from debugger.workspace.playback import Playback
from debugger.workspace.tuning import Tuning
from debugger.workspace.workspace import Workspace

Place = Literal["phases", "chains", "pool", "events", "ruler"]
WindowMaker = Callable[[QSettings, Path, tuple[int, int]], "Shell"]
_STATUS_MILLISECONDS = 6000


@dataclass(frozen=True)
class Target:
    """What was right-clicked: the thing, if any, and the tick under the pointer or else the cursor's."""

    place: Place
    tick: int
    focus: Focus


class Shell(QObject):
    # The window is closing, and every guard has agreed.
    closing = Signal()
    files_dropped = Signal(object)

    def __init__(
        self, window: QMainWindow, settings: QSettings, data_folder: Path, open_another: WindowMaker
    ) -> None:
        super().__init__(window)
        self.window = window
        self.settings = settings
        # For recovery files and the error log; it may not exist yet.
        self.data_folder = data_folder
        # Makes a second window, with its own settings, data folder and size.
        self.open_another = open_another
        self.workspace = Workspace(self)
        self.playback = Playback(self.workspace)
        self.tuning = Tuning(self.workspace)
        self.notices = Notices()
        self.top = column(self.notices, spacing=0)
        self.actions = ActionTable(window, self.attempt)
        self.docks = Docks(window, settings)
        # Asked before the open document is replaced or closed; False keeps it.
        self.guards: list[Callable[[], bool]] = []
        self.menu_providers: list[Callable[[QMenu, Target], None]] = []
        # Moves a dragged kill to a tick. All moves of one drag share the gesture object.
        self.drag_kill: Callable[[Eliminated, int, object], None] | None = None
        # Widgets for the foot of the tuning panel, and more sentences for Why.
        self.tuning_extras: list[Callable[[], QWidget]] = []
        self.why_extras: list[Callable[[Focus], list[str]]] = []
        # Run once when a user's window has first been shown; not for screenshots.
        self.on_launch: list[Callable[[], None]] = []
        self.workspace.may_leave = self.may_leave
        self.workspace.jobs.failed.connect(self.refuse)
        self.workspace.opened.connect(lambda: self.notices.dismiss("error"))
        self.workspace.opened.connect(self.docks.pass_over_empty)

    def may_leave(self) -> bool:
        return all(guard() for guard in self.guards)

    def refuse(self, error: InputError) -> None:
        self.notices.post(str(error), "error")

    def attempt(self, run: Callable[[], object]) -> None:
        """Run something that may raise InputError, which the user is shown."""
        try:
            run()
        except InputError as error:
            self.refuse(error)

    def say(self, text: str) -> None:
        """A passing word in the status bar."""
        self.window.statusBar().showMessage(left_to_right(text), _STATUS_MILLISECONDS)

    def context_menu(self, place: Place, subject: Subject | None, tick: int | None = None) -> QMenu:
        workspace = self.workspace
        target = Target(
            place, workspace.cursor.tick if tick is None else tick, focus_of(workspace.recording, subject)
        )
        menu = popup_menu(self.window)
        for provide in self.menu_providers:
            provide(menu, target)
            menu.addSeparator()
        return menu

    def pop_up(self, place: Place, subject: Subject | None, at: QPoint, tick: int | None = None) -> None:
        if subject is not None:
            self.workspace.select(subject)
        menu = self.context_menu(place, subject, tick)
        if menu.isEmpty():
            menu.deleteLater()
        else:
            menu.popup(at)

    def offer(self, menu: QMenu, text: str, run: Callable[[], object]) -> None:
        """Add an entry to a context menu. `run` may raise InputError, which the user is shown."""
        menu.addAction(menu_text(text)).triggered.connect(lambda: self.attempt(run))

    def reduces_motion(self) -> bool:
        return bool(self.settings.value("reduce_motion", False, bool))

    def use_theme(self, name: str) -> None:
        theme = THEMES.get(name, DARK)
        self.settings.setValue("theme", theme.name)
        QApplication.setPalette(palette_of(theme))
        self.window.setStyleSheet(style_sheet(theme))
