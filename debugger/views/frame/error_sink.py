"""Where a bug ends up: logged, shown once, and costing no edits."""

import sys
import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from types import TracebackType

from debugger.model.basics.errors import OUT_OF_MEMORY, InputError
from debugger.version import __version__
from debugger.views.shell import Shell


class ErrorSink:
    """An exception in a slot reaches only `sys.excepthook`; make this the hook."""

    def __init__(self, shell: Shell) -> None:
        self.log: Path = shell.data_folder / "errors.log"
        self._shell = shell
        self._seen: set[object] = set()

    def __call__(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, MemoryError):
            error = InputError(OUT_OF_MEMORY)
        if isinstance(error, InputError):
            self._shell.refuse(error)
            return
        # A fault in painting would otherwise come back on every frame.
        identity = kind, tuple((frame.filename, frame.lineno) for frame in traceback.extract_tb(trace)[-1:])
        if identity in self._seen:
            return
        self._seen.add(identity)
        report = "".join(traceback.format_exception(kind, error, trace))
        if sys.stderr is not None:
            print(report, file=sys.stderr)
        with suppress(OSError):
            self.log.parent.mkdir(parents=True, exist_ok=True)
            with self.log.open("a", encoding="utf-8", errors="backslashreplace") as file:
                file.write(f"{datetime.now():%Y-%m-%d %H:%M:%S} Matchscope {__version__}\n{report}\n")
        self._shell.playback.pause()
        text = (
            f"Matchscope hit a bug ({kind.__name__}: {error}). Your edits are kept. Details are in {self.log}"
        )
        self._shell.notices.post(text, "error", topic="bug")
