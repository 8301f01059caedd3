"""The Flow panel: which phase can start which, the way that this match went, and an editor for both."""

from functools import partial

from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QSizePolicy

from debugger.analysis.flow.graph import FlowGraph, is_tag, title_of
from debugger.analysis.flow.links import INPUTS, Link
from debugger.analysis.flow.mermaid import mermaid_text
from debugger.analysis.flow.taken import Taken, taken_links
from debugger.model.basics.errors import InputError
from debugger.model.basics.wording import counted
from debugger.model.document.match import Match
from debugger.views.flow.canvas import FlowCanvas
from debugger.views.flow.diagram import Diagrams, drawing_up
from debugger.views.flow.drawing import Lighting, picture_of, svg_of
from debugger.views.kit.painting import font
from debugger.views.kit.panel import Panel, TextForm
from debugger.views.kit.widgets import column, flat_button, label
from debugger.views.shell import Shell

_DRAWING = "flow graph"
_TRACING = "flow taken"
_WAIT_SECONDS = 0.02
_EMPTY = "No phases yet. Double-click here, or press Insert, to add one."
_LEGEND = (
    "Drag from a phase to connect it.   Thick: taken so far.   Thin: taken later.   Dashed: never taken."
)


class FlowPanel(Panel):
    # It draws the document, and lights the arrows only from a run of that document.
    shows_recording = False

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self.canvas = canvas = FlowCanvas(shell)
        self.hint = label(_LEGEND, "muted")
        self.hint.setFont(font("small"))
        self.hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._workspace = workspace = shell.workspace
        self._drawn: object = None
        self._traced: object = None
        self._is_new = True
        self._details = flat_button("Details", self._switch_details, "Show named observers' conditions", True)
        self.header_widgets = [
            flat_button("Add phase", partial(shell.actions.trigger, "phase.add"), "Add a phase (Insert)"),
            self._details,
            flat_button("Fit", canvas.show_all, "Show the whole flow (F)"),
        ]
        self.text_forms = [
            TextForm("SVG", "svg", lambda: svg_of(self._current().full, self._shared_lighting())),
            TextForm("Mermaid text", "mmd", lambda: mermaid_text(self._current().full.graph)),
        ]
        layout = column(canvas, self.hint, spacing=2)
        layout.setContentsMargins(10, 0, 6, 6)
        self.setLayout(layout)
        canvas.needs_current.connect(self._catch_up)
        canvas.state_changed.connect(self._show_hint)
        canvas.arranged.connect(self._show_buttons)
        shell.docks.layout_changed.connect(canvas.refit)
        shell.docks.enlarged_changed.connect(canvas.refit)
        workspace.opened.connect(self._start_afresh)
        self.refresh_on(workspace.document_changed, workspace.recording_changed, workspace.cursor_changed)

    def refresh(self) -> None:
        match = self._workspace.match
        jobs = self._workspace.jobs
        if (drawn := _all_that_is_drawn(match)) != self._drawn:
            self._drawn = drawn
            jobs.drop(_TRACING)
            jobs.start(_DRAWING, drawing_up(match), self._show, failed=self._refuse)
            jobs.hurry(_DRAWING, _WAIT_SECONDS)
        self._light()

    def picture(self) -> QPixmap:
        return picture_of(self._current().full, self._shared_lighting())

    def _start_afresh(self) -> None:
        self._is_new = True
        self._drawn = None

    def _show(self, diagrams: Diagrams) -> None:
        canvas = self.canvas
        canvas.empty_text = _EMPTY
        canvas.taken = self._traced = None
        canvas.show_diagrams(diagrams)
        if self._is_new and canvas.diagram is not None:
            self._is_new = False
            canvas.show_details(None)
            canvas.refit()
            canvas.reveal(INPUTS)
        elif canvas.selected is not None:
            canvas.reveal(canvas.selected)
        self.set_caption(_caption(diagrams.full.graph))
        self._show_hint()
        self._light()

    def _refuse(self, error: InputError) -> None:
        self.canvas.refuse(error)
        self.canvas.empty_text += " The Rules panel still lists everything."
        self.set_caption("")

    def _light(self) -> None:
        """Show the run, if it is a run of what is drawn."""
        canvas = self.canvas
        workspace = self._workspace
        recording = workspace.recording
        if canvas.diagram is None or _DRAWING in workspace.jobs.running:
            return
        if _all_that_is_drawn(recording.match) != self._drawn or workspace.refusal is not None:
            canvas.taken = self._traced = None
            canvas.active = frozenset()
        else:
            self._follow(frozenset(run.tag for run in workspace.moment.flow.active.values()))
            if self._traced is not recording.flow:
                self._traced = recording.flow
                workspace.jobs.start(
                    _TRACING, taken_links(recording, canvas.diagram.graph.links), self._show_taken
                )
                workspace.jobs.hurry(_TRACING, _WAIT_SECONDS)
        canvas.update()

    def _follow(self, active: frozenset[str]) -> None:
        """Keep the phase that has just started in sight, unless the user is at work on another."""
        canvas = self.canvas
        started = sorted(active - canvas.active, key=len)
        canvas.active = active
        if started and canvas.selected is None and canvas.diagram and started[-1] in canvas.diagram.nodes:
            canvas.reveal(started[-1])

    def _show_taken(self, taken: Taken) -> None:
        self.canvas.taken = taken
        self.canvas.update()

    def _catch_up(self) -> None:
        self.refresh_if_needed()
        self._workspace.jobs.finish(_DRAWING)

    def _current(self) -> Diagrams:
        self._catch_up()
        if self.canvas.diagrams is None:
            raise InputError("Flow has nothing drawn to share")
        return self.canvas.diagrams

    def _shared_lighting(self) -> Lighting:
        return Lighting(self.canvas.taken, self._workspace.cursor.tick, self.canvas.active)

    def _switch_details(self) -> None:
        self.canvas.show_details(self._details.isChecked())

    def _show_buttons(self) -> None:
        diagrams = self.canvas.diagrams
        has_choice = diagrams is not None and diagrams.brief is not diagrams.full
        self._details.setEnabled(has_choice)
        self._details.setChecked(diagrams is not None and has_choice and self.canvas.diagram is diagrams.full)

    def _show_hint(self) -> None:
        text = _hint(self.canvas)
        if text != self.hint.text():
            self.hint.setText(text)
            self.canvas.setAccessibleDescription(text)


def _all_that_is_drawn(match: Match) -> object:
    """A tuning slider changes none of these, so it costs no new layout."""
    starters = (match.phases, match.observers, match.inputs, match.counters, match.chains.tags, match.streaks)
    naming_phases = (match.chains.during, match.scoring, match.lives.respawn_on, match.traffic)
    return starters, naming_phases, match.tick_rate


def _caption(graph: FlowGraph) -> str:
    found = list(graph.findings.values())
    parts = {
        f"{counted(found.count('instant loop'), 'phase')} in an instant loop": "instant loop",
        "never ends": "endless",
        f"{found.count('unreachable')} unreachable": "unreachable",
    }
    return " · ".join(text for text, finding in parts.items() if finding in found)


def _hint(canvas: FlowCanvas) -> str:
    """What the user can do now."""
    wire = canvas.wire
    item = canvas.selected
    if wire is not None and wire.end is not None:
        return "Drop it on a phase, or on free space to add one.   Esc cancels."
    if wire is not None:
        ends = f"From {title_of(wire.source)} to {title_of(wire.target or '')}"
        return f"{ends}:   Up and Down choose.   Enter connects.   Esc cancels."
    if isinstance(item, Link):
        return f"From {title_of(item.source)} to {title_of(item.target)}:   Enter edits.   Delete removes."
    if item is None:
        return _LEGEND
    keys = "   Enter sets its timer.   F2 renames.   Delete removes." if is_tag(item) else ""
    return f"{title_of(item)}:   Drag from it, or press C, to connect it.{keys}"
