"""The strip under the transport that tells the user something without blocking them."""

from collections.abc import Callable, Sequence
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from debugger.views.kit.widgets import column, flat_button, label, menu_text, row

Tone = Literal["info", "warning", "error"]
Choice = tuple[str, Callable[[], object]]
_MOST_SHOWN = 3


class Notices(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.texts: dict[str, str] = {}
        self._frames: dict[str, QFrame] = {}
        self._column = column(spacing=4)
        self._column.setContentsMargins(0, 4, 0, 0)
        self.setLayout(self._column)
        self.hide()

    def post(
        self,
        text: str,
        tone: Tone = "info",
        choices: Sequence[Choice] = (),
        topic: str = "",
        lasting: bool = False,
    ) -> None:
        """A notice replaces the one with the same topic, which by default is its tone.

        A `lasting` one has no Dismiss button, and is not pushed out by others.
        """
        topic = topic or tone
        self.dismiss(topic)
        message = label(text, wrap=True)
        message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        buttons = [self._button(topic, *choice) for choice in choices]
        closers = [] if lasting else [flat_button("Dismiss", lambda: self.dismiss(topic))]
        layout = row(message, *buttons, *closers)
        layout.setStretch(0, 1)
        layout.setContentsMargins(12, 5, 6, 5)
        frame = QFrame()
        frame.setObjectName("notice")
        frame.setProperty("tone", tone)
        frame.setProperty("importance", 2 if lasting else int(bool(choices)))
        frame.setLayout(layout)
        self._column.addWidget(frame)
        self._frames[topic] = frame
        self.texts[topic] = text
        if len(self._frames) > _MOST_SHOWN:
            self.dismiss(min(self._frames, key=lambda other: self._frames[other].property("importance")))
        frame.show()
        self._fit()
        self.show()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        # Left alone, wrapped labels ask for the height that they would need when narrow.
        self.setFixedHeight(max(0, self._column.heightForWidth(self.window().width() - 20)))

    def dismiss(self, topic: str) -> None:
        if (frame := self._frames.pop(topic, None)) is not None:
            del self.texts[topic]
            if frame.isAncestorOf(self.window().focusWidget() or self):
                # Qt would hand the focus to the next button, and Space would press that instead of playing.
                self.window().setFocus()
            frame.hide()
            frame.deleteLater()
        self._fit()
        self.setVisible(bool(self._frames))

    def _button(self, topic: str, text: str, run: Callable[[], object]) -> QPushButton:
        button = QPushButton(menu_text(text))
        button.clicked.connect(lambda: self.dismiss(topic))
        button.clicked.connect(lambda: run())
        return button
