"""What all processors' accolades share, and each player's screen."""

from collections.abc import Iterator
from functools import partial

from debugger.analysis.describe import Spell, accolade_name
from debugger.analysis.systems.system import About, Figure, FlowRun, Look, Stops, System
from debugger.model.basics.tags import matches
from debugger.model.basics.wording import joined, seconds
from debugger.model.document.checks import AccoladeBreak
from debugger.model.document.match import Match
from debugger.model.engine.flow import events as flow
from debugger.model.engine.flow.accolades import display_name
from debugger.model.recording.recording import Moment, Recording


class ScreenSystem(System[flow.AccoladeRelayed, AccoladeBreak]):
    name = "screens"
    events = flow.AccoladeRelayed
    main_kinds = ()
    breakpoints = AccoladeBreak

    def line(self, recording: Recording, event: flow.AccoladeRelayed) -> str:
        return (
            f"{accolade_name(recording, event.tag)} {'queued' if event.shown_from > event.tick else 'shown'}"
        )

    def why(self, recording: Recording, event: flow.AccoladeRelayed) -> list[str]:
        rate = recording.match.tick_rate
        length = seconds((event.shown_until - event.shown_from) / rate)
        sentences = [f"It is on {event.player}'s screen for {length}, unless a later one removes it."]
        if event.removed:
            names = joined(accolade_name(recording, tag) for tag in event.removed)
            sentences.append(f"Its cancel tags remove {names}.")
        if event.shown_from > event.tick:
            wait = seconds((event.shown_from - event.tick) / rate)
            sentences.append(f"It joins the back of the queue, and waits {wait} for those ahead.")
        return sentences

    def look(self, event: flow.AccoladeRelayed) -> Look:
        return Look("star")

    def about(self, recording: Recording, event: flow.AccoladeRelayed) -> About:
        return About(player=event.player)

    def breakpoint_line(self, point: AccoladeBreak, spell: Spell) -> str:
        return f"{point.player or 'Anyone'} gets {spell(point.tag) if point.tag else 'an accolade'}"

    def stops(self, point: AccoladeBreak, recording: Recording) -> Stops:
        return Stops.at(
            award
            for award in recording.flow_events(flow.AccoladeAwarded)
            if point.player in (None, award.message.instigator)
            and (point.tag is None or matches(award.message.verb, point.tag))
        )

    def player_facts(self, recording: Recording, moment: Moment, player: str) -> Iterator[str]:
        state = moment.flow
        for showing in state.on_screen(player):
            left = seconds((showing.end - state.tick) / recording.match.tick_rate)
            yield f"{accolade_name(recording, showing.tag)} is on their screen for {left} more."
        if queued := state.queued(player):
            yield f"Queued behind it: {joined(accolade_name(recording, each.tag) for each in queued)}."


def award_line(recording: Recording, event: flow.AccoladeAwarded) -> str:
    return f"{accolade_name(recording, event.message.verb)} for {event.message.instigator}"


def award_figures(
    match: Match,
    tags: dict[int, str],
    awarded: type[flow.AccoladeAwarded],
    prefix: str,
    is_rate: bool = False,
) -> Iterator[Figure]:
    """How often a processor gave each accolade of its map."""
    for count, tag in sorted(tags.items()):
        title = display_name(match.chains.accolades, tag)
        yield Figure(f"{prefix}_{count}", title, partial(_times_awarded, awarded, count), is_rate)


def _times_awarded(awarded: type[flow.AccoladeAwarded], count: int, run: FlowRun) -> int:
    return sum(event.message.magnitude == count for event in run.events(awarded))
