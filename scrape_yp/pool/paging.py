"""What a good page means for its target: go on, or end, and how. Pure."""

from dataclasses import dataclass

from db.records import Checkpoint, Claim, Kind, Listing, Outcome
from scrape_yp.yellowpages import urls
from scrape_yp.yellowpages.page import Page, PageKind

# Nearly every real page has these on some card, so a run of pages without one is suspect.
WATCHED_FIELDS = ("phone", "street", "categories", "website")

# Results shift between requests, so one page of repeats is no proof that paging is broken.
_STALE_PAGES_ALLOWED = 2


@dataclass(frozen=True, slots=True)
class DeadEnd:
    outcome: Outcome
    reason: str
    rewind: Checkpoint | None = None


def next_step(
    claim: Claim, page: Page, listings: tuple[Listing, ...], unseen: int
) -> Checkpoint | DeadEnd:
    """`unseen` is how many of the page's listings the search has not found before."""
    if claim.kind == Kind.DETAIL:
        return _after_detail(claim, page, listings)
    if page.kind is PageKind.INVALID_LOCATION:
        return DeadEnd(Outcome.INVALID_LOCATION, "the site does not know this place")
    if page.kind is PageKind.NO_RESULTS:
        # Past the first page, the total shrank while we were reading.
        outcome = Outcome.COMPLETE if claim.page_current else Outcome.EMPTY
        return Checkpoint((), claim.page_current, claim.next_page_url, outcome=outcome)

    number = claim.page_current + 1
    stale_pages = 0 if unseen else claim.stale_pages + 1
    at_limit = number >= claim.page_target
    if page.has_next and (stale_pages > _STALE_PAGES_ALLOWED or (stale_pages and at_limit)):
        last_new = number - stale_pages
        return DeadEnd(
            Outcome.REPEATING,
            f"pages after {last_new} only repeat earlier ones, yet the site says there are more",
            Checkpoint((), last_new, urls.page_path(claim.path, last_new + 1)),
        )
    return Checkpoint(
        listings,
        page_current=number,
        next_page_url=urls.page_path(claim.path, number + 1),
        newly_found=unseen,
        stale_pages=stale_pages,
        site_total=page.total,
        resolved_place=page.place,
        blank_fields=tuple(
            field
            for field in WATCHED_FIELDS
            if not any(getattr(listing.company, field) for listing in listings)
        ),
        outcome=_ending(page, number, at_limit),
    )


def _after_detail(claim: Claim, page: Page, listings: tuple[Listing, ...]) -> Checkpoint | DeadEnd:
    if page.kind is not PageKind.DETAIL:
        return DeadEnd(Outcome.NOT_FOUND, "the site no longer has a page for this business")
    if listings[0].company.ypid != claim.ypid:  # its e-mail address is not ours to attach
        return DeadEnd(Outcome.NOT_FOUND, "the site shows another business in its place")
    return Checkpoint(listings, 1, claim.next_page_url, outcome=Outcome.COMPLETE)


def _ending(page: Page, number: int, at_limit: bool) -> Outcome | None:
    if page.has_next:
        return Outcome.CAPPED if at_limit else None
    site_stops_here = number == urls.LAST_PAGE and (page.total or 0) >= number * urls.PAGE_SIZE
    return Outcome.CAPPED if site_stops_here else Outcome.COMPLETE
