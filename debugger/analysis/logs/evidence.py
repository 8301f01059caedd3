"""What a log is evidence of: its phases and eliminations in order, its clock, and what it cannot show."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from operator import attrgetter
from typing import Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from debugger.model.basics.passes import Gathering, Sorting
from debugger.model.document.conditions import ALIVE, SCORE, Compare
from debugger.model.document.document import Document
from debugger.model.document.flow_rules import PHASE_TRIGGERS, Observer
from debugger.model.document.inputs import ChangeCounter, Elimination, Input, SetValue, with_nested
from debugger.model.document.match import Match, players_named, written_kills
from debugger.model.document.observed import LoggedAccolade, LoggedPhase, Observed
from debugger.model.document.tunables import find_tunable
from debugger.model.document.what_if import has_logged_inputs
from debugger.model.engine.flow.observers import hears
from debugger.model.engine.flow.processors import accolade_channels

# Lines this close together may be one act of the game, even across a frame.
INSTANT_SECONDS = 0.1


class PhaseNews(Struct, frozen=True, gc=False):
    """A start is asked for, cancels what it cancels, and only then is its phase active."""

    at: float
    line: float
    what: Literal["asked", "active", "finished", "cancelled"]
    run: LoggedPhase


class KillNews(Struct, frozen=True, gc=False):
    at: float
    line: int
    kill: Elimination


# One thing that the log shows the game doing.
News = PhaseNews | KillNews | LoggedAccolade
_TELLING = Gathering[Elimination, KillNews]()
_TIMING = Gathering[News, float]()
_line = attrgetter("line")
_BY_LINE = Sorting[News](_line)


class Evidence:
    """One match of a log, as far as it was played: nothing after its teardown counts."""

    def __init__(self, document: Document, observed: Observed) -> None:
        self.match = document.match
        self.observed = observed
        # Where times are invented, only the order of the lines is evidence.
        self.slack = document.checks.slack if observed.has_times else math.inf
        self.instant = INSTANT_SECONDS if observed.has_times else math.inf
        crash = observed.crash
        ends = (observed.end_at, observed.teardown_at, None if crash is None else crash.at)
        self.end = min(end for end in ends if end is not None)
        self.has_rules = self.match.replay is not None

    def __deepcopy__(self, memo: object) -> "Evidence":
        """It never changes, so it is its own copy."""
        return self

    @cached_property
    def rules(self) -> Match:
        """The match, without what was played in it."""
        return replace(self.match, inputs=(), duration=None)

    @cached_property
    def setting(self) -> object:
        """All that it says apart from its `news` and its `end`. Most appends to a log leave this equal."""
        observed = self.observed
        lasting = replace(
            observed,
            **dict.fromkeys(("summary", "assumptions", "chain_lengths", "kills", "accolades", "marks"), ()),
            phases=observed.phases[:1],
            lines={},
            last_line=0,
            end_at=0.0,
            inputs_digest="",
        )
        outer_starts = {run.inside for run in observed.phases}
        has_crashed = observed.crash is not None
        return self.rules, self.slack, lasting, outer_starts, has_crashed, self.shows_scores, self.shows_lives

    def later(self, at: float, seconds: float) -> float:
        """The log's time by which the game's own clock has surely run for this long after `at`."""
        stalls = self.observed.stalls
        end = at + seconds
        for place in range(bisect_right(stalls, at, key=attrgetter("end_at")), len(stalls)):
            stall = stalls[place]
            if stall.at >= end:
                break
            end += min(stall.lost, stall.end_at - max(at, stall.at))
        return end

    def longest_lull(self, start: float, end: float) -> float:
        """The most seconds between two times in which no phase changes and no elimination is logged."""
        first = bisect_left(self.news, start, key=attrgetter("at"))
        beyond = bisect_right(self.news, end, key=attrgetter("at"))
        times = _TIMING.of(self.news, lambda news: (news.at,))
        return float(np.diff(times[first:beyond], prepend=start, append=end).max())

    @cached_property
    def news(self) -> Sequence[News]:
        """In the order of the lines. Only an end tells how its run ended, so later lines change little."""
        kills = _TELLING.of(self.kills, lambda kill: [KillNews(kill.at or 0.0, kill.line or 0, kill)])
        of_phases = sorted(_phase_news(self.observed.phases), key=_line)
        found = _BY_LINE.of(of_phases, kills, self.observed.accolades)
        return found[: bisect_left(found, self.observed.teardown_line or math.inf, key=_line)]

    @cached_property
    def kills(self) -> Sequence[Elimination]:
        """The logged eliminations; none once they have been edited, as the match is then a what-if."""
        return [] if self.are_kills_edited else self._written_kills

    @cached_property
    def are_kills_edited(self) -> bool:
        if has_logged_inputs(Document(self.match, self.observed)):
            return False
        by_line = {kill.line: kill for kill in self._written_kills}
        played = {line: (kill.at, kill.instigator) for line, kill in by_line.items()}
        earlier = {kill.previous for kill in self.observed.kills if kill.previous}
        return (
            None in by_line
            # Format 1 cut a repro's eliminations without regard to the accolades of the rest.
            or (self.observed.is_from_format_1 and not earlier <= by_line.keys())
            or any(played.get(kill.line) != (kill.at, kill.player) for kill in self.observed.kills)
            or any(each.kill not in by_line for each in self.observed.accolades if each.kill is not None)
        )

    @cached_property
    def rule_actions(self) -> list[Input]:
        """Every action that the rules or their script can run."""
        return [each for root in (*self.match.observer_actions, *self.script) for each in with_nested(root)]

    @property
    def script(self) -> tuple[Input, ...]:
        replay = self.match.replay
        return () if replay is None else replay.script

    @cached_property
    def lowest(self) -> Match:
        """The rules, with each number that they can `set` at its lowest."""
        return self._with_settings(is_highest=False)

    @cached_property
    def highest(self) -> Match:
        return self._with_settings(is_highest=True)

    @cached_property
    def shows_scores(self) -> bool:
        """An accolade's observer may start a phase before its elimination scores, which no line shows."""
        scoring = self.match.scoring
        hangs_on_phases = scoring.during is not None or scoring.reset_on is not None
        is_heard = any(
            hears(observer, "message", tag)
            for observer in self.match.observers
            for tag in accolade_channels(self.match)
        )
        return self._shows_play and not (hangs_on_phases and is_heard)

    @cached_property
    def shows_lives(self) -> bool:
        """A log names only those who kill or die, so the rules' teams must say who else plays."""
        return self._shows_play and bool(self.match.scoring.teams)

    def shows(self, name: str) -> bool:
        """Whether replaying the log gives the game's own value of a counter, a score or who is alive."""
        if name not in self.match.counters:
            group = name.partition(".")[0]
            return self.shows_scores if group == SCORE else group == ALIVE and self.shows_lives
        changes = [each for each in self.rule_actions if _changes(each, name)]
        seen = [
            each
            for observer in filter(self._is_seen, self.match.observers)
            for each in observer.do
            if _changes(each, name)
        ]
        return self.has_rules and self.observed.is_whole and len(seen) == len(changes)

    def shows_both_sides(self, that: Compare) -> bool:
        return all(self.shows(side) for side in (that.left, that.right) if isinstance(side, str))

    def _is_seen(self, observer: Observer) -> bool:
        is_heard = observer.when in PHASE_TRIGGERS or (observer.when == "score" and self.shows_scores)
        compares = any(isinstance(that, Compare) for that in observer.conditions)
        return is_heard and not compares and not observer.is_random

    @cached_property
    def _written_kills(self) -> Sequence[Elimination]:
        return written_kills(self.match)

    @cached_property
    def _shows_play(self) -> bool:
        teams = self.match.scoring.teams
        members = {player for players in teams.values() for player in players}
        are_teams_known = not teams or members >= players_named(self.kills)
        return bool(self.kills) and self.observed.is_whole and are_teams_known

    def _with_settings(self, is_highest: bool) -> Match:
        match = self.match
        for action in self.rule_actions:
            if isinstance(action, SetValue):
                tunable = find_tunable(match, action.name)
                if (action.value > tunable.value(match)) == is_highest:
                    match = tunable.applied(match, action.value)
        return match


def evidence_of(document: Document) -> Evidence | None:
    """None unless the document came from a log."""
    observed = document.observed
    return Evidence(document, observed) if observed is not None and observed.is_log else None


def _changes(action: Input, counter: str) -> bool:
    return isinstance(action, ChangeCounter) and action.counter == counter


def _phase_news(runs: tuple[LoggedPhase, ...]) -> list[PhaseNews]:
    """All that one frame logs takes that frame's first time, however long the frame was."""
    starts = {run.line: run for run in runs}
    times: dict[int, float] = {}
    first: LoggedPhase | None = None
    for run in runs:
        if first is None or not run.begins_with(first):
            first = run
        times[run.line] = first.at
    begun = [LoggedPhase(run.line, run.at, run.tag) for run in runs]
    news = [PhaseNews(times[run.line], run.line, "asked", run) for run in begun]
    last_lines = {run.line: run.line for run in runs}
    for run in runs:
        if run.end_line is None or run.end_at is None:
            continue
        by = starts.get(run.cancelled_by[-1]) if run.cancelled_by else None
        if by is not None and run.may_end_with(by):
            news.append(PhaseNews(times[by.line], run.end_line, "cancelled", run))
            last_lines[by.line] = max(last_lines[by.line], run.end_line)
        else:
            news.append(PhaseNews(run.end_at, run.end_line, "finished", run))
    for run in runs:
        # A start that seems to be inside another may have come straight after it, as its effect.
        if run.inside in last_lines:
            last_lines[run.inside] = min(last_lines[run.inside], run.line - 1)
    return news + [PhaseNews(times[run.line], last_lines[run.line] + 0.5, "active", run) for run in begun]
