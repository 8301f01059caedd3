"""The tag hierarchy, animated towards the state at the cursor."""

import math

from PySide6.QtCore import QElapsedTimer, QEvent, QPoint, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from debugger.analysis.timeline.phase_history import TagNode, preview_start, tag_tree
from debugger.analysis.timeline.subjects import PhaseSubject
from debugger.model.basics.tags import TagPath, same_tag, tag_path
from debugger.views.kit.glyphs import draw_glyph
from debugger.views.kit.painting import NO_PEN, draw_box, draw_hint, draw_text, smooth, text_width
from debugger.views.kit.theme import Theme, current_theme, faded, mix
from debugger.views.logs.state import checking_of
from debugger.views.phases.looks import Blend, Looks, PhaseLook
from debugger.views.shell import Shell

_ANIMATION_MILLISECONDS = 450
_NARROWEST_PITCH = 21
_WIDEST_PITCH = 40
_INDENT = 22
_MARGIN = 11
_EMPTY = "No phases yet.\nRight-click here to add one, or open a Lyra log."


class PhaseTree(QAbstractScrollArea):
    hover_changed = Signal()

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self.nodes: list[TagNode] = []
        self.hovered: str | None = None
        # What is on screen, on its way to `looks`.
        self.blends: dict[TagPath, Blend] = {}
        self.looks: dict[int, PhaseLook] = {}
        self._goals: dict[TagPath, Blend] = {}
        self._shell = shell
        self._workspace = shell.workspace
        self._revealed: object = None
        self._drawn: object = None
        self._clock = QElapsedTimer()
        self._timer = QTimer(self, interval=16)
        self._timer.timeout.connect(lambda: self.animate(self._clock.elapsed()))
        self.setAccessibleName("Phase tree")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setMinimumHeight(60)
        self.viewport().setMouseTracking(True)
        shell.workspace.opened.connect(self.blends.clear)
        shell.workspace.opened.connect(self._timer.stop)

    @property
    def pitch(self) -> int:
        """The height of one row."""
        return min(_WIDEST_PITCH, max(_NARROWEST_PITCH, self.viewport().height() // max(1, len(self.nodes))))

    def refresh(self) -> None:
        self.setMaximumHeight(max(3, len(self._workspace.recording.derived(tag_tree))) * _WIDEST_PITCH)
        self._lay_out()

    def _lay_out(self) -> None:
        self.nodes = self._workspace.recording.derived(tag_tree)
        bar = self.verticalScrollBar()
        bar.setRange(0, max(0, len(self.nodes) * self.pitch - self.viewport().height()))
        bar.setPageStep(self.viewport().height())
        bar.setSingleStep(self.pitch)
        self._reveal_changes()
        self._aim()

    def animate(self, milliseconds: float) -> None:
        """Move what is on screen this far towards `looks`, and repaint if anything differs."""
        step = milliseconds / _ANIMATION_MILLISECONDS
        moving = False
        for path, goal in self._goals.items():
            self.blends[path] = self.blends.get(path, Blend()).towards(goal, step)
            moving |= self.blends[path] != goal
        if not moving:
            self._timer.stop()
        else:
            self._clock.start()
            self._timer.start()
        drawn = self.nodes, self.looks, list(self.blends.values()), self._workspace.focus.tag, self.hovered
        if drawn != self._drawn or self.hovered is not None:
            self._drawn = drawn
            self.viewport().update()

    def box(self, place: int) -> QRectF:
        """Where the node at this place in `nodes` is drawn."""
        left = _MARGIN + min(self.nodes[place].depth, 6) * _INDENT
        pitch = self.pitch
        height = min(27, pitch - 3)
        top = place * pitch - self.verticalScrollBar().value() + (pitch - height) // 2
        return QRectF(left + 0.5, top + 0.5, self.viewport().width() - left - _MARGIN, height)

    def place_of(self, tag: str | None) -> int | None:
        return next(
            (p for p, node in enumerate(self.nodes) if tag is not None and same_tag(node.tag, tag)), None
        )

    def _aim(self) -> None:
        if self._timer.isActive():
            # The coming paint serves as the animation's next frame, which saves one.
            self.animate(self._clock.elapsed())
        overdue = checking_of(self._shell).overdue_starts()
        looks = Looks(self._workspace.recording, self._workspace.moment, overdue)
        first = self.verticalScrollBar().value()
        last = min(len(self.nodes), (first + self.viewport().height()) // self.pitch + 1)
        self.looks = {place: looks.of(self.nodes[place]) for place in range(first // self.pitch, last)}
        self._goals = {tag_path(self.nodes[place].tag): look.blend for place, look in self.looks.items()}
        self.animate(_ANIMATION_MILLISECONDS if self._shell.reduces_motion() else 0)

    def _reveal_changes(self) -> None:
        newest = next(reversed(self._workspace.moment.flow.active.values()), None)
        wanted = self._workspace.focus.tag, newest.tag if newest else None
        if wanted != self._revealed and self.verticalScrollBar().maximum():
            self._revealed = wanted
            bar = self.verticalScrollBar()
            if (place := self.place_of(wanted[0] or wanted[1])) is not None:
                lowest = (place + 1) * self.pitch - self.viewport().height()
                bar.setValue(max(min(bar.value(), place * self.pitch), lowest))

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = current_theme()
        with QPainter(self.viewport()) as painter:
            if not self.nodes:
                draw_hint(painter, QRectF(self.viewport().rect()), _EMPTY, theme.muted)
            blends = {p: self.blends.get(tag_path(self.nodes[p].tag), Blend()) for p in self.looks}
            for place in sorted(blends, key=lambda place: blends[place].lit):
                self._draw_branch(smooth(painter), place, blends[place].lit, theme)
            previews = {} if self.hovered is None else self._previews(self.hovered)
            for place, look in self.looks.items():
                preview = previews.get(tag_path(self.nodes[place].tag))
                self._draw_node(painter, place, look._replace(blend=blends[place]), preview, theme)

    def _previews(self, tag: str) -> dict[TagPath, bool]:
        """Whether each active phase would be cancelled."""
        verdicts = preview_start(self._workspace.moment, tag)
        return {tag_path(phase.tag): verdict == "cancelled" for phase, verdict in verdicts}

    def _draw_branch(self, painter: QPainter, place: int, lit: float, theme: Theme) -> None:
        if (parent := self.nodes[place].parent) is not None:
            above = self.box(parent)
            box = self.box(place)
            x = above.left() + 11
            y = box.center().y()
            path = QPainterPath(QPointF(x, max(-2.0, above.bottom())))
            path.lineTo(x, y - 6)
            path.quadTo(x, y, x + 6, y)
            path.lineTo(box.left(), y)
            painter.strokePath(path, QPen(mix(theme.green, theme.line, lit), 1 + lit))

    def _draw_node(
        self, painter: QPainter, place: int, look: PhaseLook, doomed: bool | None, theme: Theme
    ) -> None:
        node = self.nodes[place]
        box = self.box(place)
        active, lit, glow, struck = look.blend
        # The flash peaks halfway through the strike, so it plays backwards too.
        heat = min(1.0, 0.22 * glow * struck + 0.6 * math.sin(math.pi * struck))
        accent = theme.orange if look.is_warning else theme.green
        fill = mix(theme.red, mix(accent, theme.raised, (0.2 + 0.1 * glow) * active), heat)
        border = QPen(faded(accent, max(active, lit * glow))) if active or (lit and glow) else NO_PEN
        if look.glyph == "clock" and look.is_warning:
            border = QPen(accent, 1, Qt.PenStyle.DashLine)
        if doomed or (struck and glow):
            border = QPen(faded(theme.red, 1 if doomed else glow * struck), 1, Qt.PenStyle.DashLine)
        if glow and active:
            draw_box(painter, box.adjusted(-3, -2, 3, 2), faded(accent, 0.2 * glow * active), radius=8)
        draw_box(painter, box, fill, border, 6)
        selected = self._workspace.focus.tag
        if selected is not None and same_tag(selected, node.tag):
            draw_box(painter, box.adjusted(-2, -2, 2, 2), None, QPen(theme.blue, 1.5), 7)
        tone = (
            mix(theme.red, theme.muted, struck * (0.55 + 0.45 * glow))
            if look.glyph == "cross"
            else theme.muted
        )
        tone = accent if look.glyph in ("dot", "play") or look.is_warning else tone
        status = look.status if doomed is None else "would be cancelled" if doomed else "would stay"
        y = box.center().y()
        left = box.left() + 26
        draw_glyph(painter, look.glyph, box.left() + 13, y, tone, 11)
        if look.left is not None:
            painter.fillRect(
                QRectF(box.left() + 5, box.bottom() - 3, (box.width() - 10) * look.left, 2), accent
            )
        ink = mix(theme.text, theme.muted, max(active, glow, 0.5 * lit))
        width = draw_text(
            painter, left, y, node.label, ink, "bold" if active > 0.5 else "normal", room=box.width() - 34
        )
        room = box.right() - 16 - left - width
        # Short of room, the countdown at its end matters more than the words before it.
        while text_width(status, "small") > room and status.startswith(("started · ", "kept · ")):
            status = status.partition(" · ")[2]
        draw_text(painter, box.right() - 8, y, status, theme.red if doomed else tone, "small", "right", room)
        if struck:
            painter.fillRect(QRectF(left - 1, round(y), (width + 2) * struck, 1), ink)

    def _tag_at(self, point: QPoint) -> str | None:
        return next((self.nodes[p].tag for p in self.looks if self.box(p).contains(QPointF(point))), None)

    def _hover(self, tag: str | None) -> None:
        if tag != self.hovered:
            self.hovered = tag
            self.viewport().update()
            self.hover_changed.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(self._tag_at(event.position().toPoint()))

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        tag = self._tag_at(event.position().toPoint())
        self._workspace.select(None if tag is None else PhaseSubject(tag))
        # A click asks about the phase as it is, not as it would be.
        self._hover(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) and self.nodes:
            place = self.place_of(self._workspace.focus.tag)
            step = 1 if event.key() == Qt.Key.Key_Down else -1
            place = 0 if place is None else (place + step) % len(self.nodes)
            self._workspace.select(PhaseSubject(self.nodes[place].tag))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._hover(None if self.hovered else self._workspace.focus.tag)
        else:
            event.ignore()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        tag = self._workspace.focus.tag if by_key else self._tag_at(event.pos())
        self._shell.pop_up("phases", None if tag is None else PhaseSubject(tag), event.globalPos())

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self._aim()
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        # A new height limit in the middle of a resize would leave the viewport larger than the tree.
        self._lay_out()
