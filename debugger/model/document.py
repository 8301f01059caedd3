"""A document: a match, what a log observed, and annotations. Only the match triggers a run."""

from debugger.model.checks import Checks
from debugger.model.fields import Saved
from debugger.model.lab import Lab
from debugger.model.match import Match
from debugger.model.notes import Notes
from debugger.model.observed import Observed


class Document(Saved, frozen=True):
    match: Match = Match()
    observed: Observed | None = None
    notes: Notes = Notes()
    checks: Checks = Checks()
    lab: Lab = Lab()
