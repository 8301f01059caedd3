"""A match file's inputs, read straight into records. They are nearly all of a long file."""

import re
from collections import deque
from collections.abc import Sequence
from itertools import count, repeat
from typing import Any

import msgspec
from msgspec.structs import force_setattr

from debugger.formats.matchfile.json_errors import converted, refuse_misfit
from debugger.formats.matchfile.json_reading import (
    UNSOUND,
    check_depth,
    colons_of,
    has_escaped_colon,
    item_of,
    parse_part,
    signs_in,
)
from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_INPUTS
from debugger.model.basics.work import in_slices
from debugger.model.document.inputs import Input, StartPhase, with_nested
from debugger.model.document.match import Match
from debugger.model.document.migration import migrate

_NAMED_PLACE = re.compile(r" - at `\$\[(\d+)\][^`]*`$")


def read_inputs(written: msgspec.Raw, version: int, text: str) -> Any:
    """The records that `written`, a part of the file's `text`, holds; or the tree of what is no list."""
    try:
        inputs = _decoded(written, version, text)
    except UNSOUND:
        refuse_misfit(written, "inputs", Match)
        return parse_part(written, text)
    carrying = [start for start in inputs if type(start) is StartPhase and (start.nested or start.on_ended)]
    check_depth({"inputs": msgspec.to_builtins(carrying)})
    return inputs


def refuse_repeated_keys(inputs: Sequence[Input], written: msgspec.Raw, text: str) -> None:
    """`inputs` are what `read_inputs` made of `written`, and have no ids yet."""
    counts = list(map(colons_of, in_slices(inputs)))
    if sum(counts) == colons_of(written) and not has_escaped_colon(text):
        return
    for items, colons in zip(in_slices(_listed(written)), counts, strict=True):
        joined = msgspec.json.encode(items).decode()
        # Unless a key is given twice, a default is spelt out, which the records lose and a tree keeps.
        is_sound = joined.count(":") == colons or joined.count(":") == colons_of(msgspec.json.decode(joined))
        if not is_sound or has_escaped_colon(joined):
            for item in items:
                parse_part(item, text)


def _decoded(written: msgspec.Raw, version: int, text: str) -> Sequence[Input]:
    # Every input has a brace, and they are quicker to count than the inputs.
    if signs_in(written, "{") > MAX_INPUTS:
        _listed(written)
    try:
        return msgspec.json.decode(written, type=tuple[Input, ...])
    except msgspec.ValidationError as error:
        # If the one that it names is wrong, say so before reading all those before it again.
        for place in map(int, _NAMED_PLACE.findall(str(error))):
            _read_slowly(item_of(written, place), place, version, text)
    decode = msgspec.json.Decoder(Input).decode
    inputs: list[Input] = []
    for item in _listed(written):
        try:
            inputs.append(decode(item))
        except msgspec.ValidationError:
            inputs.append(_read_slowly(item, len(inputs), version, text))
    return inputs


def _listed(written: msgspec.Raw) -> list[msgspec.Raw]:
    items = msgspec.json.decode(written, type=list[msgspec.Raw])
    if len(items) > MAX_INPUTS:
        raise InputError(f"there are more than the limit of {MAX_INPUTS:,} inputs", "inputs")
    return items


def _read_slowly(item: msgspec.Raw, place: int, version: int, text: str) -> Input:
    """One that is written in another form, or is wrong."""
    tree = {"inputs": [parse_part(item, text)]}
    check_depth(tree)
    migrate(tree, version)
    try:
        return converted(tree, Match).inputs[0]
    except InputError as error:
        raise InputError(error.cause, error.place.replace("[0]", f"[{place}]", 1)) from None


def refuse_ids(roots: Sequence[Input], place: str) -> None:
    """Ids are given on load. The record has a key for one only so that unsaved work can be copied whole."""
    for index, root in enumerate(roots):
        if root.id or (type(root) is StartPhase and any(action.id for action in with_nested(root))):
            raise InputError("unknown key '_id'", f"{place}[{index}]")


def give_ids(inputs: Sequence[Input]) -> None:
    """Number freshly read records in place. Nothing else holds them yet, and copying each is slow."""
    deque(map(force_setattr, inputs, repeat("id"), count(1)), maxlen=0)
