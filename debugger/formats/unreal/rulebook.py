"""A project as the rules of logs: each match gets the experience that its log names."""

from functools import lru_cache
from pathlib import Path
from uuid import UUID, uuid4

from debugger.formats.project_choice import ProjectChoice
from debugger.formats.text import naming_file
from debugger.formats.unreal.drafts import Drafter
from debugger.model.basics.errors import InputError
from debugger.model.document.document import Document


class Rulebook:
    """It scans the project when it is first asked, and drafts each experience once."""

    def __init__(self, file: Path, choice: ProjectChoice) -> None:
        self._file = file
        self._choice = choice
        self._identity = uuid4()
        self._drafter: Drafter | None = None
        self._drafts: dict[str, Document] = {}
        self._accolade_tags: set[str] | None = None

    def __reduce__(self) -> tuple[object, tuple[Path, ProjectChoice, UUID]]:
        # A worker process scans for itself, which is quicker than sending it the packages.
        return _in_this_process, (self._file, self._choice, self._identity)

    def accolade_tags(self) -> set[str]:
        if self._accolade_tags is None:
            self._accolade_tags = self._scanned().accolade_tags()
        return self._accolade_tags

    def only_rules(self) -> Document:
        with naming_file(self._file):
            return self._draft(self._scanned().name_for(self._choice.experience))

    def rules_for(self, logged: str) -> tuple[Document | None, tuple[str, ...]]:
        project = self._file.name
        if self._choice.experience is not None:
            rules = self.only_rules()
            differs = bool(logged) and rules.match.name.lower() != logged.lower()
            return rules, (f"The log names {logged}, but is held to {rules.match.name}, as asked.",) * differs
        names = self._scanned().named(logged) if logged else []
        try:
            if len(names) != 1:
                raise InputError(_why_none(logged, len(names), project))
            rules = self._draft(names[0])
        except InputError as error:
            return None, (
                f"Its rules were not checked: {error.cause}. Name an experience with --experience.",
            )
        return rules, ()

    def _scanned(self) -> Drafter:
        if self._drafter is None:
            with naming_file(self._file):
                self._drafter = Drafter(self._file)
        return self._drafter

    def _draft(self, name: str) -> Document:
        if name not in self._drafts:
            self._drafts[name] = self._scanned().draft(name, self._choice.players)
        return self._drafts[name]


@lru_cache(maxsize=1)
def _in_this_process(file: Path, choice: ProjectChoice, _identity: UUID) -> Rulebook:
    """One scan serves all the logs of a folder. A later rulebook scans afresh."""
    return Rulebook(file, choice)


def _why_none(logged: str, count: int, project: str) -> str:
    if not logged:
        return "the log does not name this match's experience"
    return f"{project} has {count or 'no'} readable experience{'s' * bool(count)} named {logged}"
