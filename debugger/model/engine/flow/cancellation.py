"""Which active phases a start cancels."""

from functools import lru_cache

from debugger.model.basics.tags import is_strict_ancestor, matches, parent_of
from debugger.model.document.flow_rules import PhaseRule
from debugger.model.engine.flow.events import Ruling


def cancels(rule: PhaseRule, active: str, incoming: str) -> bool:
    """Whether the start of `incoming` cancels the phase `active` under this rule."""
    if rule == "strict":
        return not is_strict_ancestor(active, incoming)
    if rule == "lyra-5.1":
        return not matches(incoming, active)
    parent = parent_of(incoming)
    return parent is not None and matches(active, parent) and not matches(active, incoming)


@lru_cache(maxsize=4_096)
def verdict(rule: PhaseRule, active: str, incoming: str, cancellable: bool = True) -> Ruling:
    """What the start of `incoming` does to the phase `active`."""
    if not cancels(rule, active, incoming):
        return "kept"
    return "cancelled" if cancellable else "uncancellable"


def conflict(first: str, second: str) -> bool:
    """Whether two phases should never be active together."""
    return not matches(first, second) and not matches(second, first)
