"""Bots for a match that has rules and no play yet."""

from collections import Counter

from msgspec.structs import replace

from debugger.model.document.match import Match
from debugger.model.document.traffic import Fights, Traffic
from debugger.model.engine.engine import run
from debugger.model.engine.summary import Summary

_KILLS_A_PLAYER_A_MINUTE = 2.0
_SHORTEST_SECONDS = 300.0


def with_bots(match: Match) -> Match:
    """They fight in the phase that scores, or else in the one that lasts longest."""
    summary = run(match)
    fights = Fights(
        end=max(_SHORTEST_SECONDS, summary.last_tick / match.tick_rate),
        kills_per_minute=_KILLS_A_PLAYER_A_MINUTE * len(match.players),
        during=match.scoring.during or _main_phase(summary),
    )
    return replace(match, traffic=Traffic(version=2, fights=fights))


def _main_phase(summary: Summary) -> str | None:
    """The longest; but an endless phase after a lone warm-up, however short its run here."""
    lengths = Counter[str]()
    for phase in summary.phases:
        lengths[phase.tag] += (summary.last_tick if phase.end is None else phase.end) - phase.start
    open_ended = [phase.tag for phase in summary.phases if phase.end is None]
    longest = max(lengths, key=lengths.__getitem__, default=None)
    is_only_warm_up = longest is not None and len(summary.phases) <= 2
    return open_ended[-1] if open_ended and is_only_warm_up else longest
