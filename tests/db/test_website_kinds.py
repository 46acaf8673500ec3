"""Whose a website is: by the lists, and by what the stored data shows."""

import pytest

from scrape_yp.db import page_writes
from scrape_yp.db.queue import targets
from scrape_yp.db.queue.claims import Queue
from scrape_yp.db.records import Cursor, FollowUp, Outcome, Search
from scrape_yp.leads.cleaning import clean
from scrape_yp.leads.company import Address, Company, Finding, Listing
from scrape_yp.leads.filters import Filter
from scrape_yp.targets.enqueue import enqueue
from scrape_yp.targets.plan import Plan
from tests.harness import save_page, stored_leads, target_ids


def business(number, name, website, **fields):
    usual = {"phone": f"(512) 555-01{number:02}", "street": f"{number} Main St"}
    company = Company(str(number), name, website=website, yp_url=f"/mip/{number}", **usual | fields)
    return clean(Listing(company)).company


@pytest.fixture
def store(database):
    targets.add(database, [Search("/a/b", "b", "a")], 100)
    queue = Queue(database, "me", "host")
    claim = queue.claim()
    return lambda *found: save_page(queue, claim, *found)


def stored(database, **flags):
    return [lead.company for lead in stored_leads(database, None, Filter(**flags))]


@pytest.mark.parametrize(
    ("link", "website", "kind"),
    [
        ("https://www.joes.example/", "https://www.joes.example", "own"),
        ("https://joe.wixsite.com/home", "https://joe.wixsite.com/home", "own"),
        ("https://sites.google.com/view/joe", "https://sites.google.com/view/joe", "own"),
        ("http://192.0.2.1:81", "http://192.0.2.1:81", "own"),
        ("https://m.facebook.com/joe", "https://m.facebook.com/joe", "social"),
        ("vagaro.com/shop-a", "http://vagaro.com/shop-a", "platform"),
        ("http://joe.localsearch.com", "http://joe.localsearch.com", "directory"),
        ("https://www.yellowpages.com/waco-tx/mip/joe-1", None, None),
        ("http://yellowpages.com.joes.example", "http://yellowpages.com.joes.example", "own"),
        (
            "https://c.ypcdn.com/2/c/rtd?a=1&dest=http%3A%2F%2Fj.example%2F",
            "http://j.example",
            "own",
        ),
        ("http://api.superpages.com/xml/search?SRC=a&T=plumber", None, None),
        (
            "http://api.superpages.com/xml/search?target=www.j.example",
            "http://www.j.example",
            "own",
        ),
    ],
)
def test_a_link_is_sorted(link, website, kind):
    company = business(1, "Joe", link)
    assert (company.website, company.website_kind) == (website, kind)


def test_a_directorys_page_is_no_website_and_replaces_none(database, store):
    store(business(1, "Joe", "joe.localsearch.com"), business(2, "Bob", "bob.example"))
    store(business(2, "Bob", "bob.localsearch.com"))
    assert [c.website for c in stored(database, has_website=True)] == ["http://bob.example"]
    assert [c.name for c in stored(database, has_website=False)] == ["Joe"]


@pytest.mark.parametrize("on_one_page", [True, False])
def test_a_host_that_unrelated_businesses_share_is_learned(database, store, on_one_page):
    shops = [
        business(1, "Ace Barbers", "bookme.example/ace"),
        business(2, "Bella Nails", "bookme.example/bella"),
        business(3, "Cuts", "cuts.bookme.example"),
        business(4, "BookMe Inc", "bookme.example"),
    ]
    for page in [shops, shops] if on_one_page else [[shop] for shop in shops * 2]:
        store(*page)
    assert [(c.website_kind, c.domain) for c in stored(database, unique_by=("domain",))] == [
        ("platform", None), ("platform", None), ("own", None), ("own", "bookme.example"),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("names", "domain", "shared"),
    [
        (("Domino's Pizza", "Dominos"), "dominos.example", {}),
        (("Jo Ray - State Farm", "Al Lee - State Farm"), "statefarm.example", {}),
        (("Kentucky Fried Chicken", "Kentucky Fried Chicken Waco"), "kfc.example", {}),
        (("Jane Doe, MD", "Bob Ray, MD"), "clinic.example", {"street": "1 Elm St"}),
    ],
)
def test_branches_and_partners_keep_their_domain(database, store, names, domain, shared):
    store(*(business(n, name, f"{domain}/{n}", **shared) for n, name in enumerate(names)))
    assert [(c.website_kind, c.domain) for c in stored(database, unique_by=("domain",))] == [
        ("own", domain)
    ]


def test_a_platforms_address_is_taken_back_and_the_detail_page_queued(database, store):
    enqueue(database, Plan(lookups=(FollowUp.EMAILS,)))
    store(business(1, "Ace Barbers", "bookme.example/ace"))
    queue = Queue(database, "visitor", "websites")
    (claim,) = queue.claim_visits(9, 9)
    with queue.checkpoint(claim, Cursor(1, claim.path, outcome=Outcome.COMPLETE)):
        found = Finding("live", addresses=(Address("help@bookme.example", claim.path),))
        page_writes.save_visit(database, claim, found, 0)
    assert [c.email for c in stored(database)] == ["help@bookme.example"]

    store(business(2, "Bella Nails", "bookme.example/bella"))
    assert [(c.email, c.website_status) for c in stored(database)] == [(None, None)] * 2
    assert len(target_ids(database, "/mip/1", "/mip/2")) == 2


def test_a_very_long_website_is_stored_and_not_visited(database, store):
    enqueue(database, Plan(lookups=(FollowUp.EMAILS,)))
    store(business(1, "Joe", "joe.example/" + "".join(map(str, range(0, 70_000, 77)))))
    assert Queue(database, "visitor", "websites").claim_visits(9, 9) == []
    assert len(target_ids(database, "/mip/1")) == 1
