"""Icons, drawn rather than taken from a font, which may lack them. Shapes are in a square from -1 to 1."""

from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPainterPath, QPen, QPixmap

from debugger.views.kit.painting import smooth

# Each shape is runs of x,y points, separated by "|".
_FILLED = {
    "play": "-.6,-.85 .85,0 -.6,.85",
    "reverse": ".6,-.85 -.85,0 .6,.85",
    "pause": "-.7,-.8 -.2,-.8 -.2,.8 -.7,.8|.2,-.8 .7,-.8 .7,.8 .2,.8",
    "first": "-.85,-.75 -.6,-.75 -.6,.75 -.85,.75|.75,-.75 -.5,0 .75,.75",
    "last": ".85,-.75 .6,-.75 .6,.75 .85,.75|-.75,-.75 .5,0 -.75,.75",
    "back": ".8,-.75 .55,-.75 .55,.75 .8,.75|.3,-.75 -.85,0 .3,.75",
    "forward": "-.8,-.75 -.55,-.75 -.55,.75 -.8,.75|-.3,-.75 .85,0 -.3,.75",
    "square": "-.65,-.65 .65,-.65 .65,.65 -.65,.65",
    "diamond": "0,-.85 .85,0 0,.85 -.85,0",
    "up": "0,-.75 .85,.7 -.85,.7",
    "down": "0,.75 .85,-.7 -.85,-.7",
    "star": "0,-.95 .25,-.3 .95,-.28 .4,.16 .59,.84 0,.45 -.59,.84 -.4,.16 -.95,-.28 -.25,-.3",
    "bookmark": "-.6,-.9 .6,-.9 .6,.9 0,.4 -.6,.9",
}
_STROKED = {
    "cross": "-.6,-.6 .6,.6|.6,-.6 -.6,.6",
    "check": "-.7,.05 -.2,.55 .7,-.55",
    "arrow": "-.7,0 .7,0|.15,-.55 .7,0 .15,.55",
    "dash": "-.6,0 .6,0",
    "plus": "-.65,0 .65,0|0,-.65 0,.65",
    "warning": "0,-.8 .85,.75 -.85,.75 0,-.8|0,-.15 0,.15|0,.45 0,.46",
    "sliders": "-.8,-.4 .8,-.4|-.3,-.7 -.3,-.1|-.8,.4 .8,.4|.35,.1 .35,.7",
    "branch": "-.5,-.7 -.5,.3 .7,.3|.3,-.1 .7,.3 .3,.7",
    "expand": "-.25,-.55 .3,0 -.25,.55",
    "collapse": "-.55,-.25 0,.3 .55,-.25",
    "share": "-.7,0 -.7,.75 .7,.75 .7,0|0,.3 0,-.8|-.38,-.42 0,-.8 .38,-.42",
    "ring": "",
    "clock": "0,-.4 0,0 .3,.2",
}
_CIRCLED = {"dot": 0.68, "ring": 0.65, "clock": 0.78}


def _path(name: str) -> QPainterPath:
    path = QPainterPath()
    if name in _CIRCLED:
        path.addEllipse(QPointF(), _CIRCLED[name], _CIRCLED[name])
    for run in filter(None, (_FILLED.get(name) or _STROKED.get(name, "")).split("|")):
        for place, point in enumerate(run.split()):
            x, y = map(float, point.split(","))
            (path.lineTo if place else path.moveTo)(x, y)
    return path


@lru_cache(maxsize=1024)
def _pixmap(name: str, rgba: int, size: int, ratio: float) -> QPixmap:
    pixmap = QPixmap(round(size * ratio), round(size * ratio))
    pixmap.fill(Qt.GlobalColor.transparent)
    colour = QColor.fromRgba(rgba)
    half = pixmap.width() / 2
    with QPainter(pixmap) as painter:
        smooth(painter).translate(half, half)
        painter.scale(half, half)
        if name in _STROKED:
            round_ends = Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
            painter.strokePath(_path(name), QPen(colour, 2.8 / size, *round_ends))
        else:
            painter.fillPath(_path(name), colour)
    pixmap.setDevicePixelRatio(ratio)
    return pixmap


def draw_glyph(painter: QPainter, name: str, x: float, y: float, colour: QColor, size: int = 12) -> None:
    """Draw the named shape, centred on a point."""
    pixmap = _pixmap(name, colour.rgba(), size, painter.device().devicePixelRatioF())
    painter.drawPixmap(round(x - size / 2), round(y - size / 2), pixmap)


def glyph_icon(name: str, colour: QColor, size: int = 14) -> QIcon:
    """The named shape as an icon that stays sharp on scaled displays."""
    icon = QIcon()
    for ratio in (1.0, 2.0, 3.0):
        icon.addPixmap(_pixmap(name, colour.rgba(), size, ratio))
    return icon


def draw_countdown(
    painter: QPainter, x: float, y: float, radius: float, share: float, colour: QColor
) -> None:
    """A ring that empties."""
    painter.setPen(QPen(colour, 1.6))
    painter.drawArc(QRectF(x - radius, y - radius, 2 * radius, 2 * radius), 90 * 16, round(360 * 16 * share))
