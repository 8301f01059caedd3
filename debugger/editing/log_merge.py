"""Carries a user's edits over to a newer reading of the log that is being followed.

An edit is whatever differs from the reading that the edited document was made from: its base.
"""

from collections import defaultdict
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from debugger.model.basics.passes import Gathering, shared_length
from debugger.model.basics.tags import tag_path
from debugger.model.document.document import Document
from debugger.model.document.inputs import Input, with_nested
from debugger.model.document.match import Match
from debugger.model.document.walk import rewritten
from debugger.model.document.what_if import still_as_logged

S = TypeVar("S", bound=Struct)
# For each long list that names players.
_RENAMING = defaultdict[str, Gathering[Any, Any]](Gathering)


class Readings:
    """Every reading of one match so far. Undo can bring back any of them, with edits on top."""

    def __init__(self, first: Document) -> None:
        self.latest = first
        self._previous = first
        self._inputs = set(first.match.inputs)
        # Without their inputs, by the line that each was read up to.
        self._bases: dict[int, Match] = {}
        self.add(first)

    def add(self, reading: Document) -> None:
        self._previous = self.latest
        self.latest = reading
        inputs = reading.match.inputs
        self._inputs.update(inputs[shared_length(self._previous.match.inputs, inputs) :])
        self._bases[read_to(reading)] = replace(reading.match, inputs=())

    def merged(self, edited: Document, named_as: Document | None = None) -> Document:
        """The latest reading, with all that the user changed in `edited` and the names in `named_as`."""
        names = _given_names(edited)
        plain = _with_names(edited, {given: logged for logged, given in names.items()})
        base = self._bases[read_to(edited)]
        reading = self.latest.match
        arrived = (name for name in reading.players if name not in (*base.players, *plain.match.players))
        has_same_players = plain.match.players == base.players
        match = replace(
            self.carried(plain, reading),
            name=plain.match.name,
            duration=reading.duration if plain.match.duration == base.duration else plain.match.duration,
            players=reading.players if has_same_players else (*plain.match.players, *arrived),
            inputs=self._merged_inputs(plain),
        )
        given = names if named_as is None else _given_names(named_as)
        logged = still_as_logged(self.latest, _with_names(self.latest, given)) if given else self.latest
        return replace(_with_names(replace(plain, match=match), given), observed=logged.observed)

    def carried(self, edited: Document, reading: Match) -> Match:
        """`reading`, which may be of the next match, under the rules as the user has changed them."""
        base = self._bases[read_to(edited)]
        match = edited.match
        phases = _with_edits(reading.phases, base.phases, match.phases)
        declared = {tag_path(phase.tag) for phase in phases.tags}
        fresh = tuple(phase for phase in reading.phases.tags if tag_path(phase.tag) not in declared)
        return replace(
            match,
            name=reading.name,
            duration=reading.duration,
            players=reading.players,
            inputs=reading.inputs,
            # The first phase line turns the rules' own starts into what the log is held to.
            replay=reading.replay if match.replay == base.replay else match.replay,
            chains=_with_edits(reading.chains, base.chains, match.chains),
            streaks=_with_edits(reading.streaks, base.streaks, match.streaks),
            phases=replace(phases, tags=phases.tags + fresh),
        )

    def _merged_inputs(self, edited: Document) -> tuple[Input, ...]:
        inputs = edited.match.inputs
        latest = self.latest.match.inputs
        if read_to(edited) == read_to(self._previous) and inputs == self._previous.match.inputs:
            return latest
        own = [written for written in inputs if written not in self._inputs]
        untouched = {a.line for written in inputs if written in self._inputs for a in with_nested(written)}
        last_seen = read_to(edited)
        kept = [written for written in latest if written.line in untouched or (written.line or 0) > last_seen]
        if not own:
            return latest if len(kept) == len(latest) else tuple(kept)
        # Lines give imported inputs their ids, so a later line may claim the id of one that was added here.
        taken = {written.id for written in kept}
        own = [replace(written, id=0) if written.id in taken else written for written in own]
        of_rules = [written for written in kept if written.line is None]
        played = [*own, *(written for written in kept if written.line is not None)]
        return (*of_rules, *sorted(played, key=lambda written: (written.at or 0, written.line or 0)))


def read_to(document: Document) -> int:
    """The last line of the reading that a document was made from."""
    return document.observed.last_line if document.observed else 0


def _with_edits(reading: S, base: S, edited: S) -> S:
    values = {name: getattr(edited, name) for name in edited.__struct_fields__}
    return replace(reading, **{name: value for name, value in values.items() if value != getattr(base, name)})


def _given_names(document: Document) -> dict[str, str]:
    players = document.observed.players if document.observed else ()
    return {player.logged: player.name for player in players if player.logged != player.name}


def _with_names(document: Document, names: dict[str, str]) -> Document:
    if not names or document.observed is None:
        return document

    def renamed(record: S) -> S:
        return rewritten(record, "player", lambda name: names.get(name, name))

    def with_long_lists(record: S, *fields: str) -> S:
        lists = {
            name: tuple(_RENAMING[name].of(getattr(record, name), lambda each: [renamed(each)], names))
            for name in fields
        }
        return replace(renamed(replace(record, **dict.fromkeys(fields, ()))), **lists)

    return replace(
        renamed(replace(document, match=Match(), observed=None)),
        match=with_long_lists(document.match, "inputs"),
        observed=with_long_lists(document.observed, "kills", "accolades"),
    )
