"""Field types shared by the saved records. Their ranges and labels feed the loader and the editor alike."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from debugger.model.basics.limits import MAX_NAME_LENGTH, MAX_NUMBER, MAX_REPORTED, MAX_SECONDS


class Saved(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A record of the match file. Released defaults never change, since files leave them out."""

    def __deepcopy__(self, memo: object) -> "Saved":
        """It never changes, so it is its own copy."""
        return self


def about(title: str, description: str, **extra: Any) -> Meta:
    """A field's label (the engine's name where it has one) and tooltip. `extra` sets parts of its Shape."""
    return Meta(title=title, description=description, extra=extra or None)


def role(name: str) -> Meta:
    """Says what a text names, for a role that has no type of its own below."""
    return Meta(extra={"role": name})


def tuned_as(*names: str, measure: str | tuple[str, ...] = "seconds") -> Meta:
    """Makes a number tunable; a row of numbers takes a name for each. `tunables.py` fills in the braces."""
    measures = (measure,) * len(names) if isinstance(measure, str) else measure
    return Meta(extra={"tunables": tuple(zip(names, measures, strict=True))})


Seconds = Annotated[float, Meta(ge=0, le=MAX_SECONDS, extra={"unit": "s"})]
Number = Annotated[float, Meta(ge=-MAX_NUMBER, le=MAX_NUMBER)]
Amount = Annotated[float, Meta(ge=0, le=MAX_NUMBER)]
Share = Annotated[float, Meta(ge=0, le=1)]
Count = Annotated[int, Meta(ge=0, le=int(MAX_NUMBER))]
Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME_LENGTH)]
Whole = Annotated[int, Meta(ge=-int(MAX_NUMBER), le=int(MAX_NUMBER))]
Positive = Annotated[int, Meta(ge=1, le=int(MAX_NUMBER))]
# A text's role says what it names, so that one walk finds every mention. A plain Tag names a phase.
Tag = Annotated[str, Meta(extra={"role": "tag"})]
AccoladeTag = Annotated[str, Meta(extra={"role": "tag", "names": "accolade"})]
OtherTag = Annotated[str, Meta(extra={"role": "tag", "names": "none"})]
Player = Annotated[Name, Meta(extra={"role": "player"})]
Team = Annotated[Name, Meta(extra={"role": "team"})]
CounterName = Annotated[Name, Meta(extra={"role": "counter"})]
AgentKind = Annotated[Name, Meta(extra={"role": "kind"})]
TunableName = Annotated[Name, Meta(extra={"role": "tunable"})]

Vector = tuple[Number, Number, Number]
Quaternion = tuple[Number, Number, Number, Number]

# The limit of a list in which an import reports on its log or project.
REPORTED = Meta(max_length=MAX_REPORTED)
