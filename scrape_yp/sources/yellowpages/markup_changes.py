"""Signs that the site's markup has changed, and the warnings that say what is lost."""

from scrape_yp.sources.yellowpages.page import Page, PageKind
from scrape_yp.sources.yellowpages.pager import FEW, cards_due, link_is_missing
from scrape_yp.words import counted

# Nearly every real page has these on some card, so a run of pages without one is suspect.
WATCHED_FIELDS = ("phone", "street", "categories", "website")

ONLY_ON_CARDS = (
    "website, domain, categories, service_area, tripadvisor_rating, tripadvisor_count, bbb, "
    "years_in_business, claimed, advertiser, amenities and description"
)

_CHANGED = "The site's layout may have changed: look for a newer scrape-yp."
WARNINGS = {
    "cards": (
        "Warning: businesses whose cards cannot be read are taken from the page's JSON-LD. They "
        f"lack {ONLY_ON_CARDS}. {_CHANGED}"
    ),
    "next_link": (
        "Warning: pages have no Next link, though the site counts more results. The crawl goes "
        f"by the count. {_CHANGED}"
    ),
    "count": (
        "Warning: pages give no count of results, without which no search can be called "
        f"complete. {_CHANGED}"
    ),
}


def lacking(page: Page, number: int) -> dict[str, int]:
    """For each watched field and each key of `WARNINGS`, how many of the page's cards lack it.

    A field or key is left out if this page cannot show whether it is missing.
    """
    listings, cards = page.listings, len(page.listings)
    parts = {"cards": page.from_json_ld, "count": 0 if page.total else cards}
    if page.has_next or link_is_missing(page, number):
        parts["next_link"] = 0 if page.has_next else cards
    if page.from_json_ld < cards:
        for field in WATCHED_FIELDS:
            parts[field] = 0 if any(getattr(seen.company, field) for seen in listings) else cards
    return parts


def warnings(page: Page, number: int = 1) -> list[str]:
    parts = lacking(page, number) if page.kind is PageKind.RESULTS else {}
    return [warning for part, warning in WARNINGS.items() if parts.get(part)]


def faults(page: Page) -> list[str]:
    """Warnings for all that is wrong with a first page of results, even one missing field."""
    found, parts = warnings(page), lacking(page, 1)
    if page.unreadable_cards:
        found.append(f"Warning: {counted(page.unreadable_cards, 'card')} could not be read.")
    if missing := [field for field in WATCHED_FIELDS if parts.get(field)]:
        found.append(f"Warning: {', '.join(missing)} should fill. The layout may have changed.")
    if (due := cards_due(page, 1, page.total)) - len(page.listings) > FEW:
        found.append(f"Warning: by the site's own count, the page should list {due}.")
    return found
