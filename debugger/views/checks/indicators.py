"""What shows while the panels are hidden: marks on the timeline, and counts on the tab and status bar."""

import numpy as np
from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QColor, QIcon

from debugger.analysis.checks.problems.problem import verdict_line
from debugger.analysis.checks.sentences import describe_breakpoint
from debugger.model.document.checks import Severity
from debugger.model.recording.tracks import Array
from debugger.views.kit.glyphs import glyph_icon
from debugger.views.kit.theme import current_theme
from debugger.views.kit.widgets import flat_button, menu_text, tooltip
from debugger.views.shell import Shell
from debugger.workspace.checking import Checking
from debugger.workspace.timespan import Mark

# For each breakpoint or problem. More would be a solid bar; F5 still stops at every hit.
MOST_MARKS = 1_000
_WIDEST_VERDICT = 520
GLYPHS: dict[Severity, str] = {"error": "cross", "warning": "warning", "note": "ring"}


def colour_of(severity: Severity) -> QColor:
    theme = current_theme()
    return {"error": theme.red, "warning": theme.orange, "note": theme.muted}[severity]


class Indicators(QObject):
    def __init__(self, shell: Shell, checking: Checking) -> None:
        super().__init__(shell)
        self._shell = shell
        self._checking = checking
        self._button = flat_button("", lambda: shell.docks.focus_panel("problems"), "Show Problems")
        self._button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._button.setIconSize(QSize(11, 11))
        shell.window.statusBar().addPermanentWidget(self._button)
        checking.changed.connect(self._update)

    def _update(self) -> None:
        problems = self._checking.problems
        span = self._shell.workspace.span
        grave = [problem for problem in problems if problem.severity != "note"]
        self._shell.docks.docks["problems"].setWindowTitle(
            f"Problems {len(grave):,}" if grave else "Problems"
        )
        unchecked = self._checking.unchecked
        verdict = verdict_line(problems, unchecked)
        brief = self._button.fontMetrics().elidedText(verdict, Qt.TextElideMode.ElideRight, _WIDEST_VERDICT)
        self._button.setText(menu_text(brief) if self._checking.has_looked else "Checking…")
        self._button.setToolTip(tooltip(f"{verdict}\nClick to show Problems."))
        worst = grave[0].severity if grave else None
        glyph, colour = (GLYPHS[worst], colour_of(worst)) if worst else ("check", current_theme().green)
        if worst is None and unchecked:
            # A green tick would say more than is known.
            glyph = "dash"
            colour = current_theme().muted
        self._button.setIcon(glyph_icon(glyph, colour, 11) if self._checking.has_looked else QIcon())
        marks = [
            Mark(tick, problem.title, "error" if problem.severity == "error" else "warning")
            for problem in grave[:MOST_MARKS]
            for tick in _thinned(np.array([place.tick for place in problem.places]))
        ]
        span.set_marks("problems", sorted(marks, key=lambda mark: mark.tick))
        marks = [
            Mark(tick, label, "breakpoint")
            for label, ticks in (
                (describe_breakpoint(h.point), h.ticks) for h in self._checking.enabled_hits()
            )
            for tick in _thinned(ticks)
        ]
        span.set_marks("breakpoints", sorted(marks, key=lambda mark: mark.tick))


def _thinned(ticks: Array) -> list[int]:
    ticks = np.unique(ticks)
    kept: list[int] = ticks[:: 1 + (len(ticks) - 1) // MOST_MARKS].tolist() if len(ticks) else []
    return kept
