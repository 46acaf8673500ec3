"""The numbers and the advice that come with a list agree with the list itself."""

import re
import shlex
import sqlite3
from contextlib import closing

from scrape_yp.practice.region import Region
from tests.deliveries.conftest import ACME, sheet, with_street
from tests.jobs.conftest import jobs, rows_in


def test_a_business_with_two_listings_is_counted_once(program, town):
    one, twin, *_ = with_street(town)
    town.edits = {twin.ypid: {k: getattr(one, k) for k in ("phone", "street", "city", "zip")}}
    program.run(*ACME)
    said = program.run("deliver", "acme", "a.csv").out
    assert "44 leads" in said
    assert "1 further listing was merged" in said
    said = program.run("deliver", "acme", "b.csv", "--left-out", "why.csv").out
    assert "0 of 44 businesses: 44 were delivered earlier." in said
    assert len(rows_in(program.folder / "why.csv")) == 44
    assert "1 stored business matches" in program.run("opt-out", one.phone).out


def test_a_mailing_job_is_counted_as_it_is_delivered_and_its_hints_work(program, town):
    town.edits = {each.ypid: {"emails": ()} for each in with_street(town)[:5]}
    program.run(*ACME, "--details", "--for", "mail")
    waiting = jobs(program)["acme"]["undelivered"]
    hints = re.findall(r"\b(?:export|deliver) .*", program.run("progress", "--job", "acme").out)
    for hint in hints:
        program.run(*shlex.split(hint))
    assert len(hints) == 2
    assert 0 < len(rows_in(program.folder / "leads.csv")) == waiting <= 40
    assert jobs(program)["acme"]["undelivered"] == 0


def test_a_list_asked_for_by_town_says_how_many_are_elsewhere(program):
    program.site.directory = Region(["roofers"], "TX")
    hewitt = ("-c", "roofers", "-l", "Hewitt, TX", "--for", "client", "-o", "a.xlsx")
    said = program.run(*hewitt).out
    elsewhere = sum(row["city"] not in (None, "Hewitt") for row in program.exported())
    assert f"{elsewhere} in the list are in other towns" in said
    assert 'add --located-in "Hewitt, TX".' in said
    assert ("Where", "In and around Hewitt, TX") in [
        row[:2] for row in sheet(program.folder / "a.xlsx", "Summary")
    ]
    assert "other towns" not in program.run(*hewitt, "--located-in", "Hewitt, TX").out


def test_another_jobs_search_that_serves_as_a_check_is_explained(program):
    program.site.directory = Region(["roofers"], "TX")
    first = program.run("-c", "roofers", "--near", "Plano, TX", "--miles", "12", "--job", "a").out
    with closing(sqlite3.connect(program.database)) as connection, connection:
        connection.execute("UPDATE yp_targets SET is_a_check = 0")  # so that another is due
    second = program.run("-c", "roofers", "--near", "Abbott, TX", "--miles", "1", "--job", "b").out
    assert "another job" not in first
    assert re.search(r"That check used roofers in .*, from another job", second)
