"""The baseline's phases above the present run's, on one axis that holds the whole of both."""

from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from debugger.analysis.timeline.phase_history import PhaseHistory
from debugger.model.basics.wording import clock
from debugger.model.recording.recording import Recording
from debugger.views.kit.bands import band_boxes, draw_bands
from debugger.views.kit.painting import draw_text, smooth
from debugger.views.kit.theme import current_theme
from debugger.views.kit.time_axis import TimeAxis, draw_cursor
from debugger.views.kit.tips import Tips
from debugger.workspace.workspace import Workspace

_RULER_HEIGHT = 15
_BAND_PITCH = 15
_MOST_BAND_ROWS = 3
_GAP = 4
_LEFT = 66
_RIGHT = 18
# The top and the height of each row of one run's bands.
Rows = list[tuple[float, float]]


class StackedRuns(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.setAccessibleName("The baseline's phases above the present ones")
        Tips(self, self.text_at)
        workspace.cursor_changed.connect(self.update)

    def refresh(self) -> None:
        runs = self.runs()
        self.setVisible(any(recording.derived(PhaseHistory).rows for _, recording, _ in runs))
        self.setFixedHeight(round(sum(runs[-1][2][-1])) + _GAP)
        self.update()

    def runs(self) -> list[tuple[str, Recording, Rows]]:
        """The baseline and the present run, each with its label and the rows of its bands."""
        runs = []
        top = float(_RULER_HEIGHT)
        for name, recording in (("baseline", self._workspace.baseline), ("now", self._workspace.recording)):
            count = min(_MOST_BAND_ROWS, max(1, len(recording.derived(PhaseHistory).rows)))
            runs.append(
                (name, recording, [(top + row * _BAND_PITCH, _BAND_PITCH - 1.0) for row in range(count)])
            )
            top += count * _BAND_PITCH + _GAP
        return runs

    def axis(self, recording: Recording) -> TimeAxis:
        """The shared axis, in one run's own ticks. The two runs may have different tick rates."""
        both = (self._workspace.baseline, self._workspace.recording)
        longest = max(max(1, each.last_tick) / each.match.tick_rate for each in both)
        return TimeAxis(0, longest * recording.match.tick_rate, _LEFT, self.width() - _RIGHT)

    def text_at(self, point: QPoint) -> str:
        for _, recording, rows in self.runs():
            for box, band in band_boxes(recording, self.axis(recording), rows):
                if box.contains(QPointF(point)):
                    start, end = (clock(tick // recording.match.tick_rate) for tick in (band.start, band.end))
                    return f"{band.tag}, {start} to {end}"
        return ""

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = current_theme()
        now = self._workspace.recording
        with QPainter(self) as painter:
            for x, text in self.axis(now).ruler(now.match.tick_rate):
                painter.fillRect(QRectF(round(x), _RULER_HEIGHT - 2, 1, self.height()), theme.raised)
                draw_text(painter, x, 6, text, theme.muted, "small", "centre")
            for name, recording, rows in self.runs():
                draw_text(painter, 7, rows[0][0] + _BAND_PITCH / 2, name, theme.muted, "small")
                draw_bands(
                    smooth(painter),
                    recording,
                    self.axis(recording),
                    rows,
                    theme,
                    None,
                    self._workspace.phase_colours,
                )
            draw_cursor(
                painter, self.axis(now), self._workspace.cursor.tick, _RULER_HEIGHT - 2, self.height(), theme
            )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._workspace.seek(self.axis(self._workspace.recording).nearest_tick(event.position().x()))
