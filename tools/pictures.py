"""Redraws the manual's pictures, and its table of keys, from the real window."""

import os
import runpy
from pathlib import Path
from tempfile import TemporaryDirectory

from debugger.cli.display import use_no_display

DOCS = Path(__file__).resolve().parent.parent / "docs"


def keys_page(window) -> str:
    lines = [
        "# Keys",
        "",
        "Help > Keyboard shortcuts shows the same.",
        "",
        "| Key | Menu | Action |",
        "|---|---|---|",
    ]
    actions = sorted(window.shell.actions.entries.values(), key=lambda action: action.menu)
    for action in (action for action in actions if action.keys):
        keys = ", ".join(f"`{key}`" for key in action.keys)
        lines.append(f"| {keys} | {action.menu.replace('/', ' > ')} | {action.label.rstrip('…')} |")
    return "\n".join(lines) + "\n"


def stages() -> dict:
    return {
        name: stage
        for path in sorted(DOCS.glob("pictures*.py"))
        for name, stage in runpy.run_path(str(path))["PICTURES"].items()
    }


def main() -> None:
    use_no_display()
    os.environ.setdefault("QT_LOGGING_RULES", "default.warning=false")
    from debugger.views.application import window_in

    (DOCS / "images").mkdir(exist_ok=True)
    for name, stage in stages().items():
        with TemporaryDirectory() as folder:
            window = window_in(Path(folder), (1366, 768))
            window.shell.settings.setValue("reduce_motion", True)
            window.show()
            subject = stage(window) or window
            window.settle()
            subject.grab().save(str(DOCS / "images" / f"{name}.png"))
            (DOCS / "keys.md").write_text(keys_page(window), "utf-8")
            window.shell.guards.clear()
            window.close()
            window.shell.settings.sync()
        print(f"docs/images/{name}.png")


if __name__ == "__main__":
    main()
