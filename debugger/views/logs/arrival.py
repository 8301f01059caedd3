"""How the window meets a log: at its first problem, with room for the panels that have something to show."""

from PySide6.QtCore import QObject, Qt

from debugger.views.logs.state import checking_of, state_of
from debugger.views.shell import Shell

# The share of the window's height that Chain timers takes back once it has lanes.
_CHAINS_SHARE = 0.46
_EMPTY_PIXELS = 150
# A dock under this height is taken to have been shrunk here, perhaps in an earlier launch.
_SHRUNKEN_PIXELS = 230


class Arrival(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell
        self._workspace = shell.workspace
        self._is_waiting = False
        self._is_bare: bool | None = None
        shell.workspace.opened.connect(self._wait_for_problems)
        shell.workspace.recording_changed.connect(self._share_room)
        shell.docks.layout_changed.connect(self._share_room_anew)

    def _wait_for_problems(self) -> None:
        observed = self._workspace.document.observed
        is_log = observed is not None and observed.is_log
        self._is_waiting = is_log and not state_of(self._shell).is_following()
        if is_log:
            self._shell.docks.show_panel("log")
        checking_of(self._shell).changed.connect(self._show_first_problem, Qt.ConnectionType.UniqueConnection)

    def _show_first_problem(self) -> None:
        """Unless the user has put the cursor somewhere, or asked for a time when opening."""
        checking = checking_of(self._shell)
        if not (self._is_waiting and checking.has_looked):
            return
        self._is_waiting = False
        match = self._workspace.match
        is_unmoved = self._workspace.cursor.tick in (0, *map(match.tick_of, match.inputs[:1]))
        first = checking.chosen
        if is_unmoved and first is not None and first.severity != "note":
            self._shell.docks.show_panel("problems")
            checking.choose(first)

    def _share_room_anew(self) -> None:
        self._is_bare = None
        self._share_room()

    def _share_room(self) -> None:
        """Only when the panels gain or lose their content, so that the user's own sizes stay."""
        observed = self._workspace.document.observed
        is_bare = observed is not None and observed.is_log and not self._workspace.match.players
        if is_bare == self._is_bare:
            return
        self._is_bare = is_bare
        window = self._shell.window
        docks = self._shell.docks
        chains = docks.docks["chains"]
        if is_bare and docks.docks["tuning"].is_in_front() and not docks.docks["problems"].isHidden():
            # No slider changes such a log.
            docks.show_panel("problems")
        if chains.isFloating() or not chains.is_in_front():
            return
        if is_bare:
            window.resizeDocks([chains], [_EMPTY_PIXELS], Qt.Orientation.Vertical)
        elif chains.isVisible() and chains.height() < _SHRUNKEN_PIXELS:
            window.resizeDocks([chains], [round(window.height() * _CHAINS_SHARE)], Qt.Orientation.Vertical)
