import pytest

from debugger.formats import text as text_files
from debugger.formats.opening import read_matches
from debugger.formats.tables.sheet import UnclearTable
from debugger.model.basics.errors import InputError
from debugger.model.engine.engine import run
from tests.builders import sample
from tests.formats.tables.builders import read_csv, read_json, said
from tests.logs import read

CLEAN = "time,killer,victim\n1.5,Ada,Bo\n63.752,Ada,Cy\n1203,,Ada\n"
KILLS = [(1.5, "Ada", "Bo"), (63.752, "Ada", "Cy"), (1203, None, "Ada")]


def table(folder, text, **options):
    return read(folder, text, name="feed.csv", **options)


def kills(found):
    return [(i.at, i.instigator, i.target) for i in found.document.match.inputs]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").replace(",", "\t"),
        "sep=;\nTime;Killer;Victim\n1,5;Ada;Bo\n63,752;Ada;Cy\n1.203,0;;Ada\n",
        "Playtest, Tuesday\n\n,,\n TIMESTAMP , Attacker , Target ,\n"
        "1.5, Ada ,Bo,\n\n63.752,Ada,Cy,\n1203,NULL,Ada,\n",
        "victim_name,KillerId,Killer Name,Time (ms)\n"
        'Bo,7,Ada,"1,500"\nCy,7,Ada,"63,752"\nAda,,,"1,203,000"\n',
        "# exported\ninstigator|target|time\nAda|Bo|0:01.5\n# pause\nAda|Cy|1:03.752\n|Ada|0:20:03\n",
        CLEAN.replace("63.752,Ada", "６３．７５２,\x1b[32mAda\x1b[0m\0") + "time,killer,victim\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_tables_as_people_save_them_read_alike(tmp_path, text, encoding):
    [found] = table(tmp_path, text, encoding=encoding)
    assert (kills(found), found.remarks, found.document.match.tick_rate) == (KILLS, (), 1000)


@pytest.mark.parametrize(
    ("header", "cells", "seconds"),
    [
        ("time", ["0", "2.5"], [1, 3.5]),
        ("time", ["-30", "2"], [1, 33]),
        ("time", ["1767225600.25", "1767225603"], [1, 3.75]),
        ("time", ["1767225600250", "1767225603000"], [1, 3.75]),
        ("time", ["2026-01-01T23:59:59.5Z", "2026-01-02T01:00:02+01:00"], [1, 3.5]),
        ("time", ["2026.03.09-23.59.59:500", "2026.03.10-00.00.02:000"], [1, 3.5]),
        ("time", ["01/02/2026 23:59:59", "02/02/2026 00:00:01"], [1, 3]),
        ("time", ["2/1/2026 11:59:59 PM", "2/2/2026 12:00:01 AM"], [1, 3]),
        ("time", ["23:59:59", "00:00:01"], [1, 3]),
        ("time", ["339", "950", "1.020"], [339, 950, 1020]),
        ("time", ["63,752", "69,823"], [63.752, 69.823]),
        ("GAMETIMEMS", ["1500", "2000"], [1.5, 2]),
        ("frame", ["45", "60"], [1.5, 2]),
        ("minutes", ["0.5", "2"], [30, 120]),
    ],
)
def test_times(tmp_path, header, cells, seconds):
    [found] = table(tmp_path, f"{header};killer;victim\n" + "".join(f"{cell};A;B\n" for cell in cells))
    assert [at for at, _, _ in kills(found)] == seconds


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ('"1,234",A,B\n"2,345",A,B', r"line 2: the time '1,234' could be 1.234 or 1234"),
        ('1.5,A,B\n"2,5",A,B', "line 3: .* another decimal sign"),
        ("1,5,A,B", "line 2: the row has more cells"),
        ("#DIV/0!,A,B\n2,A,B", "line 2: the time '#DIV/0!'"),
        ("1,A,B\n,A,B", "line 3: the time is missing"),
        ("1:05,A,B\n70,A,B", "line 3: .* not written like the first"),
        ("nan,A,B", "line 2: the time 'nan'"),
        ("1.76723E+12,A,B", "rounded by a spreadsheet"),
        ("900000,A,B", "--time-unit ms"),
        ('1,"A,B\n2,C,D', "line 2: .* unclosed quote"),
        ("", "no row of data"),
    ],
)
def test_what_could_be_misread_is_refused(tmp_path, rows, words):
    with pytest.raises(InputError, match=f"feed.csv: .*{words}"):
        table(tmp_path, f"time,killer,victim\n{rows}\n")


def test_totals_and_other_spellings_are_mended_aloud(tmp_path):
    [found] = table(tmp_path, "time,killer,victim\n1,Zoë,B\n2,Zoë,B\n3,ZOE\u0308.,B\n6,,\n")
    assert kills(found) == [(1, "Zoë", "B"), (2, "Zoë", "B"), (3, "Zoë", "B")]
    assert "lines 5" in found.remarks[0]
    assert "as 'Zoë'" in found.remarks[1]


def test_a_match_column_splits_the_table_and_rows_keep_their_lines(tmp_path):
    first, second = table(tmp_path, "match_id,time,killer,victim\na,9,A,B\nb,0,C,D\na,4,A,C\n")
    assert (kills(first), kills(second)) == ([(4, "A", "C"), (9, "A", "B")], [(1, "C", "D")])
    assert [first.document.observed.lines[i.line] for i in first.document.match.inputs] == [
        "a,4,A,C",
        "a,9,A,B",
    ]


def test_unknown_headers_are_asked_about_and_can_be_named_or_numbered(tmp_path):
    text = CLEAN.replace("time,killer,victim", "Titel\nZeit,Täter,Opfer")
    with pytest.raises(UnclearTable, match=r"line 2: .*'Täter'.*--column killer=HEADER"):
        table(tmp_path, text)
    assert (
        kills(table(tmp_path, text, columns={"time": "zeit", "killer": "TÄTER", "victim": "3"})[0]) == KILLS
    )
    headless = CLEAN.partition("\n")[2]
    assert kills(table(tmp_path, headless, columns={"time": "1", "killer": "2", "victim": "3"})[0]) == KILLS
    with pytest.raises(InputError, match="did you mean 'Zeit'"):
        table(tmp_path, text, columns={"time": "Zet"})


def test_agent_deaths_drive_the_pool_at_the_game_s_frame_rate(tmp_path):
    text = "time,agent,kind,state\n1,BP_7,Grunt,attacking\n"
    text += "2,BP_7,Grunt,\n2,BP_9,Imp,EState::Dying\n20,BP_3,Grunt,\n"
    [found] = table(tmp_path, text, frame_rate=60)
    match, pool = found.document.match, run(found.document.match).pool
    assert [(i.agent, i.state) for i in match.inputs] == [
        (0, "Attacking"),
        (0, "Dying"),
        (1, "Dying"),
        (2, "Dying"),
    ]
    assert (match.tick_rate, pool.created, pool.reused) == (60, 2, 1)
    [ruled] = table(tmp_path, text, rules=sample("horde"))
    assert ruled.document.match.traffic.is_empty
    assert "no loot entries for Imp" in ruled.remarks[-1]


def test_a_feed_has_no_phases_so_the_rules_run_their_own(tmp_path):
    [found] = table(
        tmp_path, "time,killer,victim\n2,A,B\n3,A,B\n30,A,B\n31,A,B\n", rules=sample("deathmatch")
    )
    summary = run(found.document.match)
    assert [(phase.tag, phase.start) for phase in summary.phases][1] == ("GamePhase.Playing", 15_000)
    assert [award.tick for award in summary.accolades] == [31_000]


def test_files_that_cannot_be_read_say_why(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="zip archive"):
        table(tmp_path, "PK\x03\x04rest")
    for text, words in (('{"format": 1,}', "comma"), ('// note\n{"format": 1}', "cannot hold comments")):
        with pytest.raises(InputError, match=words):
            table(tmp_path, text)
    monkeypatch.setattr(text_files, "MAX_FILE_BYTES", 10)
    for text in (CLEAN, '{"format": 1}'):
        with pytest.raises(InputError, match="over the limit"):
            table(tmp_path, text)


def test_no_owner_stays_so_among_named_agents_when_saved_with_a_decimal_point(tmp_path):
    path = tmp_path / "agents.csv"
    path.write_text("time,agent\n1,-1.0\n2,Grunt_A\n")
    assert [written.agent for written in read_matches(path)[0].document.match.inputs] == [-1, 1]


def test_a_feed_under_rules_that_count_kills_in_one_phase_says_so(tmp_path):
    [found] = read_csv(tmp_path, "time,killer,victim", ["1,Ada,Bo", "900,Ada,Bo"], rules=sample("deathmatch"))
    assert "Only kills during GamePhase.Playing count" in said(found)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("time,killer,victim\n1.5,A,B\n1 000.5,A,B\n3,A,B\nsoon,A,B\nlater,A,B", "line 5: the time 'soon'"),
        ("time;killer;victim\n1,5;A;B\n2;A;B\n3.5;A;B", "line 4: the time '3.5' has another decimal sign"),
        (
            "time,killer,victim\n0:01,A,B\n[0:02],A,B\n3,A,B\n3,A,B",
            "line 4: the time '3' is not written like",
        ),
        ("time,killer,victim\n0:01,A,B\n0:02 pm,A,B", "line 3: the time '0:02 pm' is not written like"),
        ("time,killer,victim\n2026-03-09 20:00:00,A,B\n2026-02-31 20:00:00,A,B", "line 3: .* is not a date"),
        ("time,killer,victim\n1.5,A,B\n604800,A,B\n604802,A,B\n604801,A,B", "line 5: the time is past"),
        ("time,killer,victim\n0,A,B\n604799.5,A,B", "line 3: the time is past"),
        ("time,agent,state\n1,1,Hit\n2,1,Hit\n3,1,Lost\n4,1,Gone\n5,1,Lost", "line 4: 'Lost' is not a state"),
        ("time,state,agent\n1,Hit,1\n2,Hit,1\n3,Hit\n4,Hit,null", "line 4: the agent is missing"),
    ],
)
def test_the_first_wrong_cell_is_named_among_sound_and_repeated_ones(tmp_path, text, words):
    with pytest.raises(InputError, match=words):
        table(tmp_path, text)


def test_a_time_that_holds_a_zero_byte_is_not_taken_for_two(tmp_path):
    records = [{"time": time, "killer": "A", "victim": "B"} for time in ("1", "2\x003", "4")]
    with pytest.raises(InputError, match="record 2: the time"):
        read_json(tmp_path, records)


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("time,killer,victim\n1,A,B", {"match_number": 2}, "there is no match 2; the file holds 1"),
        ('time,killer,victim,team\n1,A,B,Red\n2,A,B,"Re\nd"', {}, "line 3: a name runs over a line"),
        ("time,agent\n1,A\n2,B\n3,C", {}, "the limit of 2 agents"),
        ("time,killer,victim,map\n1,A,B,a\n3,A,B,a\n2,A,B,b\n2,A,B,c", {}, "the limit of 2 matches"),
        ("time,killer,victim\n" + "".join(f"{n},P{n},P0\n" for n in range(1001)), {}, "1,000 players"),
    ],
    ids=["match", "team", "agents", "matches", "players"],
)
def test_a_table_is_refused_before_any_match_is_made(tmp_path, monkeypatch, text, options, words):
    monkeypatch.delattr("debugger.formats.tables.reading.assemble")
    monkeypatch.setattr("debugger.formats.tables.feeds.FIRST_PLAYER_UID", 2)
    monkeypatch.setattr("debugger.formats.tables.games.MAX_MATCHES", 2)
    with pytest.raises(InputError, match=words):
        table(tmp_path, text, **options)
