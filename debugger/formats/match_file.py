"""Reads and writes `*.match.json`."""

import json
import re
from collections import Counter
from functools import cache
from typing import Any

import msgspec
from msgspec.structs import replace

from debugger.formats.json_errors import explain_refusal
from debugger.formats.json_layout import lay_out
from debugger.model.document import Document
from debugger.model.errors import InputError
from debugger.model.limits import MAX_NESTING
from debugger.model.match import Match, normalised
from debugger.model.validation import check_match, unchecked_inputs

FORMAT = 1
SUFFIX = ".match.json"
_SECTIONS = frozenset(Document.__struct_fields__) - {"match"}
_LONE_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def parse_document(text: str) -> Document:
    tree = _parse_json(text)
    if not isinstance(tree, dict) or "format" not in tree:
        raise InputError('this is not a match file: it has no "format" key at the top')
    version = tree.pop("format")
    if type(version) is int and version > FORMAT:
        raise InputError(
            f"format {version} is newer than this Matchscope reads ({FORMAT}); update it", "format"
        )
    if type(version) is not int or version != FORMAT:
        raise InputError(f"the format must be the number {FORMAT}, not {json.dumps(version)[:40]}", "format")
    sections = {name: tree.pop(name) for name in _SECTIONS if name in tree}
    match = _convert(tree, Match)
    check_match(match)
    document: Document = _convert(sections, Document)
    return replace(document, match=normalised(match))


def format_document(document: Document) -> str:
    """The same document always gives the same text, with one input a line."""
    tree = _as_tree(document)
    match = tree.pop("match", {})
    inputs = {"inputs": [_tidied(written) for written in match.pop("inputs")]} if match.get("inputs") else {}
    if "traffic" in match and not document.match.traffic.is_empty:
        match["traffic"] = {"version": document.match.traffic.version, **match["traffic"]}
    return lay_out({"format": FORMAT, **match, **inputs, **tree}) + "\n"


def check_document(document: Document, known_good: Document | None = None) -> None:
    """Refuse a document that could not be loaded again. What it shares with `known_good` is not rechecked."""
    match, old = document.match, known_good or Document()
    if match is not old.match:
        _convert(_as_tree(replace(match, inputs=())), Match)
        fresh = tuple(written for _, written in unchecked_inputs(match, old.match))
        _convert(_as_tree(Match(inputs=fresh)), Match)
        check_match(match, old.match)
    changed = {
        name: part for name in _SECTIONS if (part := getattr(document, name)) is not getattr(old, name)
    }
    _convert(_as_tree(Document(**changed)), Document)


def _as_tree(record: msgspec.Struct) -> dict[str, Any]:
    tree: dict[str, Any] = _without_defaults(record)
    return tree


def _without_defaults(value: Any) -> Any:
    """msgspec leaves a field out only when it *is* the default; a file must not depend on identity."""
    if isinstance(value, msgspec.Struct):
        config = value.__struct_config__
        tree = {} if config.tag_field is None else {config.tag_field: config.tag}
        for name, saved_as, default in _defaults(type(value)):
            if (item := getattr(value, name)) != default:
                tree[saved_as] = _without_defaults(item)
        return tree
    if isinstance(value, tuple | list):
        return [_without_defaults(item) for item in value]
    if isinstance(value, dict):
        return {str(key): _without_defaults(item) for key, item in value.items()}
    return value


@cache
def _defaults(record_type: type[msgspec.Struct]) -> list[tuple[str, str, Any]]:
    return [
        (f.name, f.encode_name, f.default if f.default_factory is msgspec.NODEFAULT else f.default_factory())
        for f in msgspec.structs.fields(record_type)
        if f.encode_name != "_id"
    ]


def _tidied(written: dict[str, Any]) -> dict[str, Any]:
    return {"at": written["at"], **written}


def _convert(tree: dict[str, Any], record_type: type[msgspec.Struct]) -> Any:
    try:
        return msgspec.convert(tree, record_type, str_keys=True)
    except msgspec.ValidationError as error:
        raise explain_refusal(error, tree, record_type) from None
    except UnicodeEncodeError:
        raise InputError("a text holds half of a Unicode surrogate pair") from None


def _parse_json(text: str) -> Any:
    if not text.strip():
        raise InputError("the file is empty")
    too_deep = InputError(f"the file nests deeper than the limit of {MAX_NESTING} levels")
    try:
        tree = json.loads(text, object_pairs_hook=lambda pairs: _object(pairs, text))
        if _LONE_SURROGATE.search(text):
            json.dumps(tree, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        cause = re.sub(r"( starting)? at$", "", error.msg)
        place = f"line {error.lineno}, column {error.colno}"
        cause = _likely_slip(text, error.pos) or f"{cause[0].lower()}{cause[1:]}"
        raise InputError(f"this is not valid JSON: {cause}", place) from None
    except UnicodeEncodeError:
        raise InputError("a text holds half of a Unicode surrogate pair") from None
    except ValueError:
        raise InputError("a number has too many digits") from None
    except RecursionError:
        raise too_deep from None
    level = [tree]
    for _ in range(MAX_NESTING):
        level = [
            item
            for node in level
            if type(node) in (dict, list)
            for item in (node.values() if type(node) is dict else node)
            if type(item) in (dict, list)
        ]
    if level:
        raise too_deep
    return tree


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


def _object(pairs: list[tuple[str, Any]], text: str) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) < len(pairs):
        key = next(key for key, count in Counter(key for key, _ in pairs).items() if count > 1)
        written = list(re.finditer(re.escape(json.dumps(key, ensure_ascii=False)) + r"\s*:", text))
        place = f"line {text.count(chr(10), 0, written[1].start()) + 1}" if len(written) == 2 else ""
        raise InputError(f"the key '{key}' is given twice in one object", place)
    return result
