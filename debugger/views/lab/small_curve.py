"""The chain curve of the open match, at the foot of the tuning panel."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QSizePolicy

from debugger.views.kit.panel import Panel
from debugger.views.kit.widgets import column, label
from debugger.views.shell import Shell

if TYPE_CHECKING:
    from debugger.views.lab.small_plot import SmallPlot


class SmallCurve(Panel):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self.plot: SmallPlot | None = None
        self._shell = shell
        self._was_painted = False
        self._title = label("Doubles per kill", "muted")
        self._title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._parts = column(self._title, None, spacing=0)
        self.setLayout(self._parts)
        self.setContentsMargins(7, 4, 7, 0)
        self.setMinimumHeight(90)
        self.setMaximumHeight(210)
        self.setAccessibleName("Chain curve of the open match")
        self.refresh_on(shell.workspace.recording_changed)

    def paintEvent(self, event: QPaintEvent) -> None:
        # The plot and its imports wait until the window is on screen.
        if not self._was_painted:
            self._was_painted = True
            self.request_refresh()

    def refresh(self) -> None:
        if not self._was_painted:
            return
        from debugger.views.lab.small_plot import SmallPlot
        from debugger.workspace.studies import studies_of

        studies = studies_of(self._shell.workspace)
        if self.plot is None:
            self.plot = SmallPlot(self._shell)
            self._parts.insertWidget(1, self.plot, 100)
            self.refresh_on(studies.changed)
        study = studies.want_own_curve()
        curve = study.result
        length = next(iter(curve.names), 2) if curve else 2
        self.plot.show_curve(curve, length)
        counted = "Doubles" if length == 2 else f"Chains of {length}"
        title = f"{counted} per kill, limit 0 to {self.plot.axis.reach:g} s"
        if curve is not None and not curve.names:
            title = "No chain curve: no chain is awarded"
        elif curve is not None and not len(curve.gaps):
            title = "No chain curve: no two kills count"
        self._title.setText(study.trouble or (f"{title} (stale)" if curve and study.is_running else title))
