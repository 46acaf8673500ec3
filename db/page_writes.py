"""All that a page or a visit adds to the database, apart from its target's cursor."""

from collections.abc import Collection, Mapping, Sequence

from msgspec.structs import replace

from scrape_yp.db.businesses import (
    changed_ids,
    companies,
    gone,
    releases,
    removed_values,
    shared_domains,
    websites,
)
from scrape_yp.db.engine.connection import Database
from scrape_yp.db.jobs import follow_ups
from scrape_yp.db.queue import counters, hosts
from scrape_yp.db.records import Claim, Kind
from scrape_yp.db.reports import timeline
from scrape_yp.leads import changes, ownership
from scrape_yp.leads.company import Company, Finding, Listing


def save(
    database: Database,
    host: str,
    claim: Claim,
    url: str,
    listings: Sequence[Listing],
    lacking: Mapping[str, int],
) -> None:
    """Save a page of the directory. Call it inside `Queue.checkpoint`."""
    hosts.note_good_page(database, host, url if listings else None)
    if not listings:
        timeline.note(database, 0, 0)
        return
    listings, changed = shared_domains.settle(database, listings)
    new = companies.save(database, claim, listings)
    if claim.kind == Kind.SEARCH:
        companies.sight(database, claim, listings)
    elif claim.reading_began:
        removed_values.after_page(database, listings[0].company, claim.reading_began)
    counters.add(database, host, {counters.PAGES: 1})
    timeline.note(database, 1, new)
    follow_ups.queue_for(database, [*(listing.company.ypid for listing in listings), *changed])
    if claim.kind == Kind.SEARCH:
        counters.note_lacking(database, host, lacking)


def save_row_group(
    database: Database,
    host: str,
    found: Sequence[tuple[Claim, Sequence[Company]]],
    closed: Collection[str],
) -> None:
    """Save a row group of Overture, inside the checkpoints of the searches that `found` it.

    A business that has `closed` for good is not saved. If it is stored already, it is marked gone.
    """
    counters.add(database, host, {counters.PAGES: 1})
    listings = {it.ypid: Listing(it) for _, its in found for it in its if it.ypid not in closed}
    settled, changed = shared_domains.settle(database, list(listings.values()))
    latest = max((claim for claim, _ in found), key=lambda c: c.reading_began or 0, default=None)
    timeline.note(database, 1, companies.save(database, latest, settled) if latest else 0)
    for claim, of_one in found:
        ypids = [each.ypid for each in of_one]
        still_open = [each for each in ypids if each not in closed]
        releases.note_returns(database, claim, still_open)
        companies.sight(database, claim, (listings[each] for each in still_open))
        gone.mark_closed(database, claim, [each for each in ypids if each in closed])
    follow_ups.queue_for(database, [*listings, *changed])


def save_new_ids(database: Database, successors: Mapping[str, str]) -> None:
    """Join the places whose ids have changed, in the checkpoint that ends a reading of Overture.

    This must come before any place is marked gone.
    """
    if successors:
        changed_ids.join(database, successors)
        follow_ups.queue_for(database, list(successors.values()))


def save_visit(database: Database, claim: Claim, found: Finding, rest: float) -> None:
    """Save a visit, inside `Queue.checkpoint`. Its host is to be left alone for `rest` seconds."""
    found, now = replace(found, link=claim.path), database.now()
    owners = companies.owners_of(database, claim.path)
    # First each business loses whatever it still has from an earlier link.
    current = {was.company.ypid: changes.relisted(was, was.listed) for was in owners}
    before = companies.with_findings(database, current).values()
    visited = [changes.after_visit(entry, found) for entry in before]
    taken = [entry.finding for entry in visited if entry.finding] or [found]
    best = max(taken, key=lambda each: bool(each.emails))
    if owners:
        kept = ownership.for_later_listings(found, best)
    else:
        earlier = websites.findings(database, [claim.path]).get(claim.path)
        kept = ownership.for_no_listing(found, earlier)
    websites.save(database, claim, kept, best, rest)
    timeline.note(database, 0, 0)
    companies.update(
        database,
        (
            changes.visit_recorded(was, entry, now, claim.reading_began)
            for was, entry in zip(owners, visited, strict=True)
        ),
    )
    follow_ups.queue_for(database, [entry.company.ypid for entry in owners])
