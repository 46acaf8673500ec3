"""Saving businesses, and which search found which."""

from collections.abc import Sequence
from typing import Any

import msgspec
from peewee import EXCLUDED, SQL, Case, fn

from db.connection import Database
from db.dialect import among
from db.models import CompanyRow, Sighting
from db.records import COMPANY_FIELDS, Claim, Company, Kind, Listing
from db.statement import Slot, Statement, slots

LISTS = [field.name for field in msgspec.structs.fields(Company) if field.default == ()]
_FULLER_ON_OWN_PAGE = ("categories", "description")


def _merged() -> dict[Any, Any]:
    """What a company becomes when it is seen again: a blank never overwrites a value."""
    card_after_details = CompanyRow.detailed_at.is_null(False) & EXCLUDED.detailed_at.is_null()
    update: dict[Any, Any] = {}
    for name in [*COMPANY_FIELDS[1:], "email", "detailed_at", "last_seen"]:
        old, new = getattr(CompanyRow, name), getattr(EXCLUDED, name)
        update[old] = fn.COALESCE(new, old)
        if name in _FULLER_ON_OWN_PAGE:
            update[old] = Case(None, [(card_after_details, fn.COALESCE(old, new))], update[old])
    # A new website on a shared host has no domain, and the old website's must not linger.
    update[CompanyRow.domain] = Case(
        None, [(EXCLUDED.website.is_null(), CompanyRow.domain)], EXCLUDED.domain
    )
    return update


_UPSERT = Statement(
    CompanyRow.insert(
        **slots(*COMPANY_FIELDS, "email", "detailed_at"),
        first_seen=Slot("now"),
        last_seen=Slot("now"),
    ).on_conflict(conflict_target=[CompanyRow.ypid], update=_merged())
)
_SIGHT = Statement(
    Sighting.insert(**slots("target_id", "ypid", "rank", "lap")).on_conflict(
        conflict_target=[Sighting.target_id, Sighting.ypid],
        preserve=[Sighting.rank, Sighting.lap],
        where=Sighting.lap != EXCLUDED.lap,
    )
)
_SIGHTED = Statement(
    Sighting.select(fn.COUNT(Sighting.ypid)).where(
        Sighting.target_id == Slot("id"), Sighting.lap == Slot("lap"), among(Sighting.ypid, "ypids")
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
        search = {"target_id": claim.id, "lap": claim.lap}
        database.change_many(
            _SIGHT, ({"ypid": seen.company.ypid, "rank": seen.rank, **search} for seen in listings)
        )
    return len(ypids) - known


def unseen(database: Database, claim: Claim, listings: Sequence[Listing]) -> int:
    """How many of these businesses the search has not listed since its first page."""
    ypids = {listing.company.ypid for listing in listings}
    if claim.kind == Kind.DETAIL:  # it leaves no sightings
        return len(ypids)
    seen = database.value(_SIGHTED, id=claim.id, lap=claim.lap, ypids=list(ypids))
    return len(ypids) - int(seen)


def count(database: Database) -> int:
    return int(database.value(_COUNT))


def _stored(company: Company) -> dict[str, object]:
    row = msgspec.structs.asdict(company)
    for name in LISTS:
        row[name] = msgspec.json.encode(row[name]).decode() if row[name] else None
    row["email"] = company.emails[0] if company.emails else None
    return row
