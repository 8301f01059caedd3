"""A project's rules for a followed log, worked out in a worker process so that the window stays live."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from debugger.formats.progress import Progress
from debugger.formats.project_choice import RuleChoice
from debugger.model.basics.work import Work
from debugger.model.document.document import Document
from debugger.workspace.worker import in_worker

T = TypeVar("T")


class FetchedRules:
    """A `RuleChoice` that gives the answers of another, each of which must be fetched first."""

    def __init__(self, source: RuleChoice) -> None:
        self._source = source
        self._tags: set[str] | None = None
        self._answers: dict[str, tuple[Document | None, tuple[str, ...]]] = {}

    def fetching_tags(self) -> Work[None]:
        """Get ready for `accolade_tags`."""
        if self._tags is None:
            self._tags = yield from in_worker(partial(_ask, self._source.accolade_tags))

    def fetching_rules(self, logged: str) -> Work[None]:
        """Get ready for `rules_for` this experience."""
        if logged not in self._answers:
            question = partial(self._source.rules_for, logged)
            self._answers[logged] = yield from in_worker(partial(_ask, question))

    def accolade_tags(self) -> set[str]:
        assert self._tags is not None
        return self._tags

    def only_rules(self) -> Document:
        return self._source.only_rules()

    def rules_for(self, logged: str) -> tuple[Document | None, tuple[str, ...]]:
        return self._answers[logged]


def _ask(question: Callable[[], T], progress: Progress) -> T:
    return question()
