"""Saving businesses, and which search found which."""

from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
from peewee import EXCLUDED, SQL, fn

from scrape_yp.db import websites
from scrape_yp.db.connection import Database
from scrape_yp.db.dialect import among
from scrape_yp.db.models import CompanyRow, Sighting
from scrape_yp.db.records import Claim, Kind
from scrape_yp.db.statement import Parameter, Statement, columns, parameters
from scrape_yp.leads.company import COMPANY_FIELDS, Company, Listing
from scrape_yp.leads.merging import merge, with_finding
from scrape_yp.leads.websites import own_domain

_LISTS = [field.name for field in msgspec.structs.fields(Company) if field.default == ()]
_LIST_POSITIONS = list(map(COMPANY_FIELDS.index, _LISTS))
_FLAG_POSITIONS = list(map(COMPANY_FIELDS.index, ("claimed", "advertiser")))
_read_list = msgspec.json.Decoder(tuple[str, ...]).decode

_THESE = among(CompanyRow.ypid, "ypids")
_STORED = Statement(
    CompanyRow.select(CompanyRow.detailed_at, *columns(CompanyRow, Company)).where(_THESE)
)
_SELECT = CompanyRow.select(*columns(CompanyRow, Company))
# The literal is written out, as in the index.
_OWNERS = _SELECT.where(
    CompanyRow.website == Parameter("url"), CompanyRow.website_kind == SQL("'own'")
)
_OWNERS_ON_DOMAIN = Statement(_OWNERS.where(CompanyRow.domain == Parameter("domain")))
_OWNERS_WITHOUT_DOMAIN = Statement(_OWNERS.where(CompanyRow.domain.is_null()))
_ON_DOMAIN = Statement(_SELECT.where(CompanyRow.domain == Parameter("domain")))
_INSERT = Statement(
    CompanyRow.insert(
        **parameters(*COMPANY_FIELDS, "email", "detailed_at"),
        first_seen=Parameter("now"),
        last_seen=Parameter("now"),
    )
)
_UPDATE = Statement(
    CompanyRow.update(**parameters(*COMPANY_FIELDS[1:], "email")).where(
        CompanyRow.ypid == Parameter("ypid")
    )
)
_SEEN_AGAIN = Statement(
    CompanyRow.update(
        last_seen=Parameter("now"),
        detailed_at=fn.COALESCE(Parameter("detailed_at"), CompanyRow.detailed_at),
    ).where(_THESE)
)
_SIGHT = Statement(
    Sighting.insert(**parameters("target_id", "ypid", "rank", "reading_number")).on_conflict(
        conflict_target=[Sighting.target_id, Sighting.ypid],
        preserve=[Sighting.rank, Sighting.reading_number],
        where=Sighting.reading_number != EXCLUDED.lap,
    )
)
_SIGHTED = Statement(
    Sighting.select(fn.COUNT(Sighting.ypid)).where(
        Sighting.target_id == Parameter("id"),
        Sighting.reading_number == Parameter("reading_number"),
        among(Sighting.ypid, "ypids"),
    )
)
_COUNT = Statement(CompanyRow.select(fn.COUNT(SQL("*"))))


def save(database: Database, claim: Claim, listings: Sequence[Listing]) -> int:
    """Part of a checkpoint: runs inside the caller's transaction. Returns how many are new."""
    rows = database.rows(_STORED, ypids=[listing.company.ypid for listing in listings])
    stored = {row[1]: from_row(row[1:]) for row in rows}
    has_details = {ypid for detailed_at, ypid, *_ in rows if detailed_at}
    is_card = claim.kind == Kind.SEARCH

    current = dict(stored)
    for seen in (listing.company for listing in listings):
        before = current.get(seen.ypid, seen)
        after_details = is_card and seen.ypid in has_details
        current[seen.ypid] = merge(before, seen, card_after_details=after_details)
    own = {y: c.website for y, c in current.items() if c.website and c.has_own_website}
    visited = websites.findings(database, own.values())
    for ypid, url in own.items():
        if url in visited:
            current[ypid] = with_finding(current[ypid], visited[url])

    now = database.now()
    times = {"now": now, "detailed_at": None if is_card else now}
    new = [_to_row(company) | times for ypid, company in current.items() if ypid not in stored]
    database.change_many(_INSERT, new)
    if stored:
        update(database, (current[ypid] for ypid in stored if current[ypid] != stored[ypid]))
        database.change(_SEEN_AGAIN, ypids=list(stored), **times)
    if is_card:
        search = {"target_id": claim.id, "reading_number": claim.reading_number}
        database.change_many(
            _SIGHT, ({"ypid": seen.company.ypid, "rank": seen.rank, **search} for seen in listings)
        )
    return len(new)


def update(database: Database, changed: Iterable[Company]) -> None:
    """Inside a write."""
    database.change_many(_UPDATE, map(_to_row, changed))


def owners_of(database: Database, url: str) -> list[Company]:
    """The businesses whose own website this is."""
    rows = database.rows(_OWNERS_ON_DOMAIN, url=url, domain=own_domain(url))
    return list(map(from_row, rows + database.rows(_OWNERS_WITHOUT_DOMAIN, url=url)))


def on_domain(database: Database, domain: str) -> list[Company]:
    return list(map(from_row, database.rows(_ON_DOMAIN, domain=domain)))


def unseen(database: Database, claim: Claim, listings: Sequence[Listing]) -> int:
    """How many of these businesses the search has not listed since its first page."""
    ypids = {listing.company.ypid for listing in listings}
    if claim.kind == Kind.DETAIL:  # it leaves no sightings
        return len(ypids)
    seen = database.value(
        _SIGHTED, id=claim.id, reading_number=claim.reading_number, ypids=list(ypids)
    )
    return len(ypids) - int(seen)


def count(database: Database) -> int:
    return int(database.value(_COUNT))


def from_row(row: Sequence[Any]) -> Company:
    values = list(row)
    for position in _LIST_POSITIONS:
        values[position] = _read_list(values[position]) if values[position] else ()
    for position in _FLAG_POSITIONS:  # SQLite has no booleans
        values[position] = None if values[position] is None else bool(values[position])
    return Company(*values)


def _to_row(company: Company) -> dict[str, object]:
    row = msgspec.structs.asdict(company)
    for name in _LISTS:
        row[name] = msgspec.json.encode(row[name]).decode() if row[name] else None
    row["email"] = company.email
    return row
