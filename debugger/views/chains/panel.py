"""The chain timeline with its sort, filter and follow controls."""

import re

from PySide6.QtWidgets import QLineEdit

from debugger.analysis.timeline.lanes import Lanes
from debugger.model.basics.wording import number
from debugger.views.chains.gestures import InteractiveTimeline
from debugger.views.chains.screen import ScreenStrip
from debugger.views.kit.panel import Panel
from debugger.views.kit.widgets import column, flat_button, flat_choice
from debugger.views.shell import Shell

_ORDERS = ("by team", "by name", "most kills", "most accolades", "latest kill")


class ChainsPanel(Panel):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._workspace = workspace = shell.workspace
        self._revealed: str | None = None
        self._shown_flow: object = None
        self.timeline = InteractiveTimeline(shell)
        self.filter = QLineEdit(placeholderText="Filter players", clearButtonEnabled=True)
        self.filter.setAccessibleName("Filter players")
        self.filter.setFixedSize(116, 20)
        self.order = flat_choice("Sort the lanes", _ORDERS, lambda _: self.request_refresh())
        hint = "Keep the cursor in view"
        self.follow = flat_button(
            "follow", lambda: shell.actions.trigger("view.follow"), hint, checkable=True
        )
        self.header_widgets = [self.filter, self.order, self.follow]
        self.player_screen = ScreenStrip(workspace)
        self.setLayout(column(self.timeline, self.player_screen))
        self.setContentsMargins(3, 0, 3, 5)
        self.refresh_on(workspace.baseline_changed, workspace.cursor_changed)
        workspace.recording_changed.connect(self._on_recording)
        self.refresh_on(workspace.selection_changed, workspace.span.changed, self.filter.textChanged)
        workspace.opened.connect(self.filter.clear)

    def _on_recording(self) -> None:
        if self._workspace.recording.flow is not self._shown_flow:
            self.request_refresh()

    def refresh(self) -> None:
        workspace = self._workspace
        timeline = self.timeline
        self._shown_flow = workspace.recording.flow
        timeline.empty_text = (
            "No player matches the filter."
            if workspace.recording.match.players
            else "No eliminations yet. Right-click here to add one, or open a kill feed. "
            "A Lyra log holds them only after GameplayMessageSubsystem.LogMessages 1."
        )
        self.player_screen.refresh()
        timeline.show_players(self._players())
        if workspace.focus.player != self._revealed:
            self._revealed = workspace.focus.player
            timeline.reveal(self._revealed or "")
        self.follow.setChecked(workspace.span.follow)
        now = workspace.moment.rules.chains.chain_time_limit
        was = workspace.baseline.match.chains.chain_time_limit
        self.set_caption(f"limit {number(now)} s" if now == was else f"dashed: baseline at {number(was)} s")

    def _players(self) -> list[str]:
        words = [word.strip() for word in self.filter.text().casefold().split(",") if word.strip()] or [""]
        players = [
            p for p in self._workspace.recording.match.players if any(w in p.casefold() for w in words)
        ]
        lanes = self._workspace.recording.derived(Lanes)
        order = self.order.currentText()
        if order == "by team":
            teams = self._workspace.recording.match.scoring.teams
            places = {player: place for place, members in enumerate(teams.values()) for player in members}
            players.sort(key=lambda player: places.get(player, len(teams)))
        elif order == "by name":
            players.sort(
                key=lambda player: re.sub(r"\d+", lambda digits: digits[0].zfill(12), player.casefold())
            )
        elif order == "most kills":
            players.sort(key=lambda player: -sum(step.outcome != "self" for step in lanes.steps[player]))
        elif order == "most accolades":
            players.sort(key=lambda player: -sum(lanes.accolade(s) is not None for s in lanes.steps[player]))
        elif order == "latest kill":
            chains = self._workspace.moment.flow.chains
            players.sort(key=lambda player: -chains[player].last_tick if player in chains else 1)
        return players
