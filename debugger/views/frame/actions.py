"""The one table of actions that feeds the menus, the command palette and the shortcuts page."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QKeyCombination, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QApplication,
    QMainWindow,
    QMenu,
    QTabBar,
    QWidget,
)

MENUS = ("&File", "&Edit", "&Match", "&Debug", "&Tune", "&View", "&Help")
_ARROWS = (Qt.Key.Key_Left, Qt.Key.Key_Right)


@dataclass(frozen=True)
class Action:
    id: str
    label: str
    # May raise InputError, which the user is shown.
    run: Callable[[], object]
    # "File" or "File/Samples".
    menu: str
    keys: tuple[str, ...] = ()
    # A menu lists its groups in rising order, with a line between them.
    group: int = 50
    enabled: Callable[[], bool] | None = None
    checked: Callable[[], bool] | None = None


class ActionTable(QObject):
    def __init__(self, window: QMainWindow, attempt: Callable[[Callable[[], object]], None]) -> None:
        super().__init__(window)
        self.entries: dict[str, Action] = {}
        self._window = window
        self._attempt = attempt
        self._qt_actions: dict[str, QAction] = {}
        self._menus: dict[str, QMenu] = {}
        for title in MENUS:
            self._add_menu(title.replace("&", ""), window.menuBar().addMenu(title))
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._watch_focus)

    def add(self, *actions: Action) -> None:
        for action in actions:
            assert action.id not in self.entries, action.id
            qt_action = QAction(action.label.replace("&", "&&"), self)
            qt_action.setShortcuts([QKeySequence(key) for key in action.keys])
            qt_action.setCheckable(action.checked is not None)
            qt_action.triggered.connect(lambda _=False, name=action.id: self.trigger(name))
            self.entries[action.id] = action
            self._qt_actions[action.id] = qt_action
            self._window.addAction(qt_action)
            self._place(self.menu(action.menu, action.group), qt_action, action.group)

    def menu(self, path: str, group: int = 50) -> QMenu:
        """The menu at `path`, made if need be, for entries that change, such as recent files."""
        if path not in self._menus:
            parent, _, title = path.rpartition("/")
            self._add_menu(path, QMenu(title, self._window))
            self._place(self.menu(parent, group), self._menus[path].menuAction(), group)
        return self._menus[path]

    def qt_action(self, name: str) -> QAction:
        return self._qt_actions[name]

    def is_enabled(self, name: str) -> bool:
        enabled = self.entries[name].enabled
        return enabled is None or enabled()

    def trigger(self, name: str) -> None:
        if self.is_enabled(name):
            self._attempt(self.entries[name].run)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Leave a focused control the keys that work it. Text fields claim their own."""
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        # macOS counts the arrow keys as part of the keypad.
        modifiers = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        own = [QKeyCombination(key) for key in _own_keys(watched)]
        if QKeyCombination(modifiers, Qt.Key(event.key())) in own:
            event.accept()
            return True
        return False

    def _watch_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        if old is not None:
            old.removeEventFilter(self)
        if new is not None and _own_keys(new):
            new.installEventFilter(self)

    def _add_menu(self, path: str, menu: QMenu) -> None:
        self._menus[path] = menu
        menu.aboutToShow.connect(lambda: self._show_states(path))
        menu.aboutToHide.connect(lambda: self._enable_all(path))

    def _enable_all(self, path: str) -> None:
        # A greyed action would also lose its shortcut, and nothing would turn it on again.
        for name in self._in(path):
            self._qt_actions[name].setEnabled(True)

    def _in(self, path: str) -> list[str]:
        return [name for name, action in self.entries.items() if action.menu == path]

    def _show_states(self, path: str) -> None:
        for name in self._in(path):
            self._qt_actions[name].setEnabled(self.is_enabled(name))
            if (checked := self.entries[name].checked) is not None:
                self._qt_actions[name].setChecked(checked())

    def _place(self, menu: QMenu, entry: QAction, group: int) -> None:
        entry.setProperty("group", group)
        others = menu.actions()
        before = next((other for other in others if (other.property("group") or 0) > group), None)
        entries = [entry]
        if all(other.property("group") != group for other in others):
            # Qt hides a separator at the top of a menu.
            entries.insert(0, separator := QAction(menu))
            separator.setSeparator(True)
            separator.setProperty("group", group)
        if before is None:
            menu.addActions(entries)
        else:
            menu.insertActions(before, entries)


def _own_keys(control: QObject) -> tuple[Qt.Key | QKeyCombination, ...]:
    """A widget of ours names its keys in an attribute `own_keys`."""
    if isinstance(control, QAbstractButton):
        return (Qt.Key.Key_Space,)
    if isinstance(control, QAbstractSlider | QTabBar) or control.property("arrows"):
        return _ARROWS
    return getattr(control, "own_keys", ())
