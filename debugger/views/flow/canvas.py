"""The flow diagram as an editor: choosing phases and arrows, and drawing new arrows, by mouse or keyboard."""

from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication

from debugger.analysis.flow.graph import is_tag
from debugger.analysis.flow.links import Link
from debugger.analysis.flow.taken import Taken
from debugger.analysis.timeline.subjects import PhaseSubject
from debugger.model.basics.tags import matches, same_tag
from debugger.views.flow.commands import FlowCommands
from debugger.views.flow.diagram import Diagram
from debugger.views.flow.drawing import Lighting, paint_wire
from debugger.views.flow.view import VIEW_KEYS, FlowView
from debugger.views.kit.widgets import popup_menu
from debugger.views.shell import Shell

Item = TypeVar("Item")
_Key = Qt.Key
_STEPS = {_Key.Key_Down: 1, _Key.Key_Up: -1}
_ENTER = (_Key.Key_Return, _Key.Key_Enter)


@dataclass
class DrawnArrow:
    """An arrow that is being drawn."""

    source: str
    target: str | None = None
    # Where its loose end is on the diagram; None when the keyboard draws it.
    end: QPointF | None = None


class FlowCanvas(FlowView):
    # What is chosen, or the wire, has changed.
    state_changed = Signal()
    # An edit is about to use the diagram's places in the match, which must be the open document's.
    needs_current = Signal()

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self.taken: Taken | None = None
        self.active: frozenset[str] = frozenset()
        self.wire: DrawnArrow | None = None
        self._shell = shell
        self._workspace = shell.workspace
        self._commands = FlowCommands(shell)
        # An arrow, or a node that is not a phase. A phase is chosen in the workspace, for all panels.
        self._chosen: str | Link | None = None
        self._hovered: str | Link | None = None
        self._pressed: tuple[QPoint, str | Link | None] | None = None
        self.setMouseTracking(True)
        self._workspace.selection_changed.connect(self._on_selection)

    @property
    def selected(self) -> str | Link | None:
        if self.diagram is None:
            return None
        if self._chosen in self.diagram.routes or self._chosen in self.diagram.nodes:
            return self._chosen
        tag = self._workspace.focus.tag
        return next((node for node in self.diagram.nodes if tag is not None and same_tag(node, tag)), None)

    def select(self, item: str | Link | None) -> None:
        is_phase = isinstance(item, str) and is_tag(item)
        self._workspace.select(PhaseSubject(item) if isinstance(item, str) and is_phase else None)
        self._chosen = None if is_phase else item
        self._announce()

    def lighting(self) -> Lighting:
        tick = self._workspace.cursor.tick
        if self.wire is not None:
            return Lighting(self.taken, tick, self.active, self.wire.target)
        return Lighting(self.taken, tick, self.active, self.selected, self._hovered)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.wire is not None and self.diagram is not None and self.wire.source in self.diagram.nodes:
            with QPainter(self) as painter:
                painter.setTransform(self.transform())
                paint_wire(painter, self.diagram, self.wire.source, self.wire.target, self.wire.end)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._set_wire(None)
        if event.button() == Qt.MouseButton.LeftButton:
            self.needs_current.emit()
            self._pressed = (event.position().toPoint(), self.item_at(event.position()))
            if self._handle_at(event.position()) is not None:
                return
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        if self._pressed is not None:
            start = self._pressed[0]
            if (at.toPoint() - start).manhattanLength() < QApplication.startDragDistance():
                return
            self._pressed = None
            if (source := self._handle_at(QPointF(start))) is not None:
                self._set_wire(DrawnArrow(source, end=self.on_diagram(at)))
        if self.wire is not None and self.wire.end is not None:
            # Past an edge, the diagram slides to bring more into reach.
            inside = QPointF(min(max(at.x(), 0), self.width()), min(max(at.y(), 0), self.height()))
            self.pan_by((inside - at) / 2)
            self._set_wire(
                DrawnArrow(self.wire.source, self._target_at(at, self.wire.source), self.on_diagram(at))
            )
            return
        super().mouseMoveEvent(event)
        item = self.item_at(at)
        self._hover(item if isinstance(item, Link) else self._handle_at(at))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        pressed = self._pressed
        wire = self.wire
        self._pressed = None
        self._set_wire(None)
        if wire is not None and self.diagram is not None and self.rect().contains(event.position().toPoint()):
            self._drop(wire, self.diagram.node_at(self.on_diagram(event.position())), event.globalPosition())
        elif pressed is not None:
            self._click(*pressed)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and QApplication.activeModalWidget() is None:
            self.select(self.item_at(event.position()))
            self._edit_selected()

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._set_wire(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        is_plain = not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        self.needs_current.emit()
        if key == _Key.Key_Insert:
            self._shell.actions.trigger("phase.add")
        elif self.diagram is None or not is_plain:
            super().keyPressEvent(event)
        elif self.wire is not None and key in (*_STEPS, *_ENTER, _Key.Key_Escape):
            self._steer(self.diagram, self.wire, key)
        elif key == _Key.Key_Escape:
            self.select(None)
        elif key in _STEPS:
            item = _beside(self.diagram.reading_order(), self.selected, _STEPS[key])
            self.select(item)
            self.reveal(item)
        elif key in _ENTER:
            self._edit_selected()
        elif key in (_Key.Key_Delete, _Key.Key_Backspace):
            self._delete_selected()
        elif key == _Key.Key_F2:
            self._shell.actions.trigger("phase.rename")
        elif key == _Key.Key_C and isinstance(source := self.selected, str):
            self._begin_wire(source)
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.needs_current.emit()
        by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        item = self.selected if by_key else self.item_at(event.pos())
        self.select(item)
        if isinstance(item, Link):
            self._offer_for_link(item, event.globalPos())
            return
        subject = PhaseSubject(item) if item is not None and is_tag(item) else None
        menu = self._shell.context_menu("phases", subject)
        if item is not None:
            self._shell.offer(menu, "Connect it to another phase", partial(self._begin_wire, item))
        menu.popup(event.globalPos())

    def _offer_for_link(self, link: Link, at: QPoint) -> None:
        assert self.diagram is not None
        menu = popup_menu(self._shell.window)
        self._shell.offer(menu, "Edit…", self._edit_selected)
        if link.chain[1:]:
            editing = partial(self._commands.edit, self.diagram.graph, link.chain[0])
            self._shell.offer(menu, "Edit what sends its message…", editing)
        if ticks := (self.taken or {}).get(link):
            later = next((tick for tick in ticks if tick > self._workspace.cursor.tick), ticks[0])
            self._shell.offer(menu, "Go to where the match takes it", partial(self._workspace.seek, later))
        self._shell.offer(menu, "Delete", self._delete_selected)
        menu.popup(at)

    def _click(self, at: QPoint, item: str | Link | None) -> None:
        """A label opens at once, like a field. A line is chosen first, so that Delete can remove it."""
        was_selected = item == self.selected
        self.select(item)
        if isinstance(item, Link) and self.diagram is not None and item in self.diagram.routes:
            is_on_label = self.diagram.place_of(item).contains(self.on_diagram(at))
            if was_selected or is_on_label:
                self._edit_selected()

    def _edit_selected(self) -> None:
        item = self.selected
        if item is None:
            self._shell.actions.trigger("phase.add")
        elif isinstance(item, Link) and self.diagram is not None:
            self._commands.edit(self.diagram.graph, item.starter)
        elif isinstance(item, str) and is_tag(item):
            self._commands.edit_timer(item)

    def _delete_selected(self) -> None:
        item = self.selected
        if isinstance(item, Link) and self.diagram is not None:
            self._shell.attempt(partial(self._commands.delete, self.diagram.graph, item))
            # The next observer now has its number, and a second Delete must not take that one.
            self.select(None)
        else:
            self._shell.actions.trigger("phase.delete")

    def _begin_wire(self, source: str) -> None:
        assert self.diagram is not None
        self.setFocus()
        self._steer(self.diagram, DrawnArrow(source, source), _Key.Key_Down)

    def _steer(self, diagram: Diagram, wire: DrawnArrow, key: Qt.Key) -> None:
        if key in _STEPS:
            tags = [item for item in diagram.reading_order() if isinstance(item, str) and is_tag(item)]
            target = _beside(tags, wire.target, _STEPS[key])
            self._set_wire(DrawnArrow(wire.source, target))
            self.reveal(target)
            return
        self._set_wire(None)
        if key in _ENTER and wire.target is not None:
            self._drop(wire, None, QPointF(self.mapToGlobal(self.centre_of(wire.target))))

    def _drop(self, wire: DrawnArrow, inside: str | None, at: QPointF) -> None:
        if wire.target is not None:
            self._shell.attempt(partial(self._commands.offer_ways, wire.source, wire.target, at.toPoint()))
        elif inside is None or is_tag(inside):
            self._commands.ask_for_new_target(wire.source, inside, at.toPoint())

    def _handle_at(self, at: QPointF) -> str | None:
        """The node from which a drag here would draw an arrow. The rest of a parent pans."""
        if self.diagram is None:
            return None
        point = self.on_diagram(at)
        node = self.diagram.node_at(point)
        return node if node is not None and self.diagram.nodes[node].head.contains(point) else None

    def _target_at(self, at: QPointF, source: str) -> str | None:
        """The phase under a dragged arrow. In the source's own parents, only the title bar counts."""
        node = None if self.diagram is None else self.diagram.node_at(self.on_diagram(at))
        if node is None or not is_tag(node):
            return None
        return self._handle_at(at) if matches(source, node) else node

    def _set_wire(self, wire: DrawnArrow | None) -> None:
        self.wire = wire
        self._announce()

    def _hover(self, item: str | Link | None) -> None:
        if item != self._hovered:
            self._hovered = item
            self.setCursor(Qt.CursorShape.ArrowCursor if item is None else Qt.CursorShape.PointingHandCursor)
            self.update()

    def _on_selection(self) -> None:
        self._chosen = None
        self._announce()

    def _announce(self) -> None:
        has_own_state = self.wire is not None or self._chosen is not None
        self.own_keys = (*VIEW_KEYS, _Key.Key_Escape) if has_own_state else VIEW_KEYS
        self.update()
        self.state_changed.emit()


def _beside(items: list[Item], item: Item | None, step: int) -> Item:
    return items[(items.index(item) + step) % len(items)] if item is not None and item in items else items[0]
