"""A match file's inputs, read straight into records. They are nearly all of a long file."""

import re
from collections import deque
from collections.abc import Sequence
from itertools import count, repeat
from typing import Any

import msgspec
from msgspec.structs import force_setattr

from debugger.formats.matchfile.json_errors import converted
from debugger.formats.matchfile.json_reading import UNSOUND, check_depth, colons_of, parse_json, signs_in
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
        inputs = _decoded(written, version)
    except UNSOUND:
        # The whole text's reader names the fault, and its line.
        return parse_json(text)["inputs"]
    carrying = [start for start in inputs if type(start) is StartPhase and (start.nested or start.on_ended)]
    check_depth({"inputs": msgspec.to_builtins(carrying)})
    return inputs


def refuse_repeated_keys(inputs: Sequence[Input], written: msgspec.Raw, text: str) -> None:
    """`inputs` are what `read_inputs` made of `written`, and have no ids yet."""
    if sum(map(colons_of, in_slices(inputs))) != colons_of(written):
        # Either a key is given twice, which this refuses, or a default is spelt out.
        parse_json(text)


def _decoded(written: msgspec.Raw, version: int) -> Sequence[Input]:
    # Every input has a brace, and they are quicker to count than the inputs.
    if signs_in(written, "{") > MAX_INPUTS:
        _listed(written)
    try:
        return msgspec.json.decode(written, type=tuple[Input, ...])
    except msgspec.ValidationError as error:
        items = _listed(written)
        # If the one that it names is wrong, say so before reading all those before it again.
        for place in map(int, _NAMED_PLACE.findall(str(error))):
            _read_slowly(items[place], place, version)
    decode = msgspec.json.Decoder(Input).decode
    inputs: list[Input] = []
    for item in items:
        try:
            inputs.append(decode(item))
        except msgspec.ValidationError:
            inputs.append(_read_slowly(item, len(inputs), version))
    return inputs


def _listed(written: msgspec.Raw) -> list[msgspec.Raw]:
    items = msgspec.json.decode(written, type=list[msgspec.Raw])
    if len(items) > MAX_INPUTS:
        raise InputError(f"there are more than the limit of {MAX_INPUTS:,} inputs", "inputs")
    return items


def _read_slowly(item: msgspec.Raw, place: int, version: int) -> Input:
    """One that is written in another form, or is wrong."""
    tree = {"inputs": [msgspec.json.decode(item)]}
    if colons_of(tree["inputs"]) != colons_of(item):
        raise ValueError("a key is given twice, and only the whole text can say on which line")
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
