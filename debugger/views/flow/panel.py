"""The Flow panel: which phase can start which, and the way that this match went."""

from PySide6.QtWidgets import QScrollArea

from debugger.analysis.timeline.flow_graph import FlowGraph, Link, flow_graph, taken_links
from debugger.model.basics.errors import InputError
from debugger.model.basics.wording import counted
from debugger.model.basics.work import Work
from debugger.model.recording.recording import Recording
from debugger.views.flow.canvas import FlowCanvas
from debugger.views.kit.panel import Panel
from debugger.views.kit.widgets import column, label
from debugger.views.shell import Shell

_JOB = "flow graph"
_LEGEND = "Thick: taken so far.  Thin: taken later.  Dashed: never taken.  Right-click a phase to edit it."
_EMPTY = FlowGraph([], [], {})


class FlowPanel(Panel):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._workspace = workspace = shell.workspace
        self._drawn: object = None
        self.canvas = FlowCanvas(shell)
        area = QScrollArea(widgetResizable=True)
        area.setAccessibleName("Phase flow")
        area.setWidget(self.canvas)
        area.setFocusProxy(self.canvas)
        area.setMinimumSize(60, 40)
        legend = label(_LEGEND, "muted", wrap=True)
        layout = column(area, legend, spacing=2)
        layout.setContentsMargins(10, 0, 6, 6)
        self.setLayout(layout)
        self.refresh_on(workspace.recording_changed, workspace.cursor_changed, workspace.selection_changed)

    def refresh(self) -> None:
        recording, jobs = self._workspace.recording, self._workspace.jobs
        if (drawn := (recording.flow, recording.schedule.spellings)) != self._drawn:
            self._drawn = drawn
            if recording.schedule.spellings:
                jobs.start(_JOB, _surveying(recording), lambda found: self._show(*found), failed=self._refuse)
                jobs.hurry(_JOB, 0.01)
            else:
                jobs.drop(_JOB)
                self._say("No phases yet. Right-click here to add one.")
        self.canvas.update()

    def _refuse(self, error: InputError) -> None:
        self._say(f"Not drawn: {error.cause}. The Rules panel still lists everything.")

    def _say(self, text: str) -> None:
        self.canvas.empty_text = text
        self._show(_EMPTY, {})

    def _show(self, graph: FlowGraph, taken: dict[Link, int]) -> None:
        self.canvas.show_graph(graph, taken)
        found = list(graph.findings.values())
        counts = [
            counted(found.count("instant loop"), "phase") + " in an instant loop",
            f"{found.count('unreachable')} unreachable",
            counted(found.count("dead end"), "dead end"),
        ]
        self.set_caption(" · ".join(count for count in counts if not count.startswith("0")))


def _surveying(recording: Recording) -> Work[tuple[FlowGraph, dict[Link, int]]]:
    graph = yield from flow_graph(recording)
    return graph, (yield from taken_links(recording, graph.links))
