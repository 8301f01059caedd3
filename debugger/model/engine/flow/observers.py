"""Observers: who hears what, and when their actions run."""

from debugger.model.basics.tags import TagPath, matches_as, tag_path
from debugger.model.document.flow_rules import EndReason, Observer, Trigger
from debugger.model.engine.events import Kind, child_key
from debugger.model.engine.flow.context import FlowContext, Perform
from debugger.model.engine.flow.events import ObserverHeard, TimerFired
from debugger.model.engine.flow.state import Timer
from debugger.model.engine.flow.timers import set_timer


def hears(observer: Observer, when: Trigger, tag: str, reason: EndReason | None = None) -> bool:
    return (
        observer.when == when
        and observer.tag is not None
        and matches_as(tag, observer.tag, observer.match)
        and observer.reason in (None, reason)
    )


class Observers:
    def __init__(self, context: FlowContext, perform: Perform) -> None:
        self._context = context
        self._perform = perform
        self._hearing: dict[tuple[Trigger, str, EndReason | None], list[int]] = {}
        self._by_path: dict[TagPath, list[int]] = {}
        for place, observer in enumerate(context.rules.observers):
            self._by_path.setdefault(tag_path(observer.tag or ""), []).append(place)
        self.scorers = [place for place, o in enumerate(context.rules.observers) if o.when == "score"]

    def notify(
        self, when: Trigger, tag: str, cause: int, reason: EndReason | None = None, run: int | None = None
    ) -> None:
        places = self._hearing.get((when, tag, reason))
        if places is None:
            path, observers = tag_path(tag), self._context.rules.observers
            near = (place for depth in range(len(path)) for place in self._by_path.get(path[: depth + 1], ()))
            places = sorted(place for place in near if hears(observers[place], when, tag, reason))
            self._hearing[when, tag, reason] = places
        for place in places:
            self._fire(place, cause, run, None if run is None else tag)
            if self._context.is_spent:
                break

    def notify_score(self, score: int, cause: int) -> None:
        state, observers = self._context.state, self._context.rules.observers
        for place in self.scorers:
            if place not in state.spent_observers and score >= (observers[place].count or 0):
                state.spent_observers = {**state.spent_observers, place: state.tick}
                self._fire(place, cause, None, None)

    def timer_fired(self, timer: Timer, place: int) -> None:
        context, state = self._context, self._context.state
        observer = context.rules.observers[place]
        outlived = timer.run is not None and timer.run not in state.active
        skipped = not state.allows(observer.during)
        key = child_key(timer.key, Kind.TIMER_FIRED)
        context.emit(
            TimerFired(state.tick, key, timer.key, timer.tag, place, timer.set_at, outlived, skipped)
        )
        if not skipped and context.spend(key):
            self._perform(observer.do, child_key(key, Kind.START), key)

    def _fire(self, place: int, cause: int, run: int | None, tag: str | None) -> None:
        context, state = self._context, self._context.state
        observer = context.rules.observers[place]
        key = child_key(cause, Kind.OBSERVER + 64 * place)
        if observer.after == 0 and not state.allows(observer.during):
            context.emit(ObserverHeard(state.tick, key, cause, place, "skipped"))
        elif not context.spend(cause):
            return
        elif observer.after > 0:
            context.emit(ObserverHeard(state.tick, key, cause, place, "delayed"))
            set_timer(context, observer.after, key, run, tag, place)
        else:
            context.emit(ObserverHeard(state.tick, key, cause, place, "ran"))
            self._perform(observer.do, child_key(key, Kind.START), key)
