"""The game's state: scores, counters, lives, messages and values that are set."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import assert_never

from debugger.analysis.describe import (
    Spell,
    describe_state,
    short_tag,
)
from debugger.analysis.systems.system import About, Figure, FlowRun, Look, Stops, System
from debugger.model.basics.wording import counted, joined, number, seconds
from debugger.model.document.checks import ConditionBreak
from debugger.model.document.conditions import SCORE, Compare, StateCondition
from debugger.model.document.match import Match
from debugger.model.engine.events import Event, Kind
from debugger.model.engine.flow import events as flow
from debugger.model.engine.flow.conditions import all_hold, quantity
from debugger.model.engine.flow.state import ActivePhase, FlowState
from debugger.model.recording.recording import Moment, Recording

StateEvent = (
    flow.Scored
    | flow.ScoresReset
    | flow.CounterChanged
    | flow.PlayerDied
    | flow.PlayerRespawned
    | flow.MessageSent
    | flow.ValueSet
)
# The events that change what a condition can read.
_CHANGES = (
    flow.PhaseBegan,
    flow.PhaseEnded,
    flow.Scored,
    flow.ScoresReset,
    flow.CounterChanged,
    flow.PlayerDied,
    flow.PlayerRespawned,
)


class StateSystem(System[StateEvent, ConditionBreak]):
    name = "game state"
    events = StateEvent
    main_kinds = (Kind.COUNTER, Kind.MESSAGE, Kind.VALUE_SET)
    breakpoints = ConditionBreak

    def line(self, recording: Recording, event: StateEvent) -> str:
        match event:
            case flow.Scored():
                if event.outcome != "counted":
                    return f"No score for {event.player}"
                return f"{event.team or event.player} has {counted(event.score, 'point')}"
            case flow.ScoresReset():
                return "Scores reset"
            case flow.CounterChanged():
                return f"{event.counter} is {event.new:,}"
            case flow.PlayerDied():
                return f"{event.player} is dead"
            case flow.PlayerRespawned():
                return f"{event.player} respawns"
            case flow.MessageSent():
                return f"Message {event.tag}"
            case flow.ValueSet():
                return f"{event.name} set to {number(event.new, 6)}"
            case _:
                assert_never(event)

    def why(self, recording: Recording, event: StateEvent) -> list[str]:
        match event:
            case flow.Scored():
                return [_scoring(recording, event)]
            case flow.ScoresReset():
                return [
                    f"They reset when {short_tag(recording, recording.match.scoring.reset_on or '')} starts."
                ]
            case flow.CounterChanged():
                return [f"It was {event.old:,}."]
            case flow.PlayerDied():
                return [_death(recording, event)]
            case flow.PlayerRespawned():
                if event.phase is None:
                    return ["Their respawn timer ran out."]
                return [f"All the dead come back when {short_tag(recording, event.phase)} starts."]
            case flow.MessageSent():
                hearers = sum(isinstance(effect, flow.ObserverHeard) for effect in recording.effects(event))
                return [f"{counted(hearers, 'observer')} heard it." if hearers else "No observer heard it."]
            case flow.ValueSet():
                return [f"It was {number(event.old, 6)}, and is {number(event.new, 6)} from here on."]
            case _:
                assert_never(event)

    def look(self, event: StateEvent) -> Look:
        match event:
            case flow.Scored():
                return Look("plus")
            case flow.ScoresReset():
                return Look()
            case flow.CounterChanged():
                return Look("plus", "text")
            case flow.PlayerDied():
                return Look("cross")
            case flow.PlayerRespawned():
                return Look("up")
            case flow.MessageSent():
                return Look("arrow", "blue")
            case flow.ValueSet():
                return Look("sliders", "orange")
            case _:
                assert_never(event)

    def about(self, recording: Recording, event: StateEvent) -> About:
        return (
            About(player=event.player)
            if isinstance(event, flow.Scored | flow.PlayerDied | flow.PlayerRespawned)
            else About()
        )

    def breakpoint_line(self, point: ConditionBreak, spell: Spell) -> str:
        return joined(describe_state(that, spell) for that in point.conditions)

    def stops(self, point: ConditionBreak, recording: Recording) -> Stops:
        onsets = []
        held = all_hold(point.conditions, recording.match, FlowState())
        for _, event, state in state_changes(recording):
            holds = all_hold(point.conditions, recording.match, state)
            if holds and not held:
                onsets.append(event)
            held = holds
        return Stops.at(onsets)

    def player_facts(self, recording: Recording, moment: Moment, player: str) -> Iterator[str]:
        if player in moment.flow.dead:
            yield f"{player} is dead."
        yield f"{player} has {counted(moment.flow.scores.get(player, 0), 'point')}."

    def figures(self, match: Match) -> Iterator[Figure]:
        """Each counter and each team's score, as they stand at the end."""
        for name in match.counters:
            yield Figure(f"counter.{name}", name, partial(_final, name), is_pacing=True)
        for team in match.scoring.teams:
            side = f"{SCORE}.{team}"
            yield Figure(f"score.{team}", side, partial(_final, side), is_pacing=True, is_detail=True)


def _final(side: str, run: FlowRun) -> float:
    return quantity(side, run.match, run.final)


def state_changes(recording: Recording) -> Iterator[tuple[int, Event, FlowState]]:
    """Each event that changes what conditions read, with its place and the state after it.

    The state is one object, which holds only what conditions read.
    """
    state = FlowState()
    for place in recording.flow.are(*_CHANGES).nonzero()[0].tolist():
        match event := recording.flow.events[place]:
            case flow.PhaseBegan():
                state.active[event.run] = ActivePhase(event.run, event.tag, event.tick)
            case flow.PhaseEnded():
                del state.active[event.run]
            case flow.Scored():
                (state.scores if event.team is None else state.team_scores)[event.team or event.player] = (
                    event.score
                )
            case flow.ScoresReset():
                state.scores.clear()
                state.team_scores.clear()
            case flow.CounterChanged():
                state.counters[event.counter] = event.new
            case flow.PlayerDied():
                state.dead[event.player] = None
            case flow.PlayerRespawned():
                del state.dead[event.player]
        yield place, event, state


def describe_values(conditions: Iterable[StateCondition], match: Match, state: FlowState) -> str:
    """Each quantity that the conditions name, as in "Alive.Red is 0 and RedWins is 3"."""
    sides = (side for that in conditions if isinstance(that, Compare) for side in (that.left, that.right))
    names = dict.fromkeys(side for side in sides if isinstance(side, str))
    return joined(f"{name} is {number(quantity(name, match, state))}" for name in names)


def _scoring(recording: Recording, event: flow.Scored) -> str:
    match event.outcome:
        case "outside_phase":
            return f"Kills score only during {short_tag(recording, recording.match.scoring.during or '')}."
        case "team_kill":
            return f"Both are in {event.team}. A team kill scores nothing, but chains and streaks."
        case "counted":
            team = f" for the team {event.team}" if event.team else ""
            return f"{event.player}'s elimination scores{team}, after its accolades and their observers."
        case _:
            assert_never(event.outcome)


def _death(recording: Recording, event: flow.PlayerDied) -> str:
    match = recording.match
    ends = []
    if event.until is not None:
        ends.append(f"for {seconds((event.until - event.tick) / match.tick_rate)}")
    if match.lives.respawn_on is not None:
        ends.append(f"until {short_tag(recording, match.lives.respawn_on)} starts")
    return f"They are dead {', or '.join(ends) or 'for the rest of the match'}."
