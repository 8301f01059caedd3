"""JSON text to a tree, refusing what the standard parser would pass over in silence."""

import gc
import json
import re
from collections import Counter
from collections.abc import Container
from contextlib import suppress
from functools import partial
from typing import Any

import msgspec
import numpy as np

from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_NESTING

# What msgspec raises for text that it cannot read.
UNSOUND = (ValueError, RecursionError, msgspec.DecodeError)
# It could make up for the colon of a key that is given twice.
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


def parse_json(text: str, wanted: Container[str] | None = None) -> Any:
    """The tree, or an InputError that names the line where it can.

    Top-level keys that are not `wanted` may keep their values as `msgspec.Raw`, for the caller to check.
    """
    if not text or text.isspace():
        raise InputError("the file is empty")
    tree = _quick_tree(text, wanted) or _careful_tree(text)
    check_depth(tree)
    return tree


def _quick_tree(text: str, wanted: Container[str] | None) -> Any:
    """msgspec's tree if the text is surely sound, or else None. It is thrice as quick, but names no fault."""
    if "\\" in text and _ESCAPED_COLON.search(text):
        return None
    with suppress(*UNSOUND):
        if wanted is None:
            tree = msgspec.json.decode(text)
            return tree if colons_of(tree) == text.count(":") else None
        parts = msgspec.json.decode(text, type=dict[str, msgspec.Raw])
        tree = {key: msgspec.json.decode(part) if key in wanted else part for key, part in parts.items()}
        return tree if len(tree) + sum(map(colons_of, tree.values())) == text.count(":") else None
    return None


def colons_of(value: object) -> int:
    """The colons in a value's JSON. A key that is given twice is decoded once, so its text has more."""
    return signs_in(value if isinstance(value, msgspec.Raw) else msgspec.json.encode(value), ":")


def signs_in(data: bytes | msgspec.Raw, sign: str) -> int:
    """How often the bytes hold this ASCII sign."""
    codes = np.frombuffer(data, np.uint8)
    pieces = (codes[start : start + _PIECE_BYTES] for start in range(0, len(codes), _PIECE_BYTES))
    return sum(int(np.count_nonzero(piece == ord(sign))) for piece in pieces)


def _careful_tree(text: str) -> Any:
    try:
        # Keeping nothing, this comes to a fault at the end of a long file much sooner.
        json.loads(text, object_pairs_hook=len)
        tree = json.loads(text, object_pairs_hook=partial(_object, text))
        if _SURROGATE.search(text):
            json.dumps(tree, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        cause = _PLAINER.get(error.msg) or re.sub(r"( starting)? at$", "", error.msg)
        cause = _likely_slip(text, error.pos) or f"{cause[0].lower()}{cause[1:]}"
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"this is not valid JSON: {cause}", place) from None
    except UnicodeEncodeError:
        raise InputError("a text holds half of a Unicode surrogate pair") from None
    except ValueError:
        raise InputError("a number has too many digits") from None
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    return tree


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


def _object(text: str, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) < len(pairs):
        key = next(key for key, count in Counter(key for key, _ in pairs).items() if count > 1)
        written = list(re.finditer(re.escape(json.dumps(key, ensure_ascii=False)) + r"\s*:", text))
        place = f"line {text.count(chr(10), 0, written[1].start()) + 1}" if len(written) == 2 else ""
        raise InputError(f"the key '{key}' is given twice in one object", place)
    return result
