"""Whether a match is still the one that its log recorded, or a what-if that an edit has made of it."""

from hashlib import blake2b

from msgspec import json
from msgspec.structs import replace

from debugger.model.document.document import Document
from debugger.model.document.inputs import Elimination, EndPhase, Input, StartPhase, with_nested
from debugger.model.document.match import Match

_DIGEST_BYTES = 8


def is_as_logged(document: Document) -> bool:
    """It came from a log, and no edit has touched its inputs or the rules of its phases and accolades."""
    observed = document.observed
    if observed is None or observed.rules_digest != _rules_digest(document.match):
        return False
    return has_logged_inputs(document)


def has_logged_inputs(document: Document) -> bool:
    """It came from a log, and none of its inputs has been added, changed or removed."""
    return document.observed is not None and document.observed.inputs_digest == _inputs_digest(document.match)


def is_what_if(document: Document) -> bool:
    """It came from a log, and has been edited so that only the rules can say what happens."""
    return bool(document.observed and document.observed.rules_digest) and not is_as_logged(document)


def taken_as_logged(document: Document) -> Document:
    """The document, with its present match noted as the one that its log recorded."""
    if document.observed is None or not document.observed.is_log:
        return document
    match = document.match
    noted = replace(document.observed, rules_digest=_rules_digest(match), inputs_digest=_inputs_digest(match))
    return replace(document, observed=noted)


def _rules_digest(match: Match) -> str:
    # Names and display times change what is shown of an accolade, and not whether it is given.
    chains = replace(match.chains, accolades=())
    rules = (match.phases, match.observers, chains, match.streaks, match.traffic.fights)
    return _digest(json.encode(rules))


def _inputs_digest(match: Match) -> str:
    return _digest(json.encode([_facts(action) for root in match.inputs for action in with_nested(root)]))


def _facts(action: Input) -> tuple[object, ...]:
    """Not the whole record, whose id is given anew on each load."""
    common = (type(action).__name__, action.line, action.at, action.muted)
    if isinstance(action, Elimination):
        return *common, action.instigator, action.target
    return (*common, action.tag) if isinstance(action, StartPhase | EndPhase) else common


def _digest(data: bytes) -> str:
    return blake2b(data, digest_size=_DIGEST_BYTES).hexdigest()
