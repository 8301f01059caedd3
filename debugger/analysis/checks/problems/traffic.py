"""Rules that wait for play which the match does not supply."""

from debugger.analysis.checks.problems.problem import Case, Findings, Problem
from debugger.analysis.describe import observer_name
from debugger.model.basics.errors import suggestion
from debugger.model.basics.tags import matches
from debugger.model.basics.ticks import nearest_tick
from debugger.model.basics.wording import clock
from debugger.model.document.inputs import PLAYER_KIND, AgentChange
from debugger.model.document.walk import collected
from debugger.model.engine.summary import phase_runs
from debugger.model.recording.recording import Cursor


def spent_fights(case: Case) -> Findings:
    """Under version 2 the mode sets the match's length, and it can outlast the fights unnoticed."""
    recording = case.recording
    match = recording.match
    fights = match.traffic.fights
    if fights is None or fights.during is None:
        return
    end = nearest_tick(fights.end, match.tick_rate)
    runs = (run for run in phase_runs(recording.flow.events).values() if matches(run.tag, fights.during))
    late = next((run for run in runs if (recording.last_tick if run.end is None else run.end) > end), None)
    if late is not None:
        yield Problem(
            "fights-run-out",
            "warning",
            (),
            Cursor(max(end, late.start)),
            f"No one fights after {clock(fights.end)}",
            f"The generated fights end at {clock(fights.end)}, but {late.tag} is active after that. "
            "From then on no one is eliminated, which changes who wins and how long the match takes.",
            "Raise End in Rules, under Traffic, to well past the longest match.",
        )


def unknown_kinds(case: Case) -> Findings:
    """Imported data is left alone, since it shows only one stretch of play."""
    match = case.recording.match
    heard = {place: observer.kind for place, observer in enumerate(match.observers) if observer.kind}
    if not heard or case.document.observed is not None:
        return
    made = (change.kind for change in collected(match, AgentChange))
    kinds = {PLAYER_KIND, *made, *(waves.kind for waves in match.traffic.waves)}
    for place, kind in heard.items():
        if kind not in kinds:
            hint = suggestion(kind, sorted(kinds)) or "."
            yield Problem(
                "unknown-agent-kind",
                "warning",
                (kind,),
                Cursor(),
                f"No {kind} ever appears",
                f"{observer_name(match, place)} listens for a kind that no wave or input has{hint}",
                f"Correct the kind, or add waves of {kind} in Rules, under Traffic.",
            )
