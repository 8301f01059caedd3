"""The files that the random user has at hand: at least one for every importer."""

import json
import shutil

from debugger.formats.bundled import resources_folder
from tests import logs
from tests.formats.tables.builders import write_workbook

SAMPLES = resources_folder() / "samples"
MATCHES = [
    SAMPLES / "bug-stale-timer.match.json",
    SAMPLES / "bug-warmup-race.match.json",
    SAMPLES / "bug-ends-twice.match.json",
    SAMPLES / "desync.match.json",
    SAMPLES / "extraction.match.json",
    SAMPLES / "playtest.log",
    resources_folder() / "templates" / "bomb.match.json",
]
_FEED = [{"time": at, "killer": "Ada", "victim": "Bo", "match_id": at % 2} for at in range(1, 9)]
_KILL = {"type": "elimination", "instigator": "Ada", "target": "Bo"}
_PLAYING = {"type": "phase", "tag": "Mode.Playing"}
_NESTED = {"cancelling": "Mode.Warmup", "do": {"type": "message", "tag": "Event.Late"}}
_SPAWN = {"on_birth": {"enable": True, "actors": ["BP_Coin"]}}
# It has the lists that the samples and the imported files leave empty.
RARE_LISTS = {
    "format": 2,
    "observers": [{"when": "message", "tag": "Event.Late", "if": [_PLAYING], "do": _KILL}],
    "chains": {"accolades": [{"tag": "Accolade.DoubleKill", "tags": ["A"], "cancel_tags": ["A"]}]},
    "loot": {
        "assets": {"Coin": {"spawn": _SPAWN}},
        "drops": {"Player": [{"asset": "Coin", "multipliers": {"Value": 2}, "unknown_fields": {"New": "1"}}]},
    },
    "streaks": {"tags": {"2": "Accolade.Streak.2"}},
    "replay": {"script": [{"at": 9, "type": "message", "tag": "Event.Late"}]},
    "inputs": [
        {"at": 0, "type": "start_phase", "tag": "Mode.Warmup"},
        {"at": 1, "type": "start_phase", "tag": "Mode.Playing", "nested": [_NESTED], "on_ended": _KILL},
        {"at": 2, **_KILL, "instigator_tags": ["Weapon.Rifle"], "context_tags": ["Hit.Head"]},
        {"at": 4, **_KILL},
    ],
    "notes": {"bookmarks": [{"at": 2, "note": "First blood"}]},
    "checks": {
        "breakpoints": [{"type": "condition", "if": [_PLAYING]}],
        "expectations": [{"type": "order", "steps": [_PLAYING, {**_PLAYING, "tag": "Mode.Warmup"}]}],
        "severities": {"chain-near-limit": "warning"},
    },
    "lab": {
        "pinned": ["DyingTime"],
        "presets": [{"name": "Slow", "values": {"ChainTimeLimit": 6}}],
        "goals": [{"figure": "rate_2", "aim": "at least", "value": 0.1}],
        "vary": {"ChainTimeLimit": "1:5:1"},
    },
    "observed": {
        "marks": [{"line": 1, "at": 1, "kind": "ensure", "detail": ["[Callstack] Tick"]}],
        "stalls": [{"line": 2, "at": 2, "end_at": 3, "lost": 1}],
    },
    "origin": {
        "project": "Gone.uproject",
        "experience": "B_Mode",
        "sources": [{"part": "ChainTimeLimit"}],
        "unread": ["An asset is damaged."],
        "assumed": ["The players form two even teams."],
    },
}
# What may lie on the clipboard: inputs, Unreal's text for a number, a tag and a loot entry, and rubbish.
CLIPBOARDS = [json.dumps({"at": 1, **_KILL}), "6.5", '(TagName="Mode.New")', "(Delay=1,New=2)", '((("', ""]
_TEXTS = {
    "rare-lists.match.json": json.dumps(RARE_LISTS),
    "night/feed.json": json.dumps(_FEED),
    "night/broken.match.json": "{",
    "night/crashed.log": logs.world() + logs.begin(1, "Playing") + logs.kill(2) + logs.crash(3),
    "unclear.csv": "a,b,c\n1,Ada,Bo\n2,Bo,Ada\n",
    "accolades.csv": "---,DisplayName,CancelAccoladesWithTag\nAccolade.EliminationChain.2x,Double!,\n",
    "tags.json": json.dumps([{"Name": "1", "Tag": "GamePhase.Lobby", "DevComment": ""}]),
    "Tags.cpp": 'UE_DEFINE_GAMEPLAY_TAG(TAG_Lobby, "GamePhase.Lobby");\n',
}


def write_drops(folder):
    """Each drop is the paths that land on the window together. All are copies, so they may be saved over."""
    (folder / "night").mkdir(parents=True)
    for name, text in _TEXTS.items():
        (folder / name).write_text(text, "utf-8")
    for name in ("agent-deaths.csv", "project-tags.ini", "playtest.log", MATCHES[0].name):
        shutil.copy(SAMPLES / name, folder)
    project = shutil.copytree(SAMPLES / "Skirmish", folder / "Skirmish")
    singles = [
        *sorted(folder.iterdir()),
        *sorted((folder / "night").iterdir()),
        project / "Skirmish.uproject",
    ]
    ruled = [[folder / "playtest.log", folder / MATCHES[0].name], [folder / "night", project]]
    return [[path] for path in singles] + ruled


def write_workbooks(folder):
    """A sound workbook, and one of the old format that is cut short."""
    sound = write_workbook(folder / "kills.xlsx", Kills=[("Time", "Killer", "Victim"), (1, "Ada", "Bo")])
    (folder / "cut.xls").write_bytes(b"\xd0\xcf\x11\xe0" + bytes(60))
    return [[sound], [folder / "cut.xls"]]
