from msgspec.structs import replace

from debugger.editing.phases import rename_tag
from debugger.editing.reimport import reimported
from debugger.formats.matchfile.codec import check_document
from debugger.formats.progress import no_progress
from debugger.formats.project_choice import ProjectChoice
from debugger.formats.unreal.reading import draft_one
from debugger.model.document.flow_rules import Observer
from debugger.model.document.inputs import SendMessage, SetValue
from debugger.model.document.match import with_value_at
from tests.unreal.sample_project import skirmish


def draft(game):
    return draft_one(game.save(), ProjectChoice("B_Deathmatch"), no_progress)


def merged(document, game):
    result, changes = reimported(document, draft(game))
    check_document(result)
    return result.match, {change.part: change.outcome for change in changes}


def test_an_unchanged_project_changes_nothing(tmp_path):
    mine = with_value_at(draft(skirmish(tmp_path)), ("match", "chains", "chain_time_limit"), 7.0)
    mine = rename_tag(mine, "GamePhase.Warmup", "GamePhase.Lobby")
    assert merged(mine, skirmish(tmp_path)) == (mine.match, {})


def test_the_projects_change_is_taken_unless_the_user_changed_that_value(tmp_path):
    mine = with_value_at(draft(skirmish(tmp_path)), ("match", "chains", "chain_time_limit"), 7.0)
    mine = with_value_at(mine, ("match", "observers", 0, "chance"), 0.5)
    match, outcomes = merged(mine, skirmish(tmp_path, chain_time_limit=5.0, time_limit=200.0))
    assert outcomes == {"Observer TimeUp": "taken", "ChainTimeLimit": "kept"}
    assert (match.chains.chain_time_limit, match.observers[0].after, match.observers[0].chance) == (
        7,
        200,
        0.5,
    )


def test_a_rule_that_the_user_deleted_stays_deleted(tmp_path):
    mine = draft(skirmish(tmp_path))
    mine = with_value_at(mine, ("match", "observers"), mine.match.observers[1:])
    match, outcomes = merged(mine, skirmish(tmp_path, time_limit=200.0))
    assert (match.observers, outcomes) == (mine.match.observers, {"Observer TimeUp": "kept"})


def test_routes_come_and_go_and_the_users_references_follow(tmp_path):
    larger = skirmish(tmp_path)
    graph = next(asset for asset in larger.assets if asset.short_name == "B_DeathmatchScoring").events
    graph.custom("AdminStops") >> graph.call("EndMatch")
    mine = draft(skirmish(tmp_path))
    own = Observer(when="message", tag="Mine", after=1.0, do=(SendMessage("Heard"),))
    inputs = (*mine.match.inputs, SetValue("Observer.4.After", 2.0, at=5.0, id=9))
    mine = replace(mine, match=replace(mine.match, observers=(*mine.match.observers, own), inputs=inputs))
    grown, changes = reimported(mine, draft(larger))
    assert [(change.part, change.was) for change in changes] == [("Observer AdminStops", None)]
    assert (grown.match.observers[4], grown.match.inputs[1].name) == (own, "Observer.5.After")
    assert merged(grown, skirmish(tmp_path))[0] == mine.match
