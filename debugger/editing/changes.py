"""Giving a property a new value. Where that renames something, every mention of it follows."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from debugger.editing import names
from debugger.editing.fresh import first_accolade, first_kind, first_phase, fresh_record, fresh_value
from debugger.editing.phases import PHASES, rename_tag
from debugger.editing.properties import Property
from debugger.editing.references import following
from debugger.model.basics.errors import InputError
from debugger.model.document.checks import Bounded
from debugger.model.document.conditions import Compare
from debugger.model.document.document import Document
from debugger.model.document.flow_rules import PHASE_TRIGGERS, Observer, Trigger
from debugger.model.document.inputs import ChangeCounter, SetValue
from debugger.model.document.match import Match, value_at, with_value_at
from debugger.model.document.rotation import angles_of, quaternion_of
from debugger.model.document.shapes import Shape, fields_of
from debugger.model.document.tunables import find_tunable
from debugger.model.document.validation import check_tag

PLAYERS = ("match", "players")
_FIRST_SCORE = 10


def changed(document: Document, prop: Property, value: Any) -> Document:
    """For a property that chooses among records, `value` may be the type to turn it into."""
    if value == prop.value or value is type(prop.value):
        return document
    path = prop.path
    if prop.is_key:
        return _with_key_renamed(document, prop, value)
    if prop.shape.role == "tag":
        check_tag(value)
    # Only a declaration renames. Any other tag, an accolade's too, is a mention, and changes alone.
    if path[:3] == PHASES and path[4:] == ("tag",):
        return rename_tag(document, prop.value, value)
    if path[:-1] == PLAYERS:
        return names.renamed(document, "player", prop.value, value)
    if prop.axis is not None:
        angles = angles_of(value_at(document, path))
        value = quaternion_of(with_value_at(angles, (prop.axis,), value))
    elif isinstance(value, type):
        value = _converted(document.match, prop.value, value)
    elif owner := _owner_with(document.match, value_at(document, path[:-1]), path[-1], value):
        return following(document, with_value_at(document, path[:-1], owner))
    return following(document, with_value_at(document, path, value))


def _owner_with(match: Match, owner: object, field: str | int, value: Any) -> Struct | None:
    """The whole record, if the new value of this field changes others of its fields."""
    if isinstance(owner, Observer) and field == "when":
        return listening_for(match, owner, value)
    if isinstance(owner, SetValue) and field == "name":
        return _setting(match, owner, value)
    if isinstance(owner, ChangeCounter) and field == "to":
        return replace(owner, to=value, add=1)
    if isinstance(owner, Bounded) and field in ("at_least", "at_most"):
        return _bounded(owner, str(field), value)
    return None


def switched(document: Document, prop: Property) -> Document:
    """Turn a flag, or a group that can be left out, on or off."""
    if prop.shape.form == "flag":
        return changed(document, prop, not prop.value)
    return changed(document, prop, fresh_value(document.match, prop.shape) if prop.value is None else None)


def _with_key_renamed(document: Document, prop: Property, new: str | int) -> Document:
    holder = prop.path[:-1]
    old = prop.value
    items = value_at(document, holder)
    if new in items:
        raise InputError(f"'{new}' is already in this list")

    def renamed(key: str | int) -> str | int:
        return new if key == old else key

    if prop.shape.role in ("asset", "kind", "team", "counter"):
        after = names.renamed(document, prop.shape.role, old, str(new))
    else:
        pairs = [(renamed(key), item) for key, item in items.items()]
        after = with_value_at(document, holder, dict(sorted(pairs) if isinstance(new, int) else pairs))
    return following(document, after, holder[1:], renamed)


def _converted(match: Match, record: Struct, record_type: type[Struct]) -> Any:
    """Another kind of record that keeps whatever the two kinds mean alike."""
    old_fields = fields_of(type(record))
    kept = {
        name: getattr(record, name)
        for name, field in fields_of(record_type).items()
        if name in old_fields and _meaning(field.shape) == _meaning(old_fields[name].shape)
    }
    return replace(fresh_record(match, record_type), **kept)


def _meaning(shape: Shape) -> object:
    return shape.form, shape.role, shape.names, shape.optional, shape.choices, shape.records


def _bounded(count: Bounded, name: str, value: int | None) -> Bounded:
    """A bound that passes the other takes it along, so the two can be typed in either order."""
    bounds = {"at_least": count.at_least, "at_most": count.at_most, name: value}
    least, most = bounds.values()
    if least is None and most is None:
        raise InputError("a count needs a minimum, a maximum or both")
    if least is not None and most is not None and least > most:
        bounds = dict.fromkeys(bounds, value)
    return replace(count, **bounds)


def listening_for(match: Match, observer: Observer, when: Trigger) -> Observer:
    """The observer with the fields that this trigger needs, and none that it refuses."""
    bare = replace(observer, when=when, tag=None, kind=None, count=None, reason=None, with_phase=False)
    if when == "score":
        return replace(bare, count=_FIRST_SCORE, match="exact")
    if when == "agent_death":
        return replace(bare, kind=first_kind(match), match="exact")
    if when == "condition":
        return replace(bare, conditions=observer.conditions or (fresh_record(match, Compare),), match="exact")
    if when == "message":
        return replace(bare, tag=first_accolade(match))
    return replace(bare, tag=observer.tag if observer.when in PHASE_TRIGGERS else first_phase(match))


def _setting(match: Match, action: SetValue, name: str) -> SetValue:
    """The old number's value seldom suits another, so it starts from that one's own."""
    tunable = find_tunable(match, name)
    return replace(action, name=tunable.name, value=float(tunable.value(match)))
