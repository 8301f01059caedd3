"""Asks which of a file's matches to open."""

from collections.abc import Callable
from pathlib import Path

from debugger.formats.importing import Found
from debugger.model.basics.tags import leaf_of
from debugger.model.basics.wording import short_clock
from debugger.model.document.inputs import AgentChange, Elimination
from debugger.views.kit.dialog import Dialog
from debugger.views.kit.rows import Cell, Column, RowView
from debugger.views.kit.theme import current_theme
from debugger.views.shell import Shell

_COLUMNS = (
    Column("#", 34, "right"),
    Column("Match", 0.4),
    Column("Line", 64, "right"),
    Column("Length", 60, "right"),
    Column("Deaths", 66, "right"),
    Column("Phases", 0.6),
)
_MOST_PHASES = 8


class MatchPicker(Dialog):
    def __init__(
        self, shell: Shell, path: Path, found: list[Found], chosen: Callable[[Found], object]
    ) -> None:
        super().__init__(shell.window, "Choose a match", (720, 340))
        self._path = path
        self._found = found
        self._chosen = chosen
        self._texts: dict[int, list[str]] = {}
        self.rows = RowView("Matches", _COLUMNS, self._cells)
        self.rows.set_rows(len(found), 0)
        self.rows.row_activated.connect(self._open)
        self.fill(f"{path.name} holds {len(found):,} matches", [self.rows], {"Open": self._open})
        self.rows.setFocus()

    def _open(self) -> None:
        found, chosen = self._found[self.rows.selected or 0], self._chosen
        self.accept()
        chosen(found)

    def _cells(self, row: int) -> list[Cell]:
        if row not in self._texts:
            self._texts[row] = [str(row + 1), *self._describe(self._found[row])]
        muted = current_theme().muted
        return [Cell(text, muted if place in (0, 2) else None) for place, text in enumerate(self._texts[row])]

    def _describe(self, found: Found) -> list[str]:
        match, observed = found.document.match, found.document.observed
        length = match.duration or max((written.at or 0 for written in match.inputs), default=0)
        deaths = sum(
            isinstance(i, Elimination) or (isinstance(i, AgentChange) and i.state == "Dying")
            for i in match.inputs
        )
        phases = [leaf_of(phase.tag) for phase in observed.phases[:_MOST_PHASES]] if observed else []
        line = min(observed.lines, default=1) if observed else 1
        name = match.name.removesuffix(f" ({self._path.name})")
        return [name, f"{line:,}", short_clock(length), f"{deaths:,}", " → ".join(phases) or "none"]
