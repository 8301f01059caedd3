"""pyqtgraph, set up once for this window's look."""

import pyqtgraph as pg
from PySide6.QtWidgets import QFrame

from debugger.views.kit.painting import font
from debugger.views.kit.theme import Theme


def make_plot(name: str, axes: dict[str, pg.AxisItem] | None = None) -> pg.PlotWidget:
    """A still plot with no menu or buttons. Make its items once and call `setData`."""
    plot = pg.PlotWidget(enableMenu=False, axisItems=axes)
    plot.setAccessibleName(name)
    plot.setFrameShape(QFrame.Shape.NoFrame)
    plot.setMouseEnabled(False, False)
    plot.hideButtons()
    for side in ("left", "bottom"):
        plot.getAxis(side).setStyle(tickFont=font("small"), maxTickLevel=1, tickLength=0)
        plot.getAxis(side).enableAutoSIPrefix(False)
    return plot


def style_plot(plot: pg.PlotWidget, theme: Theme) -> None:
    """Give a plot the theme's colours."""
    plot.setBackground(theme.panel)
    for side in ("left", "bottom"):
        plot.getAxis(side).setPen(theme.line)
        plot.getAxis(side).setTextPen(theme.muted)
