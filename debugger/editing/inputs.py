"""Adding, moving, muting, copying and deleting inputs. They are named by id, which outlives their place."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count, islice

import msgspec
from msgspec.structs import replace

from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_INPUTS
from debugger.model.basics.ticks import seconds_at
from debugger.model.document.inputs import AgentChange, Input, with_nested
from debugger.model.document.match import Match
from debugger.model.document.traffic import agent_count
from debugger.model.engine.baking import as_played
from debugger.model.engine.engine import schedule_of
from debugger.model.engine.schedule import Schedule, baked
from debugger.model.engine.waves import FIRST_GENERATED_UID, GeneratedAgents

MAX_WAVE = 10_000
MAX_COPIED = 100_000
Ids = Collection[int]


def added(match: Match, actions: Iterable[Input], tick: int) -> Match:
    """The match with these as new inputs on `tick`, after those already there."""
    at = seconds_at(tick, match.tick_rate)
    return _merged(match, match.inputs, [replace(action, at=at, id=0) for action in actions])


def moved(match: Match, ids: Ids, ticks: int) -> Match:
    """The match with these inputs so many ticks later."""
    if not ticks:
        return match
    return _merged(match, deleted(match, ids).inputs, _shifted(match, chosen(match, ids), ticks))


def pasted(match: Match, copies: Sequence[Input], tick: int) -> Match:
    """New inputs with the same gaps as `copies`, the earliest on `tick`."""
    _check_copied(copies)
    shifted = _shifted(match, copies, tick - min(map(match.tick_of, copies)))
    return _merged(match, match.inputs, [replace(written, id=0, line=None) for written in shifted])


def muted(match: Match, ids: Ids, mute: bool) -> Match:
    return replace(match, inputs=tuple(replace(i, muted=mute) if i.id in ids else i for i in match.inputs))


def deleted(match: Match, ids: Ids) -> Match:
    return replace(match, inputs=tuple(written for written in match.inputs if written.id not in ids))


def reordered(match: Match, input_id: int, step: int) -> Match:
    """Swap an input with the one that runs before (-1) or after (1) it on the same tick."""
    inputs = list(match.inputs)
    place = next(place for place, written in enumerate(inputs) if written.id == input_id)
    tick = match.tick_of(inputs[place])
    others = range(place + 1, len(inputs)) if step > 0 else range(place - 1, -1, -1)
    other = next((other for other in others if match.tick_of(inputs[other]) == tick), None)
    if other is None:
        raise InputError(f"it already runs {'last' if step > 0 else 'first'} on its tick")
    inputs[place], inputs[other] = inputs[other], inputs[place]
    return replace(match, inputs=tuple(inputs))


def chosen(match: Match, ids: Ids) -> list[Input]:
    """The inputs with these ids, in the file's order."""
    return [written for written in match.inputs if written.id in ids]


def as_text(inputs: Sequence[Input]) -> str:
    """For the clipboard: one input a line."""
    _check_copied(inputs)
    return msgspec.json.Encoder().encode_lines(replace(written, id=0) for written in inputs).decode()


def from_text(text: str) -> list[Input]:
    """The inputs that `as_text` wrote."""
    try:
        inputs: list[Input] = msgspec.json.Decoder(Input).decode_lines(text)
    except (msgspec.MsgspecError, RecursionError, UnicodeError):
        inputs = []
    if not inputs:
        raise InputError("the clipboard holds no inputs; copy some in the Inputs panel first")
    return inputs


def free_uids(match: Match) -> Iterator[int]:
    """From 1 up, the UIDs that no written or generated agent has."""
    roots = (*match.inputs, *match.observer_actions)
    taken = {a.agent for root in roots for a in with_nested(root) if isinstance(a, AgentChange)}
    generated = _generated_uids(match)
    return (uid for uid in count(1) if uid not in taken and uid not in generated)


def _generated_uids(match: Match) -> range:
    return range(FIRST_GENERATED_UID, FIRST_GENERATED_UID + sum(map(agent_count, match.traffic.waves)))


def dying_wave(match: Match, kind: str, size: int) -> list[Input]:
    """The deaths of so many new agents."""
    if not 1 <= size <= MAX_WAVE:
        raise InputError(f"a wave has from 1 to {MAX_WAVE:,} agents, not {size:,}")
    return [AgentChange(uid, kind) for uid in islice(free_uids(match), size)]


def with_traffic_written(match: Match, previous: Schedule | None = None, agents: bool = True) -> Match:
    """Turn the generated eliminations, and unless told otherwise the waves, into ordinary inputs."""
    schedule = as_played(schedule_of(match, previous))
    if agents:
        return baked(schedule)
    return replace(
        baked(replace(schedule, agents=GeneratedAgents())), traffic=replace(match.traffic, fights=None)
    )


def _check_copied(inputs: Sequence[Input]) -> None:
    if len(inputs) > MAX_COPIED:
        raise InputError(f"{len(inputs):,} inputs are over the limit of {MAX_COPIED:,} for one copy or paste")


def _shifted(match: Match, inputs: Sequence[Input], ticks: int) -> list[Input]:
    if min(map(match.tick_of, inputs), default=0) + ticks < 0:
        raise InputError("that would put an input before the match begins")
    return [replace(i, at=seconds_at(match.tick_of(i) + ticks, match.tick_rate)) for i in inputs]


def _merged(match: Match, kept: Sequence[Input], new: Sequence[Input]) -> Match:
    if len(kept) + len(new) > MAX_INPUTS:
        raise InputError(f"the match would have more than the limit of {MAX_INPUTS:,} inputs")
    # The sort is stable, so each tick keeps its order and the file stays in time order.
    return replace(match, inputs=tuple(sorted((*kept, *new), key=match.tick_of)))
