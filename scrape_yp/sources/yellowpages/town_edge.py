"""A town's edge: where its own businesses end in a list, and its neighbours' begin.

The site lists the searched town's businesses first. It does not promise that, so
`db/queue/town_edges.py` checks it.
"""

from msgspec import Struct

from scrape_yp.db.records import Claim
from scrape_yp.leads.company import Listing
from scrape_yp.places import zips
from scrape_yp.places.own_town import Location, belongs_to
from scrape_yp.sources.yellowpages.page import Page

# So many cards in a row from other towns are the edge. On real lists, half as many lost businesses.
EDGE_AFTER = 30


class TownCounts(Struct, frozen=True):
    own: int = 0  # the town's own cards on this page
    from_elsewhere: int = 0  # other towns' cards in a row. It stays at `EDGE_AFTER` once there
    own_past_the_edge: tuple[Listing, ...] = ()


def is_misplaced(claim: Claim, page: Page) -> bool:
    """Whether the site took the search for another town's."""
    return bool(page.place) and zips.letters(page.place or "") != zips.letters(claim.place)


def count_by_town(claim: Claim, page: Page) -> TownCounts:
    """Count the page's cards by town. If the site searched another town, the list has no edge."""
    if not claim.edge or is_misplaced(claim, page):
        return TownCounts()
    own, run, late = 0, claim.from_elsewhere, []
    for listing in page.listings:
        location = Location(listing.company.city, listing.company.state, listing.company.zip)
        if not location.is_known:
            continue  # it could be anywhere
        if not belongs_to(location, claim.place):
            run = min(run + 1, EDGE_AFTER)
        elif run < EDGE_AFTER:
            own, run = own + 1, 0
        else:
            late.append(listing)
    return TownCounts(own, run, tuple(late))
