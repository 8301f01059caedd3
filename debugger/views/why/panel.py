"""Explains the selection in sentences, with links up its causes."""

from PySide6.QtCore import QUrl

from debugger.analysis.explain import Explanation, explain
from debugger.analysis.systems.registry import describe
from debugger.model.basics.wording import clock
from debugger.model.engine.events import Event
from debugger.views.kit.panel import Panel
from debugger.views.kit.prose import Prose, paragraph
from debugger.views.kit.widgets import column, escape
from debugger.views.shell import Shell

_HINT = "Select a phase, a kill, a host or an event to see why it happened, or why it did not."
_MOST_SOURCE_CHARACTERS = 600


class WhyPanel(Panel):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self._workspace = workspace = shell.workspace
        self._causes: list[Event] = []
        self.text = Prose("Explanation")
        self.text.setMinimumSize(150, 50)
        self.text.anchorClicked.connect(self._follow)
        self.setLayout(column(self.text))
        self.setContentsMargins(3, 0, 3, 5)
        self.refresh_on(workspace.recording_changed, workspace.document_changed)
        self.refresh_on(workspace.cursor_changed, workspace.selection_changed)

    def refresh(self) -> None:
        workspace = self._workspace
        explanation = explain(workspace.recording, workspace.moment, workspace.focus)
        extras = [paragraph(line) for extra in self._shell.why_extras for line in extra(workspace.focus)]
        if explanation is None:
            self._causes = []
            description = workspace.document.notes.description
            parts = [*([paragraph(description)] if description else []), *extras, paragraph(_HINT, "muted")]
        else:
            self._causes = explanation.causes
            parts = [paragraph(explanation.headline, "headline"), *map(paragraph, explanation.sentences)]
            parts += [*extras, *self._links(), *self._source(explanation)]
        self.text.show_paragraphs(parts)

    def _links(self) -> list[str]:
        recording = self._workspace.recording
        rate = recording.match.tick_rate
        lines = (
            escape(f"{describe(recording, cause)}, at {clock(cause.tick, rate)}") for cause in self._causes
        )
        return [
            f'<p class="cause"><a href="cause:{place}">‹ {line}</a></p>' for place, line in enumerate(lines)
        ]

    def _source(self, explanation: Explanation) -> list[str]:
        root = explanation.root
        observed = self._workspace.document.observed
        if root is not None and root.line is not None and observed is not None:
            text = observed.lines.get(root.line, "")
            text = text if len(text) <= _MOST_SOURCE_CHARACTERS else text[:_MOST_SOURCE_CHARACTERS] + "…"
            return [paragraph(f"From {observed.source}, line {root.line:,}:\n{text}".rstrip(":\n"), "muted")]
        if root is not None or explanation.is_generated:
            return [paragraph(f"From {'an input' if root else 'generated traffic'}.", "muted")]
        return []

    def _follow(self, url: QUrl) -> None:
        self._workspace.go_to(self._causes[int(url.path())], inside_tick=False)
