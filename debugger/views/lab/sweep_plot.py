"""One figure of a sweep against its first number, with a line for each value of its second."""

import numpy as np
import pyqtgraph as pg

from debugger.analysis.lab.measures import Measure
from debugger.analysis.lab.scales import figure_scale, number_scale
from debugger.analysis.lab.sweep import Sweep
from debugger.model.basics.direction import left_to_right
from debugger.model.basics.tags import leaf_of
from debugger.model.document.tunables import find_tunable
from debugger.views.kit.theme import Theme
from debugger.views.lab.plotting import add_text, lab_plot, series_colours, title_axes

_MOST_LINES = 5
_MOST_DOTS = 60


class SweepPlot:
    def __init__(self) -> None:
        self.widget = lab_plot("The sweep's figure against the varied number")
        self.lines = [pg.PlotDataItem(antialias=True) for _ in range(_MOST_LINES)]
        self._bars = pg.PlotCurveItem(connect="pairs")
        self._names = [add_text(self.widget, (1, 1)) for _ in self.lines]
        for item in (self._bars, *self.lines):
            self.widget.addItem(item)

    def draw(self, sweep: Sweep, measure: Measure, theme: Theme) -> None:
        first, *others = sweep.vary
        count = len(sweep.rows) // len(sweep.vary[first])
        bottom = number_scale(find_tunable(sweep.members[0].match, first), max(sweep.vary[first]))
        # The drop-down above the plot names the figure in full.
        title_axes(self.widget, theme, bottom, figure_scale(measure)._replace(title=""))
        for item in (*self.lines, *self._names):
            item.hide()
        # Past a few lines nothing can be told apart, so an even spread of them is drawn.
        shown = np.linspace(0, count - 1, min(count, _MOST_LINES)).round().astype(int).tolist()
        bars: list[tuple[float, float]] = []
        points: list[tuple[list[float], list[float]]] = []
        top = 0.0
        for place, line, name, colour in zip(
            shown, self.lines, self._names, series_colours(theme), strict=False
        ):
            rows = sorted(sweep.rows[place::count], key=lambda row: row.values[first])
            found = [(row.values[first], row.figures[measure.key]) for row in rows]
            x = [at for at, _ in found]
            y = [figure.mean for _, figure in found]
            dots = "o" if len(x) <= _MOST_DOTS else None
            line.setData(x, y, pen=colour, symbol=dots, symbolSize=5, symbolPen=None, symbolBrush=colour)
            line.show()
            bars += [(at, end) for at, f in found for end in (f.low, f.high) if end is not None]
            top = max(top, *y)
            points.append((x, y))
            texts = (f"{leaf_of(other)} {sweep.value_text(other, rows[0].values[other])}" for other in others)
            name.setText(left_to_right(", ".join(texts)), colour)
        if others:
            self._place_names(points)
        if points[1:] and all(line == points[0] for line in points):
            self._names[0].setText(left_to_right(f"alike for each {leaf_of(others[0])} drawn"), theme.muted)
            self._names[0].setAnchor((1, 1))
            self._names[0].setPos(points[0][0][-1], 0)
        self._bars.setData([at for at, _ in bars], [end for _, end in bars], pen=theme.muted)
        top = max([top, *(end for _, end in bars)]) or 1
        lowest = min(0, *(min(y) for _, y in points), *(end for _, end in bars))
        across = min(sweep.vary[first]), max(sweep.vary[first])
        self.widget.setRange(xRange=across, yRange=(1.1 * lowest, 1.1 * top), padding=0.03)

    def _place_names(self, points: list[tuple[list[float], list[float]]]) -> None:
        """Where the lines are furthest apart. One too close to another there goes unnamed."""
        heights = np.array([y for _, y in points])
        at = int(np.ptp(heights, axis=0).argmax())
        named: list[float] = []
        for name, (x, y) in zip(self._names, points, strict=False):
            name.setAnchor((int(2 * at >= len(x)), 1))
            name.setPos(x[at], y[at])
            name.setVisible(all(abs(y[at] - other) > 0.07 * heights.max() for other in named))
            named += [y[at]] * name.isVisible()
