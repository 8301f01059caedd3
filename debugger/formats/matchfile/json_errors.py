"""Turns msgspec's refusals into messages that name the place, the cause and the value found."""

import json
import re
from itertools import islice
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import inspect

from debugger.model.basics.errors import InputError, suggestion

R = TypeVar("R", bound=msgspec.Struct)
_SHOWN = 60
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
        raise _explained(error, tree, record_type) from None
    except UnicodeEncodeError:
        raise InputError("a text holds half of a Unicode surrogate pair") from None


def _explained(error: msgspec.ValidationError, tree: Any, record_type: type) -> InputError:
    message, _, where = str(error).partition(" - at ")
    path = where.rpartition("$")[2].rstrip("`")
    place, value, schema = _follow(path, tree, inspect.type_info(record_type))
    if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", message, re.DOTALL):
        known = [field.encode_name for field in getattr(_narrowed(schema, value), "fields", ())]
        return InputError(f"unknown key '{unknown[1]}'{suggestion(unknown[1], known)}", place)
    if missing := re.fullmatch(r"Object missing required field `(.*)`", message):
        return InputError(f"the key '{missing[1]}' is missing", place)
    if where.startswith("`key`"):
        return InputError(f"a key is wrong: {_plain(message)}", place)
    found = _start_of(value)
    if message.startswith("Invalid"):
        choices = _choices(schema)
        return InputError(f"{found} is not allowed" + (f"; use one of {choices}" if choices else ""), place)
    return InputError(f"{_plain(message.partition(', got')[0])}, not {found}", place)


def _start_of(value: object) -> str:
    """The first characters of a value's JSON. The rest, which may be most of a file, is never written."""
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
    for name, index in re.findall(r"\.(\w+)|\[(\d+|\.\.\.)\]", path):
        parent = _bare(schema)
        schema = _narrowed(schema, value)
        if name:
            fields = {field.encode_name: field.type for field in getattr(schema, "fields", ())}
            value = value.get(name)
            schema = fields.get(name, parent)
            place += f".{name}"
        elif index == "...":
            key = next(
                (key for key, item in value.items() if not _fits(item, schema.value_type)), next(iter(value))
            )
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


def _fits(value: Any, schema: Any) -> bool:
    try:
        msgspec.convert(value, _python_type(_bare(schema)), str_keys=True)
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
