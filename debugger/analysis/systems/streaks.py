"""Streaks: eliminations in one life."""

from collections.abc import Iterable, Iterator
from typing import assert_never

from debugger.analysis.describe import (
    Spell,
    accolade_name,
)
from debugger.analysis.systems.accolades import award_figures, award_line
from debugger.analysis.systems.system import About, Figure, LaneMark, Look, Stops, System
from debugger.model.basics.wording import counted
from debugger.model.document.checks import StreakBreak
from debugger.model.document.match import Match
from debugger.model.engine.events import Kind
from debugger.model.engine.flow.streaks import StreakAwarded, StreakEnded, StreakRose
from debugger.model.recording.recording import Moment, Recording

StreakEvent = StreakRose | StreakAwarded | StreakEnded


class StreakSystem(System[StreakEvent, StreakBreak]):
    name = "streaks"
    events = StreakEvent
    main_kinds = (Kind.STREAK_ACCOLADE,)
    breakpoints = StreakBreak

    def line(self, recording: Recording, event: StreakEvent) -> str:
        match event:
            case StreakRose():
                return f"{event.player}'s streak is {event.count}"
            case StreakAwarded():
                return award_line(recording, event)
            case StreakEnded():
                return f"{event.player}'s streak of {event.count} ends"
            case _:
                assert_never(event)

    def why(self, recording: Recording, event: StreakEvent) -> list[str]:
        match event:
            case StreakRose():
                return _rise(recording, event.player, event.count)
            case StreakAwarded(message=message):
                return _rise(recording, message.instigator or "", message.magnitude)
            case StreakEnded():
                by = "themselves" if event.by == event.player else event.by or "the world"
                return [f"{event.player} was eliminated by {by}. Any death returns a streak to 0."]
            case _:
                assert_never(event)

    def look(self, event: StreakEvent) -> Look:
        match event:
            case StreakRose():
                return Look("up")
            case StreakAwarded():
                return Look("star", "pink")
            case StreakEnded():
                return Look("cross")
            case _:
                assert_never(event)

    def about(self, recording: Recording, event: StreakEvent) -> About:
        return About(player=event.message.instigator if isinstance(event, StreakAwarded) else event.player)

    def breakpoint_line(self, point: StreakBreak, spell: Spell) -> str:
        length = f" of {point.at_least:,} or more" if point.at_least > 1 else ""
        return f"{point.player or 'Anyone'}'s streak{length} ends"

    def stops(self, point: StreakBreak, recording: Recording) -> Stops:
        ends = recording.flow_events(StreakEnded)
        return Stops.at(
            end for end in ends if end.count >= point.at_least and point.player in (None, end.player)
        )

    def lane_marks(self, recording: Recording) -> Iterator[LaneMark]:
        """Each accolade, and the end of each streak that earned one."""
        shortest = min(recording.match.streaks.tags, default=0)
        events: list[StreakAwarded | StreakEnded] = recording.flow_events(StreakAwarded, StreakEnded)
        for event in events:
            if isinstance(event, StreakAwarded):
                text = f"streak {event.message.magnitude}"
                yield LaneMark(event, event.message.instigator or "", text, self.look(event))
            elif event.count >= shortest:
                yield LaneMark(event, event.player, f"streak over at {event.count}", self.look(event))

    def player_facts(self, recording: Recording, moment: Moment, player: str) -> Iterator[str]:
        if recording.match.streaks.tags:
            count = moment.flow.streaks.get(player, 0)
            yield f"Their streak is {count}. {_next_award(recording, count)}"

    def figures(self, match: Match) -> Iterable[Figure]:
        return award_figures(match, match.streaks.tags, StreakAwarded, "streak")


def _rise(recording: Recording, player: str, count: int) -> list[str]:
    tag = recording.match.streaks.tags.get(count)
    return [
        f"{player} has {counted(count, 'elimination')} in this life. Time, teams and phases play no part.",
        _next_award(recording, count) if tag is None else f"That awards {accolade_name(recording, tag)}.",
    ]


def _next_award(recording: Recording, count: int) -> str:
    tags = recording.match.streaks.tags
    goal = min((key for key in tags if key > count), default=None)
    if goal is None:
        return "No longer streak has an accolade."
    return f"{accolade_name(recording, tags[goal])} needs {goal - count} more."
