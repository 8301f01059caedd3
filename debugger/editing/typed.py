"""A property's value as the text in its field, and back; and the names worth offering there."""

import re
from decimal import Decimal
from typing import Any

from debugger.editing.properties import Property
from debugger.model.basics.errors import InputError
from debugger.model.basics.tags import lineage
from debugger.model.basics.wording import MINUTE, clock, parse_decimal
from debugger.model.document.conditions import Check
from debugger.model.document.document import Document
from debugger.model.document.inputs import PLAYER_KIND, SendMessage
from debugger.model.document.match import Match, phase_spellings, value_at
from debugger.model.document.shapes import Role, Shape
from debugger.model.document.tunables import tunables
from debugger.model.document.validation import quantity_names
from debugger.model.document.walk import collected, mentions

_WHOLE = re.compile(r"[-+]?(\d{1,30}|\d{1,3}(,\d{3}){1,9})")
_DECIMAL = re.compile(r"[-+]?\d{0,30}[.,]\d{1,30}")
_MINUTES = re.compile(r"(\d{1,6}):([0-5]\d(?:[.,]\d{0,9})?)")
_MOMENTS = ("at", "registered", "start", "end", "cursor")
_MULTIPLIERS = ["LifeSpan", "FlyTime", "Scale", "Value"]


def text_of(prop: Property) -> str:
    """Exact, and with no unit."""
    if prop.value is None:
        return ""
    if reads_as_clock(prop) and parse_seconds(clock(prop.value)) == prop.value:
        return clock(prop.value)
    is_decimal = prop.shape.form == "number" or isinstance(prop.value, float)
    return f"{Decimal(str(prop.value)).normalize():f}" if is_decimal else str(prop.value)


def reads_as_clock(prop: Property) -> bool:
    """A moment of the match reads as m:ss, and so does a length of a minute or more."""
    return prop.shape.unit == "s" and (prop.path[-1] in _MOMENTS or prop.value >= MINUTE)


def parsed(shape: Shape, text: str) -> Any:
    """The value that a field's text means, or an InputError."""
    if shape.optional and not text.strip():
        return None
    if shape.takes_number and _WHOLE.fullmatch(text.strip()):
        return parse_whole(text)
    if shape.form == "text" and not (shape.takes_number and _DECIMAL.fullmatch(text.strip())):
        return text.strip()
    text = text.strip().removesuffix(shape.unit).strip()
    if shape.optional and text.casefold() == "none":
        return None
    if shape.form == "whole":
        return parse_whole(text)
    return parse_seconds(text) if shape.unit == "s" else parse_decimal(text)


def parse_whole(text: str) -> int:
    if not _WHOLE.fullmatch(text.strip()):
        raise InputError(f"'{text.strip()}' is not a whole number")
    return int(text.replace(",", ""))


def parse_seconds(text: str) -> float:
    """`90` or `1:30`."""
    if found := _MINUTES.fullmatch(text):
        return float(int(found[1]) * 60 + Decimal(found[2].replace(",", ".")))
    return parse_decimal(text)


def suggestions(document: Document, prop: Property) -> list[str]:
    """The names that the document already has for a property's value."""
    match = document.match
    if prop.shape.role != "tag":
        return names_for(match, prop.shape.role)
    if prop.path[:3] == ("match", "phases", "tags") and prop.path[-1] == "tag":
        return []
    owner = value_at(document, prop.path[:-1])
    hears_message = prop.path[-1] == "tag" and getattr(owner, "when", "") == "message"
    if hears_message or prop.shape.names == "accolade":
        tags = [*accolade_tags(match), *(sent.tag for sent in collected(match, SendMessage))]
    elif prop.shape.names == "none":
        tags = [found.value for found in mentions(match.chains, "tag") if found.shape.names == "none"]
    else:
        tags = names_for(match, "tag")
        if isinstance(owner, Check) or prop.path[-1] == "during" or getattr(owner, "match", "") == "partial":
            # These may also name a tag above the phases.
            tags += [parent for tag in tags for parent in lineage(tag)]
    return list(dict.fromkeys(tags))


def completed(text: str, tags: list[str]) -> str:
    """The one known tag that ends in `text`, since tags are shown without their root; else `text`."""
    ending = f".{text.strip().casefold()}"
    found = [tag for tag in tags if f".{tag.casefold()}".endswith(ending)]
    return found[0] if len(found) == 1 else text.strip()


def names_for(match: Match, role: Role) -> list[str]:
    """The names of this kind that the match knows. For tags, its phases."""
    if role == "tag":
        return list(phase_spellings(match).values())
    if role == "kind":
        return list(dict.fromkeys([*match.loot.drops, *collected(match.traffic, "kind"), PLAYER_KIND]))
    if role == "quantity":
        return quantity_names(match)
    if role == "counter":
        return list(match.counters)
    if role == "tunable":
        return [tunable.name for tunable in tunables(match)]
    return {"player": list(match.players), "asset": list(match.loot.assets), "multiplier": _MULTIPLIERS}.get(
        role, []
    )


def accolade_tags(match: Match) -> list[str]:
    """Those that the rules award or define."""
    rules = Match(chains=match.chains, streaks=match.streaks)
    found = (mention for mention in mentions(rules, "tag") if mention.shape.names == "accolade")
    return list(dict.fromkeys(mention.value for mention in found))
