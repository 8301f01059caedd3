import pytest
from msgspec.structs import replace

from debugger.editing.changes import changed
from debugger.editing.items import duplicated, shifted, with_new_item, without_item
from debugger.editing.properties import child_of, key_of, property_at, steps_in
from debugger.editing.side_effects import side_effects
from debugger.formats.matchfile.codec import check_document
from debugger.model.document.checks import AccoladeBreak, Checks, PhaseBreak
from debugger.model.document.inputs import AgentChange
from debugger.model.document.match import with_value_at
from tests.builders import document, kill, sample, start


def lists_and_maps(prop):
    if prop.is_container:
        yield prop
    for step in steps_in(prop)[: 2 if prop.is_container else None]:
        yield from lists_and_maps(child_of(prop, step))


def names_in(item):
    own = [item, *(child_of(item, step) for step in steps_in(item))]
    keys = [key_of(item)] if item.holder.key else []
    return [prop for prop in (*keys, *own) if prop.shape.form == "text"]


@pytest.mark.parametrize("name", ["deathmatch", "horde", "extraction"])
def test_naming_a_fresh_row_of_any_list_changes_nothing_else(name):
    # These mention the names that fresh rows would otherwise take.
    checks = Checks(
        (PhaseBreak("GamePhase.NewPhase.Child"), AccoladeBreak("Accolade.NewAccolade", "NewPlayer"))
    )
    opened = replace(sample(name), checks=checks)
    inputs = (*opened.match.inputs, AgentChange(999_999, "NewKind", at=1.0, id=999_999))
    opened = with_value_at(opened, ("match", "inputs"), inputs)
    tried = 0
    for holder in lists_and_maps(property_at(opened, ("match",))):
        added, path = with_new_item(opened, holder)
        assert side_effects(opened, added, path) == ""
        if holder.path[-1] != "inputs":
            check_document(added, opened)
        for prop in names_in(property_at(added, path)):
            assert side_effects(added, changed(added, prop, "Other.Name"), path) == "", prop.path
            tried += 1
    assert tried > 10


def test_choosing_a_tag_for_a_new_accolade_leaves_the_chain_lengths_alone():
    opened = document(kill(1))
    added, path = with_new_item(opened, property_at(opened, ("match", "chains", "accolades")))
    after = changed(added, property_at(added, (*path, "tag")), "Accolade.TripleKill")
    assert after.match.chains.tags == opened.match.chains.tags
    assert [accolade.tag for accolade in after.match.chains.accolades] == ["Accolade.TripleKill"]


def test_a_rename_and_a_deletion_say_what_followed():
    rules = {"phases": {"tags": [{"tag": "G.A", "next": "G.B"}, {"tag": "G.B"}]}, "chains": {"during": "G.B"}}
    opened = document(start(1, "G.B"), start(2, "G.A"), start(3, "G.B"), **rules)
    phase = property_at(opened, ("match", "phases", "tags", 1))
    renamed = changed(opened, child_of(phase, "tag"), "G.C")
    assert side_effects(opened, renamed, (*phase.path, "tag")) == (
        "Also changed 1 phase, During (Chains), 2 inputs."
    )
    assert side_effects(opened, without_item(opened, phase), phase.path) == (
        "Also changed 1 phase, During (Chains); deleted 2 inputs."
    )
    assert side_effects(opened, shifted(opened, phase, -1)[0], phase.path) == ""
    assert side_effects(opened, *duplicated(opened, phase)) == ""
