"""Variants keep the whole of the rules."""

from pathlib import Path

import pytest
from msgspec.structs import replace

from debugger.editing.inputs import added, with_traffic_written
from debugger.editing.names import check_unneeded, renamed
from debugger.editing.phases import delete_phase, rename_tag
from debugger.editing.presets import under_variant, with_pin, with_variant, without_variant
from debugger.formats.matchfile.codec import format_document, parse_document
from debugger.model.basics.errors import InputError
from debugger.model.document.inputs import ChangeCounter
from debugger.model.engine.engine import run
from tests.modes import template


@pytest.fixture
def kept():
    return with_variant(template("bomb"), " <b> 가 ")


def applied(document):
    return under_variant(document.match, document.lab.presets[0])


def test_a_variant_and_a_pin_survive_the_file(kept):
    kept = with_pin(kept, "RespawnAfter", True)
    loaded = parse_document(format_document(kept))
    assert loaded == kept
    assert with_pin(without_variant(loaded, "<b> 가"), "RespawnAfter", False) == template("bomb")
    with pytest.raises(InputError, match="needs a name"):
        with_variant(loaded, " ")


def test_it_brings_back_phases_and_observers_and_leaves_the_seed(kept):
    edited = delete_phase(kept, "GamePhase.Round")
    assert edited.match.traffic.fights.during is None
    edited = replace(edited, match=replace(edited.match, seed=9))
    assert applied(edited) == replace(kept.match, seed=9)


def test_renames_follow_into_it(kept):
    edited = renamed(rename_tag(kept, "GamePhase.Warmup", "GamePhase.Lobby"), "team", "Red", "Lions")
    assert applied(edited) == edited.match != kept.match


def test_what_only_a_variant_uses_can_be_deleted(kept):
    with pytest.raises(InputError):
        check_unneeded(kept, "counter", "Rounds")
    check_unneeded(replace(kept, match=replace(kept.match, observers=())), "counter", "Rounds")


def test_fights_that_have_become_inputs_do_not_happen_twice(kept):
    written = replace(kept, match=with_traffic_written(kept.match))
    assert run(applied(written)) == run(kept.match)


def test_one_that_the_inputs_do_not_fit_is_refused_by_name(kept):
    match = added(replace(kept.match, counters={**kept.match.counters, "New": 0}), [ChangeCounter("New")], 5)
    with pytest.raises(InputError, match=r"the variant <b> 가 does not fit.*no counter named 'New'"):
        applied(replace(kept, match=match))


def test_a_released_preset_still_sets_its_numbers():
    path = Path(__file__).parents[1] / "cases" / "released" / "1" / "every-key.match.json"
    document = parse_document(path.read_text("utf-8"))
    assert applied(document).chains.chain_time_limit == 3 != document.match.chains.chain_time_limit
    assert applied(document).observers == document.match.observers
