import pytest

from debugger.formats.importing import imported
from debugger.formats.matchfile.codec import format_document, parse_document
from debugger.model.engine.engine import run
from tests.builders import sample
from tests.formats.tables.builders import kills, read_csv, said


@pytest.mark.parametrize(
    "header",
    [
        "time,attacker_team,attacker_name,user_team_name,user_name",
        "Time,Team,Killer,Team,Killed",
        "time,att_side,att_id,vic_side,vic_id",
    ],
)
def test_teams_are_read_and_share_a_score(tmp_path, header):
    rows = ["1.5,Red,Ada,7,Bo", "20,Red,Cy,7,Bo", "30,7,Bo,Red,Ada", "40,Red,Ada,Red,Cy"]
    document = read_csv(tmp_path, header, rows)[0].document
    assert document.match.scoring.teams == {"Red": ("Ada", "Cy"), "Team 7": ("Bo",)}
    assert run(document.match).scores == {"Red": 2, "Team 7": 1}
    assert parse_document(format_document(document)).match.scoring == document.match.scoring
    ruled = imported(document, (), sample("deathmatch")).document
    assert ruled.match.scoring.teams == document.match.scoring.teams


def test_sides_that_swap_at_half_time_stay_as_they_began(tmp_path):
    header = "time,killer,killer_side,victim,victim_side"
    [found] = read_csv(tmp_path, header, ["1.5,Ada,T,Bo,CT", "900,Ada,CT,Bo,T"])
    assert found.document.match.scoring.teams == {"T": ("Ada",), "CT": ("Bo",)}
    [found] = read_csv(tmp_path, header, ["1.5,Ada,T,Bo,CT", "900,Ada,CT,Cy,T"])
    assert (found.document.match.scoring.teams, "no teams are read" in said(found)) == ({}, True)


@pytest.mark.parametrize(
    "titles",
    [
        "killer_position_x,killer_position_y,victim_position_x,victim_position_y",
        "attackerX,attackerY,x_pos,y_pos",
    ],
)
def test_positions_are_read(tmp_path, titles):
    [found] = read_csv(tmp_path, f"time,killer,victim,{titles}", ["1.5,Ada,Bo,1,2,3.5,-4", "9,,Bo,,,nan,6"])
    places = [(kill.instigator_position, kill.target_position) for kill in found.document.match.inputs]
    assert places == [((1, 2, 0), (3.5, -4, 0)), ((0, 0, 0), (0, 0, 0))]


def test_an_agent_s_position_is_read(tmp_path):
    [found] = read_csv(tmp_path, "time,agent,x,y,z", ["1,7,10,20,30", "2,8,,,"])
    assert [agent.position for agent in found.document.match.inputs] == [(10, 20, 30), None]


def test_killer_zero_among_numbered_players_is_the_world(tmp_path):
    rows = [f"{20 * n}.5,{n % 6},{n % 5 + 6}" for n in range(1, 13)]
    [found] = read_csv(tmp_path, "time,killerId,victimId", rows)
    assert [killer for _, killer, _ in kills(found)][4:7] == ["5", None, "1"]


def test_a_table_keeps_its_length_under_rules_whose_timers_run_longer(tmp_path):
    rows = ["1,1,Grunt", "19,2,Grunt"]
    [own] = read_csv(tmp_path, "time,agent,kind", rows)
    ruled = imported(own.document, (), sample("horde"))
    assert run(ruled.document.match).last_tick == run(own.document.match).last_tick == 49 * 30
    assert ("stand-in" in said(own), "stand-in" in said(ruled)) == (True, False)
