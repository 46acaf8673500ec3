"""Recognising a page, and reading it.

A page is accepted on its positive marks first, and only then searched for signs of a block: most
good pages have words such as "captcha" somewhere in their scripts. What is left is unknown,
never empty.
"""

import re
from enum import StrEnum

from msgspec import Struct
from selectolax.lexbor import LexborHTMLParser

from scrape_yp.leads.company import Company, Listing
from scrape_yp.resilience.classifier import Content
from scrape_yp.sources.markup import parse, text_at
from scrape_yp.sources.values import count, loose_json, table
from scrape_yp.sources.yellowpages import linked_data
from scrape_yp.sources.yellowpages.cards import read_cards
from scrape_yp.sources.yellowpages.detail import read_detail
from scrape_yp.words import tidy


class PageKind(StrEnum):
    RESULTS = "results"
    DETAIL = "detail"
    NO_RESULTS = "no_results"
    INVALID_LOCATION = "invalid_location"
    BLOCKED = "blocked"
    UNKNOWN = "unknown"


class Page(Struct, frozen=True):
    kind: PageKind
    listings: tuple[Listing, ...] = ()
    unreadable_cards: int = 0
    from_json_ld: int = 0  # how many of the listings had no card that could be read
    total: int | None = None
    showing: range | None = None  # the ranks that the pager says the page holds
    has_next: bool = False
    place: str | None = None  # where the site took the search to be
    cut_short: bool = False  # only with UNKNOWN: the page stops before its end

    @property
    def content(self) -> Content:
        if self.kind is PageKind.UNKNOWN:
            return Content.CUT_SHORT if self.cut_short else Content.UNKNOWN
        if self.kind is PageKind.BLOCKED:
            return Content.CHALLENGE
        return Content.GOOD if self.listings else Content.NOTHING_THERE


MAX_CARDS = 1000

_PAGE_NAME = re.compile(rb'"pageName"\s*:\s*"([^"]*)"')
_LOCATION = re.compile(rb'"location"\s*:\s*(\{[^{}]{0,2000}\})')
_COUNT = re.compile(r"(?:(\d[\d,]*) ?[-\u2013] ?(\d[\d,]*) )?\bof (\d[\d,]*)")
_SHOWING = re.compile(rb"Showing \d[^<]{0,30} of \d[\d,]*")
_ORGANIC = "div.search-results.organic"
_BLOCK_MARKS = re.compile(
    b"_cf_chl_opt|cf-error-details|captcha-delivery\\.com|px-captcha|sec-if-cpt-container"
)
_BLOCK_WORDS = re.compile(
    b"captcha|blocked|rate.?limit|challenge-platform|access denied|too many requests"
    b"|verify (that )?you are (a )?human|security check|try again later",
    re.IGNORECASE,
)
_SMALLEST_REAL_PAGE = 1000
_LONGEST_TRAILER = 20_000  # proxies and browsers append comments and scripts after </html>


def read_page(body: bytes, status: int = 200) -> Page:
    try:
        tree = parse(body)
    except UnicodeError:  # the parser obeys any charset that Python knows, such as punycode
        return Page(PageKind.UNKNOWN)
    html = tree.raw_html
    name = _PAGE_NAME.search(html)
    whole = b"</html>" in html[-_LONGEST_TRAILER:].lower()
    if name or tree.css_first(f"{_ORGANIC}, main#bpp") or _says_invalid(tree):
        if not whole:
            return Page(PageKind.UNKNOWN, cut_short=True)
        if page := _own_page(html, tree, name, status):
            return page
        return Page(PageKind.BLOCKED if _BLOCK_MARKS.search(html) else PageKind.UNKNOWN)
    if whole and status == 200 and _SHOWING.search(html) and (page := _results(html, tree, 0)):
        return page  # every mark has changed, but it still counts and describes businesses
    return _foreign_page(html, tree, status, whole)


def _own_page(
    html: bytes, tree: LexborHTMLParser, name: re.Match[bytes] | None, status: int
) -> Page | None:
    page_name = name[1].decode(errors="replace") if name else ""
    if page_name == "no_results_location" or _says_invalid(tree):
        return Page(PageKind.INVALID_LOCATION)
    if page_name == "more_info_details" or (
        page_name != "search_results" and tree.css_first("main#bpp")
    ):
        company = read_detail(tree)
        return Page(PageKind.DETAIL, (Listing(company),)) if company else None
    says_nothing_found = page_name.startswith("no_results") or status == 404
    is_a_list = page_name == "search_results" and not says_nothing_found
    if results := _results(html, tree, name.end() if name else 0, is_a_list=is_a_list):
        return results
    return Page(PageKind.NO_RESULTS) if says_nothing_found else None


def _results(
    html: bytes, tree: LexborHTMLParser, tracking_at: int, *, is_a_list: bool = False
) -> Page | None:
    """The page as a list of results, or None if it has no listings.

    Other pages describe businesses too, so JSON-LD alone counts only with `is_a_list` or a pager.
    """
    total, showing = _count(html, tree)
    nodes, described = tree.css(f"{_ORGANIC} div.result"), linked_data.businesses(tree)
    if max(len(nodes), len(described)) > MAX_CARDS:
        return None
    has_next = tree.css_first(".pagination a.next, link[rel=next]") is not None
    cards = read_cards(nodes, described)
    lacks_cards = len(cards) < max(len(nodes), len(showing or ()), is_a_list)
    salvaged = _without_cards(described, cards, showing) if lacks_cards else []
    if not (cards or salvaged):
        return None
    return Page(
        PageKind.RESULTS,
        (*cards, *salvaged),
        unreadable_cards=max(len(nodes) - len(cards) - len(salvaged), 0),
        from_json_ld=len(salvaged),
        total=total,
        showing=showing,
        has_next=has_next,
        place=_place(html, tracking_at),
    )


def _without_cards(
    described: dict[str, linked_data.Entry], cards: list[Listing], showing: range | None
) -> list[Listing]:
    """The listings that only the JSON-LD gives.

    Its order is that of the cards, and gives the rank.
    """
    read = {listing.company.ypid for listing in cards}
    listings = (
        Listing(
            linked_data.fill(Company(ypid, ""), entry),
            showing.start + n if showing else None,
            is_partial=True,
        )
        for n, (ypid, entry) in enumerate(described.items())
        if ypid not in read
    )
    return [listing for listing in listings if listing.company.name]


def _count(html: bytes, tree: LexborHTMLParser) -> tuple[int | None, range | None]:
    """The total and the ranks in "Showing 31-60 of 577", from the pager or else from anywhere."""
    match = _COUNT.search(text_at(tree, ".pagination", " ") or "")
    if not match and (anywhere := _SHOWING.search(html)):
        match = _COUNT.search(anywhere[0].decode(errors="replace"))
    first, last, total = map(count, match.groups()) if match else (None, None, None)
    return total, range(first, last + 1) if first and last and first <= last else None


def _foreign_page(html: bytes, tree: LexborHTMLParser, status: int, whole: bool) -> Page:
    if _BLOCK_MARKS.search(html):
        return Page(PageKind.BLOCKED)
    if status != 200:
        return Page(PageKind.UNKNOWN)  # "try again later" is what any error page says
    if not whole and re.match(rb"\s*<(!doctype|html)", html, re.IGNORECASE):
        tree.strip_tags(["script", "style"])
        if not _BLOCK_WORDS.search(tree.text().encode()):
            return Page(PageKind.UNKNOWN, cut_short=True)
    suspect = len(html) < _SMALLEST_REAL_PAGE or _BLOCK_WORDS.search(html)
    return Page(PageKind.BLOCKED if suspect else PageKind.UNKNOWN)


def _says_invalid(tree: LexborHTMLParser) -> bool:
    return (text_at(tree, "title") or "").startswith("Invalid Search")


def _place(html: bytes, start: int) -> str | None:
    match = _LOCATION.search(html, start) or _LOCATION.search(html)
    location = table(loose_json(match[1].decode(errors="replace") if match else None))
    city, state = tidy(location.get("city")), tidy(location.get("state"))
    return f"{city}, {state}" if city and state else None
