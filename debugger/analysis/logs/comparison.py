"""Sets what a game logged against what the rules give for the same starts and kills.

Only what the log and the match still share is compared, so editing, muting or cutting inputs, or
retuning, never makes a disagreement.
"""

from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from debugger.model.basics.passes import Indexing
from debugger.model.basics.tags import same_tag
from debugger.model.basics.wording import seconds
from debugger.model.document.flow_rules import PHASE_RULES, PhaseRule
from debugger.model.document.inputs import Input, StartPhase, with_nested
from debugger.model.document.match import phase_inputs
from debugger.model.document.observed import LoggedKill, LoggedPhase, Observed
from debugger.model.engine.events import Kind, child_key
from debugger.model.engine.flow.cancellation import cancels
from debugger.model.engine.flow.events import Eliminated, PhaseChecked, PhaseEnded, StartRequested
from debugger.model.engine.flow.limit_fit import Range, beyond_hitches, describe_ranges, fit_limit
from debugger.model.recording.recording import Recording

# Far more than any game has at once; it keeps a log in which nothing ever ends from taking for ever.
_MOST_ACTIVE = 100
_KILLS = Indexing[Eliminated, int, Eliminated]()


class Disagreement(Struct, frozen=True):
    tick: int
    message: str
    severity: Literal["error", "warning"]
    # The key of the event to go to.
    event: int | None
    fix: str
    # The log's line for the start or elimination.
    line: int


class Meeting(Struct, frozen=True):
    """A start and an active phase that met both in the game and in the model."""

    check: PhaseChecked
    start: LoggedPhase
    active: LoggedPhase

    @property
    def game_cancelled(self) -> bool:
        return self.start.line in self.active.cancelled_by

    def agrees_with(self, rule: PhaseRule) -> bool:
        return cancels(rule, self.active.tag, self.start.tag) == self.game_cancelled


def disagreements(observed: Observed | None, recording: Recording) -> list[Disagreement]:
    """In time order."""
    if observed is None:
        return []
    found = [*_phase_disagreements(observed, recording), *_chain_disagreements(observed, recording)]
    return sorted(found, key=lambda disagreement: (disagreement.tick, disagreement.line))


def restricted_to(observed: Observed, inputs: Iterable[Input]) -> Observed:
    """What the log said about these inputs alone, and its errors, ensures and crash."""
    kept = {action.line for written in inputs for action in with_nested(written)}
    phases = tuple(phase for phase in observed.phases if phase.line in kept)
    accolades = tuple(accolade for accolade in observed.accolades if accolade.kill in kept)
    lines = kept | {phase.end_line for phase in phases} | {accolade.line for accolade in accolades}
    marks = tuple(mark for mark in observed.marks if mark.kind in ("error", "ensure", "crash"))
    lines |= {mark.line for mark in marks} | {phase.second_end_line for phase in phases}
    return replace(
        observed,
        summary=(),
        phases=phases,
        kills=tuple(kill for kill in observed.kills if kill.line in kept),
        accolades=accolades,
        marks=marks,
        lines={line: text for line, text in observed.lines.items() if line in lines},
    )


def start_lines(recording: Recording) -> dict[int, int]:
    """The log line of each imported start, nested ones included, by the key of its event."""
    actions = {each.id: each for each in phase_inputs(recording.match) if isinstance(each, StartPhase)}
    for start in recording.flow_events(StartRequested):
        cause = recording.cause_of(start)
        if cause is not None:
            outer = actions.get((cause.by or 0) if isinstance(cause, PhaseEnded) else cause.key)
            for place, nested in enumerate(outer.nested if outer else ()):
                if isinstance(nested.do, StartPhase) and start.key == child_key(
                    cause.key, Kind.START + 64 * place
                ):
                    actions[start.key] = nested.do
    return {key: action.line for key, action in actions.items() if action.line is not None}


def kill_events(recording: Recording) -> dict[int, Eliminated]:
    """The imported eliminations, by their line."""
    kills = recording.flow.events_of(Eliminated)
    return _KILLS.of(kills, lambda part: {e.kill.line: e for e in part if e.kill.line is not None})


def meetings(observed: Observed, recording: Recording) -> Iterator[Meeting]:
    """Each test of an active phase by a start, where the game made the same test."""
    lines = recording.derived(start_lines)
    logged = {phase.line: phase for phase in observed.phases}
    for check in recording.flow_events(PhaseChecked) if logged else ():
        start = logged.get(lines.get(check.cause or 0, -1))
        active = logged.get(lines.get(check.run, -1))
        if start is None or active is None or not _met_in_game(start, active, logged):
            continue
        if same_tag(start.tag, check.incoming) and same_tag(active.tag, check.tag):
            yield Meeting(check, start, active)


def shared_kills(observed: Observed, recording: Recording) -> list[LoggedKill]:
    """The logged eliminations that the match still has, by the same player."""
    events = recording.derived(kill_events) if observed.kills else {}
    return [k for k in observed.kills if k.line in events and events[k.line].kill.instigator == k.player]


def _met_in_game(start: LoggedPhase, active: LoggedPhase, logged: dict[int, LoggedPhase]) -> bool:
    if start.line in active.cancelled_by:
        return True
    outer: LoggedPhase | None = start
    while outer is not None and outer.inside is not None and outer.inside < outer.line:
        if outer.inside == active.line:
            # The engine records a phase last, so a start from inside its cancellations never saw it.
            return False
        outer = logged.get(outer.inside)
    return active.line < start.line and (active.end_line is None or start.line < active.end_line)


def _phase_disagreements(observed: Observed, recording: Recording) -> Iterator[Disagreement]:
    rule = recording.match.phases.rule
    wrong: dict[int, list[Meeting]] = {}
    for meeting in meetings(observed, recording):
        if not meeting.agrees_with(rule):
            wrong.setdefault(meeting.start.line, []).append(meeting)
    better = next((r for r in PHASE_RULES if _explains(r, observed)), None) if wrong else None
    if better is None:
        verdict = "None of the three phase rules explains the log: the game broke its rule."
        fix = "Look at the game's phase subsystem, and at whether the phase's ability can be cancelled."
    else:
        verdict = f"The {better} rule would explain the whole log."
        fix = f"If the game is meant to follow {better}, choose that rule; otherwise mend the game's."
    for line, met in wrong.items():
        facts = "; ".join(_fact(meeting, rule) for meeting in met[:3])
        message = f"When {met[0].start.tag} started (line {line:,}), {facts}. {verdict}"
        yield Disagreement(met[0].check.tick, message, "error", met[0].check.key, fix, line)


def _fact(meeting: Meeting, rule: PhaseRule) -> str:
    did, would = ("cancelled", "keeps") if meeting.game_cancelled else ("kept", "cancels")
    return f"the game {did} {meeting.active.tag}, which the {rule} rule {would}"


def _explains(rule: PhaseRule, observed: Observed) -> bool:
    """Asked of the whole log, since the model stops meeting a phase once it has cancelled it."""
    logged = {phase.line: phase for phase in observed.phases}
    active: list[LoggedPhase] = []
    for start in observed.phases:
        active = [phase for phase in active if phase.end_line is None or start.line < phase.end_line]
        for phase in active:
            did = start.line in phase.cancelled_by
            # One that ended during this start, at other hands, was never asked.
            asked = did or phase.end_at != start.at
            if asked and _met_in_game(start, phase, logged) and did != cancels(rule, phase.tag, start.tag):
                return False
        active = [*active[-_MOST_ACTIVE:], start]
    return True


def _chain_disagreements(observed: Observed, recording: Recording) -> Iterator[Disagreement]:
    # A limit that fits all of the log's kills fits any of them.
    if fit_limit(observed.kills, observed.chain_lengths).misfit is None:
        return
    kills = shared_kills(observed, recording)
    exact = fit_limit(kills, observed.chain_lengths)
    if exact.misfit is None:
        return
    certain = beyond_hitches(kills, observed.chain_lengths)
    misfit = certain or exact.misfit
    event = recording.derived(kill_events)[misfit.line]
    message = _misfit_message(misfit, exact.before if misfit == exact.misfit else [Range()], kills)
    if certain is None:
        message += " It is so close that a hitch in the game could explain it."
        fix = "Log time is wall-clock time: look for a long frame here before suspecting the game."
        yield Disagreement(event.tick, message, "warning", event.key, fix, misfit.line)
    else:
        fix = "Look at the game's chain processor, and at anything that changes its limit during a match."
        yield Disagreement(event.tick, message, "error", event.key, fix, misfit.line)


def _misfit_message(misfit: LoggedKill, before: list[Range], kills: list[LoggedKill]) -> str:
    earlier = next((kill for kill in kills if kill.line == misfit.previous), None)
    when = f"{seconds(misfit.at - earlier.at)} after their last" if earlier else "their first"
    gave = "no accolade" if misfit.length is None else f"a chain of {misfit.length}"
    others = "" if before == [Range()] else f" Earlier ones need a limit {describe_ranges(before)}."
    return (
        f"No ChainTimeLimit gives the logged accolades. The game gave {misfit.player} {gave} "
        f"for the elimination on line {misfit.line:,}, {when}.{others}"
    )
