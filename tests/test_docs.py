"""The manual names everything that the program offers, and its SQL runs."""

import re

import click

import scrape_yp
from scrape_yp import resilience
from scrape_yp.cli.program import COMMANDS, program
from scrape_yp.db.records import Outcome
from scrape_yp.export.rows import COLUMNS
from scrape_yp.settings.layers import FIELDS
from tests.harness import ROOT


def unmentioned(names, page):
    text = (ROOT / "docs" / page).read_text()
    return [name for name in names if not re.search(rf"`{re.escape(name)}[` (]", text)]


def test_the_reference_has_every_command_flag_setting_and_column():
    commands = [program.get_command(click.Context(program), name) for name in COMMANDS]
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
    assert unmentioned(sqlite.engine.get_tables(), "architecture.md") == []
    sql = (ROOT / "docs/architecture.md").read_text().partition("```sql")[2].partition("```")[0]
    results = [sqlite.engine.execute_sql(query).fetchall() for query in sql.split(";")[:-1]]
    assert results == [[]] * 4
