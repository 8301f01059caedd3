"""Problems in which phases are active together. They read the history, so they hold for logs too."""

from collections import Counter
from itertools import groupby, islice
from operator import attrgetter

from debugger.analysis.checks.happenings import PhaseChange
from debugger.analysis.checks.problems.order import only_on_finish, reaction_behind
from debugger.analysis.checks.problems.problem import Case, Findings, Problem
from debugger.analysis.describe import short_tag
from debugger.model.basics.tags import TagPath, leaf_of, lineage, same_tag, tag_path
from debugger.model.basics.wording import clock
from debugger.model.engine.flow.cancellation import cancels, conflict
from debugger.model.engine.flow.events import PhaseBegan
from debugger.model.recording.recording import Cursor, Recording

# Of the phases that one start conflicts with; thousands can be active under some rules.
_MOST_RIVALS = 3


def conflicts(case: Case) -> Findings:
    """Two phases that exclude each other, both active at the end of a tick."""
    requested: dict[int, int] = {}
    active: dict[TagPath, dict[int, PhaseChange]] = {}
    for _, changes in groupby(case.history.phases, attrgetter("tick")):
        begun: dict[int, PhaseChange] = {}
        for change in changes:
            path = tag_path(change.tag)
            if change.what == "requested":
                requested[change.run] = change.place
            elif change.what == "starts":
                begun[change.run] = active.setdefault(path, {})[change.run] = change
            else:
                begun.pop(change.run, None)
                active.get(path, {}).pop(change.run, None)
                if not active.get(path):
                    active.pop(path, None)
            yield None
        for later in begun.values():
            oldest = (next(iter(runs.values())) for runs in active.values())
            rivals = (run for run in oldest if run.place < later.place and conflict(run.tag, later.tag))
            for earlier in islice(rivals, _MOST_RIVALS):
                yield _conflict(case, earlier, later, requested[later.run] < earlier.place)


def _conflict(case: Case, earlier: PhaseChange, later: PhaseChange, raced: bool) -> Problem:
    recording = case.recording
    rule = case.recording.match.phases.rule
    old = short_tag(recording, earlier.tag)
    new = short_tag(recording, later.tag)
    where = "In the log, " * case.history.phases_logged
    if raced:
        cause = f"{old} was started from inside {new}'s own start, so neither was tested against the other."
        fix = _race_fix(case.recording, earlier, later)
    elif cancels(rule, earlier.tag, later.tag):
        cause = f"{old} survived the start of {new}, which should cancel it."
        fix = f"Let {old} be cancelled (bCanBeCanceled on its ability), or end it before {new} starts."
    else:
        cause = f"The {rule} rule does not cancel {old} when {new} starts."
        fix = f"End {old} before {new} starts."
    return Problem(
        "conflicting-phases",
        "error",
        tuple(sorted((tag_path(earlier.tag), tag_path(later.tag)))),
        Cursor(later.tick, later.event),
        f"{leaf_of(old)} and {leaf_of(new)} are both active",
        f"{where}{earlier.tag} and {later.tag} are both active. {cause}",
        fix,
        f"Only one of {old} and {new} is active.",
    )


def _race_fix(recording: Recording, inner: PhaseChange, outer: PhaseChange) -> str:
    began, outer_began = (None if run.event is None else recording.find(run.event) for run in (inner, outer))
    behind = None
    if began is not None and isinstance(outer_began, PhaseBegan):
        behind = reaction_behind(recording, began, outer_began.run)
    reaction, ended = behind or (None, "")
    return only_on_finish(
        reaction,
        short_tag(recording, ended) if ended else "the cancelled phase",
        short_tag(recording, outer.tag),
    )


def repeated_starts(case: Case) -> Findings:
    """A start of a tag that is already running, which is where `strict` and `lyra-5.1` part."""
    running: dict[TagPath, dict[int, int]] = {}
    rate = case.recording.match.tick_rate
    for change in case.history.phases:
        tag = change.tag
        runs = running.setdefault(tag_path(change.tag), {})
        yield None
        if change.what == "requested" and runs:
            yield _rule_dependent(change, case.recording.match.phases.rule)
        elif change.what == "starts":
            if runs:
                yield Problem(
                    "running-twice",
                    "warning",
                    (tag_path(tag),),
                    Cursor(change.tick, change.event),
                    f"{leaf_of(tag)} is running twice",
                    f"{tag} starts while its run from {clock(next(iter(runs.values())), rate)} goes on, "
                    "so its ability and timer are doubled.",
                    f"Check IsPhaseActive before starting {tag}, or end the first run.",
                    f"{tag} has one run at a time.",
                )
            runs[change.run] = change.tick
        else:
            runs.pop(change.run, None)


def _rule_dependent(change: PhaseChange, rule: str) -> Problem:
    tag = change.tag
    return Problem(
        "rule-dependent",
        "warning",
        (tag_path(tag),),
        Cursor(change.tick, change.event),
        f"Restarting {leaf_of(tag)} depends on the rule",
        f"{tag} is started while it is running: strict cancels the running one, and lyra-5.1 keeps both. "
        f"This match uses {rule}.",
        f"End {tag} before starting it again, which works the same under both rules.",
        "The start has the same outcome under strict and lyra-5.1.",
    )


def missing_parents(case: Case) -> Findings:
    """Phases that start while their declared parent is not running."""
    declared = {tag_path(phase.tag): phase.tag for phase in case.recording.match.phases.tags}
    running: Counter[TagPath] = Counter()
    for _, changes in groupby(case.history.phases if declared else (), attrgetter("tick")):
        begun: dict[int, PhaseChange] = {}
        for change in changes:
            running[tag_path(change.tag)] += change.step
            if change.step > 0:
                begun[change.run] = change
            elif change.step < 0:
                begun.pop(change.run, None)
            yield None
        for child in begun.values():
            ancestors = (declared.get(tag_path(tag)) for tag in reversed(lineage(child.tag)))
            parent = next((tag for tag in ancestors if tag and not same_tag(tag, child.tag)), None)
            if parent is not None and not running[tag_path(parent)]:
                yield Problem(
                    "parent-not-running",
                    "note",
                    (tag_path(child.tag),),
                    Cursor(child.tick, child.event),
                    f"{leaf_of(child.tag)} runs without {leaf_of(parent)}",
                    f"{child.tag} starts while its declared parent {parent} is not running. "
                    "IsPhaseActive says yes for the parent, but its ability and timer do not run.",
                    f"Start {parent} first: starting a child does not start its parent.",
                    f"{parent} is running when {child.tag} starts.",
                )
