"""The log's lines, what it says beside what the rules give, and how the import went."""

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from debugger.analysis.logs.rows import LogRow, comparing
from debugger.analysis.timeline.subjects import EventSubject
from debugger.model.basics.direction import left_to_right
from debugger.model.basics.wording import counted
from debugger.views.kit.panel import Panel
from debugger.views.kit.rows import Cell, Column, RowView, time_cell
from debugger.views.kit.theme import current_theme
from debugger.views.kit.widgets import column, flat_button, flat_choice, label, set_tone, tooltip
from debugger.views.logs.raw_lines import RawLines
from debugger.views.logs.state import checking_of
from debugger.views.shell import Shell
from debugger.workspace.jobs import SLICE_SECONDS

_ALL_LINES = "all lines"
_KEPT_LINES = "lines that matter"
_SIDE_BY_SIDE = "side by side"
_DIFFERENCES = "differences"
_SUMMARY = "import summary"
_VIEWS = (_ALL_LINES, _KEPT_LINES, _SIDE_BY_SIDE, _DIFFERENCES, _SUMMARY)
_COLUMNS = (
    Column("Line", 52, "right"),
    Column("Time", 76, "right"),
    Column("The game logged", 0.5),
    Column("The rules give", 0.5),
    Column("", 84),
)
# Each verdict's word, glyph and theme colour.
_LOOKS = {
    "agrees": ("same", "check", "green"),
    "error": ("disagrees", "cross", "red"),
    "warning": ("hitch?", "warning", "orange"),
    "conflict": ("conflict", "warning", "red"),
    "tuned": ("changed", "sliders", "blue"),
    "logged": ("as logged", "dash", "muted"),
}
_NO_LOG = "Open a game's log (Ctrl+O), or follow a running one (Ctrl+L), to set it against the rules."
_JOB = "log rows"


class LogPanel(Panel):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self._workspace = workspace = shell.workspace
        self._all: list[LogRow] = []
        self._shown: list[LogRow] = []
        self._asked: tuple[object, object] = None, None
        self._summarised: object = None
        self._wants_first = False
        # The line of the row that the user chose last: rows may share an event, or have none.
        self._chosen = 0
        self.view = flat_choice("What to show of the log", _VIEWS, lambda _: self.request_refresh())
        self.first = flat_button("First difference", lambda: shell.actions.trigger("log.first_difference"))
        self.filter = QLineEdit(placeholderText="Filter lines", clearButtonEnabled=True)
        self.filter.setAccessibleName("Filter lines")
        self.filter.setToolTip(
            tooltip("Words between commas. A minus in front leaves lines out: error, -LogNet")
        )
        self.filter.setFixedSize(150, 20)
        self.header_widgets = [self.filter, self.first, self.view]
        self.lines = RawLines(shell)
        self.rows = RowView("The log against the rules", _COLUMNS, self._cells)
        self.rows.row_chosen.connect(self._choose)
        self.rows.menu_requested.connect(self._pop_up)
        self.summary = QPlainTextEdit(readOnly=True, tabChangesFocus=True, placeholderText=_NO_LOG)
        self.summary.setAccessibleName("Import summary")
        self.summary.setMinimumHeight(40)
        self.note = label(wrap=True)
        self.note.setContentsMargins(8, 0, 8, 2)
        self.setLayout(column(self.lines, self.rows, self.summary, self.note, spacing=4))
        self.setContentsMargins(3, 0, 3, 5)
        self.refresh_on(workspace.recording_changed, workspace.document_changed, workspace.selection_changed)
        self.refresh_on(self.filter.textChanged, self.lines.changed, checking_of(shell).changed)
        workspace.cursor_changed.connect(self._follow_cursor)
        workspace.opened.connect(self._start_afresh)
        self._start_afresh()

    @property
    def _shows_lines(self) -> bool:
        return self.view.currentText() in (_ALL_LINES, _KEPT_LINES)

    def _start_afresh(self) -> None:
        observed = self._workspace.document.observed
        self.view.setCurrentText(_ALL_LINES if observed and observed.is_log else _SIDE_BY_SIDE)
        self.filter.clear()

    def _follow_cursor(self) -> None:
        if self._shows_lines:
            self.request_refresh()

    def refresh(self) -> None:
        workspace = self._workspace
        observed = workspace.document.observed
        if observed is not self._summarised:
            self._summarised = observed
            lines = [observed.source, *observed.report] if observed else []
            self.summary.setPlainText(left_to_right("\n".join(lines)))
        is_compared = observed is self._asked[0] and workspace.recording.flow is self._asked[1]
        if is_compared or self._shows_lines:
            self._show()
            return
        self._asked = observed, workspace.recording.flow
        if observed is None:
            workspace.jobs.drop(_JOB)
            self._take([])
        else:
            workspace.jobs.start(_JOB, comparing(observed, workspace.recording.ruled), self._take)
            workspace.jobs.hurry(_JOB, SLICE_SECONDS)

    def show_summary(self) -> None:
        """Turn to how the import went."""
        self.show_view(_SUMMARY)

    def show_view(self, name: str) -> None:
        self.view.setCurrentText(name)
        self.refresh()

    def go_to_first_difference(self) -> None:
        self.show_view(_DIFFERENCES if self.view.currentText() == _DIFFERENCES else _SIDE_BY_SIDE)
        self._wants_first = _JOB in self._workspace.jobs.running
        if self._wants_first:
            return
        if (first := self._first_difference()) is None:
            self._shell.say("The log and the rules agree.")
            return
        self._choose(self._shown.index(first))
        self.rows.reveal(self._shown.index(first), 2)

    def _first_difference(self) -> LogRow | None:
        """The game's own faults come before what tuning has changed."""
        differing = (row for row in self._all if row.differs)
        return min(differing, key=lambda row: (row.verdict == "tuned", row.line), default=None)

    def _take(self, rows: list[LogRow]) -> None:
        self._all = rows
        self._show()
        if self._wants_first:
            self._wants_first = False
            self.go_to_first_difference()

    def _show(self) -> None:
        view = self.view.currentText()
        self.lines.setVisible(self._shows_lines)
        self.filter.setVisible(self._shows_lines)
        self.rows.setVisible(view in (_SIDE_BY_SIDE, _DIFFERENCES))
        self.first.setVisible(view in (_SIDE_BY_SIDE, _DIFFERENCES))
        self.summary.setVisible(view == _SUMMARY)
        if self._shows_lines:
            self._show_lines()
        else:
            self._show_comparison()

    def _show_lines(self) -> None:
        observed = self._workspace.document.observed
        self.note.hide()
        if observed is None:
            self.lines.empty_text = _NO_LOG
            self.set_caption("")
            return
        only_kept = self.view.currentText() == _KEPT_LINES
        self.lines.empty_text = "No line passes the filter." if self.filter.text() else "No lines were kept."
        self.lines.show_lines(observed, self.filter.text(), only_kept)
        caveat = "" if only_kept or self.lines.has_file else "kept lines only: the file is not at hand"
        facts = (
            caveat,
            observed.source,
            observed.experience,
            observed.started_at.partition(".")[0],
            observed.build,
        )
        self.set_caption(" · ".join(filter(None, facts)))

    def _show_comparison(self) -> None:
        view = self.view.currentText()
        observed = self._workspace.document.observed
        event = self._workspace.focus.event
        self._shown = [row for row in self._all if row.differs] if view == _DIFFERENCES else self._all
        places = [p for p, row in enumerate(self._shown) if row.event == (event and event.key)]
        chosen = (place for place in places if self._shown[place].line == self._chosen)
        selected = next(chosen, places[0] if places and event else None)
        self.rows.empty_text = (
            _NO_LOG
            if observed is None
            else "The log and the rules agree."
            if self._all
            else f"{observed.source} has no phases or accolades to compare; see the import summary."
        )
        self.rows.set_rows(len(self._shown), selected)
        self.first.setEnabled(any(row.differs for row in self._all))
        self._tell(self._first_difference() if selected is None else self._shown[selected])
        self.set_caption(" · ".join(filter(None, [self._tally(), observed.source if observed else None])))

    def _tell(self, row: LogRow | None) -> None:
        observed = self._workspace.document.observed
        fits = [text for text in observed.report if "accolades fit" in text] if observed else []
        note = row.note if row and row.note else " ".join(fits)
        self.note.setText(note)
        set_tone(
            self.note, "muted" if row is None or row.verdict in ("agrees", "logged", "tuned") else "warning"
        )
        self.note.setVisible(bool(note) and self.view.currentText() != _SUMMARY)

    def _tally(self) -> str:
        verdicts = [row.verdict for row in self._all]
        nouns = {"error": "disagreement", "conflict": "conflict", "warning": "close call", "tuned": "change"}
        counts = [
            counted(verdicts.count(verdict), noun) for verdict, noun in nouns.items() if verdict in verdicts
        ]
        return ", ".join(counts) or ("all agree" if "agrees" in verdicts else "")

    def _cells(self, place: int) -> list[Cell]:
        row = self._shown[place]
        theme = current_theme()
        word, glyph, colour_name = _LOOKS[row.verdict]
        colour = getattr(theme, colour_name)
        return [
            Cell(f"{row.line:,}", theme.muted, face="mono"),
            time_cell(row.tick, self._workspace.recording.match.tick_rate),
            Cell(row.logged),
            Cell(row.model, colour if row.differs else theme.muted),
            Cell(word, colour if row.differs else theme.muted, glyph, colour),
        ]

    def _choose(self, place: int) -> None:
        row = self._shown[place]
        workspace = self._workspace
        self._shell.playback.pause()
        workspace.seek(row.tick)
        self._chosen = row.line
        workspace.select(None if row.event is None else EventSubject(row.event))
        self._show()

    def _pop_up(self, place: int, at: QPoint) -> None:
        row = self._shown[place]
        self._shell.pop_up("events", None if row.event is None else EventSubject(row.event), at, row.tick)
