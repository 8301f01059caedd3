"""Both stages joined, without a recording: step, jump, snapshot and restore. Batch runs use this."""

from __future__ import annotations

from msgspec import Struct
from msgspec.structs import replace

from debugger.model.basics.ticks import length_in_ticks, seconds_at
from debugger.model.basics.work import collector_paused, finish
from debugger.model.document.match import Match
from debugger.model.document.tunables import with_values
from debugger.model.engine.commands import Command
from debugger.model.engine.flow.stage import FlowStage
from debugger.model.engine.flow.state import FlowState
from debugger.model.engine.loot.records import Agent, Host, Item
from debugger.model.engine.loot.stage import running_loot
from debugger.model.engine.loot.state import LootState
from debugger.model.engine.planner import LootSources
from debugger.model.engine.schedule import Schedule
from debugger.model.engine.scheduling import scheduling
from debugger.model.engine.summary import Summary, summarise

TAIL_SECONDS = 30
LONGEST_TAIL_SECONDS = 3600


class Snapshot(Struct, frozen=True):
    flow: FlowState
    # What the flow has passed on so far. The loot at any tick follows from that and the match.
    passed_on: list[Command]
    agents: dict[int, Agent]
    hosts: dict[int, Host]
    items: dict[int, Item]


class Engine:
    def __init__(self, schedule: Schedule, snapshot: Snapshot | None = None) -> None:
        """Start before tick 0, or restore `snapshot`."""
        self._schedule = schedule
        self.flow = FlowStage(schedule.match, schedule, snapshot.flow if snapshot else None)
        self.flow.passed_on += snapshot.passed_on if snapshot else []

    @property
    def tick(self) -> int:
        return self.flow.state.tick

    def step(self) -> None:
        self.jump(self.tick + 1)

    def jump(self, tick: int) -> None:
        """Run on through `tick`."""
        self.flow.run(tick)

    def loot_sources(self) -> LootSources:
        """What the loot has been given up to the present tick."""
        return LootSources.of(self._schedule, self.flow.passed_on, self.tick)

    def loot(self) -> LootState:
        """Work out the loot at the end of the present tick."""
        return LootState.at_end(finish(running_loot(self.loot_sources())))

    def snapshot(self, loot: LootState | None = None) -> Snapshot:
        """The state at the end of the present tick. `loot` spares working out the loot again."""
        loot = loot or self.loot()
        return Snapshot(
            self.flow.state.copy(),
            self.flow.passed_on.copy(),
            dict(loot.agents),
            dict(loot.hosts),
            dict(loot.items),
        )


def schedule_of(match: Match, previous: Schedule | None = None) -> Schedule:
    """The match's inputs on their ticks, sharing with `previous` what is unchanged."""
    return finish(scheduling(match, previous))


def latest_end(schedule: Schedule) -> int:
    """The last tick, if the match has a duration, or else the latest that it can be."""
    match = schedule.match
    if match.duration is not None:
        return length_in_ticks(match.duration, match.tick_rate)
    return schedule.last_input + LONGEST_TAIL_SECONDS * match.tick_rate


def last_tick_of(schedule: Schedule, flow: FlowState) -> int:
    """The match's last tick, given the flow's state after running to `latest_end`."""
    if schedule.match.duration is not None or flow.timers:
        return latest_end(schedule)
    quiet_from = max(schedule.last_loot_input, flow.last_activity)
    return min(latest_end(schedule), quiet_from + TAIL_SECONDS * schedule.match.tick_rate)


def length_of(schedule: Schedule) -> int:
    """The match's last tick, running the flow only if it has no duration."""
    flow = FlowStage(schedule.match, schedule)
    if schedule.match.duration is None:
        flow.run(latest_end(schedule))
    return last_tick_of(schedule, flow.state)


def with_length(match: Match, last_tick: int) -> Match:
    """The match held to end on `last_tick`, whatever happens to its inputs and timers."""
    if match.duration is not None:
        return match
    return replace(match, duration=seconds_at(last_tick, match.tick_rate))


def tuning_holds_length(match: Match) -> bool:
    """Whether tuning must write in a duration, so that totals before and after cover the same time.

    Fights that follow the game's state play a mode to its end, and then its length is one of the results.
    """
    return match.duration is None and not match.traffic.follows_state


def tuned(match: Match, values: dict[str, float]) -> Match:
    """The match with other starting values, and the same length if tuning holds that."""
    if values and tuning_holds_length(match):
        match = with_length(match, length_of(schedule_of(match)))
    return with_values(match, values)


def run(match: Match, previous: Schedule | None = None) -> Summary:
    """Run a whole match, keeping no loot events and no keyframes."""
    with collector_paused():
        schedule = schedule_of(match, previous)
        flow = FlowStage(schedule.match, schedule)
        flow.run(latest_end(schedule))
        last_tick = last_tick_of(schedule, flow.state)
        loot = finish(running_loot(LootSources.of(schedule, flow.passed_on, last_tick)))
        return summarise(schedule.match, last_tick, flow.context.events, flow.state, LootState.at_end(loot))
