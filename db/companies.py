"""Saving businesses, and which search found which."""

from collections.abc import Sequence
from typing import Any

import msgspec
from peewee import EXCLUDED, SQL, Case, fn

from scrape_yp.db.connection import Database
from scrape_yp.db.dialect import among
from scrape_yp.db.models import CompanyRow, Sighting
from scrape_yp.db.records import Claim, Kind
from scrape_yp.db.statement import Parameter, Statement, parameters
from scrape_yp.leads.company import COMPANY_FIELDS, Company, Listing

LISTS = [field.name for field in msgspec.structs.fields(Company) if field.default == ()]
_FULLER_ON_OWN_PAGE = ("categories", "description")
_ADDRESS = ("street", "city", "state", "zip", "latitude", "longitude")


def _merged() -> dict[Any, Any]:
    """What a company becomes when it is seen again: a blank never overwrites a value.

    But values that belong together change together, or a row would mix the old with the new.
    """
    card_after_details = CompanyRow.detailed_at.is_null(False) & EXCLUDED.detailed_at.is_null()
    replaced_when = {
        **dict.fromkeys(_ADDRESS, _has_moved()),
        "domain": EXCLUDED.website.is_null(False),  # a website on a shared host has none
        "phone_extension": EXCLUDED.phone != CompanyRow.phone,
    }
    update: dict[Any, Any] = {}
    for name in [*COMPANY_FIELDS[1:], "email", "detailed_at", "last_seen"]:
        old, new = getattr(CompanyRow, name), getattr(EXCLUDED, name)
        update[old] = fn.COALESCE(new, old)
        if name in _FULLER_ON_OWN_PAGE:
            update[old] = Case(None, [(card_after_details, fn.COALESCE(old, new))], update[old])
        if name in replaced_when:
            update[old] = Case(None, [(replaced_when[name], new)], update[old])
    return update


def _has_moved() -> Any:
    """Some part that both addresses have differs. A suite or a ZIP+4 at the end is no move."""

    def differs(name: str, *, may_run_on: bool = False) -> Any:
        old, new = fn.LOWER(getattr(CompanyRow, name)), fn.LOWER(getattr(EXCLUDED, name))
        if may_run_on:
            return fn.SUBSTR(old, 1, fn.LENGTH(new)) != fn.SUBSTR(new, 1, fn.LENGTH(old))
        return old != new

    elsewhere = differs("city") | differs("state") | differs("zip", may_run_on=True)
    return elsewhere | differs("street", may_run_on=True)


_UPSERT = Statement(
    CompanyRow.insert(
        **parameters(*COMPANY_FIELDS, "email", "detailed_at"),
        first_seen=Parameter("now"),
        last_seen=Parameter("now"),
    ).on_conflict(conflict_target=[CompanyRow.ypid], update=_merged())
)
_SIGHT = Statement(
    Sighting.insert(**parameters("target_id", "ypid", "rank", "reading_number")).on_conflict(
        conflict_target=[Sighting.target_id, Sighting.ypid],
        preserve=[Sighting.rank, Sighting.reading_number],
        where=Sighting.reading_number != EXCLUDED.reading_number,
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
_KNOWN = Statement(
    CompanyRow.select(fn.COUNT(CompanyRow.id)).where(among(CompanyRow.ypid, "ypids"))
)


def save(database: Database, claim: Claim, listings: Sequence[Listing]) -> int:
    """Part of a checkpoint: runs inside the caller's transaction. Returns how many are new."""
    ypids = list({listing.company.ypid for listing in listings})
    known = int(database.value(_KNOWN, ypids=ypids))
    now = database.now()
    times = {"now": now, "detailed_at": now if claim.kind == Kind.DETAIL else None}
    database.change_many(_UPSERT, (_stored(listing.company) | times for listing in listings))
    if claim.kind == Kind.SEARCH:
        search = {"target_id": claim.id, "reading_number": claim.reading_number}
        database.change_many(
            _SIGHT, ({"ypid": seen.company.ypid, "rank": seen.rank, **search} for seen in listings)
        )
    return len(ypids) - known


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


def _stored(company: Company) -> dict[str, object]:
    row = msgspec.structs.asdict(company)
    for name in LISTS:
        row[name] = msgspec.json.encode(row[name]).decode() if row[name] else None
    row["email"] = company.emails[0] if company.emails else None
    return row
