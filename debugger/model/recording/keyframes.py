"""A stage's saved states, from which its state at any cursor is a short run away."""

from bisect import bisect_right
from collections.abc import Callable
from copy import copy
from operator import attrgetter
from typing import Generic

from msgspec.structs import asdict, replace

from debugger.model.basics.work import Work, collector_paused
from debugger.model.engine.stage import S, Stage

_EVENTS_PER_SLICE = 120
_LEAST_SPACING = 120
_LEAST_PACKED = 100
# A seek leaves a state this far behind its target, so that the next steps back are short runs too.
_TRAIL_TICKS = 24


class _Keyframe(Generic[S]):
    """A state with its large containers as tuples, which are smaller and which the collector soon ignores."""

    def __init__(self, state: S) -> None:
        state = state.copy()
        self.tick, self.event_count = state.tick, state.event_count
        self._dicts: dict[str, tuple[tuple[object, ...], ...]] = {}
        self._lists: dict[str, tuple[object, ...]] = {}
        for name, field in asdict(state).items():
            if type(field) is dict and len(field) >= _LEAST_PACKED:
                self._dicts[name] = tuple(field), tuple(field.values())
            elif type(field) is list and len(field) >= _LEAST_PACKED:
                self._lists[name] = tuple(field)
        self._rest: S = replace(state, **dict.fromkeys((*self._dicts, *self._lists)))

    def state(self) -> S:
        dicts = {name: dict(zip(*columns, strict=True)) for name, columns in self._dicts.items()}
        return replace(self._rest, **dicts, **{name: list(items) for name, items in self._lists.items()})


class Keyframes(Generic[S]):
    def __init__(self, restore: Callable[[S], Stage[S]], first: S) -> None:
        self._restore: Callable[[S], Stage[S]] = restore
        self._saved: list[_Keyframe[S]] = [_Keyframe(first)]
        self._recent: list[S] = []
        self._adapt: Callable[[S], S] | None = None

    @property
    def ticks(self) -> list[int]:
        return [keyframe.tick for keyframe in self._saved]

    def adapted(self, restore: Callable[[S], Stage[S]], adapt: Callable[[S], S]) -> "Keyframes[S]":
        """The keyframes of a like run, each made from one of these when a seek needs it."""
        other = copy(self)
        other._restore, other._adapt, other._recent = restore, adapt, []
        return other

    def filling(self, stage: Stage[S], until: int) -> Work[None]:
        """Run the stage. Keyframes are spaced by the state's size, so their memory is linear in events."""
        state = stage.state
        while not stage.run(until, state.event_count + _EVENTS_PER_SLICE):
            if state.event_count - self._saved[-1].event_count >= max(_LEAST_SPACING, state.spacing()):
                self._saved.append(_Keyframe(state))
            yield state.tick / max(1, until)

    def state_at(self, tick: int, event_count: int | None = None) -> S:
        """At the tick's end, or inside it after that many events. It may be shared: never change it."""
        latest = tick if event_count is None else tick - 1
        start = self._nearest(latest)
        if start.tick == tick:
            return start
        stage = self._restore(start)
        with collector_paused():
            if start.tick < tick - _TRAIL_TICKS:
                stage.run(tick - _TRAIL_TICKS)
                start = stage.state.copy()
            if event_count is None:
                stage.run(tick)
            else:
                stage.run_to_event(tick, event_count)
        self._recent = [start, stage.state] if event_count is None else [start]
        return stage.state

    def _nearest(self, latest: int) -> S:
        saved = self._saved[bisect_right(self._saved, latest, key=attrgetter("tick")) - 1]
        for recent in reversed(self._recent):
            if saved.tick <= recent.tick <= latest:
                return recent
        return saved.state() if self._adapt is None else self._adapt(saved.state())
