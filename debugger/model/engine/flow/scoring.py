"""Eliminations as score, which the engine leaves to game code."""

from debugger.model.basics.tags import same_tag
from debugger.model.engine.events import SCORE_STEP, Kind, child_key
from debugger.model.engine.flow.context import FlowContext
from debugger.model.engine.flow.events import Scored, ScoresReset
from debugger.model.engine.flow.observers import Observers


class Scorer:
    def __init__(self, context: FlowContext, observers: Observers) -> None:
        self._context = context
        self._observers = observers
        teams = context.rules.scoring.teams
        self._teams = {player: team for team, players in teams.items() for player in players}

    def score(self, player: str, cause: int) -> None:
        context, state = self._context, self._context.state
        counted = state.allows(context.rules.scoring.during)
        team = self._teams.get(player)
        score = state.scores[player] = state.scores.get(player, 0) + counted
        if team is not None:
            score = state.team_scores[team] = state.team_scores.get(team, 0) + counted
        key = context.emit(
            Scored(state.tick, child_key(cause, SCORE_STEP), cause, player, team, score, counted)
        )
        if counted and self._observers.scorers:
            self._observers.notify_score(score, key)


def reset_scores_on(context: FlowContext, started: str, cause: int) -> None:
    trigger = context.rules.scoring.reset_on
    if trigger is not None and same_tag(started, trigger):
        context.state.scores.clear()
        context.state.team_scores.clear()
        context.emit(ScoresReset(context.state.tick, child_key(cause, Kind.SCORE_RESET), cause))
