"""Typing a tag that no phase has is allowed, since the phase may come later, but it is said."""

import pytest

from debugger.editing.side_effects import unknown_phase
from tests.builders import document, start

CONDITION = ("match", "observers", 0, "conditions", 0, "tag")


def watching(tag, **fields):
    observer = {
        "when": "message",
        "tag": "Event.Any",
        "if": [{"type": "phase", "tag": tag}],
        "do": [{"type": "end_phase", "tag": "G"}],
    }
    return document(start(1, "G.Playing.Round"), observers=[observer | fields])


@pytest.mark.parametrize("tag", ["G.Playing.Round", "g.playing", "G"])
def test_a_started_phase_or_a_tag_above_one_is_known(tag):
    assert unknown_phase(watching(tag), CONDITION) == ""


def test_any_other_is_named_with_the_nearest():
    said = "No phase is named Rond, so it is never active. The nearest is G.Playing.Round."
    assert unknown_phase(watching("Rond"), CONDITION) == said
    assert unknown_phase(watching("G", during="Rond"), ("match", "observers", 0, "during")) == said


def test_a_message_is_no_phase():
    assert unknown_phase(watching("G"), ("match", "observers", 0, "tag")) == ""
