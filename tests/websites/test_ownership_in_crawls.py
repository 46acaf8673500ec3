"""Whose a website's contacts are, through whole crawls and refreshes."""

import json

import pytest

from scrape_yp.practice import faults
from scrape_yp.practice.pages import Reply
from tests.harness import PLUMBERS
from tests.lists.conftest import edited
from tests.websites.conftest import RESOLVER, Listed, moved
from tests.websites.test_ownership import BAD_DAYS, BIRCH, CHAMBER, OURS, THEIRS, alder

AGAIN = ("--refresh", "--older-than", "0h")


@pytest.fixture
def listed(web):
    """Call it with the websites. The directory that it returns takes `edits`."""

    def list_(*urls):
        web.program.site.directory = edited(Listed)(urls)
        return web.program.site.directory

    return list_


def page_of(directory, number, content):
    name = directory.business(f"1{number:07}").name
    return Reply(200, f"<h1>{name}</h1><p>{content}</p>".encode())


def test_what_a_website_gave_goes_with_its_link_and_a_new_spelling_is_no_change(web, listed, db):
    program = web.program
    program.settings["db"] = db
    birch = web.site({"*": Reply(200, BIRCH.encode())})
    alders, again = (web.site({"*": Reply(200, alder().encode())}) for _ in range(2))
    directory = listed(birch, birch, alders, birch, alders, f"{birch}/a")
    program.run(*PLUMBERS, "--websites")
    links = [alders, None, f"{alders}/index.html", birch, again, web.closed()]
    directory.edits = {f"1{n:07}": {"website": link} for n, link in enumerate(links)}
    program.run(*AGAIN)
    rows = program.exported()
    assert [row["email"] for row in rows] == [OURS, None, OURS, THEIRS, OURS, None]
    assert [bool(row["extra_phones"]) for row in rows] == [False, False, False, True, False, False]
    assert [[change["field"] for change in row["changes"]] for row in rows[1:5]] == [
        ["website", "emails", "extra_phones"], [], [], ["website"],
    ]  # fmt: skip


def test_a_refresh_meets_strangers_and_bad_days(web, listed):
    program, sites = web.program, [{} for _ in range(5)]
    stranger = web.site({"*": Reply(200, BIRCH.encode())})
    urls = list(map(web.site, sites))
    directory = listed(*urls)
    for number, site in enumerate(sites):
        site["/"] = page_of(directory, number, OURS)
    program.run(*PLUMBERS, "--websites")
    new_home = web.site({"*": page_of(directory, 4, "new@alder.example")})
    later = [moved(stranger), *(Reply(200, b.encode()) for b in (BIRCH, BAD_DAYS[0], BAD_DAYS[3]))]
    for site, answer in zip(sites, [*later, moved(new_home)], strict=True):
        site["/"] = answer
    directory = listed(*urls, urls[0])
    program.run(*AGAIN)
    assert [(row["email"], row["website_status"]) for row in program.exported()[:5]] == [
        *[(OURS, "live")] * 3, (OURS, "dead"), ("new@alder.example", "live"),
    ]  # fmt: skip
    listed(*urls, urls[0], urls[0])
    program.run("--refresh")
    assert THEIRS not in program.run("export", "-").out


def test_the_page_that_gave_an_address_is_read_again_before_the_address_goes(web, listed):
    sites = [{} for _ in range(3)]
    directory = listed(*map(web.site, sites))
    for number, site in enumerate(sites):
        site["/"] = page_of(directory, number, '<a href="/contact">Contact</a>')
        site["/contact"] = page_of(directory, number, OURS)
    web.program.run(*PLUMBERS, "--websites")
    for number, content in enumerate(["bill@alder.example", "", ""]):
        sites[number]["/"] = page_of(directory, number, content)
    del sites[2]["/contact"]
    web.program.run(*AGAIN)
    emails = [row["emails"] for row in web.program.exported()]
    assert emails == [["bill@alder.example", OURS], [OURS], []]


def test_a_missing_page_gives_way_only_to_the_businesss_own_home_page(web, listed):
    chamber, own = {"/": Reply(200, CHAMBER.encode())}, {}
    passing = {**chamber, "/members/c": [faults.status(404), Reply(200, alder().encode())]}
    ports = [web.site(site).rpartition(":")[2] for site in (chamber, own, passing)]
    web.program.inject(RESOLVER, cold=False)
    hosts = {f"{name}.localhost": ["127.0.0.1"] for name in "abc"}
    (web.program.folder / "hosts.json").write_text(json.dumps(hosts))
    directory = listed(
        *(f"http://{n}.localhost:{p}/members/{n}" for n, p in zip("abc", ports, strict=True))
    )
    own["/"] = page_of(directory, 1, OURS)
    out = web.program.run(*PLUMBERS, "--websites").out
    found = [(row["website_status"], row["email"]) for row in web.program.exported()]
    assert found == [("dead", None), ("live", OURS), ("live", OURS)]
    assert "Websites: 2 live, 1 dead; 2 gave an e-mail address." in out


def test_every_contact_that_it_has_shown_excludes_it_and_so_does_where_its_site_forwards(
    web, listed
):
    program = web.program
    program.inject(RESOLVER, cold=False)
    (program.folder / "hosts.json").write_text('{"new.localhost": ["127.0.0.1"]}')
    closed = web.closed().replace("127.0.0.1", "new.localhost")
    directory = listed(None, None, web.site({"/": moved(closed)}), None)
    phones = [directory.business(f"1{number:07}").phone for number in range(2)]
    program.run(*PLUMBERS, "--websites")
    directory.edits["10000000"] = {"phone": "+12035550100"}
    program.run("--details")
    directory.edits["10000001"] = {"phone": "+12035550101"}
    program.run(*AGAIN)
    (program.folder / "dnc.csv").write_text("\n".join([*phones, closed]))
    assert [row["ypid"] for row in program.exported("--exclude", "dnc.csv")] == ["10000003"]
