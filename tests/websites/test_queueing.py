"""--websites and --emails on the practice directory: what is queued, and when."""

import pytest
from msgspec.structs import replace

from scrape_yp import Project
from scrape_yp.practice.directory import Directory
from scrape_yp.practice.websites import Websites
from scrape_yp.sources.yellowpages.urls import ypid_of
from tests.harness import FIRST_PAGE, PLUMBERS
from tests.websites.conftest import Listed, mailto

ROUND_ROCK = ("-c", "plumbers", "-l", "Round Rock, TX")


@pytest.fixture
def program(program, server):
    websites = Websites(server, 40)
    program.site.directory = Directory(["plumbers"], ["Austin, TX", "Round Rock, TX"], 40, websites)
    program.settings |= {"allowed_networks": "127.0.0.1/32", "website_rate": 60_000}
    return program


@pytest.fixture
def on_either(program, db):
    if "://" in db:
        program.settings["db"] = db


def details_asked(program):
    return sorted(filter(None, map(ypid_of, program.asked())))


def test_websites_cost_the_directory_no_page_and_are_visited_once(program, server):
    program.run(*PLUMBERS, *ROUND_ROCK, "--websites")
    hits = len(server.hits)
    program.run(*PLUMBERS, *ROUND_ROCK, "--websites")
    assert (len(program.asked()), len(server.hits)) == (4, hits)
    program.assert_has_truth(websites=True)


@pytest.mark.usefixtures("on_either")
def test_a_detail_page_is_fetched_only_where_the_website_gave_no_address(program):
    program.run(*PLUMBERS, *ROUND_ROCK, "--emails")
    program.assert_has_truth(emails=True)
    by_website = [r for r in program.exported() if "127.0.0.1" in (r["email_source"] or "")]
    others = {row["ypid"] for row in program.exported()} - {row["ypid"] for row in by_website}
    assert by_website
    assert details_asked(program) == sorted(others)


@pytest.mark.parametrize("flags", [("--details", "--websites"), ("--websites", "--details")])
def test_the_order_of_the_two_sources_and_a_refresh_change_nothing(program, flags):
    for flag in (*flags, "--refresh"):
        program.run(*PLUMBERS, flag)
    rows = program.exported()
    truth = program.site.directory.truth(None, ["details", "websites"])
    assert any(len(row["emails"]) == 2 for row in rows)
    for row in rows:
        business = truth[row["ypid"]]
        assert (tuple(row["emails"]), row["email_source"]) == (
            business.emails,
            business.email_source,
        )


@pytest.mark.usefixtures("on_either")
def test_they_can_be_asked_for_later_previewed_and_called_off(program):
    program.run(*PLUMBERS)
    caveat = program.run("export", "a.csv", "--has-email").out
    assert "40 never looked into" in caveat
    sites = [row["website"] for row in program.exported("--has-website")]
    assert program.run("add", "--websites", "--dry-run").out.split() == sites

    added = program.run("add", "--emails").out
    assert f"Queued {len(sites)} websites" in added
    assert f"Queued {40 - len(sites)} business pages" in added
    assert f"{len(sites)} websites to go" in program.run("progress").out
    program.run("remove", "--details")
    program.run()
    program.assert_has_truth(FIRST_PAGE, websites=True)

    program.run("add", "--emails")
    assert program.progress()["details"]["PLANNED"] > 40 - len(sites)
    program.run("remove", "--emails")
    assert program.progress()["targets"]["PLANNED"] == 0


def test_removing_a_search_takes_its_visits_with_it(program):
    program.run(*PLUMBERS)
    program.run("add", "--websites")
    assert program.progress()["websites"]["PLANNED"] > 0
    program.run("remove", *PLUMBERS)
    assert program.progress()["websites"]["PLANNED"] == 0


@pytest.mark.usefixtures("on_either")
def test_only_works_the_named_search_with_all_that_follows_from_it(program):
    program.run(*ROUND_ROCK)
    program.run("add", *ROUND_ROCK, "--emails")
    program.run(*PLUMBERS, "--emails", "--only")
    truth = program.site.directory.truth(None, ["websites", "emails"])
    ours = set(program.site.directory.results(FIRST_PAGE))
    for row in program.exported():
        expected = truth[row["ypid"]] if row["ypid"] in ours else None
        assert row["email"] == (expected and expected.email)
        assert row["website_status"] == (expected and expected.website_status)


def test_a_website_that_only_the_detail_page_names_is_visited(web):
    class OnlyOnItsPage(Listed):
        def listed(self, ypid):
            return replace(super().listed(ypid), website=None)

    web.program.site.directory = OnlyOnItsPage([web.site({"/": mailto()})])
    web.program.run(*PLUMBERS, "--emails")
    assert "joe@joes.example" in web.program.exported()[0]["emails"]


def test_a_new_website_is_visited_on_refresh_and_its_address_replaces_the_old_ones(web):
    web.crawl(web.site({"/": mailto("old@joes.example")}))
    (row,) = web.crawl(new := web.site({"/": mailto()}), flag="--refresh")
    assert (row["emails"], row["email_source"]) == (["joe@joes.example"], f"{new}/")


def test_a_project_can_ask_for_addresses(program):
    with Project(program.data, **program.settings) as project:
        result = project.crawl(categories="plumbers", places="Austin, TX", emails=True)
    assert result.exit_code == 0
    program.assert_has_truth(FIRST_PAGE, emails=True)
