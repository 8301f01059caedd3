"""For each varied number, a strip for each goal that shows where it is met. Overlap is agreement."""

from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from debugger.analysis.lab.goals.solving import Answer, Part
from debugger.analysis.lab.goals.telling import change_line, range_line, value_text
from debugger.views.kit.painting import draw_text
from debugger.views.kit.theme import current_theme
from debugger.views.kit.widgets import tooltip

_TITLE = 19
_STRIP = 11
_FOOT = 17
_LEFT = 14


class _Block(NamedTuple):
    part: Part
    name: str
    top: int

    @property
    def values(self) -> list[float]:
        return self.part.table.axes[self.name]

    @property
    def bottom(self) -> int:
        """The lower edge of its last strip."""
        return self.top + _TITLE + _STRIP * len(self.part.targets)


class GoalStrips(QWidget):
    """A block of strips for each varied number. Each value that was tried takes the same width."""

    # The answer's values, with one changed to the one that was clicked.
    values_chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._answer: Answer | None = None
        self._blocks: list[_Block] = []
        self.setAccessibleName("Where each goal is met")
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_answer(self, answer: Answer) -> None:
        if answer is self._answer:
            return
        self._answer = answer
        self._blocks = []
        top = 0
        for part in answer.parts:
            for name in part.table.axes:
                self._blocks.append(_Block(part, name, top))
                top = self._blocks[-1].bottom + _FOOT
        self.setFixedHeight(top)
        lines = [
            f"{change_line(answer.trial, b.name)}. {range_line(answer, b.part, b.name)}" for b in self._blocks
        ]
        self.setAccessibleDescription("\n".join(lines))
        self.setToolTip(
            tooltip("\n".join([*lines, "Green meets the goal of that number. Click to try a value."]))
        )
        self.update()

    def x_of(self, values: list[float], place: float) -> float:
        return _LEFT + (self.width() - _LEFT - 2) * place / len(values)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for block in self._blocks:
                self._paint_block(painter, block)

    def _paint_block(self, painter: QPainter, block: _Block) -> None:
        assert self._answer is not None
        theme = current_theme()
        trial = self._answer.trial
        part, name, top = block
        values = block.values
        right = self.x_of(values, len(values))
        draw_text(painter, 0, top + 9, change_line(trial, name), theme.text, "bold", room=self.width())
        for place, target in enumerate(part.targets):
            y = top + _TITLE + _STRIP * place
            draw_text(painter, 0, y + 4, str(trial.targets.index(target) + 1), theme.muted, "small_bold")
            painter.fillRect(QRectF(_LEFT, y, right - _LEFT, _STRIP - 3), theme.raised)
            for low, high in part.ranges(name, [target]):
                left = self.x_of(values, values.index(low))
                width = self.x_of(values, values.index(high) + 1) - left
                painter.fillRect(QRectF(left, y, max(1.0, width), _STRIP - 3), theme.green)
        x = self.x_of(values, values.index(trial.values[name]) + 0.5)
        painter.fillRect(QRectF(x - 1, top + _TITLE - 2, 2, block.bottom - top - _TITLE + 1), theme.cursor)
        y = block.bottom + 5
        draw_text(painter, _LEFT, y, value_text(trial, name, values[0]), theme.muted, "small")
        draw_text(painter, right, y, value_text(trial, name, values[-1]), theme.muted, "small", "right")
        for place in sorted({len(values) // 3, 2 * len(values) // 3} - {0, len(values) - 1}):
            text = value_text(trial, name, values[place])
            draw_text(painter, self.x_of(values, place + 0.5), y, text, theme.muted, "small", "centre")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        if self._answer is None or event.button() != Qt.MouseButton.LeftButton:
            return
        for block in self._blocks:
            if block.top + _TITLE <= at.y() < block.bottom:
                share = (at.x() - _LEFT) / (self.width() - _LEFT - 2)
                value = block.values[min(max(0, int(share * len(block.values))), len(block.values) - 1)]
                self.values_chosen.emit(self._answer.trial.values | {block.name: value})
