"""What the mouse and keys do on the timeline."""

from typing import Literal

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from debugger.analysis.explain import explain_event
from debugger.analysis.timeline.subjects import EventSubject, PlayerSubject, Subject
from debugger.model.basics.errors import InputError
from debugger.model.engine.flow.events import Eliminated
from debugger.views.chains.timeline import RULER_HEIGHT, Timeline
from debugger.views.kit.time_axis import marks_text, turn_wheel
from debugger.views.kit.tips import Tips
from debugger.views.shell import Shell


class InteractiveTimeline(Timeline):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.workspace)
        self._shell = shell
        self._drag: Literal["scrub", "pan", "kill"] | None = None
        self._pressed_at = QPointF()
        self._grabbed_tick = 0.0
        self._kill: Eliminated | None = None
        # Set once the pointer has moved far enough for a drag.
        self._gesture: object = None
        Tips(self.viewport(), lambda point: self._hint_at(QPointF(point)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        self._pressed_at = point
        self._grabbed_tick = self.axis().tick(point.x())
        self._gesture = None
        self._drag = "pan" if event.button() == Qt.MouseButton.MiddleButton else None
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if point.y() < RULER_HEIGHT:
            self._drag = "scrub"
            self.mouseMoveEvent(event)
            return
        found = self.event_at(point)
        self._kill = found if isinstance(found, Eliminated) else None
        self._drag = "pan" if self._kill is None else "kill"
        self.workspace.select(self._subject_at(point))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x = event.position().x()
        axis = self.axis()
        if self._gesture is None and abs(x - self._pressed_at.x()) >= QApplication.startDragDistance():
            self._gesture = object()
        if self._drag == "scrub":
            self.workspace.seek(axis.nearest_tick(x))
        elif self._gesture is not None and self._drag == "pan":
            self.workspace.span.pan(self._grabbed_tick - axis.tick(x))
        elif self._gesture is not None and self._drag == "kill" and self._kill and self._shell.drag_kill:
            tick = round(self._kill.tick + axis.tick(x) - self._grabbed_tick)
            try:
                self._shell.drag_kill(
                    self._kill, min(max(0, tick), self.workspace.recording.last_tick), self._gesture
                )
            except InputError as error:
                self._drag = None
                self._shell.refuse(error)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drag = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (found := self.event_at(event.position())) is not None:
            self.workspace.go_to(found, inside_tick=False)
        elif self.axis().holds(event.position().x()):
            self.workspace.seek(self.axis().nearest_tick(event.position().x()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not turn_wheel(event, self.axis(), self.workspace.span):
            super().wheelEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) and self.players:
            player = self.workspace.focus.player
            step = 1 if event.key() == Qt.Key.Key_Down else -1
            place = self.players.index(player) + step if player in self.players else 0
            self.workspace.select(PlayerSubject(self.players[place % len(self.players)]))
        else:
            event.ignore()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        point = QPointF(event.pos())
        axis = self.axis()
        if event.reason() == QContextMenuEvent.Reason.Keyboard:
            self._shell.pop_up("chains", self.workspace.selection, event.globalPos())
            return
        tick = axis.nearest_tick(point.x()) if axis.holds(point.x()) else None
        place: Literal["ruler", "chains"] = "ruler" if point.y() < RULER_HEIGHT else "chains"
        self._shell.pop_up(place, self._subject_at(point), event.globalPos(), tick)

    def _hint_at(self, point: QPointF) -> str:
        if point.y() < RULER_HEIGHT:
            return marks_text(self.workspace.span, self.axis(), point.x())
        if (found := self.event_at(point)) is not None:
            explanation = explain_event(self.workspace.recording, found)
            return "\n".join([explanation.headline, *explanation.sentences[:4]])
        return (self.player_at(point.y()) or "") if point.x() < self.axis().left else ""

    def _subject_at(self, point: QPointF) -> Subject | None:
        if (found := self.event_at(point)) is not None:
            return EventSubject(found.key)
        player = self.player_at(point.y())
        return None if player is None else PlayerSubject(player)
