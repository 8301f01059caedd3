"""The values that flow along a graph's data wires, and the arithmetic on them."""

import math
import operator
import re
from collections.abc import Callable
from functools import reduce
from typing import Any

from msgspec import Struct

from debugger.formats.unreal.assets.pins import Pin
from debugger.formats.unreal.assets.properties import MapChange, Unread, tag_in
from debugger.model.basics.limits import MAX_NUMBER


class Unknown(Struct, frozen=True):
    """What only a running game knows. `what` names the function, pin or variable that gave it."""

    what: str


class TagCount(Unknown, frozen=True):
    """The count of the tag `what` on some team or player."""

    is_team: bool


class Reaches(Unknown, frozen=True):
    """Whether a score has reached `count`; or with `is_negated`, whether it has not."""

    is_team: bool
    count: int
    is_negated: bool = False


class Delegate(Struct, frozen=True):
    """An event of the object with this number."""

    instance: int
    event: str


class Bag(Struct, frozen=True):
    """An array of which only the length is known: one item for each player."""

    length: int


_TAG_TEXT = re.compile(r'\(TagName="([^"]*)"\)')
_NUMBERS = ("int", "int64", "real", "float", "double")
_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "Less": operator.lt,
    "LessEqual": operator.le,
    "Greater": operator.gt,
    "GreaterEqual": operator.ge,
    "EqualEqual": operator.eq,
    "NotEqual": operator.ne,
}
_MIRRORED = {"Less": "Greater", "LessEqual": "GreaterEqual", "Greater": "Less", "GreaterEqual": "LessEqual"}
# By a function's name up to its first underscore, as in Add_IntInt.
_ARITHMETIC: dict[str, Callable[..., Any]] = {
    "Add": lambda *terms: sum(terms),
    "Subtract": lambda *terms: reduce(operator.sub, terms),
    "Multiply": lambda *terms: math.prod(terms),
    "Divide": lambda a, b: 0 if b == 0 else int(a / b) if type(a) is type(b) is int else a / b,
    "Percent": lambda a, b: 0 if b == 0 else type(a)(math.fmod(a, b)),
    "NearlyEqual": lambda a, b, tolerance=1e-6: abs(a - b) <= tolerance,
    "InRange": lambda x, low, high, with_low, with_high: (
        (low <= x if with_low else low < x) and (x <= high if with_high else x < high)
    ),
    "Abs": abs,
    "Round": lambda value: math.floor(value + 0.5),
    "FFloor": math.floor,
    "FCeil": math.ceil,
    "FTrunc": math.trunc,
    "BooleanXOR": operator.ne,
    **dict.fromkeys(("Max", "FMax"), max),
    **dict.fromkeys(("Min", "FMin"), min),
    **dict.fromkeys(("Clamp", "FClamp"), lambda value, low, high: max(low, min(value, high))),
}


def zero_of(category: str, name: str) -> Any:
    """What a Blueprint variable holds until it is set. An object or a struct may be set from outside."""
    if category in _NUMBERS:
        return 0 if category.startswith("int") else 0.0
    return False if category == "bool" else Unknown(name)


def parsed(text: str, category: str, name: str) -> Any:
    """A value as it is typed into a pin."""
    if category == "bool":
        return text.lower() == "true"
    if category in _NUMBERS or (category == "byte" and text.isdecimal()):
        try:
            number = float(text or 0)
        except ValueError:
            return Unknown(name)
        return _bounded(number, name) if category in ("real", "float", "double") else _whole(number, name)
    return tag[1] if (tag := _TAG_TEXT.fullmatch(text)) else text


def literal_of(pin: Pin) -> Any:
    """The value of a pin that has no link."""
    return pin.default_object if pin.default_object.path else parsed(pin.default, pin.category, pin.name)


def from_property(value: Any, name: str) -> Any:
    """A stored default, in the form that pins give. Arrays become tuples, so that a value never changes."""
    if isinstance(value, list):
        return tuple(from_property(item, name) for item in value)
    if isinstance(value, dict | MapChange | Unread):
        return tag_in(value) or Unknown(name)
    if isinstance(value, str):
        return value.rpartition("::")[2]
    return _bounded(value, name) if isinstance(value, float) else value


def is_number(value: Any) -> bool:
    """True and False are not."""
    return type(value) in (int, float)


def computed(function: str, terms: list[Any]) -> Any:
    """The result of one of the engine's pure functions, or None if it is not one that is known here."""
    verb = function.partition("_")[0]
    if not terms:
        return None
    if verb in _COMPARISONS and len(terms) >= 2:
        return _compared(verb, terms[0], terms[1])
    if verb in ("BooleanAND", "BooleanOR"):
        return _joined(terms, decisive=verb == "BooleanOR")
    if verb in ("BooleanNAND", "BooleanNOR"):
        return _negated(_joined(terms, decisive=verb == "BooleanNOR"))
    if verb == "Not":
        return _negated(terms[0])
    if verb.startswith("MakeLiteral"):
        return terms[0]
    if verb.startswith("Select") and len(terms) == 3:
        return chosen(terms[2], [terms[1], terms[0]])
    if verb == "Conv":
        return _converted(function, terms[0])
    return _arithmetic(verb, terms) if verb in _ARITHMETIC else None


def chosen(index: Any, options: list[Any]) -> Any:
    """The option at `index`. Equal options need no index."""
    if isinstance(index, int) and 0 <= index < len(options):
        return options[index]
    if options and all(option == options[0] for option in options):
        return options[0]
    return Unknown(index.what if isinstance(index, Unknown) else "Select")


def _first_unknown(terms: list[Any], otherwise: str) -> Unknown:
    return Unknown(next((term.what for term in terms if isinstance(term, Unknown)), otherwise))


def _bounded(number: Any, name: str) -> Any:
    return number if abs(number) <= MAX_NUMBER**2 else Unknown(name)


def _whole(number: float, name: str) -> Any:
    return int(number) if abs(number) <= MAX_NUMBER**2 else Unknown(name)


def _arithmetic(verb: str, terms: list[Any]) -> Any:
    if verb in ("Max", "FMax") and isinstance(terms[0], TagCount) and len(set(terms)) == 1:
        return terms[0]
    if not all(isinstance(term, int | float) for term in terms):
        return _first_unknown(terms, verb)
    try:
        return _bounded(_ARITHMETIC[verb](*terms), verb)
    except (TypeError, OverflowError):
        # The node has other pins than the function of that name here.
        return Unknown(verb)


def _converted(function: str, value: Any) -> Any:
    target = function.rpartition("To")[2]
    if not isinstance(value, int | float):
        return value if isinstance(value, Unknown) or target == "Class" else Unknown(function)
    kinds = {"Int": int, "Int64": int, "Byte": int, "Float": float, "Double": float, "Bool": bool}
    return kinds[target](value) if target in kinds else Unknown(function)


def _compared(verb: str, left: Any, right: Any) -> Any:
    if isinstance(right, TagCount) and is_number(left):
        return _compared(_MIRRORED.get(verb, verb), right, left)
    if isinstance(left, TagCount) and is_number(right):
        count = math.floor(right) + 1 if verb in ("Greater", "LessEqual") else math.ceil(right)
        is_negated = verb in ("Less", "LessEqual", "NotEqual")
        # A limit under 1 has not been set yet, as in a warm-up.
        return Reaches(left.what, left.is_team, count, is_negated) if right >= 1 else _unset(left, verb)
    if is_number(left) and is_number(right):
        # Frames fall anywhere, so a sum of their lengths must not miss a limit by a rounding error.
        return _COMPARISONS[verb](round(left, 6), round(right, 6))
    if type(left) is type(right) and not isinstance(left, Unknown) and verb in ("EqualEqual", "NotEqual"):
        return _COMPARISONS[verb](left, right)
    return _first_unknown([left, right], verb)


def _unset(score: TagCount, verb: str) -> Any:
    """A comparison of a score with a limit that is not set yet, which no score is taken to reach."""
    if verb in ("EqualEqual", "GreaterEqual"):
        return False
    return True if verb == "Less" else Unknown(score.what)


def _negated(value: Any) -> Any:
    if isinstance(value, Reaches):
        return Reaches(value.what, value.is_team, value.count, not value.is_negated)
    return Unknown(f"Not{value.what}") if isinstance(value, Unknown) else not value


def _joined(terms: list[Any], decisive: bool) -> Any:
    """AND or OR. One `decisive` term settles it, whatever the unknown ones are."""
    if any(term is decisive for term in terms):
        return decisive
    unknowns = list(dict.fromkeys(term for term in terms if not isinstance(term, bool)))
    if len(unknowns) == 1 and isinstance(unknowns[0], Unknown):
        return unknowns[0]
    return _first_unknown(unknowns, "Condition") if unknowns else not decisive
