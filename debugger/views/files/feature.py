"""The File menu's ways in and out, the Log panel and the Unreal panel."""

from functools import partial

from debugger.formats.bundled import resources_folder
from debugger.views.files import opening
from debugger.views.files.saving import Saving
from debugger.views.files.starting import RecentFiles, RecoveryOffers, add_new_actions
from debugger.views.files.state import FilesState
from debugger.views.files.why_lines import why_lines
from debugger.views.frame.actions import Action
from debugger.views.frame.docks import PanelSpec
from debugger.views.kit.late import late
from debugger.views.shell import Shell
from debugger.workspace.disk import DiskFile

_SAMPLE_KINDS = {".json": ("", 10), ".log": (" (log)", 20), ".csv": (" (table)", 20), ".ini": (" (tags)", 20)}


def install(shell: Shell) -> None:
    state, workspace = FilesState(shell), shell.workspace

    def has_log() -> bool:
        return workspace.document.observed is not None

    shell.docks.add(PanelSpec("log", "Log", late("logs.panel:LogPanel", shell), "centre_bottom", ("QA",)))
    shell.docks.add(
        PanelSpec("unreal", "Unreal", late("unreal.panel:UnrealPanel", shell), "centre_bottom", ("Tuning",))
    )
    shell.actions.add(
        Action("file.open", "Open…", partial(opening.ask_to_open, shell), "File", ("Ctrl+O",), 10),
        Action(
            "file.matches",
            "Open another match of this file…",
            partial(opening.ask_for_other_match, shell),
            "File",
            group=20,
            enabled=lambda: len(state.matches) > 1,
        ),
        Action(
            "file.open_under_rules",
            "Open data under these rules…",
            partial(opening.ask_to_open, shell, True),
            "File",
            ("Ctrl+Shift+O",),
            20,
        ),
        Action(
            "file.apply_rules",
            "Apply the rules of a match file…",
            partial(opening.ask_for_rules, shell),
            "File",
            group=20,
        ),
        Action(
            "file.follow",
            "Follow a running game's log…",
            late("logs.following:ask_to_follow", shell),
            "File",
            ("Ctrl+L",),
            20,
        ),
        Action(
            "file.unfollow",
            "Stop following",
            state.stop_following,
            "File",
            group=20,
            enabled=state.is_following,
        ),
        Action(
            "log.first_difference",
            "Go to the log's first difference",
            late("logs.panel:go_to_first_difference", shell),
            "Debug",
            group=70,
            enabled=has_log,
        ),
        Action(
            "log.summary",
            "Import summary",
            late("logs.panel:show_summary", shell),
            "Debug",
            group=70,
            enabled=has_log,
        ),
        Action(
            "unreal.show",
            "Take values back to Unreal",
            partial(shell.docks.focus_panel, "unreal"),
            "Tune",
            group=90,
        ),
    )
    for name, label in (("file", "From a file…"), ("project", "From a project folder…")):
        ask = partial(opening.ask_for_tags, shell, name == "project")
        shell.actions.add(Action(f"tags.{name}", label, ask, "File/Import tags", group=20))
    exports = {
        "changes": "Change list as CSV…",
        "tags": "Tags as ini…",
        "events": "Events as CSV…",
        "statistics": "Statistics as CSV…",
    }
    for name, label in exports.items():
        shell.actions.add(
            Action(
                f"export.{name}",
                label,
                late(f"files.exporting:export_{name}", shell),
                "File/Export",
                group=40,
            )
        )
    _add_samples(shell)
    disk = DiskFile(shell.workspace)
    add_new_actions(shell)
    RecentFiles(shell, disk)
    Saving(shell, disk)
    RecoveryOffers(shell, disk)
    shell.files_dropped.connect(partial(opening.open_dropped, shell))
    shell.docks.layout_changed.connect(partial(_raise_log, shell))
    shell.closing.connect(state.stop_following)
    shell.why_extras.append(partial(why_lines, shell))


def _raise_log(shell: Shell) -> None:
    """A log holds no loot, so QA would otherwise meet an empty pool."""
    docks, observed = shell.docks, shell.workspace.document.observed
    if docks.layout == "QA" and observed and observed.phases and not docks.docks["log"].isHidden():
        docks.show_panel("log")


def _add_samples(shell: Shell) -> None:
    for path in sorted((resources_folder() / "samples").iterdir()):
        if path.suffix in _SAMPLE_KINDS:
            name, (kind, group) = path.name.partition(".")[0], _SAMPLE_KINDS[path.suffix]
            label = name.replace("bug-", "bug: ").replace("-", " ").capitalize() + kind
            run = partial(opening.open_path, shell, path)
            shell.actions.menu("File/Samples", 10)
            shell.actions.add(Action(f"sample.{name}", label, run, "File/Samples", group=group))
