"""The manual names everything that the program offers, and its SQL runs."""

import re

import click

import scrape_yp
from scrape_yp import resilience
from scrape_yp.cli import crawl
from scrape_yp.cli.program import COMMANDS
from scrape_yp.cli.program import program as group
from scrape_yp.db.records import Outcome
from scrape_yp.export.rows import COLUMNS
from scrape_yp.settings.layers import FIELDS
from tests.harness import ROOT


def unmentioned(names, page):
    text = (ROOT / "docs" / page).read_text()
    return [name for name in names if not re.search(rf"`{re.escape(name)}[` (]", text)]


def test_the_reference_has_every_command_flag_setting_and_column():
    commands = [group.get_command(click.Context(group), name) for name in COMMANDS]
    flags = {
        max(option.opts, key=len)
        for command in commands
        for option in command.params
        if isinstance(option, click.Option) and option.name not in FIELDS
    }
    names = [*COMMANDS, *flags, *FIELDS, *COLUMNS]
    assert unmentioned(names, "reference.md") == []


def test_the_python_page_has_every_public_name():
    methods = [name for name in vars(scrape_yp.Project) if not name.startswith("_")]
    names = [*scrape_yp.__all__, *methods, *resilience.__all__]
    assert unmentioned(names, "python.md") == []


def test_the_failures_page_has_every_type_and_outcome():
    assert unmentioned([*resilience.FailureType, *Outcome], "failures.md") == []


def test_the_architecture_page_has_every_table_and_its_queries_run(sqlite):
    assert unmentioned(sqlite.engine.get_tables(), "architecture.md") == ["sqlite_sequence"]
    sql = (ROOT / "docs/architecture.md").read_text().partition("```sql")[2].partition("```")[0]
    results = [sqlite.engine.execute_sql(query).fetchall() for query in sql.split(";")[:-1]]
    assert results == [[]] * 4


def test_the_help_shows_the_five_options_of_the_readmes_job_first_and_leaves_none_out(program):
    def flags(text):
        return re.findall(r"^  (?:-\w, )?(--[\w-]+)", text, re.MULTILINE)

    five = ["--category", "--near", "--miles", "--emails", "--output"]
    assert flags(program.run("--help").out)[:5] == five
    shown = flags(program.run("crawl", "--help").out)
    assert shown[:5] == five
    assert sorted(shown) == sorted(
        ["--help", *(max(p.opts, key=len) for p in crawl.command.params)]
    )
