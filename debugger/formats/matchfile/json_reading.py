"""JSON text to a tree, refusing what the standard parser would pass over in silence."""

import gc
import json
import re
from collections import Counter
from collections.abc import Callable, Container
from contextlib import suppress
from functools import partial
from typing import Any

import msgspec
import numpy as np

from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_NESTING

# What msgspec raises for text that it cannot read.
UNSOUND = (ValueError, RecursionError, msgspec.DecodeError)
# Past this, making a tree only to find a fault in it takes too long.
LONG_BYTES = 4 * 1024 * 1024
_EARLY_ITEMS = 1_000
_MSGSPEC_FAULT = re.compile(r"JSON is malformed: (.*) \(byte (\d+)\)")
_ESCAPED_COLON = re.compile(r"\\u003[aA]")
# Asking the system for as much memory again as a long file has takes longer than counting in it.
_PIECE_BYTES = 64 * 1024
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_TOO_DEEP = f"the file nests deeper than the limit of {MAX_NESTING} levels"
_TRAILING_COMMA = "no comma may come before a closing bracket"
# The standard parser's words, where plainer ones exist.
_PLAINER = {
    "Extra data": "more text follows the last bracket",
    "Expecting property name enclosed in double quotes": "expecting a key in double quotes",
    "Expecting ',' delimiter": "expecting ',' or a closing bracket",
    "Expecting ':' delimiter": "expecting ':'",
    "Illegal trailing comma before end of object": _TRAILING_COMMA,
    "Illegal trailing comma before end of array": _TRAILING_COMMA,
}


def parse_json(text: str) -> Any:
    """The tree, or an InputError that names the line where it can."""
    if not text or text.isspace():
        raise InputError("the file is empty")
    tree = _quick_tree(text) or _careful_tree(text)
    check_depth(tree)
    return tree


def parse_parts(text: str, wanted: Container[str]) -> Any:
    """As `parse_json`; but a top-level value that is long, or not `wanted`, may be left as `msgspec.Raw`."""
    try:
        parts = msgspec.json.decode(text, type=dict[str, msgspec.Raw])
    except UNSOUND as error:
        if len(text) > LONG_BYTES and type(error) is msgspec.DecodeError:
            raise _malformed(text, str(error)) from None
        return parse_json(text)
    if len(parts) + sum(map(colons_of, parts.values())) != text.count(":"):
        # A key has a colon, or is given twice. The long parts have no bearing on that.
        for part in parts.values():
            if len(part) > LONG_BYTES:
                text = text.replace(str(part, "utf-8"), "0" + "\n" * signs_in(part, "\n"))
        parse_json(text)
    tree = {
        key: parse_part(part, text) if key in wanted and len(part) <= LONG_BYTES else part
        for key, part in parts.items()
    }
    check_depth(tree)
    return tree


def parse_part(part: msgspec.Raw, text: str) -> Any:
    """The tree of a value that lies in `text`. An error names the line in the whole."""
    own = str(part, "utf-8")
    return _quick_tree(own) or _careful_tree(own, lambda: text.count("\n", 0, text.find(own)))


def item_of(items: msgspec.Raw, place: int) -> msgspec.Raw:
    """One item of a list. For an early one, the millions that may follow are only passed over."""
    if place >= _EARLY_ITEMS:
        return msgspec.json.decode(items, type=list[msgspec.Raw])[place]
    start = msgspec.defstruct("Start", [(f"item{n}", msgspec.Raw) for n in range(place + 1)], array_like=True)
    item: msgspec.Raw = getattr(msgspec.json.decode(items, type=start), f"item{place}")
    return item


def _quick_tree(text: str) -> Any:
    """msgspec's tree if the text is surely sound, or else None. It is thrice as quick, but names no fault."""
    if has_escaped_colon(text):
        return None
    with suppress(*UNSOUND):
        tree = msgspec.json.decode(text)
        return tree if colons_of(tree) == text.count(":") else None
    return None


def count_values(text: str) -> int:
    """At most how many its lists and objects hold, since each comes after a comma or an opening bracket."""
    return sum(map(text.count, ",[{"))


def has_escaped_colon(text: str) -> bool:
    """It could make up for the colon of a key that is given twice."""
    return "\\" in text and _ESCAPED_COLON.search(text) is not None


def colons_of(value: object) -> int:
    """The colons in a value's JSON. A key that is given twice is decoded once, so its text has more."""
    return signs_in(value if isinstance(value, msgspec.Raw) else msgspec.json.encode(value), ":")


def signs_in(data: bytes | msgspec.Raw, sign: str) -> int:
    """How often the bytes hold this ASCII sign."""
    codes = np.frombuffer(data, np.uint8)
    pieces = (codes[start : start + _PIECE_BYTES] for start in range(0, len(codes), _PIECE_BYTES))
    return sum(int(np.count_nonzero(piece == ord(sign))) for piece in pieces)


def _careful_tree(text: str, lines_above: Callable[[], int] = lambda: 0) -> Any:
    try:
        # Keeping nothing, this comes to a fault at the end of a long file much sooner.
        json.loads(text, object_pairs_hook=len)
        tree = json.loads(text, object_pairs_hook=partial(_object, text, lines_above))
        if _SURROGATE.search(text):
            json.dumps(tree, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        cause = _PLAINER.get(error.msg) or re.sub(r"( starting)? at$", "", error.msg)
        raise _not_json(text, error.pos, cause) from None
    except UnicodeEncodeError:
        raise InputError("a text holds half of a Unicode surrogate pair") from None
    except ValueError:
        raise InputError("a number has too many digits") from None
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    return tree


def _malformed(text: str, message: str) -> InputError:
    """In msgspec's words. The standard parser's are plainer, but it is ten times as long in getting there."""
    if found := _MSGSPEC_FAULT.fullmatch(message):
        return _not_json(text, len(text.encode()[: int(found[2])].decode(errors="ignore")), found[1])
    return _not_json(text, len(text), "it is cut short")


def _not_json(text: str, place: int, cause: str) -> InputError:
    cause = _likely_slip(text, place) or f"{cause[0].lower()}{cause[1:]}"
    line = text.count("\n", 0, place) + 1
    column = place - text.rfind("\n", 0, place)
    return InputError(f"this is not valid JSON: {cause}", f"line {line}, column {column}")


def check_depth(tree: Any) -> None:
    """Refuse a tree of lists and objects that nests too deeply."""
    level = [tree]
    for _ in range(MAX_NESTING):
        # What the level's lists and objects hold, with no Python loop over a million values.
        level = gc.get_referents(*level)
    if any(isinstance(item, dict | list | tuple) for item in level):
        raise InputError(_TOO_DEEP)


def _likely_slip(text: str, place: int) -> str:
    """What people type that JSON forbids, where the parser's own words would not say so."""
    rest = text[place : place + 3]
    if rest.startswith(("//", "/*", "#")):
        return "it cannot hold comments; put them in notes.description"
    if rest.startswith("```"):
        return "remove the ``` lines around it"
    if rest.startswith(("]", "}")) and text[max(0, place - 500) : place].rstrip().endswith(","):
        return _TRAILING_COMMA
    return "use straight double quotes" if rest.startswith(("'", "“", "”")) else ""


def _object(text: str, lines_above: Callable[[], int], pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) < len(pairs):
        key = next(key for key, count in Counter(key for key, _ in pairs).items() if count > 1)
        written = list(re.finditer(re.escape(json.dumps(key, ensure_ascii=False)) + r"\s*:", text))
        place = (
            f"line {lines_above() + text.count(chr(10), 0, written[1].start()) + 1}"
            if len(written) == 2
            else ""
        )
        raise InputError(f"the key '{key}' is given twice in one object", place)
    return result
