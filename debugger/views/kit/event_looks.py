"""The shape and colour of each kind of event."""

from PySide6.QtGui import QColor

from debugger.model.engine.events import Event, Kind
from debugger.model.engine.flow.events import PhaseChecked, PhaseEnded
from debugger.views.kit.theme import Theme

_LOOKS = {
    Kind.START: ("play", "green"),
    Kind.PHASE_BEGAN: ("dot", "green"),
    Kind.END: ("square", "muted"),
    Kind.TIMER_SET: ("clock", "muted"),
    Kind.TIMER_FIRED: ("clock", "text"),
    Kind.OBSERVER: ("branch", "muted"),
    Kind.LIMIT: ("warning", "red"),
    Kind.VALUE_SET: ("sliders", "orange"),
    Kind.LOOT_VALUE_SET: ("sliders", "orange"),
    Kind.ELIMINATION: ("dot", "blue"),
    Kind.ACCOLADE: ("star", "orange"),
    Kind.RELAY: ("star", "muted"),
    Kind.SCORE: ("plus", "muted"),
    Kind.AGENT: ("ring", "muted"),
    Kind.ORDER_MISSED: ("warning", "orange"),
    Kind.REQUEST: ("arrow", "muted"),
    Kind.HOST_CREATED: ("up", "orange"),
    Kind.HOST_REUSED: ("ring", "blue"),
    Kind.HOST_ORPHANED: ("warning", "red"),
    Kind.HOST_FLAGGED: ("warning", "red"),
    Kind.BORN: ("diamond", "blue"),
    Kind.CLAIMED: ("arrow", "green"),
    Kind.COLLECTED: ("check", "green"),
    Kind.EXPIRED: ("clock", "muted"),
    Kind.LOOT_DESTROYED: ("cross", "muted"),
    Kind.HOST_POOLED: ("ring", "muted"),
    Kind.HOST_TRIMMED: ("down", "pink"),
    Kind.HOST_DESTROYED: ("cross", "red"),
}


def event_look(event: Event, theme: Theme) -> tuple[str, QColor]:
    if isinstance(event, PhaseEnded):
        return ("cross", theme.red) if event.reason == "cancelled" else ("check", theme.muted)
    if isinstance(event, PhaseChecked):
        return "ring", theme.red if event.verdict == "cancelled" else theme.green
    glyph, colour = _LOOKS.get(event.kind, ("dash", "muted"))
    return glyph, getattr(theme, colour)
