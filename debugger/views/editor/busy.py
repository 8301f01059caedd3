"""The wait cursor, for the few edits that cannot be done in slices."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from debugger.model.basics.work import collector_paused


@contextmanager
def busy() -> Iterator[None]:
    QGuiApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)
    try:
        with collector_paused():
            yield
    finally:
        QGuiApplication.restoreOverrideCursor()
