"""Follows a log's starts and ends through the rules.

The rules set off firings (see `firings`). A logged start needs a firing that could have made it, and a
firing that was bound to happen needs its starts in the log. Whatever the log leaves open counts for the game.
"""

import math
from collections.abc import Iterator
from copy import deepcopy
from typing import Literal

from msgspec import Struct

from debugger.analysis.logs.agenda import Overdue
from debugger.analysis.logs.evidence import Evidence, KillNews, News, PhaseNews
from debugger.analysis.logs.facts import Facts
from debugger.analysis.logs.firings import Firing
from debugger.analysis.logs.triggers import Triggers, conditions_in, when_time_is_up
from debugger.model.basics.errors import InputError
from debugger.model.basics.passes import Passes
from debugger.model.basics.tags import TagPath, tag_path
from debugger.model.basics.work import Work
from debugger.model.document.flow_rules import EndReason
from debugger.model.document.inputs import EndPhase, Input, StartPhase, with_nested
from debugger.model.document.observed import LoggedPhase, share_frame

How = Literal["too early", "too late", "again", "from a stale timer", "out of order"]
# An explanation looks no further back than this many firings.
_MOST_RECALLED = 500


class Unexpected(Struct, frozen=True):
    """A logged start, or a phase's own finish, that nothing in the rules could have made then."""

    news: PhaseNews
    how: How
    # The firing that comes nearest to explaining it.
    nearest: Firing | None = None


class Followed(Struct, frozen=True):
    overdue: list[Overdue] = []
    unexpected: list[Unexpected] = []
    firings: list[Firing] = []
    # Logged phases to which the rules give no starter.
    unruled: list[str] = []
    # What the rules listen for or compare, and the log does not show.
    unheard: list[str] = []
    # The first phase, if the editor is taken to have skipped it.
    skipped: str | None = None
    # Why the log was not followed to its end.
    refusal: str = ""


_FOLLOWING = Passes[News, "_Follower", None]()


def following(evidence: Evidence) -> Work[Followed]:
    """Hold the log's phases to the rules of its match."""
    reading = _FOLLOWING.over(evidence.news, _Follower(evidence), evidence.setting)
    follower = reading.state
    try:
        if reading.place == 0:
            follower.set_up()
        for news in reading:
            yield from follower.take(news)
        yield from follower.run_until(evidence.end)
    except InputError as error:
        return follower.result(error.cause)
    return follower.result()


class _Follower:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._facts = Facts(evidence, conditions_in(evidence.match.observers))
        self._triggers = Triggers(evidence, self._facts)
        self._agenda = self._triggers.agenda
        self._unexpected: list[Unexpected] = []
        self._unruled: dict[TagPath, str] = {}
        self._skipped: str | None = None
        self._last_start = -1.0
        self._outer_starts = {run.inside for run in evidence.observed.phases}
        # For each run, the callbacks that it may have, and whether it surely has that one.
        self._callbacks: dict[int, tuple[list[tuple[Input, ...]], bool]] = {}
        ruled = _ruled_actions(evidence)
        self._started = {tag_path(action.tag) for action in ruled if isinstance(action, StartPhase)}
        self._ended = {tag_path(action.tag) for action in ruled if isinstance(action, EndPhase)}

    def __copy__(self) -> "_Follower":
        """One that goes on by itself. It keeps this evidence, so it may read only its `setting`."""
        return deepcopy(self, {id(firing): firing for firing in self._triggers.settled_firings()})

    def set_up(self) -> None:
        self._triggers.set_up()

    def run_until(self, at: float) -> Iterator[None]:
        return self._agenda.run_until(at)

    def take(self, news: News) -> Iterator[None]:
        self._facts.allow_for_event()
        yield from self.run_until(news.at)
        if isinstance(news, PhaseNews):
            self._take_phase(news)
        elif isinstance(news, KillNews):
            self._take_kill(news)
        else:
            self._triggers.awarded(news.tag)
        yield None

    def result(self, refusal: str = "") -> Followed:
        return Followed(
            self._agenda.overdue,
            self._unexpected,
            self._agenda.history,
            list(self._unruled.values()),
            list(self._triggers.unheard | self._facts.unknown),
            self._skipped,
            refusal,
        )

    def _take_kill(self, news: KillNews) -> None:
        if news.kill.target is not None:
            for at in self._facts.kill(news.kill.target):
                self._agenda.wake_at(at)
        score = self._facts.score(news.kill)
        self._triggers.update()
        if score is not None:
            self._triggers.scored(score)

    def _take_phase(self, news: PhaseNews) -> None:
        if news.what == "asked":
            self._explain_start(news)
        elif news.what == "active":
            self._facts.begin(news.run)
            self._agenda.note_start(news.run)
            self._triggers.started(news.run)
        else:
            self._end(news, news.what)

    def _explain_start(self, news: PhaseNews) -> None:
        run = news.run
        self._last_start = self._facts.now
        if run.line in self._outer_starts:
            self._triggers.blur()
        places = [
            (firing, place)
            for firing in self._agenda.open_now()
            for place in firing.places_of(StartPhase, run.tag)
            if self._agenda.could_fire_now(firing)
        ]
        self._mark_shown(places)
        self._keep_callbacks(run, places)
        if tag_path(run.tag) not in self._started:
            # That the game's own code begins the match goes without saying.
            if run.line != self._evidence.observed.phases[0].line or not places:
                self._unruled.setdefault(tag_path(run.tag), run.tag)
            for firing, place in places[:1]:
                firing.used[place] = run
            return
        unused = [(firing, place) for firing, place in places if firing.repeats or place not in firing.used]
        if not unused:
            self._doubt(news, StartPhase)
            return
        firing, place = next((each for each in unused if each[0].repeats), unused[0])
        firing.used[place] = run
        if not firing.repeats and all(other is firing for other, _ in places):
            firing.happened = True
            self._facts.count(firing, is_sure=True, before=place)
            self._triggers.update()

    def _mark_shown(self, places: list[tuple[Firing, int]]) -> None:
        """Note which firings' starts this logged start stands for.

        Of those that were bound to fire it stands for one only, the first to close. It stands for all others.
        """
        unpaid = [(firing, place) for firing, place in places if place not in firing.shown]
        owed = [(firing, place) for firing, place in unpaid if self._agenda.is_owed(firing)]
        for firing, place in unpaid:
            if (firing, place) not in owed[1:]:
                firing.shown.add(place)

    def _keep_callbacks(self, run: LoggedPhase, places: list[tuple[Firing, int]]) -> None:
        is_unruled = tag_path(run.tag) not in self._started
        choices: dict[tuple[Input, ...], None] = {}
        for firing, place in places:
            start = firing.actions[place]
            if isinstance(start, StartPhase) and not firing.waits:
                choices[start.on_ended] = None
            if firing.waits is not False or (is_unruled and place in firing.used):
                choices[()] = None
        self._callbacks[run.line] = ([each for each in choices if each], len(choices) == 1)

    def _end(self, news: PhaseNews, reason: EndReason) -> None:
        run = news.run
        is_inside_start = self._facts.now - self._last_start <= self._evidence.instant
        waits = True if reason == "cancelled" else None if is_inside_start else False
        if reason == "finished":
            self._explain_finish(news)
        if self._is_skipping:
            self._agenda.forgive()
        callbacks, is_sure = self._callbacks.pop(run.line, ([], False))
        # A run that ends as it begins has no callback yet, which then runs once the start is done.
        is_young = self._facts.now - run.at <= self._evidence.instant
        for actions in callbacks:
            self._triggers.call_back(run, actions, is_sure, None if is_young else waits)
        self._facts.end(run)
        self._agenda.ended_at[run.line] = self._facts.now
        self._triggers.ended(run, reason, waits)
        if run.second_end_line is not None:
            for actions in callbacks:
                self._triggers.call_back(run, actions, False, None)
            self._triggers.ended(run, "cancelled" if reason == "finished" else "finished", None)

    def _explain_finish(self, news: PhaseNews) -> None:
        run = news.run
        possible = list(filter(self._agenda.could_fire_now, self._agenda.open_now()))
        if any(_can_end(firing, run) for firing in possible):
            return
        timer = next((each for each in possible if each.origin.kind == "timer" and _owns(run, each)), None)
        if timer is not None:
            # The game ends the phase as its time runs out, and still owes the next one.
            timer.happened = True
        elif tag_path(run.tag) in self._ended:
            self._doubt(news, EndPhase)

    def _doubt(self, news: PhaseNews, kind: type[StartPhase | EndPhase]) -> None:
        """Note a start or a finish that no firing explains, unless the editor or a crash accounts for it."""
        observed = self._evidence.observed
        first = observed.phases[0]
        is_skip = self._is_skipping and (news.run.line == first.line) == (kind is EndPhase)
        is_half_written = news.run.line == observed.cut_start and observed.crash is not None
        # Where the rules do not say how the match begins, something still has to begin it.
        is_opening = news.run.line == first.line and kind is StartPhase and not self._evidence.script
        if is_skip:
            self._skipped = first.tag
        elif not (is_half_written or is_opening):
            self._unexpected.append(self._explained(news, kind))

    @property
    def _is_skipping(self) -> bool:
        """The editor ends its first phase as soon as it begins, whatever the rules say."""
        observed = self._evidence.observed
        first = observed.phases[0]
        if not observed.is_editor or first.end_at is None:
            return False
        # A long frame's lines all take its first time.
        end = first.at if share_frame(first.at, first.frame, first.end_at, first.end_frame) else first.end_at
        return max(self._facts.now, end) - first.at <= self._evidence.instant

    def _explained(self, news: PhaseNews, kind: type[StartPhase | EndPhase]) -> Unexpected:
        now = self._facts.now
        recent = self._agenda.history[-_MOST_RECALLED:]
        firings = [each for each in reversed(recent) if each.places_of(kind, news.run.tag)]
        ended_at = self._agenda.ended_at
        living = [each for each in firings if each.owner is None or each.owner.line not in ended_at]
        late = [each.firing for each in self._agenda.overdue[-_MOST_RECALLED:]]
        choices: tuple[tuple[How, list[Firing]], ...] = (
            ("too late", [each for each in firings[:1] if each in late]),
            ("from a stale timer", [f for f in firings if f not in living and f.earliest <= now <= f.latest]),
            ("again", [each for each in firings if each.used and now <= each.latest < math.inf]),
            ("too early", [each for each in living if each.earliest > now]),
            ("again", [each for each in firings if each.used]),
        )
        for how, found in choices:
            if found:
                return Unexpected(news, how, found[0])
        return Unexpected(news, "out of order")


def _ruled_actions(evidence: Evidence) -> list[Input]:
    """What timers, observers and callbacks can do. An input of the script is no rule, but its callback is."""
    match = evidence.match
    callbacks = [each for root in evidence.script if isinstance(root, StartPhase) for each in root.on_ended]
    timers = [when_time_is_up(phase) for phase in match.phases.tags if phase.duration is not None]
    return [each for root in (*match.observer_actions, *callbacks, *timers) for each in with_nested(root)]


def _owns(run: LoggedPhase, firing: Firing) -> bool:
    return firing.owner is not None and firing.owner.line == run.line


def _can_end(firing: Firing, run: LoggedPhase) -> bool:
    is_for_another_run = firing.origin.kind == "timer" and firing.owner is not None and not _owns(run, firing)
    return bool(firing.places_of(EndPhase, run.tag)) and not is_for_another_run
