"""A user who works the real window at random."""

import os
import random

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent, QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QListWidget,
    QMenu,
    QTabBar,
)
from shiboken6 import isValid

from debugger.formats.opening import read_matches
from debugger.views.files.opening import open_dropped
from debugger.views.kit.dialog import Dialog
from debugger.views.lab.baselines import fill_variants
from debugger.views.logs.following import follow_path
from debugger.views.logs.state import state_of
from debugger.workspace.reading import READ_JOB
from tests import logs
from tests.driving import LEFT
from tests.views.random_files import CLIPBOARDS, MATCHES, write_drops

SEED = int(os.environ.get("MATCHSCOPE_SEED", 1))
KEYS = ["Up", "Down", "Left", "Right", "Home", "End", "Return", "Delete", "F2", "Tab", "Esc", "+", "C", "Ins"]
KEYS += ["Ctrl+C", "Ctrl+V", "Ctrl+D", "Alt+Down"]
TEXTS = ["", "0", "2", "0,5", "-3", "1e99", "1:30", "20%", "GamePhase.New", "Alive", "<b>", "\u202eAda"]
_CONTROLS = (QAbstractButton, QComboBox, QLineEdit, QAbstractSlider, QTabBar, QListWidget)
_Held = Qt.KeyboardModifier


def visible(parent, kind):
    return [
        each for each in parent.findChildren(kind) if each.isEnabled() and not each.visibleRegion().isEmpty()
    ]


class User:
    def __init__(self, window, folder):
        print(f"seed {SEED}")
        self.window = window
        self.shell = window.shell
        self.workspace = window.shell.workspace
        self.folder = folder
        self.chance = random.Random(SEED)
        self.documents = [read_matches(path)[0].document for path in MATCHES]
        self.drops = write_drops(folder / "drops")
        self.night = folder / "drops" / "night"
        self.names = sorted(set(self.shell.actions.entries) - {"file.quit"})
        self.live_log = folder / "live.log"
        self.live_log.write_text(logs.world())
        self.live_seconds = 0
        # Some questions block until they are answered.
        self.dismisser = QTimer(window, interval=10)
        self.dismisser.timeout.connect(self.unblock)
        self.dismisser.start()

    def act(self):
        """One move anywhere in the window."""
        moves = {self.seek: 6, self.step: 6, self.play: 2, self.tune: 4, self.undo: 3, self.use_a_panel: 18}
        moves |= {self.use_selections_menu: 4, self.any_action: 3, self.toggle_dock: 2, self.open: 0.5}
        moves |= {self.use_control: 4, self.drop: 0.3, self.follow_log: 0.5, self.paste: 1}
        moves |= {self.use_a_variant: 0.5}
        self.do(self.pick(moves))

    def do(self, move, *arguments):
        """Make a move, and answer the menus and questions that it leads to."""
        move(*arguments)
        self.choose_from_menu()
        self.choose_file()
        self.answer()
        self.dismiss()
        QApplication.processEvents()
        # A running event loop would do this too.
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def pick(self, weights):
        return self.chance.choices(list(weights), list(weights.values()))[0]

    def open_dialogs(self, kind):
        # Not topLevelWidgets, where PySide can crash on a widget that is collected while it makes the list.
        return [each for each in self.window.findChildren(kind) if each.isVisible()]

    def unblock(self):
        self.dismiss(keeping=Dialog)

    def dismiss(self, keeping=()):
        for dialog in self.open_dialogs(QDialog):
            if not isinstance(dialog, keeping):
                dialog.reject()
        if popup := QApplication.activePopupWidget():
            popup.close()

    def choose_from_menu(self):
        if isinstance(menu := QApplication.activePopupWidget(), QMenu):
            menu.close()
            self.choose_from(menu)

    def choose_from(self, menu):
        if entries := [entry for entry in menu.actions() if entry.text()]:
            self.chance.choice(entries).trigger()

    def choose_file(self):
        """Any file or folder at hand, whatever was asked for; or a new file to save."""
        for dialog in self.open_dialogs(QFileDialog):
            if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
                path = self.folder / f"{self.chance.getrandbits(32)}.{dialog.defaultSuffix()}"
            else:
                wants_folder = dialog.fileMode() == QFileDialog.FileMode.Directory
                path = self.chance.choice(
                    [drop[0] for drop in self.drops if drop[0].is_dir() == wants_folder]
                )
            self.workspace.undo.setClean()
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
            dialog.accept()
            self.workspace.jobs.finish(READ_JOB)

    def answer(self):
        """Fill in whichever of our own dialogs is open, and take one of its answers."""
        for dialog in self.open_dialogs(Dialog):
            for _ in range(self.chance.randrange(4)):
                if isValid(dialog) and dialog.isVisible():
                    self.use_control(dialog)
            if isValid(dialog) and dialog.isVisible() and dialog.buttons:
                self.chance.choice(list(dialog.buttons.values())).click()

    def use_control(self, within=None):
        """Any button, choice, field, slider, list or tab that can be seen."""
        controls = [control for kind in _CONTROLS for control in visible(within or self.window, kind)]
        match self.chance.choice(controls or [None]):
            case QAbstractButton() as button:
                button.click()
            case QComboBox() as box if box.count():
                box.setCurrentIndex(self.chance.randrange(box.count()))
                box.activated.emit(box.currentIndex())
            case QLineEdit() as field:
                field.selectAll()
                field.insert(self.chance.choice(TEXTS))
                QTest.keyClick(field, Qt.Key.Key_Return)
            case QAbstractSlider() as slider:
                slider.setValue(self.chance.randint(slider.minimum(), slider.maximum()))
            case QListWidget() as items if items.count():
                items.setCurrentRow(self.chance.randrange(items.count()))
                QTest.keyClick(items, Qt.Key.Key_Space)
            case QTabBar() as tabs if tabs.count():
                tabs.setCurrentIndex(self.chance.randrange(tabs.count()))

    def use_a_panel(self):
        if names := [name for name, dock in self.shell.docks.docks.items() if dock.is_in_front()]:
            self.use_panel(self.chance.choice(names))

    def use_panel(self, name):
        """One of its controls, or the mouse or a key on whatever lies at a random point of it."""
        panel = self.shell.docks.show_panel(name)
        point = self.point_in(panel)
        widget = panel.childAt(point) or panel
        hands = {self.click: 3, self.drag: 3, self.double_click: 1, self.right_click: 2, self.scroll: 1}
        hand = self.pick({**hands, self.press: 3, None: 4})
        if hand is None:
            self.use_control(self.shell.docks.docks[name])
        else:
            hand(widget, widget.mapFrom(panel, point))

    def point_in(self, widget):
        return QPoint(self.chance.randint(1, widget.width() + 1), self.chance.randint(1, widget.height() + 1))

    def click(self, widget, point):
        QTest.mouseClick(widget, LEFT, pos=point)

    def double_click(self, widget, point):
        QTest.mouseDClick(widget, LEFT, pos=point)
        self.let_go(widget, point)

    def drag(self, widget, point):
        end = self.point_in(widget)
        QTest.mousePress(widget, LEFT, pos=point)
        self.let_go(widget, end)

    def let_go(self, widget, point):
        """The press may have led to the removal of the widget that it was on."""
        if isValid(widget):
            QTest.mouseMove(widget, point)
        if isValid(widget):
            QTest.mouseRelease(widget, LEFT, pos=point)

    def right_click(self, widget, point):
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, widget.mapToGlobal(point))
        QApplication.sendEvent(widget, event)

    def scroll(self, widget, point):
        turn = QPoint(0, self.chance.choice((-360, 120)))
        held = self.chance.choice((_Held.NoModifier, _Held.ControlModifier, _Held.ShiftModifier))
        places = QPointF(point), QPointF(widget.mapToGlobal(point))
        rest = Qt.MouseButton.NoButton, held, Qt.ScrollPhase.NoScrollPhase, False
        QApplication.sendEvent(widget, QWheelEvent(*places, QPoint(), turn, *rest))

    def press(self, widget, _point):
        QTest.keySequence(widget, QKeySequence(self.chance.choice(KEYS)))

    def paste(self):
        QApplication.clipboard().setText(self.chance.choice(CLIPBOARDS))
        name = self.chance.choice(("inputs", "rules", "unreal"))
        for view in visible(self.shell.docks.show_panel(name), QAbstractItemView)[:1]:
            self.click(view.viewport(), self.point_in(view.viewport()))
            QTest.keySequence(view, QKeySequence.StandardKey.Paste)

    def use_a_variant(self):
        menu = QMenu(self.window)
        fill_variants(self.shell, menu)
        self.choose_from(self.chance.choice([menu, *menu.findChildren(QMenu)]))
        menu.deleteLater()

    def drop(self, paths=None):
        self.workspace.undo.setClean()
        open_dropped(self.shell, paths or self.chance.choice(self.drops))
        self.workspace.jobs.finish(READ_JOB)

    def follow_log(self):
        """The game writes another line, and the user follows its log if they have stopped."""
        self.live_seconds += 1
        write = self.chance.choice((logs.kill, logs.kill, logs.ensure, logs.world, _begin_playing))
        with self.live_log.open("a", encoding="utf-8") as file:
            file.write(write(self.live_seconds))
        if not state_of(self.shell).is_following():
            self.workspace.undo.setClean()
            follow_path(self.shell, self.live_log)
        state_of(self.shell).following.poll()

    def seek(self):
        self.workspace.seek(self.chance.randrange(self.workspace.recording.last_tick + 1))

    def step(self):
        steps = [name for name in self.names if name.startswith("step.")]
        self.shell.actions.trigger(self.chance.choice(steps))

    def play(self):
        self.shell.playback.play(self.chance.choice((1, -1)))
        self.shell.playback.advance(self.chance.random() * 3)
        self.shell.playback.pause()

    def tune(self):
        self.shell.tuning.set_from_cursor(self.chance.random() < 0.3)
        name = self.chance.choice(("ChainTimeLimit", "PoolIdleLifeSpan", "PoolMinimum"))
        self.shell.tuning.tune({name: self.chance.randrange(12)})

    def undo(self):
        self.chance.choice((self.workspace.undo.undo, self.workspace.undo.undo, self.workspace.undo.redo))()

    def use_selections_menu(self):
        place = self.chance.choice(("phases", "chains", "pool", "events", "ruler"))
        menu = self.shell.context_menu(place, self.workspace.selection)
        self.choose_from(menu)
        menu.deleteLater()

    def any_action(self, name=None):
        self.shell.actions.trigger(name or self.chance.choice(self.names))
        self.shell.playback.pause()

    def toggle_dock(self):
        name = self.chance.choice(list(self.shell.docks.docks))
        dock = self.shell.docks.docks[name]
        if dock.isVisible() and self.chance.random() < 0.4:
            dock.close()
        else:
            self.shell.docks.show_panel(name)

    def open(self):
        self.workspace.open(self.chance.choice(self.documents))


def _begin_playing(at):
    return logs.begin(at, "Playing")
