"""The three layouts that arrange the docks, and letting one dock fill the window."""

from functools import partial
from zlib import crc32

from PySide6.QtCore import QByteArray, QObject, QSettings, Qt, Signal
from PySide6.QtWidgets import QApplication, QMainWindow, QTabBar, QTabWidget, QWidget

from debugger.views.frame.dock import Dock, PanelSpec
from debugger.views.kit.panel import Panel

# For each layout: each column's share of the width, and its upper dock's share of the height.
_COLUMNS = {
    "Design": {"left": (0.235, 0.62), "centre": (0.555, 0.54), "right": (0.21, 0.655)},
    "QA": {"left": (0.235, 0.62), "centre": (0.515, 0.54), "right": (0.25, 0.655)},
    "Tuning": {"left": (0.235, 0.62), "centre": (0.555, 0.5), "right": (0.21, 0.75)},
}


class Docks(QObject):
    layout_changed = Signal()
    # A panel has filled the window, or been put back.
    enlarged_changed = Signal()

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
        dock = Dock(spec, self._window)
        self.docks[spec.id] = dock
        dock.hide()
        dock.visibilityChanged.connect(self._name_tab_bars)
        dock.visibilityChanged.connect(self._on_enlarged_closing, Qt.ConnectionType.QueuedConnection)
        dock.enlarge_toggled.connect(partial(self.toggle_enlarged, spec.id))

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
        if not self._window.isVisible():
            # A dock that was closed has no tab to raise until the layout has run again.
            self._activate_layout()
        dock.raise_()
        panel = dock.panel()
        panel.set_in_front(True)
        return panel

    def focus_panel(self, name: str) -> None:
        panel = self.show_panel(name)
        tabbable = (w for w in panel.findChildren(QWidget) if w.focusPolicy() & Qt.FocusPolicy.TabFocus)
        next((widget for widget in tabbable if widget.isVisible()), panel).setFocus()

    def pass_over_empty(self) -> None:
        """Where the tab in front has nothing to show, raise the first of its fellows that has."""
        for dock in [dock for dock in self.docks.values() if dock.is_in_front() and dock.spec.is_empty()]:
            tabs = self._window.tabifiedDockWidgets(dock)
            for other in self.docks.values():
                if other in tabs and not other.isHidden() and not other.spec.is_empty():
                    self.show_panel(other.spec.id)
                    break

    def focused(self) -> Dock | None:
        """The dock that fills the window, or else the one that holds the keyboard's focus."""
        if self.is_enlarged:
            return next((dock for dock in self.docks.values() if not dock.isHidden()), None)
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
            self._put_aside = self._window.saveState(self._version())
            self.docks[name].setFloating(False)
            self.docks[name].show_enlarged(True)
            for dock in self.docks.values():
                dock.setVisible(dock is self.docks[name])
            self.enlarged_changed.emit()
        self.focus_panel(name)

    def _on_enlarged_closing(self) -> None:
        if all(dock.isHidden() for dock in self.docks.values()):
            self._put_back()

    def _put_back(self) -> None:
        if self._put_aside is not None:
            self._window.restoreState(self._put_aside, self._version())
            self._put_aside = None
            for dock in self.docks.values():
                dock.show_enlarged(False)
            self.enlarged_changed.emit()

    def _version(self) -> int:
        """Qt refuses a saved layout of another version. One saved with other panels would hide some."""
        places = sorted(f"{name} {dock.spec.slot}" for name, dock in self.docks.items())
        return crc32(" ".join(places).encode()) >> 1

    def use_layout(self, name: str) -> None:
        """Switch to a layout as the user last left it."""
        self.remember()
        self.layout = name
        self.reset()
        saved = self._settings.value(f"layouts/{name}")
        if isinstance(saved, QByteArray):
            self._window.restoreState(saved, self._version())
        # Qt would hand a hidden panel's focus to the first button, and Space would press that.
        self._window.setFocus()
        self.layout_changed.emit()

    def remember(self) -> None:
        self._put_back()
        if self.layout:
            self._settings.setValue(f"layouts/{self.layout}", self._window.saveState(self._version()))
            self._settings.setValue("layout", self.layout)

    def reset(self) -> None:
        self._put_back()
        window = self._window
        across = Qt.Orientation.Horizontal
        down = Qt.Orientation.Vertical
        shares = _COLUMNS[self.layout]
        slots: dict[str, list[Dock]] = {}
        for dock in self.docks.values():
            dock.setFloating(False)
            window.removeDockWidget(dock)
            slots.setdefault(dock.spec.slot, []).append(dock)
        columns = [(slots[f"{name}_top"][0], slots[f"{name}_bottom"][0]) for name in shares]
        for top, _ in columns:
            window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, top, across)
        for top, bottom in columns:
            window.splitDockWidget(top, bottom, down)
        for docks in slots.values():
            self._stack(docks)
        width = window.width()
        height = window.height()
        for pair, (_, share) in zip(columns, shares.values(), strict=True):
            window.resizeDocks(list(pair), [round(height * share), round(height * (1 - share))], down)
        window.resizeDocks(
            [top for top, _ in columns], [round(width * s) for s, _ in shares.values()], across
        )

    def _activate_layout(self) -> None:
        if (layout := self._window.layout()) is not None:
            layout.activate()

    def _stack(self, docks: list[Dock]) -> None:
        for dock in docks[1:]:
            self._window.tabifyDockWidget(docks[0], dock)
        shown = [dock for dock in docks if self.layout in dock.spec.layouts]
        for dock in docks:
            dock.setVisible(dock in shown)
        if shown:
            # Until the layout has made its tab bars, raising a dock does nothing.
            self._activate_layout()
            next((dock for dock in shown if self.layout in dock.spec.in_front), shown[0]).raise_()
