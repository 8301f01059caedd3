"""The importer of Unreal logs."""

from functools import partial

from debugger.formats.importing import Found, ImportOptions
from debugger.formats.logs.feed import PIECE_BYTES
from debugger.formats.logs.lines import UNREAL_LINE
from debugger.formats.progress import Progress
from debugger.formats.sample import Fit, Sample
from debugger.formats.text import name_of
from debugger.model.basics.work import finish

_SCANNING_SHARE = 0.9
_PIECES_BEFORE_SKIMMING = 16


def fit_of_log(sample: Sample) -> Fit:
    """A log has the engine's line prefix, or a line that Matchscope uses."""
    return Fit.SURE if UNREAL_LINE.search(sample.head) else Fit.NO


def read_log(sample: Sample, options: ImportOptions, progress: Progress) -> list[Found]:
    """One match for each world in which something happened. The file is streamed, and may be any size."""
    # Every launch loads the table of importers, and most read no log.
    from debugger.formats.logs.census import Census
    from debugger.formats.logs.skimming import skim
    from debugger.formats.logs.worlds import assembling, check_worlds, scanner_for

    scanner = scanner_for(options)
    census = Census(sample.path, scanner)
    size = max(1, sample.path.stat().st_size)
    with sample.path.open("rb") as file:
        while piece := file.read(PIECE_BYTES):
            scanner.feed(piece)
            report = partial(progress, _SCANNING_SHARE * min(1.0, file.tell() / size))
            report()
            if file.tell() == _PIECES_BEFORE_SKIMMING * PIECE_BYTES:
                skim(sample.path, file.tell(), scanner, options, report)
            census.check(file.tell(), report)
    scanner.close()
    check_worlds(scanner, options)
    source = name_of(sample.path)
    return [finish(assembling(scanner, world, source, options)) for world in scanner.matches]
