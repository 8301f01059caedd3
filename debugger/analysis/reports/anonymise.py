"""Replaces players' names, and a log's users, paths and addresses, for a report that leaves the studio."""

import re
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from debugger.analysis.checks.problems.finding import CODES, finding, running_case
from debugger.analysis.checks.problems.problem import Problem
from debugger.analysis.reports.scrubbing import scrubbed, user_names
from debugger.model.basics.work import Work
from debugger.model.document.conditions import SCORE
from debugger.model.document.document import Document
from debugger.model.document.match import Match
from debugger.model.document.observed import Observed
from debugger.model.document.what_if import is_as_logged, taken_as_logged

T = TypeVar("T")
_NAME_FIELDS = frozenset(("players", "player", "instigator", "target", "teams"))
_FREE_TEXT_FIELDS = frozenset(("description", "note", "title", "cause", "fix", "expected", "assumptions"))
# Others are free text, in which no pattern can be sure to find every name.
_KEPT_MARKS = ("crash", "ensure")


class _Renamer:
    def __init__(self, match: Match, observed: Observed | None) -> None:
        players = match.players
        self._names = {name: f"Player {place}" for place, name in enumerate(players, 1)}
        # As conditions name them. Where a player and a team share a name, the score is the team's.
        self._scores = {
            f"{SCORE}.{name}": f"{SCORE}.{stand_in}"
            for name, stand_in in self._names.items()
            if name not in match.scoring.teams
        }
        self._stand_ins = {} if observed is None else self._names_in(observed)
        self._stand_ins |= self._names
        self._is_log = observed is not None
        choices = "|".join(map(re.escape, sorted(self._stand_ins, key=len, reverse=True))) or "(?!)"
        self._pattern = re.compile(rf"(?<![^\W_])(?:{choices})(?![^\W_])")

    def _names_in(self, observed: Observed) -> dict[str, str]:
        """Those who joined, the owners of home folders, and the players as the log names them."""
        details = (text for mark in observed.marks for text in mark.detail)
        users = user_names((*observed.lines.values(), *details))
        users |= {mark.text for mark in observed.marks if mark.kind == "join" and mark.text}
        logged = {player.logged: self._names.get(player.name, "<user>") for player in observed.players}
        return dict.fromkeys(users, "<user>") | logged

    def text(self, text: str) -> str:
        text = scrubbed(text) if self._is_log else text
        return self._pattern.sub(lambda found: self._stand_ins[found[0]], text)

    def log(self, observed: Observed) -> Observed:
        """Only the lines of phases, messages, ensures and crashes stay. A table's rows may hold anything."""
        dropped = {mark.line for mark in observed.marks if mark.kind not in _KEPT_MARKS}
        marks = tuple(
            replace(mark, text=self.text(mark.text), detail=tuple(map(self.text, mark.detail)))
            for mark in observed.marks
            if mark.kind in _KEPT_MARKS
        )
        kept = observed.lines.items() if observed.is_log else ()
        lines = {line: self.text(text) for line, text in kept if line not in dropped}
        build = self.text(observed.build)
        return replace(
            observed, source="an import", summary=(), lines=lines, marks=marks, players=(), build=build
        )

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
        elif isinstance(value, str) and field in ("left", "right"):
            changed = self._scores.get(value, value)
        elif isinstance(value, str) and field in _FREE_TEXT_FIELDS:
            changed = self.text(value)
        result: T = changed
        return result


def anonymising(document: Document, problem: Problem) -> Work[tuple[Document, Problem]]:
    """Players become Player 1, 2 and so on, also in the lines that are kept of a log."""
    match = document.match
    renamer = _Renamer(document.match, document.observed)
    inputs = []
    for written in match.inputs:
        inputs.append(renamer.record(written))
        yield None
    observed = document.observed and renamer.log(document.observed)
    name = "" if observed else renamer.text(match.name)
    bare = Document(replace(match, name=name, inputs=()), observed, document.notes, document.checks)
    renamed = renamer.record(bare)
    renamed = replace(renamed, match=replace(renamed.match, inputs=tuple(inputs)))
    if is_as_logged(document):
        renamed = taken_as_logged(renamed)
    # Found anew, since a name may also be an ordinary word of the message.
    wanted = renamer.record(problem)
    found = yield from finding((yield from running_case(renamed)), {problem.code} & CODES.keys())
    return renamed, next((other for other in found if other.identity == wanted.identity), wanted)
