"""Where the files that ship with Matchscope are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
FIRST_SAMPLE = "deathmatch"


def resources_folder() -> Path:
    """Inside the package in a wheel, beside it in a checkout."""
    inside = _PACKAGE / "resources"
    return inside if inside.is_dir() else _PACKAGE.parent / "resources"


def manual_folder() -> Path:
    """Holds README.md and docs/: inside the package in a wheel, the project's root in a checkout."""
    inside = _PACKAGE / "manual"
    return inside if inside.is_dir() else _PACKAGE.parent


def sample_path(name: str) -> Path:
    """The sample match file with this name."""
    return resources_folder() / "samples" / f"{name}.match.json"
