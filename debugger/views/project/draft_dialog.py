"""Shows what was read from a project, so that the user can pick an experience and confirm it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QCheckBox, QSpinBox, QSplitter

from debugger.analysis.flow.awaited import awaiting
from debugger.editing.bots import with_bots
from debugger.formats.unreal.reading import draft_all
from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_PLAYERS
from debugger.model.basics.tags import leaf_of
from debugger.model.basics.wording import counted, listed
from debugger.model.basics.work import finish
from debugger.model.document.document import Document
from debugger.model.document.match import Match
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
# The list's width, and the least width at which the two reports are read side by side.
_LIST_WIDTH = 320
_TWO_REPORTS_WIDTH = 1150
_MOST_NAMED = 3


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
        # By experience: what its flow waits for, or "".
        self._waits: dict[str, str] = {}
        self._is_reading = False
        self.rows = RowView("Experiences", _COLUMNS, self._cells)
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
        self.waits = label(tone="warning", wrap=True)
        self._texts = texts = QSplitter(childrenCollapsible=False)
        texts.addWidget(self.rules)
        texts.addWidget(self.caveats)
        texts.setSizes([560, 340])
        details = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        details.addWidget(self.flow)
        details.addWidget(texts)
        details.setSizes([230, 470])
        choices = column(self.rows, row(label("Players"), self.players, None, self.bots))
        reports = column(self.waits, details)
        reports.setStretch(1, 1)
        body = row(choices, reports, spacing=10)
        body.setStretch(1, 1)
        self.fill(f"A draft from {file.name}: check it against your game", [body], {"Open": self._open})
        self.finished.connect(self._stop_reading)
        self._take(drafts, wanted)
        self.rows.setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_wide = self.width() >= _TWO_REPORTS_WIDTH
        self._texts.setOrientation(Qt.Orientation.Horizontal if is_wide else Qt.Orientation.Vertical)
        self.rows.setFixedWidth(min(_LIST_WIDTH, self.width() // 3))

    @property
    def chosen(self) -> Document:
        """The draft whose row is selected."""
        return self._drafts[self.rows.selected or 0]

    def _take(self, drafts: list[Document], wanted: str | None) -> None:
        self._waits = {_origin(draft).experience: _waiting_sentence(draft.match) for draft in drafts}
        self._drafts = sorted(drafts, key=self._rank)
        names = [_origin(draft).experience.lower() for draft in self._drafts]
        self.rows.set_rows(
            len(drafts), names.index(wanted.lower()) if wanted and wanted.lower() in names else 0
        )
        self._set_reading(False)
        self._show()

    def _rank(self, draft: Document) -> tuple[bool, ...]:
        """Those that play to their end by themselves come first, then those that wait for a message."""
        return not draft.match.inputs, bool(self._waits[_origin(draft).experience]), not draft.match.observers

    def _show(self) -> None:
        origin = _origin(self.chosen)
        self.waits.setText(self._waits[origin.experience])
        self.waits.setVisible(bool(self.waits.text()))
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
            Cell(name, None if count else muted, names=[name]),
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
        self.accept()
        self._confirmed(document)


def _waiting_sentence(match: Match) -> str:
    try:
        phases, messages = finish(awaiting(match))
    except InputError:
        # The flow is too large to work out, as its drawing says.
        return ""
    if not phases:
        return ""
    return (
        f"This mode stops short of {listed(map(leaf_of, phases), _MOST_NAMED)}, "
        f"since only the game can decide {listed(messages, _MOST_NAMED)}. "
        "To go on, choose Match > At the cursor > Send a message."
    )


def _origin(draft: Document) -> Origin:
    assert draft.origin is not None
    return draft.origin
