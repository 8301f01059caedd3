"""Renaming players, teams, counters, assets and agent kinds, with everything that mentions them."""

from debugger.editing.presets import renaming
from debugger.model.basics.errors import InputError
from debugger.model.document.conditions import ALIVE, SCORE
from debugger.model.document.document import Document
from debugger.model.document.inputs import ChangeCounter
from debugger.model.document.shapes import Role
from debugger.model.document.walk import collected
from debugger.model.document.what_if import still_as_logged

# What stands before a name of each role where a condition compares it, as in `Score.Red`.
_QUANTITY_PREFIXES: dict[Role, tuple[str, ...]] = {
    "counter": ("",),
    "team": (f"{ALIVE}.", f"{SCORE}."),
    "player": (f"{SCORE}.",),
}


def renamed(document: Document, role: Role, old: str, new: str) -> Document:
    """The document with `new` for every mention of `old`, also within the names that conditions compare."""
    quantities = {prefix + old: prefix + new for prefix in _prefixes(document, role, old)}
    changed = renaming(document, role, lambda name: new if name == old else name)
    changed = renaming(changed, "quantity", lambda name: quantities.get(name, name))
    # Another name does not make a what-if of a log.
    return still_as_logged(document, changed)


def check_unneeded(document: Document, role: Role, name: str) -> None:
    """Refuse to delete a player, team or counter that a condition compares or an action counts."""
    compared = collected(document, "quantity")
    if any(prefix + name in compared for prefix in _prefixes(document, role, name)):
        raise InputError(f"a condition compares {name}; change or delete that first")
    if role == "counter" and any(action.counter == name for action in collected(document, ChangeCounter)):
        raise InputError(f"an action counts {name}; change or delete that first")


def _prefixes(document: Document, role: Role, name: str) -> tuple[str, ...]:
    # Where a player and a team share a name, the score is the team's.
    if role == "player" and name in document.match.scoring.teams:
        return ()
    return _QUANTITY_PREFIXES.get(role, ())
