"""Sets Matchscope up in .venv when needed, then runs it. Uses the standard library alone.

python run.py [ARGUMENTS]   opens the window, or runs any `matchscope` command
python run.py test          runs the tests; further arguments go to pytest
python run.py lint          runs ruff, mypy and import-linter
python run.py bench         prints each speed figure beside its baseline
python run.py pictures      redraws the manual's pictures
python run.py standalone    builds dist/matchscope, which needs no Python
"""

from __future__ import annotations

import ctypes
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(PROGRAMS / ("python.exe" if os.name == "nt" else "python"))

# Each task's file in requirements/, and the modules that it runs.
TASKS = {
    "test": ("dev", [["pytest"]]),
    "lint": ("dev", [["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy"], ["tools.layers"]]),
    "bench": ("dev", [["benchmarks"]]),
    "pictures": ("app", [["tools.pictures"]]),
    "standalone": ("standalone", [["tools.standalone"]]),
}
# The tasks and commands that never load Qt.
WITHOUT_QT = {
    "lint",
    "run",
    "import",
    "tags",
    "check",
    "minimize",
    "explore",
    "sweep",
    "goals",
    "table",
    "--help",
    "-h",
    "--version",
}

# Windows' limit on a path unless long paths are turned on, and the longest path in PySide6's wheel.
MAX_PATH = 259
LONGEST_IN_WHEEL = 151

# Qt links these even with no display. The values are Debian's packages.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
}
X_LIBRARIES = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
}


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Matchscope needs Python 3.11 or later; this is {sys.version.split()[0]}.")
    first = arguments[0] if arguments else ""
    if first not in WITHOUT_QT:
        needs_x = first == "standalone" or (first not in (*TASKS, "screenshot") and "DISPLAY" in os.environ)
        provide_system_packages(missing_packages({**QT_LIBRARIES, **(X_LIBRARIES if needs_x else {})}))
    if first not in TASKS:
        provide_environment("app")
        return subprocess.call([PYTHON, "-P", "-m", "debugger", *arguments])
    requirements, modules = TASKS[first]
    provide_environment(requirements)
    return max(subprocess.call([PYTHON, "-m", *module, *arguments[1:]], cwd=ROOT) for module in modules)


def missing_packages(libraries: dict[str, str]) -> list[str]:
    """The Debian packages of those libraries that cannot be loaded, and a font if there is none."""
    if not sys.platform.startswith("linux"):
        return []
    missing = [package for library, package in libraries.items() if not can_load(library)]
    folders = (Path("/usr/share/fonts"), Path("/usr/local/share/fonts"))
    has_font = any(next(folder.rglob("*.[ot]t[fc]"), None) for folder in folders)
    return missing if has_font else [*missing, "fonts-dejavu-core"]


def can_load(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def provide_system_packages(packages: list[str]) -> None:
    """Install them when run as root on Debian; otherwise exit with the command that would."""
    if not packages:
        return
    names = " ".join(packages)
    if not (getattr(os, "geteuid", lambda: 1)() == 0 and shutil.which("apt-get")):
        sys.exit(f"Qt needs libraries that are missing. On Debian or Ubuntu:\n  sudo apt-get install {names}")
    say(f"Installing system packages that Qt needs: {names}")
    os.environ["DEBIAN_FRONTEND"] = "noninteractive"
    must("apt-get", "update", "-qq")
    must("apt-get", "install", "-y", "-qq", "--no-install-recommends", *packages)


def provide_environment(requirements: str) -> None:
    """Install only when the pins, the project's settings or its folder have changed since the last time."""
    sources = [ROOT / "pyproject.toml", *sorted((ROOT / "requirements").glob("*.txt"))]
    wanted = hashlib.sha256(b"".join([bytes(ROOT), *(source.read_bytes() for source in sources)])).hexdigest()
    stamp = VENV / f"matchscope-{requirements}.stamp"
    if Path(PYTHON).exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    if not allows_long_paths():
        check_path_length(ROOT)
    say("Setting up .venv. This takes a minute, and only the first time.")
    if not Path(PYTHON).exists() or not any(PROGRAMS.glob("pip*")):
        must(sys.executable, "-m", "venv", "--clear", str(VENV))
    install = PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"
    must(*install, "-r", str(ROOT / "requirements" / f"{requirements}.txt"))
    must(*install, "--no-deps", "--editable", str(ROOT))
    make_link_relative(ROOT)
    stamp.write_text(wanted)


def make_link_relative(root: Path) -> None:
    """Rewrite the file through which .venv finds the project, so that it holds only dots and slashes.

    The install writes the folder's path in UTF-8, and Python 3.11 on Windows reads it in the local code page.
    """
    for link in root.glob(".venv/**/*matchscope.pth"):
        link.write_text(os.path.relpath(root, link.parent))


def allows_long_paths() -> bool:
    if sys.platform == "win32":
        import winreg

        settings = r"SYSTEM\CurrentControlSet\Control\FileSystem"
        try:
            with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, settings) as key:
                return bool(winreg.QueryValueEx(key, "LongPathsEnabled")[0])
        except OSError:
            return False
    return True


def check_path_length(root: Path) -> None:
    """Exit if the path is too long, where pip would fail halfway with "No such file or directory"."""
    room = MAX_PATH - LONGEST_IN_WHEEL - len("/.venv/Lib/site-packages/")
    if len(str(root)) > room:
        sys.exit(
            f"This folder's path has {len(str(root))} characters. To install Qt in it, Windows needs a path "
            f"of at most {room}:\n  {root}\n"
            "Move it to a shorter path, such as C:\\matchscope, or turn on Windows' setting LongPathsEnabled."
        )


def must(*command: str) -> None:
    # Standard output belongs to the command that the user asked for.
    if subprocess.call(command, stdout=sys.stderr):
        sys.exit(f"Setting up failed at: {' '.join(command)}")


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
