import json

from tests.unreal.logs import log_of
from tests.unreal.sample_project import FOLDER, skirmish

PROJECT = FOLDER / "Skirmish.uproject"


def test_several_experiences_are_listed_and_a_near_name_is_suggested(matchscope):
    status, _, errors = matchscope("run", PROJECT)
    assert (status, errors.splitlines()[1:]) == (2, ["  B_Deathmatch", "  B_Rounds"])
    assert "did you mean 'B_Rounds'" in matchscope("run", PROJECT, "--experience", "B_Round")[2]
    assert "--players 0" in matchscope("run", PROJECT, "--players", 0)[2]


def test_a_project_runs_without_bots_and_says_what_it_assumed(matchscope, tmp_path):
    chosen = (PROJECT, "--experience", "B_Deathmatch", "--players", 3)
    result = json.loads(matchscope("run", *chosen, "--json")[1])
    assert ([phase["start"] for phase in result["phases"]], result["accolades"]) == ([0, 450, 9450], [])
    assert any("finds 3 players" in sentence for sentence in result["assumptions"])
    assert matchscope("import", *chosen, "--out", tmp_path)[0] == 0
    assert json.loads(matchscope("run", tmp_path / "Skirmish.match.json", "--json")[1]) == result


def test_a_projects_folder_still_gives_its_tags_and_one_asset_is_refused(matchscope):
    assert json.loads(matchscope("run", FOLDER, "--json")[1])["phases"] == []
    assert ".uproject" in matchscope("run", FOLDER / "Content" / "Modes" / "B_Rounds.uasset")[2]


def test_a_projects_folder_is_the_project_once_an_experience_is_named(matchscope, tmp_path):
    status, _, errors = matchscope("screenshot", FOLDER, "--out", tmp_path / "tags.png", "--size", "400x400")
    assert status == 0 and "only its tags are read. For its rules, give Skirmish.uproject" in errors
    chosen = ("--experience", "B_Rounds", "--json")
    assert matchscope("run", FOLDER, *chosen)[1] == matchscope("run", PROJECT, *chosen)[1]


def test_each_match_of_a_log_is_held_to_its_own_experience(matchscope, tmp_path):
    game = skirmish(tmp_path)
    log = game.write(
        "Saved/Logs/a.log",
        log_of(("B_Deathmatch", 15), ("B_Deathmatch", None), ("B_Gone", None), (None, None)),
    )
    status, out, _ = matchscope("check", log.parent, "--rules", game.save(), "--json")
    result = json.loads(out)
    errors = [(each["match"], each["code"]) for each in result["problems"] if each["severity"] == "error"]
    assert (status, errors) == (1, [(2, "phase-overdue")])
    unchecked = [sentence for sentence in result["assumptions"] if "rules were not checked" in sentence]
    assert ["B_Gone" in unchecked[0], "does not name" in unchecked[1]] == [True, True]
    _, out, _ = matchscope("check", log, "--rules", game.file, "--experience", "B_Deathmatch", "--json")
    assert [each["match"] for each in json.loads(out)["problems"] if each["code"] == "phase-overdue"] == [
        2,
        3,
        4,
    ]


def test_a_kill_feed_names_no_experience_so_one_must_be_chosen(matchscope):
    feed = (FOLDER.parent / "kill-feed.csv", "--rules", PROJECT)
    assert "--experience" in matchscope("run", *feed)[2]
    result = json.loads(matchscope("run", *feed, "--experience", "B_Deathmatch", "--json")[1])
    assert "Accolade.Chain.Double" in {award["tag"] for award in result["accolades"]}
