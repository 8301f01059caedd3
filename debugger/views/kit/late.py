"""Importing on first use, which keeps the window's start quick."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any


def late(name: str, *arguments: object) -> Callable[[], Any]:
    """Like `partial`, for a function or class of the views, named as in `checks.checks_panel:ChecksPanel`."""
    return lambda: resolve_name(f"debugger.views.{name}")(*arguments)
