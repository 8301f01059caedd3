import json
import zipfile

import pytest

from debugger.formats.folders import files_in
from debugger.formats.importers import sniff
from debugger.formats.importing import ImportOptions
from debugger.formats.opening import read_matches
from debugger.formats.tables import sheet
from debugger.formats.tables.sources import records
from debugger.model.basics.errors import InputError
from tests.formats.tables.builders import kills, read_csv, read_json, said, write_workbook

KILLS = [(61.5, "Ada", "Bo"), (64, "Ada", "Cy"), (900, "Bo", "Ada")]
FLAT = [{"time": time, "killer": killer, "victim": victim} for time, killer, victim in KILLS]
ROWS = [("Time", "Killer", "Victim"), *KILLS]


def each(record):
    return [record(*kill) for kill in KILLS]


def named(name):
    return {"name": name, "teamId": 1, "location": {"x": 1, "y": 2, "z": 3}}


SHAPES = {
    "records": FLAT,
    "columns": {name: [kill[name] for kill in FLAT] for name in FLAT[0]},
    "columns by index": {name: {str(n): kill[name] for n, kill in enumerate(FLAT)} for name in FLAT[0]},
    "names and rows": {"columns": ["time", "killer", "victim"], "data": KILLS},
    "records by index": dict(enumerate(FLAT)),
    "records by id": {"kills": {f"k{n}": kill for n, kill in enumerate(FLAT)}},
    "frames of events": {
        "info": {
            "frames": each(
                lambda t, k, v: {
                    "timestamp": 0,
                    "events": [
                        {"type": "WARD_KILL", "timestamp": 5, "killerId": k},
                        {"type": "CHAMPION_KILL", "timestamp": t * 1000, "killerId": k, "victimId": v},
                    ],
                }
            )
        }
    },
    "rounds with a tick rate": {
        "tickRate": 128,
        "gameRounds": each(
            lambda t, k, v: {
                "damages": [{"tick": n, "attackerName": k, "victimName": v} for n in range(3)],
                "kills": [{"tick": t * 128, "attackerName": k, "victimName": v}],
            }
        ),
    },
    "kills under rounds and players": {
        "roundResults": [
            {"playerStats": [{"kills": [kill]}]}
            for kill in each(
                lambda t, k, v: {
                    "timeSinceRoundStartMillis": 7,
                    "timeSinceGameStartMillis": t * 1000,
                    "killer": k,
                    "victim": v,
                }
            )
        ]
    },
    "lengths of time": {
        "GameEvents": [
            {"EventName": "Medal", "Player": {"Gamertag": "Ada"}, "TimeSinceStart": "PT1S"},
            *each(
                lambda t, k, v: {
                    "EventName": "Death",
                    "Killer": {"Gamertag": k, "Xuid": None},
                    "Victim": {"Gamertag": v},
                    "TimeSinceStart": f"PT{t // 60:.0f}M{t % 60}S",
                }
            ),
        ]
    },
    "victims under their killers": {
        "players": [
            {"player_slot": name, "kills_log": [{"time": t, "key": v} for t, k, v in KILLS if k == name]}
            for name in ("Bo", "Ada")
        ]
    },
}


@pytest.mark.parametrize("shape", SHAPES)
def test_json_of_many_shapes_reads_alike(tmp_path, shape):
    [found] = read_json(tmp_path, SHAPES[shape])
    assert kills(found) == KILLS


def test_telemetry_whose_events_name_their_players_differently(tmp_path):
    events = [
        {"_T": "LogMatchStart", "_D": "2026-01-01T10:00:00.000Z", "characters": [named("Ada")]},
        {
            "_T": "LogPlayerMakeGroggy",
            "_D": "2026-01-01T10:00:05.000Z",
            "attacker": named("Cy"),
            "victim": named("Bo"),
        },
        {
            "_T": "LogPlayerKillV2",
            "_D": "2026-01-01T10:00:07.250Z",
            "killer": named("Ada"),
            "victim": named("Bo"),
        },
        {"_T": "LogPlayerKillV2", "_D": "2026-01-01T10:00:09.000Z", "killer": None, "victim": named("Cy")},
    ]
    [found] = read_json(tmp_path, events)
    assert kills(found) == [(1, "Ada", "Bo"), (2.75, None, "Cy")]
    assert found.document.match.inputs[0].target_position == (1, 2, 3)
    assert kills(read_json(tmp_path, events, where={"_T": ("LogPlayerMakeGroggy",)})[0]) == [(1, "Cy", "Bo")]


def test_a_record_inherits_its_match_and_a_second_list_of_the_same_kills_is_not_read(tmp_path):
    tree = {
        "data": [
            {"metadata": {"matchid": name}, "kills": FLAT, "rounds": [{"kills": FLAT[:1]}]} for name in "ab"
        ]
    }
    first, second = read_json(tmp_path, tree)
    assert (kills(first), second.document.match.name) == (KILLS, "b (feed.json)")
    assert "data.kills is read, and not data.rounds.kills" in said(first)
    assert kills(read_json(tmp_path, tree, where={"list": ("data.rounds.kills",)})[0]) == KILLS[:1]


def test_nested_fields_are_named_with_dots_and_faults_by_their_record(tmp_path):
    tree = {
        "events": [
            {"wann": 1.5, "data": {"wer": {"id": "Ada"}, "id": "Bo"}},
            {"wann": "x", "data": {"id": "Cy"}},
        ]
    }
    columns = {"time": "wann", "killer": "data.wer.id", "victim": "data.id"}
    with pytest.raises(InputError, match="record 2: the time 'x'"):
        read_json(tmp_path, tree, columns=columns)
    assert kills(read_json(tmp_path, tree, columns=columns, where={"data.id": ("Bo",)})[0]) == [
        (1.5, "Ada", "Bo")
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_lines_keep_their_lines(tmp_path, encoding):
    path = tmp_path / "feed.txt"
    path.write_text("\r\r".join(map(json.dumps, FLAT)), encoding)
    [found] = read_matches(path)
    assert (kills(found), [kill.line for kill in found.document.match.inputs]) == (KILLS, [1, 3, 5])
    path.write_text(path.read_text(encoding)[:-5], encoding)
    with pytest.raises(InputError, match="line 5: this is not valid JSON"):
        read_matches(path)


def test_json_that_nests_without_end_is_refused(tmp_path):
    (tmp_path / "a.json").write_text('[{"a":' * 5000 + "1" + "}]" * 5000)
    with pytest.raises(InputError, match="nests deeper"):
        read_matches(tmp_path / "a.json")


def test_a_match_file_is_no_feed_whatever_its_name_and_order(tmp_path):
    (tmp_path / "a.json").write_text('{"inputs": [{"type": "elimination", "at": 1}], "format": 1}')
    assert sniff(tmp_path / "a.json").kind == "match"


def test_a_workbook_gives_a_match_for_each_sheet_of_kills(tmp_path):
    timed = [("Playtest",), (), ROWS[0], *(((time / 86_400,), *names) for time, *names in KILLS)]
    path = write_workbook(tmp_path / "a.xlsx", Notes=[("Hello",)], One=ROWS, Damage=ROWS, Two=timed)
    first, second = read_matches(path)
    assert kills(first) == kills(second) == KILLS
    assert (second.document.match.name, second.document.match.inputs[0].line) == ("a.xlsx, Two", 4)
    assert "not read: Notes, Damage" in said(first)
    assert len(read_matches(path, ImportOptions(where={"sheet": ("damage",)}))) == 1


def test_a_bad_workbook_says_where(tmp_path):
    path = write_workbook(tmp_path / "a.xlsx", One=ROWS, Two=[*ROWS, ("soon", "A", "B")])
    with pytest.raises(InputError, match="Two, row 5: the time 'soon'"):
        read_matches(path)
    path.write_bytes(path.read_bytes()[:300])
    with pytest.raises(InputError, match="no workbook that can be read"):
        read_matches(path)


def test_a_folder_s_other_json_and_workbooks_are_passed_over_but_a_damaged_feed_is_not(tmp_path):
    others = {"settings": {"a": 1}, "roster": [{"name": "Ada", "killer": True}], "empty": []}
    for name, tree in (others | {"feed": FLAT}).items():
        (tmp_path / f"{name}.json").write_text(json.dumps(tree))
    (tmp_path / "cut.json").write_text(json.dumps(FLAT)[:-9])
    (tmp_path / "~$feed.xlsx").write_bytes(b"\x03Ada")
    write_workbook(tmp_path / "budget.xlsx", Sheet=[("Item", "Cost"), ("Pizza", 9)])
    write_workbook(tmp_path / "feed.xlsx", Sheet=ROWS)
    assert [path.name for path in files_in(tmp_path)] == ["cut.json", "feed.json", "feed.xlsx"]


def test_one_row_too_many_is_refused_before_any_row_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(sheet, "MAX_INPUTS", 3)
    assert len(kills(read_csv(tmp_path, "time,killer,victim", ["1,A,B", "", ",,", "2,A,B", "3,A,B"])[0])) == 3
    with pytest.raises(InputError, match="over the limit of 3 rows"):
        read_csv(tmp_path, "time,killer,victim", ["not,a,time,at,all"] * 4)


@pytest.mark.parametrize(
    ("limit", "fitting", "words"),
    [("MAX_JSON_VALUES", 12, "11 JSON values"), ("MAX_JSON_RECORDS", 3, "2 JSON records")],
)
def test_json_past_its_own_limits_is_pointed_to_csv(tmp_path, monkeypatch, limit, fitting, words):
    feed = [{"time": time, "killer": "A", "victim": "B"} for time in (1, 2, 3)]
    monkeypatch.setattr(records, limit, fitting)
    assert len(kills(read_json(tmp_path, feed)[0])) == 3
    monkeypatch.setattr(records, limit, fitting - 1)
    with pytest.raises(InputError, match=f"over the limit of {words}; .* CSV"):
        read_json(tmp_path, feed)


def test_json_numbers_read_alike_however_they_are_written(tmp_path):
    times = ["1.50", "2E0", "25e-1", "3.000000000000000000000000001", "4"]
    lines = [f'{{"time": {time}, "killer": 7.0, "victim": "B"}}' for time in times]
    (tmp_path / "a.jsonl").write_text("\n".join(lines))
    assert kills(read_matches(tmp_path / "a.jsonl")[0]) == [(at, "7", "B") for at in (1.5, 2, 2.5, 3, 4)]


def test_two_records_on_one_of_json_s_lines_are_refused_there(tmp_path):
    record = json.dumps(FLAT[0])
    (tmp_path / "a.jsonl").write_text(f"{record}\n{record}, {record}\n{record}")
    with pytest.raises(InputError, match="line 2: this is not valid JSON"):
        read_matches(tmp_path / "a.jsonl")


def test_a_workbook_s_sheets_share_its_limit_of_cells(tmp_path, monkeypatch):
    path = write_workbook(tmp_path / "a.xlsx", One=ROWS, Two=ROWS)
    monkeypatch.setattr("debugger.formats.tables.sources.workbooks.MAX_WORKBOOK_CELLS", 3 * len(ROWS))
    assert len(read_matches(path, ImportOptions(where={"sheet": ("two",)}))) == 1
    with pytest.raises(InputError, match=r"cells in a workbook; .* CSV"):
        read_matches(path)


def test_a_workbook_is_measured_unpacked(tmp_path, monkeypatch):
    path = write_workbook(tmp_path / "a.xlsx", One=ROWS)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/padding.xml", " " * 2**21)
    monkeypatch.setattr("debugger.formats.tables.sources.workbooks.MAX_UNPACKED_MEGABYTES", 1)
    with pytest.raises(InputError, match="1 MB in a workbook, unpacked"):
        read_matches(path)


def test_a_text_that_every_record_inherits_counts_for_each(tmp_path, monkeypatch):
    monkeypatch.setattr("debugger.formats.tables.grid.MAX_TEXT_BYTES", 2**20)
    with pytest.raises(InputError, match="over the limit of 1 MB of text"):
        read_json(tmp_path, {"notes": "x" * 2**19, "kills": FLAT})
