"""The loot life cycle as a SimPy user would write it: the baseline for `matchscope run`.

It is given the same inputs and the same rolls, so its totals must equal ours. It has no phases, chains,
transforms or attachment, none of which it is charged for.
"""

import json
import sys
from collections import Counter, deque
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import simpy
from simpy.events import Event

from debugger.formats.opening import read_matches
from debugger.model.basics.randomness import RandomStream, mixed_seed
from debugger.model.basics.ticks import length_in_ticks
from debugger.model.document.inputs import AgentChange, Elimination
from debugger.model.engine.engine import latest_end, schedule_of
from debugger.model.engine.loot.templates import claim_ticks, resolve, spawn_chance

# Fractions of a tick put the steps of one tick in the model's order.
INPUTS, TAKE, RECYCLE, TRIM = 0.125, 0.25, 0.5, 0.75


def changes_of(schedule):
    """Each agent input's tick, UID, kind and state, taken from the columns without making a command of it."""
    agents = schedule.agents
    rows = zip(agents.ticks.tolist(), agents.uids.tolist(), agents.role.tolist(), strict=True)
    changes = [(tick, uid, *agents.roles[role]) for tick, uid, role in rows]
    for command in schedule.flow + schedule.loot:
        action = command.action
        if isinstance(action, AgentChange):
            changes.append((command.tick, action.agent, action.kind, action.state))
        elif isinstance(action, Elimination):
            # Dying players count towards the chance too.
            changes.append((command.tick, action.target, "Player", "Dying"))
    return sorted(changes, key=itemgetter(0))


class LootModel:
    def __init__(self, match):
        schedule, rate = schedule_of(match), match.tick_rate
        self.env = simpy.Environment()
        self.seed = match.seed
        self.entries = {k: [resolve(e, match.loot, rate) for e in es] for k, es in match.loot.drops.items()}
        self.dying_ticks = length_in_ticks(match.loot.dying_time, rate)
        self.idle_ticks = length_in_ticks(match.loot.pool.idle_life_span, rate)
        self.states, self.crowds, self.idle, self.totals = {}, Counter(), deque(), Counter()
        self.removals = {}
        self.env.process(self.inputs(changes_of(schedule)))
        self.env.run(until=latest_end(schedule) + 1)

    def until(self, time) -> Event:
        return self.env.timeout(time - self.env.now)

    def inputs(self, changes):
        for tick, same_tick in groupby(changes, itemgetter(0)):
            yield self.until(tick + INPUTS)
            requests = []
            for _, uid, kind, state in same_tick:
                self.crowds[self.states.get(uid)] -= 1
                self.states[uid] = state
                self.crowds[state] += 1
                if state == "Dying":
                    self.removals[uid] = tick
                    self.env.process(self.dying(uid, tick))
                for place, entry in enumerate(self.entries.get(kind, ())):
                    if entry.config.enable and entry.config.agent_behavior_state == state:
                        requests.append((uid, place, entry))
            for uid, place, entry in sorted(requests, key=lambda request: request[0]):
                self.env.process(self.drop(tick, uid, place, entry))

    def dying(self, uid, tick):
        yield self.until(tick + self.dying_ticks)
        if self.removals.get(uid) == tick:
            del self.removals[uid]
            self.crowds[self.states.pop(uid)] -= 1

    def drop(self, tick, uid, place, entry):
        totals, template = self.totals, entry.template
        totals["requested"] += 1
        totals["reused" if self.idle else "created"] += 1
        if self.idle:
            self.idle.pop()
        stream = RandomStream(mixed_seed(self.seed, tick, uid, place))
        crowd = self.crowds[entry.config.agent_behavior_state]
        if stream.fraction() < spawn_chance(entry.config.spawn_probability, crowd):
            tick += entry.delay_ticks
            yield self.until(tick + TAKE)
            totals["born"] += 1
            stream.fraction()
            claim = claim_ticks(template.claim_line, stream.state)
            if claim is not None and claim < template.life_ticks:
                yield self.until(tick + claim + TAKE)
                tick, fate = tick + claim + template.fly_ticks, "collected"
            else:
                tick, fate = tick + template.life_ticks, "expired"
        else:
            fate = "skipped"
        yield self.until(tick + RECYCLE)
        totals[fate] += 1
        self.idle.append(host := object())
        yield self.until(tick + self.idle_ticks + TRIM)
        if self.idle and self.idle[0] is host:
            self.idle.popleft()
            totals["trimmed"] += 1


if __name__ == "__main__":
    print(json.dumps(LootModel(read_matches(Path(sys.argv[1]))[0].document.match).totals))
