"""What differs between two recordings: rules, totals, and each accolade and phase change."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator
from itertools import pairwise
from typing import Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import asdict

from debugger.analysis.describe import describe_end, short_tag
from debugger.analysis.lab.measures import MEAN_IDLE, accolade_names
from debugger.analysis.lab.population import Member
from debugger.analysis.lab.scores import score_of
from debugger.analysis.lab.was_now import Reading, declared_readings
from debugger.analysis.rule_changes import rule_changes, text_at
from debugger.model.basics.wording import clock, counted, seconds
from debugger.model.document.match import Match
from debugger.model.engine.flow.accolades import display_name
from debugger.model.engine.flow.events import AccoladeAwarded, PhaseBegan, PhaseEnded
from debugger.model.recording.recording import Recording
from debugger.model.recording.tracks import Array

Change = Literal["new", "lost", "changed", "moved"]
JITTER_SECONDS = 1.0


class Difference(Struct, frozen=True):
    # In the present recording's ticks.
    tick: int
    change: Change
    text: str
    # The present recording's event, if it has one.
    key: int | None = None


class ChangedRule(Struct, frozen=True):
    name: str
    was: str
    now: str


class _Happening(Struct, frozen=True):
    tick: int
    key: int
    # A player or a phase, and what happened to them.
    subject: str
    what: str
    # What it is told apart by, where `subject` and `what` are only one spelling.
    identity: tuple[str, str]


def differences(baseline: Recording, now: Recording) -> list[Difference]:
    """In tick order. Things are paired by what and when they are, so the two may be unrelated files."""
    rate = now.match.tick_rate
    if baseline.ghost is not None and now.ghost is not None:
        return _between_logs(baseline, now)
    lost, new = _pair_up(list(_accolades(baseline, rate)), list(_accolades(now, rate)), _same_thing)[1:]
    changed, lost, new = _pair_up(lost, new, lambda h: (h.tick, h.identity[0]))
    found = [Difference(b.tick, "changed", f"{b.subject}: {b.what}, was {a.what}", b.key) for a, b in changed]
    gone, come = _pair_up(list(_phases(baseline, rate)), list(_phases(now, rate)), _same_thing)[1:]
    moved, gone, come = _pair_up(gone, come, lambda h: h.identity)
    found += [
        Difference(b.tick, "moved", f"{b.subject}: {b.what}, was at {clock(a.tick, rate)}", b.key)
        for a, b in moved
    ]
    found += [Difference(h.tick, "new", f"{h.subject}: {h.what}", h.key) for h in new + come]
    found += [Difference(h.tick, "lost", f"{h.subject}: {h.what}") for h in lost + gone]
    return sorted([*found, *_pool_parting(baseline, now)], key=lambda difference: difference.tick)


def _between_logs(baseline: Recording, now: Recording) -> list[Difference]:
    """No two plays have the same times, so things are paired in order.

    A phase change has moved when the wait since the one before it differs by more than jitter. So a slower
    load is no difference, and a long warmup is one and not one for all that follows it.
    """
    rate = now.match.tick_rate
    changes = (sorted(_phases(each, rate), key=lambda change: change.tick) for each in (baseline, now))
    pairs, lost, new = _pair_up(next(changes), next(changes), lambda h: h.identity)
    found = []
    for (old_before, new_before), (old, late) in pairwise(pairs):
        was = (old.tick - old_before.tick) / rate
        wait = (late.tick - new_before.tick) / rate
        if abs(wait - was) > JITTER_SECONDS:
            shift = f"{seconds(abs(wait - was))} {'later' if wait > was else 'sooner'}"
            text = f"{late.subject}: {late.what} {shift}"
            found.append(Difference(late.tick, "moved", text, late.key))
    awards = (list(_accolades(each, rate)) for each in (baseline, now))
    _, unsent, sent = _pair_up(next(awards), next(awards), lambda h: h.identity)
    found += [Difference(h.tick, "new", f"{h.subject}: {h.what}", h.key) for h in new + sent]
    found += [Difference(h.tick, "lost", f"{h.subject}: {h.what}") for h in lost + unsent]
    return sorted(found, key=lambda difference: difference.tick)


def changed_rules(baseline: Match, now: Match) -> list[ChangedRule]:
    """Every rule that differs, and then whether the inputs do."""
    found = [
        ChangedRule(name, text_at(baseline, old), text_at(now, new))
        for name, old, new in rule_changes(baseline, now)
    ]
    if baseline.inputs != now.inputs:
        was, here = (counted(len(match.inputs), "input") for match in (baseline, now))
        found.append(ChangedRule("Inputs", was, here if was != here else f"{here}, not all the same"))
    return found


def changed_figures(baseline: Recording, now: Recording) -> list[Reading]:
    """The pacing figures that differ, then the other totals."""
    found = [reading for figure, reading in declared_readings(baseline, now) if figure.is_pacing]
    names = accolade_names([Member("", now.match), Member("", baseline.match)])
    was, new = (_totals(each, names) for each in (baseline, now))
    found += [Reading(name, was[name], new[name], 2 if name == MEAN_IDLE.title else 0) for name in new]
    return [reading for reading in found if reading.was != reading.now]


def _same_thing(happening: _Happening) -> Hashable:
    return happening.tick, happening.identity


def _pair_up(
    old: list[_Happening], new: list[_Happening], identity: Callable[[_Happening], Hashable]
) -> tuple[list[tuple[_Happening, _Happening]], list[_Happening], list[_Happening]]:
    """Pair things of one identity, oldest with oldest. Returns the pairs, the old left over, and the new."""
    waiting: defaultdict[Hashable, deque[_Happening]] = defaultdict(deque)
    for happening in old:
        waiting[identity(happening)].append(happening)
    pairs = []
    spare = []
    for happening in new:
        if like := waiting.get(identity(happening)):
            pairs.append((like.popleft(), happening))
        else:
            spare.append(happening)
    return pairs, sorted((h for like in waiting.values() for h in like), key=lambda h: h.tick), spare


def _accolades(recording: Recording, rate: int) -> Iterator[_Happening]:
    chains = recording.match.chains
    scale = rate / recording.match.tick_rate
    for event in recording.flow_events(AccoladeAwarded):
        player = event.message.instigator or ""
        tag = event.message.verb
        identity = player, f"{tag.casefold()} {event.message.magnitude}"
        yield _Happening(
            round(event.tick * scale), event.key, player, display_name(chains.accolades, tag), identity
        )


def _phases(recording: Recording, rate: int) -> Iterator[_Happening]:
    scale = rate / recording.match.tick_rate
    events: list[PhaseBegan | PhaseEnded] = [
        *recording.flow_events(PhaseBegan),
        *recording.flow_events(PhaseEnded),
    ]
    for event in events:
        what = describe_end(event) if isinstance(event, PhaseEnded) else "starts"
        # A log does not say what timed out, and must still pair with a run of the rules.
        identity = event.tag.casefold(), event.reason if isinstance(event, PhaseEnded) else what
        yield _Happening(
            round(event.tick * scale),
            event.key,
            short_tag(recording, event.tag),
            what,
            identity,
        )


def _pool_parting(baseline: Recording, now: Recording) -> Iterator[Difference]:
    """The first tick on which each of the pool's counts differs."""
    scale = now.match.tick_rate / baseline.match.tick_rate
    old = baseline.loot.pool
    new = now.loot.pool
    if old is new:
        return
    old_ticks = np.rint(old["tick"] * scale).astype(np.int64)
    ticks = np.concatenate([old_ticks, new["tick"]])
    places = old_ticks.searchsorted(ticks, "right"), new["tick"].searchsorted(ticks, "right")
    for name in ("busy", "idle", "created"):
        was = _at(old[name], places[0])
        here = _at(new[name], places[1])
        if len(parted := np.flatnonzero(was != here)):
            first = parted[ticks[parted].argmin()]
            text = f"{name.capitalize()} hosts first differ: {here[first]:,}, was {was[first]:,}"
            yield Difference(int(ticks[first]), "changed", text)


def _at(counts: Array, places: Array) -> Array:
    found: Array = np.append(0, counts)[places]
    return found


def _totals(recording: Recording, names: dict[int, str]) -> dict[str, float]:
    score = recording.derived(score_of)
    totals: dict[str, float] = {f"{name} (×{n})": score.accolades.get(n, 0) for n, name in names.items()}
    totals["Kills counted"] = score.kills
    for name, count in asdict(score.pool.totals).items():
        totals[_POOL_NAMES.get(name, f"Hosts {name}")] = count
    totals |= {
        MEAN_IDLE.title: round(score.pool.mean_idle, 2),
        "Worst tick's creations": score.pool.worst_tick,
    }
    return totals | {f"Loot {name}": count for name, count in asdict(score.loot).items()}


_POOL_NAMES = {
    "busy": "Busy at the end",
    "idle": "Idle at the end",
    "peak_busy": "Peak busy",
    "peak_idle": "Peak idle",
    "idle_host_ticks": "Idle host ticks",
}
