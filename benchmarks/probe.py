"""Run in a fresh process: starts a window, and reports when it was painted and its peak memory."""

import json
import os
import sys
from time import time


def report() -> None:
    finished = time()
    try:
        import resource

        megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
            2**20 if sys.platform == "darwin" else 1024
        )
    except ImportError:
        megabytes = 0
    print(json.dumps({"finished": finished, "megabytes": megabytes}), flush=True)
    os._exit(0)


def report_after_paint(widget_type, is_ready=lambda widget: True) -> None:
    from PySide6.QtCore import QTimer

    paint = widget_type.paintEvent

    def painted(widget, event):
        paint(widget, event)
        if is_ready(widget):
            QTimer.singleShot(0, report)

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
    from debugger.cli.main import invoke
    from debugger.views.chains.timeline import Timeline

    # The first paint that shows the match, not an empty window.
    report_after_paint(Timeline, lambda timeline: bool(timeline.players))
    invoke(arguments)


if __name__ == "__main__":
    bare() if sys.argv[1] == "bare" else matchscope(sys.argv[2:])
