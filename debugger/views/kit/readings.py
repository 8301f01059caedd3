"""Figures as they were and as they are now, as a table."""

from collections.abc import Callable, Sequence

from PySide6.QtGui import QResizeEvent

from debugger.analysis.lab.was_now import Reading
from debugger.views.kit.painting import text_width
from debugger.views.kit.rows import Cell, Column, RowView, fitted_column
from debugger.views.kit.theme import current_theme

# Kept free for a change, so that the columns stay put when a slider first moves.
_USUAL_CHANGE = "+00.0"
_GAPS = 14


class ReadingRows(RowView):
    """The numbers take what they need. Where a name would not fit, the column of changes gives way."""

    def __init__(
        self, name: str, titles: Sequence[str], is_stale: Callable[[Reading], bool] = lambda _: False
    ) -> None:
        """`titles` are those of the old value, the new and the change."""
        super().__init__(name, [Column(titles[0], 0.5)], self._reading_cells)
        self._titles = titles
        self._is_stale = is_stale
        self._readings: Sequence[Reading] = ()
        self._match_name = ""

    def show_readings(self, readings: Sequence[Reading], match_name: str) -> None:
        """The table names its match, since the lab beside it may be studying others."""
        self._readings = readings
        self._match_name = match_name
        self._lay_out()
        self.change_rows(len(readings))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._lay_out()

    def _lay_out(self) -> None:
        texts = [reading.texts for reading in self._readings]
        numbers = map(fitted_column, self._titles, zip(("", "", _USUAL_CHANGE), *texts, strict=True))
        self.columns = [Column(f"in {self._match_name or 'the open match'}", 0.5), *numbers]
        room = sum(width for _, width in self.spans()[:2]) - _GAPS
        rows = zip(self._readings, texts, strict=True)
        if any(text_width(reading.name) + text_width(was, "mono") > room for reading, (was, _, _) in rows):
            del self.columns[-1]

    def _reading_cells(self, row: int) -> list[Cell]:
        theme = current_theme()
        reading = self._readings[row]
        was, now, change = reading.texts
        cells = [Cell(reading.name, names=[reading.name]), Cell(was, theme.muted, face="mono")]
        if self._is_stale(reading):
            return [*cells, Cell(now, theme.muted, face="mono"), Cell("stale", theme.muted, face="small")]
        colour = None if was == now else theme.orange
        return [*cells, Cell(now, colour, face="mono"), Cell(change, theme.orange, face="mono")]
