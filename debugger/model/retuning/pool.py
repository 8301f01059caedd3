"""A recorded loot run under another PoolIdleLifeSpan or minimum, without running the loot again.

Neither changes what drops, whether it is a starting value or a `set` input. So the run's takes, returns and
destroys go through a new `Pool`, and its events and keyframes are given the hosts that come out.
"""

from collections.abc import Callable

import numpy as np

from debugger.model.commands import Command
from debugger.model.limits import MAX_LOOT_EVENTS, MAX_TUNING_CHANGES
from debugger.model.loot.stage import LootStage
from debugger.model.loot.state import LootState
from debugger.model.match import Match
from debugger.model.retuning.pool_script import OPAQUE_ROWS, Script, order_of, parted, reading
from debugger.model.retuning.renumbering import Replay
from debugger.model.tracks import EVENT_ROWS, POOL_ROWS, LootTrack, SharedFacts
from debugger.model.work import Work


def can_repool(track: LootTrack, match: Match, given: list[Command]) -> bool:
    """Whether `given` differs from the track's only in written `set` inputs of the pool."""
    (_, old_others), (sets, others) = parted(track.given, match), parted(given, match)
    # A real run must refuse what may pass a limit.
    return (
        others == old_others
        and all(command.cause is None for command in sets)
        and len(track) + track.final.requested + len(sets) <= MAX_LOOT_EVENTS
        and track.final.value_changes + len(sets) <= MAX_TUNING_CHANGES
    )


def repooling(
    track: LootTrack, match: Match, given: list[Command], restore: Callable[[LootState], LootStage]
) -> Work[LootTrack]:
    origin = track if track.origin is None else track.origin
    if Script not in origin.derived:
        origin.derived[Script] = yield from reading(origin, match)
    script: Script = origin.derived[Script]
    replay = Replay(match, origin, script, given)
    yield from replay.running()
    rows = script.rows.view(OPAQUE_ROWS).copy().view(EVENT_ROWS)
    rows["host"] = np.array(replay.numbers)[script.serials]
    rows["kind"][script.moves] = replay.kinds
    yield None
    own = np.frombuffer(replay.context.rows, EVENT_ROWS)
    before = np.searchsorted(script.order, order_of(own), "right")
    rows = np.insert(rows.view(OPAQUE_ROWS), before, own.view(OPAQUE_ROWS)).view(EVENT_ROWS)
    yield None
    places = np.insert(script.places, before, ~np.arange(len(own)))
    facts = SharedFacts(origin.facts, replay.context.facts, places)
    pool = np.frombuffer(replay.pool_rows, POOL_ROWS)
    final, keyframes = replay.adapted(origin.final), origin.keyframes.adapted(restore, replay.adapted)
    return LootTrack(rows, facts, pool, final, keyframes, given, track.generated, {}, origin)
