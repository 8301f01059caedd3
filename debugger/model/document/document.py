"""A document: a match, what a log observed, and annotations. Only the match triggers a run."""

from debugger.model.document.checks import Checks
from debugger.model.document.fields import Saved
from debugger.model.document.lab import Lab
from debugger.model.document.match import Match
from debugger.model.document.notes import Notes
from debugger.model.document.observed import Observed
from debugger.model.document.origin import Origin


class Document(Saved, frozen=True):
    match: Match = Match()
    observed: Observed | None = None
    notes: Notes = Notes()
    checks: Checks = Checks()
    lab: Lab = Lab()
    origin: Origin | None = None

    @property
    def assumptions(self) -> tuple[str, ...]:
        """What was taken for granted in reading the log, table or project that it came from."""
        of_rules = (*self.origin.unread, *self.origin.assumed) if self.origin else ()
        return tuple(dict.fromkeys((self.observed.assumptions if self.observed else ()) + of_rules))
