"""Pairs a world's Beginning, Ending and Ended lines into runs, and turns them into inputs."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import islice

from debugger.formats.logs.lines import PhaseLine
from debugger.formats.logs.scanner import Entry
from debugger.model.basics.tags import TagPath, same_tag, tag_path
from debugger.model.document.flow_rules import Phase, PhaseRule, Sequencing
from debugger.model.document.inputs import EndPhase, Input, Nested, StartPhase
from debugger.model.document.observed import LoggedPhase, share_frame
from debugger.model.engine.flow.cancellation import cancels

# Deeper starts join this level, so that the match file stays within its own nesting limit.
_DEEPEST = 8
_LOOKAHEAD = 200


@dataclass(eq=False)
class Run:
    entry: Entry
    tag: str
    inside: Run | None = None
    cancelled_by: list[Run] = field(default_factory=list)
    ended: Entry | None = None
    was_cancelled: bool = False
    ended_again: Entry | None = None
    ended_again_by: Run | None = None
    # As a start: the phase that it cancelled last, and what was done from inside its cancellations.
    cancelling: str | None = None
    nested: list[tuple[str, Run | Entry]] = field(default_factory=list)


class LoggedRuns:
    def __init__(self, entries: list[Entry], rule: PhaseRule) -> None:
        self.runs: list[Run] = []
        # Lines about a phase whose Beginning is not in the log.
        self.strays: list[int] = []
        self._entries = entries
        self._rule = rule
        self._roots: list[Run | Entry] = []
        self._active: dict[TagPath, list[Run]] = {}
        self._last_ended: dict[TagPath, Run] = {}
        # The starts that may still be cancelling, outermost first.
        self._open: list[Run] = []
        self._follows_cancellation = False
        self._passed = 0

    def take(self, place: int) -> None:
        """Read the phase line at `place`; call this for each in turn."""
        entry = self._entries[place]
        assert isinstance(entry.says, PhaseLine)
        self._pass_to(place + 1)
        follows = self._follows_cancellation
        self._follows_cancellation = False
        if entry.says.verb == "beginning":
            self._begin(entry, entry.says.tag, place, follows)
        elif entry.says.verb == "ending":
            self._cancel(entry, entry.says.tag)
        else:
            self._end(entry, entry.says.tag)

    def finish_cut_start(self, has_crashed: bool) -> int | None:
        """If the log stops in the middle of a start, take its rest to follow the rule, and give its line.

        Without a crash, only a last Ending proves a cut: in a log filtered to its phase lines, a last
        Beginning may be the very fault.
        """
        self._pass_to(len(self._entries))
        if not self._open:
            return None
        last = self._entries[-1]
        if not (has_crashed or (isinstance(last.says, PhaseLine) and last.says.verb == "ending")):
            return None
        start = self._open[-1]
        runs = (run for runs in self._active.values() for run in runs if run not in self._open)
        due = [run for run in runs if cancels(self._rule, run.tag, start.tag)]
        for run in due:
            run.cancelled_by = [*(other for other in run.cancelled_by if other is not start), start]
            run.ended = last
            run.was_cancelled = True
        return start.entry.line if due else None

    def declared(self) -> tuple[Phase, ...]:
        stubborn = self._stubborn()
        spellings: dict[TagPath, str] = {}
        for run in self.runs:
            spellings.setdefault(tag_path(run.tag), run.tag)
        return tuple(Phase(tag, cancellable=path not in stubborn) for path, tag in spellings.items())

    def sequencing(self) -> Sequencing:
        """Lyra makes a start wait for the one under way, so a start inside another shows a fork."""
        return "simple" if any(run.inside for run in self.runs) else "lyra"

    def inputs(self, seconds: dict[int, float]) -> list[Input]:
        """`seconds` is the time of each line."""
        stubborn = self._stubborn()
        # The model cannot cancel any run of such a phase, so those that the game did cancel are ended.
        ends = [r.ended for r in self.runs if r.ended and r.was_cancelled and tag_path(r.tag) in stubborn]
        return [_action(root, seconds) for root in (*self._roots, *ends)]

    def logged(self, seconds: dict[int, float]) -> tuple[LoggedPhase, ...]:
        return tuple(
            LoggedPhase(
                run.entry.line,
                seconds[run.entry.line],
                run.tag,
                run.inside.entry.line if run.inside else None,
                tuple(start.entry.line for start in run.cancelled_by),
                run.ended.line if run.ended else None,
                seconds[run.ended.line] if run.ended else None,
                run.entry.frame,
                run.ended.frame if run.ended else None,
                run.ended_again.line if run.ended_again else None,
                seconds[run.ended_again.line] if run.ended_again else None,
                run.ended_again_by.entry.line if run.ended_again_by else None,
            )
            for run in self.runs
        )

    def _pass_to(self, end: int) -> None:
        """Any entry of a later frame shows that the open starts are over."""
        if self._open:
            later = (self._entries[place] for place in range(self._passed, end))
            if not all(_may_share_frame(self._open[0].entry, entry) for entry in later):
                self._open.clear()
        self._passed = end

    def _stubborn(self) -> set[TagPath]:
        """Phases with an Ending and no Ended. If that is the log's last entry, the Ended may yet come."""
        last = self._entries[-1].says if self._entries else None
        awaited = last.tag if isinstance(last, PhaseLine) and last.verb == "ending" else ""
        return {
            tag_path(run.tag)
            for run in self.runs
            if len(run.cancelled_by) > (run.was_cancelled or same_tag(run.tag, awaited))
        }

    def _begin(self, entry: Entry, tag: str, place: int, follows_cancellation: bool) -> None:
        run = Run(entry, tag)
        ends = self._ended_by(place)
        while self._open:
            outer = self._open[-1]
            # A start that waited, as in stock Lyra, follows all of the outer one's cancellations, and
            # meets its phase. So one is inside another only where the log shows otherwise.
            goes_on = follows_cancellation and any(
                cancels(self._rule, ".".join(end), outer.tag) for end in ends
            )
            suspect = goes_on or cancels(self._rule, outer.tag, tag)
            if outer.cancelling and suspect and tag_path(outer.tag) not in ends:
                if len(self._open) <= _DEEPEST:
                    run.inside = outer
                    outer.nested.append((outer.cancelling, run))
                    break
            else:
                follows_cancellation = False
            self._open.pop()
        else:
            self._roots.append(run)
        self._open.append(run)
        self.runs.append(run)
        self._active.setdefault(tag_path(tag), []).append(run)

    def _ended_by(self, place: int) -> set[TagPath]:
        """What the start at `place` logs an Ending for, before any other start."""
        ends = set()
        for entry in self._entries[place + 1 : place + _LOOKAHEAD]:
            if isinstance(entry.says, PhaseLine):
                if entry.says.verb == "beginning":
                    break
                if entry.says.verb == "ending":
                    ends.add(tag_path(entry.says.tag))
        return ends

    def _cancel(self, entry: Entry, tag: str) -> None:
        # After a nested start, the line may be that start's or the outer one's, going on with its list.
        owners = [start for start in self._open if cancels(self._rule, tag, start.tag)] or self._open
        start = owners[-1] if owners else None
        runs = islice(self._active.get(tag_path(tag), ()), _LOOKAHEAD)
        run = next((r for r in runs if r not in self._open and start not in r.cancelled_by[-1:]), None)
        if start is not None and run is None and (over := self._just_ended(entry, tag)):
            over.ended_again_by = start
            return
        if start is None or run is None:
            self.strays.append(entry.line)
            return
        del self._open[self._open.index(start) + 1 :]
        run.cancelled_by.append(start)

    def _end(self, entry: Entry, tag: str) -> None:
        runs = self._active.get(tag_path(tag))
        start = self._open[-1] if self._open else None
        if not runs:
            if over := self._just_ended(entry, tag):
                over.ended_again = entry
            else:
                self.strays.append(entry.line)
            return
        run = next((r for r in islice(runs, _LOOKAHEAD) if start in r.cancelled_by[-1:]), runs[0])
        runs.remove(run)
        run.ended = entry
        self._last_ended[tag_path(tag)] = run
        if start is not None and start in run.cancelled_by[-1:]:
            run.was_cancelled = self._follows_cancellation = True
            start.cancelling = run.tag
        elif start and start.cancelling and run not in self._open and self._was_due(run, start):
            start.nested.append((start.cancelling, entry))
        else:
            self._roots.append(entry)
            self._open.clear()

    def _just_ended(self, entry: Entry, tag: str) -> Run | None:
        """The run of this phase that has ended once, in the frame of `entry`."""
        run = self._last_ended.get(tag_path(tag))
        if run is None or run.ended is None or run.ended_again:
            return None
        return run if _may_share_frame(run.ended, entry) else None

    def _was_due(self, run: Run, start: Run) -> bool:
        """The start would have come to this run, had a cancellation's observer not ended it first."""
        return (
            run.ended is not None and run.ended.frame is not None and cancels(self._rule, run.tag, start.tag)
        )


def _may_share_frame(first: Entry, second: Entry) -> bool:
    at = (first.time or 0) / 1000
    later_at = (second.time or 0) / 1000
    return share_frame(at, first.frame, later_at, second.frame) is not False


def _action(step: Run | Entry, seconds: dict[int, float] | None) -> Input:
    """A nested action, with no `seconds`, has no time of its own."""
    line = step.entry.line if isinstance(step, Run) else step.line
    at = None if seconds is None else seconds[line]
    number = 0 if seconds is None else line
    if isinstance(step, Run):
        nested = tuple(Nested(cancelling, _action(inner, None)) for cancelling, inner in step.nested)
        return StartPhase(step.tag, nested, at=at, line=line, id=number)
    assert isinstance(step.says, PhaseLine)
    return EndPhase(step.says.tag, at=at, line=line, id=number)
