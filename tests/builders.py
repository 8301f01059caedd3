"""Short ways to write a match in a test. Everything goes through the real loader."""

import json

import numpy as np

from debugger.formats.bundled import resources_folder, sample_path
from debugger.formats.matchfile.codec import parse_document
from debugger.formats.opening import read_matches
from debugger.model.recording.recorder import simulate


def document(*inputs, **fields):
    return parse_document(json.dumps({"format": 1, "inputs": list(inputs), **fields}))


def match(*inputs, **fields):
    return document(*inputs, **fields).match


def record(*inputs, **fields):
    return simulate(match(*inputs, **fields))


def sample_paths():
    return sorted((resources_folder() / "samples").glob("*.match.json"))


def sample(name):
    return read_matches(sample_path(name))[0].document


def start(at, tag):
    return {"at": at, "type": "start_phase", "tag": tag}


def end(at, tag):
    return {"at": at, "type": "end_phase", "tag": tag}


def kill(at, instigator="Ada", target="Bo", **more):
    return {"at": at, "type": "elimination", "instigator": instigator, "target": target, **more}


def agent(at, uid=1, state="Dying", kind="Grunt", **more):
    return {"at": at, "type": "agent", "agent": uid, "kind": kind, "state": state, **more}


def set_value(at, name, value):
    return {"at": at, "type": "set", "name": name, "value": value}


def starting(tag):
    return {"type": "start_phase", "tag": tag}


def show(window, opened):
    window.shell.workspace.open(opened)
    window.settle()
    return window.shell.workspace


def loot_events(recording, kinds):
    return map(recording.loot.event, np.flatnonzero(np.isin(recording.loot.kinds, list(kinds))).tolist())
