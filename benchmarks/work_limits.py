"""How long it takes to refuse a batch, a search, a paste or a project that passes a limit."""

import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import debugger
from benchmarks.figures import Figure
from debugger.analysis.lab.population import MAX_MATCHES
from debugger.editing import inputs
from debugger.formats.bundled import sample_path
from debugger.formats.matchfile.codec import check_document
from debugger.formats.properties.property_text import CHAIN_TAGS, MAX_TEXT_LENGTH, with_property_text
from debugger.formats.unreal.graphs.loading import MAX_NODES
from debugger.formats.unreal.project import MAX_FILES
from debugger.model.basics.errors import InputError
from debugger.model.basics.limits import MAX_ACCOLADES, MAX_INPUTS
from debugger.model.document.document import Document
from debugger.model.document.walk import FieldPath
from tests.unreal.projects import ACCOLADE_ROW, Game

_BUDGET_MILLISECONDS = 5_000
_HORDE = str(sample_path("horde"))
_DEATHMATCH = str(sample_path("deathmatch"))
_ASSETS_A_PLUGIN = 20_000
_KILL = '{"at":1,"type":"elimination","instigator":"A","target":"B"}\n'
# Its name, the work, and what the refusal must say, so that it is not timed for the wrong fault.
Case = tuple[str, Callable[[], str], str]


def figures() -> Iterator[Figure]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        for title, refusal_of, words in (*_batches(folder), *_pastes(), *_projects(folder)):
            started = perf_counter()
            refusal = refusal_of()
            taken = (perf_counter() - started) * 1000
            if words not in refusal:
                raise SystemExit(f"{title} was not refused for '{words}': {refusal}")
            yield Figure(f"Refusing {title}", taken, "the budget", _BUDGET_MILLISECONDS, 1)


def _command(*arguments: object) -> Callable[[], str]:
    line = [sys.executable, "-m", "debugger", *map(str, arguments)]
    return lambda: subprocess.run(line, capture_output=True, text=True).stderr


def _batches(folder: Path) -> Iterator[Case]:
    sweep = partial(_command, "sweep", _HORDE, "--vary")
    yield "a sweep of 10,001 values", sweep("ChainTimeLimit=0:10000:1"), "10,000 combinations"
    yield "a sweep of 2,001 seeds", sweep("ChainTimeLimit=3", "--seeds", 2_001), "2,000 matches"
    yield "a sweep of 502,000 runs", sweep("ChainTimeLimit=0:250:1", "--seeds", 2_000), "500,000 runs"
    (night := folder / "night").mkdir()
    rows = "".join(f"{at}.5,P{at % 7},P{at % 5 + 7}\n" for at in range(300))
    for number in range(MAX_MATCHES + 1):
        (night / f"{number}.csv").write_text(f"time,killer,victim\n{rows}", encoding="utf-8")
    yield "a sweep of 2,001 feeds", _command("sweep", night, "--vary", "ChainTimeLimit=3"), "2,000 matches"
    goals = partial(_command, "goals", _HORDE, "--seeds", 200, "--goal", "created at most 90")
    yield "13 goals", goals(*["--goal", "rate_2 about 10%"] * 12), "limit of 12"
    wide = ("--vary", "PoolMinimum=0:200:1", "--vary", "PoolIdleLifeSpan=1:100:1")
    yield "goals with 20,100 given settings, on 200 seeds", goals(*wide), "combinations"
    usual = (
        "--vary",
        "PoolMinimum",
        "--vary",
        "PoolIdleLifeSpan",
        "--vary",
        "DyingTime",
        "--vary",
        "PoolPrewarm",
    )
    yield "goals with too many usual settings, on 200 seeds", goals(*usual), "combinations"
    explore = partial(_command, "explore", _HORDE, "--out", folder / "repro.match.json")
    yield "a search 7 deep", explore("--depth", 7), "from 1 to 6"
    yield "a search of 1,000,001 runs", explore("--runs", 1_000_001), "from 1 to 1,000,000"
    yield "a search after the match's end", explore("--from", 600_000), "no time is left"


def _pastes() -> Iterator[Case]:
    document = debugger.load(_DEATHMATCH)
    drops = ("loot", "drops", "Player")
    entries = f"({'(Delay=1),' * (MAX_TEXT_LENGTH // 10 - 1)})"
    tags = "(" + "".join(f"({length},A)," for length in range(1, MAX_TEXT_LENGTH // 12)) + ")"
    paste = partial(_pasting_property, document)
    yield "100 MB of pasted text", partial(paste, drops, "(" * 100_000_000), "1,000,000 characters"
    yield "99,999 pasted loot entries", partial(paste, drops, entries), "limit of 100"
    yield "83,332 pasted chain tags", partial(paste, CHAIN_TAGS, tags), "1,000"
    yield (
        "2,000,001 pasted inputs",
        partial(_pasting_inputs, document, _KILL * (MAX_INPUTS + 1)),
        "limit of 100,000",
    )
    late = _KILL * 99_999 + _KILL.replace('"at":1', '"at":604800')
    yield "100,000 pasted inputs, the last too late", partial(_pasting_inputs, document, late), "at most"


def _pasting_property(document: Document, path: FieldPath, text: str) -> str:
    try:
        check_document(Document(with_property_text(document.match, path, text)), document)
    except InputError as error:
        return str(error)
    return ""


def _pasting_inputs(document: Document, text: str) -> str:
    try:
        check_document(Document(inputs.pasted(document.match, inputs.from_text(text), 300)), document)
    except InputError as error:
        return str(error)
    return ""


def _projects(folder: Path) -> Iterator[Case]:
    """Most of these cost only one asset: the project is still read, and its report says what was left out."""
    game = Game(folder / "nodes")
    director = game.blueprint("B_Director")
    last = director.events.when_ready()
    for _ in range(MAX_NODES):
        last = last >> director.events.delay(1.0)
    game.experience("B_Mode", director)
    yield "a Blueprint of 50,001 nodes", _command("run", game.save()), "50,000 nodes"
    game = Game(folder / "rows")
    game.table("DT_Accolades", ACCOLADE_ROW, {f"A.N{number}": {} for number in range(100 * MAX_ACCOLADES)})
    game.experience("B_Mode", game.blueprint("B_Director"))
    yield "an accolade table of 100,000 rows", _command("run", game.save()), "1,000 rows"
    export = folder / "accolades.json"
    export.write_text(
        json.dumps([{"Name": f"A.N{n}", "CancelAccoladesWithTag": ""} for n in range(MAX_INPUTS)])
    )
    yield "an exported accolade table of 2,000,000 rows", _command("run", export), "10,000,000 characters"
    game = Game(folder / "assets")
    content = game.write("Content/A.uasset", "").parent
    for number in range(_ASSETS_A_PLUGIN):
        (content / f"{number}.uasset").touch()
    # Each plugin's content is a link to the same files, which spares the disk.
    for number in range(MAX_FILES // _ASSETS_A_PLUGIN):
        (game.write(f"Plugins/P{number}/P{number}.uplugin", "{}").parent / "Content").symlink_to(content)
    yield "a project of over 2,000,000 assets", _command("run", game.save()), "2,000,000 assets"
