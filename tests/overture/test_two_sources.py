"""Overture beside the directory."""

import shlex

import pytest

from scrape_yp.practice import faults
from scrape_yp.practice.directory import Directory
from scrape_yp.practice.overture import Places
from scrape_yp.practice.websites import Websites
from tests.harness import FIRST_PAGE, PLUMBERS
from tests.jobs.conftest import jobs, rows_in
from tests.overture.conftest import ACME, BOTH, OVERTURE, names, place, places, publish


@pytest.fixture
def both(web, store):
    """The names of the businesses that each source has."""
    directory = Directory(["plumbers"], ["Austin, TX"], 45, Websites(web.server, 30))
    web.program.site.directory, there = directory, Places(directory)
    store.publish(there.table(directory.searches()), rows_a_group=20)
    truths = directory.truth(), there.truth(directory.searches(), ())
    return [{each.name for each in truth.values()} for truth in truths]


def test_with_the_directory_blocked_overtures_leads_are_written_and_resume_adds_the_rest(
    program, both, db
):
    program.settings["db"], (listed, in_overture) = db, both
    program.site.break_(faults.challenge(403))
    said = program.run(*ACME, *BOTH, "--emails", "-o", "a.csv", expect=3).text
    assert "Missing so far: whatever 1 search of Yellow Pages would add" in said
    rows = rows_in(program.folder / "a.csv")
    assert sorted(row["name"] for row in rows) == sorted(in_overture)
    assert all(row["website_status"] for row in rows if row["website"])
    assert any(row["email"].startswith("office@") for row in rows)

    program.site.mend()
    said = program.run("resume", "acme").out
    rows = rows_in(program.folder / "a.csv")
    assert sorted(row["name"] for row in rows) == sorted(listed | in_overture)
    assert (
        f"Overture gave {len(in_overture)} leads, of which Yellow Pages also has "
        f"{len(listed & in_overture)}. Yellow Pages added {len(listed - in_overture)}."
    ) in said
    shared = [row for row in rows if row["name"] in listed & in_overture]
    assert {row["sources"] for row in shared} == {"overture; yellowpages"}
    assert all("phone: overture and yellowpages" in row["value_sources"] for row in shared)
    given = {part for row in shared for part in row["value_sources"].split("; ")}
    assert {
        "email: overture",
        "email: website",
        "email: yellowpages",
        "rating: yellowpages",
    } < given


def test_only_a_merged_list_of_both_sources_says_what_they_share(program, both):
    assert "also has" in program.run(*ACME, *BOTH, "-o", "a.csv").text
    assert "also has" not in program.run("export", "b.csv").text
    assert "also has" not in program.run("export", "c.csv", "--job", "acme", *OVERTURE).text


def test_overture_is_read_first_and_its_e_mail_addresses_spare_pages(program, store, both):
    program.run(*ACME, *BOTH, "--emails", workers=2)
    assert store.requests[-1].at < program.site.requests[0].at
    directory = program.site.directory
    spared = Places(directory).twins_with_an_email(directory.searches())
    needed = {y for y in directory.results(FIRST_PAGE) if directory.needs_its_page(y, ["emails"])}
    assert needed & spared
    assert {
        path.rpartition("-")[2] for path in program.asked() if "/mip/" in path
    } == needed - spared


def test_with_overture_down_the_directory_finishes(program, store, both):
    store.break_(faults.status(503))
    said = program.run(*ACME, *BOTH, "-o", "a.csv", expect=3).text
    assert "whatever 1 search of Overture would add" in said
    assert {row["name"] for row in rows_in(program.folder / "a.csv")} == both[0]


def test_no_source_gets_a_request_from_a_job_that_does_not_name_it(web, store):
    program = web.program
    publish(store, place("Dead", website=web.closed()), *places(2, "76701"))
    program.run("add", "-c", "plumbers", "-l", "Round Rock, TX")
    program.run(*PLUMBERS, *OVERTURE, "--emails")
    assert [row["website_status"] for row in program.exported()] == ["dead"]
    assert program.site.requests == []

    program.run("add", "-c", "plumbers", "-l", "Waco, TX", *OVERTURE)
    store.requests.clear()
    program.run(*PLUMBERS)
    assert store.requests == []
    program.run()
    assert len(names(program, *OVERTURE)) == 3


@pytest.mark.parametrize("again", [False, True], ids=["crawl", "resume"])
def test_a_blocked_job_is_given_a_command_that_works(program, both, again):
    program.site.break_(faults.challenge(403))
    said = program.run(*ACME, "-o", "a.csv", expect=3).out
    said = program.run("resume", "acme", expect=3).out if again else said
    command = shlex.split(said.partition("open data instead: ")[2].splitlines()[0])[2:]
    assert command == [*(("resume", "acme") if again else (*ACME, "-o", "a.csv")), *OVERTURE]
    program.run(*command)
    assert {row["name"] for row in rows_in(program.folder / "a.csv")} == both[1]
    assert [job["state"] for job in jobs(program).values()] == ["finished"]


def test_a_goal_that_overture_meets_costs_the_directory_nothing(program, both):
    program.run(*ACME, *BOTH, "--emails", "--has-email", "--limit", 10, "-o", "a.csv")
    assert [bool(row["email"]) for row in rows_in(program.folder / "a.csv")] == [True] * 10
    assert program.asked() == []
