"""The transport's buttons, speed and clock, beside the overview strip."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolButton, QWidget

from debugger.model.basics.wording import clock
from debugger.views.kit.glyphs import glyph_icon
from debugger.views.kit.painting import draw_text, make_opaque, text_width
from debugger.views.kit.panel import Panel
from debugger.views.kit.theme import current_theme
from debugger.views.kit.widgets import flat_choice, row, tooltip
from debugger.views.shell import Shell
from debugger.views.transport.overview import Overview
from debugger.views.transport.source import SourceBadge
from debugger.workspace.playback import SPEEDS

_BUTTONS = {
    "step.previous_end": "first",
    "step.previous_tick": "back",
    "play.backwards": "reverse",
    "play": "play",
    "step.next_tick": "forward",
    "step.next_end": "last",
}


class TransportBar(Panel):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self.buttons = {name: self._button(name) for name in _BUTTONS}
        speeds = (f"{speed:g}×" for speed in SPEEDS)
        self.speed = flat_choice(
            "Playback speed", speeds, lambda place: shell.playback.set_speed(SPEEDS[place])
        )
        self.overview = Overview(shell)
        self.source = SourceBadge(shell)
        self.setLayout(
            row(*self.buttons.values(), self.speed, _Clock(shell), self.source, self.overview, spacing=4)
        )
        self.setContentsMargins(8, 2, 8, 2)
        self.refresh_on(shell.playback.changed)

    def refresh(self) -> None:
        theme = current_theme()
        playback = self._shell.playback
        paused_by = {1: "play", -1: "play.backwards"}.get(playback.direction)
        for name, button in self.buttons.items():
            colour = theme.on_colour if name == "play" else theme.text
            button.setIcon(glyph_icon("pause" if name == paused_by else _BUTTONS[name], colour, 13))
        self.speed.setCurrentIndex(SPEEDS.index(playback.speed))

    def _button(self, name: str) -> QToolButton:
        action = self._shell.actions.entries[name]
        button = QToolButton()
        button.setObjectName(name)
        button.setFixedSize(31, 27)
        button.setAccessibleName(action.label)
        button.setToolTip(tooltip(f"{action.label} ({action.keys[0]})"))
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        button.setAutoRepeat(name.endswith("_tick"))
        button.clicked.connect(lambda: self._shell.actions.trigger(name))
        return button


class _Clock(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self._drawn: object = None
        self.setFixedWidth(250)
        make_opaque(self)
        self.setAccessibleName("Time at the cursor")
        self.setToolTip(tooltip("Click to go to a tick or time (Ctrl+G)"))
        shell.workspace.cursor_changed.connect(self._refresh)
        shell.workspace.recording_changed.connect(self._refresh)

    def _refresh(self) -> None:
        recording = self._shell.workspace.recording
        cursor = self._shell.workspace.cursor
        drawn = cursor, recording.last_tick, recording.match.tick_rate
        if drawn != self._drawn or cursor.event is not None:
            self._drawn = drawn
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = current_theme()
        recording = self._shell.workspace.recording
        cursor = self._shell.workspace.cursor
        detail = f"tick {cursor.tick:,} of {recording.last_tick:,}"
        keys = [] if cursor.event is None else [event.key for event in recording.events_at(cursor.tick)]
        with QPainter(self) as painter:
            middle = self.height() / 2
            time = clock(cursor.tick, recording.match.tick_rate)
            whole, point, fraction = time.partition(".")
            left = 2 + draw_text(painter, 2, middle, whole, theme.text, "clock")
            draw_text(painter, left, middle + 2, point + fraction, theme.text, "mono")
            # The fraction's room is kept, so that the tick stands still during play.
            left += text_width(".000", "mono") + 10
            if cursor.event in keys:
                inside = f"after event {keys.index(cursor.event) + 1:,} of {len(keys):,}"
                draw_text(painter, left, middle + 7, inside, theme.orange, "small", room=self.width() - left)
                middle -= 7
            draw_text(painter, left, middle, detail, theme.muted, "small", room=self.width() - left)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._shell.actions.trigger("go.to")
