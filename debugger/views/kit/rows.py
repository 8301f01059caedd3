"""A table for any number of rows. It paints a row in one call, as a call a cell would miss the frame."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import (
    QAbstractListModel,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QRect,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from debugger.model.basics.wording import listed_clock
from debugger.views.kit.glyphs import draw_glyph
from debugger.views.kit.painting import (
    NO_PEN,
    Align,
    Face,
    draw_box,
    draw_hint,
    draw_text,
    shortening,
    smooth,
    text_width,
)
from debugger.views.kit.theme import current_theme
from debugger.views.kit.widgets import tooltip

Index = QModelIndex | QPersistentModelIndex
ROW_HEIGHT = 21
_PADDING = 7
_GLYPH_ROOM = 17


class Column(NamedTuple):
    title: str
    # Pixels from 1 up; below 1, a share of what the fixed columns leave.
    width: float
    align: Align = "left"


class Cell(NamedTuple):
    text: str
    colour: QColor | None = None
    glyph: str = ""
    glyph_colour: QColor | None = None
    indent: int = 0
    face: Face = "normal"
    # Parts of the text that are shortened in their middle, before the text loses its end.
    names: Sequence[str] = ()


def time_cell(tick: int, rate: int) -> Cell:
    """A time for a right-aligned column, padded so that the colons line up."""
    whole, point, fraction = listed_clock(tick, rate).partition(".")
    return Cell(f"{whole}{point + fraction:4}", current_theme().muted, face="mono")


def time_column(last_tick: int, rate: int, title: str = "") -> Column:
    """A column that fits each `time_cell` up to this tick."""
    return Column(title, text_width(time_cell(last_tick, rate).text, "mono") + _PADDING + 3, "right")


def fitted_column(title: str, texts: Iterable[str]) -> Column:
    """A right-aligned column just wide enough for these numbers."""
    widest = max([text_width(title, "small"), *(text_width(text, "mono") for text in texts)])
    return Column(title, widest + _PADDING + 3, "right")


class _Rows(QAbstractListModel):
    """Gives screen readers and tooltips each row as text."""

    def __init__(self, view: "RowView") -> None:
        super().__init__(view)
        self.count = 0
        self._view = view

    def rowCount(self, parent: Index = QModelIndex()) -> int:
        return self.count

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return self._view.row_text(index.row())
        return tooltip(self._view.row_text(index.row())) if role == Qt.ItemDataRole.ToolTipRole else None


class RowView(QTableView):
    # By the user alone: a click, Up, Down or Enter.
    row_chosen = Signal(int)
    row_activated = Signal(int)
    menu_requested = Signal(int, QPoint)
    title_clicked = Signal(int)

    def __init__(self, name: str, columns: Sequence[Column], cells: Callable[[int], Sequence[Cell]]) -> None:
        super().__init__()
        self.empty_text = ""
        self.selected: int | None = None
        self.columns = list(columns)
        self._cells = cells
        # By row, the cells that were in view at the last `change_rows`.
        self._page: dict[int, Sequence[Cell]] = {}
        self._page_columns: list[Column] = []
        self._plain = current_theme().text
        self._rows = _Rows(self)
        self.setAccessibleName(name)
        self.setModel(self._rows)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumSize(60, 2 * ROW_HEIGHT)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(ROW_HEIGHT)
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        self.setHorizontalHeader(_Titles(self))
        self.horizontalHeader().setVisible(any(column.title for column in columns))

    @property
    def count(self) -> int:
        return self._rows.count

    def set_rows(self, count: int, selected: int | None = None) -> None:
        """Repaint with this many rows, keeping the scroll position."""
        rows = self._rows
        self.selected = selected
        self._page = {}
        if count > rows.count:
            rows.beginInsertRows(QModelIndex(), rows.count, count - 1)
            rows.count = count
            rows.endInsertRows()
        elif count < rows.count:
            rows.beginRemoveRows(QModelIndex(), count, rows.count - 1)
            rows.count = count
            rows.endRemoveRows()
        # Left to its timer, the layout would come after the paint and ask for another.
        self.executeDelayedItemsLayout()
        self.viewport().update()

    def change_rows(self, count: int, selected: int | None = None) -> None:
        """As `set_rows`, but repaint only the rows whose cells have changed. Most steps change few."""
        before = self._page
        has_new_columns = self.columns != self._page_columns
        if has_new_columns:
            self.horizontalHeader().viewport().update()
        if has_new_columns or not before or (count, selected) != (self.count, self.selected):
            self.set_rows(count, selected)
        self._page = {row: self._cells(row) for row in self._rows_in(self.viewport().rect())}
        self._page_columns = self.columns.copy()
        for row, cells in self._page.items():
            if cells != before.get(row):
                self.viewport().update(0, self.rowViewportPosition(row), self.width(), ROW_HEIGHT)

    def _rows_in(self, area: QRect) -> range:
        top = area.top() + self.verticalOffset()
        return range(top // ROW_HEIGHT, min(self.count, (top + area.height() - 1) // ROW_HEIGHT + 1))

    def reveal(self, row: int, spare_rows: int = 0) -> None:
        """Scroll as little as shows the row, with so many more on each side."""
        bar = self.verticalScrollBar()
        page = max(1, self.viewport().height() // ROW_HEIGHT)
        spare_rows = min(spare_rows, (page - 1) // 2)
        if bar.maximum() != max(0, self.count - page):
            self.updateGeometries()
        bar.setValue(max(min(bar.value(), row - spare_rows), row + spare_rows + 1 - page))

    def row_text(self, row: int) -> str:
        cells = self._cells(row) if 0 <= row < self.count else ()
        return "   ".join(cell.text.rstrip() for cell in cells if cell.text)

    def row_centre(self, row: int) -> QPoint:
        return QPoint(self.viewport().width() // 2, self.rowViewportPosition(row) + ROW_HEIGHT // 2)

    def spans(self) -> list[tuple[float, float]]:
        """Each column's left edge and width."""
        spare = self.viewport().width() - 2 * _PADDING - sum(c.width for c in self.columns if c.width >= 1)
        shares = sum(column.width for column in self.columns if column.width < 1)
        spans = []
        left = float(_PADDING)
        for column in self.columns:
            width = column.width if column.width >= 1 else spare * column.width / shares
            spans.append((left, width))
            left += width
        return spans

    def paint_cells(
        self, painter: QPainter, y: float, cells: Sequence[Cell], spans: list[tuple[float, float]]
    ) -> None:
        plain = self._plain
        for place, (cell, column, (left, width)) in enumerate(zip(cells, self.columns, spans, strict=False)):
            colour = cell.colour or plain
            right = left + width - (0 if column is self.columns[-1] else _PADDING)
            if cell.names and column.align == "left":
                right += self._unused_room(place + 1, cells, spans)
            left += cell.indent
            if cell.glyph:
                draw_glyph(painter, cell.glyph, left + 5, y, cell.glyph_colour or colour, 11)
                left += _GLYPH_ROOM
            x = right if column.align == "right" else left
            text = shortening(cell.text, cell.names, right - left, cell.face) if cell.names else cell.text
            draw_text(painter, x, y, text, colour, cell.face, column.align, right - left)

    def _unused_room(self, place: int, cells: Sequence[Cell], spans: list[tuple[float, float]]) -> float:
        """What a right-aligned cell leaves free on its left, into which a long name can run."""
        if place >= min(len(cells), len(spans)) or self.columns[place].align != "right" or cells[place].glyph:
            return 0
        return max(0, spans[place][1] - _PADDING - text_width(cells[place].text, cells[place].face))

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = current_theme()
        area = self.viewport().rect()
        spans = self.spans()
        self._plain = theme.text
        with QPainter(self.viewport()) as painter:
            if not self.count:
                draw_hint(painter, QRectF(area), self.empty_text, theme.muted)
                return
            exposed = event.region()
            for row in self._rows_in(event.rect()):
                top = self.rowViewportPosition(row)
                if not exposed.intersects(QRect(0, top, area.width(), ROW_HEIGHT)):
                    continue
                if row == self.selected:
                    box = QRectF(1.5, top + 0.5, area.width() - 3, ROW_HEIGHT - 1)
                    draw_box(
                        smooth(painter), box, theme.selection, theme.blue if self.hasFocus() else NO_PEN, 4
                    )
                self.paint_cells(
                    painter, top + ROW_HEIGHT / 2, self._page.get(row) or self._cells(row), spans
                )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._choose(self.rowAt(round(event.position().y())))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (row := self.rowAt(round(event.position().y()))) >= 0:
            self.row_activated.emit(row)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        top = self.verticalScrollBar().value()
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            step = 1 if event.key() == Qt.Key.Key_Down else -1
            self._choose(top if self.selected is None else self.selected + step)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.selected is not None:
            self.row_activated.emit(self.selected)
        else:
            event.ignore()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        row = self.selected if by_key else self.rowAt(event.pos().y())
        if row is not None and 0 <= row < self.count:
            self.menu_requested.emit(row, event.globalPos())

    def _choose(self, row: int) -> None:
        if 0 <= row < self.count:
            self.reveal(row)
            self.setCurrentIndex(self._rows.index(row))
            self.set_rows(self.count, row)
            self.row_chosen.emit(row)


class _Titles(QHeaderView):
    def __init__(self, view: RowView) -> None:
        super().__init__(Qt.Orientation.Horizontal, view)
        self._view = view
        self.setStretchLastSection(True)
        self.setFixedHeight(ROW_HEIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = current_theme()
        # A title of one word is a name, such as a table's own header, whose end may be what tells it apart.
        titles = [
            Cell(title, theme.muted, face="small", names=[title] if " " not in title else ())
            for title, _, _ in self._view.columns
        ]
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.viewport().rect(), theme.panel)
            self._view.paint_cells(painter, ROW_HEIGHT / 2, titles, self._view.spans())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        lefts = [left for left, _ in self._view.spans()]
        self._view.title_clicked.emit(max(0, sum(left <= event.position().x() for left in lefts) - 1))
