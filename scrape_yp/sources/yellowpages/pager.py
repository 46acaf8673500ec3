"""What a page's count and pager say about the list that it is part of.

`number` is the page that was asked for. `total` is the site's count, from this page or an earlier.
"""

from scrape_yp.sources.yellowpages.page import Page
from scrape_yp.sources.yellowpages.urls import LAST_PAGE, PAGE_SIZE

FEW = 5


def drift(total: int) -> int:
    """How far the site's count may be off and still be accepted. It never exceeds half a page."""
    return min(max(total // 25, FEW), PAGE_SIZE // 2)


def last_rank(page: Page, number: int) -> int:
    return page.showing[-1] if page.showing else number * PAGE_SIZE


def goes_on(page: Page, number: int, total: int | None) -> bool:
    """Whether the list has another page. We build its URL ourselves, so no Next link is needed."""
    is_full = len(page.listings) >= PAGE_SIZE
    if page.has_next or total is None:
        return page.has_next or is_full
    return total - last_rank(page, number) > (0 if is_full else drift(total))


def link_is_missing(page: Page, number: int) -> bool:
    if page.has_next or page.total is None or number >= LAST_PAGE:
        return False
    return page.total - last_rank(page, number) > drift(page.total)


def cards_due(page: Page, number: int, total: int | None) -> int:
    """How many businesses the page ought to list."""
    if page.has_next:
        return len(page.showing) if page.showing else PAGE_SIZE
    return min(total - (number - 1) * PAGE_SIZE, PAGE_SIZE) if total else 0
