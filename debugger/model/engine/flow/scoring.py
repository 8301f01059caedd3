"""Scores and counters, which the engine leaves to game code."""

from debugger.model.basics.tags import same_tag
from debugger.model.document.inputs import ChangeCounter
from debugger.model.engine.events import Kind, child_key
from debugger.model.engine.flow.context import FlowContext
from debugger.model.engine.flow.events import CounterChanged, Scored, ScoreOutcome, ScoresReset
from debugger.model.engine.flow.observers import Observers


class Scorer:
    def __init__(self, context: FlowContext, observers: Observers) -> None:
        self._context = context
        self._observers = observers
        teams = context.rules.scoring.teams
        self._teams = {player: team for team, players in teams.items() for player in players}

    def score(self, player: str, target: str | None, cause: int) -> None:
        context = self._context
        state = context.state
        rules = context.rules.scoring
        team = self._teams.get(player)
        outcome: ScoreOutcome = "counted"
        if not context.active.allows(rules.during):
            outcome = "outside_phase"
        elif team is not None and not rules.team_kills and team == self._teams.get(target or ""):
            outcome = "team_kill"
        points = int(outcome == "counted")
        score = state.scores[player] = state.scores.get(player, 0) + points
        if team is not None:
            score = state.team_scores[team] = state.team_scores.get(team, 0) + points
        key = child_key(cause, Scored.kind)
        context.emit(Scored(state.tick, key, cause, player, team, score, outcome))
        if points and self._observers.scorers:
            self._observers.notify_score(score, key)


def reset_scores_on(context: FlowContext, started: str, cause: int) -> None:
    """Clear the scores, if the rules say so for the phase that has started."""
    trigger = context.rules.scoring.reset_on
    if trigger is not None and same_tag(started, trigger):
        context.state.scores.clear()
        context.state.team_scores.clear()
        context.emit(ScoresReset(context.state.tick, child_key(cause, Kind.SCORE_RESET), cause))


def change_counter(context: FlowContext, change: ChangeCounter, key: int, cause: int | None) -> None:
    """Add to a counter or set it."""
    state = context.state
    old = state.counters.get(change.counter, context.rules.counters[change.counter])
    new = state.counters[change.counter] = old + change.add if change.to is None else change.to
    context.emit(CounterChanged(state.tick, key, cause, change.counter, old, new))
