"""The pool grid as a heat map, and as hosts created against idle hosts held."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF

from debugger.analysis.lab.frontier import CREATED, MEAN_IDLE, Grid
from debugger.analysis.lab.measures import byte_unit
from debugger.model.basics.wording import number
from debugger.model.recording.tracks import Array
from debugger.views.kit.theme import Theme, faded, mix
from debugger.views.lab.plotting import Pointer, lab_plot, title_axes


class _GridPlot:
    """Marks the best cell with a star and the present setting with a ring."""

    def __init__(self, name: str) -> None:
        self.widget = lab_plot(name)
        self.pointer = Pointer(self.widget)
        # Where each cell is drawn.
        self.places: Array = np.empty((0, 2))
        self._marks = pg.ScatterPlotItem()
        self._marks.setZValue(10)
        self.widget.addItem(self._marks, ignoreBounds=True)

    def cell_near(self, at: QPointF) -> int:
        pixel = np.array(self.widget.getViewBox().viewPixelSize())
        return int(np.hypot(*((self.places - (at.x(), at.y())) / pixel).T).argmin())

    def mark(self, best: int | None, now: Sequence[float] | None, theme: Theme) -> None:
        spots = []
        if now is not None:
            spots.append(
                {"pos": now, "size": 13, "pen": pg.mkPen(theme.text, width=2), "brush": pg.mkBrush(None)}
            )
        if best is not None:
            star = {"symbol": "star", "size": 15, "pen": pg.mkPen(theme.panel), "brush": theme.orange}
            spots.append({"pos": self.places[best], **star})
        self._marks.setData(spots)


class HeatMap(_GridPlot):
    def __init__(self) -> None:
        super().__init__("Heat map of PoolIdleLifeSpan against the pool minimum")
        self.image = pg.ImageItem(axisOrder="col-major")
        self.widget.addItem(self.image)

    def draw(self, grid: Grid, figure: int, within: Array, theme: Theme) -> None:
        """Cells over the budget are grey."""
        values, shape = grid.figures[:, figure], (len(grid.life_spans), len(grid.minimums))
        # Shaded by rank, or the one cell with no pool at all would leave the rest alike.
        ranks = np.unique(values, return_inverse=True)[1]
        shares = 0.22 + 0.78 * ranks / max(1, ranks.max())
        colours = [
            (
                mix(theme.blue, theme.panel, share) if fits else mix(theme.muted, theme.panel, 0.6 * share)
            ).rgb()
            for share, fits in zip(shares.tolist(), within.tolist(), strict=True)
        ]
        pixels = (np.array(colours)[:, None] >> (16, 8, 0)).astype(np.uint8)
        self.image.setImage(pixels.reshape(*shape, 3), levels=(0, 255))
        self.places = np.indices(shape).reshape(2, -1).T + 0.5
        title_axes(self.widget, theme, "PoolIdleLifeSpan (s)", "Pool minimum")
        for side, labels, every in (("bottom", grid.life_spans, 3), ("left", grid.minimums, 1)):
            ticks = [(place + 0.5, number(value)) for place, value in enumerate(labels)]
            self.widget.getAxis(side).setTicks([[], ticks[::every]])
        self.widget.setRange(xRange=(0, shape[0]), yRange=(0, shape[1]), padding=0)

    @staticmethod
    def place_of(grid: Grid, life_span: float, minimum: int) -> list[float]:
        axes: list[tuple[float, Sequence[float]]] = [(life_span, grid.life_spans), (minimum, grid.minimums)]
        return [float(np.interp(value, axis, range(len(axis)))) + 0.5 for value, axis in axes]


class FrontierPlot(_GridPlot):
    def __init__(self) -> None:
        super().__init__("Hosts created against idle hosts held")
        # What one idle host measures along the bottom axis.
        self.scale = 1.0
        self.line = pg.PlotCurveItem(antialias=True)
        self._dots = pg.ScatterPlotItem(pen=None)
        self.widget.addItem(self.line)
        self.widget.addItem(self._dots)

    def draw(self, grid: Grid, host_bytes: int, within: Array, theme: Theme) -> None:
        size, unit = byte_unit(host_bytes * grid.figures[:, MEAN_IDLE].max())
        self.scale = host_bytes / size if host_bytes else 1.0
        self.places = grid.figures[:, (MEAN_IDLE, CREATED)] * (self.scale, 1)
        frontier = grid.frontier()
        brushes = pg.mkBrush(faded(theme.muted, 0.45)), pg.mkBrush(theme.blue)
        sizes = np.where(np.isin(np.arange(len(within)), frontier), 7, 4)
        self._dots.setData(*self.places.T, size=sizes, brush=[brushes[fits] for fits in within.tolist()])
        self.line.setData(*self.places[frontier].T, pen=pg.mkPen(theme.muted))
        title_axes(self.widget, theme, f"Mean idle ({unit if host_bytes else 'hosts'})", "Hosts created")
        right, top = np.maximum(self.places.max(axis=0), 1e-9)
        self.widget.setRange(xRange=(0, right), yRange=(0, top), padding=0.05)
