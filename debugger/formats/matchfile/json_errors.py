"""Turns msgspec's refusals into messages that name the place, the cause and the value found."""

import json
import re
from contextlib import suppress
from itertools import islice
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import inspect

from debugger.formats.matchfile.json_reading import UNSOUND, item_of
from debugger.model.basics.errors import InputError, suggestion

R = TypeVar("R", bound=msgspec.Struct)
_SHOWN = 60
_SHORT_BYTES = 64 * 1024
_STEP = re.compile(r"\.(\w+)|\[(\d+|\.\.\.)\]")
_WORDS = {
    "`float`": "a number",
    "`int`": "a whole number",
    "`str`": "text",
    "`bool`": "true or false",
    "`array`": "a list",
    "`object`": "an object",
}


def converted(tree: dict[str, Any], record_type: type[R]) -> R:
    """The record that a tree describes, or an InputError that says where it goes wrong."""
    try:
        return msgspec.convert(tree, record_type, str_keys=True)
    except msgspec.ValidationError as error:
        raise _explained(str(error), tree, record_type) from None
    except UnicodeEncodeError:
        raise InputError("a text holds half of a Unicode surrogate pair") from None


def refuse_misfit(part: msgspec.Raw, key: str, record_type: type[R]) -> None:
    """Refuse a long value for one of the record's keys, without making a tree of it."""
    [field] = (field for field in msgspec.structs.fields(record_type) if field.encode_name == key)
    with suppress(*UNSOUND):
        try:
            msgspec.json.decode(part, type=field.type)
        except msgspec.ValidationError as error:
            message, at, where = str(error).partition(" - at ")
            # One action may stand for a list of them, which only the tree can show.
            if not (at and message == "Expected `array`, got `object`"):
                tree = {key: _pruned(part, _STEP.findall(where))}
                where = (where or "`$`").replace("$", f"$.{key}", 1)
                raise _explained(f"{message} - at {where}", tree, record_type) from None


def _pruned(part: msgspec.Raw, steps: list[tuple[str, str]]) -> Any:
    """As much of the tree as `_follow` needs in order to take these steps."""
    if len(part) <= _SHORT_BYTES or steps[:1] == [("", "...")]:
        return msgspec.json.decode(part)
    if not steps:
        return part
    (name, index), *rest = steps
    if index:
        return {int(index): _pruned(item_of(part, int(index)), rest)}
    parts = msgspec.json.decode(part, type=dict[str, msgspec.Raw])
    return {key: _pruned(own, rest if key == name else []) for key, own in parts.items()}


def _explained(error: str, tree: Any, record_type: type) -> InputError:
    message, _, where = error.partition(" - at ")
    path = where.rpartition("$")[2].rstrip("`")
    place, value, schema = _follow(path, tree, inspect.type_info(record_type))
    if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", message, re.DOTALL):
        known = [field.encode_name for field in getattr(_narrowed(schema, value), "fields", ())]
        return InputError(f"unknown key '{unknown[1]}'{suggestion(unknown[1], known)}", place)
    if missing := re.fullmatch(r"Object missing required field `(.*)`", message):
        return InputError(f"the key '{missing[1]}' is missing", place)
    if where.startswith("`key`"):
        return InputError(f"a key is wrong: {_plain(message)}", place)
    found = "a longer one" if "length <=" in message else start_of(value)
    if message.startswith("Invalid"):
        choices = _choices(schema)
        return InputError(f"{found} is not allowed" + (f"; use one of {choices}" if choices else ""), place)
    return InputError(f"{_plain(message.partition(', got')[0])}, not {found}", place)


def start_of(value: object) -> str:
    """The first characters of a value's JSON. The rest, which may be most of a file, is never written."""
    if isinstance(value, msgspec.Raw):
        return " ".join(str(memoryview(value)[:_SHORT_BYTES], "utf-8", "ignore").split())[:_SHOWN]
    pieces = json.JSONEncoder(ensure_ascii=False).iterencode(value)
    return "".join(islice(pieces, _SHOWN))[:_SHOWN]


def _plain(message: str) -> str:
    message = re.sub(r"`(\w+) \| null`", r"`\1`", message)
    for name, words in _WORDS.items():
        message = message.replace(name, words)
    message = re.sub(r"(\d)\.0\b", r"\1", message).replace(">=", "of at least").replace("<=", "of at most")
    return message[0].lower() + message[1:].replace("of length of", "with a length of")


def _follow(path: str, value: Any, schema: Any) -> tuple[str, Any, Any]:
    """Walk the data and its type together, naming the map keys that msgspec writes as `[...]`."""
    place = ""
    for name, index in _STEP.findall(path):
        parent = _bare(schema)
        schema = _narrowed(schema, value)
        if name:
            fields = {field.encode_name: field.type for field in getattr(schema, "fields", ())}
            value = value.get(name)
            schema = fields.get(name, parent)
            place += f".{name}"
        elif index == "...":
            wanted = _python_type(_bare(schema.value_type))
            key = next((key for key, item in value.items() if not _fits(item, wanted)), next(iter(value)))
            value = value[key]
            schema = schema.value_type
            place += f".{key}"
        else:
            items = getattr(schema, "item_types", None)
            schema = items[int(index)] if items else schema.item_type
            value = value[int(index)]
            place += f"[{index}]"
    return place.lstrip("."), value, schema


def _bare(schema: Any) -> Any:
    return _bare(schema.type) if isinstance(schema, inspect.Metadata) else schema


def _narrowed(schema: Any, value: Any) -> Any:
    schema = _bare(schema)
    if not isinstance(schema, inspect.UnionType):
        return schema
    options = [_bare(option) for option in schema.types if not isinstance(option, inspect.NoneType)]
    tagged = (o for o in options if isinstance(value, dict) and getattr(o, "tag", None) == value.get("type"))
    return next(tagged, options[0])


def _fits(value: Any, wanted: Any) -> bool:
    try:
        msgspec.convert(value, wanted, str_keys=True)
    except msgspec.ValidationError:
        return False
    return True


def _python_type(schema: Any) -> Any:
    if isinstance(schema, inspect.StructType):
        return schema.cls
    base: Any
    plain: dict[type, type] = {inspect.StrType: str, inspect.FloatType: float, inspect.IntType: int}
    if isinstance(schema, inspect.VarTupleType):
        base = list.__class_getitem__(_python_type(_bare(schema.item_type)))
    else:
        base = plain.get(type(schema), Any)
    bounds = {name: getattr(schema, name, None) for name in ("ge", "le", "min_length", "max_length")}
    return Annotated[base, msgspec.Meta(**bounds)]


def _choices(schema: Any) -> str:
    schema = _bare(schema)
    options = (
        [_bare(option) for option in schema.types] if isinstance(schema, inspect.UnionType) else [schema]
    )
    values = [
        value for option in options for value in getattr(option, "values", [getattr(option, "tag", None)])
    ]
    return ", ".join(str(value) for value in values if value is not None)
