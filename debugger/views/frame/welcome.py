"""What a newcomer is told on the first launch: how to step, and how to open their own game."""

from functools import partial

from debugger.formats.bundled import FIRST_SAMPLE, sample_path
from debugger.views.shell import Shell

OPEN_YOUR_OWN = "Open your project or log…"
_TOPIC = "welcome"
_TEXT = "This is a sample match. Left and Right step, PageUp and PageDown go to a phase change, Space plays."


def welcome(shell: Shell) -> None:
    """Greet a window that opens on the sample, once for each user. Opening anything else ends it."""
    if shell.settings.value("welcomed", False, bool):
        return
    shell.settings.setValue("welcomed", True)
    actions = {OPEN_YOUR_OWN: "file.open", "All keys": "help.shortcuts", "Manual": "help.manual"}
    choices = [(text, partial(shell.actions.trigger, name)) for text, name in actions.items()]
    shell.notices.post(_TEXT, "info", choices, _TOPIC)
    shell.workspace.opened.connect(partial(_leave_with_the_sample, shell))


def _leave_with_the_sample(shell: Shell) -> None:
    if shell.workspace.source != str(sample_path(FIRST_SAMPLE)):
        shell.notices.dismiss(_TOPIC)
