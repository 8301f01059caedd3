"""Shows what was read from a project, so that the user can pick an experience and confirm it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QSpinBox, QSplitter

from debugger.editing.bots import with_bots
from debugger.formats.unreal.reading import draft_all
from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_PLAYERS
from debugger.model.basics.wording import counted
from debugger.model.document.document import Document
from debugger.model.document.origin import Origin
from debugger.views.flow.view import FlowView
from debugger.views.kit.dialog import Dialog
from debugger.views.kit.rows import Cell, Column, RowView
from debugger.views.kit.theme import current_theme
from debugger.views.kit.widgets import column, label, row
from debugger.views.project.report import Page, caveats_html, rules_html
from debugger.views.shell import Shell
from debugger.workspace.reading import READ_JOB, start_reading

_COLUMNS = (Column("Experience", 0.9), Column("Flow", 64))
_LIST_WIDTH = 320


class DraftDialog(Dialog):
    def __init__(
        self,
        shell: Shell,
        file: Path,
        drafts: list[Document],
        wanted: str | None,
        confirmed: Callable[[Document], None],
    ) -> None:
        super().__init__(shell.window, "Open an Unreal project", (1240, 800))
        self._shell = shell
        self._file = file
        self._confirmed = confirmed
        self._drafts: list[Document] = []
        self._is_reading = False
        self.rows = RowView("Experiences", _COLUMNS, self._cells)
        self.rows.setFixedWidth(_LIST_WIDTH)
        self.rows.row_chosen.connect(self._show)
        self.rows.row_activated.connect(lambda: self.answer(self._open))
        self.players = QSpinBox(minimum=1, maximum=MAX_PLAYERS)
        self.players.setKeyboardTracking(False)
        self.players.setAccessibleName("Players")
        self.players.setValue(_origin(drafts[0]).players)
        self.players.valueChanged.connect(self._read_again)
        self.bots = QCheckBox("Add bots that fight")
        self.bots.setChecked(True)
        self.flow = FlowView()
        self.flow.empty_text = "No phase is started by a Blueprint of this experience."
        self.rules = Page("Rules and their sources")
        self.caveats = Page("What was not read or was assumed")
        texts = QSplitter(Qt.Orientation.Horizontal, childrenCollapsible=False)
        texts.addWidget(self.rules)
        texts.addWidget(self.caveats)
        texts.setSizes([560, 340])
        details = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        details.addWidget(self.flow)
        details.addWidget(texts)
        details.setSizes([230, 470])
        choices = column(self.rows, row(label("Players"), self.players, None, self.bots))
        body = row(choices, details, spacing=10)
        body.setStretch(1, 1)
        self.fill(f"A draft from {file.name}: check it against your game", [body], {"Open": self._open})
        self.finished.connect(self._stop_reading)
        self._take(drafts, wanted)
        self.rows.setFocus()

    @property
    def chosen(self) -> Document:
        return self._drafts[self.rows.selected or 0]

    def _take(self, drafts: list[Document], wanted: str | None) -> None:
        # Those whose flow runs by itself first, then those that wait for messages.
        self._drafts = sorted(drafts, key=lambda draft: (not draft.match.inputs, not draft.match.observers))
        names = [_origin(draft).experience.lower() for draft in self._drafts]
        self.rows.set_rows(
            len(drafts), names.index(wanted.lower()) if wanted and wanted.lower() in names else 0
        )
        self._set_reading(False)
        self._show()

    def _show(self) -> None:
        origin = _origin(self.chosen)
        self.flow.show_match(self.chosen.match)
        self.flow.refit()
        self.rules.show_parts([rules_html(origin)])
        self.caveats.show_parts([caveats_html(origin)])

    def _cells(self, place: int) -> list[Cell]:
        match = self._drafts[place].match
        timed = sum(phase.duration is not None for phase in match.phases.tags)
        count = len(match.inputs) + len(match.observers) + timed
        muted = current_theme().muted
        name = _origin(self._drafts[place]).experience
        return [
            Cell(name, None if count else muted),
            Cell(counted(count, "rule") if count else "none", muted),
        ]

    def _read_again(self, players: int) -> None:
        """Graphs may count the players, so they are followed again."""
        self._set_reading(True)
        start_reading(
            self._shell.workspace.jobs,
            self._file.absolute().parent,
            partial(draft_all, self._file, players),
            lambda drafts: self._take(drafts, _origin(self.chosen).experience),
            self._on_failure,
        )

    def _on_failure(self, error: InputError) -> None:
        self._set_reading(False)
        self.show_error(error)

    def _set_reading(self, is_reading: bool) -> None:
        self._is_reading = is_reading
        self.buttons["Open"].setEnabled(not is_reading)
        self.buttons["Open"].setText("Reading…" if is_reading else "Open")

    def _stop_reading(self) -> None:
        if self._is_reading:
            self._shell.workspace.jobs.drop(READ_JOB)

    def _open(self) -> None:
        if self._is_reading:
            return
        document = self.chosen
        if self.bots.isChecked():
            document = replace(document, match=with_bots(document.match))
        confirmed = self._confirmed
        self.accept()
        confirmed(document)


def _origin(draft: Document) -> Origin:
    assert draft.origin is not None
    return draft.origin
