"""Explains eliminations, chains, accolades and score."""

from debugger.analysis.describe import accolade_name, short_tag
from debugger.analysis.timeline.lanes import Lanes, lateness
from debugger.model.basics.wording import counted, number, seconds
from debugger.model.engine.events import Event
from debugger.model.engine.flow import events as flow
from debugger.model.engine.flow.chains import seconds_left
from debugger.model.recording.recording import Moment, Recording


def explain_event(recording: Recording, event: Event) -> list[str]:
    """Empty for an event that is not about these."""
    match event:
        case flow.Eliminated():
            steps = [effect for effect in recording.effects(event) if isinstance(effect, flow.ChainStepped)]
            return [sentence for step in steps for sentence in _step(recording, step)]
        case flow.ChainStepped():
            return _step(recording, event)
        case flow.AccoladeAwarded():
            step = recording.cause_of(event)
            return _step(recording, step) if isinstance(step, flow.ChainStepped) else []
        case flow.AccoladeRelayed():
            return _relay(recording, event)
        case flow.Scored(counted=False):
            return [f"Kills score only during {short_tag(recording, recording.match.scoring.during or '')}."]
        case flow.Scored():
            team = f" for the team {event.team}" if event.team else ""
            return [
                f"{event.player}'s elimination scores{team}, after its accolade and that one's observers."
            ]
        case flow.ScoresReset():
            return [f"They reset when {short_tag(recording, recording.match.scoring.reset_on or '')} starts."]
    return []


def _step(recording: Recording, step: flow.ChainStepped) -> list[str]:
    rules, rate = recording.match.chains, recording.match.tick_rate
    gap = f"It came {number((step.gap or 0) / rate)} s after {step.player}'s previous elimination"
    limit = f"ChainTimeLimit ({number(step.limit, 6)} s)"
    if step.outcome == "continued":
        tag = rules.tags.get(step.counter)
        award = (
            f"That awards {accolade_name(recording, tag)}."
            if tag
            else "No accolade is mapped to that length."
        )
        change = f"ChainCounter went from {step.counter_before} to {step.counter}"
        return [f"{gap}, within {limit}, so {change}.", award]
    if step.outcome == "broken":
        tag = rules.tags.get(step.counter_before + 1)
        missed = accolade_name(recording, tag) if tag else "longer chain"
        late = f"No {missed}: {seconds(lateness(step, rate))} late."
        return [late, f"{gap}, past {limit}, so ChainCounter went back to 1."]
    return [
        {
            "first": f"It is {step.player}'s first counted elimination, so it opens a chain at 1."
            if step.tick
            else "It cannot begin a chain: the engine reads a LastEliminationTime of 0.0 as none.",
            "after_tick_zero": "No chain: the last kill was at time 0.0, which the engine reads as none.",
            "self": "A self-elimination changes no chain and no score.",
            "world": "It has no instigator, so it changes no chain and no score.",
            "outside_phase": f"Chains count only during {short_tag(recording, rules.during or '')}.",
        }[step.outcome]
    ]


def _relay(recording: Recording, event: flow.AccoladeRelayed) -> list[str]:
    rate = recording.match.tick_rate
    sentences = [
        f"It is on {event.player}'s screen for {seconds((event.shown_until - event.shown_from) / rate)}."
    ]
    if event.shown_from > event.tick:
        sentences.append(
            f"It waits {seconds((event.shown_from - event.tick) / rate)} behind another family's."
        )
    if event.replaced is not None:
        sentences.append(f"It replaces {accolade_name(recording, event.replaced)}, of the same family.")
    return sentences


def explain_player(recording: Recording, moment: Moment, player: str) -> tuple[str, list[str], Event | None]:
    state, limit, rate = moment.flow, moment.rules.chains.chain_time_limit, recording.match.tick_rate
    info = state.chains.get(player)
    left = seconds_left(info, state.tick, limit, rate)
    sentences = [f"{player} has {counted(state.scores.get(player, 0), 'point')}."]
    if (showing := state.on_screen(player)) is not None:
        sentences.append(f"{accolade_name(recording, showing.tag)} is on their screen.")
    if info is None:
        return f"{player} has no counted elimination yet.", sentences, None
    steps = recording.derived(Lanes).between(player, info.last_tick, info.last_tick)
    latest = recording.cause_of(steps[-1]) if steps else None
    if left is None:
        ago = f"The last elimination was {seconds((state.tick - info.last_tick) / rate)} ago."
        return f"{player} has no chain open.", [ago, *sentences], latest
    tag = moment.rules.chains.tags.get(info.counter + 1)
    prize = accolade_name(recording, tag) if tag else f"a chain of {info.counter + 1}"
    return (
        f"{player}'s chain is at {info.counter}.",
        [f"{seconds(left)} left for {prize}.", *sentences],
        latest,
    )
