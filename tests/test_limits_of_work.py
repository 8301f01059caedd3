"""Lists, batches, searches, pastes and projects that pass a limit are told so, before the work is done."""

import json

import pytest

import debugger
from debugger.analysis.lab import population
from debugger.analysis.lab.goals import trial
from debugger.analysis.lab.playtests import read_playtests
from debugger.analysis.repro import minimise
from debugger.editing import inputs
from debugger.formats import folders
from debugger.formats.bundled import sample_path
from debugger.formats.properties.property_text import CHAIN_TAGS, with_property_text
from debugger.formats.unreal import accolades, drafts, experiences, project
from debugger.formats.unreal.graphs import loading, program
from debugger.model.basics.errors import InputError
from debugger.model.document.inputs import Elimination
from tests.builders import sample
from tests.schema import list_limits
from tests.unreal.sample_project import FOLDER, skirmish

PROJECT = FOLDER / "Skirmish.uproject"
# The first release saved these at any length, and its files must open.
UNLIMITED = {
    *("StartPhase.nested", "Elimination.instigator_tags", "Elimination.context_tags"),
    *("Scoring.teams", "Scoring.teams[]", "Notes.bookmarks", "Preset.values"),
    *("LootRules.assets", "LootRules.drops", "LootEntry.multipliers", "LootEntry.unknown_fields"),
    *("Observed.summary", "Observed.chain_lengths", "Observed.phases", "LoggedPhase.cancelled_by"),
    *("Observed.kills", "Observed.accolades", "Observed.lines"),
}


def test_every_list_that_format_1_did_not_have_has_a_limit():
    assert {name for name, most in list_limits().items() if most is None} == UNLIMITED


def test_too_many_files_for_a_batch_are_refused_unread(matchscope, tmp_path, monkeypatch):
    monkeypatch.setattr(population, "MAX_MATCHES", 2)
    for name in "abc":
        (tmp_path / f"{name}.match.json").write_text("{")
    status, _, errors = matchscope("sweep", tmp_path, "--vary", "ChainTimeLimit=3")
    assert status == 2 and "3 files are over the limit of 2 matches" in errors
    with pytest.raises(InputError, match="3 files are over the limit"):
        read_playtests(tmp_path)


def test_a_folder_of_too_many_files_is_refused_only_where_a_limit_is_asked_for(tmp_path):
    for name in ("a.log", "b.png", "c.png"):
        (tmp_path / name).touch()
    assert folders.files_in(tmp_path) == folders.files_in(tmp_path, most=3) == [tmp_path / "a.log"]
    with pytest.raises(InputError, match="more than the limit of 2 files"):
        folders.files_in(tmp_path, most=2)


def test_goals_with_too_much_to_try_run_only_the_first_match(monkeypatch):
    scoring = trial.scoring
    runs = []
    monkeypatch.setattr(trial, "scoring", lambda *given: runs.append(given) or scoring(*given))
    vary = {"PoolMinimum": [], "PoolIdleLifeSpan": [], "DyingTime": range(60)}
    with pytest.raises(InputError, match="12,000 combinations are over the limit"):
        debugger.solve([sample("deathmatch")] * 3, ["created at most 9"], vary)
    assert len(runs) == 1


def test_goals_vary_no_more_numbers_than_a_file_can_keep():
    document = sample("deathmatch")
    vary = {f"{accolade.tag}.DisplayDuration": [1] for accolade in document.match.chains.accolades}
    with pytest.raises(InputError, match="9 varied numbers are over the limit of 8"):
        debugger.solve([document], ["rate_2 at least 5%"], {**vary, "ChainTimeLimit": [3]})


def test_minimising_stops_at_its_limit_with_a_repro_that_still_fails(matchscope, tmp_path, monkeypatch):
    monkeypatch.setattr(minimise, "MAX_TRIALS", 1)
    out = tmp_path / "repro.match.json"
    said = matchscope("minimize", sample_path("bug-warmup-race"), "--out", out)[1]
    assert "stopped at the limit of 1 runs" in said and "none of which can go" not in said
    assert matchscope("check", out)[0] == 1


def test_too_many_inputs_are_neither_copied_nor_pasted(monkeypatch):
    match = sample("deathmatch").match
    many = [Elimination(at=1.0)] * (inputs.MAX_COPIED + 1)
    for refused in (lambda: inputs.as_text(many), lambda: inputs.pasted(match, many, 0)):
        with pytest.raises(InputError, match="100,001 inputs are over the limit"):
            refused()
    monkeypatch.setattr(inputs, "MAX_INPUTS", len(match.inputs))
    with pytest.raises(InputError, match="would have more than the limit"):
        inputs.pasted(match, many[:1], 0)


@pytest.mark.parametrize(
    ("path", "words"),
    [(("loot", "drops", "Player"), "1,001 loot entries are over"), (CHAIN_TAGS, "1,001 accolades are over")],
)
def test_a_pasted_list_is_counted_before_its_items_are_read(path, words):
    with pytest.raises(InputError, match=words):
        with_property_text(sample("deathmatch").match, path, f"({'(?),' * 1_001})")


@pytest.mark.parametrize(
    ("module", "limit", "words"),
    [(project, "MAX_FILES", "limit of 1 assets"), (experiences, "MAX_EXPERIENCES", "limit of 1 experiences")],
)
def test_a_project_that_is_too_large_is_refused(monkeypatch, module, limit, words):
    monkeypatch.setattr(module, limit, 1)
    with pytest.raises(InputError, match=words):
        debugger.load(PROJECT, experience="B_Rounds")


@pytest.mark.parametrize(
    ("module", "limit", "words"),
    [
        (loading, "MAX_NODES", "more than the limit of 1 nodes"),
        (program, "MAX_CLASSES", "Classes after the first 1 are left out"),
        (accolades, "MAX_ACCOLADES", "past the limit of 1 rows"),
    ],
)
def test_a_draft_says_what_a_limit_left_out(monkeypatch, module, limit, words):
    monkeypatch.setattr(module, limit, 1)
    assert words in " ".join(debugger.load(PROJECT, experience="B_Rounds").origin.unread)


def test_a_draft_says_that_it_left_declared_phases_out(tmp_path, monkeypatch):
    game = skirmish(tmp_path)
    tags = '[/Script/GameplayTags.GameplayTagsList]\nGameplayTagList=(Tag="GamePhase.Extra")\n'
    game.write("Config/Tags/More.ini", tags)
    monkeypatch.setattr(drafts, "MAX_PHASES", 3)
    document = debugger.load(game.save(), experience="B_Deathmatch")
    assert len(document.match.phases.tags) == 3
    assert "Phases after the first" in " ".join(document.origin.unread)


def test_an_exported_accolade_table_that_is_too_long_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(accolades, "MAX_EXPORT_LENGTH", 10)
    path = tmp_path / "accolades.json"
    path.write_text(json.dumps([{"Name": "A.B", "CancelAccoladesWithTag": ""}]))
    with pytest.raises(InputError, match="over the limit of 10 characters"):
        debugger.load(path)
