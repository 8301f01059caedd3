"""How each tag of the tree should look at a cursor, as numbers from 0 to 1 that an animation can ease."""

from collections.abc import Iterable
from typing import NamedTuple

from debugger.analysis.describe import describe_end
from debugger.analysis.timeline.phase_history import PhaseHistory, TagNode, ticks_left
from debugger.model.basics.tags import TagPath, matches, tag_path
from debugger.model.basics.wording import clock
from debugger.model.engine.flow.cancellation import conflict
from debugger.model.engine.flow.events import StartRequested
from debugger.model.engine.flow.state import ActivePhase
from debugger.model.recording.recording import Cursor, Moment, Recording

# A change stays lit for this long in match time, then fades over as long again.
_GLOW_SECONDS = 1.5
_MOST_RUNS_COMPARED = 50


class Blend(NamedTuple):
    active: float = 0.0
    # On the path from an active or starting phase to the root.
    lit: float = 0.0
    glow: float = 0.0
    struck: float = 0.0

    def towards(self, goal: "Blend", step: float) -> "Blend":
        """Each part moved towards the goal's by at most `step`."""
        return Blend(
            *(min(max(wanted, now - step), now + step) for now, wanted in zip(self, goal, strict=True))
        )


class PhaseLook(NamedTuple):
    blend: Blend
    glyph: str
    status: str
    is_warning: bool = False
    # How much of its own timer is left, from 1 down to 0.
    left: float | None = None


class Looks:
    def __init__(self, recording: Recording, moment: Moment, overdue: Iterable[tuple[str, int]] = ()) -> None:
        """`overdue` holds the starts that a log lacks, each with its tick."""
        self._moment = moment
        self._due = {tag_path(tag): tick for tag, tick in overdue if tick <= moment.flow.tick}
        self._rate = recording.match.tick_rate
        self._history = history = recording.derived(PhaseHistory)
        self._active = active = list(moment.flow.active.values())
        self._runs: dict[TagPath, list[ActivePhase]] = {}
        for phase in active:
            self._runs.setdefault(tag_path(phase.tag), []).append(phase)
        starts = history.latest_starts(moment)
        recent = [start for start in starts if self._glow(start.tick)]
        self._kept = {
            tag_path(c.tag) for s in recent for c in history.checks_of(s, moment) if c.verdict != "cancelled"
        }
        begun = {phase.run for phase in active}
        # Where a log went against its rules: what they would have active at the end of this tick.
        self._ruled: set[TagPath] | None = None
        if (ghost := recording.differing_ghost) and moment.cursor.event is None:
            ruled = ghost.moment(Cursor(moment.cursor.tick)).flow.active.values()
            self._ruled = {tag_path(phase.tag) for phase in ruled}
        self._waiting = {tag_path(start.tag) for start in moment.flow.waiting.values()}
        # Only inside a tick can a start be under way.
        inside = moment.cursor.event is not None
        self._starting = [s.tag for s in starts if inside and s.key not in begun and not self._has_ended(s)]

    def of(self, node: TagNode) -> PhaseLook:
        """The tag's look. Where a log went against its rules, it says what they would have done."""
        look = self._as_recorded(node)
        is_running = tag_path(node.tag) in self._runs
        if not is_running and (due := self._overdue_since(node.tag)) is not None:
            status = f"overdue {clock(due // self._rate)}"
            return look._replace(glyph="warning", status=status, is_warning=True)
        if self._ruled is None or is_running == (tag_path(node.tag) in self._ruled):
            return look
        return look._replace(status="rule: cancelled" if is_running else "rule: kept", is_warning=True)

    def _overdue_since(self, tag: str) -> int | None:
        """The tick on which its start was due, unless it has run since."""
        due = self._due.get(tag_path(tag))
        ended = None if due is None else self._history.last_end(tag, self._moment)
        return None if due is None or (ended is not None and ended.tick > due) else due

    def _as_recorded(self, node: TagNode) -> PhaseLook:
        tag = node.tag
        path = tag_path(node.tag)
        lit = float(any(matches(other, tag) for other in (*self._starting, *(p.tag for p in self._active))))
        if path in self._runs:
            return self._running(tag, self._runs[path])
        if any(tag_path(starting) == path for starting in self._starting):
            return PhaseLook(Blend(0, 1, 1, 0), "play", "starting")
        if path in self._waiting:
            return PhaseLook(Blend(0, lit, 1, 0), "clock", "start waiting", is_warning=True)
        ended = self._history.last_end(tag, self._moment)
        if ended is None or (lit and not self._glow(ended.tick)):
            return PhaseLook(Blend(lit=lit), "ring", "through a child" if lit and node.is_phase else "")
        when = "at once" if ended.run in self._history.instant_runs else clock(ended.tick // self._rate)
        cancelled = ended.reason == "cancelled" and not ended.timed_out
        blend = Blend(0, lit, self._glow(ended.tick), float(cancelled))
        if ended.run in self._history.ended_twice:
            return PhaseLook(blend, "warning", f"ended twice {when}", is_warning=True)
        glyph = "cross" if cancelled else "clock" if ended.timed_out else "check"
        return PhaseLook(blend, glyph, f"{describe_end(ended)} {when}")

    def _running(self, tag: str, runs: list[ActivePhase]) -> PhaseLook:
        newest = runs[-1]
        elapsed = self._moment.flow.tick - newest.since
        age = elapsed / self._rate
        glow = self._glow(newest.since)
        left = ticks_left(newest, self._moment)
        parts = self._history.progress(newest, self._moment)
        if left is None:
            parts.append(f"{age:.1f} s" if glow else clock(int(age)))
        status = " · ".join(["started"] * bool(glow) + parts)
        if tag_path(tag) in self._kept and not glow:
            status = f"kept · {status}"
        if len(runs) > 1:
            status = f"{len(runs)} at once · {status}"
        if tag_path(tag) in self._waiting:
            status = f"restart waiting · {status}"
        clashes = any(conflict(tag, other.tag) for other in self._active[:_MOST_RUNS_COMPARED])
        if clashes:
            status = f"conflict · {clock(int(age))}"
        # Finer than a pixel, yet coarse enough that most steps leave the tree as it is.
        share = None if left is None else round(left / (left + elapsed), 3)
        return PhaseLook(Blend(1, 1, glow, 0), "dot", status, clashes, share)

    def _has_ended(self, start: StartRequested) -> bool:
        ended = self._history.last_end(start.tag, self._moment)
        return start.tick < self._moment.flow.tick or (ended is not None and ended.run == start.key)

    def _glow(self, tick: int) -> float:
        return min(1.0, max(0.0, 2 - (self._moment.flow.tick - tick) / self._rate / _GLOW_SECONDS))
