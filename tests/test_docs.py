"""The manual names everything that the program offers, and its links, commands and SQL work."""

import re
import shlex
from pathlib import Path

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

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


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
    shown = flags(program.run("crawl", "--help-all").out)
    assert shown[:5] == five
    assert sorted(shown) == sorted(
        ["--help", *(max(p.opts, key=len) for p in crawl.command.params)]
    )


def without_code_blocks(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def links_in(page):
    """Its relative links, each as the file and the anchor, which may be empty."""
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", without_code_blocks(page))
    return [((page.parent / file).resolve() if file else page, anchor) for file, anchor in links]


def anchors_in(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", without_code_blocks(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_relative_link_and_anchor_resolves():
    broken = [
        (page.name, file.name, anchor)
        for page in PAGES
        for file, anchor in links_in(page)
        if not file.exists() or (anchor and anchor not in anchors_in(file))
    ]
    assert broken == []


def test_the_index_names_every_page():
    index = ROOT / "docs/README.md"
    assert set(index.parent.glob("*.md")) - {file for file, _ in links_in(index)} == {index}


def commands_in(page):
    """The arguments of each command in its `sh` blocks that runs this program."""
    for block in re.findall(r"```sh\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
        for line in block.splitlines():
            match shlex.split(line, comments=True):
                case ["scrape-yp", *arguments] | ["python", "run.py", *arguments]:
                    yield arguments
                case ["python", script, *arguments]:
                    assert (ROOT / script).exists()
                    yield [Path(script).stem.replace("_", "-"), *arguments]


def unknown_words(arguments):
    """A command that does not exist, or else the flags that the command does not have."""
    name = "crawl" if not arguments or arguments[0].startswith("-") else arguments[0]
    if name not in COMMANDS:
        return [name]
    command = group.get_command(click.Context(group), name)
    known = {"--help", "--version", *(flag for option in command.params for flag in option.opts)}
    return [word for word in arguments if re.match(r"--?[a-z]", word) and word not in known]


def test_every_command_in_the_manual_names_only_commands_and_flags_that_exist():
    commands = [arguments for page in PAGES for arguments in commands_in(page)]
    assert len(commands) > 50
    assert [arguments for arguments in commands if unknown_words(arguments)] == []
    assert unknown_words(["exprot", "leads.xlsx"]) == ["exprot"]
    assert unknown_words(["jobs", "--json", "--emails"]) == ["--emails"]
