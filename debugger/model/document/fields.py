"""Field types shared by the saved records. Their ranges and labels feed the loader and the editor alike."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from debugger.model.basics.limits import MAX_NAME_LENGTH, MAX_NUMBER, MAX_SECONDS


class Saved(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A record of the match file. Released defaults never change, since files leave them out."""


def about(title: str, description: str, **extra: Any) -> Meta:
    """A field's label (the engine's name where it has one) and tooltip. `extra` sets parts of its Shape."""
    return Meta(title=title, description=description, extra=extra or None)


Seconds = Annotated[float, Meta(ge=0, le=MAX_SECONDS, extra={"unit": "s"})]
Number = Annotated[float, Meta(ge=-MAX_NUMBER, le=MAX_NUMBER)]
Amount = Annotated[float, Meta(ge=0, le=MAX_NUMBER)]
Share = Annotated[float, Meta(ge=0, le=1)]
Count = Annotated[int, Meta(ge=0, le=int(MAX_NUMBER))]
Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME_LENGTH)]
Tag = Annotated[str, Meta(extra={"tag": True})]

Vector = tuple[Number, Number, Number]
Quaternion = tuple[Number, Number, Number, Number]
