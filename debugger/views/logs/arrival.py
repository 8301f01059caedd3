"""How the window meets a log: at its first problem, with room for the panels that have something to show."""

from PySide6.QtCore import QObject, Qt

from debugger.views.files import state as files_state
from debugger.views.logs.state import checking_of, state_of
from debugger.views.shell import Shell

# The share of the window's height that Chain timers or Matches takes back once it needs it.
_TOP_SHARE = 0.46
_EMPTY_PIXELS = 150
_SHORT_LIST_PIXELS = 210
_FEW_MATCHES = 4
# A dock under this height is taken to have been shrunk here, perhaps in an earlier launch.
_SHRUNKEN_PIXELS = 230


class Arrival(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell
        self._workspace = shell.workspace
        self._is_waiting = False
        # Whether the log has no eliminations, and whether Matches is long.
        self._content: tuple[bool, bool] | None = None
        shell.workspace.opened.connect(self._wait_for_problems)
        shell.workspace.recording_changed.connect(self._share_room)
        self._list = files_state.state_of(shell).match_list
        self._list.changed.connect(self._share_room)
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
        self._content = None
        self._share_room()

    def _share_room(self) -> None:
        """Only when the panels gain or lose their content, so that the user's own sizes stay."""
        observed = self._workspace.document.observed
        is_bare = observed is not None and observed.is_log and not self._workspace.match.players
        has_long_list = len(self._list.results) > _FEW_MATCHES
        if (is_bare, has_long_list) == self._content:
            return
        self._content = (is_bare, has_long_list)
        window = self._shell.window
        docks = self._shell.docks
        if is_bare and docks.docks["tuning"].is_in_front() and not docks.docks["problems"].isHidden():
            # No slider changes such a log.
            docks.show_panel("problems")
        # The two are tabs of one place.
        tabs = (docks.docks["matches"], docks.docks["chains"])
        top = next((dock for dock in tabs if dock.is_in_front()), None)
        if top is None or top.isFloating():
            return
        if is_bare and not has_long_list:
            height = _EMPTY_PIXELS if top is docks.docks["chains"] else _SHORT_LIST_PIXELS
            window.resizeDocks([top], [height], Qt.Orientation.Vertical)
        elif top.isVisible() and top.height() < _SHRUNKEN_PIXELS:
            window.resizeDocks([top], [round(window.height() * _TOP_SHARE)], Qt.Orientation.Vertical)
