"""Shows a flow diagram, with zooming, panning and tips. It needs no workspace, so a dialog can hold one."""

from PySide6.QtCore import QKeyCombination, QMarginsF, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QWidget

from debugger.analysis.flow.labels import describe_link, describe_node
from debugger.analysis.flow.links import Link
from debugger.model.basics.errors import InputError
from debugger.model.basics.wording import clock, counted
from debugger.model.basics.work import finish
from debugger.model.document.match import Match
from debugger.views.flow.diagram import Diagram, Diagrams, drawing_up
from debugger.views.flow.drawing import Lighting, paint_diagram
from debugger.views.kit.painting import draw_box, draw_hint
from debugger.views.kit.theme import current_theme, faded
from debugger.views.kit.tips import Tips

_MARGIN = QMarginsF(8, 8, 8, 8)
_ZOOMS = (0.1, 3.0)
# Left alone, the diagram is scaled to fit, but only as far as its labels stay readable.
_FITTED_ZOOMS = (0.75, 1.15)
# Details are left out rather than drawn smaller than this.
_DETAILED_ZOOM = 0.9
_ZOOM_STEP = 1.25
_PAN_STEP = 60
_Key = Qt.Key
_ZOOM_KEYS = {_Key.Key_Plus: _ZOOM_STEP, _Key.Key_Equal: _ZOOM_STEP, _Key.Key_Minus: 1 / _ZOOM_STEP}
_PAN_KEYS = {_Key.Key_Left: (1, 0), _Key.Key_Right: (-1, 0), _Key.Key_Up: (0, 1), _Key.Key_Down: (0, -1)}
_Held = Qt.KeyboardModifier
# While the view has the focus, these zoom it and not the timeline.
VIEW_KEYS: tuple[Qt.Key | QKeyCombination, ...] = (
    *_ZOOM_KEYS,
    _Key.Key_F,
    QKeyCombination(_Held.ControlModifier, _Key.Key_0),
    *(
        QKeyCombination(held, key)
        for held in (_Held.ShiftModifier, _Held.KeypadModifier)
        for key in _ZOOM_KEYS
    ),
)


class FlowView(QWidget):
    # Another diagram may be shown now.
    arranged = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.diagrams: Diagrams | None = None
        # The one of them that is shown.
        self.diagram: Diagram | None = None
        # None leaves it to the room that there is.
        self._shows_details: bool | None = None
        self.empty_text = "No phases."
        self.own_keys = VIEW_KEYS
        self.zoom = 1.0
        # Where the diagram's origin lies in the widget.
        self._origin = QPointF()
        self._is_fitted = True
        self._grabbed: QPointF | None = None
        self.setAccessibleName("Phase flow graph")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(60, 40)
        Tips(self, self._tip_at)

    def show_match(self, match: Match) -> None:
        """Work out a match's diagram now, and show it."""
        try:
            self.show_diagrams(finish(drawing_up(match)))
        except InputError as error:
            self.refuse(error)

    def show_diagrams(self, diagrams: Diagrams | None) -> None:
        self.diagrams = diagrams if diagrams is not None and diagrams.full.nodes else None
        findings = {} if diagrams is None else diagrams.full.graph.findings
        self.setAccessibleDescription("; ".join(f"{tag}: {found}" for tag, found in findings.items()))
        self._arrange()

    def show_details(self, shows_details: bool | None) -> None:
        """Whether named observers show their triggers and conditions. None: if there is room."""
        self._shows_details = shows_details
        self._arrange()

    def refuse(self, error: InputError) -> None:
        self.empty_text = f"Not drawn: {error.cause}."
        self.show_diagrams(None)

    def lighting(self) -> Lighting:
        return Lighting()

    def describe(self, item: str | Link) -> str:
        assert self.diagram is not None
        graph = self.diagram.graph
        if isinstance(item, str):
            return describe_node(graph, item)
        taken = self.lighting().taken
        if taken is None:
            return describe_link(graph, item)
        ticks = taken.get(item)
        if ticks is None:
            return f"{describe_link(graph, item)}\nThis match never takes it."
        first = clock(ticks[0], graph.match.tick_rate)
        return f"{describe_link(graph, item)}\nTaken {counted(len(ticks), 'time')}, first at {first}."

    def centre_of(self, item: str | Link) -> QPoint:
        """Of a phase's title or an arrow's label, in the widget."""
        assert self.diagram is not None
        return self.transform().map(self.diagram.place_of(item).center()).toPoint()

    def transform(self) -> QTransform:
        return QTransform(self.zoom, 0, 0, self.zoom, self._origin.x(), self._origin.y())

    def on_diagram(self, point: QPointF | QPoint) -> QPointF:
        return (QPointF(point) - self._origin) / self.zoom

    def item_at(self, point: QPointF | QPoint) -> str | Link | None:
        return None if self.diagram is None else self.diagram.item_at(self.on_diagram(point))

    def refit(self) -> None:
        """Go back to following the widget's size."""
        self._is_fitted = True
        self._arrange()

    def show_all(self) -> None:
        """Fit the whole diagram, however small that makes it."""
        self.refit()
        if self.diagram is not None and self._fitting_zoom(self.diagram) < self.zoom:
            self.zoom_by(self._fitting_zoom(self.diagram) / self.zoom)

    def zoom_by(self, factor: float, at: QPointF | None = None) -> None:
        at = QRectF(self.rect()).center() if at is None else at
        held = self.on_diagram(at)
        self.zoom = min(max(self.zoom * factor, _ZOOMS[0]), _ZOOMS[1])
        self._origin = at - held * self.zoom
        self._is_fitted = False
        self._settle()

    def pan_by(self, step: QPointF) -> None:
        self._origin += step
        self._settle()

    def reveal(self, item: str | Link) -> None:
        """Pan as little as will show it."""
        assert self.diagram is not None
        box = self.transform().mapRect(self.diagram.place_of(item)) + _MARGIN * 3
        across = max(-box.left(), min(0.0, self.width() - box.right()))
        down = max(-box.top(), min(0.0, self.height() - box.bottom()))
        self.pan_by(QPointF(across, down))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.diagram is None:
                draw_hint(painter, QRectF(self.rect()), self.empty_text, current_theme().muted)
                return
            painter.setTransform(self.transform())
            seen = QRectF(self.on_diagram(QPoint()), self.on_diagram(self.rect().bottomRight()))
            paint_diagram(painter, self.diagram, self.lighting(), seen)
            painter.resetTransform()
            self._paint_extent(painter)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def wheelEvent(self, event: QWheelEvent) -> None:
        delta = QPointF(event.angleDelta()) / 120
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom_by(_ZOOM_STEP ** (delta.y() or delta.x()), event.position())
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.pan_by(QPointF((delta.y() or delta.x()) * _PAN_STEP, 0))
        else:
            self.pan_by(delta * _PAN_STEP)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.RightButton:
            self._grabbed = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grabbed is not None:
            self.pan_by(event.position() - self._grabbed)
            self._grabbed = event.position()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grabbed = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _ZOOM_KEYS:
            self.zoom_by(_ZOOM_KEYS[key])
        elif key in (_Key.Key_F, _Key.Key_0):
            self.show_all()
        elif key in _PAN_KEYS:
            self.pan_by(QPointF(*_PAN_KEYS[key]) * _PAN_STEP)
        else:
            event.ignore()

    def _tip_at(self, point: QPoint) -> str:
        item = self.item_at(point)
        return "" if item is None else self.describe(item)

    def _page(self) -> QRectF:
        return QRectF(0, 0, 1, 1) if self.diagram is None else self.diagram.bounds + _MARGIN

    def _fitting_zoom(self, diagram: Diagram) -> float:
        page = diagram.bounds + _MARGIN
        return min(self.width() / page.width(), self.height() / page.height())

    def _arrange(self) -> None:
        diagrams = self.diagrams
        if diagrams is None:
            self.diagram = None
        else:
            has_room = self._fitting_zoom(diagrams.full) >= _DETAILED_ZOOM
            shows_details = has_room if self._shows_details is None else self._shows_details
            self.diagram = diagrams.full if shows_details else diagrams.brief
            if self._is_fitted:
                self.zoom = min(max(self._fitting_zoom(self.diagram), _FITTED_ZOOMS[0]), _FITTED_ZOOMS[1])
        self._settle()
        self.arranged.emit()

    def _settle(self) -> None:
        """Centre the diagram where it fits, and elsewhere keep it from being dragged out of sight."""
        page = self.transform().mapRect(self._page())
        across = _shift(page.left(), page.width(), self.width())
        down = _shift(page.top(), page.height(), self.height())
        self._origin += QPointF(across, down)
        self.update()

    def _paint_extent(self, painter: QPainter) -> None:
        """Thin bars that show how much lies out of sight."""
        page = self.transform().mapRect(self._page())
        colour = faded(current_theme().muted, 0.6)
        width = self.width()
        height = self.height()
        if page.width() > width + 1:
            share = width / page.width()
            draw_box(painter, QRectF(-page.left() * share, height - 3, width * share, 3), colour, radius=1.5)
        if page.height() > height + 1:
            share = height / page.height()
            draw_box(painter, QRectF(width - 3, -page.top() * share, 3, height * share), colour, radius=1.5)


def _shift(start: float, length: float, room: float) -> float:
    wanted = (room - length) / 2 if length <= room else min(0.0, max(start, room - length))
    return wanted - start
