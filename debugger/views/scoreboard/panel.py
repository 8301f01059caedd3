"""Counters, and each team with its score and its players, at the cursor."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from debugger.analysis.describe import short_tag
from debugger.analysis.timeline.phase_history import PhaseHistory
from debugger.analysis.timeline.scoreboard import PlayerStanding, Tallies, TeamStanding, standings
from debugger.analysis.timeline.subjects import EventSubject, PlayerSubject, Subject
from debugger.model.basics.wording import seconds
from debugger.model.engine.flow.conditions import quantity
from debugger.views.kit.panel import Panel
from debugger.views.kit.rows import ROW_HEIGHT, Cell, Column, RowView
from debugger.views.kit.theme import current_theme, team_colour
from debugger.views.kit.widgets import column
from debugger.views.shell import Shell

_COUNTERS = [Column("", 0.5), Column("", 70, "right")]
_PLAYERS = [
    Column("", 0.5),
    Column("", 66, "right"),
    Column("kills", 34, "right"),
    Column("deaths", 48, "right"),
    Column("score", 36, "right"),
]
_MOST_COUNTERS_SHOWN = 6
# A counter stays lit for this long in match time after it has changed.
_LIT_SECONDS = 3


class ScoreLine(NamedTuple):
    cells: list[Cell]
    # What a click on it asks Why about.
    subject: Subject | None = None


class ScoreboardPanel(Panel):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._workspace = workspace = shell.workspace
        self._counter_lines: list[ScoreLine] = []
        self._player_lines: list[ScoreLine] = []
        self.counters = RowView("Counters", _COUNTERS, lambda row: self._counter_lines[row].cells)
        self.counters.row_chosen.connect(lambda row: workspace.select(self._counter_lines[row].subject))
        self.players = RowView("Teams and players", _PLAYERS, lambda row: self._player_lines[row].cells)
        self.players.row_chosen.connect(lambda row: workspace.select(self._player_lines[row].subject))
        self.players.empty_text = "No players yet. Add players and teams under Rules > Players."
        self.setLayout(column(self.counters, self.players, spacing=2))
        self.setContentsMargins(3, 0, 3, 5)
        self.refresh_on(workspace.recording_changed, workspace.cursor_changed, workspace.selection_changed)

    def refresh(self) -> None:
        workspace = self._workspace
        self._counter_lines = [self._counter(name) for name in workspace.recording.match.counters]
        teams = standings(workspace.recording, workspace.moment)
        self._player_lines = [
            line for place, team in enumerate(teams) for line in _team(team, place, len(teams))
        ]
        self.counters.setVisible(bool(self._counter_lines))
        self.counters.setFixedHeight(min(_MOST_COUNTERS_SHOWN, len(self._counter_lines)) * ROW_HEIGHT + 2)
        self._show(self.counters, self._counter_lines, workspace.selection)
        player = workspace.focus.player
        self._show(self.players, self._player_lines, None if player is None else PlayerSubject(player))
        self.set_caption(self._newest_phase())

    def _show(self, view: RowView, lines: list[ScoreLine], subject: Subject | None) -> None:
        """A row that has no subject stays chosen, so that Down can pass it."""
        chosen = view.selected
        if subject is not None or chosen is None or chosen >= len(lines) or lines[chosen].subject is not None:
            chosen = next(
                (row for row, line in enumerate(lines) if subject and line.subject == subject), None
            )
        view.change_rows(len(lines), chosen)

    def _counter(self, name: str) -> ScoreLine:
        recording = self._workspace.recording
        moment = self._workspace.moment
        change = recording.derived(Tallies).last_change(name, moment)
        is_lit = (
            change is not None and moment.flow.tick - change.tick < _LIT_SECONDS * recording.match.tick_rate
        )
        value = f"{quantity(name, recording.match, moment.flow):,}"
        cells = [Cell(name), Cell(value, current_theme().green if is_lit else None, face="mono_bold")]
        return ScoreLine(cells, None if change is None else EventSubject(change.key))

    def _newest_phase(self) -> str:
        recording = self._workspace.recording
        moment = self._workspace.moment
        phase = next(reversed(moment.flow.active.values()), None)
        if phase is None:
            return ""
        return " · ".join(
            [short_tag(recording, phase.tag), *recording.derived(PhaseHistory).progress(phase, moment)]
        )


def _team(team: TeamStanding, place: int, teams: int) -> Iterator[ScoreLine]:
    theme = current_theme()
    if team.name is not None or teams > 1:
        living = sum(not player.is_dead for player in team.players)
        colour = theme.muted if team.name is None else team_colour(team.name, place, theme)
        yield ScoreLine(
            [
                Cell(team.name or "No team", colour, face="bold"),
                Cell(f"{living} alive", colour, face="small"),
                Cell(""),
                Cell(""),
                _score(team.score),
            ]
        )
    yield from map(_player, team.players)


def _player(player: PlayerStanding) -> ScoreLine:
    theme = current_theme()
    state = "dead" if player.back_in is None else f"back in {seconds(math.ceil(player.back_in))}"
    cells = [
        Cell(player.name, theme.muted, "cross")
        if player.is_dead
        else Cell(player.name, None, "dot", theme.green),
        Cell(state if player.is_dead else "", theme.muted, face="small"),
        Cell(f"{player.kills:,}", face="mono"),
        Cell(f"{player.deaths:,}", theme.muted, face="mono"),
        _score(player.score),
    ]
    return ScoreLine(cells, PlayerSubject(player.name))


def _score(score: int | None) -> Cell:
    return Cell("" if score is None else f"{score:,}", face="mono_bold")
