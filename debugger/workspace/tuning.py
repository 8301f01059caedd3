"""Live tuning: of the whole match, or from the cursor's tick on."""

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from debugger.model.basics.ticks import seconds_at
from debugger.model.document.inputs import Input, SetValue
from debugger.model.document.match import Match
from debugger.model.document.tunables import find_tunable
from debugger.model.engine.engine import length_of, schedule_of, tuning_holds_length, with_length
from debugger.workspace.workspace import Workspace


class Tuning(QObject):
    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.from_cursor = False
        self._workspace = workspace
        # A drag made while playing keeps to the tick on which it began.
        self._gesture: object = None
        self._gesture_tick = 0

    def set_from_cursor(self, from_cursor: bool) -> None:
        """Choose between tuning the whole match and tuning from the cursor's tick on."""
        self.from_cursor = from_cursor
        self.changed.emit()

    def value(self, name: str) -> float:
        """The starting value, or the one in force at the cursor."""
        workspace = self._workspace
        tunable = find_tunable(workspace.match, name)
        start = tunable.value(workspace.match)
        if not self.from_cursor:
            return start
        if workspace.is_stale:
            # The recording does not hold the newest `set` yet.
            tick_of = workspace.match.tick_of
            sets = [i for i in workspace.match.inputs if _sets(i, name) and not i.muted]
            past = sorted((i for i in sets if tick_of(i) <= workspace.cursor.tick), key=tick_of)
            return past[-1].value if past and isinstance(past[-1], SetValue) else start
        state = workspace.moment.loot if tunable.is_loot else workspace.moment.flow
        return state.values.get(tunable.name, start)

    def tune(self, values: dict[str, float], gesture: object = None) -> None:
        """Set these numbers, or raise InputError. Calls with the same `gesture` make one undo step."""
        workspace = self._workspace
        match = self._workspace.match
        if gesture is None or gesture is not self._gesture:
            self._gesture = gesture
            self._gesture_tick = workspace.cursor.tick
        for name, value in values.items():
            tunable = find_tunable(match, name)
            if self.from_cursor:
                match = _set_from(match, self._gesture_tick, tunable.name, tunable.checked(value))
            else:
                match = tunable.applied(match, value)
        workspace.edit_match(f"Tune {', '.join(values)}", self._holding_length(match), gesture)

    def _holding_length(self, match: Match) -> Match:
        """Write a duration only when the length would otherwise change."""
        recording = self._workspace.recording
        if (
            tuning_holds_length(match)
            # After a refusal, the recording's length is an earlier match's.
            and self._workspace.refusal is None
            and length_of(schedule_of(match, recording.schedule)) != recording.last_tick
        ):
            return with_length(match, recording.last_tick)
        return match


def _set_from(match: Match, tick: int, name: str, value: float) -> Match:
    inputs = list(match.inputs)
    same = [
        place
        for place, written in enumerate(inputs)
        if _sets(written, name) and match.tick_of(written) == tick
    ]
    if same:
        inputs[same[-1]] = replace(inputs[same[-1]], value=value, muted=False)
    else:
        # Before the tick's other inputs, so that they already see it.
        place = next((p for p, written in enumerate(inputs) if match.tick_of(written) >= tick), len(inputs))
        inputs.insert(place, SetValue(name, value, at=seconds_at(tick, match.tick_rate)))
    return replace(match, inputs=tuple(inputs))


def _sets(written: Input, name: str) -> bool:
    return isinstance(written, SetValue) and written.name.casefold() == name.casefold()
