"""Says when the simple order of starts changes a result, and offers stock Lyra's."""

from PySide6.QtCore import QObject

from debugger.analysis.checks.sequencing import first_difference, in_lyra_order
from debugger.model.basics.wording import clock
from debugger.views.shell import Shell

TOPIC = "sequencing"


class SequencingNotice(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell
        self._workspace = shell.workspace
        # The tick last announced, so that a dismissed notice stays away.
        self._announced: int | None = None
        self._examined: object = None
        shell.workspace.opened.connect(lambda: self._announce(None))
        shell.workspace.recording_changed.connect(self._examine)

    def _examine(self) -> None:
        workspace = self._workspace
        flow = workspace.recording.flow
        real_run = flow.origin or flow
        if real_run is self._examined:
            return
        self._examined = real_run
        # A log's order is a fact about its game, not a choice.
        has_logged_phases = workspace.document.observed is not None and workspace.document.observed.phases
        if workspace.recording.match.phases.sequencing == "lyra" or has_logged_phases:
            workspace.jobs.drop(TOPIC)
            self._announce(None)
        else:
            workspace.jobs.start(TOPIC, first_difference(workspace.recording), self._announce)

    def _announce(self, tick: int | None) -> None:
        if tick == self._announced:
            return
        self._announced = tick
        if tick is None:
            self._shell.notices.dismiss(TOPIC)
            return
        text = (
            "This match runs each start at once (Sequencing: simple). Stock Lyra makes a start wait for "
            f"the one under way, and would go otherwise from {clock(tick, self._workspace.match.tick_rate)}."
        )
        self._shell.notices.post(text, "warning", [("Use Lyra's order", self._switch)], TOPIC)

    def _switch(self) -> None:
        self._workspace.edit_match("Use Lyra's order", in_lyra_order(self._workspace.match))
