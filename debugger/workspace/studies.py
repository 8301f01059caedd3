"""The lab's answers for the chosen matches, worked out in the background when a panel wants them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, Signal

from debugger.analysis.lab.chain_curve import ChainCurve, charting, charting_recording
from debugger.analysis.lab.frontier import Grid, mapping_pool
from debugger.analysis.lab.goals.solving import Answer
from debugger.analysis.lab.population import Member
from debugger.analysis.lab.sweep import Sweep, Vary, sweeping
from debugger.model.basics.errors import InputError
from debugger.model.basics.work import Work
from debugger.model.document.match import Match
from debugger.model.document.tunables import tunables, with_values
from debugger.model.engine.planner import chain_curve_reads, drop_reads
from debugger.model.recording.recording import Recording
from debugger.workspace.goal_study import GoalStudy
from debugger.workspace.jobs import Jobs
from debugger.workspace.match_set import MatchSet
from debugger.workspace.workspace import Workspace

T = TypeVar("T")


class Study(Generic[T]):
    """One answer, kept until what it depends on changes, and shown as stale until it is replaced."""

    def __init__(self, jobs: Jobs, name: str, label: str, changed: Callable[[], None]) -> None:
        self.result: T | None = None
        # Why the latest work gave no result.
        self.trouble = ""
        self.key: object = None
        self._jobs = jobs
        self._name = name
        self._label = label
        self._changed = changed

    @property
    def is_running(self) -> bool:
        return self._name in self._jobs.running

    def want(self, key: object, work: Callable[[], Work[T]]) -> None:
        """Start `work`, unless the last one started had an equal `key`."""
        if key != self.key:
            self.key = key
            self.trouble = ""
            self._jobs.start(
                self._name,
                work(),
                self._end,
                label=self._label,
                failed=self._fail,
                cancelled=partial(self._end, None, "Cancelled."),
            )

    def forget(self) -> None:
        self._jobs.drop(self._name)
        self.key = None
        self.result = None
        self.trouble = ""

    def _fail(self, error: InputError) -> None:
        self._end(None, f"{str(error)[:1].upper()}{str(error)[1:]}.")
        self._jobs.failed.emit(error)

    def _end(self, result: T | None, trouble: str = "") -> None:
        self.result = result
        self.trouble = trouble
        self._changed()


class Studies(QObject):
    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.matches = MatchSet(workspace)
        self.goal_study = GoalStudy(workspace, self.matches)
        self._workspace = workspace
        jobs = workspace.jobs
        changed = self.changed.emit
        self.own_curve = Study[ChainCurve](jobs, "lab.own_curve", "Drawing the chain curve", changed)
        self.many_curve = Study[ChainCurve](jobs, "lab.curve", "Drawing the chain curve", changed)
        self.pool = Study[Grid](jobs, "lab.pool", "Mapping the pool", changed)
        self.goals = Study[Answer](jobs, "lab.goals", "Solving the goals", changed)
        self.sweep = Study[Sweep](jobs, "lab.sweep", "Sweeping", changed)
        self.matches.changed.connect(self._forget_matches)
        workspace.opened.connect(self._forget_open_match)

    def want_own_curve(self) -> Study[ChainCurve]:
        recording = self._workspace.recording
        self.own_curve.want(chain_curve_reads(recording.match), partial(charting_recording, recording))
        return self.own_curve

    def want_curve(self) -> Study[ChainCurve]:
        if self.matches.is_open_match:
            return self.want_own_curve()
        self.many_curve.want(self.matches.key(chain_curve_reads), partial(self._asking, charting))
        return self.many_curve

    def want_pool(self) -> None:
        recording = self._workspace.recording
        if not self.matches.is_open_match:
            self.pool.want(self.matches.key(drop_reads), partial(self._asking, mapping_pool))
        elif not recording.is_preview:
            self.pool.want(drop_reads(recording.match), partial(_mapping_recording, recording))

    def want_goals(self) -> Study[Answer]:
        if self._workspace.document.lab.goals:
            self.goals.want(self.goal_study.key(), self.goal_study.solving)
        else:
            self.goals.forget()
        return self.goals

    def run_sweep(self, vary: Vary) -> None:
        self.sweep.forget()
        sweep = partial(sweeping, vary=vary, host_bytes=self._workspace.document.lab.host_bytes)
        self.sweep.want(self._sweep_key(vary), partial(self._asking, sweep))
        self.changed.emit()

    def is_sweep_stale(self) -> bool:
        return self.sweep.result is not None and self.sweep.key != self._sweep_key(self.sweep.result.vary)

    def _sweep_key(self, vary: Vary) -> object:
        def unvaried(match: Match) -> Match:
            return with_values(match, {t.name: t.lowest for t in tunables(match) if t.name in vary})

        return self.matches.key(unvaried), self._workspace.document.lab.host_bytes

    def _asking(self, question: Callable[[Sequence[Member]], Work[T]]) -> Work[T]:
        members = yield from self.matches.gathering()
        return (yield from question(members))

    def _forget_open_match(self) -> None:
        self.own_curve.forget()
        if self.matches.follows_open_match:
            self._forget_matches()

    def _forget_matches(self) -> None:
        for study in (self.many_curve, self.pool, self.goals, self.sweep):
            study.forget()
        self.changed.emit()


def studies_of(workspace: Workspace) -> Studies:
    """Made on first use, which keeps the lab out of the window's start."""
    return workspace.findChild(Studies) or Studies(workspace)


def _mapping_recording(recording: Recording) -> Work[Grid]:
    return (yield from mapping_pool([Member("", recording.match)], [recording.loot.run.drops.demand]))
