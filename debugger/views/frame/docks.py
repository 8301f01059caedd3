"""Docks, and the three layouts that arrange them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from PySide6.QtCore import QByteArray, QObject, QSettings, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QApplication,
    QDockWidget,
    QMainWindow,
    QSizePolicy,
    QTabBar,
    QTabWidget,
    QWidget,
)

from debugger.views.kit.glyphs import glyph_icon
from debugger.views.kit.painting import draw_text, text_width
from debugger.views.kit.panel import Panel
from debugger.views.kit.theme import current_theme
from debugger.views.kit.widgets import flat_button, label, row, set_dimmed

LAYOUTS = ("Design", "QA", "Tuning")
Slot = Literal["left_top", "left_bottom", "centre_top", "centre_bottom", "right_top", "right_bottom"]
# Each column's share of the width, and its upper dock's share of the height.
_COLUMNS = {"left": (0.235, 0.6), "centre": (0.555, 0.5), "right": (0.21, 0.655)}
_LAYOUT_VERSION = 1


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


class Dock(QDockWidget):
    def __init__(self, spec: PanelSpec, window: QMainWindow) -> None:
        super().__init__(spec.title, window)
        self.spec = spec
        self._panel: Panel | None = None
        self._caption = _Caption()
        self._caveat = ""
        close = flat_button("", self.close, f"Close {spec.title}")
        close.setIcon(glyph_icon("cross", current_theme().muted, 10))
        close.setIconSize(QSize(10, 10))
        close.setFixedSize(20, 20)
        self._header = row(label(spec.title, "title"), self._caption, close)
        self._header.setContentsMargins(11, 6, 4, 3)
        bar = QWidget(self)
        bar.setObjectName("header")
        bar.setLayout(self._header)
        self.setTitleBarWidget(bar)
        self.setObjectName(spec.id)
        self.setWidget(Panel())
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

    def add_control(self, control: QWidget) -> None:
        """Put a control that every panel has beside the close button."""
        self._header.insertWidget(self._header.count() - 1, control)

    def set_caveat(self, caveat: str) -> None:
        """Dim a panel that shows the recording, and say why in its header. No text undoes that."""
        self._caveat = caveat
        if self._panel is None or not self._panel.shows_recording or caveat == self._caption.caveat:
            return
        self._caption.caveat = caveat
        self._caption.update()
        set_dimmed(self._panel, bool(caveat))

    def _on_visibility(self, visible: bool) -> None:
        # Qt parks a dock that is behind a tab outside the window, and may still call it visible.
        in_front = visible and (self.isFloating() or self.geometry().right() >= 0)
        if (
            not in_front
            and self._panel is not None
            and self._panel.isAncestorOf(self.window().focusWidget() or self)
        ):
            self.window().setFocus()
        if self._panel is not None or (in_front and self.window().isVisible()):
            self.panel().set_in_front(in_front)


class Docks(QObject):
    layout_changed = Signal()

    def __init__(self, window: QMainWindow, settings: QSettings) -> None:
        super().__init__(window)
        self.docks: dict[str, Dock] = {}
        self.layout = ""
        self._window = window
        self._settings = settings
        # While one panel fills the window: how the docks stood before.
        self._put_aside: QByteArray | None = None
        options = QMainWindow.DockOption
        window.setDockOptions(options.AllowNestedDocks | options.AllowTabbedDocks)
        window.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.South)

    def add(self, spec: PanelSpec) -> None:
        self.docks[spec.id] = Dock(spec, self._window)
        self.docks[spec.id].hide()
        self.docks[spec.id].visibilityChanged.connect(self._name_tab_bars)
        self.docks[spec.id].visibilityChanged.connect(
            self._on_enlarged_closing, Qt.ConnectionType.QueuedConnection
        )

    def set_caveat(self, caveat: str) -> None:
        """Say on every panel that shows the recording why it is not the open document's."""
        for dock in self.docks.values():
            dock.set_caveat(caveat)

    def _name_tab_bars(self, visible: bool) -> None:
        if not visible:
            return
        for bar in self._window.findChildren(QTabBar, options=Qt.FindChildOption.FindDirectChildrenOnly):
            bar.setAccessibleName("Panels")

    def show_panel(self, name: str) -> Panel:
        """Bring a panel to the front, opening it if it is closed."""
        dock = self.docks[name]
        if dock.isHidden():
            self._put_back()
        dock.show()
        dock.raise_()
        panel = dock.panel()
        panel.set_in_front(True)
        return panel

    def focus_panel(self, name: str) -> None:
        panel = self.show_panel(name)
        tabbable = (w for w in panel.findChildren(QWidget) if w.focusPolicy() & Qt.FocusPolicy.TabFocus)
        next((widget for widget in tabbable if widget.isVisible()), panel).setFocus()

    def focused(self) -> Dock | None:
        """The dock that holds the keyboard's focus."""
        focus = QApplication.focusWidget() or self._window.focusWidget()
        return next((dock for dock in self.docks.values() if focus and dock.isAncestorOf(focus)), None)

    @property
    def is_enlarged(self) -> bool:
        return self._put_aside is not None

    def toggle_enlarged(self, name: str) -> None:
        """Let one panel fill the window, or put the others back."""
        if self.is_enlarged:
            self._put_back()
        else:
            self.show_panel(name)
            self._put_aside = self._window.saveState(_LAYOUT_VERSION)
            for dock in self.docks.values():
                dock.setVisible(dock is self.docks[name])
            self.layout_changed.emit()
        self.focus_panel(name)

    def _on_enlarged_closing(self) -> None:
        if all(dock.isHidden() for dock in self.docks.values()):
            self._put_back()

    def _put_back(self) -> None:
        if self._put_aside is not None:
            self._window.restoreState(self._put_aside, _LAYOUT_VERSION)
            self._put_aside = None
            self.layout_changed.emit()

    def use_layout(self, name: str) -> None:
        """Switch to a layout as the user last left it."""
        self.remember()
        self.layout = name
        self.reset()
        saved = self._settings.value(f"layouts/{name}")
        if isinstance(saved, QByteArray):
            self._window.restoreState(saved, _LAYOUT_VERSION)
        # Qt would hand a hidden panel's focus to the first button, and Space would press that.
        self._window.setFocus()
        self.layout_changed.emit()

    def remember(self) -> None:
        self._put_back()
        if self.layout:
            self._settings.setValue(f"layouts/{self.layout}", self._window.saveState(_LAYOUT_VERSION))
            self._settings.setValue("layout", self.layout)

    def reset(self) -> None:
        self._put_back()
        window, across, down = self._window, Qt.Orientation.Horizontal, Qt.Orientation.Vertical
        slots: dict[str, list[Dock]] = {}
        for dock in self.docks.values():
            dock.setFloating(False)
            window.removeDockWidget(dock)
            slots.setdefault(dock.spec.slot, []).append(dock)
        columns = [(slots[f"{name}_top"][0], slots[f"{name}_bottom"][0]) for name in _COLUMNS]
        for top, _ in columns:
            window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, top, across)
        for top, bottom in columns:
            window.splitDockWidget(top, bottom, down)
        for docks in slots.values():
            self._stack(docks)
        width, height = window.width(), window.height()
        for pair, (_, share) in zip(columns, _COLUMNS.values(), strict=True):
            window.resizeDocks(list(pair), [round(height * share), round(height * (1 - share))], down)
        window.resizeDocks(
            [top for top, _ in columns], [round(width * s) for s, _ in _COLUMNS.values()], across
        )

    def _stack(self, docks: list[Dock]) -> None:
        for dock in docks[1:]:
            self._window.tabifyDockWidget(docks[0], dock)
        shown = [dock for dock in docks if self.layout in dock.spec.layouts]
        for dock in docks:
            dock.setVisible(dock in shown)
        if shown:
            # Until the layout has made its tab bars, raising a dock does nothing.
            if (layout := self._window.layout()) is not None:
                layout.activate()
            next((dock for dock in shown if self.layout in dock.spec.in_front), shown[0]).raise_()
