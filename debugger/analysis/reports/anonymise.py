"""Replaces players' names, for a report that leaves the studio."""

import re
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from debugger.analysis.checks.problems.finding import CODES, finding, running_case
from debugger.analysis.checks.problems.problem import Problem
from debugger.model.basics.work import Work
from debugger.model.document.document import Document

T = TypeVar("T")
_NAME_FIELDS = frozenset(("players", "player", "instigator", "target", "teams"))
_FREE_TEXT_FIELDS = frozenset(("description", "note", "title", "cause", "fix", "expected"))


class _Renamer:
    def __init__(self, players: tuple[str, ...]) -> None:
        self._names = {name: f"Player {place}" for place, name in enumerate(players, 1)}
        choices = "|".join(map(re.escape, sorted(players, key=len, reverse=True))) or "(?!)"
        self._pattern = re.compile(rf"(?<![^\W_])(?:{choices})(?![^\W_])")

    def text(self, text: str) -> str:
        return self._pattern.sub(lambda found: self._names[found[0]], text)

    def record(self, value: T, field: str = "") -> T:
        changed: Any = value
        if isinstance(value, Struct):
            fields = value.__struct_fields__
            changed = replace(value, **{name: self.record(getattr(value, name), name) for name in fields})
        elif isinstance(value, tuple):
            changed = tuple(self.record(item, field) for item in value)
        elif isinstance(value, dict):
            changed = {key: self.record(item, field) for key, item in value.items()}
        elif isinstance(value, str) and field in _NAME_FIELDS:
            # A check or a team may name someone who is not in this match.
            changed = self._names.setdefault(value, f"Player {len(self._names) + 1}")
        elif isinstance(value, str) and field in _FREE_TEXT_FIELDS:
            changed = self.text(value)
        result: T = changed
        return result


def anonymising(document: Document, problem: Problem) -> Work[tuple[Document, Problem]]:
    """Players become Player 1, 2 and so on. A log's own lines go, as they also hold paths and addresses."""
    match, renamer = document.match, _Renamer(document.match.players)
    inputs = []
    for written in match.inputs:
        inputs.append(renamer.record(written))
        yield None
    observed = document.observed and replace(document.observed, source="an import", summary=(), lines={})
    name = "" if observed else renamer.text(match.name)
    bare = Document(replace(match, name=name, inputs=()), observed, document.notes, document.checks)
    renamed = renamer.record(bare)
    renamed = replace(renamed, match=replace(renamed.match, inputs=tuple(inputs)))
    # Found anew, since a name may also be an ordinary word of the message.
    wanted = renamer.record(problem)
    found = yield from finding((yield from running_case(renamed)), {problem.code} & CODES.keys())
    return renamed, next((other for other in found if other.identity == wanted.identity), wanted)
