"""Background work in the status bar, with a way to cancel it."""

from time import perf_counter

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from debugger.views.kit.widgets import flat_button, label, row
from debugger.workspace.jobs import Jobs

_REFRESH_MILLISECONDS = 100


class JobProgress(QWidget):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self._name = ""
        self._label = label(tone="muted")
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedWidth(140)
        self._bar.setAccessibleName("Progress")
        self.cancel_button = flat_button("Cancel", lambda: jobs.cancel(self._name))
        self.setLayout(row(None, self._label, self._bar, self.cancel_button))
        self._timer = QTimer(self, singleShot=True, interval=_REFRESH_MILLISECONDS)
        self._timer.timeout.connect(self._refresh_unless_brief)
        jobs.changed.connect(self._on_change)
        self.hide()

    def _on_change(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _refresh_unless_brief(self) -> None:
        """Work that has only just begun is not shown, or a drag's many short jobs would flicker."""
        long_ago = perf_counter() - _REFRESH_MILLISECONDS / 1000
        if self.isVisible() or any(
            job.label and job.started <= long_ago for job in self._jobs.running.values()
        ):
            self.refresh()

    def refresh(self) -> None:
        labelled = [(name, job) for name, job in self._jobs.running.items() if job.label]
        self.setVisible(bool(labelled))
        if labelled:
            self._name, job = max(labelled, key=lambda pair: pair[1].cancelled is not None)
            self._label.setText(f"{job.label}…")
            self._bar.setValue(round(100 * (job.progress or 0)))
            self.cancel_button.setVisible(job.cancelled is not None)
