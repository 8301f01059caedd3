"""Runs import-linter, which has no `python -m` form."""

import sys

from importlinter.cli import lint_imports

sys.exit(lint_imports())
