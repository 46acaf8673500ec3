"""The paging rules, against a site that gives any mixture of odd answers."""

from hypothesis import example, given, settings
from hypothesis import strategies as st
from msgspec.structs import fields, replace

from scrape_yp.db.records import Claim, Kind, Outcome
from scrape_yp.leads.company import Company, Listing
from scrape_yp.sources.yellowpages import pager
from scrape_yp.sources.yellowpages.page import Page, PageKind
from scrape_yp.sources.yellowpages.paging import next_step

START = replace(
    Claim(*[0] * len(fields(Claim))),
    kind=Kind.SEARCH, path="/a/b", next_page_url="/a/b", page_target=100, site_total=None,
    place="A, TX",
)  # fmt: skip


def healthy(total, number):
    ranks = range(30 * number - 29, min(30 * number, total) + 1)
    if not ranks:
        return Page(PageKind.NO_RESULTS)
    listings = tuple(Listing(Company(str(rank), "Name"), rank) for rank in ranks)
    return Page(PageKind.RESULTS, listings, total=total, showing=ranks, has_next=ranks[-1] < total)


def halved(total, number):
    page = healthy(total, number)
    return replace(page, listings=page.listings[:15]) if len(page.listings) > 20 else page


ANSWERS = {
    "healthy": healthy,
    "nothing": lambda *_: Page(PageKind.NO_RESULTS),
    "no link": lambda *at: replace(healthy(*at), has_next=False),
    "no pager": lambda *at: replace(healthy(*at), has_next=False, total=None, showing=None),
    "halved": halved,
    "repeats": lambda total, n: replace(healthy(total, n), listings=healthy(total, 1).listings),
    "first": lambda total, _: healthy(total, 1),
    "previous": lambda total, number: healthy(total, max(number - 1, 1)),
    "next": lambda total, number: healthy(total, number + 1),
}


def crawl(total, answers):
    """Follows the rules as a worker does. Returns the outcome, and how many were found."""
    claim, found, doubted, answers = START, set(), False, iter(answers)
    for _ in range(300):
        page = ANSWERS[next(answers, "healthy")](total, claim.page_current + 1)
        ypids = {listing.company.ypid for listing in page.listings}
        step = next_step(claim, page, len(ypids - found))
        if doubted := bool(step.doubt and not doubted):
            continue
        saved = step.cursor
        found |= {listing.company.ypid for listing in step.listings}
        if saved.outcome:
            return saved.outcome, len(found)
        claim = replace(
            claim, page_current=saved.page_current, stale_pages=saved.stale_pages,
            listed=saved.listed, site_total=saved.site_total or claim.site_total,
        )  # fmt: skip
    raise AssertionError("the search never ends")


@settings(max_examples=1000)
@example(375, ["halved", "halved", "repeats"])
@given(st.integers(1, 400), st.lists(st.sampled_from(sorted(ANSWERS)), max_size=20))
def test_complete_is_never_said_of_a_search_that_is_short(total, answers):
    outcome, found = crawl(total, answers)
    assert outcome is not Outcome.COMPLETE or total - found <= pager.drift(total)


@settings(max_examples=500)
@given(st.integers(31, 400), st.integers(0, 14), st.sampled_from(sorted(ANSWERS)))
def test_one_odd_answer_costs_nothing(total, after, odd):
    assert crawl(total, [*["healthy"] * after, odd]) == (Outcome.COMPLETE, total)
