"""Run in a fresh process: starts a window, and reports when it was painted and its peak memory."""

import json
import os
import sys
from pathlib import Path
from time import time


def report() -> None:
    finished = time()
    # Linux only. getrusage would count the memory of the process that started this one.
    status = Path("/proc/self/status")
    megabytes = int(status.read_text().split("VmHWM:")[1].split()[0]) / 1024 if status.exists() else 0
    print(json.dumps({"finished": finished, "megabytes": megabytes}), flush=True)
    os._exit(0)


def report_after_paint(widget_type, is_ready=lambda widget: True) -> None:
    from PySide6.QtCore import QCoreApplication, QEvent, QObject

    class Reporter(QObject):
        def customEvent(self, event):
            report()

    reporters = []
    paint = widget_type.paintEvent

    def painted(widget, event):
        paint(widget, event)
        if is_ready(widget):
            # Delivered once the whole window's paint is over, and before any timer.
            reporters.append(Reporter())
            QCoreApplication.postEvent(reporters[-1], QEvent(QEvent.Type.User))

    widget_type.paintEvent = painted


def bare() -> None:
    import pyqtgraph as pg

    application = pg.mkQApp()
    report_after_paint(pg.PlotWidget)
    plot = pg.PlotWidget()
    plot.plot([0, 1, 0])
    plot.resize(1600, 940)
    plot.show()
    application.exec()


def matchscope(arguments: list[str]) -> None:
    from debugger.cli import display
    from debugger.cli.main import invoke

    def watch_paints() -> None:
        require_display()
        from debugger.views.chains.timeline import Timeline

        # The first paint that shows the match, not an empty window.
        report_after_paint(Timeline, lambda timeline: bool(timeline.players))

    # Hooked in where Qt is first loaded, since the order of imports changes their cost.
    require_display = display.require_display
    display.require_display = watch_paints
    invoke(arguments)


if __name__ == "__main__":
    bare() if sys.argv[1] == "bare" else matchscope(sys.argv[2:])
