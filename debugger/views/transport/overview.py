"""The whole match in one strip: its phases, its marks, the stretch that the plots show, and the cursor."""

from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import QContextMenuEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from debugger.analysis.timeline.phase_history import PhaseHistory
from debugger.model.basics.ticks import nearest_tick
from debugger.model.basics.wording import clock
from debugger.views.kit.bands import draw_bands
from debugger.views.kit.painting import draw_box, make_opaque, smooth
from debugger.views.kit.theme import current_theme, faded
from debugger.views.kit.time_axis import TimeAxis, draw_cursor, draw_marks, marks_text, turn_wheel
from debugger.views.kit.tips import Tips
from debugger.views.shell import Shell

_TOP = 10
_BOTTOM = 34


class Overview(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self._workspace = workspace = shell.workspace
        self._drawn: object = None
        Tips(self, self._hint_at)
        make_opaque(self)
        self.setFixedHeight(40)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setAccessibleName("Overview of the match")
        for signal in (workspace.cursor_changed, workspace.recording_changed, workspace.document_changed):
            signal.connect(self._refresh)
        workspace.span.changed.connect(self._refresh)

    def _refresh(self) -> None:
        """Most steps move the cursor by less than a pixel, and most sliders move no phase."""
        workspace = self._workspace
        recording = workspace.recording
        span = workspace.span
        drawn = (
            recording.flow.origin or recording.flow,
            recording.differing_ghost,
            workspace.document.notes.loop,
            (span.start, span.end, span.marks.copy()),
            (self.width(), round(self.axis().x(workspace.cursor.tick))),
        )
        if drawn != self._drawn:
            self._drawn = drawn
            self.update()

    def axis(self) -> TimeAxis:
        return TimeAxis(0, max(1, self._workspace.recording.last_tick), 6, self.width() - 6)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = current_theme()
        workspace = self._workspace
        axis = self.axis()
        has_second_row = len(workspace.recording.derived(PhaseHistory).rows) > 1
        rows = (
            [(_TOP, 17.0), (_TOP + 18.0, 6.0)] if has_second_row else [(float(_TOP), float(_BOTTOM - _TOP))]
        )
        with QPainter(self) as painter:
            track = QRectF(axis.left, _TOP, axis.right - axis.left, _BOTTOM - _TOP)
            draw_box(smooth(painter), track, theme.raised, radius=3)
            draw_bands(painter, workspace.recording, axis, rows, theme, None, workspace.phase_colours)
            if (loop := workspace.document.notes.loop) is not None:
                left, right = sorted(
                    axis.clamped_x(nearest_tick(at, workspace.match.tick_rate)) for at in loop
                )
                painter.fillRect(QRectF(left, _BOTTOM + 3, right - left, 3), theme.blue)
            left = axis.clamped_x(workspace.span.start)
            right = axis.clamped_x(workspace.span.end)
            shown = QRectF(round(left) - 0.5, _TOP - 2.5, max(3, round(right - left)), _BOTTOM - _TOP + 5)
            draw_box(painter, shown, faded(theme.text, 0.06), theme.muted, 4)
            draw_cursor(painter, axis, workspace.cursor.tick, 3, self.height() - 1, theme)
            draw_marks(painter, workspace.span, axis, 5, theme)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            span = self._workspace.span
            tick = self.axis().nearest_tick(event.position().x())
            span.pan(tick - span.start - span.width / 2)
            self._workspace.seek(tick)

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn_wheel(event, self.axis(), self._workspace.span)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._shell.pop_up("ruler", None, event.globalPos(), self.axis().nearest_tick(event.pos().x()))

    def _hint_at(self, point: QPoint) -> str:
        axis = self.axis()
        time = clock(axis.nearest_tick(point.x()), self._workspace.recording.match.tick_rate)
        return marks_text(self._workspace.span, axis, point.x()) or time
