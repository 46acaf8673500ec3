"""Where a town's own businesses end in a list, and its neighbours' begin.

The site lists the searched town's first. That is only observed, so `db/edges.py` checks it.
"""

from msgspec import Struct

from scrape_yp.db.records import Claim
from scrape_yp.leads import zips
from scrape_yp.leads.company import Company, Listing
from scrape_yp.sources.yellowpages.page import Page

PATIENCE = 30  # cards in a row from other towns. On real lists, half of this lost businesses


class Reckoning(Struct, frozen=True):
    own: int = 0  # on this page
    from_elsewhere: int = 0  # in a row. Once it reaches `PATIENCE`, it stays there
    own_past_the_edge: tuple[Listing, ...] = ()


def is_misplaced(claim: Claim, page: Page) -> bool:
    """Whether the site took the search for another town's."""
    return bool(page.place) and zips.letters(page.place or "") != zips.letters(claim.place)


def reckon(claim: Claim, page: Page) -> Reckoning:
    """In another town's list, this one's businesses may be anywhere, so that has no edge."""
    if not claim.edge or is_misplaced(claim, page):
        return Reckoning()
    name, _, state = claim.place.rpartition(", ")
    own, run, late = 0, claim.from_elsewhere, []
    for listing in page.listings:
        if not (listing.company.city or listing.company.zip):
            continue  # it could be anywhere
        if not _is_in(listing.company, name, state):
            run = min(run + 1, PATIENCE)
        elif run < PATIENCE:
            own, run = own + 1, 0
        else:
            late.append(listing)
    return Reckoning(own, run, tuple(late))


def _is_in(company: Company, town: str, state: str) -> bool:
    """Under the town's name, or under one that has no search of its own and shares its ZIPs."""
    if company.state not in (None, state):
        return False
    gazetteer, city = zips.gazetteer(state), zips.letters(company.city or "")
    if city in gazetteer.towns:
        return city == zips.letters(town)
    entry = zips.of_code(company.zip)
    possible = [entry] if entry else gazetteer.others.get(city, [])
    return any(zips.letters(entry.town) == zips.letters(town) for entry in possible)
