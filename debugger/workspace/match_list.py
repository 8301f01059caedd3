"""The matches of a folder or a file, each with its verdict, checked in the background."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from debugger.formats.folders import MAX_BROWSED_FILES, files_in
from debugger.formats.importing import NO_OPTIONS, Found, ImportOptions
from debugger.model.basics.work import Work
from debugger.workspace.jobs import Jobs
from debugger.workspace.reading import IN_PLACE_BYTES

if TYPE_CHECKING:
    from debugger.analysis.checks.batch import Checked

LIST_JOB = "matches"


class MatchList(QObject):
    changed = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        # The folders and files that were asked for.
        self.places: list[Path] = []
        self.options = NO_OPTIONS
        self.results: list[Checked] = []
        # False while they are being checked, and after that was cancelled or failed.
        self.is_complete = False
        # The matches themselves, when they are those of one file that has been read.
        self.found: list[Found] = []
        # The file and number of the match that is open.
        self.shown: tuple[str, int] | None = None
        self._jobs = jobs

    @property
    def is_checking(self) -> bool:
        return LIST_JOB in self._jobs.running

    def check_files(self, places: list[Path], options: ImportOptions) -> None:
        """Raises InputError for a folder with nothing to check, and then keeps the old list."""
        # Not at the top, since the finders would slow every launch.
        from debugger.analysis.checks.batch import Checker, checking_here, checking_in_workers, total_bytes

        paths: list[Path] = []
        for place in places:
            paths += files_in(place, options, MAX_BROWSED_FILES) if place.is_dir() else [place]
        # However small the logs, their project may be large.
        is_small = total_bytes(paths) <= IN_PLACE_BYTES and options.rulebook is None
        checking = checking_here if is_small else checking_in_workers
        self._start(places, options, [], checking(Checker(options), paths, self._take))

    def check_found(self, path: Path, found: list[Found], options: ImportOptions) -> None:
        """List the matches of a file that has been read."""
        from debugger.analysis.checks.batch import Checker

        self._start([path], options, found, Checker(options).checking_found(path, found, self._take))

    def note_shown(self, shown: tuple[str, int] | None) -> None:
        self.shown = shown
        self.changed.emit()

    def _start(
        self, places: list[Path], options: ImportOptions, found: list[Found], work: Work[None]
    ) -> None:
        self.places = places
        self.options = options
        self.found = found
        self.results = []
        self.is_complete = False
        self._jobs.start(LIST_JOB, work, self._done, label="Checking matches", cancelled=self.changed.emit)
        self.changed.emit()

    def _take(self, result: Checked) -> None:
        self.results.append(result)
        self.changed.emit()

    def _done(self, _: None) -> None:
        self.is_complete = True
        self.changed.emit()
