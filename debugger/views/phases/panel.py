"""The phase tree above the ancestor checks of the latest start."""

from PySide6.QtGui import QResizeEvent

from debugger.analysis.describe import short_tag
from debugger.analysis.systems.phases import STAYS_ACTIVE, asker_of, check_wording
from debugger.analysis.systems.registry import describe
from debugger.analysis.timeline.phase_history import PhaseHistory, preview_start
from debugger.analysis.timeline.subjects import EventSubject
from debugger.model.basics.tags import same_tag
from debugger.model.basics.ticks import nearest_tick
from debugger.model.basics.wording import clock
from debugger.model.document.observed import Observed
from debugger.model.document.shapes import fields_of
from debugger.model.engine.events import Event
from debugger.model.engine.flow.events import Ruling, StartRequested, StartWaits
from debugger.model.recording.recording import Recording
from debugger.views.kit.panel import Panel
from debugger.views.kit.rows import ROW_HEIGHT, Cell, Column, RowView
from debugger.views.kit.theme import current_theme
from debugger.views.kit.widgets import column
from debugger.views.logs.state import checking_of
from debugger.views.phases.tree import PhaseTree
from debugger.views.shell import Shell

Line = tuple[Cell, Event | None]


def _origin(recording: Recording, observed: Observed | None, start: StartRequested) -> str:
    cause = recording.cause_of(start)
    if observed is not None:
        # Imported on first use, which keeps the launch quick.
        from debugger.analysis.logs.event_lines import logged_run

        if (run := logged_run(observed, recording, start.key)) is not None:
            is_moved = cause is None and start.tick != nearest_tick(run.at, recording.match.tick_rate)
            how = "logged" if same_tag(run.tag, start.tag) and not is_moved else "edited from what was logged"
            return f"{how} on line {run.line:,}" + ", inside another start" * (run.inside is not None)
    if isinstance(cause, StartWaits):
        return f"{asker_of(recording, cause)} asked; it waited"
    return "from an input" if cause is None else describe(recording, cause)


class PhasesPanel(Panel):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._workspace = workspace = shell.workspace
        self._lines: list[Line] = []
        self.tree = PhaseTree(shell)
        self.checks = RowView("Ancestor checks", [Column("", 0.5)], lambda row: [self._lines[row][0]])
        self.checks.empty_text = "Each start's checks appear here. PageDown goes to the next phase change."
        self.checks.row_chosen.connect(self._choose)
        self.checks.setMinimumHeight(4 * ROW_HEIGHT)
        layout = column(self.tree, self.checks)
        layout.setStretch(0, 68)
        layout.setStretch(1, 32)
        self.setLayout(layout)
        self.setContentsMargins(3, 0, 3, 5)
        self.refresh_on(workspace.recording_changed, workspace.cursor_changed, workspace.selection_changed)
        self.refresh_on(self.tree.hover_changed, checking_of(shell).changed)

    def refresh(self) -> None:
        rules = self._workspace.recording.match.phases
        rule = fields_of(type(rules))["rule"].shape.words_for(rules.rule)
        self.set_caption(f"rule: {rule}{', simple order' * (rules.sequencing == 'simple')}")
        self.tree.refresh()
        lines = self._starts() if self.tree.hovered is None else self._preview(self.tree.hovered)
        if len(lines) * ROW_HEIGHT > self.checks.height():
            # Short of room, a kept phase's question and answer say enough.
            lines = [line for line in lines if line[0].text != STAYS_ACTIVE]
        event = self._workspace.focus.event
        selected = next(
            (row for row, line in enumerate(lines) if event is not None and line[1] == event), None
        )
        if lines != self._lines or selected != self.checks.selected:
            self._lines = lines
            self.checks.set_rows(len(lines), selected)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.request_refresh()

    def _starts(self) -> list[Line]:
        recording = self._workspace.recording
        moment = self._workspace.moment
        muted = current_theme().muted
        history = recording.derived(PhaseHistory)
        selected = self._workspace.focus.event
        starts = history.latest_starts(moment)
        lines = list[Line]()
        is_elsewhere = isinstance(selected, StartRequested) and selected not in starts
        for start in [selected] if is_elsewhere and isinstance(selected, StartRequested) else starts:
            cause = recording.cause_of(start)
            source = _origin(recording, self._workspace.document.observed, start)
            origin = f"{clock(start.tick, recording.match.tick_rate)} · {source}"
            lines += [(self._title(start.tag), start), (Cell(origin, muted, face="small"), cause)]
            checks = history.checks_of(start, None if is_elsewhere else moment)
            for check in checks:
                lines += [
                    (cell, check)
                    for cell in self._check(check.tag, start.tag, check.verdict, check.timed_out)
                ]
            if not history.checks_of(start):
                lines.append((Cell("No phase was active to check.", muted), None))
        for waiting in moment.flow.waiting.values():
            asked = recording.find(waiting.key, moment.flow.tick)
            lines += [
                (self._title(waiting.tag), asked),
                (Cell("waiting for the start under way", muted, face="small"), asked),
            ]
        return lines

    def _preview(self, tag: str) -> list[Line]:
        verdicts = preview_start(self._workspace.moment, tag)
        muted = current_theme().muted
        cells = [self._title(tag), Cell("preview · if it were started now", muted, face="small")]
        cells += [cell for phase, verdict in verdicts for cell in self._check(phase.tag, tag, verdict)]
        cells += [] if verdicts else [Cell("No phase is active, so none would be cancelled.", muted)]
        return [(cell, None) for cell in cells]

    def _title(self, tag: str) -> Cell:
        return Cell(f"StartPhase({short_tag(self._workspace.recording, tag)})", face="mono_bold")

    def _check(self, active: str, incoming: str, verdict: Ruling, timed_out: bool = False) -> list[Cell]:
        recording = self._workspace.recording
        theme = current_theme()
        name = short_tag(recording, active)
        question, outcome = check_wording(recording.match.phases.rule, active, incoming, verdict, name)
        glyph, colour = ("cross", theme.red) if verdict == "cancelled" else ("dot", theme.green)
        if timed_out:
            glyph = "clock"
            colour = theme.muted
            outcome = "It has timed out, and gives way."
        return [Cell(question, None, glyph, colour), Cell(outcome, theme.muted, indent=17, face="small")]

    def _choose(self, row: int) -> None:
        if (event := self._lines[row][1]) is not None:
            self._workspace.select(EventSubject(event.key))
