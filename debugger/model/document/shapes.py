"""What the saved records' annotations say about each field, in the form that an editor needs."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Literal

from msgspec import NODEFAULT, Struct, inspect

Form = Literal["flag", "whole", "number", "text", "choice", "numbers", "list", "map", "record", "other"]
Role = Literal[
    "", "tag", "player", "kind", "asset", "tunable", "multiplier", "problem", "team", "counter", "quantity"
]

_PLAIN_FORMS: dict[type, Form] = {
    inspect.BoolType: "flag",
    inspect.IntType: "whole",
    inspect.FloatType: "number",
}
# Inspecting a record inspects all that it holds, and each of those need not be inspected again.
_inspected: dict[type, inspect.StructType] = {}


@dataclass(frozen=True, eq=False)
class Shape:
    form: Form
    title: str = ""
    description: str = ""
    unit: str = ""
    role: Role = ""
    optional: bool = False
    # The sibling flags that must be on for it to be editable.
    needs: tuple[str, ...] = ()
    choices: tuple[Any, ...] = ()
    # A list's or map's items, or each of a fixed row of `size` numbers.
    item: Shape | None = None
    key: Shape | None = None
    size: int = 0
    # More than one when a `type` key chooses among them.
    records: tuple[type[Struct], ...] = ()
    # What None means, such as "anyone".
    absent: str = ""
    # What each choice is called, in the order to offer them.
    words: Mapping[Any, str] | None = None
    # The tags to offer for it. Otherwise they are the phases.
    names: Literal["", "accolade", "none"] = ""
    # What one item of a list or map is called.
    noun: str = ""
    # Its value in a new record, where the default will not do.
    first: Any = None
    # The least number of items in a list.
    fewest: int = 0
    # A map whose keys are given: its items are edited, but not added, renamed or deleted.
    is_fixed: bool = False
    # A copy kept aside, which walks do not enter: what it mentions is not in use.
    is_sealed: bool = False
    # A text that may be a number instead.
    takes_number: bool = False
    # A list that a file may write as its only item.
    may_be_single: bool = False
    # The name and measure under which each of its numbers can be tuned.
    tunables: tuple[tuple[str, str], ...] = ()
    lowest: float = 0

    def words_for(self, value: Any) -> str:
        """What one of its choices is called."""
        return self.absent or "none" if value is None else (self.words or {}).get(value, str(value))


@dataclass(frozen=True)
class Field:
    name: str
    shape: Shape
    default: Any


@cache
def fields_of(record_type: type[Struct]) -> dict[str, Field]:
    """A record's fields, by their names in the code."""
    info = _inspected.get(record_type) or inspect.type_info(record_type)
    assert isinstance(info, inspect.StructType)
    fields = {}
    for field in info.fields:
        shape = _shape(field.type)
        shape = replace(shape, title=shape.title or field.name.replace("_", " ").capitalize())
        default = field.default if field.default_factory is NODEFAULT else field.default_factory()
        fields[field.name] = Field(field.name, shape, default)
    return fields


def record_shape(record_type: type[Struct]) -> Shape:
    return Shape("record", records=(record_type,))


def _shape(info: inspect.Type) -> Shape:
    if isinstance(info, inspect.Metadata):
        return _annotated(_shape(info.type), info)
    if isinstance(info, inspect.UnionType):
        options = [_shape(each) for each in info.types if not isinstance(each, inspect.NoneType)]
        return replace(_one_of(options), optional=info.includes_none)
    if isinstance(info, inspect.StructType):
        _inspected[info.cls] = info
        return record_shape(info.cls)
    if isinstance(info, inspect.LiteralType):
        return Shape("choice", choices=tuple(info.values))
    if isinstance(info, inspect.StrType):
        return Shape("text")
    if isinstance(info, inspect.VarTupleType):
        return Shape("list", item=_shape(info.item_type), fewest=info.min_length or 0)
    if isinstance(info, inspect.DictType):
        key = _shape(info.key_type)
        return Shape("map", key=key, item=_shape(info.value_type))
    if isinstance(info, inspect.TupleType):
        item = _shape(info.item_types[0])
        return Shape("numbers", unit=item.unit, item=item, size=len(info.item_types))
    return Shape(_PLAIN_FORMS.get(type(info), "other"), lowest=getattr(info, "ge", None) or 0)


def _one_of(options: list[Shape]) -> Shape:
    if len(options) == 1:
        return options[0]
    texts = [option for option in options if option.form == "text"]
    if texts and all(option.form in ("text", "whole", "number") for option in options):
        return replace(texts[0], takes_number=True)
    records = tuple(record for option in options for record in option.records)
    return Shape("record", records=records) if len(records) == len(options) else Shape("other")


def _annotated(shape: Shape, info: inspect.Metadata) -> Shape:
    labels = info.extra_json_schema or {}
    extra = dict(info.extra or {})
    if "words" in extra:
        extra |= {"form": "choice", "choices": tuple(extra["words"])}
    if "names" in extra and shape.item is not None:
        extra["item"] = replace(shape.item, names=extra["names"])
    return replace(
        shape,
        title=labels.get("title", shape.title),
        description=labels.get("description", shape.description),
        **extra,
    )
