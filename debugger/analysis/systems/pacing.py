"""How long a mode lasts, where its time goes and how it ends, as figures."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from debugger.analysis.systems.system import Figure, FlowRun
from debugger.model.basics.tags import TagPath, leaf_of, parent_of, tag_path
from debugger.model.basics.wording import shared_depth, without_root
from debugger.model.document.flow_rules import PHASE_TRIGGERS, Observer
from debugger.model.document.inputs import EndPhase, StartPhase, with_nested
from debugger.model.document.match import Match
from debugger.model.engine.flow.events import ObserverHeard, PhaseBegan, PhaseEnded, Scored

# Phases after these have no figures of their own.
MAX_PACED_PHASES = 100
MATCH_LENGTH = "match_length"
# The key of the figure that is 100 for a run that stopped before its mode had ended.
CUT_SHORT = "cut_short_percent"
BORROWED_LENGTH = "Match length is the rules' own: the data has no phases."


class Pacing(NamedTuple):
    # The tick on which the mode ended, or the run's last if it did not.
    length: int
    # The last phase to start, if the mode ended.
    ending: TagPath | None
    runs: Counter[TagPath]
    # Ticks up to `length` on which some run of exactly that tag was active.
    ticks: Counter[TagPath]


def pacing_figures(match: Match) -> Iterator[Figure]:
    """None for a match that has no phases."""
    tags = named_phases(match)
    if not tags:
        return
    figure = partial(Figure, is_pacing=True)
    detail = partial(figure, is_detail=True)
    yield figure(MATCH_LENGTH, "Match length", _length, decimals=1, form="time")
    yield detail(CUT_SHORT, "Stopped before the end", partial(_ends_in, None), form="flag")
    names = _short_names(tags)
    passing = {tag_path(phase.tag) for phase in match.phases.tags if phase.next is not None}
    passing |= {tag_path(tag) for tag in _phases_of_play(match)}
    for path, tag in tags.items():
        if path not in passing:
            yield detail(
                f"ends_in_percent.{tag}", f"Ends in {names[path]}", partial(_ends_in, path), form="flag"
            )
    for group in _outcomes(match):
        for path in (path for path in group if path in tags):
            title = f"{names[path]}, % of {leaf_of(parent_of(tags[path]) or '')}"
            yield detail(f"outcome_percent.{tags[path]}", title, partial(_share_of, path, group))
    for path, tag in tags.items():
        yield detail(
            f"seconds_in.{tag}", f"{names[path]} time", partial(_time_in, path), decimals=1, form="time"
        )
        yield detail(f"runs_of.{tag}", f"{names[path]} runs", partial(_runs_of, path))


def pacing_of(run: FlowRun) -> Pacing:
    """Use `run.derived(pacing_of)`."""
    changes: list[PhaseBegan | PhaseEnded] = run.events(PhaseBegan, PhaseEnded)
    has_ended = bool(changes) and not _goes_on(run, changes[-1].tick)
    length = changes[-1].tick if has_ended else run.last_tick
    runs = Counter[TagPath]()
    ticks = Counter[TagPath]()
    open_runs = Counter[TagPath]()
    last_started = None
    for change in changes:
        path = tag_path(change.tag)
        was_active = open_runs[path] > 0
        if isinstance(change, PhaseBegan):
            open_runs[path] += 1
            runs[path] += 1
            last_started = path
        else:
            open_runs[path] -= 1
        # A tag that turns active is given all the time that is left, and gives back the rest when it stops.
        ticks[path] += ((open_runs[path] > 0) - was_active) * (length - change.tick)
    return Pacing(length, last_started if has_ended else None, runs, ticks)


def _goes_on(run: FlowRun, last_change: int) -> bool:
    """Whether the run stopped with the mode still under way.

    It has if a phase's or an observer's timer is pending, or a phase of play is active. Rules that name no
    phase of play are under way while points are still scored, unless play itself made the last phase change.
    """
    match = run.match
    if any(timer.player is None for timer in run.final.timers.values()):
        return True
    if any(map(run.final.is_phase_active, _phases_of_play(match))):
        return True
    heard = (event for event in run.events(ObserverHeard) if event.tick == last_change)
    if not run.final.active or any(_turns_on_play(match.observers[event.observer]) for event in heard):
        return False
    return any(score.tick > last_change and score.outcome == "counted" for score in run.events(Scored))


def _phases_of_play(match: Match) -> list[str]:
    """Those in which players fight or score, or in which an observer waits on them to change the phase."""
    fights = match.traffic.fights
    waiting = (observer.during for observer in match.observers if _turns_on_play(observer))
    return [tag for tag in (fights.during if fights else None, match.scoring.during, *waiting) if tag]


def _turns_on_play(observer: Observer) -> bool:
    changes_phase = any(isinstance(action, StartPhase | EndPhase) for action in observer.do)
    return changes_phase and observer.when not in PHASE_TRIGGERS


def named_phases(match: Match) -> dict[TagPath, str]:
    """Those that are declared or started, in their first spelling."""
    roots = [*match.observer_actions, *(written for written in match.inputs if type(written) is StartPhase)]
    started = (action.tag for root in roots for action in with_nested(root) if type(action) is StartPhase)
    declared = [phase.tag for phase in match.phases.tags]
    following = [phase.next for phase in match.phases.tags if phase.next is not None]
    tags: dict[TagPath, str] = {}
    for tag in (*declared, *following, *started):
        if len(tags) < MAX_PACED_PHASES:
            tags.setdefault(tag_path(tag), tag)
    return tags


def _outcomes(match: Match) -> list[list[TagPath]]:
    """Groups of timed phases under one parent, none of which leads to another: the ways a round can end."""
    depth = shared_depth(phase.tag for phase in match.phases.tags)
    groups = defaultdict[TagPath, list[TagPath]](list)
    for phase in match.phases.tags:
        if phase.duration is not None and len(path := tag_path(phase.tag)) > depth + 1:
            groups[path[:-1]].append(path)
    steps = [(phase.tag, phase.next) for phase in match.phases.tags]
    for observer in match.observers:
        started = [action.tag for action in observer.do if isinstance(action, StartPhase)]
        steps += [(source, tag) for source in (observer.tag or "", observer.during or "") for tag in started]
    for source, target in steps:
        if source and target and tag_path(source)[:-1] == tag_path(target)[:-1]:
            groups.pop(tag_path(source)[:-1], None)
    return [group for group in groups.values() if len(group) > 1]


def _short_names(tags: dict[TagPath, str]) -> dict[TagPath, str]:
    """The last segment alone, unless two phases share it."""
    leaves = Counter(path[-1] for path in tags)
    depth = shared_depth(tags.values())
    return {
        path: leaf_of(tag) if leaves[path[-1]] == 1 else without_root(tag, depth)
        for path, tag in tags.items()
    }


def _length(run: FlowRun) -> float:
    return run.derived(pacing_of).length / run.match.tick_rate


def _ends_in(path: TagPath | None, run: FlowRun) -> float:
    return 100 * (run.derived(pacing_of).ending == path)


def _share_of(path: TagPath, group: list[TagPath], run: FlowRun) -> float:
    runs = run.derived(pacing_of).runs
    return 100 * runs[path] / max(1, sum(runs[each] for each in group))


def _time_in(path: TagPath, run: FlowRun) -> float:
    return run.derived(pacing_of).ticks[path] / run.match.tick_rate


def _runs_of(path: TagPath, run: FlowRun) -> float:
    return run.derived(pacing_of).runs[path]
