"""Carries a user's edits over to a newer reading of the log that is being followed."""

from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from debugger.model.basics.tags import tag_path
from debugger.model.document.document import Document
from debugger.model.document.inputs import Input, with_nested
from debugger.model.document.match import Match

S = TypeVar("S", bound=Struct)


class Readings:
    """Every reading of one match so far. Undo can bring back any of them, with edits on top."""

    def __init__(self, first: Document) -> None:
        self.latest = first
        self._inputs: set[Input] = set()
        self._values: dict[tuple[type, str], list[object]] = {}
        self.add(first)

    def add(self, reading: Document) -> None:
        self.latest = reading
        self._inputs.update(reading.match.inputs)
        for rules in (reading.match.chains, reading.match.phases):
            for name in rules.__struct_fields__:
                seen = self._values.setdefault((type(rules), name), [])
                seen += [] if getattr(rules, name) in seen else [getattr(rules, name)]

    def merged(self, edited: Document) -> Document:
        """The latest reading, with all that the user changed in `edited`."""
        match = replace(self.carried(edited.match, self.latest.match), name=edited.match.name)
        match = replace(match, inputs=self._merged_inputs(edited), players=edited.match.players)
        return replace(edited, match=match, observed=self.latest.observed)

    def carried(self, edited: Match, reading: Match) -> Match:
        """`reading` under the rules of `edited`, where those are the user's and not an older reading's."""
        phases = self._kept(edited.phases, reading.phases)
        declared = {tag_path(phase.tag) for phase in phases.tags}
        fresh = tuple(phase for phase in reading.phases.tags if tag_path(phase.tag) not in declared)
        return replace(
            edited,
            name=reading.name,
            duration=reading.duration,
            players=reading.players,
            inputs=reading.inputs,
            chains=self._kept(edited.chains, reading.chains),
            phases=replace(phases, tags=phases.tags + fresh),
        )

    def _kept(self, edited: S, reading: S) -> S:
        values = {name: getattr(edited, name) for name in edited.__struct_fields__}
        return replace(reading, **{n: v for n, v in values.items() if v not in self._values[type(edited), n]})

    def _merged_inputs(self, edited: Document) -> tuple[Input, ...]:
        inputs, latest = edited.match.inputs, self.latest.match.inputs
        own = [written for written in inputs if written not in self._inputs]
        read_to = max(edited.observed.lines, default=0) if edited.observed else 0
        untouched = {a.line for written in inputs if written in self._inputs for a in with_nested(written)}
        kept = [i for i in latest if i.line in untouched or (i.line or 0) > read_to]
        if not own:
            return latest if len(kept) == len(latest) else tuple(kept)
        # Lines give imported inputs their ids, so a later line may claim the id of one that was added here.
        taken = {written.id for written in kept}
        own = [replace(written, id=0) if written.id in taken else written for written in own]
        return tuple(sorted([*own, *kept], key=lambda written: (written.at or 0, written.line or 0)))
