"""The picture of the Flow page."""

from debugger.formats.bundled import resources_folder
from debugger.formats.opening import read_matches


def flow(window):
    shell = window.shell
    shell.workspace.open(read_matches(resources_folder() / "templates" / "bomb.match.json")[0].document)
    shell.docks.toggle_enlarged("flow")
    window.settle()
    shell.workspace.seek(150 * shell.workspace.match.tick_rate)
    return shell.docks.docks["flow"]


PICTURES = {"flow": flow}
