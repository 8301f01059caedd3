"""Matchscope for scripts: load files or rows, simulate or sweep them, and get the results as tables."""

from debugger.api import load, load_all, save, simulate, solve, sweep, table
from debugger.model.basics.errors import InputError
from debugger.version import __version__

__all__ = ["InputError", "__version__", "load", "load_all", "save", "simulate", "solve", "sweep", "table"]
