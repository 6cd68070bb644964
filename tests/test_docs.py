"""The manual names every command, flag and column, and its links lead somewhere."""

import re
import sqlite3
from pathlib import Path

from typer.main import get_command

from console_app.cli.main import app
from tests.support.cli import tapdeck

ROOT = Path(__file__).parents[1]


def commands(command, words=("tapdeck",)):
    yield " ".join(words), command
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, (*words, name))


def test_every_command_and_flag_is_documented():
    page = (ROOT / "docs/command-line.md").read_text(encoding="utf-8")
    for words, command in commands(get_command(app)):
        flags = [flag for parameter in command.params for flag in parameter.opts if flag.startswith("--")]
        assert [name for name in (words, *flags) if name not in page] == []


def test_every_column_is_documented(home):
    tapdeck("sessions")
    page = (ROOT / "docs/database.md").read_text(encoding="utf-8")
    query = "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table'"
    columns = sqlite3.connect(home / "tapdeck.db").execute(query).fetchall()
    assert columns
    assert [(table, name) for table, name in columns if f"`{name}`" not in page] == []


def test_links_lead_somewhere():
    for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")):
        for link, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            target = page.parent / link if link else page
            assert target.exists(), (page.name, link)
            if anchor:
                titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
                anchors = [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
                assert anchor in anchors, (page.name, link)


def test_the_tests_that_the_manual_names_exist():
    page = (ROOT / "docs/reliability.md").read_text(encoding="utf-8")
    named = re.findall(r"`([\w/]*/test_\w+\.py)(?:::(\w+))?`", page)
    assert len(named) > 35
    assert [n for n in named if n[1] not in (ROOT / "tests" / n[0]).read_text(encoding="utf-8")] == []
