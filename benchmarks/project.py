"""Opening a large Unreal project, beside the least that any reader must do."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.figures import Figure, best_of
from debugger.formats.progress import no_progress
from debugger.formats.unreal.reading import draft_all
from tests.unreal.packages import Asset, Name
from tests.unreal.sample_project import skirmish

ASSETS = 10_000
_FOLDER_SIZE = 25
# One asset in five has names that run past the first 4 KB, as a Blueprint's do.
_NAME_COUNTS = (40, 40, 60, 80, 400)


def figures() -> list[Figure]:
    with TemporaryDirectory() as folder:
        file = _large_project(Path(folder))
        opening = best_of(5, lambda: draft_all(file, 8, no_progress))
        reading = best_of(5, lambda: _read_starts(file.parent))
    return [Figure(f"Open a project of {ASSETS:,} assets", opening, "reading 4 KB of each", reading, 3)]


def _large_project(folder: Path) -> Path:
    game = skirmish(folder)
    fillers = []
    for count in _NAME_COUNTS:
        asset = Asset("/Game/Filler")
        values = {f"SomePropertyName{place}": Name("None") for place in range(count)}
        asset.export("/Script/Engine.Texture2D", "Filler", values).own_data = lambda: bytes(8192)
        fillers.append(asset.to_bytes())
    for place in range(ASSETS - len(game.assets)):
        path = folder / "Content" / "Art" / f"Set{place // _FOLDER_SIZE}" / f"T_{place}.uasset"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(fillers[place % len(fillers)])
    return Path(game.save())


def _read_starts(project: Path) -> None:
    for folder, _, names in os.walk(project):
        for name in names:
            with open(f"{folder}{os.sep}{name}", "rb") as file:  # noqa: PTH123
                file.read(4096)
