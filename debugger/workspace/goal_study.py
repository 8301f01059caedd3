"""The open document's goals as a question about the studied matches, and the proposals that follow."""

from collections.abc import Collection, Sequence

from debugger.analysis.lab.goals.candidates import usual_names
from debugger.analysis.lab.goals.solving import Answer, GoalQuestion, solving, vary_of
from debugger.analysis.lab.goals.stating import goal_near, targets_of
from debugger.analysis.lab.goals.telling import conflict_lines
from debugger.analysis.lab.goals.trial import Trial, retuning, scoring_each, trying
from debugger.analysis.lab.measures import Measure, measures_for
from debugger.analysis.lab.population import Member
from debugger.analysis.lab.scores import Score, Values
from debugger.analysis.reports.change_list import changes
from debugger.analysis.reports.proposal import ProposalContext, proposing
from debugger.model.basics.errors import InputError
from debugger.model.basics.wording import listed
from debugger.model.basics.work import Work, scaled
from debugger.model.document.lab import Goal
from debugger.model.document.match import Match
from debugger.model.document.tunables import tunables, with_values
from debugger.workspace.match_set import MatchSet
from debugger.workspace.workspace import Workspace

_MOST_EDITS_NAMED = 5


class GoalStudy:
    """Goals are solved from the baseline's values, so applying the answer does not change it."""

    def __init__(self, workspace: Workspace, matches: MatchSet) -> None:
        self._workspace = workspace
        self._matches = matches
        self._measures: list[Measure] = []
        self._measures_of: object = None
        self._scores: list[Score] = []
        self._scores_of: object = None

    def measures(self) -> list[Measure]:
        """The figures that a goal can be about."""
        matches = self._matches
        host_bytes = self._workspace.document.lab.host_bytes
        if (read := (matches.key(_same), host_bytes)) != self._measures_of:
            self._measures_of = read
            members = [] if matches.playtests is None else matches.playtests.members
            if matches.playtests is None or matches.uses_open_rules:
                members = [Member("", matches.rules.match)]
            self._measures = measures_for(members, host_bytes)
        return self._measures

    def varied(self) -> dict[str, str]:
        """The numbers that may change, with their values as written: the file's, or else the usual ones."""
        lab = self._workspace.document.lab
        aimed = {goal.figure for goal in lab.goals}
        return lab.vary or dict.fromkeys(usual_names([m for m in self.measures() if m.key in aimed]), "")

    def suggesting(self, measure: Measure) -> Work[Goal]:
        """A goal that the studied matches meet as they are, for the user to start from."""
        if (studied := self._matches.key(_same)) != self._scores_of:
            members = yield from self._matches.gathering()
            self._scores = yield from scoring_each(members, {}, None)
            self._scores_of = studied
        return goal_near(measure, self._scores)

    def key(self) -> object:
        """All that the answer depends on. It is solved again when this changes."""
        lab = self._workspace.document.lab
        start = self._start(self.varied())
        return self._matches.key(lambda match: with_values(match, start)), lab.goals, lab.vary, lab.host_bytes

    def solving(self) -> Work[Answer]:
        lab = self._workspace.document.lab
        members = yield from self._gathering(self.varied())
        return (yield from solving(members, GoalQuestion(lab.goals, vary_of(lab.vary), lab.host_bytes)))

    def proposing_answer(self, answer: Answer) -> Work[bytes]:
        """The page that proposes the answer's values."""
        return proposing(answer.trial, self._setting(answer.trial, list(conflict_lines(answer))))

    def tuned_values(self) -> Values:
        """The starting values in which the open match differs from the baseline."""
        baseline = _values(self._workspace.baseline.match)
        values = {n: v for n, v in _values(self._workspace.match).items() if baseline.get(n, v) != v}
        if not values:
            raise InputError(
                "no starting value differs from the baseline yet, so there is nothing to propose"
            )
        return values

    def proposing_values(self, values: Values) -> Work[bytes]:
        """The page that proposes any values, and says which goals they meet."""
        lab = self._workspace.document.lab
        members = yield from self._gathering(values)
        targets = targets_of(lab.goals, measures_for(members, lab.host_bytes))
        before = yield from scaled(scoring_each(members, {}, None), 0, 0.1)
        trial = yield from scaled(trying(members, targets, before, values), 0.1, 0.3)
        return (yield from scaled(proposing(trial, self._setting(trial, [])), 0.4, 0.6))

    def _gathering(self, names: Collection[str]) -> Work[list[Member]]:
        start = self._start(names)
        return (yield from retuning((yield from self._matches.gathering()), start))

    def _start(self, names: Collection[str]) -> Values:
        """The baseline's values of these numbers. Playtests under their own rules start from their own."""
        if not self._matches.follows_open_match:
            return {}
        baseline = _values(self._workspace.baseline.match)
        return {
            name: baseline[name]
            for name in _values(self._workspace.match)
            if name in names and name in baseline
        }

    def _setting(self, trial: Trial, conflicts: Sequence[str]) -> ProposalContext:
        workspace = self._workspace
        assumptions = self._matches.assumptions(trial.members)
        if self._matches.follows_open_match:
            unproposed = with_values(workspace.match, self._start(trial.values))
            edits = [change.property for change in changes(workspace.baseline.match, unproposed)]
            if edits:
                named = listed(edits, _MOST_EDITS_NAMED)
                assumptions.append(f"Both before and after include other edits to the baseline: {named}.")
        return ProposalContext(self._matches.title, assumptions, conflicts, workspace.document.lab.host_bytes)


def _values(match: Match) -> Values:
    return {tunable.name: tunable.value(match) for tunable in tunables(match)}


def _same(match: Match) -> Match:
    return match
