"""Whether a match is still the one that its log recorded, or a what-if that an edit has made of it."""

from hashlib import blake2b

from msgspec import json
from msgspec.structs import replace

from debugger.model.basics.passes import Passes
from debugger.model.document.document import Document
from debugger.model.document.inputs import Elimination, EndPhase, Input, StartPhase, with_nested
from debugger.model.document.match import Match

_DIGEST_BYTES = 8


class _ListDigest:
    """The digest of a JSON list, taken an item at a time."""

    def __init__(self) -> None:
        self._hash = blake2b(b"[", digest_size=_DIGEST_BYTES)
        self._comma = b""

    def __copy__(self) -> "_ListDigest":
        other = _ListDigest()
        other._hash = self._hash.copy()
        other._comma = self._comma
        return other

    def add(self, item: object) -> None:
        self._hash.update(self._comma + json.encode(item))
        self._comma = b","

    def close(self) -> str:
        self._hash.update(b"]")
        return self._hash.hexdigest()


_DIGESTING = Passes[Input, _ListDigest, None]()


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


def still_as_logged(before: Document, after: Document) -> Document:
    """`after` differs only in names, so its rules and its inputs are each the log's if they were `before`."""
    old = before.observed
    if old is None or after.observed is None:
        return after
    noted = after.observed
    if old.rules_digest == _rules_digest(before.match):
        noted = replace(noted, rules_digest=_rules_digest(after.match))
    if has_logged_inputs(before):
        noted = replace(noted, inputs_digest=_inputs_digest(after.match))
    return after if noted == after.observed else replace(after, observed=noted)


def _rules_digest(match: Match) -> str:
    # Names and display times change what is shown of an accolade, and not whether it is given.
    chains = replace(match.chains, accolades=())
    rules = (match.phases, match.observers, chains, match.streaks, match.traffic.fights)
    return blake2b(json.encode(rules), digest_size=_DIGEST_BYTES).hexdigest()


def _inputs_digest(match: Match) -> str:
    digesting = _DIGESTING.over(match.inputs, _ListDigest())
    for root in digesting:
        for action in with_nested(root):
            digesting.state.add(_facts(action))
    return digesting.state.close()


def _facts(action: Input) -> tuple[object, ...]:
    """Not the whole record, whose id is given anew on each load."""
    common = (type(action).__name__, action.line, action.at, action.muted)
    if isinstance(action, Elimination):
        return *common, action.instigator, action.target
    return (*common, action.tag) if isinstance(action, StartPhase | EndPhase) else common
