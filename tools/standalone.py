"""Builds dist/matchscope, a folder that runs without Python, for the platform that builds it."""

import os
import subprocess
from pathlib import Path

import PyInstaller.__main__ as pyinstaller
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

ROOT = Path(__file__).resolve().parent.parent


def main() -> None:
    unused = [
        f"--exclude-module={name}" for name in ("tkinter", "mypy", "hypothesis", "pytest", "setuptools")
    ]
    build = ROOT / "build"
    pyinstaller.run(
        [
            str(ROOT / "debugger" / "__main__.py"),
            "--name=matchscope",
            f"--paths={ROOT}",
            f"--add-data={ROOT / 'resources'}{os.pathsep}debugger/resources",
            f"--add-data={ROOT / 'README.md'}{os.pathsep}debugger/manual",
            f"--add-data={ROOT / 'docs' / '*.md'}{os.pathsep}debugger/manual/docs",
            f"--add-data={ROOT / 'docs' / 'images'}{os.pathsep}debugger/manual/docs/images",
            f"--distpath={ROOT / 'dist'}",
            f"--workpath={build}",
            f"--specpath={build}",
            # One program serves scripts and a double-click, for which Windows hides the console.
            "--hide-console=hide-early",
            "--noconfirm",
            "--log-level=WARN",
            *unused,
            *([f"--icon={_write_icon(build)}"] if os.name == "nt" else []),
        ]
    )
    _try_out(ROOT / "dist" / "matchscope", build)


def _write_icon(folder: Path) -> Path:
    """The window's icon, in the form that Explorer shows on a program."""
    reader = QImageReader(str(ROOT / "resources" / "icon.svg"))
    reader.setScaledSize(QSize(256, 256))
    folder.mkdir(exist_ok=True)
    icon = folder / "matchscope.ico"
    reader.read().save(str(icon))
    return icon


def _try_out(folder: Path, scratch: Path) -> None:
    program = folder / ("matchscope.exe" if os.name == "nt" else "matchscope")
    sample = folder / "_internal" / "debugger" / "resources" / "samples" / "horde.match.json"
    # The sweep is long enough to start worker processes.
    for arguments in (
        ("screenshot", "--out", "window.png"),
        ("sweep", sample, "--seeds", "20", "--vary", "DyingTime=1,2"),
    ):
        subprocess.run([program, *arguments], cwd=scratch, check=True, stdout=subprocess.DEVNULL)
    print(f"Built and tried {program}. Hand on the whole folder.")


if __name__ == "__main__":
    main()
