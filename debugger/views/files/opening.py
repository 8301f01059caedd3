"""Opens files in the window."""

from pathlib import Path

from debugger.formats.bundled import FIRST_SAMPLE, sample_path
from debugger.formats.opening import pick, read_matches
from debugger.model.ticks import nearest_tick
from debugger.views.shell import Shell


def open_path(shell: Shell, path: Path) -> None:
    """Open whatever the file holds, asking first if there are unsaved edits."""
    if shell.may_leave():
        found = read_matches(path)[0]
        shell.workspace.open(found.document, path if found.is_match_file else None, str(path))


def open_at_launch(
    shell: Shell, path: Path | None, number: int | None, at: float | None, rules: Path | None
) -> None:
    source = path or sample_path(FIRST_SAMPLE)
    found = pick(read_matches(source), number or 1, source)

    def seek() -> None:
        if at is not None:
            shell.workspace.seek(nearest_tick(at, shell.workspace.match.tick_rate))

    shell.workspace.open(found.document, path if found.is_match_file else None, str(source), seek)
