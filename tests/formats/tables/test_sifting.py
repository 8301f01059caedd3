import pytest

from debugger.formats.tables.sheet import UnclearTable
from debugger.model.basics.errors import InputError
from tests.formats.tables.builders import kills, read_csv, said, times


def events(folder, title, values, **options):
    rows = [f"{second}.5,Ada,V{second},{value}" for second, value in enumerate(values, 1)]
    return read_csv(folder, f"time,killer,victim,{title}", rows, **options)[0]


@pytest.mark.parametrize(
    ("title", "values", "kept"),
    [
        ("Action", ["knocked", "killed", "revived", "killed"], [2, 4]),
        ("event_name", ["player_hurt", "player_death", "player_blind"], [2]),
        ("_T", ["LogPlayerMakeGroggy", "LogPlayerKillV2", "LogArmorDestroy"], [2]),
        ("type", ["CHAMPION_KILL", "WARD_KILL", "CHAMPION_SPECIAL_KILL", "BUILDING_KILL"], [1]),
        ("type", ["DOTA_COMBATLOG_DAMAGE", "DOTA_COMBATLOG_DEATH", "DOTA_COMBATLOG_KILLSTREAK"], [2]),
        ("type", ["kill", "assist", "suicide", "teamkill"], [1, 3, 4]),
        ("type", ["kill", "death", "kill", "death"], [1, 3]),
        ("type", ["melee", "knock", "rifle"], [1, 3]),
        ("type", ["ｋｉｌｌ", "knock", "kill"], [1, 3]),
        ("what", ["damage", "kill"], [2]),
        ("is_fatal", ["False", "True", "False"], [2]),
        ("is_knock", ["1", "0", "0"], [2, 3]),
    ],
)
def test_rows_that_are_not_kills_are_left_out_aloud(tmp_path, title, values, kept):
    found = events(tmp_path, title, values)
    assert times(found) == [second + 0.5 for second in kept]
    assert f"--where {title}=VALUE" in said(found)


@pytest.mark.parametrize(
    ("title", "values"),
    [
        ("weapon", ["Death Ray", "Fall Damage", "Suicide"]),
        ("type", ["rifle", "pistol"]),
        ("type", ["kill", "kill"]),
        ("type", ["team_kill", "enemy"]),
        ("kill_type", ["kill", "melee"]),
        ("name", ["Dead Eye", "Ada"]),
        ("List", ["bKills", "rKills"]),
        ("headshot", ["true", "false"]),
    ],
)
def test_other_columns_leave_out_nothing(tmp_path, title, values):
    found = events(tmp_path, title, values)
    assert (len(kills(found)), found.remarks) == (len(values), ())


def test_where_has_the_last_word(tmp_path):
    values = ["knock", "kill", "assist"]
    assert times(events(tmp_path, "type", values, where={"TYPE": ("Knock", "assist")})) == [1.5, 3.5]
    assert times(events(tmp_path, "type", values, where={"4": ("*",)})) == [1.5, 2.5, 3.5]
    assert times(events(tmp_path, "type", values, where={"killer": ("Ada",)})) == [2.5]
    with pytest.raises(InputError, match="no row has 'kil' in 'type', which holds 1 'knock', 1 'kill'"):
        events(tmp_path, "type", values, where={"type": ("kil",)})
    with pytest.raises(InputError, match="did you mean 'type'"):
        events(tmp_path, "type", values, where={"typ": ("kill",)})


def test_a_table_without_a_kill_is_refused(tmp_path):
    with pytest.raises(UnclearTable, match=r"no row is a kill.*--where type=VALUE"):
        events(tmp_path, "type", ["damage", "damage"])


def test_a_log_with_no_header_is_sifted_by_its_values(tmp_path):
    rows = ["[00:00:05],hero_spawn,0,Ada", "[00:01:20],kill,20.5,Ada,Eli", "[00:01:21],assist,20.6,Bo,Eli"]
    columns = {"time": "3", "killer": "4", "victim": "5"}
    [found] = read_csv(tmp_path, "[00:00:00],match_start,0,Harbour", rows, columns=columns)
    assert kills(found) == [(20.5, "Ada", "Eli")]


def test_hits_that_no_column_marks_are_warned_of(tmp_path):
    rows = [f"10.{tenth},Ada,Bo" for tenth in range(1, 6)] + ["200,Bo,Ada"]
    assert "may be hits or knocks" in said(read_csv(tmp_path, "time,attacker,victim", rows)[0])


def test_a_kill_listed_for_each_assist_counts_once_but_a_crowd_can_die_together(tmp_path):
    rows = ["1.5,Ada,Bo,Cy", "1.5,Ada,Bo,Di", "9,Bo,Grunt,", "9,Bo,Grunt,"]
    [found] = read_csv(tmp_path, "time,killer,victim,assister", rows)
    assert times(found) == [1.5, 9, 9]
    assert "lines 3" in said(found)
