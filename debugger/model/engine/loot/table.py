"""Every drop as one row of plain columns: what figures, charts and exported tables are made from."""

from typing import Literal, NamedTuple, get_args

import numpy as np

from debugger.model.basics.columns import Array
from debugger.model.engine.commands import NEVER
from debugger.model.engine.loot.instants import tick_of
from debugger.model.engine.loot.stage import Drops

# "orphaned" and "flagged" went with their host, born or not. "pending" has not ended when the match does.
Fate = Literal["skipped", "collected", "expired", "orphaned", "flagged", "pending"]
FATES: tuple[Fate, ...] = get_args(Fate)
# The tick of what did not happen.
NO_TICK = -1


class DropTable(NamedTuple):
    """In the order of the drops' serials. No pool value changes any of it; `LootRun.hosts` has the hosts."""

    requested: Array
    born: Array
    claimed: Array
    ended: Array
    # A place in FATES.
    fate: Array
    # The owner's UID and kind, and the entry's place among that kind's, from 0.
    owner: Array
    kind: Array
    entry: Array
    asset: Array
    # What the item is worth if it is collected.
    value: Array
    chance: Array

    def met(self, fate: Fate) -> Array:
        """For each drop, whether it met this fate."""
        found: Array = self.fate == FATES.index(fate)
        return found


def drop_table(drops: Drops) -> DropTable:
    """Kinds are spelled as the inputs have them, and assets as the entries do."""
    lives = drops.lives
    requests = drops.requests
    by_order = lives.flagged_by_order()
    ends: dict[Fate, Array] = {
        "skipped": lives.skipped,
        "collected": lives.collected,
        "expired": lives.expired,
        "orphaned": np.where(by_order, NEVER, lives.destroyed),
        "flagged": np.where(by_order, lives.destroyed, NEVER),
    }
    has_ended = [instants < NEVER for instants in ends.values()]
    kinds = np.array([kind for kind, _ in drops.agents.roles], object)
    return DropTable(
        requested=requests.ticks,
        born=_ticks(lives.born),
        claimed=_ticks(lives.claimed),
        ended=_ticks(np.select(has_ended, list(ends.values()), NEVER)),
        fate=np.select(has_ended, list(map(FATES.index, ends)), FATES.index("pending")),
        owner=requests.uids,
        kind=kinds[drops.agents.role[requests.owners]],
        entry=requests.places,
        asset=requests.each(lambda entry: entry.config.asset, object),
        value=drops.values,
        chance=requests.chances,
    )


def _ticks(instants: Array) -> Array:
    return np.where(instants < NEVER, tick_of(instants), NO_TICK)
