"""What the parts of the loot stage share while it runs."""

import struct

from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_LOOT_EVENTS
from debugger.model.basics.ticks import length_in_ticks
from debugger.model.document.inputs import SetValue
from debugger.model.document.match import Match
from debugger.model.document.tunables import find_tunable, note_change, with_values
from debugger.model.engine.commands import Command
from debugger.model.engine.events import EventReached
from debugger.model.engine.loot.events import Change, LootEvent, LootValueSet
from debugger.model.engine.loot.records import Host
from debugger.model.engine.loot.state import LootState
from debugger.model.engine.loot.templates import ResolvedEntry, resolve

# One event as a packed row: kind, tick, slot, key, cause and host. `tracks.py` reads them as columns.
EVENT_ROW = struct.Struct("<Biiqqi")
NO_CAUSE = 0
_pack = EVENT_ROW.pack


class LootContext:
    def __init__(self, match: Match, state: LootState, record: bool) -> None:
        self.state = state
        self.rate = match.tick_rate
        self.record = record
        self.rows = bytearray()
        self.facts: list[object] = []
        self.pooled: dict[int, Host] = {}
        self.slot = 0
        self.stop_at = MAX_LOOT_EVENTS + 1
        self._use_rules(with_values(match, state.values))

    def _use_rules(self, rules: Match) -> None:
        self.rules = rules
        self.pool_rules = rules.loot.pool
        self.dying_ticks = max(1, length_in_ticks(rules.loot.dying_time, self.rate))
        self._resolved: dict[str, tuple[ResolvedEntry, ...]] = {}

    def set_value(self, action: SetValue, command: Command) -> None:
        tunable = find_tunable(self.rules, action.name)
        change = Change(tunable.name, tunable.value(self.rules), action.value)
        self._use_rules(note_change(self.rules, self.state, tunable, action.value))
        self.emit(LootValueSet, command.key, command.cause or NO_CAUSE, 0, change)

    def entries(self, kind: str) -> tuple[ResolvedEntry, ...]:
        found = self._resolved.get(kind)
        if found is None:
            loot = self.rules.loot
            found = self._resolved[kind] = tuple(resolve(e, loot, self.rate) for e in loot.entries_of(kind))
        return found

    def emit(self, event_type: type[LootEvent], key: int, cause: int, host: int, facts: object) -> None:
        """Record an event whose change to the state is already made."""
        state = self.state
        if self.record:
            self.rows += _pack(event_type.kind, state.tick, self.slot, key, cause, host)
            self.facts.append(facts)
        state.event_count = count = state.event_count + 1
        if count >= self.stop_at:
            if count <= MAX_LOOT_EVENTS:
                raise EventReached
            cause_text = f"the match passes the limit of {MAX_LOOT_EVENTS:,} agent and loot events"
            raise InputError(cause_text, f"tick {state.tick:,}")
