"""Qt aborts the whole process when it cannot start, so find out first and say what to do."""

import ctypes
import os
import sys
from pathlib import Path

from debugger.model.basics.errors import InputError

_INSTEAD = (
    "Without one, `matchscope run FILE` reports on a match, "
    "and `matchscope screenshot FILE --out PNG` draws it."
)
_WITHOUT_QT = "Only the window and `screenshot` need it. The other commands still work."
_LIBRARY_HINT = (
    "On Debian or Ubuntu: sudo apt-get install libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 "
    "libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 fonts-dejavu-core"
)


def require_display() -> None:
    """Refuse to go on where no window can open."""
    require_qt()
    platform = os.environ.get("QT_QPA_PLATFORM", "xcb")
    if sys.platform in ("win32", "darwin") or not platform.startswith(("xcb", "wayland")) or _has_wayland():
        return
    if not os.environ.get("DISPLAY"):
        raise InputError(f"there is no display to open the window on. {_INSTEAD}")
    try:
        reachable = _can_reach_x()
        _load_x_plugin()
    except OSError as error:
        raise InputError(f"a library that the window needs is missing ({error}). {_LIBRARY_HINT}") from None
    if not reachable:
        raise InputError(f"the display {os.environ['DISPLAY']} does not answer. {_INSTEAD}")


def use_no_display() -> None:
    """Let Qt draw where there may be no display."""
    # Windows and macOS always have one, and there the offscreen platform may find no font.
    if sys.platform not in ("win32", "darwin"):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    require_qt()


def require_qt() -> None:
    """Refuse to go on where Qt cannot be loaded."""
    try:
        import PySide6.QtWidgets  # noqa: F401
    except ImportError as error:
        hint = _LIBRARY_HINT if sys.platform == "linux" else _WITHOUT_QT
        raise InputError(f"Qt could not be loaded ({error}). {hint}") from None


def _has_wayland() -> bool:
    name = os.environ.get("WAYLAND_DISPLAY")
    wanted = not os.environ.get("QT_QPA_PLATFORM", "").startswith("xcb")
    return wanted and bool(name) and Path(os.environ.get("XDG_RUNTIME_DIR", ""), name or "").exists()


def _can_reach_x() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # The connection is left open: a server with no other client resets when its last one leaves.
    return not xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None)))


def _load_x_plugin() -> None:
    from PySide6.QtCore import QLibraryInfo

    plugin = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath), "platforms", "libqxcb.so")
    if plugin.exists():
        ctypes.CDLL(str(plugin))
