"""Figures as they were and as they are now, as the rows of a table."""

from collections.abc import Sequence

from debugger.analysis.lab.was_now import Reading
from debugger.views.kit.rows import Cell, Column, fitted_column
from debugger.views.kit.theme import current_theme

# Kept free for a change, so that the columns stay put when a slider first moves.
_USUAL_CHANGE = "+00.0"


def reading_columns(readings: Sequence[Reading], match_name: str, titles: Sequence[str]) -> list[Column]:
    """The numbers take what they need, and the names the rest. `titles` are those of the three numbers."""
    texts = [("", "", _USUAL_CHANGE), *(reading.texts for reading in readings)]
    numbers = map(fitted_column, titles, zip(*texts, strict=True))
    # The lab beside the table may be studying other matches.
    return [Column(f"in {match_name or 'the open match'}", 0.5), *numbers]


def reading_cells(reading: Reading, is_stale: bool = False) -> list[Cell]:
    """A stale figure belongs to the previous run."""
    theme = current_theme()
    was, now, change = reading.texts
    return [
        Cell(reading.name, names=[reading.name]),
        Cell(was, theme.muted, face="mono"),
        Cell(now, theme.muted if is_stale else None, face="mono"),
        Cell("stale", theme.muted, face="small") if is_stale else Cell(change, theme.orange, face="mono"),
    ]
