"""A line chart as SVG elements, for a page that needs no script. The page's style sheet colours it."""

import math
from collections.abc import Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from debugger.analysis.lab.scales import Scale
from debugger.model.basics.direction import left_to_right
from debugger.model.recording.tracks import Array

_WIDTH = 440
_HEIGHT = 250
_LEFT = 64
_RIGHT = _WIDTH - 16
_TOP = 36
_BOTTOM = _HEIGHT - 42
_MOST_DOTS = 30


class Marker(NamedTuple):
    """A named place on the bottom axis. `style` is a class of the style sheet."""

    x: float
    text: str
    style: str


class Chart(NamedTuple):
    title: str
    x_scale: Scale
    x: Array
    y: Array
    y_scale: Scale
    markers: Sequence[Marker]
    # The heights to shade as wanted. Either end may be infinite.
    band: tuple[float, float] | None = None


def add(parent: Element, tag: str, text: str = "", style: str = "", **attributes: float | str) -> Element:
    """A new last child. Its text and attributes are escaped when the tree is written."""
    written = {
        name: value if isinstance(value, str) else f"{value:.1f}" for name, value in attributes.items()
    }
    child = SubElement(parent, tag, written | ({"class": style} if style else {}))
    child.text = left_to_right(text)
    return child


def add_chart(parent: Element, chart: Chart) -> None:
    """Draw it at the end of `parent`."""
    svg = add(parent, "svg", viewBox=f"0 0 {_WIDTH} {_HEIGHT}", role="img")
    add(svg, "title", f"{chart.title} against {chart.x_scale.title}")
    ends = [end for end in chart.band or () if math.isfinite(end)]
    x_ticks = chart.x_scale.ticks(chart.x.min(), chart.x.max())
    y_ticks = chart.y_scale.ticks(min(0, np.nanmin(chart.y), *ends), max(0, np.nanmax(chart.y), *ends))

    def across(x: float) -> float:
        return float(np.interp(x, (x_ticks[0], x_ticks[-1]), (_LEFT, _RIGHT)))

    def up(y: float) -> float:
        return float(np.interp(y, (y_ticks[0], y_ticks[-1]), (_BOTTOM, _TOP)))

    if chart.band is not None:
        low, high = map(up, chart.band)
        add(svg, "rect", style="band", x=_LEFT, y=high, width=_RIGHT - _LEFT, height=max(1.0, low - high))
    for y in y_ticks:
        add(svg, "line", style="grid", x1=_LEFT, x2=_RIGHT, y1=up(y), y2=up(y))
        add(svg, "text", chart.y_scale.text(y), "end", x=_LEFT - 6, y=up(y) + 4)
    for x in x_ticks:
        add(svg, "text", chart.x_scale.text(x), "middle", x=across(x), y=_BOTTOM + 16)
    add(svg, "text", chart.x_scale.title, "middle", x=(_LEFT + _RIGHT) / 2, y=_HEIGHT - 6)
    points = [
        (across(x), up(y))
        for x, y in zip(chart.x.tolist(), chart.y.tolist(), strict=True)
        if not math.isnan(y)
    ]
    add(svg, "polyline", style="curve", points=" ".join(f"{x:.1f},{y:.1f}" for x, y in points))
    for x, y in points if len(points) <= _MOST_DOTS else ():
        add(svg, "circle", style="dot", cx=x, cy=y, r=2.5)
    # Texts run towards the middle, the outermost highest, so that no line crosses one.
    on_right = across(np.mean([marker.x for marker in chart.markers]).item()) > _WIDTH / 2
    for place, marker in enumerate(sorted(chart.markers, reverse=on_right)):
        x = across(marker.x)
        y = 12 + 14 * place
        add(svg, "line", style=marker.style, x1=x, x2=x, y1=y + 3, y2=_BOTTOM)
        add(svg, "text", marker.text, f"{marker.style} {'end' if on_right else ''}", x=x, y=y)
