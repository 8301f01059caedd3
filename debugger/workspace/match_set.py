"""Which matches the lab looks at: the open one, many seeds of it, or a folder of playtests."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from debugger.analysis.lab.playtests import Playtests, put_under_rules, read_playtests
from debugger.analysis.lab.population import Member, assumptions_of, check_size, reseeded
from debugger.analysis.lab.scores import Values
from debugger.model.basics.work import Work
from debugger.model.document.document import Document
from debugger.model.document.match import Match
from debugger.model.document.tunables import find_tunable
from debugger.model.engine.engine import tuned
from debugger.workspace.reading import reading
from debugger.workspace.workspace import Workspace


class MatchSet(QObject):
    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.seeds = 0
        self.playtests: Playtests | None = None
        # The playtests are replayed under the open match's rules rather than their own.
        self.uses_open_rules = False
        self._workspace = workspace
        # While a playtest is open for a look, the rules stay those of the match before it.
        self._kept_rules: Document | None = None
        self._playtest_inputs: object = None
        workspace.opened.connect(self._on_opened)

    @property
    def is_open_match(self) -> bool:
        return not self.seeds and self.playtests is None

    @property
    def follows_open_match(self) -> bool:
        return self.playtests is None or (self.uses_open_rules and self._kept_rules is None)

    @property
    def title(self) -> str:
        """Which data is studied, to stand beside its figures."""
        if self.playtests is None:
            name = self._workspace.match.name
            return f"Seeds of {name or 'the open match'}" if self.seeds else name or "The open match"
        rules = self.rules.match.name or "the open match"
        under = f"the rules of {rules}" if self.uses_open_rules else "their own rules"
        return f"Playtests in {self.playtests.folder.name}, under {under}"

    def assumptions(self, members: Sequence[Member]) -> list[str]:
        """What was taken for granted in importing the studied matches."""
        return assumptions_of(members) if self.playtests else list(self._workspace.document.assumptions)

    def use_seeds(self, seeds: int) -> None:
        """0 is the open match alone."""
        check_size(seeds or 1)
        self._workspace.jobs.drop("lab.playtests")
        self.seeds = seeds
        self.playtests = None
        self.changed.emit()

    def use_folder(self, folder: Path, then: Callable[[Playtests], None]) -> None:
        def adopt(playtests: Playtests) -> None:
            self.seeds = 0
            self.playtests = playtests
            self.uses_open_rules = False
            self.changed.emit()
            then(playtests)

        work = reading(folder, partial(read_playtests, folder))
        self._workspace.jobs.start("lab.playtests", work, adopt, label="Reading", cancelled=lambda: None)

    def use_open_rules(self, use: bool) -> None:
        self.uses_open_rules = use
        self._kept_rules = None
        self.changed.emit()

    def key(self, part: Callable[[Match], Match]) -> object:
        """A value that changes when the matches do, counting only the `part` of each that an answer reads."""
        if self.playtests is not None:
            return self.playtests, self.uses_open_rules and part(self.rules.match)
        match = self._workspace.match
        return self.seeds, part(replace(match, seed=0) if self.seeds else match)

    def gathering(self) -> Work[list[Member]]:
        if self.playtests is None:
            members = [Member("", self._workspace.match)]
            return reseeded(members, self.seeds) if self.seeds else members
        if not self.uses_open_rules:
            return self.playtests.members
        rules = self.rules
        members = []
        for member in self.playtests.members:
            members.append(put_under_rules(member, rules))
            yield None
        return members

    def open_member(self, member: Member, values: Values) -> None:
        """Show one of the matches, under these values. For a seed that is one undo step."""
        workspace = self._workspace
        match = replace(workspace.match, seed=member.match.seed) if member.found is None else member.match
        match = tuned(match, {n: v for n, v in values.items() if find_tunable(match, n).value(match) != v})
        if member.found is None:
            workspace.edit_match(f"Show {member.label or 'these values'}", match)
            return
        self._kept_rules = self.rules
        self._playtest_inputs = match.inputs
        # With other values it is no longer what its file holds, so saving must ask for a name.
        document = replace(member.found.document, match=match)
        is_unchanged = match is member.match
        if (lab := workspace.document.lab).goals:
            # The question that is being asked of the playtests goes along.
            document = replace(
                document, lab=replace(document.lab, goals=lab.goals, vary=lab.vary, host_bytes=lab.host_bytes)
            )
            is_unchanged = False
        path = member.path if member.found.is_match_file and is_unchanged else None
        workspace.open(document, path, member.label, digest=member.found.digest)

    @property
    def rules(self) -> Document:
        """The document whose rules the playtests can be put under."""
        return self._kept_rules or self._workspace.document

    def _on_opened(self) -> None:
        """A study lasts while one of its own matches is opened for a look, and ends with any other file."""
        is_a_look = self._workspace.match.inputs is self._playtest_inputs
        self._playtest_inputs = None
        if not is_a_look:
            self._kept_rules = None
            self.use_seeds(0)
