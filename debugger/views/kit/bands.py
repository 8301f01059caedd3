"""Runs of phases as coloured bands along a time axis."""

from bisect import bisect_left
from collections.abc import Iterator
from operator import attrgetter

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from debugger.analysis.timeline.phase_history import Band, PhaseHistory
from debugger.model.basics.tags import leaf_of, same_tag
from debugger.model.recording.recording import Recording
from debugger.views.kit.glyphs import draw_glyph
from debugger.views.kit.painting import NO_PEN, draw_box, draw_text, text_width
from debugger.views.kit.theme import Theme, mix
from debugger.views.kit.time_axis import TimeAxis
from debugger.workspace.phase_colours import PhaseColours

_end = attrgetter("end")
_INSTANT_PIXELS = 9


def band_boxes(
    recording: Recording, axis: TimeAxis, rows: list[tuple[float, float]]
) -> Iterator[tuple[QRectF, Band]]:
    """The visible bands, at most one a pixel, in rows given as top and height. Instant runs come last."""
    history = recording.derived(PhaseHistory)
    for bands, (top, height) in zip(history.rows, rows, strict=False):
        place = bisect_left(bands, axis.start, key=_end)
        while place < len(bands) and (band := bands[place]).start <= axis.end:
            left = axis.clamped_x(band.start)
            right = axis.clamped_x(band.end)
            yield QRectF(left, top, max(2.0, right - left - 1), height), band
            place = max(place + 1, bisect_left(bands, band.end + 2 / axis.scale, key=_end))
    first = bisect_left(history.instants, axis.start, key=_instant_tick)
    while first < len(history.instants) and (tick := _instant_tick(history.instants[first])) <= axis.end:
        beyond = bisect_left(history.instants, tick + _INSTANT_PIXELS / axis.scale, key=_instant_tick)
        for nudge, (row, band) in enumerate(history.instants[first : min(beyond, first + 3)]):
            top, height = rows[min(row, len(rows) - 1)]
            yield QRectF(axis.x(tick) - 5 + nudge * 7, top, 10, height), band
        first = beyond


def _instant_tick(instant: tuple[int, Band]) -> int:
    return instant[1].start


def draw_bands(
    painter: QPainter,
    recording: Recording,
    axis: TimeAxis,
    rows: list[tuple[float, float]],
    theme: Theme,
    selected: str | None,
    colours: PhaseColours,
) -> None:
    """Draw the runs that the axis shows, in rows given as top and height."""
    inks = (theme.blue, theme.green, theme.pink, theme.orange, theme.red)
    for box, band in band_boxes(recording, axis, rows):
        colour = inks[colours.number_of(band.tag, recording)]
        middle = box.center()
        if band.start == band.end and band.ended is not None:
            draw_glyph(painter, "diamond", middle.x(), middle.y(), theme.panel, 15)
            draw_glyph(painter, "diamond", middle.x(), middle.y(), colour, 11)
            continue
        is_selected = selected is not None and same_tag(band.tag, selected)
        draw_box(painter, box, mix(colour, theme.panel, 0.36), theme.text if is_selected else NO_PEN, 3)
        name = leaf_of(band.tag)
        room = box.width() - 10
        if box.height() >= 12 and room >= min(34, text_width(name, "small")):
            draw_text(painter, box.left() + 7, middle.y(), name, theme.text, "small", room=room)
    if (ghost := recording.differing_ghost) is not None:
        _draw_ghosts(painter, recording, ghost, axis, rows, theme)


def _run_ends(recording: Recording) -> dict[int, int]:
    history = recording.derived(PhaseHistory)
    bands = [*(band for row in history.rows for band in row), *(band for _, band in history.instants)]
    return {band.began.run: band.end for band in bands}


def _draw_ghosts(
    painter: QPainter,
    recording: Recording,
    ghost: Recording,
    axis: TimeAxis,
    rows: list[tuple[float, float]],
    theme: Theme,
) -> None:
    """A dashed outline of each run as the rules would have it, where the log has it end at another time."""
    ends = ghost.derived(_run_ends)
    for box, band in band_boxes(recording, axis, rows):
        end = ends.get(band.began.run, band.end)
        if end != band.end and end >= axis.start:
            outline = QRectF(box.left(), box.top() + 0.5, axis.clamped_x(end) - box.left(), box.height() - 1)
            draw_box(painter, outline, None, QPen(theme.text, 1, Qt.PenStyle.DashLine), 3)
