"""The lists and maps of the saved document, found by walking its schema."""

import msgspec
from msgspec import inspect

from debugger.model.document.document import Document


def list_limits():
    """The most items of each, or None, by a name such as `Match.players`. Inner lists end in `[]`."""
    limits = {}
    seen = set()

    def walk(kind, name):
        if isinstance(kind, inspect.Metadata):
            walk(kind.type, name)
        elif isinstance(kind, inspect.UnionType):
            for each in kind.types:
                walk(each, name)
        elif isinstance(kind, inspect.StructType) and kind.cls not in seen:
            seen.add(kind.cls)
            for field in kind.fields:
                walk(field.type, f"{kind.cls.__name__}.{field.name}")
        elif isinstance(kind, inspect.VarTupleType | inspect.ListType | inspect.DictType):
            limits[name] = kind.max_length
            walk(kind.value_type if isinstance(kind, inspect.DictType) else kind.item_type, f"{name}[]")

    walk(inspect.type_info(Document), "")
    return limits


def filled_lists(value, name=""):
    """The names, as above, of those that hold something in a document."""
    if isinstance(value, msgspec.Struct):
        for field in value.__struct_fields__:
            yield from filled_lists(getattr(value, field), f"{type(value).__name__}.{field}")
    elif isinstance(value, tuple | dict) and value:
        yield name
        for item in value.values() if isinstance(value, dict) else value:
            yield from filled_lists(item, f"{name}[]")
