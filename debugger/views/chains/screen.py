"""What the selected player sees: the accolade on their screen, and those queued behind it."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from debugger.analysis.describe import accolade_name
from debugger.model.engine.flow.screens import Showing
from debugger.views.kit.glyphs import draw_glyph
from debugger.views.kit.painting import NO_PEN, draw_box, draw_text, make_opaque, smooth, text_width
from debugger.views.kit.theme import current_theme, mix
from debugger.workspace.workspace import Workspace

_HEIGHT = 26
_GAP = 8


class ScreenStrip(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.player: str | None = None
        self.shown: list[Showing] = []
        self.queued: list[Showing] = []
        self.setAccessibleName("The selected player's screen")
        self.setFixedHeight(_HEIGHT)
        make_opaque(self)

    def refresh(self) -> None:
        """The strip stays while no one is selected, so that choosing a lane does not move the lanes."""
        self.player = self._workspace.focus.player
        self.shown = self._workspace.moment.flow.on_screen(self.player or "")
        self.queued = self._workspace.moment.flow.queued(self.player or "")
        self.setVisible(bool(self._workspace.recording.match.players))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        muted = current_theme().muted
        middle = _HEIGHT / 2
        title = "Select a lane to see that player's screen" if self.player is None else f"{self.player} sees"
        with QPainter(self) as painter:
            x = 9 + draw_text(smooth(painter), 9, middle, title, muted, "small", room=280) + _GAP
            if self.player is not None and not self.shown:
                draw_text(painter, x - _GAP / 2, middle, "no accolade", muted, "small")
            for showing in self.shown:
                x += self._draw_chip(painter, x, showing) + _GAP
            if self.queued:
                x += draw_text(painter, x, middle, "then", muted, "small") + _GAP
            for showing in self.queued:
                if x < self.width():
                    x += self._draw_chip(painter, x, showing) + _GAP

    def _draw_chip(self, painter: QPainter, x: float, showing: Showing) -> float:
        """Draw one accolade and return its width. One that is on screen drains as its time runs out."""
        theme = current_theme()
        recording = self._workspace.recording
        tick = self._workspace.cursor.tick
        is_shown = showing.start <= tick
        wait = ((showing.end if is_shown else showing.start) - tick) / recording.match.tick_rate
        time = f"{wait:.1f} s" if is_shown else f"in {wait:.1f} s"
        name = accolade_name(recording, showing.tag)
        box = QRectF(x, 3.5, text_width(name, "small_bold") + text_width(time, "small") + 38, _HEIGHT - 7)
        if is_shown:
            left = QRectF(box)
            left.setWidth(box.width() * (showing.end - tick) / (showing.end - showing.start))
            draw_box(painter, left, mix(theme.orange, theme.panel, 0.3), NO_PEN, 5)
        colour = theme.orange if is_shown else theme.muted
        draw_box(painter, box, None, colour, 5)
        draw_glyph(painter, "star" if is_shown else "clock", x + 11, box.center().y(), colour, 10)
        draw_text(painter, x + 21, box.center().y(), name, theme.text, "small_bold")
        draw_text(painter, box.right() - 7, box.center().y(), time, theme.muted, "small", "right")
        return box.width()
