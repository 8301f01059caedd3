"""`python run.py bench [PART]...` prints each figure beside its baseline."""

import os
import sys
from importlib import import_module

from debugger.cli.display import use_no_display

PARTS = ("batch", "lab", "logs", "following", "project", "night", "refusals", "work_limits", "window")


def main() -> None:
    if not os.environ.get("DISPLAY"):
        use_no_display()
    print("| Figure | Measured | Baseline | Ratio | Target | Met |\n|---|--:|---|--:|--:|---|")
    for part in sys.argv[1:] or PARTS:
        for figure in import_module(f"benchmarks.{part}").figures():
            value, baseline = (
                f"{n:,.{int(0 < n < 100)}f} {figure.unit}".strip() for n in (figure.value, figure.baseline)
            )
            met = "yes" if figure.ratio <= figure.limit else "**no**"
            cells = figure.name, value, f"{figure.baseline_name}: {baseline}", f"{figure.ratio:.2f}"
            print(f"| {' | '.join(cells)} | {figure.limit:.3g} | {met} |", flush=True)


if __name__ == "__main__":
    main()
