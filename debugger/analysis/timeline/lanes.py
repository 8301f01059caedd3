"""Each player's eliminations as the chain processor saw them."""

from bisect import bisect_left, bisect_right
from operator import attrgetter, itemgetter

from debugger.model.basics.passes import Indexing, Passes
from debugger.model.basics.ticks import exact
from debugger.model.document.tunables import CHAIN_TIME_LIMIT
from debugger.model.engine.flow.chains import ChainAwarded, ChainStepped
from debugger.model.engine.flow.events import ValueSet
from debugger.model.engine.flow.messages import VerbMessage
from debugger.model.recording.recording import Recording, reads_flow_only

_tick = attrgetter("tick")
# A broken chain is a near miss when it is late by at most this share of the limit.
NEAR_MISS_SHARE = 0.25


class _StepsByPlayer(dict[str, list[ChainStepped]]):
    def __copy__(self) -> "_StepsByPlayer":
        return _StepsByPlayer({player: steps.copy() for player, steps in self.items()})


_DEALING = Passes[ChainStepped, _StepsByPlayer, None]()
_AWARDS = Indexing[ChainAwarded, int | None, VerbMessage]()


@reads_flow_only
class Lanes:
    def __init__(self, recording: Recording) -> None:
        """Use `recording.derived(Lanes)`."""
        self.rate = recording.match.tick_rate
        awards = recording.flow.events_of(ChainAwarded)
        self._awards = _AWARDS.of(awards, lambda part: {award.cause: award.message for award in part})
        self.steps = _steps_by_player(recording)
        changes = recording.flow_events(ValueSet)
        self._limit_changes = [
            (change.tick, change.new) for change in changes if change.name == CHAIN_TIME_LIMIT
        ]
        self._highest_set = max((limit for _, limit in self._limit_changes), default=0)

    def between(self, player: str, first: float, last: float) -> list[ChainStepped]:
        steps = self.steps.get(player, [])
        return steps[bisect_left(steps, first, key=_tick) : bisect_right(steps, last, key=_tick)]

    def showing(self, player: str, first: float, last: float) -> list[ChainStepped]:
        """The steps in a range and the one before it, whose window may reach in."""
        steps = self.steps.get(player, [])
        return steps[max(0, bisect_left(steps, first, key=_tick) - 1) : bisect_right(steps, last, key=_tick)]

    def twin(self, step: ChainStepped) -> ChainStepped | None:
        """This recording's step for the same elimination as another recording's."""
        return next(
            (s for s in self.between(step.player or "", step.tick, step.tick) if s.key == step.key), None
        )

    def accolade(self, step: ChainStepped) -> str | None:
        """The chain accolade that the step earned."""
        return self._awards[step.key].verb if step.key in self._awards else None

    def length(self, step: ChainStepped) -> int:
        """The chain's length after the step: as awarded, since a game may count otherwise than the rules."""
        return self._awards[step.key].magnitude if step.key in self._awards else step.counter

    def window_end(self, step: ChainStepped) -> float:
        """When the time for the next elimination runs out, allowing for a limit set in the meantime."""
        if not step.counter or step.tick == 0:
            return step.tick
        end = step.tick + step.limit * self.rate
        changes = self._limit_changes
        for place in range(bisect_left(changes, step.tick, key=itemgetter(0)), len(changes)):
            tick, limit = changes[place]
            if tick <= end:
                end = max(tick, step.tick + limit * self.rate)
            elif tick > step.tick + self._highest_set * self.rate:
                break
            elif tick <= step.tick + limit * self.rate and not self._is_followed(step, tick):
                # The processor keeps no timer, so a higher limit reopens a window that had closed.
                end = step.tick + limit * self.rate
        return end

    def near_miss(self, step: ChainStepped) -> float | None:
        """How many seconds late it was, if only a little."""
        if step.outcome != "broken" or (step.gap or 0) > step.limit * self.rate * (1 + NEAR_MISS_SHARE):
            return None
        return lateness(step, self.rate)

    def _is_followed(self, step: ChainStepped, before: int) -> bool:
        return any(later.counter for later in self.between(step.player or "", step.tick + 1, before - 1))


def _steps_by_player(recording: Recording) -> dict[str, list[ChainStepped]]:
    players = recording.match.players
    empty = _StepsByPlayer({player: [] for player in players})
    dealing = _DEALING.over(recording.flow.events_of(ChainStepped), empty, players)
    steps = dealing.state
    for part in dealing.slices():
        for step in part:
            if step.player is not None:
                steps[step.player].append(step)
    return steps


def lateness(step: ChainStepped, rate: int) -> float:
    """By how many seconds the step's gap is over the limit."""
    return float(((step.gap or 0) - exact(step.limit) * rate) / rate)
