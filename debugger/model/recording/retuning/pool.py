"""A recorded loot run under another PoolIdleLifeSpan or minimum, without running the loot again.

Neither changes what drops, whether it is a starting value or a `set` input. So the run's takes, returns and
destroys go through a new `Pool`, and its events and keyframes are given the hosts that come out.
"""

from collections.abc import Callable

import numpy as np

from debugger.model.basics.limits import MAX_LOOT_EVENTS, MAX_TUNING_CHANGES
from debugger.model.basics.work import Work
from debugger.model.document.inputs import SetValue
from debugger.model.document.match import Match
from debugger.model.engine.commands import Command
from debugger.model.engine.loot.stage import LootStage
from debugger.model.engine.loot.state import LootState
from debugger.model.recording.retuning.pool_script import Script, order_of, reading
from debugger.model.recording.retuning.renumbering import Replay
from debugger.model.recording.tracks import EVENT_ROWS, POOL_ROWS, Array, LootTrack, SharedFacts

_ROWS_PER_SLICE = 20_000
# numpy moves whole rows several times faster when it does not know their fields.
_OPAQUE_ROWS = np.dtype((np.void, EVENT_ROWS.itemsize))


def is_within_limits(track: LootTrack, given: list[Command]) -> bool:
    """Whether another pool is sure to pass no limit. Only a real run can refuse a match."""
    changes = sum(type(command.action) is SetValue for command in given)
    most_events = len(track) + track.final.requested + changes
    return most_events <= MAX_LOOT_EVENTS and track.final.value_changes + changes <= MAX_TUNING_CHANGES


def repooling(
    track: LootTrack, match: Match, given: list[Command], restore: Callable[[LootState], LootStage]
) -> Work[LootTrack]:
    origin = track if track.origin is None else track.origin
    if Script not in origin.derived:
        origin.derived[Script] = yield from reading(origin, match)
    script: Script = origin.derived[Script]
    replay = Replay(match, origin, script, given)
    yield from replay.running()
    own = np.frombuffer(replay.context.rows, EVENT_ROWS)
    before = np.searchsorted(script.order, order_of(own), "right")
    rows = yield from _rewriting(origin, script, replay, own, before)
    places = np.insert(script.places, before, ~np.arange(len(own)))
    facts = SharedFacts(origin.facts, replay.context.facts, places)
    pool = np.frombuffer(replay.pool_rows, POOL_ROWS)
    final, keyframes = replay.adapted(origin.final), origin.keyframes.adapted(restore, replay.adapted)
    return LootTrack(rows, facts, pool, final, keyframes, given, track.generated, {}, origin)


def _rewriting(origin: LootTrack, script: Script, replay: Replay, own: Array, before: Array) -> Work[Array]:
    """The script's events with their new hosts, and each of `own` put `before` one of them."""
    numbers, kinds, written = np.array(replay.numbers), origin.kinds[script.places], bytearray()
    kinds[script.moves] = np.frombuffer(replay.kinds, np.uint8)
    for start in range(0, len(kinds) + 1, _ROWS_PER_SLICE):
        part = slice(start, start + _ROWS_PER_SLICE)
        rows = origin.rows.view(_OPAQUE_ROWS)[script.places[part]].view(EVENT_ROWS)
        rows["host"], rows["kind"] = numbers[script.serials[part]], kinds[part]
        added = slice(*before.searchsorted((part.start, part.stop)))
        written += np.insert(
            rows.view(_OPAQUE_ROWS), before[added] - start, own.view(_OPAQUE_ROWS)[added]
        ).tobytes()
        yield None
    return np.frombuffer(written, EVENT_ROWS)
