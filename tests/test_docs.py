"""The manual's examples run, and what it lists is what the product has."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from msgspec import inspect

from debugger.formats.matchfile.codec import parse_document
from debugger.model.document.match import Match
from tools.pictures import keys_page, stages

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p, "console") or blocks(p, "python")], ids=lambda p: p.name
)
def test_examples_run(page, matchscope, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "resources", tmp_path / "resources")
    monkeypatch.chdir(tmp_path)
    for line in re.findall(r"^\$ matchscope (.*)", "".join(blocks(page, "console")), re.MULTILINE):
        command, _, status = line.partition("  # exit ")
        result = matchscope(*shlex.split(command))
        assert result[0] == int(status or 0), (line, result)
    for code in blocks(page, "python"):
        exec(code, {"__name__": "__main__"})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_picture_is_drawn_by_the_command():
    assert {path.stem for path in (ROOT / "docs" / "images").iterdir()} == set(stages())


def test_the_table_of_keys_is_current_and_no_key_is_taken_twice(window):
    assert (ROOT / "docs" / "keys.md").read_text("utf-8") == keys_page(window), "run `python run.py pictures`"
    keys = [key for action in window.shell.actions.entries.values() for key in action.keys]
    assert len(keys) == len(set(keys))


def test_the_format_page_has_a_valid_example_and_names_every_key():
    page = ROOT / "docs" / "file-format.md"
    assert parse_document(blocks(page, "json")[0]).match.players == ("Ada", "Bo")
    keys, seen, waiting = set(), set(), [inspect.type_info(Match)]
    while waiting:
        if id(kind := waiting.pop()) not in seen:
            seen.add(id(kind))
            keys |= {field.encode_name for field in getattr(kind, "fields", ())}
            waiting += [field.type for field in getattr(kind, "fields", ())] + list(
                getattr(kind, "types", ())
            )
            waiting += [
                getattr(kind, name) for name in ("type", "item_type", "value_type") if hasattr(kind, name)
            ]
    text = page.read_text("utf-8")
    assert {key for key in keys if not re.search(f'[`"]{key}[`"]', text)} == {"_id"}
