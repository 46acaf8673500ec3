"""All that a page adds to the database, apart from its target's cursor."""

from collections.abc import Mapping, Sequence

from scrape_yp.db import companies, counters, details, hosts, timeline
from scrape_yp.db.connection import Database
from scrape_yp.db.records import Claim, Kind
from scrape_yp.leads.company import Listing


def save(
    database: Database,
    host: str,
    claim: Claim,
    url: str,
    listings: Sequence[Listing],
    lacking: Mapping[str, int],
) -> None:
    """Inside `Queue.checkpoint`."""
    hosts.note_good_page(database, host, url if listings else None)
    if not listings:
        return
    new = companies.save(database, claim, listings)
    counters.add(database, host, {counters.PAGES: 1})
    timeline.note_page(database, new)
    if claim.kind == Kind.SEARCH:
        details.queue_from_page(database, claim, [listing.company.ypid for listing in listings])
        counters.note_lacking(database, host, lacking)
