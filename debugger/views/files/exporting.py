"""File > Export."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from debugger.analysis.reports.change_list import changes
from debugger.analysis.reports.exports import event_rows, statistic_rows, tags_of
from debugger.formats.csv_export import writing_csv
from debugger.formats.saving import write_atomically
from debugger.formats.tags.ini import format_ini
from debugger.model.basics.errors import InputError
from debugger.model.basics.tags import tag_path
from debugger.model.basics.work import Work
from debugger.model.recording.recorder import simulating
from debugger.views.files.state import state_of
from debugger.views.frame.asking import ask_where_to_save
from debugger.views.shell import Shell


def export_changes(shell: Shell) -> None:
    origin = shell.workspace.document.origin
    found = changes(shell.workspace.baseline.match, shell.workspace.match, origin)
    if not found:
        raise InputError("nothing differs from the baseline yet; tune a value first")
    table = [("property", "old", "new", "asset"), *((*change[:3], change.asset) for change in found)]
    rows = [row if origin else row[:3] for row in table]
    _export(shell, "the change list", "changes.csv", partial(writing_csv, rows))


def export_tags(shell: Shell) -> None:
    declared = known.tags if (known := state_of(shell).tags) else {}

    def writing() -> Work[bytes]:
        yield None
        paths = {tag: tag_path(tag) for tag in tags_of(shell.workspace.match)}
        return format_ini(
            (tag, declared[p].comment if p in declared else "") for tag, p in paths.items()
        ).encode()

    _export(shell, "the tags", "MatchTags.ini", writing)


def export_events(shell: Shell) -> None:
    def writing() -> Work[bytes]:
        # The window's recording may still be a preview; a finished one is shared, not run again.
        recording = yield from simulating(shell.workspace.match, shell.workspace.recording)
        return (
            yield from writing_csv(event_rows(recording), len(recording.flow.events) + len(recording.loot))
        )

    _export(shell, "the events", "events.csv", writing)


def export_statistics(shell: Shell) -> None:
    def writing() -> Work[bytes]:
        recording = yield from simulating(shell.workspace.match, shell.workspace.recording)
        return (yield from writing_csv(statistic_rows(recording)))

    _export(shell, "the statistics", "statistics.csv", writing)


def _export(shell: Shell, what: str, name: str, writing: Callable[[], Work[bytes]]) -> None:
    def saving(path: Path) -> Work[None]:
        write_atomically(path, (yield from writing()))

    def start(path: Path) -> None:
        shell.workspace.jobs.start(
            f"export {path}",
            saving(path),
            lambda _: shell.say(f"Exported {what} to {path}"),
            label=f"Exporting {what}",
            cancelled=lambda: None,
        )

    ask_where_to_save(shell, f"Export {what}", name, start)
