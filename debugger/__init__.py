"""Matchscope for scripts: load a file, simulate it, save it."""

from debugger.api import load, save, simulate
from debugger.model.errors import InputError
from debugger.version import __version__

__all__ = ["InputError", "__version__", "load", "save", "simulate"]
