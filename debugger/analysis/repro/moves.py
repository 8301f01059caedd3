"""What can really happen in a mode, as inputs that a search can add."""

from collections.abc import Iterator
from itertools import cycle, islice
from typing import NamedTuple

from msgspec.structs import replace

from debugger.model.basics.tags import tag_path
from debugger.model.document.conditions import SCORE, Compare
from debugger.model.document.inputs import Elimination, EndPhase, Input, SendMessage, StartPhase, with_nested
from debugger.model.document.match import Match
from debugger.model.engine.flow.observers import hears
from debugger.model.engine.flow.processors import accolade_channels

MAX_BURST = 1_000
MAX_SIDES = 4


class Move(NamedTuple):
    """Inputs that are added together, on one tick."""

    actions: tuple[Input, ...]
    # After how many ticks the first timers that it sets fire.
    waits: tuple[int, ...] = ()
    # The id of the match's own input that it takes the place of, or 0.
    replaces: int = 0
    # The phase outside which it cannot happen.
    during: str | None = None


def hears_eliminations(match: Match) -> bool:
    """Whether an elimination can set off an observer, or change what one decides."""
    channels = accolade_channels(match)
    return any(
        observer.when == "score"
        or any(isinstance(that, Compare) for that in observer.conditions)
        or any(hears(observer, "message", tag) for tag in channels)
        for observer in match.observers
    )


def messages(match: Match) -> list[Move]:
    """Each message that an observer waits for and that only the game can send."""
    actions = (inner for action in match.observer_actions for inner in with_nested(action))
    sent = [*accolade_channels(match), *(action.tag for action in actions if isinstance(action, SendMessage))]
    awaited = {
        tag_path(observer.tag): observer.tag
        for observer in match.observers
        if observer.when == "message"
        and observer.tag
        and not any(hears(observer, "message", t) for t in sent)
    }
    return [Move((SendMessage(tag),)) for tag in awaited.values()]


def eliminations(match: Match, during: str | None) -> list[Move]:
    """For each side, one elimination, and as many at once as reach each thing that an observer waits for."""
    moves = []
    for player, enemies in _sides(match):
        for size in sorted(
            size for size in {1, *_awaited_counts(match, len(enemies))} if 0 < size <= MAX_BURST
        ):
            moves.append(
                Move(
                    tuple(Elimination(player, enemy) for enemy in islice(cycle(enemies), size)), during=during
                )
            )
    return moves


def retimings(match: Match) -> list[Move]:
    """The match's own starts, ends and messages at other times. The first, which begins the match, stays."""
    own = [written for written in match.inputs if isinstance(written, StartPhase | EndPhase | SendMessage)]
    return [Move((replace(written, line=None, id=0),), replaces=written.id) for written in own[1:]]


def _sides(match: Match) -> Iterator[tuple[str, list[str]]]:
    """A player of each team with their enemies. With no teams, one player against all."""
    teams = [players for players in match.scoring.teams.values() if players][:MAX_SIDES]
    everyone = dict.fromkeys((*match.players, *(p for team in match.scoring.teams.values() for p in team)))
    for team in teams or [(next(iter(everyone), "Player 1"),)]:
        yield team[0], [player for player in everyone if player not in team] or ["Player 2"]


def _awaited_counts(match: Match, enemies: int) -> Iterator[int]:
    for observer in match.observers:
        yield observer.count or 1
        for tags in (match.chains.tags, match.streaks.tags):
            yield from (count for count, tag in tags.items() if hears(observer, "message", tag))
        for that in observer.conditions:
            if isinstance(that, Compare):
                yield from _compared_counts(that, enemies)


def _compared_counts(that: Compare, enemies: int) -> Iterator[int]:
    """Enough to reach or pass a score, or else to leave no enemy alive."""
    sides = that.left, that.right
    if any(isinstance(side, str) and side.startswith(f"{SCORE}.") for side in sides):
        for side in sides:
            if not isinstance(side, str):
                yield int(side) + (that.op in ("<", ">"))
    else:
        yield enemies
