"""A sensible, valid first value for everything that can be added."""

from collections.abc import Callable, Iterable
from itertools import count
from typing import Any

from msgspec import NODEFAULT, Struct

from debugger.editing.inputs import free_uids
from debugger.editing.phases import root_of
from debugger.editing.properties import Property
from debugger.editing.typed import accolade_tags, names_for
from debugger.model.basics.errors import InputError
from debugger.model.basics.tags import lineage
from debugger.model.document import inputs
from debugger.model.document.checks import ExpectOrder
from debugger.model.document.conditions import ALIVE, Compare, PhaseIs
from debugger.model.document.document import Document
from debugger.model.document.flow_rules import Accolade, Observer, Phase
from debugger.model.document.loot_rules import LootEntry
from debugger.model.document.match import Match
from debugger.model.document.shapes import Role, Shape, fields_of
from debugger.model.document.traffic import Waves
from debugger.model.document.tunables import CHAIN_TIME_LIMIT
from debugger.model.document.walk import collected

_NEW_KEYS = {
    "assets": "NewAsset",
    "drops": "NewKind",
    "teams": "NewTeam",
    "counters": "NewCounter",
    "severities": "conflicting-phases",
}
# Stock Lyra awards every fifth elimination of a streak.
_STREAK_STEP = 5


def unused(stem: str, taken: Iterable[object]) -> str:
    """`stem`, or else `stem2`, `stem3` and so on: the first that is not taken in any case."""
    folded = {str(name).casefold() for name in taken}
    names = (stem if number == 1 else f"{stem}{number}" for number in count(1))
    return next(name for name in names if name.casefold() not in folded)


def taken_names(document: Document, role: Role) -> list[str]:
    """Every name of this kind that the document mentions, and every tag above a mentioned tag.

    A new item must have none of them, or naming it would rename those mentions too.
    """
    names = collected(document, role) if role else []
    return [above for tag in names for above in lineage(tag)] if role == "tag" else names


def fresh_key(document: Document, holder: Property) -> str | int:
    """A key that is not yet in this map."""
    assert holder.shape.key is not None
    if holder.path[-2] == "streaks":
        return int(max(holder.value, default=0)) + _STREAK_STEP
    if holder.shape.key.form == "whole":
        return int(max(holder.value, default=1)) + 1
    offered = names_for(Match(), "multiplier") if holder.shape.key.role == "multiplier" else []
    free = (name for name in offered if name not in holder.value)
    taken = [*holder.value, *taken_names(document, holder.shape.key.role)]
    return next(free, None) or unused(_NEW_KEYS.get(str(holder.path[-1]), "NewName"), taken)


def fresh_item(document: Document, holder: Property) -> Any:
    """A new item for this list or map."""
    match = document.match
    shape = holder.shape.item
    assert shape is not None
    if shape.records == (Phase,):
        return Phase(unused(f"{root_of(match)}.NewPhase", taken_names(document, "tag")))
    if inputs.StartPhase in shape.records:
        # The first phase is the likeliest to be the one whose start or end runs this action.
        return inputs.StartPhase(first_phase(match, -1))
    if shape.records == (PhaseIs, Compare) and match.counters:
        # A counter's name typed into a test of a phase would be taken for a tag.
        return _comparison(match)
    if shape.form != "text":
        return fresh_value(match, shape)
    taken = holder.value.values() if holder.shape.key else holder.value
    if shape.role == "player":
        in_teams = {name for team in match.scoring.teams.values() for name in team}
        free = (name for name in match.players if name not in in_teams and name not in taken)
        return next(free, None) or unused("NewPlayer", taken_names(document, "player"))
    if shape.role == "tag":
        return unused("Accolade.NewAccolade" if holder.shape.key else "NewTag", taken_names(document, "tag"))
    return unused("NewName", taken)


def fresh_value(match: Match, shape: Shape) -> Any:
    """A valid value of this shape."""
    if shape.first is not None:
        return shape.first
    if shape.records:
        return fresh_record(match, shape.records[0])
    if shape.choices:
        return shape.choices[0]
    if shape.role == "tag":
        return first_accolade(match) if shape.names == "accolade" else first_phase(match)
    if shape.form == "text":
        return next(iter(names_for(match, shape.role)), "NewName")
    if shape.form == "list" and shape.item is not None:
        return (fresh_value(match, shape.item),) * shape.fewest
    if shape.form == "numbers":
        return (0.0, 5.0) if shape.size == 2 else (0.0,) * shape.size
    return 0 if shape.form == "whole" else 1.0


def fresh_record(match: Match, record_type: type[Struct]) -> Any:
    """A valid record of any type. Only those whose fields depend on each other need a maker of their own."""
    if record_type in _MAKERS:
        return _MAKERS[record_type](match)
    fields = fields_of(record_type).values()
    needed = (field for field in fields if field.default is NODEFAULT or field.shape.first is not None)
    return record_type(**{field.name: fresh_value(match, field.shape) for field in needed})


def first_accolade(match: Match) -> str:
    """The first accolade that the match can award."""
    return next(iter(accolade_tags(match)), "Accolade.DoubleKill")


def first_phase(match: Match, place: int = 0) -> str:
    """The match's first phase, or with a `place` of -1 its last."""
    tags = names_for(match, "tag") or [f"{root_of(match)}.NewPhase"]
    return tags[place]


def first_kind(match: Match) -> str:
    """The first kind of agent other than players."""
    return next((kind for kind in names_for(match, "kind") if kind != inputs.PLAYER_KIND), Waves().kind)


def _accolade(match: Match) -> Accolade:
    defined = [accolade.tag.casefold() for accolade in match.chains.accolades]
    undefined = (tag for tag in accolade_tags(match) if tag.casefold() not in defined)
    return Accolade(next(undefined, None) or unused("Accolade.NewAccolade", defined))


def _observer(match: Match) -> Observer:
    # Hearing only a finish, it cannot set off a loop before the user has filled it in.
    action = inputs.StartPhase(first_phase(match, -1))
    return Observer(when="phase_end", tag=first_phase(match), reason="finished", do=(action,))


def _counting(match: Match) -> inputs.ChangeCounter:
    if not match.counters:
        raise InputError("there is no counter yet; add one under State, in the Rules panel")
    return inputs.ChangeCounter(next(iter(match.counters)))


def _comparison(match: Match) -> Compare:
    counter = next(iter(match.counters), None)
    return Compare(ALIVE, "<=", 1.0) if counter is None else Compare(counter, ">=", 1.0)


def _message(match: Match) -> inputs.SendMessage:
    heard = (observer.tag for observer in match.observers if observer.when == "message")
    return inputs.SendMessage(next(heard, None) or "Message.NewMessage")


def _elimination(match: Match) -> inputs.Elimination:
    instigator, target = (*match.players, None, None)[:2]
    return inputs.Elimination(instigator, target)


_MAKERS: dict[type[Struct], Callable[[Match], Struct]] = {
    ExpectOrder: lambda match: ExpectOrder((PhaseIs(first_phase(match)), PhaseIs(first_phase(match, -1)))),
    Observer: _observer,
    Accolade: _accolade,
    Compare: _comparison,
    inputs.ChangeCounter: _counting,
    inputs.SendMessage: _message,
    LootEntry: lambda match: LootEntry(next(iter(match.loot.assets), "")),
    Waves: lambda match: Waves(first_kind(match)),
    inputs.Nested: lambda match: inputs.Nested(first_phase(match), inputs.StartPhase(first_phase(match, -1))),
    inputs.Elimination: _elimination,
    inputs.AgentChange: lambda match: inputs.AgentChange(next(free_uids(match)), first_kind(match)),
    inputs.SetValue: lambda match: inputs.SetValue(CHAIN_TIME_LIMIT, match.chains.chain_time_limit),
    inputs.ClaimLoot: lambda match: inputs.ClaimLoot(inputs.DropRef(0, 1)),
    inputs.FlagHost: lambda match: inputs.FlagHost(inputs.DropRef(0, 1)),
}
