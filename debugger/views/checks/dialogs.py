"""The dialogs for a breakpoint, an expectation and a search. Their rows come from the records."""

from collections.abc import Callable
from typing import Annotated

from msgspec import Meta, Struct

from debugger.analysis.checks.sentences import describe_breakpoint, describe_expectation
from debugger.analysis.repro.explore import DEFAULT_DEPTH, DEFAULT_RUNS, MAX_DEPTH, MAX_RUNS, Search
from debugger.editing.drafts import Draft
from debugger.editing.fresh import first_phase
from debugger.model.basics.errors import InputError
from debugger.model.basics.ticks import seconds_at
from debugger.model.document import checks
from debugger.model.document.checks import Breakpoint, Condition, Expectation
from debugger.model.document.conditions import PhaseIs
from debugger.model.document.fields import Name, Seconds, about
from debugger.views.editor.details.record_dialog import RecordDialog
from debugger.views.shell import Shell
from debugger.workspace.workspace import Workspace

_ABOUT_EXPLORING = (
    "Keeps the rules and this match's inputs, and adds the inputs that you allow, above all around timers, "
    "until an error appears that the match does not have yet."
)


class Allowed(Struct, frozen=True):
    """What a search may do to one phase."""

    start: Annotated[bool, about("Start", "The search may start this phase.")] = True
    end: Annotated[bool, about("End", "The search may end this phase.")] = False


class SearchChoices(Struct, frozen=True, kw_only=True):
    """A search as the user chooses it, with a row for each phase."""

    play: Annotated[
        bool, about("Play", "First try messages, eliminations and other timings of the inputs.")
    ] = True
    phases: Annotated[
        dict[str, Allowed], about("Then by force", "What it may do if play shows nothing.", is_fixed=True)
    ]
    earliest: Annotated[Seconds, about("From", "Add nothing before this.")] = 0.0
    latest: Annotated[Seconds | None, about("To", "Add nothing after this.", absent="the end")] = None
    code: Annotated[
        Name | None, about("Look for", "The kind of problem.", absent="any error", role="problem")
    ] = None
    depth: Annotated[
        int, Meta(ge=1, le=MAX_DEPTH), about("Most added inputs", "Each one more takes much longer.")
    ] = DEFAULT_DEPTH
    runs: Annotated[int, Meta(ge=1, le=MAX_RUNS), about("Most runs", "It stops after these.")] = DEFAULT_RUNS

    def search(self) -> Search:
        """The search, or an InputError if it may add nothing."""
        starts = tuple(tag for tag, allowed in self.phases.items() if allowed.start)
        ends = tuple(tag for tag, allowed in self.phases.items() if allowed.end)
        if not (starts or ends or self.play):
            raise InputError("allow at least one input")
        if self.code == "log-disagrees":
            raise InputError("a search leaves the log out, so it cannot find log-disagrees")
        return Search(
            starts, ends, False, self.earliest, self.latest, self.code, self.depth, self.runs, self.play
        )


def ask_breakpoint(shell: Shell, old: Breakpoint | None, commit: Callable[[Breakpoint], None]) -> None:
    """With no `old` one, it starts from what is selected."""
    workspace = shell.workspace
    draft = Draft(workspace.document, Breakpoint, "Break on", old or _breakpoint_on_selection(workspace))
    RecordDialog(shell, "Breakpoint", "Change" if old else "Add", draft, commit, describe_breakpoint).open()


def ask_expectation(shell: Shell, old: Expectation | None, commit: Callable[[Expectation], None]) -> None:
    """With no `old` one, it starts from what is selected, at the cursor."""
    workspace = shell.workspace
    now = seconds_at(workspace.cursor.tick, workspace.match.tick_rate)
    first = old or checks.ExpectAt(_condition_on_selection(workspace), now)
    draft = Draft(workspace.document, Expectation, "Expect", first)
    RecordDialog(shell, "Expectation", "Change" if old else "Add", draft, commit, describe_expectation).open()


def ask_search(shell: Shell, explore: Callable[[Search], None]) -> None:
    """Ask which inputs a search may add, and when."""
    phases = dict.fromkeys(shell.workspace.recording.schedule.spellings.values(), Allowed())
    draft = Draft(shell.workspace.document, SearchChoices, "Search", SearchChoices(phases=phases))

    def commit(choices: SearchChoices) -> None:
        explore(choices.search())

    RecordDialog(shell, "Explore", "Explore", draft, commit, lambda _: _ABOUT_EXPLORING).open()


def _breakpoint_on_selection(workspace: Workspace) -> Breakpoint:
    focus = workspace.focus
    if focus.tag is None and focus.host is not None:
        return checks.HostBreak("created")
    if focus.tag is None and focus.player is not None:
        return checks.AccoladeBreak(player=focus.player)
    return checks.PhaseBreak(focus.tag or first_phase(workspace.match))


def _condition_on_selection(workspace: Workspace) -> Condition:
    focus = workspace.focus
    if focus.tag is None and focus.host is not None:
        return checks.PoolCount("busy", at_least=1)
    if focus.tag is None and focus.player is not None:
        return checks.AccoladeCount(player=focus.player, at_least=1)
    return PhaseIs(focus.tag or first_phase(workspace.match))
