"""The rows that the editor shows: its root properties, and what lies under those that are open."""

from collections.abc import Iterator
from typing import NamedTuple

from debugger.editing.properties import Property, child_of, steps_in
from debugger.model.document.walk import FieldPath


class OutlineRow(NamedTuple):
    prop: Property
    depth: int
    # None when nothing can lie under it.
    is_open: bool | None

    @property
    def is_item(self) -> bool:
        """An item of a list that is on show, which can be deleted from there."""
        return self.depth > 0 and self.prop.holder is not None


class Outline:
    def __init__(self) -> None:
        self.lines: list[OutlineRow] = []
        self._chosen: dict[FieldPath, bool] = {}

    def rebuild(self, roots: list[Property]) -> None:
        self.lines = [line for root in roots for line in self._lines(root, 0)]

    def row_of(self, path: FieldPath | None) -> int | None:
        """The row for `path`, or else for the nearest thing that holds it."""
        rows = {line.prop.path: row for row, line in enumerate(self.lines)}
        holders = (path[:depth] for depth in range(len(path), 0, -1)) if path else ()
        return next((rows[holder] for holder in holders if holder in rows), None)

    def set_open(self, path: FieldPath, is_open: bool) -> None:
        self._chosen[path] = is_open

    def open_above(self, path: FieldPath) -> None:
        self._chosen |= {path[:depth]: True for depth in range(1, len(path))}

    def swap(self, first: FieldPath, second: FieldPath) -> None:
        """What was open stays open when an item is renamed or moved."""
        others = {first: second, second: first}
        depth = len(first)
        self._chosen = {(*others.get(p[:depth], p[:depth]), *p[depth:]): o for p, o in self._chosen.items()}

    def forget(self) -> None:
        self._chosen.clear()

    def _lines(self, prop: Property, depth: int) -> Iterator[OutlineRow]:
        # What a log said is evidence: it can be dropped, but not rewritten.
        is_group = prop.is_container or (prop.shape.form == "record" and prop.path != ("observed",))
        if not prop.value or not is_group:
            yield OutlineRow(prop, depth, None)
            return
        is_open = self._chosen.get(prop.path, _opens_by_itself(prop, depth))
        yield OutlineRow(prop, depth, is_open)
        for step in steps_in(prop) if is_open else ():
            yield from self._lines(child_of(prop, step), depth + 1)


def _opens_by_itself(prop: Property, depth: int) -> bool:
    is_chosen_kind = len(prop.shape.records) > 1 and prop.holder is None
    is_needed_list = prop.shape.fewest > 0 or prop.path[-1] in ("do", "drop", "on_ended", "conditions")
    return depth == 0 or is_chosen_kind or is_needed_list or prop.path[-2] == "drops"
