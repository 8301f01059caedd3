"""A picture of a document at a problem, from a window of its own, so that it shows what the repro shows."""

from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QCoreApplication, QEvent, QPropertyAnimation, QSettings, Qt
from PySide6.QtWidgets import QWidget

from debugger.analysis.checks.problems.problem import Problem
from debugger.model.basics.work import Work
from debugger.model.document.document import Document
from debugger.views.frame.progress import JobProgress
from debugger.views.kit.painting import png_bytes
from debugger.views.kit.panel import flush
from debugger.views.kit.theme import current_theme
from debugger.views.shell import Shell
from debugger.workspace.checking import Checking
from debugger.workspace.jobs import SLICE_SECONDS

_SIZE = 1600, 940
_LAYOUT_PASSES = 4


def picturing(opener: Shell, document: Document, problem: Problem) -> Work[bytes]:
    """A PNG of the QA layout with the problem chosen."""
    with TemporaryDirectory() as folder:
        settings = QSettings(str(Path(folder, "settings.ini")), QSettings.Format.IniFormat)
        for name, value in (("theme", current_theme().name), ("layout", "QA"), ("reduce_motion", True)):
            settings.setValue(name, value)
        shell = opener.open_another(settings, Path(folder), _SIZE)
        window = shell.window
        try:
            window.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
            yield None
            shell.workspace.open(document)
            window.show()
            shell.docks.reset()
            yield from _settling(shell)
            shell.docks.pass_over_empty()
            for checking in window.findChildren(Checking):
                checking.choose(problem)
            yield from _settling(shell)
            for progress in window.findChildren(JobProgress):
                progress.refresh()
            return png_bytes(window.grab())
        finally:
            shell.guards.clear()
            window.close()
            settings.sync()
            window.deleteLater()


def _settling(shell: Shell) -> Work[None]:
    window = shell.window
    jobs = shell.workspace.jobs
    while jobs.running:
        jobs.hurry(next(iter(jobs.running)), SLICE_SECONDS)
        yield None
    # This may run with no event loop, and each pass can ask for another: a dock, its panel, their text.
    for _ in range(_LAYOUT_PASSES):
        flush(window)
        for widget in (window, *window.findChildren(QWidget)):
            QCoreApplication.sendPostedEvents(widget)
        # Qt shows the docks' tab bars only once its finished animations are gone.
        for animation in window.findChildren(QPropertyAnimation):
            QCoreApplication.sendPostedEvents(animation, QEvent.Type.DeferredDelete)
        yield None
