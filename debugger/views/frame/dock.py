"""One panel's frame: its title, caption and buttons."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QSizePolicy, QWidget

from debugger.views.kit.glyphs import glyph_icon
from debugger.views.kit.painting import draw_text, text_width
from debugger.views.kit.panel import Panel
from debugger.views.kit.theme import current_theme
from debugger.views.kit.widgets import flat_button, label, row, set_dimmed

LAYOUTS = ("Design", "QA", "Tuning")
Slot = Literal["left_top", "left_bottom", "centre_top", "centre_bottom", "right_top", "right_bottom"]


@dataclass(frozen=True)
class PanelSpec:
    id: str
    title: str
    # Called when the panel is first seen, so heavy imports belong inside it.
    make: Callable[[], Panel]
    # Panels that share a slot are tabs.
    slot: Slot
    layouts: tuple[str, ...] = LAYOUTS
    # The layouts in which its tab is the one in front.
    in_front: tuple[str, ...] = ()
    # True while the open match gives it nothing to show. On opening a match, it gives way to another tab.
    is_empty: Callable[[], bool] = lambda: False
    # Any panel can be enlarged. One that often needs the room has a button for it.
    needs_room: bool = False


class _Caption(QWidget):
    """Painted, since a label's changing text would lay the whole window out again on every step."""

    def __init__(self) -> None:
        super().__init__()
        self._text = ""
        # Shown in place of the text, whose figures it puts in doubt.
        self.caveat = ""
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)

    def set_text(self, text: str) -> None:
        self._text = text
        self.setAccessibleName(text)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        parts = (self.caveat or self._text).split(" · ")
        while len(parts) > 1 and text_width(" · ".join(parts), "small") > self.width():
            parts.pop()
        with QPainter(self) as painter:
            text = " · ".join(parts)
            colour = current_theme().orange if self.caveat else current_theme().muted
            draw_text(painter, self.width(), self.height() / 2, text, colour, "small", "right", self.width())


class _TitleBar(QWidget):
    double_clicked = Signal()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        # Left to Qt, a double click floats the dock in place, without a border.
        if event.button() == Qt.MouseButton.LeftButton:
            self.double_clicked.emit()


class Dock(QDockWidget):
    # The user wants this dock to fill the window, or to stop filling it.
    enlarge_toggled = Signal()

    def __init__(self, spec: PanelSpec, window: QMainWindow) -> None:
        super().__init__(spec.title, window)
        self.spec = spec
        self._panel: Panel | None = None
        self._caption = _Caption()
        self._caveat = ""
        close = flat_button("", self.close, f"Close {spec.title}")
        close.setIcon(glyph_icon("cross", current_theme().muted, 10))
        close.setIconSize(QSize(10, 10))
        close.setFixedSize(24, 20)
        title = label(spec.title, "title")
        title.setToolTip("Double-click to fill the window, and again to put it back. Drag to move.")
        self._enlarge = flat_button(
            "Enlarge", self.enlarge_toggled.emit, "Enlarge or put back (Ctrl+Shift+E)"
        )
        self._header = row(title, self._caption, self._enlarge, close)
        self._header.setContentsMargins(11, 6, 4, 3)
        bar = _TitleBar(self)
        bar.double_clicked.connect(self.enlarge_toggled)
        bar.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        bar.setObjectName("header")
        bar.setLayout(self._header)
        self.setTitleBarWidget(bar)
        self.setObjectName(spec.id)
        self.setWidget(Panel())
        self.show_enlarged(False)
        self.visibilityChanged.connect(self._on_visibility)

    def panel(self) -> Panel:
        if self._panel is None:
            self._panel = panel = self.spec.make()
            panel.setAccessibleName(self.spec.title)
            panel.caption_changed.connect(self._caption.set_text)
            self._caption.set_text(panel.caption)
            for place, widget in enumerate(panel.header_widgets, self._header.indexOf(self._caption) + 1):
                self._header.insertWidget(place, widget)
            placeholder = self.widget()
            self.setWidget(panel)
            placeholder.deleteLater()
            self.set_caveat(self._caveat)
            panel.show()
        return self._panel

    def show_enlarged(self, is_enlarged: bool) -> None:
        """A dock that fills the window shows the way back."""
        self._enlarge.setText("Put back" if is_enlarged else "Enlarge")
        self._enlarge.setVisible(is_enlarged or self.spec.needs_room)

    def is_in_front(self) -> bool:
        """Qt parks a dock that is behind a tab outside the window, and may still call it visible."""
        return not self.isHidden() and (self.isFloating() or self.geometry().right() >= 0)

    def add_control(self, control: QWidget) -> None:
        """Put a control that every panel has beside the close button."""
        self._header.insertWidget(self._header.count() - 1, control)

    def set_caveat(self, caveat: str) -> None:
        """Dim a panel that shows the recording, and say why in its header. An empty text undoes that."""
        self._caveat = caveat
        if self._panel is None or not self._panel.shows_recording or caveat == self._caption.caveat:
            return
        self._caption.caveat = caveat
        self._caption.update()
        set_dimmed(self._panel, bool(caveat))

    def _on_visibility(self, visible: bool) -> None:
        in_front = visible and self.is_in_front()
        if (
            not in_front
            and self._panel is not None
            and self._panel.isAncestorOf(self.window().focusWidget() or self)
        ):
            self.window().setFocus()
        if self._panel is not None or (in_front and self.window().isVisible()):
            self.panel().set_in_front(in_front)
