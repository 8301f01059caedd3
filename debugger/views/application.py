"""Starts Qt, for the window or for a picture of it."""

import gc
import os
import signal
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QSettings, QStandardPaths, Qt, QTimer
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QApplication

from debugger.formats.bundled import FIRST_SAMPLE, resources_folder, sample_path
from debugger.formats.importers import sniff
from debugger.formats.importing import NO_OPTIONS, ImportOptions
from debugger.formats.opening import Found
from debugger.formats.unreal.reading import project_in
from debugger.model.basics.errors import InputError
from debugger.model.basics.ticks import nearest_tick
from debugger.views.files.opening import OpenRequest, open_at_launch
from debugger.views.frame.error_sink import ErrorSink
from debugger.views.frame.welcome import welcome
from debugger.views.kit.painting import font, png_bytes
from debugger.views.window import MainWindow
from debugger.workspace.workspace import OPEN_JOB

# A young collection walks every new list, however long. Python's usual 700 objects bring on several in
# each run of a match, while its working copies are still alive.
_COLLECTION_THRESHOLDS = (10_000, 2)


def application() -> QApplication:
    # Qt would hand each tall fill to other threads and wait for them, which takes longer than the fill.
    os.environ["QT_NO_GUI_THREADPOOL"] = "1"
    app = QApplication.instance()
    if not isinstance(app, QApplication):
        app = QApplication(["matchscope"])
    if app.applicationName() != "Matchscope":
        app.setApplicationName("Matchscope")
        gc.set_threshold(*_COLLECTION_THRESHOLDS)
        app.setStyle("Fusion")
        app.setFont(font())
        app.setWindowIcon(QIcon(str(resources_folder() / "icon.svg")))
    return app


def user_folder() -> Path:
    """Settings, recovery files and the error log. MATCHSCOPE_HOME moves them."""
    usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    return Path(os.environ.get("MATCHSCOPE_HOME") or usual)


def window_in(folder: Path, size: tuple[int, int] | None = None) -> MainWindow:
    application()
    return MainWindow(QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat), folder, size)


def run_window(
    path: Path | None,
    number: int | None,
    at: float | None,
    options: ImportOptions = NO_OPTIONS,
    follow: bool = False,
) -> int:
    app = application()
    window = window_in(user_folder())
    sys.excepthook = ErrorSink(window.shell)
    # Python's own handler would never run while Qt's loop is idle.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if follow and path is not None:
        # Not at the top, since most launches follow no log.
        from debugger.views.logs.following import follow_path

        follow_path(window.shell, path, options)
    else:
        file = sample_path(FIRST_SAMPLE) if path is None else project_in(path) or path
        open_at_launch(window.shell, OpenRequest(sniff(file), options, number, at))
    if path is None:
        welcome(window.shell)
    # A sample is ready by then, and the first paint shows it rather than an empty window.
    window.shell.workspace.jobs.hurry(OPEN_JOB, 0.3)
    window.show()
    for hook in window.shell.on_launch:
        QTimer.singleShot(0, window, hook)
    # Everything made so far lives as long as the window; later collections need not walk it.
    gc.freeze()
    gc.enable()
    return app.exec()


def draw_window(
    found: Found, at: float | None, size: tuple[int, int], theme: str, layout: str, source: str = ""
) -> bytes:
    """A PNG of the window, untouched by the user's own settings."""
    # The offscreen platform warns of each window-manager call that it lacks.
    os.environ.setdefault("QT_LOGGING_RULES", "default.warning=false")
    with TemporaryDirectory() as folder:
        window = window_in(Path(folder), size)
        shell = window.shell
        errors = list[InputError]()
        shell.workspace.jobs.failed.connect(errors.append)
        shell.settings.setValue("reduce_motion", True)
        shell.use_theme(theme)
        shell.workspace.open(found.document, source=source)
        shell.workspace.jobs.settle()
        if at is not None:
            shell.workspace.seek(nearest_tick(at, found.document.match.tick_rate))
        # A desktop would flash the window, and shrink it to the screen.
        window.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        window.show()
        shell.docks.use_layout(layout)
        window.settle()
        # `grab` would multiply the size by the display's scale.
        picture = QPixmap(window.size())
        window.render(picture)
        window.close()
        shell.settings.sync()
    if errors:
        raise errors[0]
    return png_bytes(picture)
