"""What a release stored opens whole today, and its crawl can be finished."""

import json

import pytest

from scrape_yp.practice import faults
from scrape_yp.practice.directory import Directory
from scrape_yp.practice.drill.audit import fetched_again
from tests.harness import ALL_FOUR, FIRST_PAGE, PLUMBERS, ROOT, page, until
from tests.lists.conftest import edited
from tests.release.conftest import RELEASES, only
from tests.websites.conftest import Listed


@pytest.fixture(params=["sqlite", "postgres"])
def program(program, request):
    if request.param == "postgres":
        program.settings["db"] = request.getfixturevalue("postgres_url")
    yield program
    program.close()


def test_a_killed_crawl_opens_exports_and_finishes(program, released, half_way):
    half_way()
    lines = program.run("export", "-", "--format", "jsonl", script=released).out.splitlines()
    rows = list(map(json.loads, lines))
    progress = json.loads(program.run("progress", "--json", script=released).out)
    assert (progress["details"]["DONE"], len(progress["dead_letters"])) == (40, 1)

    assert [{key: row[key] for key in rows[0]} for row in program.exported()] == rows
    today = program.progress()
    for key in ("targets", "details", "outcomes", "pages", "companies", "metrics"):
        assert today[key] == progress[key]
    then, now = (each["dead_letters"][0] | {"advice": ""} for each in (progress, today))
    assert {key: now[key] for key in then} == then

    program.run("reset-failed")
    program.run()
    program.assert_has_truth(details=True)
    assert fetched_again(program.site.requests) == 0


def test_a_wait_that_the_site_asked_for_is_kept(program, released):
    program.site.break_(faults.status(429, "9999"), "page=2", times=1)
    program.run(*PLUMBERS, script=released, expect=3)
    assert "wants no request" in program.run(expect=3).err
    assert program.asked() == [page(1), page(2)]


@only(RELEASES[0])
def test_a_search_that_was_wrongly_called_complete_can_be_carried_on(program, released):
    program.site.break_(faults.lists_nothing, r"austin-tx/plumbers\?page=3", times=1)
    program.site.break_(faults.without_pager, r"austin-tx/bar-grills\?page=2", times=1)
    program.run(*ALL_FOUR, script=released)
    assert program.targets("outcome") == [("complete",)] * 4
    assert program.progress()["outcomes"] == {"complete": 2, "short": 2}
    program.run("reset-failed")
    program.run()
    program.assert_has_truth()


# Freezes inside the transaction of the migration that the file `at` names, after all its steps.
FROZEN_IN_A_MIGRATION = """
import pathlib, time, peewee
real = peewee.Database.execute_sql
def execute_sql(self, sql, params=None):
    at = pathlib.Path("at")
    if "schema_migration" in sql and at.exists() and at.read_text() in str(params):
        time.sleep(60)
    return real(self, sql, params)
peewee.Database.execute_sql = execute_sql
"""


@only(RELEASES[0])
def test_a_slow_upgrade_says_so_and_a_kill_during_it_loses_nothing(program, released):
    program.run(*PLUMBERS, "--max-pages", 2, script=released)
    program.inject(FROZEN_IN_A_MIGRATION)
    for migration in sorted((ROOT / "db/migrations").glob("0*.py"))[2:]:
        (program.folder / "at").write_text(migration.stem)
        run = program.start("progress")
        until(lambda run=run: "Upgrading" in run.text)
        run.kill_all()
    (program.folder / "at").unlink()
    program.run(*PLUMBERS)
    assert program.asked() == [page(n) for n in range(1, 6)]
    program.assert_has_truth(FIRST_PAGE)


@only(RELEASES[0])
def test_stored_websites_are_sorted_as_new_ones_are(program, released):
    links = [
        "http://joe.localsearch.com", "https://www.yellowpages.com/x", "http://joes.example",
        "http://c.ypcdn.com/r?dest=http://bobs.example", "http://bookme.example/a",
        "http://bookme.example/b", "http://vagaro.com/a", "http://a.example/" + "é%x" * 1200,
    ]  # fmt: skip
    directory = program.site.directory = edited(Listed)(links)
    directory.edits = {"10000004": {"name": "Ace Barbers"}, "10000005": {"name": "Bella Nails"}}
    program.run(*PLUMBERS, "--details", script=released)
    upgraded = program.exported()
    program.settings |= {"db": "fresh.db"}
    program.run(*PLUMBERS, "--details")
    fields = ("website", "website_kind", "domain", "email", "email_source")
    assert [[row[f] for f in fields] for row in upgraded] == [
        [row[f] for f in fields] for row in program.exported()
    ]
    assert [row["website_kind"] for row in upgraded][:6] == [
        "directory", None, "own", "own", "platform", "platform",
    ]  # fmt: skip


@only(RELEASES[0])
def test_a_search_under_an_older_spelling_stays_the_same_search(program, released):
    program.site.directory = directory = Directory(["bars"], ["O'Fallon, MO", "McLean, VA"], 70)
    old_spelling = directory._place_numbers
    old_spelling["ofallon-mo"] = old_spelling["o-fallon-mo"]  # the site knows only this old one
    job = ("-c", "bars", "-l", "O'Fallon, MO", "-l", "McLean, VA")
    program.run(*job, "--max-pages", 1, script=released, expect=1)
    assert "Added 1 search;" in program.run(*job).err  # McLean's old spelling never gave a page
    assert program.targets("path, outcome") == [
        ("/ofallon-mo/bars", "complete"), ("/mclean-va/bars", "invalid_location"),
        ("/mc-lean-va/bars", "complete"),
    ]  # fmt: skip
    assert program.asked().count("/ofallon-mo/bars") == 1
    assert len(program.exported("-l", "O Fallon, MO")) == 70
