"""Accolade rates against ChainTimeLimit, over the histogram of gaps. Dragging on it tunes."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from debugger.analysis.lab.chain_curve import ChainCurve, Part, Steps
from debugger.analysis.lab.goals.solving import Answer
from debugger.model.basics.wording import number
from debugger.model.document.tunables import CHAIN_TIME_LIMIT
from debugger.views.kit.theme import Theme, current_theme, faded
from debugger.views.lab.limit_axis import MOST_STEPS_DRAWN, LimitAxis
from debugger.views.lab.plotting import Pointer, add_text, lab_plot, series_colours, title_axes
from debugger.views.shell import Shell

_BINS = 60
_HISTOGRAM_HEIGHT = 0.45


class CurvePlot:
    def __init__(self, shell: Shell) -> None:
        self.widget = plot = lab_plot("Accolades per kill against ChainTimeLimit")
        self._axis = LimitAxis(shell)
        self._drawn: object = None
        self._histogram = pg.PlotCurveItem(fillLevel=0, pen=None)
        self.meeting = pg.BarGraphItem(x0=[], x1=[], height=0, pen=None)
        self._band = pg.PlotCurveItem(fillLevel="enclosed", pen=None)
        self.undecided = pg.PlotCurveItem(fillLevel="enclosed")
        self.curves = [pg.PlotCurveItem() for _ in range(5)]
        self._target = pg.InfiniteLine(angle=0)
        self.marker = pg.InfiniteLine(angle=90)
        for item in (
            self._histogram,
            self.meeting,
            self._band,
            self.undecided,
            *self.curves,
            self._target,
            self.marker,
        ):
            plot.addItem(item)
        self._names = [add_text(plot, (0.5, 1)) for _ in self.curves]
        self._corner = add_text(plot, (1, 0))
        self._value = add_text(plot, (0, 0))
        self.pointer = Pointer(plot)
        self.pointer.pressed.connect(lambda at: self._axis.press(at.x()))
        self.pointer.dragged.connect(lambda at: self._axis.drag(at.x()))
        self.pointer.released.connect(self._axis.release)
        self.pointer.stepped.connect(lambda across, _: self._axis.step(across))

    def show_curve(
        self, curve: ChainCurve | None, length: int, part: Part | None = None, answer: Answer | None = None
    ) -> None:
        """The curves are drawn again only if they have changed. A new limit just moves the marker."""
        theme = current_theme()
        limit = self._axis.limit
        self._axis.fit()
        if (drawn := (curve, length, part, answer, theme, self._axis.reach)) != self._drawn:
            self._drawn = drawn
            self._draw(curve if curve and length in curve.names else None, length, part, answer, theme)
        for item in (self.marker, self._value):
            item.setVisible(curve is not None and bool(len(curve.gaps)))
        self.marker.setValue(limit)
        self._value.setText(f"{number(limit)} s", theme.cursor)
        self._value.setAnchor((int(limit > 0.8 * self._axis.reach), 0))
        self._value.setPos(limit, self.widget.viewRange()[1][1])

    def _draw(
        self, curve: ChainCurve | None, length: int, part: Part | None, answer: Answer | None, theme: Theme
    ) -> None:
        title_axes(self.widget, theme, "ChainTimeLimit (s)", "% of kills")
        self.marker.setPen(pg.mkPen(theme.cursor))
        for item in (*self.curves, *self._names, self._band, self.undecided, self._histogram, self._corner):
            item.hide()
        top = 0.0 if curve is None else self._draw_rates(curve, length, part, theme)
        targets = answer.trial.targets if answer else []
        aims = [100 * goal.value for goal, of in targets if of.length == length and of.style == "share"]
        # The key takes a second line for the band.
        top = (1.32 if curve and curve.bounds else 1.16) * max(top, 1.0, *aims)
        self.widget.setRange(xRange=(0, self._axis.reach), yRange=(0, top), padding=0)
        self._corner.setPos(self._axis.reach, top)
        if curve is not None:
            self._draw_histogram(curve, top, theme)
        solved = answer and answer.part_with(CHAIN_TIME_LIMIT)
        self._draw_goals(solved.ranges(CHAIN_TIME_LIMIT) if solved else [], aims, top, theme)

    def _draw_rates(self, curve: ChainCurve, length: int, part: Part | None, theme: Theme) -> float:
        """Returns the highest percentage drawn."""
        lengths = list(curve.names)
        colours = series_colours(theme)
        top = 0.0
        shown = sorted({length, *[other for other in lengths if other != length][: len(self.curves) - 1]})
        for each, item, name in zip(shown, self.curves, self._names, strict=False):
            colour = colours[lengths.index(each) % len(colours)]
            x, y = self._axis.outline(curve.rates(each, part))
            item.setData(x, y, pen=pg.mkPen(colour, width=2 if each == length else 1))
            item.show()
            peak = int(y.argmax())
            top = max(top, float(y.max()))
            name.setText(f"×{each}", colour)
            name.setPos(min(max(x[peak], 0.03 * self._axis.reach), 0.97 * self._axis.reach), y[peak])
            name.setVisible(bool(y[peak]))
            if each == length and len(curve.members) > 1:
                x, low, high = curve.band(each, min(self._axis.reach, curve.end), part)
                self._band.setData(np.append(x, x[::-1]), 100 * np.append(low, high[::-1]))
                self._band.setBrush(faded(colour, 0.25))
                self._band.show()
                top = max(top, 100 * float(high.max()))
            if each == length and curve.bounds:
                top = max(
                    top, self._draw_undecided([bound.rates(each, part) for bound in curve.bounds], colour)
                )
        return top

    def _draw_undecided(self, bounds: list[Steps], colour: QColor) -> float:
        """The band in which a coarse clock leaves the rate. Returns its highest percentage."""
        (low_x, low), (high_x, high) = map(self._axis.outline, bounds)
        self.undecided.setData(np.append(low_x, high_x[::-1]), np.append(low, high[::-1]))
        self.undecided.setPen(pg.mkPen(faded(colour, 0.6), style=Qt.PenStyle.DotLine))
        self.undecided.setBrush(faded(colour, 0.18))
        self.undecided.show()
        return float(high.max())

    def _draw_histogram(self, curve: ChainCurve, top: float, theme: Theme) -> None:
        counts, edges = np.histogram(curve.gaps, _BINS, (0, self._axis.reach))
        heights = counts * (_HISTOGRAM_HEIGHT * top / max(1, counts.max()))
        self._histogram.setData(edges, heights, stepMode="center", brush=faded(theme.muted, 0.22))
        key = f"grey: gaps between kills, up to {counts.max():,} a bar"
        self._corner.setText(key + "\ndotted: what the clock cannot decide" * bool(curve.bounds), theme.muted)
        self._histogram.show()
        self._corner.show()

    def _draw_goals(
        self, ranges: list[tuple[float, float]], aims: list[float], top: float, theme: Theme
    ) -> None:
        """Green where all goals are met, and a line at the rate that is aimed at."""
        seen = [
            (low, max(high, low + self._axis.reach / MOST_STEPS_DRAWN))
            for low, high in ranges
            if low < self._axis.reach
        ]
        lefts = [low for low, _ in seen]
        rights = [high for _, high in seen]
        self.meeting.setOpts(x0=lefts, x1=rights, height=top, brush=faded(theme.green, 0.2))
        self.meeting.setVisible(bool(seen))
        self._target.setVisible(bool(aims))
        self._target.setValue(aims[0] if aims else 0)
        self._target.setPen(pg.mkPen(theme.green, style=Qt.PenStyle.DashLine))
