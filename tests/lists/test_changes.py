"""What a refresh records and removes, and what it leaves alone."""

import pytest

from scrape_yp.practice.pages import Reply
from tests.harness import FIRST_PAGE, PLUMBERS, until
from tests.misbehaviours import Stall
from tests.websites.conftest import html, mailto

BOTH = (*PLUMBERS, "-l", "Waco, TX")
AGAIN = ("--refresh", "--older-than", "0h")
NEW_PHONE = "+15125550000"


def changes(program):
    rows = program.exported("--changed-since", "1h")
    return {r["ypid"]: [(c["field"], c["old"], c["new"]) for c in r["changes"]] for r in rows}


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
