"""Starts following a log, and keeps a notice that says how that is going."""

from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtWidgets import QApplication

from debugger.formats.importers import importer_for
from debugger.formats.importing import NO_OPTIONS, ImportOptions
from debugger.formats.logs.worlds import NO_ELIMINATIONS
from debugger.formats.opening import with_rules
from debugger.formats.sample import sample_of
from debugger.formats.text import naming_file
from debugger.formats.unreal.reading import project_above
from debugger.model.basics.errors import InputError
from debugger.model.basics.wording import clock
from debugger.views.files.state import PROJECT_TOPIC
from debugger.views.frame.asking import ask_for_file
from debugger.views.frame.notices import Choice
from debugger.views.logs.state import checking_of, state_of
from debugger.views.shell import Shell
from debugger.workspace.alerts import Alert, Alerts
from debugger.workspace.following import Following

FOLLOW_TOPIC = "follow"
ALERT_TOPIC = "follow alert"
# A log that the game has only begun may not look like one yet.
_LINES_TO_TELL = 2


def ask_to_follow(shell: Shell) -> None:
    ask_for_file(shell, "Follow a running game's log", "Logs (*.log *.txt)", partial(follow_path, shell))


def follow_path(
    shell: Shell, path: Path, options: ImportOptions = NO_OPTIONS, replaces_edits: bool = False
) -> Following:
    with naming_file(path):
        sample = sample_of(path) if path.exists() else None
        can_tell = sample and (sample.is_folder or sample.head.count("\n") >= _LINES_TO_TELL)
        if sample and can_tell and importer_for(sample).kind != "log":
            raise InputError("only a log can be followed")
    state = state_of(shell)
    state.stop_following()
    if state.following is not None:
        state.following.deleteLater()
    state.following = following = Following(shell.workspace, path, options, replaces_edits)
    following.changed.connect(_Notice(shell, following))
    alerts = Alerts(shell.workspace, following, checking_of(shell))
    alerts.raised.connect(partial(_tell_of, shell, following, alerts))
    if options.rules is None and options.rulebook is None and (project := project_above(path)):
        following.changed.connect(_ProjectOffer(shell, following, project))
    following.changed.emit()
    following.poll()
    return following


def follow_under(shell: Shell, following: Following, rules: Path) -> None:
    """Read the log again under a match file or a project, since rules change how its lines are read."""
    options = with_rules(replace(following.options, rules=None, rulebook=None), rules)
    if shell.may_leave():
        follow_path(shell, following.path, options, replaces_edits=True)


def _tell_of(shell: Shell, following: Following, alerts: Alerts, alert: Alert) -> None:
    """The task bar flashes too, since the user is probably looking at the game."""
    when = clock(alert.cursor.tick, shell.workspace.match.tick_rate)
    choices: list[Choice] = [("Show it", partial(alerts.show, alert)), ("Go on following", following.resume)]
    shell.playback.pause()
    shell.notices.post(
        f"At {when}: {alert.text}", "error" if alert.problem else "warning", choices, ALERT_TOPIC
    )
    if alert.problem is not None:
        shell.docks.show_panel("problems")
    QApplication.alert(shell.window)


class _ProjectOffer:
    """A log under a project's Saved folder can be held to that project's rules. This says so once."""

    def __init__(self, shell: Shell, following: Following, project: Path) -> None:
        self._shell = shell
        self._following = following
        self._project = project
        self._is_made = False

    def __call__(self) -> None:
        # Not before the first match is shown, since showing it dismisses the notice.
        if self._following.has_match and not self._is_made:
            self._is_made = True
            again = partial(follow_under, self._shell, self._following, self._project)
            choice = ("Check it against the project", partial(self._shell.attempt, again))
            text = f"This log comes from {self._project.name}."
            self._shell.notices.post(text, "info", [choice], PROJECT_TOPIC)


class _Notice:
    def __init__(self, shell: Shell, following: Following) -> None:
        self._shell = shell
        self._following = following
        self._text = ""

    def __call__(self) -> None:
        notices, (text, choices) = self._shell.notices, self._wording()
        if self._following.is_at_end or not self._following.is_active:
            notices.dismiss(ALERT_TOPIC)
        if not self._following.is_active:
            notices.dismiss(FOLLOW_TOPIC)
        elif text != self._text:
            self._text = text
            notices.post(text, "info", [*choices, ("Stop following", self._following.stop)], FOLLOW_TOPIC)

    def _wording(self) -> tuple[str, list[Choice]]:
        following, name = self._following, self._following.path.name
        if following.waiting is not None:
            return f"A new match has begun in {name}.", [("Go to it", self._go_on)]
        if not following.has_match:
            return (
                f"Following {name}: waiting for a phase or an elimination. Only the server logs phases.",
                [],
            )
        if not following.is_at_end:
            why = "the view has stopped" if following.is_held else "you have stepped back"
            return f"Still reading {name}, but {why}.", [("Go to the end", self._go_to_end)]
        observed = self._shell.workspace.document.observed
        has_kills = bool(self._shell.workspace.match.players) or observed is None
        return f"Following {name}." + ("" if has_kills else f" No eliminations so far. {NO_ELIMINATIONS}"), []

    def _go_on(self) -> None:
        self._text = ""
        if self._shell.may_leave():
            self._following.show_waiting()
        self()

    def _go_to_end(self) -> None:
        self._shell.playback.pause()
        self._following.resume()
