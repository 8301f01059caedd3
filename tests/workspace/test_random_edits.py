"""Any run of edits undoes to the original, redoes to the result, and survives saving and loading."""

from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from debugger.editing import bots, goals, inputs, items, links, marks, names, phases, presets
from debugger.editing.changes import changed, switched
from debugger.editing.fresh import fresh_record
from debugger.editing.properties import child_of, key_of, parts_of, property_at, steps_in
from debugger.editing.typed import parsed, suggestions
from debugger.formats.opening import read_matches
from debugger.model.basics.errors import InputError
from debugger.model.document.lab import Goal
from debugger.model.document.match import with_value_at
from debugger.model.engine.engine import run
from debugger.workspace.disk import DiskFile
from debugger.workspace.tuning import Tuning
from debugger.workspace.workspace import Workspace
from tests.builders import agent, document, kill, set_value, start, starting
from tests.modes import compare, count, on_condition, on_start, send

START = document(
    start(0, "G.A"),
    kill(1),
    kill(2),
    agent(2),
    set_value(3, "Observer.1.After", 2),
    {"at": 3, "type": "claim_loot", "drop": {"tick": 60, "owner": 1}},
    {"at": 4, **send("Round.Done")},
    {"at": 4, **count("Wins")},
    format=2,
    duration=20,
    phases={"tags": [{"tag": "G.A", "duration": 5, "next": "G.B"}, {"tag": "G.B"}]},
    observers=[
        on_start("G.B", starting("G.B.C"), after=1, with_phase=True),
        on_condition(compare("Alive.Red", "==", 0), do=[count("Wins"), send("Round.Done")], name="Wipe"),
        {"when": "agent_death", "kind": "Grunt", "chance": 0.5, "random_delay": 2, "do": count("Wins", to=0)},
        {
            "when": "message",
            "tag": "Round.Done",
            "registered": 1,
            "if": [compare("Wins", "<", "Score.Red"), {"type": "phase", "tag": "G.A"}],
            "do": {**starting("G.A.X"), "on_ended": count("Wins")},
        },
    ],
    counters={"Wins": 0},
    lives={"respawn_after": 2, "respawn_on": "G.B"},
    streaks={"tags": {"2": "Streak.Two"}},
    chains={"accolades": [{"tag": "Streak.Two", "tags": ["Streak"], "cancel_tags": ["Accolade"]}]},
    scoring={"teams": {"Red": ["Ada"]}},
    loot={"assets": {"Coin": {}}, "drops": {"Grunt": [{"asset": "Coin"}]}},
    traffic={"version": 2, "fights": {"end": 15, "during": "G"}, "waves": [{"count": 1, "size": 2}]},
    lab={"pinned": ["Coin.Value", "Observer.3.Chance"], "vary": {"RespawnAfter": "1,2"}},
    checks={"expectations": [{"type": "at", "that": compare("Wins", ">=", 0)}]},
)
TEXTS = [
    "",
    "0",
    "1",
    "2,5",
    "7",
    "0.1",
    "-3",
    "1e99",
    "G.New",
    "G.A",
    "G..",
    "<b>",
    "a&b",
    "한글",
    '"',
    "Ada",
    "Wins",
    "\u202eBo",
]


def everything_in(prop):
    yield prop
    if prop.holder is not None and prop.holder.key is not None:
        yield key_of(prop)
    if prop.shape.form == "numbers" and prop.value is not None:
        yield from parts_of(prop)
    for step in steps_in(prop):
        yield from everything_in(child_of(prop, step))


def property_edits(opened, prop, random):
    shape = prop.shape
    if shape.form == "flag" or prop.is_switchable:
        yield lambda: switched(opened, prop)
    if shape.form in ("text", "number", "whole"):
        text = random.choice(TEXTS + suggestions(opened, prop))
        yield lambda: changed(opened, prop, parsed(shape, text))
    if shape.choices or len(shape.records) > 1:
        yield lambda: changed(opened, prop, random.choice(shape.choices or shape.records))
    if prop.can_reset and len(prop.path) > 2:
        yield lambda: changed(opened, prop, prop.default)
    if prop.is_container and prop.path != ("match", "inputs"):
        yield lambda: items.with_new_item(opened, prop)[0]
    if prop.holder is not None:
        yield lambda: items.without_item(opened, prop)
        yield lambda: items.duplicated(opened, prop)[0]
        if prop.holder.form == "list":
            yield lambda: items.shifted(opened, prop, random.choice((-1, 1)))[0]


def match_edits(match, random):
    ids, tick = {written.id for written in match.inputs if random.random() < 0.4}, random.randrange(600)
    kinds = property_at(START, ("match", "inputs", 0)).shape.records
    yield lambda: inputs.added(match, [fresh_record(match, random.choice(kinds))], tick)
    yield lambda: inputs.moved(match, ids, tick - 100)
    yield lambda: inputs.muted(match, ids, True)
    yield lambda: inputs.deleted(match, ids)
    yield lambda: inputs.pasted(match, inputs.from_text(inputs.as_text(inputs.chosen(match, ids))), tick)
    if match.traffic.waves == START.match.traffic.waves:
        yield lambda: inputs.with_traffic_written(match)


def document_edits(opened, random):
    """What Flow, the scoreboard and the lab do."""
    match = opened.match
    tags = [phase.tag for phase in match.phases.tags] or ["G.A"]
    tag, other = random.choices(tags, k=2)
    text = random.choice(TEXTS)
    role, name = random.choice([("counter", "Wins"), ("team", "Red"), ("player", "Ada"), ("kind", "Grunt")])
    when = random.choice(("phase_start", "phase_end", "condition", "score", "message", "agent_death"))
    yield lambda: phases.add_phase(opened, text)
    yield lambda: phases.rename_tag(opened, tag, text)
    yield lambda: phases.reparent(opened, tag, other)
    yield lambda: phases.delete_phase(opened, tag)
    yield lambda: links.with_timer(opened, tag, random.choice((None, 0.0, 2.0)), other)
    yield lambda: links.with_starter(opened, links.observer_between(match, tag, other, when))
    yield lambda: names.renamed(opened, role, name, text)
    yield lambda: presets.with_variant(opened, text)
    yield lambda: goals.with_goals(opened, [Goal("created", "at most", random.randrange(99))])
    yield lambda: replace(opened, match=bots.with_bots(match))
    for variant in opened.lab.presets:
        yield lambda variant=variant: replace(opened, match=presets.under_variant(match, variant))


def edit_at_random(workspace, random):
    opened, roll = workspace.document, random.random()
    if roll < 0.2:
        workspace.edit("Edit", random.choice(list(document_edits(opened, random)))())
    elif roll < 0.7:
        props = [
            p for root in ("match", "notes", "checks") for p in everything_in(property_at(opened, (root,)))
        ]
        edits = [edit for prop in props for edit in property_edits(opened, prop, random)]
        workspace.edit("Edit", random.choice(edits)())
    elif roll < 0.9:
        workspace.edit_match("Edit", random.choice(list(match_edits(opened.match, random)))())
    elif roll < 0.95:
        workspace.edit("Mark", marks.with_bookmark(opened, random.randrange(600), random.choice(TEXTS)))
    else:
        Tuning(workspace).tune({"ChainTimeLimit": random.randrange(100) / 10})


def without_ids(opened):
    return with_value_at(opened, ("match", "inputs"), tuple(replace(i, id=0) for i in opened.match.inputs))


@settings(max_examples=30)
@given(random=st.randoms(use_true_random=True))
def test_random_edits_undo_to_the_original_and_survive_save_and_load(qapp, tmp_path, random):
    workspace = Workspace()
    workspace.open(START)
    workspace.jobs.settle()
    for _ in range(25):
        with suppress(InputError):
            edit_at_random(workspace, random)
        workspace.jobs.settle()
        workspace.seek(random.randrange(600))
    edited, result, steps = workspace.document, workspace.recording.summary(), workspace.undo.index()
    assert steps >= 5

    DiskFile(workspace).save(tmp_path / "edited.match.json")
    loaded = read_matches(tmp_path / "edited.match.json")[0].document
    assert without_ids(loaded) == without_ids(marks.with_cursor(edited, workspace.cursor.tick))
    assert run(loaded.match) == result

    workspace.undo.setIndex(0)
    workspace.jobs.settle()
    assert workspace.document == START and workspace.recording.summary() == run(START.match)
    workspace.undo.setIndex(steps)
    workspace.jobs.settle()
    assert workspace.document == edited
    workspace.deleteLater()
