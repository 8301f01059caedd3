"""Matchscope for scripts: load a file, simulate or sweep it, save it."""

from debugger.api import load, save, simulate, sweep
from debugger.model.basics.errors import InputError
from debugger.version import __version__

__all__ = ["InputError", "__version__", "load", "save", "simulate", "sweep"]
