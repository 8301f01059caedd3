"""A thousand random real actions, after which the window must equal a fresh one."""

import gc
import json
import os
import random
import shutil
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QDialog,
    QLineEdit,
    QTabBar,
)
from shiboken6 import isValid

from debugger.formats.bundled import resources_folder
from debugger.formats.matchfile.codec import format_document, parse_document
from debugger.formats.opening import read_matches
from debugger.model.recording.recording import Recording
from debugger.views.application import window_in
from debugger.views.files.opening import open_dropped
from debugger.views.kit.dialog import Dialog
from debugger.views.kit.rows import RowView
from debugger.views.kit.theme import current_theme
from debugger.views.project.draft_dialog import DraftDialog
from debugger.workspace.reading import READ_JOB
from tests.builders import show
from tests.driving import panel, rows_of

SEED = int(os.environ.get("MATCHSCOPE_SEED", 1))
STEPS = int(os.environ.get("MATCHSCOPE_STEPS", 1000))
SAMPLES = resources_folder() / "samples"
FILES = ["bug-stale-timer.match.json", "bug-warmup-race.match.json", "desync.match.json", "playtest.log"]
FILES += ["bug-ends-twice.match.json", "extraction.match.json", "../templates/bomb.match.json"]
FILTERED = ("events", "pool", "problems")
KEYS = ["Up", "Down", "Left", "Right", "Home", "End", "Return", "Delete", "F2", "Tab", "Esc", "Menu", "+"]
TEXTS = ["", "0", "2", "0,5", "-3", "1e99", "1:30", "20%", "GamePhase.New", "Alive", "<b>", "\u202eAda"]


def files_in(folder):
    """What a user may drop on the window: one of each kind that opens through a reader or a dialog."""
    night = folder / "night"
    night.mkdir()
    feed = [{"time": at, "killer": "Ada", "victim": "Bo", "match_id": at % 2} for at in range(1, 9)]
    (night / "feed.json").write_text(json.dumps(feed))
    (night / "broken.match.json").write_text("{")
    (folder / "unclear.csv").write_text("a,b,c\n1,Ada,Bo\n2,Bo,Ada\n")
    rules = shutil.copy(SAMPLES / FILES[0], folder)
    singles = [night, *sorted(night.iterdir()), folder / "unclear.csv"]
    singles += [SAMPLES / name for name in ("agent-deaths.csv", "project-tags.ini", "Skirmish")]
    return [[path] for path in singles] + [[SAMPLES / "playtest.log", Path(rules)]]


def visible(parent, kind):
    return [
        each for each in parent.findChildren(kind) if each.isEnabled() and not each.visibleRegion().isEmpty()
    ]


class User:
    def __init__(self, window, folder):
        self.window, self.shell, self.workspace = window, window.shell, window.shell.workspace
        self.chance = random.Random(SEED)
        self.documents = [read_matches(SAMPLES / name)[0].document for name in FILES]
        self.drops = files_in(folder)
        self.names = sorted(set(self.shell.actions.entries) - {"file.quit"})
        # Some questions block until they are answered.
        self.dismisser = QTimer(window, interval=10)
        self.dismisser.timeout.connect(self.unblock)
        self.dismisser.start()

    def unblock(self):
        self.dismiss(keeping=Dialog)

    def dismiss(self, keeping=()):
        for widget in QApplication.topLevelWidgets():
            if isinstance(widget, QDialog) and widget.isVisible() and not isinstance(widget, keeping):
                widget.reject()
        if popup := QApplication.activePopupWidget():
            popup.close()

    def act(self):
        moves = {self.seek: 6, self.step: 6, self.play: 2, self.tune: 4, self.undo: 3, self.click: 6}
        moves |= {self.right_click: 6, self.any_action: 3, self.toggle_dock: 1, self.open: 0.5}
        moves |= {self.use_control: 6, self.press: 3, self.drop: 0.3}
        self.chance.choices(list(moves), list(moves.values()))[0]()
        self.answer()
        self.dismiss()
        QApplication.processEvents()

    def answer(self):
        """Fill in whichever of our own dialogs is open, and take one of its answers."""
        for dialog in [each for each in QApplication.topLevelWidgets() if isinstance(each, Dialog)]:
            for _ in range(self.chance.randrange(4)):
                if isValid(dialog) and dialog.isVisible():
                    self.use_control(dialog)
            if isValid(dialog) and dialog.isVisible() and dialog.buttons:
                self.chance.choice(list(dialog.buttons.values())).click()

    def use_control(self, within=None):
        """Any button, choice, field, slider or tab that can be seen."""
        kinds = (QAbstractButton, QComboBox, QLineEdit, QAbstractSlider, QTabBar)
        controls = [control for kind in kinds for control in visible(within or self.window, kind)]
        if within is None:
            # Their filters are the user's to keep, and a fresh window would not have them.
            filtered = [self.shell.docks.docks[name] for name in FILTERED]
            controls = [each for each in controls if not any(dock.isAncestorOf(each) for dock in filtered)]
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
            case QTabBar() as tabs if tabs.count():
                tabs.setCurrentIndex(self.chance.randrange(tabs.count()))

    def press(self):
        if views := visible(self.window, QAbstractScrollArea):
            QTest.keySequence(self.chance.choice(views), QKeySequence(self.chance.choice(KEYS)))

    def drop(self):
        self.workspace.undo.setClean()
        open_dropped(self.shell, self.chance.choice(self.drops))
        self.workspace.jobs.finish(READ_JOB)

    def seek(self):
        self.workspace.seek(self.chance.randrange(self.workspace.recording.last_tick + 1))

    def step(self):
        self.shell.actions.trigger(
            self.chance.choice([name for name in self.names if name.startswith("step.")])
        )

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

    def click(self):
        """Press and release at two places of any view, which selects, scrubs, pans or drags a kill."""
        views = [
            view
            for view in self.window.findChildren(QAbstractScrollArea)
            if not view.visibleRegion().isEmpty()
        ]
        if views:
            view = self.chance.choice(sorted(views, key=lambda view: view.accessibleName())).viewport()
            first, second = (
                QPoint(self.chance.randint(1, view.width() + 1), self.chance.randint(1, view.height() + 1))
                for _ in "ab"
            )
            QTest.mousePress(view, Qt.MouseButton.LeftButton, pos=first)
            QTest.mouseMove(view, second)
            QTest.mouseRelease(view, Qt.MouseButton.LeftButton, pos=second)

    def right_click(self):
        place = self.chance.choice(("phases", "chains", "pool", "events", "ruler"))
        menu = self.shell.context_menu(place, self.workspace.selection)
        if entries := [entry for entry in menu.actions() if entry.text()]:
            self.chance.choice(entries).trigger()
        menu.deleteLater()

    def any_action(self):
        self.shell.actions.trigger(self.chance.choice(self.names))
        self.shell.playback.pause()

    def toggle_dock(self):
        name = self.chance.choice(list(self.shell.docks.docks))
        dock = self.shell.docks.docks[name]
        dock.close() if dock.isVisible() and self.chance.random() < 0.4 else self.shell.docks.show_panel(name)

    def open(self):
        self.workspace.open(self.chance.choice(self.documents))

    def census(self):
        """What is alive with every panel built and the first file open."""
        show(self.window, self.documents[0])
        for name in self.shell.docks.docks:
            panel(self.window, name)
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
        recordings = sum(type(thing) is Recording for thing in gc.get_objects())
        return len(self.window.findChildren(QObject)), recordings


def on_screen(window, tick):
    workspace = window.shell.workspace
    window.shell.tuning.set_from_cursor(False)
    workspace.select(None)
    workspace.seek(tick)
    workspace.set_baseline(workspace.recording)
    # The lanes' filter and order are the user's to keep, so both windows get the same.
    lanes = panel(window, "chains")
    lanes.filter.clear()
    lanes.order.setCurrentIndex(0)
    lanes.request_refresh()
    tables = {}
    for name in ("phases", "tuning", *FILTERED):
        views = panel(window, name).findChildren(RowView)
        tables[name] = [rows_of(view) for view in views if view.accessibleName() != "Details"]
    # A click on a heading may have sorted the hosts, which is the user's to keep.
    tables["pool"] = [sorted(rows) for rows in tables["pool"]]
    tree = panel(window, "phases").tree
    return tables, tree.nodes, panel(window, "chains").timeline.players, workspace.recording.summary()


def test_random_use_raises_nothing_leaks_nothing_and_ends_equal_to_a_fresh_load(
    window, tmp_path, monkeypatch
):
    print(f"seed {SEED}")
    monkeypatch.chdir(tmp_path)
    user = User(window, tmp_path)
    objects_before, recordings_before = user.census()
    for _ in range(STEPS):
        user.act()
    user.workspace.jobs.cancel("open")
    window.settle()
    panel(window, "phases").tree.leaveEvent(None)
    fresh = window_in(tmp_path / "fresh", (1366, 768))
    fresh.shell.use_theme(current_theme().name)
    fresh.show()
    show(fresh, parse_document(format_document(user.workspace.document)))
    tick = user.workspace.cursor.tick
    assert on_screen(window, tick) == on_screen(fresh, tick)
    fresh.close()
    fresh.deleteLater()
    objects, recordings = user.census()
    assert objects <= objects_before + 20 and recordings <= recordings_before + 3


def test_a_project_is_drafted_and_used_at_random(window, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    user = User(window, tmp_path)
    open_dropped(user.shell, [SAMPLES / "Skirmish" / "Skirmish.uproject"])
    user.workspace.jobs.finish(READ_JOB)
    dialog = window.findChild(DraftDialog)
    next(iter(dialog.buttons.values())).click()
    window.settle()
    assert user.workspace.document.origin is not None
    for _ in range(STEPS // 20):
        user.act()
