"""What a page from the directory means for its target: whether it goes on, and how it ends.

A search is complete only when the site's count and pager agree with what was read.
"""

from collections.abc import Mapping

from msgspec import Struct, field
from msgspec.structs import replace

from scrape_yp.db.records import Claim, Cursor, Doubt, Kind, Outcome
from scrape_yp.leads.company import Listing
from scrape_yp.sources.yellowpages import markup_changes, pager, town_edge
from scrape_yp.sources.yellowpages.page import Page, PageKind
from scrape_yp.sources.yellowpages.urls import LAST_PAGE, PAGE_SIZE, page_path

# Results shift between requests, so one page of repeats is no proof that paging is broken.
_STALE_PAGES_ALLOWED = 2


class Step(Struct, frozen=True):
    """Everything to save after one page. All of it commits together, or none of it does."""

    cursor: Cursor
    listings: tuple[Listing, ...] = ()
    doubt: str | None = None  # why the answer is odd. It is believed only if it comes again
    # For each part that a page normally has, how many cards lacked it here. 0 resets its tally.
    lacking: Mapping[str, int] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()
    unreadable_cards: int = 0
    past_the_edge: tuple[Listing, ...] = ()  # the town's businesses that came after its neighbours'


def next_step(claim: Claim, page: Page, unseen: int) -> Step:
    """`unseen` is how many of the page's listings the target has not found before."""
    if claim.kind == Kind.DETAIL:
        return _after_detail(claim, page)
    if page.kind is PageKind.RESULTS:
        return replace(
            _after_list(claim, page, unseen),
            lacking=markup_changes.lacking(page, claim.page_current + 1),
            warnings=tuple(markup_changes.warnings(page, claim.page_current + 1)),
            unreadable_cards=page.unreadable_cards,
        )
    if page.kind is PageKind.DETAIL:
        return _doubted(
            claim, Outcome.LAYOUT_CHANGED, "the site sent a business's page, not a list"
        )
    if claim.page_current:
        return _after_early_end(claim)
    if page.kind is PageKind.NO_RESULTS:
        ended = replace(_in_place(claim, Outcome.EMPTY), site_total=claim.site_total and 0)
        return Step(ended, doubt="the site lists nothing")
    return _doubted(claim, Outcome.INVALID_LOCATION, "the site does not know this place")


def _after_detail(claim: Claim, page: Page) -> Step:
    if page.kind is not PageKind.DETAIL:
        return _doubted(claim, Outcome.NOT_FOUND, "the site no longer has a page for this business")
    if page.listings[0].company.ypid != claim.ypid:  # its e-mail address is not ours to attach
        return _doubted(claim, Outcome.NOT_FOUND, "the site shows another business in its place")
    cursor = Cursor(1, claim.next_page_url, claim.ypid, outcome=Outcome.COMPLETE)
    return Step(cursor, page.listings)


def _after_early_end(claim: Claim) -> Step:
    """The previous page said that there are more results, but this one lists nothing."""
    doubt = "the site lists nothing here, though the page before said that there is more"
    ending = _failure_if_ended(claim.listed, claim.site_total)
    cursor = _in_place(claim, *ending or (Outcome.COMPLETE, None))
    return Step(replace(cursor, doubt=Doubt.GAPS), doubt=doubt)


def _after_list(claim: Claim, page: Page, unseen: int) -> Step:
    number, total = claim.page_current + 1, page.total or claim.site_total
    more = pager.goes_on(page, number, total)
    is_at_cap = (total or 0) >= LAST_PAGE * PAGE_SIZE  # the site's limit of 3,000 results
    more |= is_at_cap and number == LAST_PAGE
    counts = (unseen or is_at_cap) and not _is_another_page(claim, page)
    at_limit = number >= claim.page_target
    town = (
        town_edge.count_by_town(claim, page)
        if counts
        else town_edge.TownCounts(0, claim.from_elsewhere)
    )
    at_edge = town.from_elsewhere >= town_edge.EDGE_AFTER and not claim.is_a_check
    early_end = Outcome.CAPPED if at_limit else Outcome.TOWN_COMPLETE if at_edge else None
    saved = Cursor(
        page_current=number,
        next_page_url=page_path(claim.path, number + 1),
        last_listing_id=page.listings[-1].company.ypid,
        newly_found=unseen,
        stale_pages=0 if unseen else claim.stale_pages + 1,
        listed=claim.listed + (_cards_that_count(claim, page, unseen) if counts else 0),
        salvaged=page.from_json_ld,
        site_total=page.total,
        resolved_place=page.place,
        misplaced=town_edge.is_misplaced(claim, page) if page.place else None,
        own_listed=town.own,
        from_elsewhere=town.from_elsewhere,
        outcome=early_end if more else Outcome.COMPLETE,
    )
    saved = replace(saved, doubt=_doubt_of_reading(claim, page, saved, total))
    doubt = _why_suspect(claim, page, unseen, total)

    failure = None
    if not more:
        fallen = _fallen_count(claim, page)
        if fallen and not claim.page_current:  # it fell since the last reading, which is plausible
            doubt, fallen = fallen, None
        failure = (Outcome.SHORT, fallen) if fallen else _failure_if_ended(saved.listed, total)
    elif early_end:
        failure = _failure_if_ended(saved.listed, pager.last_rank(page, number))
    if failure and (unseen or not _is_another_page(claim, page)):
        stays = replace(  # the businesses are kept, and the cursor does not move
            _in_place(claim, *failure),
            last_listing_id=saved.last_listing_id,
            newly_found=unseen,
            salvaged=page.from_json_ld,
            site_total=page.total,
            resolved_place=page.place,
            misplaced=saved.misplaced,
            doubt=saved.doubt,
        )
        return Step(stays, page.listings, doubt=failure[1])

    gave_up = saved.stale_pages > _STALE_PAGES_ALLOWED or (saved.stale_pages and at_limit)
    if (more and gave_up) or (not unseen and _is_another_page(claim, page)):
        return Step(_back_to_last_new_page(claim), doubt=doubt)
    return Step(saved, page.listings, doubt=doubt, past_the_edge=town.own_past_the_edge)


def _cards_that_count(claim: Claim, page: Page, unseen: int) -> int:
    """How many of the page's cards count towards the site's total.

    Real lists repeat businesses, so repeats usually count. After a short page they do not, or they
    could hide a second gap.
    """
    is_behind = page.showing and page.showing[0] - 1 - claim.listed > pager.FEW
    return unseen if is_behind else len(page.listings)


def _doubt_of_reading(claim: Claim, page: Page, saved: Cursor, total: int | None) -> Doubt | None:
    """Why this reading may have missed a few businesses, which must then not be marked as gone."""
    if _is_for_another_place(claim, page):
        return Doubt.OTHER_PLACE
    if saved.newly_found < len({listing.company.ypid for listing in page.listings}):
        return Doubt.REPEATS
    # When the list shrinks between two requests, a business moves up to the page that was read.
    has_shrunk = claim.page_current and (total or 0) < (claim.site_total or 0)
    is_last = saved.outcome is Outcome.COMPLETE
    due = total if is_last else pager.last_rank(page, saved.page_current)
    return Doubt.GAPS if has_shrunk or saved.listed < (due or 0) else None


def _is_for_another_place(claim: Claim, page: Page) -> bool:
    return bool(claim.page_current and page.place) and claim.resolved_place not in (
        None,
        page.place,
    )


def _why_suspect(claim: Claim, page: Page, unseen: int, total: int | None) -> str | None:
    cards, due = len(page.listings), pager.cards_due(page, claim.page_current + 1, total)
    if page.showing and _is_another_page(claim, page):
        return f"the site sent results {page.showing[0]:,} to {page.showing[-1]:,} instead"
    if _is_for_another_place(claim, page):
        return f"the site sent results for {page.place}, not {claim.resolved_place}"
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


def _fallen_count(claim: Claim, page: Page) -> str | None:
    before = claim.site_total
    if before and page.total and before - page.total > pager.drift(before):
        return f"the list ends here, but its count fell from {before:,} to {page.total:,}"
    return None


def _failure_if_ended(listed: int, promised: int | None) -> tuple[Outcome, str] | None:
    """The outcome and its reason, if the list cannot be complete with `listed` results."""
    if promised is None:
        return Outcome.UNCONFIRMED, "the list seems to end here, but the site gives no count"
    if promised - listed > pager.drift(promised):
        return Outcome.SHORT, f"the site counts {promised:,} results, and listed only {listed:,}"
    return None


def _back_to_last_new_page(claim: Claim) -> Cursor:
    last_new = claim.page_current - claim.stale_pages
    return Cursor(
        last_new,
        page_path(claim.path, last_new + 1),
        listed=min(claim.listed, last_new * PAGE_SIZE),
        outcome=Outcome.REPEATING,
        error=f"pages after {last_new} only repeat earlier ones, yet the site says there are more",
    )


def _doubted(claim: Claim, outcome: Outcome, error: str) -> Step:
    return Step(_in_place(claim, outcome, error), doubt=error)


def _in_place(claim: Claim, outcome: Outcome, error: str | None = None) -> Cursor:
    """End the target without advancing.

    A search with gaps on earlier pages points back at page 1.
    """
    has_gaps = (
        outcome is Outcome.SHORT and claim.page_current * PAGE_SIZE - claim.listed > pager.FEW
    )
    path = claim.path if has_gaps else claim.next_page_url
    return Cursor(claim.page_current, path, listed=claim.listed, outcome=outcome, error=error)
