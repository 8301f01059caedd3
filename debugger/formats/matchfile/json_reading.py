"""JSON text to a tree, in slices, refusing what the standard parser would pass over in silence."""

import json
import re
from collections import Counter
from functools import partial
from typing import Any

from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_NESTING
from debugger.model.basics.work import Work, in_slices

# The file's long lists and maps all lie within this many levels.
_LEVELS_WALKED = 3
_CHARACTERS_PER_SLICE = 50_000
_SPACE = re.compile(r"[ \t\r\n]*")
_SIGN = re.compile(r"[ \t\r\n]*([,:\]}]?)[ \t\r\n]*")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_TOO_DEEP = f"the file nests deeper than the limit of {MAX_NESTING} levels"


def parsing_json(text: str) -> Work[Any]:
    if not text.strip():
        raise InputError("the file is empty")
    try:
        tree = yield from _Walker(text).reading()
        if _SURROGATE.search(text):
            json.dumps(tree, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        cause = re.sub(r"( starting)? at$", "", error.msg)
        cause = _likely_slip(text, error.pos) or f"{cause[0].lower()}{cause[1:]}"
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"this is not valid JSON: {cause}", place) from None
    except UnicodeEncodeError:
        raise InputError("a text holds half of a Unicode surrogate pair") from None
    except ValueError:
        raise InputError("a number has too many digits") from None
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    yield from _checking_depth(tree)
    return tree


class _Walker:
    """The standard parser cannot pause, so the outer brackets are walked here and it reads each item."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._decoder = json.JSONDecoder(object_pairs_hook=partial(_object, text))
        self._place = self._paused_at = 0

    def reading(self) -> Work[Any]:
        self._skip_space()
        tree = yield from self._reading(_LEVELS_WALKED)
        self._skip_space()
        if self._place < len(self._text):
            raise self._fault("more text follows the last bracket")
        return tree

    def _reading(self, levels: int) -> Work[Any]:
        closing = {"{": "}", "[": "]"}.get(self._text[self._place : self._place + 1])
        if closing is None or not levels:
            return self._whole_value()
        self._place += 1
        self._skip_space()
        items: list[Any] = []
        is_over = self._text.startswith(closing, self._place)
        self._place += is_over
        while not is_over:
            if closing == "]":
                items.append(self._whole_value())
            else:
                items.append((self._key(), (yield from self._reading(levels - 1))))
            is_over = self._sign(",", closing) == closing
            if self._place - self._paused_at > _CHARACTERS_PER_SLICE:
                self._paused_at = self._place
                yield self._place / len(self._text)
        return items if closing == "]" else _object(self._text, items)

    def _whole_value(self) -> Any:
        value, self._place = self._decoder.raw_decode(self._text, self._place)
        return value

    def _key(self) -> Any:
        if not self._text.startswith('"', self._place):
            raise self._fault("expecting a key in double quotes")
        key = self._whole_value()
        self._sign(":")
        return key

    def _sign(self, *allowed: str) -> str:
        found = _SIGN.match(self._text, self._place)
        assert found is not None
        if found[1] not in allowed:
            self._place = found.start(1)
            raise self._fault(f"expecting {' or '.join(map(repr, allowed))}")
        self._place = found.end()
        return found[1]

    def _skip_space(self) -> None:
        found = _SPACE.match(self._text, self._place)
        assert found is not None
        self._place = found.end()

    def _fault(self, cause: str) -> json.JSONDecodeError:
        return json.JSONDecodeError(cause, self._text, self._place)


def _checking_depth(tree: Any) -> Work[None]:
    level = [tree]
    for _ in range(MAX_NESTING):
        deeper = []
        for nodes in in_slices(level):
            deeper += [
                item
                for node in nodes
                if type(node) in (dict, list)
                for item in (node.values() if type(node) is dict else node)
                if type(item) in (dict, list)
            ]
            yield None
        level = deeper
    if level:
        raise InputError(_TOO_DEEP)


def _likely_slip(text: str, place: int) -> str:
    """What people type that JSON forbids, where the parser's own words would not say so."""
    rest = text[place : place + 3]
    if rest.startswith(("//", "/*", "#")):
        return "it cannot hold comments; put them in notes.description"
    if rest.startswith("```"):
        return "remove the ``` lines around it"
    if rest.startswith(("]", "}")) and text[max(0, place - 500) : place].rstrip().endswith(","):
        return "no comma may come before a closing bracket"
    return "use straight double quotes" if rest.startswith(("'", "“", "”")) else ""


def _object(text: str, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) < len(pairs):
        key = next(key for key, count in Counter(key for key, _ in pairs).items() if count > 1)
        written = list(re.finditer(re.escape(json.dumps(key, ensure_ascii=False)) + r"\s*:", text))
        place = f"line {text.count(chr(10), 0, written[1].start()) + 1}" if len(written) == 2 else ""
        raise InputError(f"the key '{key}' is given twice in one object", place)
    return result
