"""Reading businesses: for exports, and for browsing."""

from array import array
from collections.abc import Container, Iterator, Mapping, Sequence
from typing import Any

from msgspec.structs import replace
from peewee import fn

from scrape_yp.db.businesses import companies, mail_domains
from scrape_yp.db.engine.connection import Database, Row, batches
from scrape_yp.db.engine.dialect import among, json_list
from scrape_yp.db.engine.statement import Statement, columns
from scrape_yp.db.lists import filtering
from scrape_yp.db.lists.choice import Choice, choose
from scrape_yp.db.lists.conditions import IS_OVERTURES, Reason
from scrape_yp.db.models import CompanyRow, Sighting, Target
from scrape_yp.db.records import Source, Status
from scrape_yp.leads.chains import is_chain
from scrape_yp.leads.company import COMPANY_FIELDS, Company
from scrape_yp.leads.filters import Filter
from scrape_yp.leads.lead import Lead, as_checked, merged, miles_from
from scrape_yp.leads.mailing import domain_of

_ALWAYS_THERE = ("ypid", "name", "claimed", "advertiser", "yp_url")
_OVERTURES = ("confidence", "brand", "licences")
_ROWS_A_LOOK = 10_000
_ROWS_A_READ = 1000

_FOUND_BY = (
    Sighting.select(json_list(Target.category.concat(" in ").concat(Target.place)))
    .join(Target, on=Target.id == Sighting.target_id)
    .where(Sighting.ypid == CompanyRow.ypid)
)
_THESE = Statement(
    CompanyRow.select(
        CompanyRow.id, _FOUND_BY, CompanyRow.first_seen, CompanyRow.last_seen, CompanyRow.changes,
        CompanyRow.gone_at, *columns(CompanyRow, Company),
    ).where(among(CompanyRow.id, "ids"))
)  # fmt: skip
_EMAILS = Statement(
    CompanyRow.select(CompanyRow.emails).where(
        among(CompanyRow.id, "ids"), CompanyRow.emails.is_null(False)
    )
)
_ANY_OF_OVERTURE = Statement(
    Target.select(Target.id)
    .where(Target.status.in_(list(Status)), Target.source == Source.OVERTURE)
    .limit(1)
)


def stream(database: Database, choice: Choice) -> Iterator[Lead]:
    """A list's leads, read in batches, so that a slow consumer does not make SQLite's log grow."""
    widespread = filtering.widespread(database, None)
    for start in range(0, len(choice.ids), _ROWS_A_READ):
        yield from _leads(database, choice, choice.ids[start : start + _ROWS_A_READ], widespread)


def few(database: Database, choice: Choice) -> list[Lead]:
    """A short list's leads. For those, this is quicker than `stream`."""
    return list(_leads(database, choice, choice.ids, None))


def one(database: Database, ypid: str) -> Lead | None:
    choice = choose(database, None, Filter(gone="too"), CompanyRow.ypid == ypid)
    return next(iter(few(database, choice)), None)


def left_out(database: Database, choice: Choice) -> Iterator[tuple[Reason, Lead]]:
    """Each business that was left out, and each listing that was merged, with the reason."""
    for each in choice.left_out:
        theirs = Choice(array("q", sorted(each.ids)), choice.listings, centre=choice.centre)
        for lead in stream(database, theirs):
            yield each.reason, lead


def emails(database: Database, choice: Choice) -> Iterator[str]:
    for batch in batches(choice.listing_ids):
        for stored in database.column(_EMAILS, ids=list(batch)):
            yield from companies.read_list(stored)


def count_with(database: Database, choice: Choice, field: str) -> int:
    return len(choice.ids) - _count_lacking(database, choice, getattr(CompanyRow, field))


def count_by_source(database: Database, choice: Choice) -> tuple[int, int]:
    """How many rows have a listing of Overture's, and how many have only such listings."""
    if not database.rows(_ANY_OF_OVERTURE):
        return 0, 0
    query = CompanyRow.select(CompanyRow.id).where(among(CompanyRow.id, "ids"), IS_OVERTURES)
    its = set(database.column(Statement(query), ids=choice.listing_ids))
    rows = [choice.listings.get(id_, (id_,)) for id_ in choice.ids]
    return sum(not its.isdisjoint(row) for row in rows), sum(map(its.issuperset, rows))


def searches_that_found(database: Database, choice: Choice) -> list[int]:
    listed = CompanyRow.select(CompanyRow.ypid).where(among(CompanyRow.id, "ids"))
    query = Sighting.select(Sighting.target_id).distinct().where(Sighting.ypid.in_(listed))
    return database.column(Statement(query), ids=choice.listing_ids)


def _count_lacking(database: Database, choice: Choice, column: Any) -> int:
    """How many rows lack a value. A merged row has one if any of its listings does."""
    query = CompanyRow.select(CompanyRow.id).where(among(CompanyRow.id, "ids"), column.is_null())
    lacking = set(database.column(Statement(query), ids=choice.listing_ids))
    return sum(lacking.issuperset(choice.listings.get(id_, [id_])) for id_ in choice.ids)


def browse(
    database: Database, filters: Filter, before: int | None, limit: int
) -> tuple[list[Lead], int | None]:
    """Some leads, newest first, and the `before` that goes on from there, or None at the end.

    Where the filter allows, only so many rows are looked at. So a rare match may give few leads,
    or none, before the end.
    """
    before = before or companies.newest_id(database) + 1
    floor = 0 if filters.compares_businesses else before - _ROWS_A_LOOK
    window = [] if filters.compares_businesses else [CompanyRow.id.between(floor, before - 1)]
    choice = choose(database, None, filters, *window)
    ids = sorted((id_ for id_ in choice.ids if id_ < before), reverse=True)
    resume = ids[limit - 1] if len(ids) > limit else floor if floor > 1 else None
    return list(_leads(database, choice, ids[:limit], None)), resume


def fill_of_newest(database: Database, sample: int) -> dict[str, float]:
    """For each field that can be blank, the share of the newest businesses that have it."""
    names = [name for name in COMPANY_FIELDS if name not in (*_ALWAYS_THERE, *_OVERTURES)]
    newest = CompanyRow.select(CompanyRow.id).order_by(CompanyRow.id.desc()).limit(sample)
    counts = (fn.COUNT(getattr(CompanyRow, name)) for name in ("id", *names))
    ((total, *filled),) = database.rows(
        Statement(CompanyRow.select(*counts).where(CompanyRow.id.in_(newest)))
    )
    return {name: count / total for name, count in zip(names, filled, strict=True) if total}


def _leads(
    database: Database, choice: Choice, ids: Sequence[int], widespread: Container[str] | None
) -> Iterator[Lead]:
    others = [other for id_ in ids for other in choice.listings.get(id_, ())]
    rows = database.rows(_THESE, ids=[*ids, *others])
    found = [(row, companies.from_row(row[6:])) for row in rows]
    if widespread is None:
        widespread = filtering.widespread(database, [company.domain for _, company in found])
    leads = {row[0]: _lead(row, company, widespread) for row, company in found}
    domains = {domain_of(email) for _, company in found for email in company.emails}
    statuses = mail_domains.statuses(database, domains)
    for id_ in ids:
        # A crawl may have joined a listing to another since the list was chosen.
        if not (its := [leads[each] for each in choice.listings.get(id_, [id_]) if each in leads]):
            continue
        lead = merged(its) if len(its) > 1 else its[0]
        lead = _checked(database, lead, statuses) if statuses else lead
        yield (
            replace(lead, miles=miles_from(choice.centre, lead.company)) if choice.centre else lead
        )


def _checked(database: Database, lead: Lead, statuses: Mapping[str, str]) -> Lead:
    checked = as_checked(lead, statuses)
    if (email := checked.email) is None or email == lead.email:
        return checked
    entries = companies.entries(database, lead.merged_ypids or [lead.company.ypid]).values()
    source = next(filter(None, (entry.email_sources.get(email) for entry in entries)), None)
    return replace(checked, company=replace(checked.company, email_source=source))


def _lead(row: Row, company: Company, widespread: Container[str]) -> Lead:
    found_by, first_seen, last_seen, changes, gone_at = row[1:6]
    return Lead(
        company,
        tuple(sorted(companies.read_list(found_by))),
        first_seen,
        last_seen,
        bool(company.brand) or is_chain(company.name, company.state, company.domain, widespread),
        companies.read_changes(changes) if changes else (),
        gone_at,
    )
