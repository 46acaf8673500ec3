"""What a page of the site's own means for its target: go on, or end, and how. Pure.

A search is complete only when the site's count and pager agree with what was read.
"""

from dataclasses import dataclass, replace

from scrape_yp.db.records import Checkpoint, Claim, Kind, Outcome
from scrape_yp.leads.company import Listing
from scrape_yp.sources.yellowpages import layout, pager
from scrape_yp.sources.yellowpages.page import Page, PageKind
from scrape_yp.sources.yellowpages.urls import LAST_PAGE, PAGE_SIZE, page_path

# Results shift between requests, so one page of repeats is no proof that paging is broken.
_STALE_PAGES_ALLOWED = 2


@dataclass(frozen=True, slots=True)
class Step:
    checkpoint: Checkpoint
    doubt: str | None = None  # why the answer is odd. It is believed only if it comes again


def next_step(claim: Claim, page: Page, listings: tuple[Listing, ...], unseen: int) -> Step:
    """`unseen` is how many of the page's listings the search has not found before."""
    if claim.kind == Kind.DETAIL:
        return _after_detail(claim, page, listings)
    if page.kind is PageKind.RESULTS:
        return _after_list(claim, page, listings, unseen)
    if page.kind is PageKind.DETAIL:
        return _doubted(
            claim, Outcome.LAYOUT_CHANGED, "the site sent a business's page, not a list"
        )
    if claim.page_current:
        return _after_early_end(claim)
    if page.kind is PageKind.NO_RESULTS:
        return Step(_in_place(claim, Outcome.EMPTY), "the site lists nothing")
    step = _doubted(claim, Outcome.INVALID_LOCATION, "the site does not know this place")
    return (
        step if claim.reading_number else replace(step, doubt=None)
    )  # odd only if it once knew it


def _after_detail(claim: Claim, page: Page, listings: tuple[Listing, ...]) -> Step:
    if page.kind is not PageKind.DETAIL:
        return _doubted(claim, Outcome.NOT_FOUND, "the site no longer has a page for this business")
    if listings[0].company.ypid != claim.ypid:  # its e-mail address is not ours to attach
        return _doubted(claim, Outcome.NOT_FOUND, "the site shows another business in its place")
    return Step(Checkpoint(listings, 1, claim.next_page_url, outcome=Outcome.COMPLETE))


def _after_early_end(claim: Claim) -> Step:
    """The last page said that there is more, and this one lists nothing."""
    doubt = "the site lists nothing here, though the page before said that there is more"
    ending = _judge(claim.listed, claim.site_total)
    return Step(_in_place(claim, *ending or (Outcome.COMPLETE, None)), doubt)


def _after_list(claim: Claim, page: Page, listings: tuple[Listing, ...], unseen: int) -> Step:
    number, total = claim.page_current + 1, page.total or claim.site_total
    more = pager.goes_on(page, number, total)
    more |= number == LAST_PAGE and (total or 0) >= LAST_PAGE * PAGE_SIZE  # its count stops there
    at_limit = number >= claim.page_target
    saved = Checkpoint(
        listings,
        page_current=number,
        next_page_url=page_path(claim.path, number + 1),
        newly_found=unseen,
        stale_pages=0 if unseen else claim.stale_pages + 1,
        listed=claim.listed + (0 if _is_another_page(claim, page) else len(listings)),
        site_total=page.total,
        resolved_place=page.place,
        lacking=layout.lacking(page, listings, number),
        outcome=Outcome.COMPLETE if not more else Outcome.CAPPED if at_limit else None,
    )
    doubt = _oddity(claim, page, unseen, total)

    failure = None
    if not more:
        failure = _fallen_count(claim, page) or _judge(saved.listed, total)
    elif at_limit:
        failure = _judge(saved.listed, pager.last_rank(page, number))
    if failure and (unseen or not _is_another_page(claim, page)):
        stopped = _in_place(claim, *failure)  # the businesses are kept, and the cursor stays
        kept = replace(stopped, listings=listings, newly_found=unseen, site_total=page.total)
        return Step(replace(kept, resolved_place=page.place, lacking=saved.lacking), failure[1])

    gave_up = saved.stale_pages > _STALE_PAGES_ALLOWED or (saved.stale_pages and at_limit)
    if (more and gave_up) or (not unseen and _is_another_page(claim, page)):
        return Step(_back_to_last_new_page(claim), doubt)
    return Step(saved, doubt)


def _oddity(claim: Claim, page: Page, unseen: int, total: int | None) -> str | None:
    cards, due = len(page.listings), pager.cards_due(page, claim.page_current + 1, total)
    if page.showing and _is_another_page(claim, page):
        return f"the site sent results {page.showing[0]:,} to {page.showing[-1]:,} instead"
    if due - cards > pager.FEW:
        return f"the page lists only {cards} businesses of {due}"
    if cards > pager.FEW and not unseen and not claim.stale_pages:
        return "the page only repeats earlier ones"
    return None


def _is_another_page(claim: Claim, page: Page) -> bool:
    if page.showing is None or page.showing[0] == claim.page_current * PAGE_SIZE + 1:
        return False
    has_another_size = len(page.showing) != PAGE_SIZE and page.showing[0] == claim.listed + 1
    return not has_another_size


def _fallen_count(claim: Claim, page: Page) -> tuple[Outcome, str] | None:
    before = claim.site_total
    if before and page.total and before - page.total > pager.drift(before):
        return (
            Outcome.SHORT,
            f"the list ends here, but its count fell from {before:,} to {page.total:,}",
        )
    return None


def _judge(listed: int, promised: int | None) -> tuple[Outcome, str] | None:
    """What is wrong with ending here, if anything."""
    if promised is None:
        return Outcome.UNCONFIRMED, "the list seems to end here, but the site gives no count"
    if promised - listed > pager.drift(promised):
        return Outcome.SHORT, f"the site counts {promised:,} results, and listed only {listed:,}"
    return None


def _back_to_last_new_page(claim: Claim) -> Checkpoint:
    last_new = claim.page_current - claim.stale_pages
    return Checkpoint(
        (),
        last_new,
        page_path(claim.path, last_new + 1),
        listed=min(claim.listed, last_new * PAGE_SIZE),
        outcome=Outcome.REPEATING,
        error=f"pages after {last_new} only repeat earlier ones, yet the site says there are more",
    )


def _doubted(claim: Claim, outcome: Outcome, error: str) -> Step:
    return Step(_in_place(claim, outcome, error), error)


def _in_place(claim: Claim, outcome: Outcome, error: str | None = None) -> Checkpoint:
    """End at the cursor. A search that is short on earlier pages points back at its first."""
    has_gaps = (
        outcome is Outcome.SHORT and claim.page_current * PAGE_SIZE - claim.listed > pager.FEW
    )
    path = claim.path if has_gaps else claim.next_page_url
    return Checkpoint(
        (), claim.page_current, path, listed=claim.listed, outcome=outcome, error=error
    )
