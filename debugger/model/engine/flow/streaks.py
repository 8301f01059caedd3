"""UElimStreakProcessor: eliminations in one life. Time, teams and phases play no part."""

from collections.abc import Collection
from typing import ClassVar

from debugger.model.document.match import Match
from debugger.model.engine.events import Event, Kind, child_key
from debugger.model.engine.flow.events import AccoladeAwarded
from debugger.model.engine.flow.messages import VerbMessage
from debugger.model.engine.flow.processor import Processor


class StreakRose(Event, frozen=True):
    kind: ClassVar[Kind] = Kind.STREAK
    player: str
    count: int


class StreakAwarded(AccoladeAwarded, frozen=True):
    kind: ClassVar[Kind] = Kind.STREAK_ACCOLADE


class StreakEnded(Event, frozen=True):
    kind: ClassVar[Kind] = Kind.STREAK_ENDED
    player: str
    count: int
    # Who eliminated them; None is the world.
    by: str | None


class StreakProcessor(Processor):
    events = (StreakRose, StreakAwarded, StreakEnded)
    state_fields = ("streaks",)

    @staticmethod
    def channels(match: Match) -> Collection[str]:
        return match.streaks.tags.values()

    def on_elimination(self, kill: VerbMessage, cause: int) -> None:
        if kill.instigator is not None and kill.instigator != kill.target:
            self._raise_streak(kill.instigator, kill, cause)
        if kill.target is not None:
            self._end_streak(kill.target, kill.instigator, cause)

    def _raise_streak(self, player: str, kill: VerbMessage, cause: int) -> None:
        state = self._context.state
        count = state.streaks[player] = state.streaks.get(player, 0) + 1
        key = child_key(cause, StreakRose.kind)
        self._context.emit(StreakRose(state.tick, key, cause, player, count))
        if (witness := self._context.witness) is not None:
            if (logged := witness.streak_awards.get(cause)) is not None:
                self._award(StreakAwarded, logged.tag, logged.magnitude, kill, key)
        elif (tag := self._context.rules.streaks.tags.get(count)) is not None:
            self._award(StreakAwarded, tag, count, kill, key)

    def _end_streak(self, player: str, by: str | None, cause: int) -> None:
        state = self._context.state
        count = state.streaks.pop(player, 0)
        if count:
            key = child_key(cause, StreakEnded.kind)
            self._context.emit(StreakEnded(state.tick, key, cause, player, count, by))
