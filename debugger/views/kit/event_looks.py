"""The shape and colour of each kind of event."""

from PySide6.QtGui import QColor

from debugger.analysis.systems.registry import look_of
from debugger.model.engine.events import Event
from debugger.views.kit.theme import Theme


def event_look(event: Event, theme: Theme) -> tuple[str, QColor]:
    """The event's glyph and its colour."""
    glyph, colour = look_of(event)
    return glyph, getattr(theme, colour)
