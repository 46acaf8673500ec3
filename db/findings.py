"""All that a page or a visit adds to the database, apart from its target's cursor."""

from collections.abc import Mapping, Sequence

from scrape_yp.db import (
    companies,
    counters,
    follow_ups,
    hosts,
    removals,
    shared_domains,
    timeline,
    websites,
)
from scrape_yp.db.connection import Database
from scrape_yp.db.records import Claim, Kind
from scrape_yp.leads import changes
from scrape_yp.leads.company import Finding, Listing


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
        timeline.note(database, 0, 0)
        return
    listings, changed = shared_domains.settle(database, listings)
    new = companies.save(database, claim, listings)
    if claim.kind == Kind.DETAIL and claim.refreshed_at:
        removals.after_page(database, listings[0].company, claim.refreshed_at)
    counters.add(database, host, {counters.PAGES: 1})
    timeline.note(database, 1, new)
    follow_ups.after_page(database, claim, [listing.company.ypid for listing in listings])
    follow_ups.reconsider(database, changed)
    if claim.kind == Kind.SEARCH:
        counters.note_lacking(database, host, lacking)


def save_visit(database: Database, claim: Claim, found: Finding, rest: float) -> None:
    """Inside `Queue.checkpoint`. The host is to be left alone for `rest` seconds."""
    earlier = websites.findings(database, [claim.path]).get(claim.path)
    found, now = changes.standing(earlier, found), database.now()
    websites.save(database, claim, found, rest)
    timeline.note(database, 0, 0)
    owners, watched = companies.owners_of(database, claim.path), changes.ON_WEBSITES
    revised = (
        changes.recorded(
            was, changes.after_visit(was, earlier, found), watched if earlier else (), now,
            claim.refreshed_at,
        )
        for was in owners
    )  # fmt: skip
    companies.update(database, revised)
    follow_ups.after_page(database, claim, [entry.company.ypid for entry in owners])
