import csv
import datetime
import io
import json
from collections import Counter

import pytest

import debugger
from debugger.cli.main import invoke
from debugger.formats.bundled import resources_folder, sample_path
from tests import builders

FEED = resources_folder() / "samples" / "kill-feed.csv"
EVENTS = "wann,wer,wen,was\n12000,Ada,Bo,kill\n13000,Ada,Cy,knock\n16000,Ada,Cy,kill\n"
OPTIONS = {
    "columns": {"time": 1, "killer": "wer", "victim": "wen"},
    "time_unit": "ms",
    "where": {"was": "kill"},
}
FLAGS = [
    "--column=time=1",
    "--column=killer=wer",
    "--column=victim=wen",
    "--time-unit=ms",
    "--where=was=kill",
]


def rows_of(columns):
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def printed(capsys, *arguments):
    assert invoke(list(map(str, arguments))) == 0
    return capsys.readouterr()


@pytest.fixture
def events(tmp_path):
    (tmp_path / "events.csv").write_text(EVENTS)
    return tmp_path / "events.csv"


def test_load_takes_what_the_commands_take(events, capsys):
    rules = sample_path("deathmatch")
    document = debugger.load(events, rules=rules, **OPTIONS)
    assert document == debugger.load(events, rules=debugger.load(rules), **OPTIONS)
    result = json.loads(printed(capsys, "run", events, "--json", "--rules", rules, *FLAGS).out)
    assert debugger.simulate(document) == result
    assert debugger.table(document, "eliminations")["seconds"] == [12, 16]
    with pytest.raises(debugger.InputError, match="use one of s, ms"):
        debugger.load(events, time_unit="hours")


@pytest.mark.parametrize("command", [["run"], ["check"], ["sweep", "--vary", "ChainTimeLimit=3,4"]])
def test_assumptions_show_in_every_command_and_stay_with_a_saved_match(events, tmp_path, capsys, command):
    debugger.save(debugger.load(events, **OPTIONS), tmp_path / "saved.match.json")
    for source in ([events, *FLAGS], [tmp_path / "saved.match.json"]):
        assert "steps of 1 s" in printed(capsys, *command, *source).err
        assumed = json.loads(printed(capsys, *command, *source, "--json").out)["assumptions"]
        assert [text for text in assumed if "Only 2 of 3 rows" in text]


def test_check_names_the_gaps_that_a_whole_second_clock_cannot_decide(tmp_path, capsys):
    gaps = {"Ada": 3, "Bo": 4, "Cy": 5, "Di": 6}
    rows = [f"{start},{name},X" for name, gap in gaps.items() for start in (200, 200 + gap)]
    (tmp_path / "feed.csv").write_text("\n".join(["time,killer,victim", *sorted(rows)]))
    problems = json.loads(printed(capsys, "check", tmp_path / "feed.csv", "--json").out)["problems"]
    [near] = [problem for problem in problems if problem["code"] == "chain-near-limit"]
    assert (near["count"], "Bo's gap of 4 s may be anything from 3 to 5 s" in near["message"]) == (2, True)


def test_load_all_reads_a_folder(tmp_path):
    (tmp_path / "day 1").mkdir()
    (tmp_path / "day 1" / "feed.csv").write_bytes(FEED.read_bytes())
    (tmp_path / "feed.jsonl").write_text('{"time": 1.5, "killer": "A", "victim": "B"}\n')
    (tmp_path / "settings.json").write_text('{"volume": 3}')
    names = [document.match.name for document in debugger.load_all(tmp_path)]
    assert names == ["Yard (feed.csv)", "Docks (feed.csv)", "feed.jsonl"]


class Frame:
    """All that is asked of a pandas or Polars frame."""

    def __init__(self, columns):
        self._columns = columns
        self.columns = list(columns)

    def __getitem__(self, name):
        return iter(self._columns[name])


@pytest.mark.parametrize("shape", [dict, rows_of, Frame])
def test_load_all_reads_rows(shape):
    moments = [datetime.timedelta(seconds=seconds) for seconds in (1.5, 63.25, 2)]
    columns = {
        "match": [1, 1, 2],
        "time": moments,
        "killer": [7.0, float("nan"), 8.0],
        "victim": [8, 7, None],
    }
    first, second = (debugger.table(one, "eliminations") for one in debugger.load_all(shape(columns)))
    assert (first["seconds"], first["instigator"], first["target"]) == ([1.5, 63.25], ["7", None], ["8", "7"])
    assert (second["instigator"], second["target"]) == (["8"], [None])


def test_eliminations_and_chains_equal_a_count_of_the_feed_s_rows():
    with FEED.open(encoding="utf-8") as file:
        written = [row for row in csv.DictReader(file) if row["match"] == "Yard"]
    last, lengths, chains = {}, Counter(), []
    for row in written:
        time, killer = float(row["time"]), row["killer"]
        if killer and killer != row["victim"]:
            lengths[killer] = lengths[killer] + 1 if time - last.get(killer, -99) <= 6 else 1
            last[killer] = time
            chains.append((time, killer, lengths[killer]))
    document = debugger.load(FEED)
    kills = rows_of(debugger.table(document, "eliminations", {"ChainTimeLimit": 6}))
    assert [(kill["seconds"], kill["target"]) for kill in kills] == [
        (float(r["time"]), r["victim"]) for r in written
    ]
    assert [(kill["seconds"], kill["instigator"], kill["chain"]) for kill in kills if kill["chain"]] == chains
    awards = rows_of(debugger.table(document, "accolades", {"ChainTimeLimit": 6}))
    earned = [chain for chain in chains if chain[2] in document.match.chains.tags]
    assert earned
    assert [(award["seconds"], award["player"], award["magnitude"]) for award in awards] == earned


@pytest.mark.parametrize("name", ["deathmatch", "extraction"])
def test_the_tables_agree_with_a_batch_run_and_with_the_events(name):
    document = debugger.load(sample_path(name))
    result = debugger.simulate(document)
    rate = result["tick_rate"]
    phases = rows_of(debugger.table(document, "phases"))
    ends = [result["last_tick"] if run["end"] is None else run["end"] for run in result["phases"]]
    assert [(row["tag"], row["start_tick"], row["reason"]) for row in phases] == [
        (run["tag"], run["start"], run["reason"]) for run in result["phases"]
    ]
    assert [round((row["start_seconds"] + row["duration"]) * rate) for row in phases] == ends
    processors = Counter(debugger.table(document, "accolades")["processor"])
    assert (processors["chain"], processors["streak"]) == (len(result["accolades"]), len(result["streaks"]))
    kinds = Counter(debugger.table(document, "events")["kind"])
    assert kinds["elimination"] == len(debugger.table(document, "eliminations")["tick"]) > 0
    assert kinds["accolade"] >= len(result["accolades"])


def test_the_command_prints_the_same_table_as_csv(capsys, tmp_path):
    columns = debugger.table(debugger.load(FEED, 2), "accolades", {"ChainTimeLimit": 9})
    arguments = ("table", FEED, "accolades", "--match", 2, "--set", "ChainTimeLimit=9")
    text = printed(capsys, *arguments).out
    assert list(csv.DictReader(io.StringIO(text), quoting=csv.QUOTE_NONNUMERIC)) == rows_of(columns) != []
    printed(capsys, *arguments, "--out", tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text("utf-8-sig") == text
    assert invoke(["table", str(FEED), "phase"]) == 2
    assert "did you mean 'phases'" in capsys.readouterr().err


def test_a_table_with_no_rows_keeps_its_columns():
    assert debugger.table(debugger.load(FEED), "phases")["tag"] == []


@pytest.mark.parametrize("name", ["deathmatch", "extraction"])
def test_drops_add_up_to_the_totals_and_follow_their_events(name):
    document = debugger.load(sample_path(name))
    result = debugger.simulate(document)
    drops = rows_of(debugger.table(document, "drops"))
    outcomes = Counter(drop["outcome"] for drop in drops)
    born = [drop["born_seconds"] for drop in drops if drop["born_seconds"] is not None]
    counted = {"requested": len(drops), "born": len(born)}
    counted |= {outcome: outcomes[outcome] for outcome in ("skipped", "collected", "expired", "destroyed")}
    assert counted == result["loot"]
    assert sum(drop["reused"] for drop in drops) == result["pool"]["reused"] > 0
    assert len({drop["host"] for drop in drops} - {None}) == result["pool"]["created"]
    events = rows_of(debugger.table(document, "events"))
    assert sorted(born) == [event["seconds"] for event in events if event["kind"] == "born"]


def test_a_drop_s_row_tells_its_life():
    asset = {"life_span": 3, "value": 5}
    loot = {"assets": {"Coin": asset}, "drops": {"Grunt": [{"asset": "Coin", "delay": 1}]}}
    deaths = [{"type": "agent", "at": at, "agent": at, "kind": "Grunt"} for at in (2, 8, 10)]
    drops = debugger.table(builders.document(duration=10.5, loot=loot, inputs=deaths), "drops")
    assert drops["outcome"] == ["expired", "alive", "waiting"]
    assert (drops["seconds"], drops["born_seconds"], drops["gone_seconds"]) == (
        [2, 8, 10],
        [3, 9, None],
        [6, None, None],
    )
    assert (drops["kind"][0], drops["entry"][0], drops["asset"][0], drops["value"][0]) == (
        "Grunt",
        1,
        "Coin",
        5,
    )
