"""Opens the window. A double-click or a bare file name comes here without the cost of parsing options."""

from pathlib import Path

from debugger.cli import display
from debugger.formats.importing import NO_OPTIONS, ImportOptions
from debugger.model.basics.errors import InputError
from debugger.model.basics.work import collector_paused


def launch(
    file: Path | None,
    number: int | None = None,
    at: float | None = None,
    options: ImportOptions = NO_OPTIONS,
    follow: bool = False,
) -> int:
    """Run the window until it closes, and return the exit status."""
    # A game that has yet to start will make its log, but not the folder.
    if file is not None and not (file.parent if follow else file).exists():
        raise InputError("there is no such file or command; see `matchscope --help`", file=str(file))
    # Starting up makes nothing to collect. `run_window` turns the collector on once it has.
    with collector_paused():
        # Once loaded, PySide reads the source of every module imported after it; numpy has hundreds.
        import debugger.model.recording.recorder  # noqa: F401

        display.require_display()
        from debugger.views.application import run_window

        return run_window(file, number, at, options, follow)
