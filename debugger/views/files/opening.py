"""Opens files in the window. The open match stays until another has been read and run.

Dialogs are imported on first use, which keeps the launch quick.
"""

from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from debugger.formats.bundled import resources_folder
from debugger.formats.folders import is_folder_of_matches
from debugger.formats.importers import Sniffed, patterns_of, sniff, suffixes_of
from debugger.formats.importing import NO_OPTIONS, Found, ImportOptions, imported
from debugger.formats.opening import pick, read_matches, read_rules, with_rules
from debugger.formats.unreal.reading import project_above, project_in
from debugger.model.basics.errors import InputError
from debugger.model.basics.ticks import nearest_tick
from debugger.model.document.document import Document
from debugger.model.document.what_if import has_logged_inputs, taken_as_logged
from debugger.views.files.state import IMPORT_TOPIC, PROJECT_TOPIC, state_of
from debugger.views.frame.asking import ask_for_file, ask_for_folder
from debugger.views.logs.state import state_of as log_state_of
from debugger.views.project.opening import import_accolades, open_project
from debugger.views.shell import Shell
from debugger.workspace.reading import IN_PLACE_BYTES, start_reading

# At launch there is no window to keep moving, so a worker is worth its start only for a larger file.
_IN_PLACE_BYTES_AT_LAUNCH = 5_000_000


class OpenRequest(Struct, frozen=True):
    """A file to open, and how."""

    file: Sniffed
    options: ImportOptions = NO_OPTIONS
    # Which of the file's matches, from 1. With none, the first.
    number: int | None = None
    # Where to put the cursor, in seconds.
    at: float | None = None
    # It was chosen in Matches, whose rows a notice would move from under the pointer.
    is_listed: bool = False


def ask_to_open(shell: Shell, under_open_rules: bool = False) -> None:
    """Ask for a file and open it: under its own rules, or as data under the open match's."""
    if under_open_rules:
        options = ImportOptions(shell.workspace.document)
        chosen = partial(open_path, shell, options=options)
        kinds = f"Logs and tables ({patterns_of('log', 'table')} *.txt)"
        ask_for_file(shell, "Open data under these rules", kinds, chosen)
    else:
        patterns = patterns_of("match", "project", "log", "table", "tags")
        kinds = f"Matches, projects, logs, tables and tags ({patterns} *.txt)"
        ask_for_file(shell, "Open", kinds, partial(open_path, shell))


def ask_for_tags(shell: Shell, from_project: bool) -> None:
    """Ask for a file or a project's folder, and show its tags."""
    if from_project:
        ask_for_folder(shell, "Import a project's tags", partial(_open_tags, shell))
    else:
        ask_for_file(shell, "Import tags", f"Tags ({patterns_of('tags')} *.csv)", partial(_open_tags, shell))


def ask_for_rules(shell: Shell) -> None:
    """Ask for a match file, and put the open match under its rules in one undo step."""

    def apply(path: Path) -> None:
        following = log_state_of(shell).following
        if following is not None and following.is_active:
            # Not at the top, since most launches follow no log.
            from debugger.views.logs.following import follow_under

            follow_under(shell, following, path)
            return
        workspace = shell.workspace
        ruled = imported(workspace.document, (), read_rules(path)).document
        if has_logged_inputs(workspace.document):
            ruled = taken_as_logged(ruled)
        workspace.edit(f"Apply the rules of {path.name}", replace(ruled, notes=workspace.document.notes))
        shell.say(f"The match now runs under the rules of {path.name}.")

    ask_for_file(shell, "Apply the rules of a match file", f"Match files ({patterns_of('match')})", apply)


def ask_to_check_folder(shell: Shell) -> None:
    """Ask for a folder, and list its matches under the rules that the last list had."""
    last = state_of(shell).match_list.options
    options = ImportOptions(last.rules, rulebook=last.rulebook)
    ask_for_folder(shell, "Open a folder of logs", lambda folder: list_files(shell, [folder], options))


def ask_for_list_rules(shell: Shell) -> None:
    """Ask for a match file or a project, and check the listed matches again under its rules."""
    listed = state_of(shell).match_list

    def apply(path: Path) -> None:
        list_files(shell, listed.places, with_rules(replace(listed.options, rules=None, rulebook=None), path))

    kinds = f"Match files and projects ({patterns_of('match', 'project')})"
    ask_for_file(shell, "Check against these rules", kinds, apply)


def list_files(shell: Shell, places: list[Path], options: ImportOptions = NO_OPTIONS) -> None:
    """Check every match of these folders and files, and show them in Matches. The open match stays."""
    state_of(shell).match_list.check_files(places, options)
    state_of(shell).match_list.note_shown(None)
    shell.docks.focus_panel("matches")


def open_listed(shell: Shell, path: Path, number: int) -> None:
    """Open one of the listed matches, under the list's rules."""
    listed = state_of(shell).match_list
    opening = _Opening(shell, OpenRequest(sniff(path), listed.options, number, is_listed=True))
    if listed.found:
        opening.choose(listed.found)
    else:
        opening.start()


def open_dropped(shell: Shell, paths: list[Path]) -> None:
    """Open one file, or list several. A match file or project among them gives the others its rules."""

    def run() -> None:
        rules = {path: file for path in paths if (file := _rules_in(path)) is not None}
        is_ruled = len(rules) == 1 and len(paths) > 1
        options = with_rules(NO_OPTIONS, *rules.values()) if is_ruled else NO_OPTIONS
        data = [path for path in paths if not (is_ruled and path in rules)]
        if len(data) == 1:
            open_path(shell, data[0], options)
        elif data:
            list_files(shell, data, options)

    shell.attempt(run)


def _rules_in(path: Path) -> Path | None:
    """The match file or project that is this file, or lies in this folder."""
    if path.is_dir():
        return project_in(path)
    is_data = path.suffix.lower() in suffixes_of("log")
    return path if not is_data and sniff(path).kind in ("match", "project") else None


def open_path(shell: Shell, path: Path, options: ImportOptions = NO_OPTIONS) -> None:
    """Open whatever the file holds, asking first if there are unsaved edits. Faults are shown, not raised."""
    shell.attempt(lambda: _Opening(shell, OpenRequest(sniff(project_in(path) or path), options)).start())


def open_at_launch(shell: Shell, request: OpenRequest) -> None:
    """Raises InputError for a bad file, unless it is so large that the window is shown before it is read."""
    _Opening(shell, request).start(_IN_PLACE_BYTES_AT_LAUNCH)


class _Opening:
    """One request on its way: read the file, choose one of its matches, run it and show it."""

    def __init__(self, shell: Shell, request: OpenRequest) -> None:
        self._shell = shell
        self._request = request
        self._path = request.file.path
        self._is_sample = self._path.resolve().is_relative_to(resources_folder() / "samples")
        self._number = 1 if request.number is None else request.number

    def start(self, in_place_bytes: int = IN_PLACE_BYTES) -> None:
        if is_folder_of_matches(self._path):
            list_files(self._shell, [self._path], self._request.options)
            return
        if self._request.file.kind == "tags":
            _open_tags(self._shell, self._path)
            return
        if self._request.file.kind == "project":
            open_project(self._shell, self._path, self._request.options.project, self._show_draft)
            return
        if self._request.file.kind == "accolades":
            import_accolades(self._shell, self._path)
            return
        if self._request.options.rulebook is not None:
            # However small the log, its project may be large.
            in_place_bytes = 0
        read = partial(read_matches, self._request.file, replace(self._request.options, may_ask=True))
        start_reading(self._shell.workspace.jobs, self._path, read, self.choose, self._fail, in_place_bytes)

    def choose(self, found: list[Found]) -> None:
        """Of several matches one opens, and Matches lists them all."""
        if len(found) > 1 and not self._request.is_listed:
            state_of(self._shell).match_list.check_found(self._path, found, self._request.options)
            self._shell.docks.focus_panel("matches")
        self._show(pick(found, self._number, self._path))

    def _fail(self, error: InputError) -> None:
        from debugger.formats.tables.sheet import UnclearTable

        if not isinstance(error, UnclearTable):
            raise error
        from debugger.views.files.column_dialog import ColumnDialog

        ColumnDialog(self._shell, self._request.file, error, self.choose).open()

    def _show_draft(self, draft: Document) -> None:
        self._show(Found(draft, is_match_file=False))

    def _offer_project(self) -> None:
        """A log under a project's Saved folder can be held to that project's rules."""
        request = self._request
        has_rules = request.options.rules is not None or request.options.rulebook is not None
        project = project_above(self._path) if request.file.kind == "log" and not has_rules else None
        if project is None or request.is_listed:
            return

        def reopen() -> None:
            options = with_rules(request.options, project)
            _Opening(self._shell, replace(request, options=options, number=self._number)).start()

        choice = ("Check it against the project", partial(self._shell.attempt, reopen))
        self._shell.notices.post(f"This log comes from {project.name}.", "info", [choice], PROJECT_TOPIC)

    def _show(self, chosen: Found) -> None:
        if not self._shell.may_leave():
            return
        self._shell.workspace.open(
            chosen.document,
            self._path if chosen.is_match_file and not self._is_sample else None,
            str(self._path),
            partial(self._on_shown, chosen),
            digest=chosen.digest,
            # A match file may have been saved while it could not run, and must open to be mended.
            must_run=not chosen.is_match_file,
        )

    def _on_shown(self, chosen: Found) -> None:
        workspace = self._shell.workspace
        state = state_of(self._shell)
        state.source = self._request.file
        state.match_list.note_shown((str(self._path), self._number))
        at = self._request.at
        if at is not None:
            workspace.seek(nearest_tick(at, workspace.match.tick_rate))
        if not self._is_sample:
            state.remember_recent(self._path)
        if not chosen.is_match_file:
            _announce(self._shell, chosen, seek=at is None, is_brief=self._request.is_listed)
            self._offer_project()
        elif chosen.remarks:
            self._shell.notices.post(" ".join(chosen.remarks), "warning", topic=IMPORT_TOPIC)


def _open_tags(shell: Shell, path: Path) -> None:
    from debugger.views.files.tag_dialog import open_tags

    open_tags(shell, path)


def _announce(shell: Shell, chosen: Found, seek: bool, is_brief: bool) -> None:
    """Say how the import went, and start where there is something to see."""
    workspace = shell.workspace
    observed = chosen.document.observed
    if observed is None:
        return
    if seek and workspace.match.inputs and not workspace.cursor.tick:
        workspace.seek(workspace.match.tick_of(workspace.match.inputs[0]))
    if observed.phases or observed.accolades:
        shell.docks.show_panel("log")
    if chosen.remarks and is_brief:
        shell.say(" ".join(chosen.remarks))
        return
    if chosen.remarks:
        more = len(chosen.remarks) - 1
        text = chosen.remarks[0] + (f" The summary has {more} more to say." if more else "")
        summary = ("Import summary", partial(shell.actions.trigger, "log.summary"))
        shell.notices.post(text, "warning", [summary], IMPORT_TOPIC)
    shell.say(" ".join(observed.summary[:2]))
