"""Breakpoints and expectations, as data."""

from debugger.model.fields import Saved


class Checks(Saved, frozen=True):
    pass
