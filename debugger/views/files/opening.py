"""Opens files in the window. The open match stays until another has been read and run."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from debugger.formats.bundled import FIRST_SAMPLE, resources_folder, sample_path
from debugger.formats.importing import NO_OPTIONS, Found, ImportOptions, imported
from debugger.formats.kinds import FileKind, kind_of
from debugger.formats.opening import pick, read_rules, reading
from debugger.formats.tables.columns import UnknownColumns
from debugger.formats.text import naming_file
from debugger.model.basics.errors import InputError
from debugger.model.basics.ticks import nearest_tick
from debugger.views.files.state import IMPORT_TOPIC, state_of
from debugger.views.frame.asking import ask_for_file, ask_for_folder
from debugger.views.shell import Shell

READ_JOB = "read"
_AT_ONCE_SECONDS = 0.05
# A file that fails within this time of launch ends the command with its message, and shows no window.
_LAUNCH_SECONDS = 1.0
_DATA = "*.log *.txt *.csv *.tsv"


def ask_to_open(shell: Shell, under_open_rules: bool = False) -> None:
    if under_open_rules:
        options = ImportOptions(shell.workspace.document)
        chosen = partial(open_path, shell, options=options)
        ask_for_file(shell, "Open data under these rules", f"Logs and tables ({_DATA})", chosen)
    else:
        kinds = f"Matches, logs, tables and tags (*.json {_DATA} *.ini *.cpp)"
        ask_for_file(shell, "Open", kinds, partial(open_path, shell))


def ask_for_tags(shell: Shell, from_project: bool) -> None:
    if from_project:
        ask_for_folder(shell, "Import a project's tags", partial(_open_tags, shell))
    else:
        ask_for_file(shell, "Import tags", "Tags (*.ini *.csv *.cpp *.h)", partial(_open_tags, shell))


def ask_for_rules(shell: Shell) -> None:
    def apply(path: Path) -> None:
        workspace = shell.workspace
        ruled = imported(workspace.document, (), read_rules(path)).document
        workspace.edit(f"Apply the rules of {path.name}", replace(ruled, notes=workspace.document.notes))
        shell.say(f"The match now runs under the rules of {path.name}.")

    ask_for_file(shell, "Apply the rules of a match file", "Match files (*.json)", apply)


def ask_for_other_match(shell: Shell) -> None:
    state = state_of(shell)
    _choose(shell, state.source, None, None, state.matches)


def open_dropped(shell: Shell, paths: list[Path]) -> None:
    """A match file dropped together with a log or table gives it its rules."""

    def run() -> None:
        kinds = {_kind(path): path for path in paths[:2]}
        data = kinds.get("log") or kinds.get("table")
        if len(paths) == 2 and "match" in kinds and data is not None:
            open_path(shell, data, ImportOptions(read_rules(kinds["match"])))
        elif len(paths) > 1:
            raise InputError("drop one file, or a log or table together with the match file of its rules")
        elif paths:
            open_path(shell, paths[0])

    shell.attempt(run)


def open_path(
    shell: Shell,
    path: Path,
    options: ImportOptions = NO_OPTIONS,
    number: int | None = None,
    at: float | None = None,
) -> None:
    """Open whatever the file holds, asking first if there are unsaved edits. Faults are shown, not raised."""
    shell.attempt(partial(_read, shell, path, options, number, at, shell.refuse, _AT_ONCE_SECONDS))


def open_at_launch(
    shell: Shell,
    path: Path | None,
    number: int | None,
    at: float | None,
    options: ImportOptions = NO_OPTIONS,
    follow: bool = False,
) -> None:
    if follow and path is not None:
        from debugger.views.logs.following import follow_path

        follow_path(shell, path, options)
        return
    early: list[InputError] | None = []

    def refuse(error: InputError) -> None:
        if early is None:
            shell.refuse(error)
        else:
            early.append(error)

    _read(shell, path or sample_path(FIRST_SAMPLE), options, number, at, refuse, _LAUNCH_SECONDS)
    if early:
        raise early[0]
    early = None


def _kind(path: Path) -> FileKind:
    with naming_file(path):
        return kind_of(path)


def _read(
    shell: Shell,
    path: Path,
    options: ImportOptions,
    number: int | None,
    at: float | None,
    refuse: Callable[[InputError], None],
    seconds: float,
) -> None:
    def failed(error: InputError) -> None:
        if isinstance(error, UnknownColumns):
            from debugger.views.files.column_dialog import ColumnDialog

            ColumnDialog(shell, path, error, options, partial(_choose, shell, path, number, at)).open()
        else:
            refuse(error)

    def done(found: list[Found]) -> None:
        try:
            _choose(shell, path, number, at, found)
        except InputError as error:
            refuse(error)

    if _kind(path) == "tags":
        _open_tags(shell, path)
        return
    jobs, label = shell.workspace.jobs, f"Reading {path.name}"
    jobs.start(READ_JOB, reading(path, options), done, label=label, failed=failed, cancelled=lambda: None)
    jobs.hurry(READ_JOB, seconds)


def _open_tags(shell: Shell, path: Path) -> None:
    from debugger.views.files.tag_dialog import open_tags

    open_tags(shell, path, READ_JOB)


def _choose(shell: Shell, path: Path, number: int | None, at: float | None, found: list[Found]) -> None:
    if number is None and len(found) > 1:
        from debugger.views.files.match_picker import MatchPicker

        MatchPicker(shell, path, found, partial(_show, shell, path, at, found)).open()
    else:
        _show(shell, path, at, found, pick(found, 1 if number is None else number, path))


def _show(shell: Shell, path: Path, at: float | None, found: list[Found], chosen: Found) -> None:
    workspace, state = shell.workspace, state_of(shell)
    is_sample = path.resolve().parent == resources_folder() / "samples"

    def shown() -> None:
        state.source, state.matches = path, found
        if at is not None:
            workspace.seek(nearest_tick(at, workspace.match.tick_rate))
        if not is_sample:
            state.remember_recent(path)
        if not chosen.is_match_file:
            _announce(shell, chosen, seek=at is None)

    if shell.may_leave():
        workspace.open(
            chosen.document, path if chosen.is_match_file and not is_sample else None, str(path), shown
        )


def _announce(shell: Shell, chosen: Found, seek: bool) -> None:
    """Say how the import went, and start where there is something to see."""
    workspace, observed = shell.workspace, chosen.document.observed
    if observed is None:
        return
    if seek and workspace.match.inputs and not workspace.cursor.tick:
        workspace.seek(workspace.match.tick_of(workspace.match.inputs[0]))
    if observed.phases or observed.accolades:
        shell.docks.show_panel("log")
    if chosen.remarks:
        more = len(chosen.remarks) - 1
        text = chosen.remarks[0] + (f" The summary has {more} more to say." if more else "")
        summary = ("Import summary", partial(shell.actions.trigger, "log.summary"))
        shell.notices.post(text, "warning", [summary], IMPORT_TOPIC)
    shell.say(" ".join(observed.summary[:2]))
