"""Whose a website's contacts are, and when a visit may remove one."""

import json
import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from scrape_yp.leads import changes
from scrape_yp.leads.changes import Entry
from scrape_yp.leads.cleaning import clean
from scrape_yp.leads.company import Company, Listing
from scrape_yp.sources.website import visit_steps
from scrape_yp.sources.website.page import read_page

OURS, THEIRS = "al@alder.example", "bo@birch.example"
HOME, ELSEWHERE = "http://alder.example", "http://other.example/"
MEMBER = "http://chamber.example/members/alder"


def card(**fields):
    usual = {
        "name": "Alder Plumbing & Heating, LLC", "phone": "(203) 555-0142", "city": "Weston",
        "state": "CT", "street": "30 West 26th Street, Suite 4", "categories": ("Plumbers",),
        "website": HOME, "yp_url": "/mip/1",
    }  # fmt: skip
    return clean(Listing(Company("1", **usual | fields))).company


def alder(email=OURS):
    return f"<h1>Alder Plumbing</h1><p>{email}</p>"


BIRCH = f"<title>Birch Bakery</title><p>Call (212) 555-0199, or write to {THEIRS}</p>"


def visited(entry, *pages, why_missing=None):
    """Each page is its HTML, at the listed link, or a URL with its HTML, or a `Setback`."""
    link, read, setbacks = entry.company.website, [], []
    for page in pages:
        if isinstance(page, visit_steps.Setback):
            setbacks.append(page)
            continue
        url, markup = (link, page) if isinstance(page, str) else page
        try:
            read.append(
                visit_steps.check_answer(200, read_page(markup.encode(), url), proxied=False)
            )
        except visit_steps.Setback as setback:
            setbacks.append(setback)
    found = visit_steps.result_of(link, read, setbacks, why_missing).finding
    return changes.after_visit(entry, replace(found, link=link))


@pytest.mark.parametrize(
    ("content", "agrees"),
    [
        ("<p>Welcome to ALDER PLUMBERS, Inc.</p>", True),
        ("<title>Home | Alder's</title>", True),
        ("<title>Alder Home Services</title>", True),
        ('<img class="logo" alt="Alder Heating logo">', True),
        ("<footer>© 2026 Alder &amp; Sons Plumbing</footer>", True),
        ('<script type="application/ld+json">{"name": "Alder Plumbing"}</script>', True),
        ("<h1>Birch</h1><p>Call 203.555.0142</p>", True),
        ("<h1>Birch</h1><p>Find us at 30 W. 26 St. Weston, CT</p>", True),
        ("<h1>Weston Plumbing &amp; Heating Services, LLC</h1>", False),
        ("<h1>Alder Bakery</h1>", False),
        ("<h1>Birch</h1><p>30 W 26th St, Ste. 4</p><p>Weston, CT 06883</p>", True),
        ("<h1>Birch</h1><p>30 W 26th St</p><p>Dayton, OH 45402</p>", False),
        ("<h1>Birch</h1><p>30 W 26th St #210, Weston, CT</p>", False),
        ("<h1>Birch Plumbing</h1><p>12 Alder Street</p><p>Great work! - Alder</p>", False),
        ("<h1>Birch</h1><p>130 West 26th Street</p><p>30 East 26th Street</p>", False),
        ("<title>alder-plumbing.com</title>", False),
        ("<h1>Calder Plumbing</h1>", False),
    ],
)
def test_after_a_move_contacts_are_taken_only_if_the_site_agrees(content, agrees):
    company = visited(Entry(card()), (ELSEWHERE, f"{content}<p>{THEIRS}</p>")).company
    assert (company.email, company.website_status) == (THEIRS if agrees else None, "live")
    assert ("it has moved to other" if agrees else "nothing was taken") in company.website_note


@pytest.mark.parametrize(
    ("name", "shown", "agrees"),
    [
        ("J & B Plumbing", "JB Plumbers", True),
        ("A-1 Plumbing", "A1 Plumbing Co.", True),
        ("El Peñasco Plumbing", "El Penasco Plumbing", True),
        ("Cedar Bend Plumbing", "CedarBend Plumbing", True),
        ("Jane Q. Doe, DDS", "Meet Dr. Jane Doe, who", True),
        ("Plumbing by Alder", "Plumbing by Alder", True),
        ("Nguyen, Linda DDS", "Dr. Linda Nguyen", True),
        ("Mike Dombrowski Plumbing", "Dombrowski Plumbing", True),
        ("Clear Water Plumbing", "ClearWater Plumbing", True),
        ("Mike Smith Plumbing", "Smith Plumbing", False),
        ("Cedar Bend Plumbing", "Cedar Bend Dental", False),
        ("Weston Emergency Drain Cleaning", "Weston Emergency Drain Cleaning", False),
    ],
)
def test_names_as_people_write_them(name, shown, agrees):
    entry = visited(Entry(card(name=name)), (ELSEWHERE, f"<p>{shown}</p><p>{THEIRS}</p>"))
    assert bool(entry.company.email) == agrees


def test_any_page_of_the_visit_may_agree_and_so_may_the_new_domain():
    about = (f"{ELSEWHERE}about", "<p>Alder Plumbing was founded in 1990.</p>")
    assert visited(Entry(card()), (ELSEWHERE, THEIRS), about).company.email == THEIRS
    assert visited(Entry(card()), ("http://alderplumbing.example", OURS)).company.email == OURS
    assert visited(Entry(card()), ("http://shop.alder.example", OURS)).company.email == OURS


def test_a_first_visit_is_trusted_and_so_is_a_move_with_nothing_to_compare():
    assert visited(Entry(card()), BIRCH).company.email == THEIRS
    was_down = visited(Entry(card()), visit_steps.unanswered("silence"))
    assert visited(was_down, BIRCH).company.email == THEIRS
    nameless = card(name="Plumbing Services", phone=None, street=None)
    company = visited(Entry(nameless), (ELSEWHERE, BIRCH)).company
    assert (company.email, company.website_note) == (THEIRS, "it has moved to other.example")


@pytest.mark.parametrize("before", [alder(), alder(""), "<h1>This domain is for sale</h1>"])
@pytest.mark.parametrize("url", [HOME, ELSEWHERE])
def test_a_domain_that_has_become_a_strangers_gives_and_removes_nothing(before, url):
    entry = was = visited(Entry(card()), before)
    for _ in range(2):
        entry = visited(entry, (url, BIRCH))
        assert (entry.company.emails, entry.company.extra_phones) == (was.company.emails, ())
        assert "nothing was taken" in entry.company.website_note


CHAMBER = "<title>Weston Chamber</title><p>(203) 555-0100 info@chamber.example</p>"
FEATURED = "<p>New member: Alder Plumbing, (203) 555-0142</p>"


@pytest.mark.parametrize(
    ("link", "home", "email"),
    [
        (MEMBER, CHAMBER, None),
        (MEMBER, CHAMBER + FEATURED, None),
        ("http://chamber.example/member.php?id=7", CHAMBER, None),
        ("http://alderwoodmall.example/shops/7", CHAMBER, None),
        ("http://bestdrains.example/locations/weston", alder(), OURS),
        ("http://alderplumbing.example/locations/weston", OURS, OURS),
        ("http://bestdrains.example/index.php", OURS, OURS),
    ],
)
@pytest.mark.parametrize("why_missing", ["the site gave HTTP 404", None], ids=["404", "redirect"])
def test_a_home_page_stands_in_only_on_the_businesss_own_site(link, home, email, why_missing):
    root = "/".join(link.split("/")[:3]) + "/"
    company = visited(Entry(card(website=link)), (root, home), why_missing=why_missing).company
    is_dead = why_missing and not email
    assert (company.email, company.website_status) == (email, "dead" if is_dead else "live")


def test_a_members_page_does_not_take_the_contacts_of_its_hosts_other_pages():
    entry, contact = Entry(card(website=MEMBER)), "http://chamber.example/contact"
    company = visited(entry, alder(""), (contact, CHAMBER)).company
    assert (company.email, company.extra_phones) == (None, ())
    assert visited(entry, alder(""), (contact, alder())).company.email == OURS
    builder = Entry(card(website="http://sites.google.com/view/alder/home"))
    own_page = ("http://sites.google.com/view/alder/contact", f"<title>Contact</title>{OURS}")
    assert visited(builder, alder(""), own_page).company.email == OURS
    assert visited(entry, f"<h1>Member not found</h1>{CHAMBER}").company.email is None


FRAME = '<h1>Alder Plumbing</h1><a href="/contact">Contact</a>'
CONTACT = f"{HOME}/contact"
BAD_DAYS = [
    "<html><body></body></html>",
    '<title>Alder Plumbing</title><body><div id="root"></div></body>',
    "<title>Alder Plumbing</title><noscript>You need to enable JavaScript.</noscript>",
    "<h1>Error establishing a database connection</h1>",
    f"{FRAME}<p>(203) 555-0142</p><b>Fatal error</b>: Uncaught PDOException: SQLSTATE[HY000]",
    f"{FRAME}<p>Briefly unavailable for scheduled maintenance.</p>",
    f"<title>Page not found - Alder Plumbing</title>{FRAME}",
    "<h1>Alder Plumbing</h1><p>Our new website is coming soon! Call (203) 555-0142.</p>",
    f"{FRAME}<p>This content is password protected.</p>",
    "<p>Oops.</p>",
]


@pytest.mark.parametrize(
    "bad", [*BAD_DAYS, visit_steps.leads_nowhere("404"), visit_steps.unanswered("no")]
)
def test_a_websites_bad_day_removes_nothing(bad):
    assert visited(visited(Entry(card()), alder()), bad).company.emails == (OURS,)
    entry = visited(Entry(card()), FRAME, (CONTACT, alder()))
    bad_contact_page = (CONTACT, bad) if isinstance(bad, str) else bad
    assert visited(entry, FRAME, bad_contact_page).company.emails == (OURS,)


def test_the_businesss_real_page_does_remove_and_replace():
    entry = visited(Entry(card()), FRAME, (CONTACT, alder()))
    assert visited(entry, FRAME, (CONTACT, alder(""))).company.emails == ()
    assert visited(entry, FRAME, (CONTACT, THEIRS)).company.emails == (THEIRS,)
    broken_link = visit_steps.leads_nowhere("404")
    assert visited(entry, FRAME, (CONTACT, alder("")), broken_link).company.emails == ()


def test_what_the_directory_shows_too_stays_when_the_website_drops_it():
    entry = changes.after_page(visited(Entry(card()), alder()), card(emails=(OURS,)))
    for later in (
        visited(entry, alder("")),
        changes.after_card(entry, card(website=ELSEWHERE), ()),
    ):
        assert (later.company.emails, later.company.email_source) == ((OURS,), "/mip/1")


@pytest.mark.parametrize(
    "link", [None, "http://alder.localsearch.com", "http://facebook.com/alder"]
)
def test_a_link_that_a_refresh_takes_away_takes_its_contacts_with_it(link):
    entry = changes.after_card(visited(Entry(card()), BIRCH), card(website=link), changes.ON_CARDS)
    assert entry.company == card(website=link)


STEPS = {
    "alder": lambda entry: visited(entry, alder()),
    "no address": lambda entry: visited(entry, alder("")),
    "stranger": lambda entry: visited(entry, (ELSEWHERE, BIRCH)),
    "bad day": lambda entry: visited(entry, BAD_DAYS[0]),
    "down": lambda entry: visited(entry, visit_steps.unanswered("no")),
    "respelt": lambda entry: changes.after_card(
        entry, card(website="https://www.alder.example/"), ()
    ),
    "card": lambda entry: changes.after_card(entry, card(), changes.ON_CARDS),
    "page": lambda entry: changes.after_page(entry, card(fax="(203) 555-0143")),
}


@given(st.lists(st.sampled_from(sorted(STEPS)), max_size=8))
def test_the_address_is_the_one_that_its_real_page_showed_last(steps):
    entry, expected = Entry(card()), ()
    for step in steps:
        entry = STEPS[step](entry)
        expected = {"alder": (OURS,), "no address": ()}.get(step, expected)
        assert entry.company.emails == expected
    assert (OURS in (*entry.other_contacts, *expected)) == ("alder" in steps)


def test_real_websites_agree_with_their_own_names_and_with_no_others():
    if not os.environ.get("SAVED_WEBSITES"):
        pytest.skip("SAVED_WEBSITES does not name a folder of real saved websites")
    folder = Path(os.environ["SAVED_WEBSITES"])
    sites = json.loads((folder / "expected.json").read_text())
    sites = {name: site for name, site in sites.items() if site.get("emails")}
    listings = {name: Entry(card(name=name.replace("-", " "))) for name in sites}
    agreed = set()
    for name in sites:
        files = sorted((folder / name).glob("*.html"))
        pages = [(f"{ELSEWHERE}{file.stem}", file.read_text(errors="replace")) for file in files]
        takers = {other for other, each in listings.items() if visited(each, *pages).company.email}
        assert takers <= {name}
        agreed |= takers
    assert len(agreed) >= 0.75 * len(sites) > 0  # a folder's name is not always the business's


def test_a_contact_is_remembered_however_many_changes_ago():
    entry = Entry(card())
    for number in range(changes.KEPT + 5):
        entry = changes.after_card(entry, card(phone=f"(512) 555-01{number:02}"), ())
    assert entry.other_contacts[0] == "+12035550142"
