"""Keeps names that are made from places true when things move: tunables' names, and drops'."""

from collections.abc import Callable
from functools import cache

from msgspec.structs import replace

from debugger.model.basics.errors import InputError
from debugger.model.basics.ticks import nearest_tick
from debugger.model.basics.wording import clock
from debugger.model.document.document import Document
from debugger.model.document.inputs import (
    FIRST_PLAYER_UID,
    PLAYER_KIND,
    AgentChange,
    DropRef,
    SetValue,
    with_nested,
)
from debugger.model.document.loot_rules import spelling_among
from debugger.model.document.match import Match
from debugger.model.document.tunables import tunables
from debugger.model.document.walk import FieldPath, collected, rewritten
from debugger.model.engine.waves import GeneratedAgents

# A list's or map's old index or key to its new one; None when that item has gone.
Moves = Callable[[str | int], str | int | None]


def following(
    before: Document, after: Document, holder: FieldPath = (), moves: Moves | None = None
) -> Document:
    """`after`, with every reference still meaning what it did, or an InputError if one cannot.

    `holder` is the path in the match of the list or map whose items have moved.
    """
    after = _following_tunables(before.match, after, holder, moves)
    if moves is not None and holder == ("players",):
        return rewritten(after, DropRef, lambda drop: _with_moved_owner(drop, moves))
    if moves is not None and holder[:2] == ("loot", "drops") and len(holder) == 3:
        return _following_entries(before.match, after, str(holder[2]), moves)
    if (old := before.match.tick_rate) != (new := after.match.tick_rate) and new > 0:
        return rewritten(after, DropRef, lambda drop: replace(drop, tick=nearest_tick(drop.tick / old, new)))
    return after


def _following_tunables(old: Match, after: Document, holder: FieldPath, moves: Moves | None) -> Document:
    now = {tunable.path: tunable.name for tunable in tunables(after.match)}
    names = {t.name: now.get(_moved_path(t.path, holder, moves)) for t in tunables(old)}
    if all(name == new for name, new in names.items()):
        return after
    # As `find_tunable` does: any case will do, and the exact spelling comes first.
    folded = {name.casefold(): new for name, new in reversed(names.items())}

    def renamed(name: str) -> str | None:
        return names[name] if name in names else folded.get(name.casefold(), name)

    for action in collected(after, SetValue):
        if renamed(action.name) is None:
            raise InputError(f"{_whereabouts(action)} sets {action.name}; delete that first")
    return rewritten(after, "tunable", renamed)


def _whereabouts(action: SetValue) -> str:
    return "an observer or a nested action" if action.at is None else f"the input at {clock(action.at)}"


def _moved_path(path: FieldPath, holder: FieldPath, moves: Moves | None) -> FieldPath:
    depth = len(holder)
    if moves is None or path[:depth] != holder:
        return path
    step = moves(path[depth])
    return () if step is None else (*holder, step, *path[depth + 1 :])


def _with_moved_owner(drop: DropRef, moves: Moves) -> DropRef:
    if drop.owner < FIRST_PLAYER_UID:
        return drop
    return replace(drop, owner=FIRST_PLAYER_UID + _kept(drop, moves(drop.owner - FIRST_PLAYER_UID)))


def _following_entries(old: Match, after: Document, kind: str, moves: Moves) -> Document:
    def is_kind(name: str) -> bool:
        return spelling_among(old.loot.drops, name) == kind

    @cache
    def owners() -> set[int]:
        roots = (*old.inputs, *old.observer_actions)
        actions = (action for root in roots for action in with_nested(root))
        written = {each.agent for each in actions if isinstance(each, AgentChange) and is_kind(each.kind)}
        agents = GeneratedAgents(old.traffic.waves, old.seed, old.tick_rate)
        places = agents.places_of([role for role in agents.roles if is_kind(role[0])])
        return written | set(agents.uids[places].tolist())

    def follow(drop: DropRef) -> DropRef:
        is_of_kind = is_kind(PLAYER_KIND) if drop.owner >= FIRST_PLAYER_UID else drop.owner in owners()
        return replace(drop, entry=_kept(drop, moves(drop.entry))) if is_of_kind else drop

    return rewritten(after, DropRef, follow)


def _kept(drop: DropRef, place: str | int | None) -> int:
    if not isinstance(place, int):
        raise InputError(f"an input claims or flags its drop of tick {drop.tick:,}; delete that first")
    return place
