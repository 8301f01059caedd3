"""A project's packages: where each lies, which may hold rules, and what could not be read."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from debugger.formats.progress import Progress
from debugger.formats.text import read_bytes
from debugger.formats.unreal.assets.header import read_header
from debugger.formats.unreal.assets.package import Package
from debugger.formats.unreal.assets.tables import Export, Ref
from debugger.model.basics.errors import InputError

MAX_REDIRECTS = 10
MAX_FILES = 2_000_000
_FIRST_BYTES = 4096
_MOST_NAME_BYTES = 4 << 20
_FILES_A_REPORT = 200
_NOT_CONTENT = frozenset({"__externalactors__", "__externalobjects__"})
_NO_PLUGINS = frozenset({"saved", "intermediate", "binaries", "source", "content"})
# A package is read whole only if its names hold one of these, or if another refers to it.
EXPERIENCE = b"Experience"
PHASE = b"Phase"
TABLE = b"RowStruct"
_WORDS = (EXPERIENCE, PHASE, TABLE)


class Project:
    """Reads each package at most once. One that cannot be read costs only itself."""

    def __init__(self, file: Path, progress: Progress) -> None:
        self.file = file
        # From each package's name in lower case, to that name and its file.
        self._files: dict[str, tuple[str, str]] = {}
        self._packages: dict[str, Package | None] = {}
        self._mentions: dict[bytes, list[str]] = {word: [] for word in _WORDS}
        # Why each unreadable package is so, by its name.
        self.faults: dict[str, str] = {}
        for inside, folder, names in _asset_folders(file.parent):
            for name in sorted(filter(str.isprintable, names)):
                package = f"{inside}/{name[:-7]}"
                self._files.setdefault(package.lower(), (package, f"{folder}{os.sep}{name}"))
        for place, (name, path) in enumerate(self._files.values()):
            if place % _FILES_A_REPORT == 0:
                progress(place / len(self._files))
            self._glance(name, path)

    def mentioning(self, word: bytes, *others: bytes) -> Iterator[Package]:
        """The readable packages whose names hold `word`, and one of `others` too."""
        for name in sorted(self._mentions[word]):
            with self.excusing(name):
                names = _names_of(self._files[name.lower()][1])
                if any(other in names for other in others) and (package := self.package(name)):
                    yield package

    def has(self, name: str) -> bool:
        return name.lower() in self._files

    def package(self, name: str) -> Package | None:
        key = name.lower()
        if key not in self._packages and key in self._files:
            spelling, path = self._files[key]
            self._packages[key] = None
            with self.excusing(spelling):
                self._packages[key] = Package(spelling, read_bytes(Path(path)))
        return self._packages.get(key)

    def find(self, ref: Ref) -> tuple[Package, Export] | None:
        """An object, after any redirectors that a rename left behind."""
        for _ in range(MAX_REDIRECTS):
            package = self.package(ref.package)
            if package is None:
                break
            with self.excusing(package.name):
                export = package.export_at(ref)
                if export is not None and package.kind_of(export) != "ObjectRedirector":
                    return package, export
                ref = Ref() if export is None else package.redirect(export)
        return None

    def why_missing(self, ref: Ref) -> str:
        """Why `find` gives nothing for this object."""
        if not self.has(ref.package):
            return "it is not in the project"
        name = self._files[ref.package.lower()][0]
        return self.faults.get(name, f"it does not hold {ref.name}, or it redirects to a missing asset")

    @contextmanager
    def excusing(self, name: str) -> Iterator[None]:
        """A fault in this block is kept against the package, and the work goes on after the block."""
        try:
            yield
        except (InputError, OSError) as error:
            self._blame(name, error)

    def _blame(self, name: str, error: InputError | OSError) -> None:
        cause = error.cause if isinstance(error, InputError) else f"it could not be read: {error.strerror}"
        self.faults.setdefault(name, cause)

    def _glance(self, name: str, path: str) -> None:
        try:
            names = _names_of(path)
        except (InputError, OSError) as error:
            self._blame(name, error)
            return
        for word in _WORDS:
            if word in names:
                self._mentions[word].append(name)


def _names_of(path: str) -> bytes:
    """The bytes of a package's table of names."""
    # Without O_NONBLOCK, opening a pipe would wait for ever. Windows has no such flag, and needs O_BINARY.
    file = os.open(path, os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0))
    try:
        start = os.read(file, _FIRST_BYTES)
        header = read_header(start)
        end = min(header.imports.offset, _MOST_NAME_BYTES)
        if end > len(start):
            start += os.read(file, end - len(start))
    finally:
        os.close(file)
    if not 0 < header.names.offset <= end <= len(start):
        raise InputError("it is damaged or cut short: its table of names lies outside the file")
    return start[header.names.offset : end]


def _asset_folders(project: Path) -> list[tuple[str, str, list[str]]]:
    """Each folder of assets, as Unreal names it and on disk, with the names of its assets' files."""
    found = []
    count = 0
    for root, content in _content_folders(project):
        for folder, folders, names in os.walk(content):
            folders[:] = sorted(name for name in folders if name.lower() not in _NOT_CONTENT)
            inside = root + folder[len(str(content)) :].replace(os.sep, "/")
            assets = [name for name in names if name[-7:].lower() == ".uasset"]
            found.append((inside.encode(errors="replace").decode(), folder, assets))
            count += len(assets)
            if count > MAX_FILES:
                raise InputError(f"the project has more than the limit of {MAX_FILES:,} assets")
    return found


def _content_folders(project: Path) -> Iterator[tuple[str, Path]]:
    """`/Game` and each plugin's root, with the Content folder that it stands for."""
    yield from (("/Game", content) for content in _named(project, "content"))
    for plugins in _named(project, "plugins"):
        for folder, folders, names in os.walk(plugins):
            folders[:] = sorted(name for name in folders if name.lower() not in _NO_PLUGINS)
            for name in names:
                if name.lower().endswith(".uplugin"):
                    root = f"/{Path(name).stem}"
                    yield from ((root, content) for content in _named(Path(folder), "content"))


def _named(folder: Path, name: str) -> list[Path]:
    return [inner for inner in folder.iterdir() if inner.name.lower() == name and inner.is_dir()]
