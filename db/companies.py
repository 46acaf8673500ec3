"""Businesses, and which search found which."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from typing import Any

from peewee import EXCLUDED, Case, fn

from db.connection import Database
from db.models import CompanyRow, Sighting, Target
from db.records import Company, Listing
from db.statement import Slot, Statement, among, columns, packed, slots

_FIELDS = [field.name for field in fields(Company)]
_LISTS = [field.name for field in fields(Company) if field.default == ()]
_FLAGS = ["claimed", "advertiser"]


@dataclass(frozen=True, slots=True)
class Lead:
    """A stored company, with where and when it was seen."""

    company: Company
    found_by: tuple[str, ...]
    first_seen: float
    last_seen: float


def _merged() -> dict[Any, Any]:
    """What a company becomes when it is seen again: a blank never overwrites a value."""
    update: dict[Any, Any] = {
        getattr(CompanyRow, name): fn.COALESCE(getattr(EXCLUDED, name), getattr(CompanyRow, name))
        for name in [*_FIELDS, "email"]
        if name != "ypid"
    }
    # A new website on a shared host has no domain, and the old website's must not linger.
    update[CompanyRow.domain] = Case(
        None, [(EXCLUDED.website.is_null(), CompanyRow.domain)], EXCLUDED.domain
    )
    update[CompanyRow.last_seen] = EXCLUDED.last_seen
    return update


_UPSERT = Statement(
    CompanyRow.insert(
        **slots(*_FIELDS, "email"), first_seen=Slot("now"), last_seen=Slot("now")
    ).on_conflict(conflict_target=[CompanyRow.ypid], update=_merged())
)
_SIGHT = Statement(Sighting.insert(**slots("target_id", "ypid", "rank")).on_conflict_ignore())
_SIGHTED = Statement(
    Sighting.select(fn.COUNT(Sighting.ypid)).where(
        Sighting.target_id == Slot("target_id"), among(Sighting.ypid, "ypids")
    )
)
_COUNT = Statement(CompanyRow.select(fn.COUNT(CompanyRow.id)))

_FOUND_BY = (
    Sighting.select(fn.json_group_array(Target.category.concat(" in ").concat(Target.place)))
    .join(Target, on=Target.id == Sighting.target_id)
    .where(Sighting.ypid == CompanyRow.ypid)
)
_LEADS = CompanyRow.select(
    *columns(CompanyRow, Company), _FOUND_BY, CompanyRow.first_seen, CompanyRow.last_seen
).order_by(CompanyRow.id)
_FOUND_BY_TARGETS = CompanyRow.ypid.in_(
    Sighting.select(Sighting.ypid).where(among(Sighting.target_id, "ids"))
)


def save(database: Database, target_id: int, listings: Sequence[Listing]) -> None:
    """Part of a checkpoint: runs inside the caller's transaction."""
    now = database.now()
    database.change_many(_UPSERT, (_stored(listing.company, now) for listing in listings))
    database.change_many(
        _SIGHT,
        (
            {"target_id": target_id, "ypid": listing.company.ypid, "rank": listing.rank}
            for listing in listings
        ),
    )


def unseen(database: Database, target_id: int, listings: Sequence[Listing]) -> int:
    """How many of these businesses this search has not listed before."""
    ypids = {listing.company.ypid for listing in listings}
    return len(ypids) - int(database.value(_SIGHTED, target_id=target_id, ypids=packed(ypids)))


def count(database: Database) -> int:
    return int(database.value(_COUNT))


def leads(database: Database, target_ids: Sequence[int] | None = None) -> Iterator[Lead]:
    """Stream every company, or those that the given searches found, oldest first."""
    query = _LEADS if target_ids is None else _LEADS.where(_FOUND_BY_TARGETS)
    for *values, found_by, first_seen, last_seen in database.stream(
        Statement(query), ids=packed(target_ids or ())
    ):
        yield Lead(_loaded(values), tuple(sorted(json.loads(found_by))), first_seen, last_seen)


def _stored(company: Company, now: float) -> dict[str, object]:
    row = {name: getattr(company, name) for name in _FIELDS}
    for name in _LISTS:
        row[name] = json.dumps(row[name], ensure_ascii=False) if row[name] else None
    return {**row, "email": next(iter(company.emails), None), "now": now}


def _loaded(values: Sequence[Any]) -> Company:
    row = dict(zip(_FIELDS, values, strict=True))
    for name in _LISTS:
        row[name] = tuple(json.loads(row[name])) if row[name] else ()
    for name in _FLAGS:
        row[name] = None if row[name] is None else bool(row[name])
    return Company(**row)
