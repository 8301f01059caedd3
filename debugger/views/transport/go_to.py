"""Asks for a tick or a time."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit

from debugger.model.basics.errors import InputError
from debugger.model.basics.wording import clock_and_tick, parse_position
from debugger.views.kit.widgets import column, label, set_tone
from debugger.views.shell import Shell


class GoToDialog(QDialog):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.window)
        self._workspace = shell.workspace
        self.setWindowTitle("Go to")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.field = QLineEdit(str(shell.workspace.cursor.tick))
        self.field.setAccessibleName("Tick or time")
        self.field.selectAll()
        self.hint = label("A tick (9006), seconds (300.2 s) or a time (5:00.2)", "muted", wrap=True)
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self._go)
        buttons.rejected.connect(self.reject)
        self.setLayout(column(self.field, self.hint, buttons, spacing=8))
        self.setContentsMargins(12, 12, 12, 12)
        self.setMinimumWidth(360)

    def _go(self) -> None:
        last = self._workspace.recording.last_tick
        rate = self._workspace.recording.match.tick_rate
        try:
            tick = parse_position(self.field.text(), rate)
            if tick > last:
                raise InputError(f"the match ends at {clock_and_tick(last, rate)}")
        except InputError as error:
            self.hint.setText(error.cause[0].upper() + error.cause[1:])
            set_tone(self.hint, "error")
        else:
            self._workspace.seek(tick)
            self.accept()
