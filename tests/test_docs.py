"""The manual's examples run, and what it lists is what the product has."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from msgspec import inspect

import debugger
from debugger.analysis.checks.problems.finding import CODES
from debugger.cli.main import COMMANDS
from debugger.formats.matchfile.codec import parse_document
from debugger.model.document.checks import Checks
from debugger.model.document.match import Match
from debugger.model.document.observed import Observed
from debugger.views.frame.manual import anchor_of
from tools.pictures import keys_page, stages

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text_of(name):
    return (ROOT / "docs" / f"{name}.md").read_text("utf-8")


def unnamed(names, page):
    """The names that a page never gives in code type or in quotes."""
    text = text_of(page)
    return {name for name in names if not re.search(f'[`".]{name}[`"( ]', text)}


def keys_of(record):
    """Every key that a record may save, at any depth, and every value of its `type` keys."""
    keys = set()
    seen = set()
    waiting = [inspect.type_info(record)]
    while waiting:
        kind = waiting.pop()
        if id(kind) in seen:
            continue
        seen.add(id(kind))
        for field in getattr(kind, "fields", ()):
            keys.add(field.encode_name)
            waiting.append(field.type)
        if getattr(kind, "tag", None):
            keys.add(kind.tag)
        waiting += getattr(kind, "types", ())
        waiting += [
            getattr(kind, name) for name in ("type", "item_type", "value_type") if hasattr(kind, name)
        ]
    return keys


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
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in map(anchor_of, headings), f"{target}#{anchor}"


def test_every_picture_is_drawn_by_the_command():
    assert {path.stem for path in (ROOT / "docs" / "images").iterdir()} == set(stages())


def test_the_table_of_keys_is_current_and_no_key_is_taken_twice(window):
    assert (ROOT / "docs" / "keys.md").read_text("utf-8") == keys_page(window), "run `python run.py pictures`"
    keys = [key for action in window.shell.actions.entries.values() for key in action.keys]
    assert len(keys) == len(set(keys))


def test_the_format_page_has_a_valid_example_and_names_every_key():
    page = ROOT / "docs" / "file-format.md"
    assert parse_document(blocks(page, "json")[0]).match.players == ("Ada", "Bo")
    assert unnamed(keys_of(Match), "file-format") == {"_id"}


def test_the_keys_of_checks_and_of_what_a_log_observed_are_named():
    assert unnamed(keys_of(Checks), "checks") == set()
    assert unnamed(keys_of(Observed), "unreal-files") == set()


def test_every_problem_code_has_a_row():
    rows = re.findall(r"^\| `([a-z-]+)` \| (?:error|warning|note) ", text_of("checks"), re.MULTILINE)
    # No search finds the last: it is the answer to a two-peer check that was asked for.
    assert sorted(rows) == sorted([*CODES, "peers-agree"])


@pytest.mark.parametrize("command", COMMANDS)
def test_every_flag_is_in_its_commands_row_or_among_the_import_flags(command, matchscope):
    page = text_of("commands")
    [row] = re.findall(rf"^\| \[?`\[?{command}\b.*", page, re.MULTILINE)
    shared = re.findall(r"^\| `(--[a-z-]+)", page, re.MULTILINE)
    flags = set(re.findall(r"--[a-z][a-z-]*", matchscope(command, "--help")[1]))
    assert flags - {"--help", *shared} == set(re.findall(r"[` ](--[a-z-]+)", row))


def test_every_exported_name_and_every_key_of_a_run_is_named():
    assert unnamed(debugger.__all__, "scripts") == set()
    sample = debugger.load(ROOT / "resources" / "samples" / "deathmatch.match.json")
    assert unnamed(debugger.simulate(sample), "commands") == set()
