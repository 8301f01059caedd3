"""Holds a match, or what a log observed, to its expectations."""

from typing import Literal, NamedTuple, assert_never

import numpy as np
from msgspec import Struct

from debugger.analysis.checks.happenings import History
from debugger.analysis.checks.sentences import condition_subject, describe_condition
from debugger.analysis.logs.evidence import Evidence
from debugger.analysis.systems.state import describe_values, state_changes
from debugger.model.basics.tags import matches, matches_as, tag_path
from debugger.model.basics.ticks import length_in_ticks, nearest_tick
from debugger.model.basics.wording import clock, counted, listed, seconds
from debugger.model.document.checks import (
    AccoladeCount,
    Condition,
    ExpectAlways,
    ExpectAt,
    Expectation,
    ExpectNever,
    ExpectNeverAfter,
    ExpectOrder,
    ExpectTimes,
    ExpectWithin,
    PoolCount,
    conditions_of,
)
from debugger.model.document.conditions import Compare, PhaseIs
from debugger.model.document.walk import collected
from debugger.model.engine.flow import conditions
from debugger.model.engine.flow.events import Eliminated
from debugger.model.engine.flow.processors import accolade_channels
from debugger.model.engine.flow.state import FlowState
from debugger.model.recording.recording import Cursor, Recording
from debugger.model.recording.tracks import Array

# A moment is a tick times this, plus a place in the history. The pool changes last in its tick.
_TICK = 1 << 32
_TICK_END = _TICK - 1


class Verdict(Struct, frozen=True):
    """How one expectation fared."""

    expectation: Expectation
    outcome: Literal["held", "failed", "skipped"]
    tick: int = 0
    actual: str = ""
    # How it failed. A repro must fail in the same way: with no inputs at all, most would fail somehow.
    how: object = None


class _Series(NamedTuple):
    """A count that starts at 0: the moments at which it changes, and one more value than moments."""

    moments: Array
    values: Array

    def at(self, moments: Array) -> Array:
        found: Array = self.values[self.moments.searchsorted(moments, "right")]
        return found


def reads_pool(expectation: Expectation) -> bool:
    """Whether judging it needs the loot to be run."""
    return any(isinstance(that, PoolCount) for that in conditions_of(expectation))


def judge(
    expectation: Expectation, recording: Recording, history: History, evidence: Evidence | None = None
) -> Verdict:
    """One that cannot be tested, or that was never put to the test, is skipped."""
    if reason := _why_untestable(expectation, recording, history, evidence):
        return Verdict(expectation, "skipped", 0, reason)
    match expectation:
        case ExpectOrder():
            verdict = _judge_order(expectation, recording, history, _may_go_on(evidence))
        case ExpectTimes():
            verdict = _judge_times(expectation, recording, history)
        case ExpectWithin():
            verdict = _judge_within(expectation, recording, history, evidence)
        case ExpectNeverAfter():
            verdict = _judge_never_after(expectation, recording, history)
        case ExpectAt() | ExpectAlways() | ExpectNever():
            verdict = _judge_state(expectation, recording, history, _may_go_on(evidence))
        case _:
            assert_never(expectation)
    unknown = _unknown_name(expectation, recording, history)
    # Where phases come from the inputs alone, one that is never mentioned is one that never started.
    is_declared = recording.match.phases.tags and (evidence is None or evidence.has_rules)
    if unknown is not None and (verdict.outcome != "failed" or is_declared):
        return Verdict(expectation, "skipped", 0, f"This match has no {unknown}.")
    return verdict


def _may_go_on(evidence: Evidence | None) -> bool:
    return evidence is not None and evidence.observed.is_still_running


def _why_untestable(
    expectation: Expectation, recording: Recording, history: History, evidence: Evidence | None
) -> str:
    if history.phases_logged and reads_pool(expectation) and not recording.match.loot.drops:
        return "A log holds no loot."
    if evidence is None:
        return ""
    for that in conditions_of(expectation):
        if isinstance(that, Compare) and not evidence.shows_both_sides(that):
            return f"The log does not show whether {describe_condition(that)}."
        if isinstance(that, AccoladeCount) and not (history.awards or recording.flow_events(Eliminated)):
            return "No eliminations are logged."
    return ""


def _unknown_name(expectation: Expectation, recording: Recording, history: History) -> str | None:
    phases = recording.schedule.spellings.values()
    accolades = {*accolade_channels(recording.match), *(award.tag for award in history.awards)}
    for tag in collected(expectation, "phase"):
        if not any(matches(phase, tag) for phase in phases):
            return f"phase {tag}"
    for that in conditions_of(expectation):
        if isinstance(that, AccoladeCount) and that.tag and not any(matches(a, that.tag) for a in accolades):
            return f"accolade {that.tag}"
    return None


def _judge_times(expectation: ExpectTimes, recording: Recording, history: History) -> Verdict:
    ticks = _occurrences(expectation.that, recording, history) // _TICK
    if len(ticks) <= expectation.at_most:
        return Verdict(expectation, "held")
    tick = int(ticks[expectation.at_most])
    when = clock(tick, recording.match.tick_rate)
    actual = f"It happens {counted(len(ticks), 'time')}; the first too many is at {when}."
    return Verdict(expectation, "failed", tick, actual, "too often")


def _judge_within(
    expectation: ExpectWithin, recording: Recording, history: History, evidence: Evidence | None
) -> Verdict:
    """In a log the wait is stretched by the slack and by stalls."""
    rate = recording.match.tick_rate
    answers = _occurrences(expectation.that, recording, history)
    cue = describe_condition(expectation.of, as_step=True)
    end = recording.last_tick if evidence is None else nearest_tick(evidence.end, rate)
    verdict = Verdict(expectation, "skipped", 0, f"'{cue}' never happens.")
    if evidence is not None and not evidence.observed.has_times:
        return Verdict(expectation, "skipped", 0, "The log has no times.")
    for moment in _occurrences(expectation.of, recording, history).tolist():
        tick = moment // _TICK
        deadline = tick + length_in_ticks(expectation.seconds, rate)
        if evidence is not None:
            deadline = nearest_tick(evidence.later(tick / rate, expectation.seconds + evidence.slack), rate)
        place = answers.searchsorted(moment, "right")
        answer = int(answers[place]) // _TICK if place < len(answers) else None
        if answer is not None and answer <= deadline:
            verdict = Verdict(expectation, "held")
        elif deadline <= end:
            took = "never follows" if answer is None else f"takes {seconds((answer - tick) / rate)}"
            actual = f"After '{cue}' at {clock(tick, rate)}, it {took}."
            return Verdict(expectation, "failed", deadline, actual, "late")
        elif verdict.outcome != "held":
            verdict = Verdict(expectation, "skipped", 0, "The match ends before the time is up.")
    return verdict


def _judge_never_after(expectation: ExpectNeverAfter, recording: Recording, history: History) -> Verdict:
    rate = recording.match.tick_rate
    cues = _occurrences(expectation.after, recording, history)
    cue = describe_condition(expectation.after, as_step=True)
    if not len(cues):
        return Verdict(expectation, "skipped", 0, f"'{cue}' never happens.")
    moments = _occurrences(expectation.that, recording, history)
    later = moments[moments > cues[0]] // _TICK
    if not len(later):
        return Verdict(expectation, "held")
    actual = (
        f"It happens at {clock(int(later[0]), rate)}, after '{cue}' at {clock(int(cues[0]) // _TICK, rate)}."
    )
    return Verdict(expectation, "failed", int(later[0]), actual, "after")


def _occurrences(that: Condition, recording: Recording, history: History) -> Array:
    """Each start or end of a phase and each accolade counts, even while the statement is already true."""
    series = _series(that, recording, history)
    found: Array
    if isinstance(that, PhaseIs):
        found = series.moments[(np.diff(series.values) > 0) == that.active]
    elif isinstance(that, AccoladeCount):
        found = series.moments[_holds(that, series.values[1:])]
    else:
        found = _onsets(that, series)
    return found


def _judge_state(
    expectation: ExpectAt | ExpectAlways | ExpectNever,
    recording: Recording,
    history: History,
    may_go_on: bool,
) -> Verdict:
    that = expectation.that
    rate = recording.match.tick_rate
    during = None if isinstance(expectation, ExpectAt) else expectation.during
    series = _series(that, recording, history, during)
    if isinstance(expectation, ExpectAt):
        tick = recording.last_tick if expectation.at is None else nearest_tick(expectation.at, rate)
        if may_go_on and (expectation.at is None or tick > recording.last_tick):
            return Verdict(expectation, "skipped", 0, "The log stops before that.")
        if tick > recording.last_tick:
            actual = f"The match ends before that, at {clock(recording.last_tick, rate)}."
            return Verdict(expectation, "failed", recording.last_tick, actual, "over")
        ends = np.array([tick * _TICK + _TICK_END])
    else:
        ends = _tick_ends(series, None if during is None else _series(PhaseIs(during), recording, history))
    if not len(ends):
        return Verdict(expectation, "skipped", 0, f"{during} is never active.")
    values = series.at(ends)
    wrong = np.flatnonzero(_holds(that, values) != isinstance(expectation, ExpectAt | ExpectAlways))
    if not len(wrong):
        return Verdict(expectation, "held")
    return _failure(
        expectation, that, int(ends[wrong[0]]) // _TICK, int(values[wrong[0]]), recording, history
    )


def _tick_ends(series: _Series, during: _Series | None) -> Array:
    """The end of each tick on which the answer can change."""
    moments = np.concatenate([[0], series.moments, *([] if during is None else [during.moments])])
    ends: Array = np.unique(moments | _TICK_END)
    return ends if during is None else ends[during.at(ends) > 0]


def _failure(
    expectation: Expectation, that: Condition, tick: int, value: int, recording: Recording, history: History
) -> Verdict:
    rate = recording.match.tick_rate
    how: object
    if isinstance(that, PhaseIs):
        tags = history.active_at(tick)
        actual = f"the active phases are {listed(tags, 8)}" if tags else "no phase is active"
        # An unwanted phase is its own evidence; a missing one is known by what took its place.
        how = "active" if value else frozenset(map(tag_path, tags))
    elif isinstance(that, Compare):
        actual = (
            describe_values([that], recording.match, recording.moment(Cursor(tick)).flow) or "it is not so"
        )
        how = actual
    else:
        actual = f"the count of {condition_subject(that)} is {value:,}"
        too_few = value < (that.at_least or 0)
        how = value if too_few else "enough"
    logged = (
        history.phases_logged
        if isinstance(that, PhaseIs)
        else isinstance(that, AccoladeCount) and history.awards_logged
    )
    return Verdict(
        expectation, "failed", tick, f"At {clock(tick, rate)}{' in the log' * logged}, {actual}.", how
    )


def _judge_order(
    expectation: ExpectOrder, recording: Recording, history: History, may_go_on: bool
) -> Verdict:
    steps = expectation.steps
    rate = recording.match.tick_rate
    reached = -1
    known = {step: _onsets(step, _series(step, recording, history)) for step in set(steps)}
    onsets = [known[step] for step in steps]
    firsts = [steps.index(step) for step in steps]
    for place, step in enumerate(steps):
        later = onsets[place][onsets[place] > reached]
        due = int(later[0]) if len(later) else None
        early = [
            (int(onsets[other][0]), other)
            for other in range(place + 1, len(steps))
            if firsts[other] > place and len(onsets[other])
            if due is None or onsets[other][0] < due
        ]
        wanted = describe_condition(step, as_step=True)
        if early:
            moment, other = min(early)
            came = describe_condition(steps[other], as_step=True)
            actual = f"At {clock(moment // _TICK, rate)}, '{came}' comes before '{wanted}'."
            return Verdict(expectation, "failed", moment // _TICK, actual, (place, other, due is None))
        if due is None and may_go_on:
            return Verdict(expectation, "skipped", 0, f"The log stops before '{wanted}'.")
        if due is None:
            tick = max(0, reached) // _TICK
            after = f" after {clock(reached // _TICK, rate)}" * bool(place)
            return Verdict(expectation, "failed", tick, f"'{wanted}' never happens{after}.", (place,))
        reached = due
    return Verdict(expectation, "held")


def _onsets(that: Condition, series: _Series) -> Array:
    """The moments at which the condition becomes true."""
    holds = _holds(that, series.values)
    onsets: Array = series.moments[holds[1:] & ~holds[:-1]]
    return onsets


def _holds(that: Condition, values: Array) -> Array:
    holds: Array
    if isinstance(that, PhaseIs):
        holds = (values > 0) == that.active
    elif isinstance(that, Compare):
        holds = values > 0
    else:
        holds = (values >= (that.at_least or 0)) & (
            values <= (np.inf if that.at_most is None else that.at_most)
        )
    return holds


def _series(that: Condition, recording: Recording, history: History, during: str | None = None) -> _Series:
    if isinstance(that, PoolCount):
        pool = recording.loot.pool
        return _Series(pool["tick"].astype(np.int64) * _TICK + _TICK_END, np.append(0, pool[that.figure]))
    if isinstance(that, PhaseIs):
        return _active_runs(that, history)
    if isinstance(that, Compare):
        return _truth(that, recording)
    awards = (
        award
        for award in history.awards
        if that.player in (None, award.player)
        and (matches(award.tag, that.tag) if that.tag else award.is_chain)
    )
    moments = np.array([award.tick * _TICK + award.place for award in awards], np.int64)
    if during is not None:
        moments = moments[_series(PhaseIs(during), recording, history).at(moments) > 0]
    return _Series(moments, np.arange(len(moments) + 1))


def _active_runs(that: PhaseIs, history: History) -> _Series:
    tables = [rows for tag, rows in history.steps_by_tag.items() if matches_as(tag, that.tag, that.match)]
    ticks, places, steps = np.concatenate([np.empty((0, 3), np.int64), *tables]).T
    moments = ticks * _TICK + places
    order = moments.argsort(kind="stable")
    return _Series(moments[order], np.append(0, np.cumsum(steps[order])))


def _truth(that: Compare, recording: Recording) -> _Series:
    """1 while the comparison holds."""
    moments = []
    values = [conditions.holds(that, recording.match, FlowState())]
    for place, event, state in state_changes(recording):
        moments.append(event.tick * _TICK + place)
        values.append(conditions.holds(that, recording.match, state))
    return _Series(np.array(moments, np.int64), np.array(values, np.int64))
