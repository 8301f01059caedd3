import json

import pytest

from debugger.cli.sources import all_matches
from debugger.formats.bundled import resources_folder

SAMPLES = resources_folder() / "samples"


def test_import_writes_a_file_for_each_match_that_runs_like_its_source(matchscope, tmp_path):
    feed, rules = SAMPLES / "kill-feed.csv", ("--rules", SAMPLES / "deathmatch.match.json")
    status, out, errors = matchscope("import", feed, "--out", tmp_path / "new", *rules)
    written = [tmp_path / "new" / f"kill-feed-{number}.match.json" for number in (1, 2)]
    assert (status, out.split("\n")[:2]) == (0, list(map(str, written)))
    assert "Ignored: columns 'weapon'" in errors
    direct = json.loads(matchscope("run", feed, "--match", 2, "--json", *rules)[1])
    assert json.loads(matchscope("run", written[1], "--json")[1]) == direct
    assert direct["loot"]["born"] > 0


def test_import_keeps_an_edited_file_unless_forced(matchscope, tmp_path):
    command, target = (
        ("import", SAMPLES / "playtest.log", "--out", tmp_path),
        tmp_path / "playtest.match.json",
    )
    assert [matchscope(*command)[0] for _ in range(2)] == [0, 0]
    target.write_text("edited")
    status, _, errors = matchscope(*command)
    assert (status, "--force" in errors, target.read_text()) == (2, True, "edited")
    assert (matchscope(*command, "--force")[0], matchscope("run", target)[0]) == (0, 0)


def test_tags_are_listed_and_can_become_phases(matchscope, tmp_path):
    ini = SAMPLES / "project-tags.ini"
    lines = matchscope("tags", ini)[1].splitlines()
    assert (len(lines), "GamePhase" in lines, lines[-1]) == (10, False, "Status.Dead")
    result = json.loads(matchscope("tags", ini, "--json")[1])
    assert (result["redirects"], result["phase_roots"]) == (
        {"GamePhase.Lobby": "GamePhase.Warmup"},
        ["GamePhase"],
    )
    matchscope("import", ini, "--out", tmp_path, "--phase-root", "gamephase.playing")
    phases = json.loads((tmp_path / "project-tags.match.json").read_text())["phases"]["tags"]
    assert [phase["tag"] for phase in phases] == [
        "GamePhase.Playing.Standard",
        "GamePhase.Playing.SuddenDeath",
    ]


def test_columns_and_units_are_flags(matchscope, tmp_path):
    (path := tmp_path / "feed").write_text("a,b,c\n30,X,Y\n90,X,Z\n")
    flags = [f"--column={column}" for column in ("time=a", "killer=2", "victim=C")]
    status, out, _ = matchscope("run", path, "--json", *flags, "--time-unit", "frames", "--frame-rate", 60)
    assert (status, [award["tick"] for award in json.loads(out)["accolades"]]) == (0, [1500])


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--column", "killer"], "ROLE=HEADER"),
        (["--column", "weapon=1"], "not a role"),
        (["--time-unit", "h"], "use one of s, ms"),
        (["--frame-rate", "0"], "from 1 to 1000"),
        (["--rules", SAMPLES / "playtest.log"], "playtest.log: rules must come from a match file"),
        (["--match", "3"], "the file holds 2"),
    ],
)
def test_bad_flags(matchscope, flags, words):
    status, _, errors = matchscope("run", SAMPLES / "kill-feed.csv", *flags)
    assert (status, words in errors) == (2, True)


def test_patterns_and_folders_give_each_match_once(tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep" / "a.csv").write_bytes((SAMPLES / "kill-feed.csv").read_bytes())
    (tmp_path / "notes.txt").write_text("not a match")
    labels = [source.label[-7:] for source in all_matches([tmp_path, tmp_path / "*" / "*.csv"], None)]
    assert labels == ["a.csv#1", "a.csv#2"]
