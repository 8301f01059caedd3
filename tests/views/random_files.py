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
_TEXTS = {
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
