"""Works the editor as a user does: by clicks and keys on its real widgets."""

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QPushButton

from debugger.views.editor.rules_panel import SECTIONS

LEFT = Qt.MouseButton.LeftButton


class Hands:
    def __init__(self, window):
        self.window = window
        self.shell = window.shell
        self.workspace = window.shell.workspace

    def panel(self, name):
        panel = self.shell.docks.show_panel(name)
        self.window.settle()
        return panel

    def section(self, title):
        rules = self.panel("rules")
        self.click_row(rules.sections, [section.title for section in SECTIONS].index(title))
        return rules.details

    def click_row(self, view, row, modifier=Qt.KeyboardModifier.NoModifier):
        view.reveal(row)
        QTest.mouseClick(view.viewport(), LEFT, modifier, view.row_centre(row))
        self.window.settle()

    def click(self, details, path, part=None):
        """Click the field at a dotted path, or the named part of that path's row."""
        view, steps = details.view, tuple(int(step) if step.isdigit() else step for step in path.split("."))
        parts = (part,) if part else ("field", "choice", "switch")
        row, spot = [
            (row, spot)
            for row in range(view.count)
            for spot in view.spots(row)
            if spot.prop.path == steps and spot.part in parts
        ][-1]
        view.reveal(row)
        QTest.mouseClick(view.viewport(), LEFT, pos=QPoint(round(spot.left + 6), view.row_centre(row).y()))
        self.window.settle()

    def fill(self, details, path, text):
        self.click(details, path)
        self.press("Ctrl+A")
        self.type(text)

    def type(self, text, then="Return"):
        field = QApplication.focusWidget()
        assert isinstance(field, QLineEdit)
        field.insert(text)
        self.press(then)

    def press(self, *keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            target = QApplication.activePopupWidget() or QApplication.focusWidget() or self.window
            QTest.keyClick(target, combination.key(), combination.keyboardModifiers())
            self.window.settle()
            self._activate()

    def pick(self, start):
        """Click the entry of the open menu that begins so."""
        menu = QApplication.activePopupWidget()
        action = next(action for action in menu.actions() if action.text().startswith(start))
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
        self.window.settle()
        self._activate()

    def right_click(self, widget, point):
        reason = QContextMenuEvent.Reason.Mouse
        QApplication.sendEvent(widget, QContextMenuEvent(reason, point, widget.mapToGlobal(point)))

    def command(self, words):
        self.press("Ctrl+K")
        self.type(words)

    def answer(self, *texts):
        """Fill in the open prompt."""
        prompt = QApplication.activeModalWidget()
        for field, text in zip(prompt.fields, texts, strict=True):
            field.setText(text)
        self.press("Return")

    def on_dialog(self, *steps):
        """Run each step on the next blocking dialog to open."""

        def run():
            if steps[1:]:
                QTimer.singleShot(0, lambda: self.on_dialog(*steps[1:]))
            steps[0](QApplication.activeModalWidget())

        QTimer.singleShot(0, run)

    def notice_button(self, text):
        buttons = self.shell.notices.findChildren(QPushButton)
        QTest.mouseClick(
            next(button for button in buttons if button.text() == text and button.isVisible()), LEFT
        )
        self.window.settle()

    def _activate(self):
        """With no window manager, nothing else gives a dialog or the window its focus."""
        wanted = QApplication.activeModalWidget() or self.window
        if wanted.isVisible() and QApplication.activeWindow() is not wanted:
            wanted.activateWindow()
            QTest.qWaitForWindowActive(wanted)


def naming(path):
    def step(dialog):
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    return step


def pressing(button):
    return lambda box: box.button(button).click()
