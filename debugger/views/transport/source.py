"""Says whether the window shows what a game logged or a what-if, with the log's own time at the cursor."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from debugger.formats.logs.stamps import clock_at
from debugger.views.kit.painting import NO_PEN, draw_box, draw_text, smooth
from debugger.views.kit.theme import current_theme, mix
from debugger.views.kit.widgets import tooltip
from debugger.views.shell import Shell

AS_LOGGED = "As logged"
WHAT_IF = "What-if"
_HINTS = {
    AS_LOGGED: "The panels show what the game did. What its rules would give instead is dashed.",
    WHAT_IF: "The match has been edited or tuned, so the panels show what its rules give, and not what the "
    "game did. Click to undo back to the log.",
}


class SourceBadge(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self.title = ""
        self._shell = shell
        self._workspace = shell.workspace
        self.setFixedSize(104, 34)
        self.hide()
        shell.workspace.recording_changed.connect(self._refresh)
        shell.workspace.cursor_changed.connect(self.update)

    def _refresh(self) -> None:
        observed = self._workspace.document.observed
        self.title = ""
        if observed is not None and observed.rules_digest:
            self.title = WHAT_IF if self._workspace.recording.ghost is None else AS_LOGGED
        self.setVisible(bool(self.title))
        self.setAccessibleName(self.title)
        self.setToolTip(tooltip(_HINTS.get(self.title, "")))
        self.setCursor(
            Qt.CursorShape.PointingHandCursor if self.title == WHAT_IF else Qt.CursorShape.ArrowCursor
        )
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = current_theme()
        workspace = self._workspace
        observed = workspace.document.observed
        is_logged = self.title == AS_LOGGED
        detail = "not the game's"
        if is_logged and observed is not None:
            detail = clock_at(observed, workspace.cursor.tick / workspace.match.tick_rate) or "times invented"
        middle = self.width() / 2
        with QPainter(self) as painter:
            fill = mix(theme.green, theme.panel, 0.16) if is_logged else theme.orange
            draw_box(smooth(painter), self.rect().toRectF(), fill, NO_PEN, 5)
            draw_text(
                painter,
                middle,
                10,
                self.title,
                theme.green if is_logged else theme.on_colour,
                "small_bold",
                "centre",
            )
            draw_text(
                painter, middle, 24, detail, theme.text if is_logged else theme.on_colour, "small", "centre"
            )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.title == WHAT_IF:
            self._shell.actions.trigger("log.restore")
