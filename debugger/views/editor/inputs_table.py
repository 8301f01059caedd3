"""The inputs in the order they run, with any number of them selected."""

from bisect import bisect_left
from collections.abc import Sequence
from operator import itemgetter
from typing import assert_never

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter

from debugger.analysis.describe import describe_action, short_tag
from debugger.model.basics.work import Work
from debugger.model.document import inputs
from debugger.model.document.inputs import Input
from debugger.model.document.match import Match
from debugger.views.kit.painting import NO_PEN, draw_box, smooth
from debugger.views.kit.rows import ROW_HEIGHT, Cell, Column, RowView, time_cell
from debugger.views.kit.theme import current_theme
from debugger.workspace.workspace import Workspace

# Each input with its tick.
Listing = list[tuple[int, Input]]
_COLUMNS = (Column("Time", 72, "right"), Column("Input", 0.9), Column("", 62, "right"))
_PER_SLICE = 2000
_SHIFT = Qt.KeyboardModifier.ShiftModifier
_CONTROL = Qt.KeyboardModifier.ControlModifier


def listing(match: Match, wanted: str) -> Work[Listing]:
    """The inputs whose line has every word of `wanted`."""
    words = wanted.casefold().split()
    found: Listing = []
    for start in range(0, len(match.inputs), _PER_SLICE):
        part = match.inputs[start : start + _PER_SLICE]
        found += [(match.tick_of(written), written) for written in part if not words or _has(written, words)]
        yield None
    return sorted(found, key=itemgetter(0))


def _has(written: Input, words: list[str]) -> bool:
    line = f"{describe_action(written)} {'muted' if written.muted else ''}".casefold()
    return all(word in line for word in words)


def _look_of(written: Input) -> tuple[str, str]:
    """The names of its glyph and its colour."""
    match written:
        case inputs.StartPhase():
            return "play", "green"
        case inputs.EndPhase():
            return "square", "green"
        case inputs.Elimination():
            return "dot", "blue"
        case inputs.AgentChange():
            return "ring", "muted"
        case inputs.SetValue():
            return "sliders", "orange"
        case inputs.ClaimLoot():
            return "arrow", "green"
        case inputs.FlagHost():
            return "cross", "red"
        case inputs.SendMessage():
            return "branch", "text"
        case inputs.ChangeCounter():
            return "plus", "text"
    assert_never(written)


class InputsTable(RowView):
    # By the user.
    ids_changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Inputs", _COLUMNS, self._cells_of)
        self.listing: Listing = []
        self.ids: set[int] = set()
        # The input that Up and Down move from, and the row that a Shift range reaches back to.
        self.current_id: int | None = None
        self._anchor = 0
        self._modifiers = Qt.KeyboardModifier.NoModifier
        self._workspace = workspace
        self.row_chosen.connect(self._choose_rows)

    def show_listing(self, rows: Listing, ids: set[int] | None = None) -> None:
        """Select `ids`, or else keep the selection, as far as the rows have them."""
        self.listing = rows
        ids = self.ids if ids is None else ids
        self.select_ids({written.id for _, written in rows if written.id in ids} if ids else set())

    def select_ids(self, ids: set[int]) -> None:
        self.ids = ids
        wanted = {self.current_id} if self.current_id in ids else ids
        rows = (row for row, (_, written) in enumerate(self.listing) if written.id in wanted) if ids else ()
        row = next(iter(rows), None)
        self.current_id = None if row is None else self.listing[row][1].id
        self._anchor = row or 0
        self.set_rows(len(self.listing), row)

    def select_all(self) -> None:
        self.select_ids({written.id for _, written in self.listing})
        self.ids_changed.emit()

    def reveal_tick(self, tick: int) -> None:
        if self.listing:
            self.reveal(min(bisect_left(self.listing, tick, key=itemgetter(0)), self.count - 1), 2)

    def paint_cells(
        self, painter: QPainter, y: float, cells: Sequence[Cell], spans: list[tuple[float, float]]
    ) -> None:
        row = self.rowAt(round(y)) if painter.device() is self.viewport() else -1
        if row >= 0 and row != self.selected and self.listing[row][1].id in self.ids:
            box = QRectF(1.5, y - ROW_HEIGHT / 2 + 0.5, self.viewport().width() - 3, ROW_HEIGHT - 1)
            draw_box(smooth(painter), box, current_theme().selection, NO_PEN, 4)
        super().paint_cells(painter, y, cells, spans)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._modifiers = event.modifiers()
        row = self.rowAt(round(event.position().y()))
        if (
            event.button() == Qt.MouseButton.RightButton
            and row >= 0
            and self.listing[row][1].id not in self.ids
        ):
            self._choose_rows(row)
        super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._modifiers = event.modifiers() & _SHIFT
        super().keyPressEvent(event)

    def _choose_rows(self, row: int) -> None:
        self.current_id = self.listing[row][1].id
        if self._modifiers & _SHIFT:
            first, last = sorted((row, self._anchor))
            ids = {written.id for _, written in self.listing[first : last + 1]}
        else:
            self._anchor = row
            ids = self.ids ^ {self.current_id} if self._modifiers & _CONTROL else {self.current_id}
        self.ids = ids
        self.set_rows(self.count, row if self.current_id in ids else None)
        self.ids_changed.emit()

    def _cells_of(self, row: int) -> list[Cell]:
        tick, written = self.listing[row]
        theme = current_theme()
        recording = self._workspace.recording
        state = "muted" if written.muted else "past end" if tick > recording.last_tick else ""
        is_dim = bool(state) or tick > self._workspace.cursor.tick
        glyph, colour = _look_of(written)
        text = describe_action(written, lambda tag: short_tag(recording, tag))
        return [
            time_cell(tick, recording.match.tick_rate),
            Cell(
                # An elimination begins with a name, which stays as it was typed.
                text if isinstance(written, inputs.Elimination) else text[:1].upper() + text[1:],
                theme.muted if is_dim else None,
                glyph,
                theme.muted if state else getattr(theme, colour),
            ),
            Cell(state, theme.orange, face="small"),
        ]
