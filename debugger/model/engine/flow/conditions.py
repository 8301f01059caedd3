"""Whether a condition holds, and the quantities that it compares."""

import operator
from collections.abc import Callable, Iterable
from typing import assert_never

from debugger.model.basics.tags import matches_as
from debugger.model.document.conditions import ALIVE, SCORE, Compare, Operator, PhaseIs, StateCondition
from debugger.model.document.match import Match
from debugger.model.engine.flow.state import FlowState

OPERATORS: dict[Operator, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}


def all_hold(conditions: Iterable[StateCondition], match: Match, state: FlowState) -> bool:
    return all(holds(condition, match, state) for condition in conditions)


def holds(condition: StateCondition, match: Match, state: FlowState) -> bool:
    """Whether the condition is true in this state."""
    match condition:
        case PhaseIs():
            active = state.active.values()
            return (
                any(matches_as(run.tag, condition.tag, condition.match) for run in active) == condition.active
            )
        case Compare():
            left = quantity(condition.left, match, state)
            right = quantity(condition.right, match, state)
            return OPERATORS[condition.op](left, right)
        case _:
            assert_never(condition)


def steps_to_test(condition: StateCondition, match: Match, state: FlowState) -> int:
    """Roughly what testing it costs. It may go through the active phases, or the players and teams."""
    if isinstance(condition, PhaseIs):
        return 2 + len(state.active)
    return 2 + len(match.players) // 10 + len(match.scoring.teams) // 4


def quantity(side: str | float, match: Match, state: FlowState) -> float:
    """The present value of one side of a comparison. Loading has checked its name."""
    if not isinstance(side, str):
        return side
    if side in match.counters:
        return state.counters.get(side, match.counters[side])
    group, _, name = side.partition(".")
    if group == SCORE:
        return score_of(name, match, state)
    players = match.players if side == ALIVE else match.scoring.teams[name]
    return len(players) - sum(map(state.dead.__contains__, players))


def score_of(name: str, match: Match, state: FlowState) -> int:
    """A team's score, or a player's. A player in a team shares the team's."""
    teams = match.scoring.teams
    team = name if name in teams else next((team for team in teams if name in teams[team]), None)
    return state.scores.get(name, 0) if team is None else state.team_scores.get(team, 0)
