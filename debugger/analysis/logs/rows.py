"""A log and the model side by side: a row for each thing that the game logged."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from debugger.analysis.describe import short_tag
from debugger.analysis.logs.comparison import Disagreement, disagreements, kill_events, start_lines
from debugger.model.basics.tags import parent_of, tag_path
from debugger.model.basics.ticks import nearest_tick
from debugger.model.basics.work import Work
from debugger.model.document.inputs import EndPhase
from debugger.model.document.observed import LoggedPhase, Observed
from debugger.model.engine.flow.cancellation import conflict
from debugger.model.engine.flow.chains import ChainAwarded
from debugger.model.engine.flow.events import AccoladeAwarded, EndRequested, PhaseChecked, StartRequested
from debugger.model.engine.flow.processors import accolade_channels
from debugger.model.recording.recording import Recording

# "tuned" is a difference that the rules' values or an edit explain; "logged" is shown and not compared.
Agreement = Literal["agrees", "error", "warning", "conflict", "tuned", "logged"]
_ROWS_PER_SLICE = 300
_OTHER_AWARDS = "The game awards this otherwise than these rules do, or a kill was edited."
_GONE = "not in the match"


class LogRow(NamedTuple):
    line: int
    tick: int
    logged: str
    model: str
    verdict: Agreement
    event: int | None = None
    note: str = ""

    @property
    def differs(self) -> bool:
        return self.verdict not in ("agrees", "logged")


def comparing(observed: Observed, recording: Recording) -> Work[list[LogRow]]:
    """In the log's order."""
    wrong = {found.line: found for found in disagreements(observed, recording)}
    yield None
    rows = []
    for part in (_phase_rows, _kill_rows, _accolade_rows):
        for row in part(observed, recording):
            rows.append(_blamed(row, wrong[row.line]) if row.line in wrong else row)
            if len(rows) % _ROWS_PER_SLICE == 0:
                yield None
    return sorted(rows, key=lambda row: row.line)


def _blamed(row: LogRow, found: Disagreement) -> LogRow:
    return row._replace(verdict=found.severity, note=f"{found.message} {found.fix}", event=found.event)


def _phase_rows(observed: Observed, recording: Recording) -> Iterator[LogRow]:
    lines = recording.derived(start_lines)
    rate = recording.match.tick_rate
    starts = {
        lines[start.key]: start for start in recording.flow_events(StartRequested) if start.key in lines
    }
    by_line = {phase.line: phase for phase in observed.phases}
    game: dict[int, list[str]] = {}
    model: dict[int | None, list[str]] = {}
    for phase in observed.phases:
        for line in phase.cancelled_by:
            game.setdefault(line, []).append(phase.tag)
    for check in recording.flow_events(PhaseChecked):
        if check.verdict != "kept":
            model.setdefault(check.cause, []).append(check.tag)
    for phase in observed.phases:
        logged = _starts(recording, phase.tag, game.get(phase.line, []))
        start = starts.get(phase.line)
        if start is None:
            yield LogRow(phase.line, nearest_tick(phase.at, rate), logged, _GONE, "tuned")
            continue
        given = _starts(recording, start.tag, model.get(start.key, []))
        row = LogRow(phase.line, start.tick, logged, given, "agrees", start.key)
        if logged.casefold() != given.casefold():
            row = row._replace(
                verdict="tuned", note="An edit or an earlier difference changed what is active."
            )
        yield _nested(row, phase, by_line[phase.inside], recording) if phase.inside in by_line else row
    yield from _end_rows(observed, recording)


def _starts(recording: Recording, tag: str, cancelled: list[str]) -> str:
    names = " and ".join(sorted(short_tag(recording, other) for other in cancelled))
    return f"{short_tag(recording, tag)} starts" + (f", cancelling {names}" if names else "")


def _nested(row: LogRow, phase: LoggedPhase, outer: LoggedPhase, recording: Recording) -> LogRow:
    if not conflict(phase.tag, outer.tag):
        return row
    name = short_tag(recording, phase.tag)
    other = short_tag(recording, outer.tag)
    note = (
        f"The game kept its rule, but the rule was used wrongly: {name} started inside a cancellation "
        f"by {other}, which is recorded last. Neither saw the other, so both are active."
    )
    logged = f"{row.logged} inside {other}'s start"
    model = f"{row.model}; {other} is active too"
    return row._replace(logged=logged, model=model, verdict="conflict", note=note)


def _end_rows(observed: Observed, recording: Recording) -> Iterator[LogRow]:
    ids = {written.line: written.id for written in recording.match.inputs if isinstance(written, EndPhase)}
    requests = {request.key: request for request in recording.flow_events(EndRequested)}
    for phase in observed.phases:
        request = requests.get(ids.get(phase.end_line, -1))
        if request is not None and phase.end_line is not None:
            name = short_tag(recording, phase.tag)
            given = f"{name} ends" if request.active_runs else f"{name} is not active"
            verdict: Agreement = "agrees" if request.active_runs else "tuned"
            yield LogRow(phase.end_line, request.tick, f"{name} ends", given, verdict, request.key)


def _kill_rows(observed: Observed, recording: Recording) -> Iterator[LogRow]:
    events = recording.derived(kill_events)
    rate = recording.match.tick_rate
    given = {kill: award for kill, award in _awards(recording) if isinstance(award, ChainAwarded)}
    tuned = "The game's accolades come from another limit or map than these rules have, or a kill was edited."
    for kill in observed.kills:
        event = events.get(kill.line)
        awarded = given.get(event.key) if event else None
        logged = f"{kill.player}: {_chain(kill.length)}"
        if event is None:
            yield LogRow(kill.line, nearest_tick(kill.at, rate), logged, _GONE, "tuned")
        elif (length := awarded.message.magnitude if awarded else None) == kill.length:
            yield LogRow(kill.line, event.tick, logged, logged, "agrees", (awarded or event).key)
        else:
            model = f"{event.kill.instigator}: {_chain(length)}"
            yield LogRow(kill.line, event.tick, logged, model, "tuned", (awarded or event).key, tuned)


def _accolade_rows(observed: Observed, recording: Recording) -> Iterator[LogRow]:
    """The accolades that are not chains. Those that a processor of the match can give are compared."""
    events = recording.derived(kill_events)
    channels = {tag_path(tag) for tag in accolade_channels(recording.match)}
    given = {
        (kill, tag_path(award.message.verb)): award
        for kill, award in _awards(recording)
        if not isinstance(award, ChainAwarded)
    }
    chained = {kill.line for kill in observed.kills}
    for accolade in observed.accolades:
        if accolade.is_chain and accolade.kill in chained:
            continue
        kill = events.get(accolade.kill or 0)
        key = None if kill is None else kill.key
        tick = nearest_tick(accolade.at, recording.match.tick_rate)
        logged = _accolade(accolade.player, accolade.tag)
        if kill is None or accolade.is_chain or tag_path(accolade.tag) not in channels:
            yield LogRow(accolade.line, tick, logged, "not compared", "logged", key)
        elif (award := given.pop((key, tag_path(accolade.tag)), None)) is not None:
            yield LogRow(accolade.line, tick, logged, logged, "agrees", award.key)
        else:
            yield LogRow(accolade.line, tick, logged, "no accolade", "tuned", key, _OTHER_AWARDS)
    lines = {event.key: line for line, event in events.items()}
    for (key, _), award in given.items():
        if key is not None and key in lines:
            model = _accolade(award.message.instigator, award.message.verb)
            yield LogRow(lines[key], award.tick, "no accolade", model, "tuned", award.key, _OTHER_AWARDS)


def _awards(recording: Recording) -> Iterator[tuple[int | None, AccoladeAwarded]]:
    """Each accolade, after the key of the elimination that earned it."""
    for award in recording.flow_events(AccoladeAwarded):
        if (step := recording.cause_of(award)) is not None:
            yield step.cause, award


def _accolade(player: str | None, tag: str) -> str:
    name = tag.removeprefix(f"{parent_of(parent_of(tag) or '')}.")
    return f"{player or 'No one'}: {name}"


def _chain(length: int | None) -> str:
    return "no accolade" if length is None else f"chain of {length}"
