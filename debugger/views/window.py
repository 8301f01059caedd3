"""The main window, which only arranges what the features install."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QSizePolicy, QToolBar, QWidget

from debugger.model.basics.direction import left_to_right
from debugger.views.chains import feature as chains
from debugger.views.checks import feature as checks
from debugger.views.editor import feature as editor
from debugger.views.events import feature as events
from debugger.views.files import feature as files
from debugger.views.flow import feature as flow
from debugger.views.frame import feature as frame
from debugger.views.frame.dock import LAYOUTS
from debugger.views.frame.progress import JobProgress
from debugger.views.frame.tab_order import move_focus
from debugger.views.kit.panel import flush
from debugger.views.lab import feature as lab
from debugger.views.logs import feature as logs
from debugger.views.matches import feature as matches
from debugger.views.phases import feature as phases
from debugger.views.pool import feature as pool
from debugger.views.project import feature as project
from debugger.views.scoreboard import feature as scoreboard
from debugger.views.shell import Shell
from debugger.views.transport import feature as transport
from debugger.views.tuning import feature as tuning
from debugger.views.unreal import feature as unreal
from debugger.views.why import feature as why

# In this order: the first panel of each slot anchors the layout, and the View menu lists all before it.
FEATURES = (
    transport.install,
    phases.install,
    events.install,
    chains.install,
    pool.install,
    tuning.install,
    scoreboard.install,
    why.install,
    lab.install,
    files.install,
    logs.install,
    project.install,
    unreal.install,
    flow.install,
    editor.install,
    checks.install,
    matches.install,
    frame.install,
)


class MainWindow(QMainWindow):
    def __init__(self, settings: QSettings, data_folder: Path, size: tuple[int, int] | None = None) -> None:
        super().__init__()
        self.shell = shell = Shell(self, settings, data_folder, _open_another)
        shell.use_theme(str(settings.value("theme", "dark")))
        self._add_bars()
        for install in FEATURES:
            install(shell)
        self._restore_geometry(size)
        layout = str(settings.value("layout"))
        shell.docks.use_layout(layout if layout in LAYOUTS else LAYOUTS[0])
        shell.workspace.document_changed.connect(self.update_title)
        shell.workspace.undo.cleanChanged.connect(self.update_title)
        self.update_title()
        self.setAcceptDrops(True)
        self.setFocus()

    def settle(self) -> None:
        """Finish all background work and bring every visible panel up to date."""
        jobs = self.shell.workspace.jobs
        while True:
            jobs.settle()
            flush(self)
            QApplication.processEvents()
            # While the match plays, there is always another frame to draw.
            is_drawn = not flush(self) or self.shell.playback.direction != 0
            if is_drawn and not jobs.running:
                break
        self.progress.refresh()

    def update_title(self) -> None:
        workspace = self.shell.workspace
        name = left_to_right(workspace.path.name if workspace.path else workspace.match.name or "Untitled")
        # Qt reads [*] as the place of the "modified" star, and two of them as plain text.
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')} [*]– Matchscope")
        self.setWindowModified(not workspace.undo.isClean())

    def focusNextPrevChild(self, forward: bool) -> bool:
        return move_focus(self, forward)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        self.shell.files_dropped.emit(
            [Path(u.toLocalFile()) for u in event.mimeData().urls() if u.isLocalFile()]
        )

    def closeEvent(self, event: QCloseEvent) -> None:
        shell = self.shell
        if not shell.may_leave():
            event.ignore()
            return
        shell.playback.pause()
        shell.docks.remember()
        shell.settings.setValue("geometry", self.saveGeometry())
        shell.closing.emit()
        shell.workspace.jobs.drop_all()
        # The stack reports a last change as it is destroyed, when no one is left to hear it.
        shell.workspace.undo.blockSignals(True)

    def _add_bars(self) -> None:
        top = QWidget()
        top.setLayout(self.shell.top)
        top.setContentsMargins(0, 2, 0, 5)
        top.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        bar = QToolBar("Transport", movable=False)
        bar.setObjectName("transport")
        bar.addWidget(top)
        self.addToolBar(bar)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.progress = JobProgress(self.shell.workspace.jobs)
        self.statusBar().addPermanentWidget(self.progress)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().setFixedHeight(22)
        self.setContentsMargins(5, 0, 5, 0)

    def _restore_geometry(self, size: tuple[int, int] | None) -> None:
        saved = self.shell.settings.value("geometry")
        if size is not None:
            self.resize(*size)
        elif not (isinstance(saved, QByteArray) and self.restoreGeometry(saved)):
            room = self.screen().availableSize()
            self.resize(min(1600, room.width()), min(940, room.height() - 32))


def _open_another(settings: QSettings, data_folder: Path, size: tuple[int, int]) -> Shell:
    return MainWindow(settings, data_folder, size).shell
