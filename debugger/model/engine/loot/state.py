"""The loot stage's state: frozen records in plain containers, so a snapshot is a few shallow copies."""

from __future__ import annotations

from msgspec import Struct, field
from msgspec.structs import replace

from debugger.model.document.geometry import Transform, compose
from debugger.model.document.inputs import AGENT_STATES, AgentState
from debugger.model.engine.loot.pool import Pool
from debugger.model.engine.loot.records import Agent, Handle, Host, Item

# Above any UID or drop serial. Packed into one number, heap entries compare faster than pairs.
PER_TICK = 1 << 22


class LootState(Struct, gc=False):
    tick: int = -1
    event_count: int = 0
    next_given: int = 0
    next_generated: int = 0
    values: dict[str, float] = {}
    value_changes: int = 0

    agents: dict[int, Agent] = {}
    agents_made: int = 0
    crowds: dict[AgentState, int] = field(default_factory=lambda: dict.fromkeys(AGENT_STATES, 0))
    # The serials of the drops attached to each UID; some may have ended.
    attached: dict[int, list[int]] = {}

    pool: Pool = field(default_factory=Pool)
    hosts: dict[int, Host] = {}
    # By drop serial.
    busy: dict[int, int] = {}
    items: dict[int, Item] = {}
    flagged: list[int] = []
    drops_searched: int = 0

    # Heaps of `tick * PER_TICK + UID or serial`. An entry that was overtaken is ignored when it comes up.
    removals: list[int] = []
    spawns: list[int] = []
    item_times: list[int] = []

    requested: int = 0
    skipped: int = 0
    born: int = 0
    collected: int = 0
    expired: int = 0
    destroyed: int = 0
    value_collected: float = 0.0

    def copy(self) -> LootState:
        return replace(
            self,
            values=self.values.copy(),
            agents=self.agents.copy(),
            crowds=self.crowds.copy(),
            attached={uid: serials.copy() for uid, serials in self.attached.items()},
            pool=self.pool.copy(),
            hosts=self.hosts.copy(),
            busy=self.busy.copy(),
            items=self.items.copy(),
            flagged=self.flagged.copy(),
            removals=self.removals.copy(),
            spawns=self.spawns.copy(),
            item_times=self.item_times.copy(),
        )

    def spacing(self) -> int:
        """How many events pay for one keyframe of this state."""
        return (len(self.agents) + len(self.hosts) + len(self.item_times) // 2 + len(self.attached)) // 3

    def agent(self, handle: Handle | None) -> Agent | None:
        """The agent behind a handle, or None when the handle is invalid."""
        found = None if handle is None else self.agents.get(handle.uid)
        return found if found is not None and found.handle == handle else None

    def item_transform(self, item: Item, rate: int) -> Transform:
        parent = self.agent(item.parent)
        return item.transform if parent is None else compose(item.transform, parent.pose_at(self.tick, rate))
