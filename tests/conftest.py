import os
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if sys.platform == "win32":
    # There, offscreen Qt does not look for the system's fonts.
    os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["SYSTEMROOT"], "Fonts")))
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def window(qtbot, tmp_path):
    """The real window, shown and active, on an empty match and with settings of its own."""
    from PySide6.QtCore import QCoreApplication, QEvent

    from debugger.views.application import window_in

    made = window_in(tmp_path / "home", (1366, 768))
    made.show()
    made.activateWindow()
    qtbot.waitUntil(made.isActiveWindow)
    yield made
    made.shell.guards.clear()
    made.close()
    made.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def matchscope(capsys):
    """Runs a command line in this process and returns its status, output and errors."""
    from debugger.cli.main import invoke

    def run(*arguments):
        status = invoke([str(argument) for argument in arguments])
        return (status, *capsys.readouterr())

    return run
