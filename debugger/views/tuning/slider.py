"""One tunable number: its name, a field to type in, and a slider with the baseline marked."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QSlider, QWidget

from debugger.model.document.tunables import CHAIN_TIME_LIMIT, POOL_IDLE_LIFE_SPAN, POOL_MINIMUM, Tunable
from debugger.views.kit.number_field import NumberField
from debugger.views.kit.painting import draw_box, draw_dot, make_opaque, smooth
from debugger.views.kit.theme import current_theme
from debugger.views.kit.widgets import column, label, row, tooltip
from debugger.views.shell import Shell

_KNOB = 7
# A slider's step and its usual reach, which doubles until it holds the value.
_SCALES = {CHAIN_TIME_LIMIT: (0.05, 10.0), POOL_IDLE_LIFE_SPAN: (0.5, 60.0), POOL_MINIMUM: (1.0, 50.0)}
_UNIT_SCALES = {"seconds": (0.1, 10.0), "count": (1.0, 20.0), "chance": (0.01, 1.0), "amount": (0.1, 10.0)}


class Slider(QSlider):
    def __init__(self, name: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.baseline: float | None = None
        self.gesture: object = None
        self.setAccessibleName(name)
        self.setFixedHeight(18)
        make_opaque(self)
        # A click leaves the arrow keys to the transport; Tab brings them here.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def x_of(self, position: float) -> float:
        """Where the knob stands at this position."""
        return _KNOB + 1 + (self.width() - 2 * _KNOB - 2) * min(1.0, position / max(1, self.maximum()))

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = current_theme()
        x = self.x_of(self.value())
        y = self.height() / 2
        with QPainter(self) as painter:
            draw_box(smooth(painter), QRectF(1, y - 2, self.width() - 2, 4), theme.line, radius=2)
            draw_box(painter, QRectF(1, y - 2, x, 4), theme.blue, radius=2)
            if self.baseline is not None:
                painter.fillRect(QRectF(round(self.x_of(self.baseline)) - 1, y - 7, 2, 14), theme.muted)
            if self.hasFocus():
                draw_dot(painter, x, y, _KNOB + 1.5, theme.blue)
            draw_dot(painter, x, y, _KNOB - 0.5, theme.text)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.gesture = object()
            self.setSliderDown(True)
            if abs(event.position().x() - self.x_of(self.value())) > _KNOB:
                self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            share = (event.position().x() - self.x_of(0)) / (self.x_of(self.maximum()) - self.x_of(0))
            self.setValue(round(share * self.maximum()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.gesture = None
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling the panel must not retune the match.
        event.ignore()


class TunableRow(QWidget):
    def __init__(self, shell: Shell, tunable: Tunable) -> None:
        super().__init__()
        self._shell = shell
        self.tunable = tunable
        self._step, self._usual_reach = _SCALES.get(tunable.name) or _UNIT_SCALES[tunable.unit]
        title = "Pool minimum" if tunable.name == POOL_MINIMUM else tunable.name
        unit = "s" if tunable.unit == "seconds" else ""
        self.field = NumberField(title, lambda value: shell.tuning.tune({tunable.name: value}), unit)
        self.field.setFixedSize(72, 22)
        self.slider = Slider(f"{title} slider")
        self.slider.valueChanged.connect(self._slide)
        name = label(title)
        name.setToolTip(tooltip(tunable.name))
        name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setLayout(column(row(name, self.field), self.slider, spacing=1))

    def show_value(self, value: float, baseline: float | None, also_reach: float = 0) -> None:
        """Show the value without tuning anything. The slider reaches at least to `also_reach`."""
        self.field.show_value(value, "" if baseline in (None, value) else "warning")
        slider = self.slider
        slider.blockSignals(True)
        if not slider.isSliderDown():
            reach = self._usual_reach
            while reach < max(value, 1.25 * (baseline or 0), also_reach):
                reach *= 2
            slider.setMaximum(min(2**30, round(min(reach, self.tunable.highest) / self._step)))
        slider.setValue(min(slider.maximum(), round(value / self._step)))
        slider.blockSignals(False)
        marked = None if baseline is None else baseline / self._step
        if marked != slider.baseline:
            slider.baseline = marked
            slider.update()

    def _slide(self, position: int) -> None:
        value = max(self.tunable.lowest, round(position * self._step, 6))
        self._shell.attempt(lambda: self._shell.tuning.tune({self.tunable.name: value}, self.slider.gesture))
