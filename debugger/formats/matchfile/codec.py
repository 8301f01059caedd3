"""Reads and writes `*.match.json`."""

import re
from functools import cache
from typing import Any

import msgspec
from msgspec.structs import replace

from debugger.formats.matchfile.inputs import give_ids, read_inputs, refuse_ids, refuse_repeated_keys
from debugger.formats.matchfile.json_errors import converted, refuse_misfit, start_of
from debugger.formats.matchfile.json_layout import lay_out
from debugger.formats.matchfile.json_reading import check_depth, parse_part, parse_parts
from debugger.model.basics.errors import InputError
from debugger.model.document.document import Document
from debugger.model.document.match import Match, normalised
from debugger.model.document.migration import FORMAT, migrate
from debugger.model.document.validation import check_match, check_mentions, unchecked_places

SUFFIX = ".match.json"
_SECTIONS = frozenset(Document.__struct_fields__) - {"match"}
# Inputs have a reader of their own, and any other key is refused whatever it holds.
_KEYS_READ_WHOLE = frozenset({"format", *_SECTIONS, *Match.__struct_encode_fields__}) - {"inputs"}
_LIST = re.compile(r"\s*\[")


def parse_document(text: str) -> Document:
    """The document that a match file's text holds, checked whole."""
    tree = None if _LIST.match(text) else parse_parts(text, _KEYS_READ_WHOLE)
    if not isinstance(tree, dict) or "format" not in tree:
        raise InputError('this is not a match file: it has no "format" key at the top')
    version = tree.pop("format")
    if type(version) is int and version > FORMAT:
        raise InputError(
            f"format {version} is newer than this Matchscope reads ({FORMAT}); update it", "format"
        )
    if type(version) is not int or version < 1:
        raise InputError(
            f"the format must be a number from 1 to {FORMAT}, not {start_of(version)[:40]}", "format"
        )
    sections = {name: tree.pop(name) for name in _SECTIONS if name in tree}
    # The short sections are tried at once, so that a slip in one does not wait for millions of inputs.
    converted({name: part for name, part in sections.items() if not isinstance(part, msgspec.Raw)}, Document)
    _open_long_parts(tree, Match, text)
    written = tree.get("inputs")
    if isinstance(written, msgspec.Raw):
        tree["inputs"] = read_inputs(written, version, text)
    migrate(tree, version)
    match = converted(tree, Match)
    for index, observer in enumerate(match.observers):
        refuse_ids(observer.do, f"observers[{index}].do")
    check_match(match)
    if isinstance(written, msgspec.Raw):
        refuse_repeated_keys(match.inputs, written, text)
    refuse_ids(match.inputs, "inputs")
    give_ids(match.inputs)
    _open_long_parts(sections, Document, text)
    document = converted(sections, Document)
    match = normalised(match)
    check_mentions(match, document.checks, "checks")
    if version == 1 and document.observed is not None:
        # Not at the top, since the log's reader would slow every launch.
        from debugger.formats.logs.format_1 import completed

        document = replace(document, observed=completed(document.observed, match))
    return replace(document, match=match)


def _open_long_parts(tree: dict[str, Any], record_type: type[msgspec.Struct], text: str) -> None:
    for key, part in tree.items():
        if key in _KEYS_READ_WHOLE and isinstance(part, msgspec.Raw):
            refuse_misfit(part, key, record_type)
            tree[key] = parse_part(part, text)
            check_depth({key: tree[key]})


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
    match = document.match
    old = known_good or Document()
    if match is not old.match:
        converted(_as_tree(replace(match, inputs=())), Match)
        fresh = tuple(match.inputs[place] for place in unchecked_places(match, old.match))
        converted(_as_tree(Match(inputs=fresh)), Match)
        check_match(match, old.match)
    changed = {
        name: part for name in _SECTIONS if (part := getattr(document, name)) is not getattr(old, name)
    }
    converted(_as_tree(Document(**changed)), Document)
    check_mentions(match, document.checks, "checks")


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
