"""The pool grid as a heat map, and as hosts created against idle hosts held."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt

from debugger.analysis.lab.frontier import MEAN_IDLE, Grid
from debugger.analysis.lab.measures import POOL_COSTS, byte_unit
from debugger.model.basics.wording import number
from debugger.model.recording.tracks import Array
from debugger.views.kit.theme import Theme, faded, mix
from debugger.views.lab.plotting import Pointer, add_text, lab_plot, title_axes


class _GridPlot:
    """Marks the goals' answer with a star and the present setting with a ring."""

    def __init__(self, name: str) -> None:
        self.widget = lab_plot(name)
        self.pointer = Pointer(self.widget)
        # The cells that are drawn, and where.
        self.cells: Array = np.empty(0, int)
        self.places: Array = np.empty((0, 2))
        self._marks = pg.ScatterPlotItem()
        self._marks.setZValue(10)
        self.widget.addItem(self._marks, ignoreBounds=True)

    def cell_near(self, at: QPointF) -> int:
        pixel = np.array(self.widget.getViewBox().viewPixelSize())
        return int(self.cells[np.hypot(*((self.places - (at.x(), at.y())) / pixel).T).argmin()])

    def mark(self, best: Sequence[float] | None, now: Sequence[float] | None, theme: Theme) -> None:
        spots = []
        if now is not None:
            spots.append(
                {"pos": now, "size": 13, "pen": pg.mkPen(theme.text, width=2), "brush": pg.mkBrush(None)}
            )
        if best is not None:
            star = {"symbol": "star", "size": 15, "pen": pg.mkPen(theme.panel), "brush": theme.orange}
            spots.append({"pos": best, **star})
        self._marks.setData(spots)


class HeatMap(_GridPlot):
    def __init__(self) -> None:
        super().__init__("Heat map of PoolIdleLifeSpan against the pool minimum")
        self.image = pg.ImageItem(axisOrder="col-major")
        self.widget.addItem(self.image)

    def draw(self, grid: Grid, layer: int, figure: int, within: Array, theme: Theme) -> None:
        """Cells over the budget are grey."""
        self.cells = grid.layer(layer)
        values = grid.figures[self.cells, figure]
        shape = grid.shape[1:]
        # Shaded by rank, or the one cell with no pool at all would leave the rest alike.
        ranks = np.unique(values, return_inverse=True)[1]
        shares = 0.22 + 0.78 * ranks / max(1, ranks.max())
        colours = [
            (
                mix(theme.blue, theme.panel, share) if fits else mix(theme.muted, theme.panel, 0.6 * share)
            ).rgb()
            for share, fits in zip(shares.tolist(), within[self.cells].tolist(), strict=True)
        ]
        pixels = (np.array(colours)[:, None] >> (16, 8, 0)).astype(np.uint8)
        self.image.setImage(pixels.reshape(*shape, 3), levels=(0, 255))
        self.places = np.indices(shape).reshape(2, -1).T + 0.5
        title_axes(self.widget, theme, "PoolIdleLifeSpan (s)", "Pool minimum")
        for side, labels, every in (("bottom", grid.life_spans, 3), ("left", grid.minimums, 1)):
            ticks = [(place + 0.5, number(value)) for place, value in enumerate(labels)]
            self.widget.getAxis(side).setTicks([[], ticks[::every]])
        self.widget.setRange(xRange=(0, shape[0]), yRange=(0, shape[1]), padding=0)


class FrontierPlot(_GridPlot):
    """Every setting of one prewarm, and the frontiers of the other prewarms as dashed lines."""

    def __init__(self) -> None:
        super().__init__("A cost of the pool against idle hosts held")
        # What one idle host measures along the bottom axis.
        self.scale = 1.0
        self.line = pg.PlotCurveItem(antialias=True)
        self._other_lines = pg.PlotCurveItem(antialias=True, connect="finite")
        self._dots = pg.ScatterPlotItem(pen=None)
        for item in (self._other_lines, self.line, self._dots):
            self.widget.addItem(item)
        self._key = add_text(self.widget, (1, 0))

    def draw(self, grid: Grid, layer: int, figure: int, host_bytes: int, within: Array, theme: Theme) -> None:
        size, unit = byte_unit(host_bytes * grid.figures[:, MEAN_IDLE].max())
        self.scale = host_bytes / size if host_bytes else 1.0
        places = grid.figures[:, (MEAN_IDLE, figure)] * (self.scale, 1)
        frontier = grid.frontier(layer, figure)
        others = [grid.frontier(other, figure) for other in range(len(grid.prewarms)) if other != layer]
        self.cells = np.concatenate([*others, grid.layer(layer)])
        self.places = places[self.cells]
        is_own = np.isin(self.cells, grid.layer(layer))
        brushes = [pg.mkBrush(colour) for colour in (faded(theme.muted, 0.45), theme.pink, theme.blue)]
        self._dots.setData(
            *self.places.T,
            size=np.where(np.isin(self.cells, frontier), 7, 5 - is_own),
            symbol=np.where(is_own, "o", "d").tolist(),
            brush=[brushes[look] for look in (within[self.cells] * (1 + is_own)).tolist()],
        )
        self.line.setData(*places[frontier].T, pen=pg.mkPen(theme.muted))
        gap = np.full((1, 2), np.nan)
        dashed = np.concatenate([gap, *(np.vstack([places[cells], gap]) for cells in others)])
        self._other_lines.setData(*dashed.T, pen=pg.mkPen(theme.pink, style=Qt.PenStyle.DashLine))
        title_axes(
            self.widget, theme, f"Mean idle ({unit if host_bytes else 'hosts'})", POOL_COSTS[figure].title
        )
        right, top = np.maximum(self.places.max(axis=0), 1e-9)
        self.widget.setRange(xRange=(0, right), yRange=(0, top), padding=0.05)
        self._key.setText("dashed: other prewarms" * bool(others), theme.pink)
        self._key.setPos(right, top)
