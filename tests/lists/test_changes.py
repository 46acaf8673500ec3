"""What a refresh records, removes and calls gone, and what it leaves alone."""

import pytest

from scrape_yp.practice import faults
from scrape_yp.practice.pages import Reply
from scrape_yp.practice.region import Region
from tests.harness import FIRST_PAGE, PLUMBERS, until
from tests.lists.conftest import edited
from tests.misbehaviours import Stall
from tests.websites.conftest import html, mailto

BOTH = (*PLUMBERS, "-l", "Waco, TX")
AGAIN = ("--refresh", "--older-than", "0h")
NEW_PHONE = "+15125550000"


def changes(program):
    rows = program.exported("--changed-since", "1h")
    return {r["ypid"]: [(c["field"], c["old"], c["new"]) for c in r["changes"]] for r in rows}


def gone(program):
    return {row["ypid"] for row in program.exported("--gone")}


def having(town, name):
    everyone = map(town.business, town.results(FIRST_PAGE))
    return [business for business in everyone if getattr(business, name)]


def rewritten(old, new):
    def misbehave(exchange):
        reply = exchange.healthy()
        exchange.send(Reply(reply.status, reply.body.replace(old, new)))

    return misbehave


def test_a_refresh_records_what_changed_and_removes_what_the_site_removed(program, town, db):
    program.settings["db"] = db
    program.run(*BOTH)
    moved, bare = having(town, "website")[:2]
    town.edits = {moved.ypid: {"phone": NEW_PHONE}, bare.ypid: {"website": None}}
    program.run("--refresh")
    expected = {
        moved.ypid: [("phone", moved.phone, NEW_PHONE)],
        bare.ypid: [("website", bare.website, None)],
    }
    assert changes(program) == expected
    (row,) = (row for row in program.exported("--no-website") if row["ypid"] == bare.ypid)
    assert (row["domain"], row["changed_at"]) == (None, row["changes"][0]["at"])
    assert "-> (512) 555-0000" in program.run("export", "-", "--columns", "changes").out
    program.run("--refresh")
    assert changes(program) == expected
    (program.folder / "dnc.csv").write_text(f"{moved.phone},{bare.domain}")
    assert program.exported("--changed-since", "1h", "--exclude", "dnc.csv") == []


def test_only_a_refresh_removes(program, town):
    program.run(*PLUMBERS)
    shared = set(town.results(FIRST_PAGE)) & set(town.results("/waco-tx/plumbers"))
    before = {row["ypid"]: row["website"] for row in program.exported()}
    town.edits = {ypid: {"website": None} for ypid in shared}
    program.run(*BOTH)
    assert before.items() <= {row["ypid"]: row["website"] for row in program.exported()}.items()


@pytest.mark.parametrize(
    "markup", [(b"track-visit-website", b"go"), (b'class="result"', b'class="tile"')]
)
def test_a_change_of_markup_erases_nothing(program, town, markup):
    program.run(*PLUMBERS)
    program.site.break_(rewritten(*markup), "plumbers")
    program.run("--refresh")
    assert changes(program) == {}
    assert len(program.exported("--has-website")) == len(having(town, "website"))


@pytest.mark.parametrize("lacking", ["^/austin", "^/waco"])
def test_two_searches_whose_cards_differ_make_no_change(program, town, lacking):
    program.run(*BOTH)
    shared = set(town.results("/waco-tx/plumbers"))
    business = next(each for each in having(town, "website") if each.ypid in shared)
    program.site.break_(rewritten(business.website.encode(), b""), lacking)
    program.run("--refresh", workers=1)
    assert changes(program) == {}
    assert business.website in [row["website"] for row in program.exported()]


def test_a_card_does_not_undo_what_the_businesss_own_page_gave(program, town):
    first = town.results(FIRST_PAGE)[0]
    town.edits[first] = {"website": None}
    program.run(*PLUMBERS)
    town.edits[first] = {"website": "https://joes.example", "phone": NEW_PHONE}
    program.run("--details")
    town.edits[first] = {"website": None}
    for _ in range(2):
        program.run("--refresh")
    assert changes(program) == {}
    assert (program.exported()[0]["domain"], program.exported()[0]["phone"]) == (
        "joes.example", NEW_PHONE,
    )  # fmt: skip


def test_older_pages_are_read_again_once_and_only_on_request(program, town, db):
    program.settings["db"] = db
    program.run(*PLUMBERS, "--details")
    first, second = having(town, "emails")[:2]
    town.edits = {first.ypid: {"emails": ()}, second.ypid: {"emails": ("new@b.example",)}}
    town.closed = {town.results(FIRST_PAGE)[-1]}
    program.site.requests.clear()
    program.run("--refresh", "--older-than", "90d")
    assert (len(program.asked()), changes(program)) == (2, {})
    town.closed.add(town.results(FIRST_PAGE)[-1])
    program.run(*AGAIN, workers=1)
    assert len(program.asked()) == 2 + 2 + 43
    assert changes(program) == {
        first.ypid: [("emails", list(first.emails), [])],
        second.ypid: [("emails", list(second.emails), ["new@b.example"])],
    }


def test_a_field_that_no_page_shows_any_more_is_kept(program, town):
    program.run(*PLUMBERS, "--details")
    program.site.break_(rewritten(b"email-business", b"write"), "/mip/")
    program.run(*AGAIN)
    assert changes(program) == {}
    assert len(program.exported("--has-email")) == len(having(town, "emails"))


def test_a_killed_refresh_typed_again_reads_no_page_twice(program, town):
    program.run(*PLUMBERS, "--details")
    program.site.requests.clear()
    program.site.break_(stall := Stall(), f"-{town.results(FIRST_PAGE)[20]}$", times=1)
    run = program.start(*AGAIN, workers=1)
    until(lambda: len(program.asked()) == 2 + 21)
    run.kill_all()
    stall.release()
    program.run(*AGAIN)
    assert len(program.asked()) == 2 + 45 + 1


def test_a_website_that_is_read_again_and_one_that_fails(web):
    dropped, changed, broken = ({"/": mailto()} for _ in range(3))
    web.crawl(*map(web.site, (dropped, changed, broken)))
    dropped["/"], changed["/"], broken["/"] = html(""), mailto("b@joes.example"), Reply(500, b"")
    web.program.run(*AGAIN)
    old = ["joe@joes.example"]
    assert list(changes(web.program).values()) == [
        [("emails", old, [])],
        [("emails", old, ["b@joes.example"])],
        [("website_status", "live", "dead")],
    ]
    web.program.run("--refresh")
    assert [row["email"] for row in web.program.exported()] == [None, "b@joes.example", *old]


def test_gone_takes_every_search_that_listed_it_and_it_can_come_back(program, town, db):
    program.settings["db"] = db
    program.run(*BOTH)
    waco = set(town.results("/waco-tx/plumbers"))
    alone = next(ypid for ypid in town.results(FIRST_PAGE) if ypid not in waco)
    town.closed = {alone, shared := min(waco & set(town.results(FIRST_PAGE)))}
    program.run(*PLUMBERS, "--refresh")
    assert gone(program) == {alone}
    (first_missed,) = program.sql("SELECT gone_at FROM companies WHERE gone_at > 0")
    assert "2 in the list are gone" in program.run("--refresh", "-o", "a.csv").out
    assert gone(program) == {alone, shared}
    assert first_missed in program.sql("SELECT gone_at FROM companies")
    assert len(program.exported("--not-gone")) == len(program.exported()) - 2
    town.closed = set()
    program.run(*PLUMBERS, "--refresh")
    assert gone(program) == set()
    town.closed_in = {"/waco-tx/plumbers": {shared}}
    program.run("-c", "plumbers", "-l", "Waco, TX", "--refresh")
    assert gone(program) == set()


@pytest.mark.parametrize("trouble", ["capped", "failed", "short", "empty"])
def test_a_search_that_was_not_read_through_proves_nothing(program, town, trouble):
    program.run(*PLUMBERS)
    town.closed = set(town.results(FIRST_PAGE)[: 45 if trouble == "empty" else 1])
    if trouble == "failed":
        program.site.break_(faults.status(404), "page=2")
    if trouble == "short":
        program.site.break_(rewritten(b" of 44", b" of 60"), "plumbers")
    flags = ("--max-pages", 1) if trouble == "capped" else ()
    program.run(*PLUMBERS, "--refresh", *flags, expect=int(trouble in ("failed", "short")))
    assert gone(program) == set()


def test_in_an_area_only_its_own_town_can_show_a_business_gone(program):
    region = program.site.directory = edited(Region)(["roofers"], "TX")
    area = ("-c", "roofers", "--county", "Collin, TX")
    program.run(*area)
    listers = "SELECT ypid FROM sightings GROUP BY ypid HAVING COUNT(*) = 1"
    stopped = (
        "SELECT c.ypid, place = city || ', TX' FROM sightings "
        "JOIN yp_targets t ON t.id = target_id "
        "JOIN companies c ON c.ypid = sightings.ypid WHERE outcome = 'town_complete' AND zip > '' "
        f"AND rank < 20 AND c.ypid IN ({listers})"
    )
    found = {bool(is_own): ypid for ypid, is_own in program.sql(stopped)}
    outside = {row["ypid"] for row in program.exported()} - {
        row["ypid"] for row in program.exported("--county", "Collin, TX")
    }
    stranger = next(ypid for ypid, _ in program.sql(stopped) if ypid in outside)
    region.closed = {found[True], stranger}
    program.run(*area, "--refresh")
    assert gone(program) == {found[True]}
